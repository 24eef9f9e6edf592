// What a network on AWS shares with its `UtilitySubnets` and its load balancers, under any engine.
import type { Waivers } from '../../core/findings';
import { regionOfZone } from '../../core/zones';
import type { EmittedIds } from '../../kubernetes/aws-settings';
import { NetworkLayout } from '../../layout/network-layout';
import type { LayoutData } from '../../layout/planner';
import type { LockIdentity } from '../../lock/entry';
import { type LiveVpc, markerOf } from '../../model/aws/live';
import { type AwsPart, type NetworkModel, withPart } from '../../model/aws/network';
import type { NetworkOptions } from '../../model/aws/options';
import { selectionsOf, type SubnetUse } from '../../model/aws/selections';
import type { Site } from '../../model/aws/subnets';
import { hasUtilityTier, planUtilitySubnets, type UtilityOptions, utilityZones } from '../../model/aws/utility-subnets';
import { CHOICE, type ChoiceRecord } from '../../model/choices';
import type { ResourceBase } from '../../model/resources';
import type { AddressClaim } from '../address-claim';
import type { LockOptions } from '../lock-options';
import { NetworkParts, type UtilityLockOptions } from '../network-parts';
import type { Scope } from '../scope';

export type Environment = Pick<LockIdentity, 'account' | 'region'>;
export type AwsProps = Partial<NetworkOptions> & LockOptions;

export abstract class AwsNetworkState<Props extends AwsProps = AwsProps> extends NetworkParts<
  NetworkModel,
  AwsPart,
  Props
> {
  public abstract readonly ids: EmittedIds;
  /** The constructs fill this in as the app uses them. */
  public readonly use: SubnetUse = { selected: new Set(), multiZone: false, eksClusters: [] };

  /** Adds the part of a later construct, and emits it there. */
  public abstract add(scope: Scope, part: AwsPart): void;

  /** Plans and emits the `UtilitySubnets` at `scope`, and returns the layout that its subnets are in. */
  public addUtilitySubnets(scope: Scope, props: UtilityOptions & UtilityLockOptions): NetworkLayout {
    this.registerUtility(scope, 'the utility tier');
    const network = this.model;
    // A network with a utility tier has planned these subnets itself.
    if (network.pending || hasUtilityTier(network)) return this.layout;

    const environment = this.environmentOf(scope);
    const claim = this.claimBeside(scope, props, withRegionOf(utilityZones(network, props), environment));
    const site = siteOf(scope, claim, environment, network.vpc.live);
    const { part, layout, choices } = planUtilitySubnets(network, props, this.props, site);
    this.take(claim, site, layout, () => choices, props.waivers);
    this.reporter(scope, props.waivers)(part.findings);
    this.add(scope, part);
    return NetworkLayout.of(layout, { ...this.props.waivers, ...props.waivers });
  }

  /** Takes the ranges of the network or of its standalone utility subnets, and has the lock keep them. */
  public take(
    claim: AddressClaim,
    { marker }: Site,
    layout: LayoutData,
    choices: () => ChoiceRecord,
    waivers?: Waivers,
  ): void {
    const keptMarker = claim.identity.engine && { [CHOICE.marker]: marker };
    claim.take(layout, this.reporter(claim.scope, waivers), {
      plan: () => ({ ...layout, choices: { ...choices(), ...keptMarker } }),
      snapshot: () => this.snapshot(),
    });
  }

  /** The account and the region that `scope` deploys to, as far as they are known. */
  protected abstract environmentOf(scope: Scope): Environment;

  protected recordable(): Readonly<Record<string, ResourceBase>> {
    return { ...this.model.resources, ...selectionsOf(this.model, this.framework.seesWholeApp ? this.use : undefined) };
  }

  protected combine(model: NetworkModel, part: AwsPart): NetworkModel {
    return withPart(model, part);
  }
}

/** What a plan needs to know of the construct that it is for. */
export function siteOf(scope: Scope, claim: AddressClaim, { region }: Environment, live?: LiveVpc): Site {
  const { identity, origin, history } = claim;
  // CloudFormation knows a resource by its stack's name and its path, so the cluster can be renamed.
  if (!identity.engine)
    return { name: scope.node.path, region, marker: markerOf(origin.stack, origin.path), history, live };
  // Unlike CloudFormation's, two Terraform stacks can have one name. So the cluster's name stands for it, and the lock
  // keeps the marker when that is renamed.
  const marker = history.locked?.choices[CHOICE.marker] ?? markerOf(identity.clusterName, identity.path);
  return { name: identity.clusterName, region, marker, history, live };
}

/** Where the region is not known, zone names tell it. */
export function withRegionOf([zone = '']: readonly string[], { account, region }: Environment): Environment {
  return { account, region: region ?? regionOfZone(zone) };
}
