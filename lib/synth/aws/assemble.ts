// Assembles a network on AWS, for the CDK, for cdktf and for a module alike.
import { type Finding, placing } from '../../core/findings';
import { checkRules, type PropRule } from '../../core/props';
import { arePlaceholders, checkRegionOfZones, isZoneId } from '../../core/zones';
import { type KopsOrigin, runningClusterFindings } from '../../kubernetes/kops-origin';
import type { LiveVpc } from '../../model/aws/live';
import { planLookedUpNetwork, planPendingNetwork, statedZones } from '../../model/aws/looked-up-network';
import { findingsOfWhole, type NetworkModel } from '../../model/aws/network';
import type { LookupNetworkOptions, NetworkOptions } from '../../model/aws/options';
import { planNetwork } from '../../model/aws/planned-network';
import { LOOKUP_RULES, networkRules } from '../../model/aws/prop-rules';
import { hasUtilityTier } from '../../model/aws/utility-subnets';
import { TERMS } from '../../model/aws/terms';
import type { Engine } from '../../model/resources';
import { textOf } from '../../model/resources';
import { type Framework, locate } from '../framework';
import type { KopsManifestOptions } from '../kops';
import { type Form, report, reportWhenComplete } from '../network';
import { type OpenEntry, openEntry, peekAtEntry } from '../open-entry';
import { withRange } from '../pool';
import type { Scope } from '../scope';
import { watchConnections } from './connection-findings';
import { withOneTokenForEachGateway } from './gateway-ids';
import { type AwsNetwork, type AwsProps, type Environment, guardSubnets, planInputs, withRegionOf } from './network';

/** The props that can go with a kOps manifest only if its subnets are new. */
const KOPS_PROPS_FOR_NEW_SUBNETS = [
  'internetGatewayId',
  'tags',
  'maxZones',
  'nat',
  'routes',
  'transitGateways',
  'loadBalancerTiers',
  'serviceCidr',
  'podCidr',
  'clusterTag',
  'karpenterDiscovery',
  's3Endpoint',
  'dynamoDbEndpoint',
  'interfaceEndpoints',
  'endpointPrivateDns',
  'restrictDefaultSecurityGroup',
  'flowLogs',
] as const;
export type KopsPropName =
  | (typeof KOPS_PROPS_FOR_NEW_SUBNETS)[number]
  | ('lockFile' | 'frozenLock' | 'waivers' | 'reserved' | 'capacity' | 'controlPlaneZones');

/** A VPC, by its own ID or by those of its subnets. */
export interface VpcQuery {
  readonly vpcId?: string;
  readonly subnetIds?: readonly string[];
  /** The zones that the user names, which tell the region. */
  readonly zones: readonly string[];
  /** Whether the network is written in zone IDs. */
  readonly byZoneId: boolean;
}

/** A network that is planned, and of which nothing is emitted yet. */
export type PlannedNetwork = Pick<AwsNetwork, 'scope' | 'props' | 'entry' | 'model' | 'terms' | 'kopsOrigin'>;

/** What differs between CloudFormation and Terraform, where one `ClusterNetwork` is being made. */
export interface Platform<Network extends AwsNetwork> {
  readonly framework: Framework;
  /** The `ClusterNetwork`. */
  readonly scope: Scope;
  readonly environment: Environment;
  /** Whether a new VPC's default security group is restricted, unless a prop says otherwise. */
  readonly restrictsDefaultGroups?: boolean;
  /** Undefined while the answer is pending. */
  lookUp(query: VpcQuery): LiveVpc | undefined;
  withEmitter(planned: PlannedNetwork): Network;
}

export function rulesOfForm(form: Form, engine: Engine): readonly PropRule<never>[] {
  return { new: networkRules(engine), lookup: LOOKUP_RULES, kops: [] }[form];
}

