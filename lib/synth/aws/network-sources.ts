// The three ways to get a network on AWS. Each reads the look-ups and the lock that it needs, and has the model planned.
import { checkClusterName } from '../../core/input';
import { isZoneId } from '../../core/zones';
import type { LockIdentity } from '../../lock/entry';
import { checkListed } from '../../model/aws/listed-subnets';
import type { LiveVpc } from '../../model/aws/live';
import { planLookedUpNetwork, planPendingNetwork, statedZones } from '../../model/aws/looked-up-network';
import type { NetworkModel } from '../../model/aws/network';
import type { LookupNetworkOptions, NetworkOptions } from '../../model/aws/options';
import { checkNetworkOptions, planNetwork, zonesArePending } from '../../model/aws/planned-network';
import { checkTags } from '../../model/aws/tags';
import { textOf } from '../../model/resources';
import { AddressClaim } from '../address-claim';
import { type Framework, locate } from '../framework';
import type { KopsManifestOptions } from '../kops';
import { withRange } from '../pool';
import type { Scope } from '../scope';
import { withOneTokenForEachGateway } from './gateway-ids';
import { watchConnections } from './connection-findings';
import { type AwsNetworkState, type AwsProps, type Environment, siteOf, withRegionOf } from './network-state';

/** The props that can go with any kOps manifest, and those that only a manifest of new subnets takes. */
export const KOPS_PROPS = ['lockFile', 'frozenLock', 'waivers', 'reserved', 'capacity', 'controlPlaneZones'] as const;
export const KOPS_PROPS_FOR_NEW_SUBNETS = [
  'internetGatewayId',
  'tags',
  'maxZones',
  'nat',
  'routes',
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
export type KopsPropName = (typeof KOPS_PROPS | typeof KOPS_PROPS_FOR_NEW_SUBNETS)[number];

/** A VPC, by its own ID or by those of its subnets. */
export interface VpcQuery {
  readonly vpcId?: string;
  readonly subnetIds?: readonly string[];
  /** The zones that the user names, which tell the region. */
  readonly zones: readonly string[];
  /** Whether the network is written in zone IDs. */
  readonly byZoneId: boolean;
}

/** Where one `ClusterNetwork` is being made: what differs between CloudFormation and Terraform. */
export interface Platform<State extends AwsNetworkState> {
  readonly framework: Framework;
  /** The `ClusterNetwork`. */
  readonly scope: Scope;
  readonly environment: Environment;
  /** Its own props, which can go with any kOps manifest. */
  readonly propNames?: readonly string[];
  /** Whether a new VPC's default security group is restricted, unless a prop says otherwise. */
  readonly restrictsDefaultGroups?: boolean;
  /** Undefined while the answer is pending. */
  lookUp(query: VpcQuery): LiveVpc | undefined;
  newState(props: AwsProps, claim: AddressClaim, model: NetworkModel): State;
}

export function ofNewSubnets<State extends AwsNetworkState>(
  platform: Platform<State>,
  props: NetworkOptions & AwsProps,
): State {
  const { framework, scope, environment, restrictsDefaultGroups } = platform;
  checkNetworkOptions(props, environment.region, framework.engine);
  const { zones, vpcId } = props;
  const live = vpcId === undefined ? undefined : platform.lookUp({ vpcId, zones, byZoneId: isZoneId(zones[0]) });
  if (zonesArePending(props) || (vpcId !== undefined && !live))
    return withoutSubnetsOfItsOwn(platform, props, planPendingNetwork(props));

  const { stack, path } = locate(framework, scope);
  const identity = identityOf(framework, props.clusterName, live?.id ?? `${stack}/${path}`);
  const claim = new AddressClaim(framework, scope, { ...identity, ...withRegionOf(zones, environment) }, props);
  const site = siteOf(scope, claim, environment, live);
  const plan = (each: NetworkOptions): NetworkModel => planNetwork(each, { ...site, restrictsDefaultGroups });
  const ranged = withRange(claim, withOneTokenForEachGateway(framework, scope, props), (trial) =>
    plan({ ...trial, routes: undefined }),
  );
  const model = plan(ranged);
  const state = platform.newState(ranged, claim, model);
  state.take(claim, site, model.layout, () => state.model.choices);
  return watched(state);
}

export function ofExistingSubnets<State extends AwsNetworkState>(
  platform: Platform<State>,
  props: LookupNetworkOptions & AwsProps,
): State {
  checkClusterName(props?.clusterName);
  checkTags(props.tags);
  checkListed(props);
  const { vpcId, subnetIds } = props;
  const zones = statedZones(props);
  const live = platform.lookUp({ vpcId, subnetIds, zones, byZoneId: zones.some(isZoneId) });
  return withoutSubnetsOfItsOwn(platform, props, planLookedUpNetwork(props, live));
}

export function ofKopsManifest<State extends AwsNetworkState>(
  platform: Platform<State>,
  props: KopsManifestOptions & AwsProps,
): State {
  // Most synths read no manifest, and the YAML parser and the checks take long to load.
  const { loadAwsManifest, withOrigin }: typeof import('../kops') = require('../kops');
  const common = [...KOPS_PROPS, ...(platform.propNames ?? [])];
  const { planned, listed, given, findings, origin } = loadAwsManifest(props, common, KOPS_PROPS_FOR_NEW_SUBNETS);
  const state = withOrigin(origin, () =>
    listed ? ofExistingSubnets(platform, { ...listed, ...given }) : ofNewSubnets(platform, { ...planned!, ...given }),
  );
  state.reporter(platform.scope)(findings);
  return state;
}

function watched<State extends AwsNetworkState>(state: State): State {
  const findings = watchConnections(state);
  state.scope.node.addValidation({
    validate: () => {
      state.reporter(state.scope)(findings());
      return [];
    },
  });
  return state;
}

function identityOf({ engine }: Framework, clusterName: string, network: string): Omit<LockIdentity, 'stack' | 'path'> {
  return { cloud: 'aws', ...(engine === 'Terraform' && { engine }), construct: 'ClusterNetwork', clusterName, network };
}

/** A network that makes no subnets takes no ranges. While a look-up is pending, it does not use its lock either. */
function withoutSubnetsOfItsOwn<State extends AwsNetworkState>(
  platform: Platform<State>,
  props: AwsProps,
  model: NetworkModel,
): State {
  const { framework, scope, environment } = platform;
  const identity = { ...identityOf(framework, model.clusterName, textOf(model.vpc.link)), ...environment };
  const claim = new AddressClaim(framework, scope, identity, model.pending ? { lockFile: false } : props);
  return platform.newState(props, claim, model).guardPartsOnly();
}
