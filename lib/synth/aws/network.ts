// What can be added to a network on AWS, under any engine.
import type { Waivers } from '../../core/findings';
import { regionOfZone } from '../../core/zones';
import type { EmittedIds } from '../../kubernetes/aws-settings';
import { NetworkLayout } from '../../layout/network-layout';
import type { LayoutData } from '../../layout/planner';
import type { LockIdentity } from '../../lock/entry';
import { type LiveVpc, markerOf } from '../../model/aws/live';
import { type LoadBalancerModel, planLoadBalancer } from '../../model/aws/load-balancer';
import type { AwsLoadBalancerOptions, FrontOptions } from '../../model/aws/load-balancer-options';
import { type AwsPart, type NetworkModel, withPart } from '../../model/aws/network';
import type { NetworkOptions } from '../../model/aws/options';
import type { PlanInputs } from '../../model/aws/subnets';
import { hasUtilityTier, planUtilitySubnets, type UtilityOptions, utilityZones } from '../../model/aws/utility-subnets';
import { CHOICE, type ChoiceRecord } from '../../model/choices';
import { guard } from '../guard';
import type { LockOptions, UtilityLockOptions } from '../lock-options';
import { type AnyNetwork, currentLayout, openUtilityEntry, report, setUtilityScope, wholeHistory } from '../network';
import type { OpenEntry } from '../open-entry';
import type { Scope } from '../scope';

export type Environment = Pick<LockIdentity, 'account' | 'region'>;
export type AwsProps = Partial<NetworkOptions> & LockOptions & Pick<PlanInputs, 'cdkTags'>;

/** `Values` are the user's own objects and IDs that a part refers to. A model is plain JSON, so they are passed to the emitter separately. */
export interface AwsNetwork<Values = never> extends AnyNetwork {
  readonly props: AwsProps;
  model: NetworkModel;
  readonly ids: EmittedIds;
  /** The account and the region that `scope` deploys to, as far as they are known. */
  environmentOf(scope: Scope): Environment;
  emit(scope: Scope, part: AwsPart, values?: Values): void;
}

/** Adds the part of a later construct, and emits it there. */
export function addPart<Values>(network: AwsNetwork<Values>, scope: Scope, part: AwsPart, values?: Values): void {
  network.partScopes.add(scope);
  network.model = withPart(network.model, part);
  network.emit(scope, part, values);
}

/** Plans and emits the `UtilitySubnets` at `scope`, and returns the layout that its subnets are in. */
export function addUtilitySubnets(
  network: AwsNetwork,
  scope: Scope,
  props: UtilityOptions & UtilityLockOptions,
): NetworkLayout {
  setUtilityScope(network, scope, 'the utility tier');
  const { model } = network;
  // A network with a utility tier has planned these subnets itself.
  if (model.pending || hasUtilityTier(model)) return currentLayout(network);

  const environment = network.environmentOf(scope);
  const entry = openUtilityEntry(network, scope, props, withRegionOf(utilityZones(model, props), environment));
  const { part, layout, choices } = planUtilitySubnets(
    model,
    props,
    network.props,
    planInputs(network.props, entry, environment, model.vpc.live),
  );
  guardSubnets(network, entry, layout, () => choices, props.waivers);
  report(network, scope, part.findings, props.waivers);
  addPart(network, scope, part);
  return NetworkLayout.of(layout, { ...network.props.waivers, ...props.waivers });
}

/** `path` names the load balancer in the lock. */
export function addLoadBalancer<Values>(
  network: AwsNetwork<Values>,
  scope: Scope,
  path: string,
  props: AwsLoadBalancerOptions & FrontOptions,
  values?: Values,
): LoadBalancerModel {
  const inputs = {
    path,
    tags: network.props.tags,
    deployed: wholeHistory(network).deployed,
    engine: network.framework.engine,
  };
  const balancer = planLoadBalancer(network.model, props, inputs);
  report(network, scope, balancer.findings, props.waivers);
  addPart(network, scope, balancer, values);
  return balancer;
}

/** Has the lock keep the subnets of the network, or of its standalone utility subnets. A looked-up network has no `layout`. */
export function guardSubnets(
  network: AwsNetwork,
  entry: OpenEntry,
  layout: LayoutData | undefined,
  choices: () => ChoiceRecord,
  waivers?: Waivers,
): void {
  const marker = layout && entry.identity.engine && { [CHOICE.marker]: subnetMarker(entry) };
  guard(network, {
    entry,
    layout,
    waivers,
    plan: () => ({ subnets: [], retired: [], ...layout, choices: { ...choices(), ...marker } }),
  });
}

export function planInputs(
  { cdkTags }: AwsProps,
  entry: OpenEntry,
  { region }: Environment,
  live?: LiveVpc,
): PlanInputs {
  const { scope, identity, history } = entry;
  return {
    name: identity.engine ? identity.clusterName : scope.node.path,
    region,
    marker: subnetMarker(entry),
    cdkTags,
    history,
    live,
  };
}

/**
 * CloudFormation knows a resource by its stack's name and its path, so the cluster can be renamed. Two Terraform stacks can
 * have one name, so there the cluster's name stands for the stack, and the lock keeps the marker when that is renamed.
 */
function subnetMarker({ identity, origin, locked }: OpenEntry): string {
  if (!identity.engine) return markerOf(origin.stack, origin.path);
  return locked?.choices[CHOICE.marker] ?? markerOf(identity.clusterName, identity.path);
}

/** Where the region is not known, zone names tell it. */
export function withRegionOf([zone = '']: readonly string[], { account, region }: Environment): Environment {
  return { account, region: region ?? regionOfZone(zone) };
}