/** `props` have passed `rulesOfForm`. `addUtility` makes the construct for the subnets of a utility tier. */
export function assembleNetwork<Network extends AwsNetwork>(
  platform: Platform<Network>,
  form: Form,
  props: AwsProps,
  addUtility: (network: Network) => void,
): Network {
  const {
    plan,
    kopsOrigin,
    findings = [],
  } = form === 'kops' ? fromManifest(platform, props) : { plan: PLANNERS[form](platform, props as never) };
  const { scope } = platform;
  const terms = platform.framework.terms ?? TERMS[platform.framework.engine];
  const network = platform.withEmitter({ ...plan, scope, terms, kopsOrigin });
  const { entry, model } = plan;
  const makesSubnets = Object.values(model.resources).some(({ kind }) => kind === 'subnet');

  guardSubnets(network, entry, makesSubnets ? model.layout : undefined, () => network.model.choices);
  if (makesSubnets) reportWhenComplete(network, watchConnections(network));
  report(network, scope, [...findings, ...model.findings]);
  if (hasUtilityTier(model)) addUtility(network);
  network.emit(scope, model);
  reportWhenComplete(network, () => findingsOfWhole(network.model));
  return network;
}

interface Plan {
  readonly props: AwsProps;
  readonly entry: OpenEntry;
  readonly model: NetworkModel;
}

const PLANNERS = { new: planNewSubnets, lookup: planExistingSubnets };

function planNewSubnets(platform: Platform<AwsNetwork>, given: NetworkOptions & AwsProps): Plan {
  const { framework, scope, environment, restrictsDefaultGroups } = platform;
  const { zones, vpcId } = given;
  checkRegionOfZones(zones, environment.region);
  const live = vpcId === undefined ? undefined : platform.lookUp({ vpcId, zones, byZoneId: isZoneId(zones[0]) });
  if (arePlaceholders(zones) || (vpcId !== undefined && !live))
    return withoutOwnSubnets(platform, given, planPendingNetwork(given));

  const { stack, path } = locate(framework, scope);
  const entry = open(
    platform,
    given,
    given.clusterName,
    live?.id ?? `${stack}/${path}`,
    withRegionOf(zones, environment),
  );
  const resolve = (token: string): unknown => framework.resolve(scope, token);
  const inputs = { ...planInputs(given, entry, environment, live), restrictsDefaultGroups, resolve };
  const props = withRange(entry, withOneTokenForEachGateway(framework, scope, given), (trial) =>
    planNetwork({ ...trial, routes: undefined }, inputs),
  );
  return { props, entry, model: planNetwork(props, inputs) };
}

function planExistingSubnets(platform: Platform<AwsNetwork>, props: LookupNetworkOptions & AwsProps): Plan {
  const { vpcId, subnetIds } = props;
  const zones = statedZones(props);
  const live = platform.lookUp({ vpcId, subnetIds, zones, byZoneId: zones.some(isZoneId) });
  return withoutOwnSubnets(platform, props, planLookedUpNetwork(props, live));
}

/** While a look-up is pending, the network does not use its lock. */
function withoutOwnSubnets(platform: Platform<AwsNetwork>, props: AwsProps, model: NetworkModel): Plan {
  const entry = open(
    platform,
    model.pending ? { lockFile: false } : props,
    model.clusterName,
    textOf(model.vpc.link),
    platform.environment,
  );
  return { props, entry, model };
}

function open(
  { framework, scope }: Platform<AwsNetwork>,
  props: AwsProps,
  clusterName: string,
  network: string,
  environment: Environment,
): OpenEntry {
  const engine = framework.engine === 'Terraform' ? framework.engine : undefined;
  return openEntry(
    framework,
    scope,
    { cloud: 'aws', engine, construct: 'ClusterNetwork', clusterName, network, ...environment },
    props,
  );
}

function fromManifest(
  platform: Platform<AwsNetwork>,
  props: KopsManifestOptions & AwsProps,
): { plan: Plan; kopsOrigin?: KopsOrigin; findings?: readonly Finding[] } {
  // Most synths read no manifest, and the YAML parser and the checks take long to load.
  const { loadAwsManifest }: typeof import('../kops') = require('../kops');
  const locked = peekAtEntry(platform.framework, platform.scope, props, { cloud: 'aws', ...platform.environment });
  const { planned, listed, given, findings, origin } = loadAwsManifest(props, KOPS_PROPS_FOR_NEW_SUBNETS, locked);
  const plan = placing(origin.place, () =>
    listed
      ? planExistingSubnets(platform, checkRules(LOOKUP_RULES, { ...listed, ...given }))
      : planNewSubnets(platform, checkRules(networkRules(), { ...planned!, ...given, routes: planned!.routes })),
  );
  return {
    plan,
    kopsOrigin: origin,
    findings: [...findings, ...(plan.entry.locked ? [] : runningClusterFindings(origin))],
  };
}
