// The model of a network that makes its own subnets, in a new VPC or in one that exists.
import { refuse } from '../../core/findings';
import { checkClusterName, checkFlag, checkTextOrToken } from '../../core/input';
import { checkRealZones, regionOfZone } from '../../core/zones';
import type { Engine } from '../change-rules';
import { clusterRangesOf } from '../connections';
import { choicesAfter, layoutFindings } from '../history';
import { ResourceList } from '../resources';
import { addEndpoints, checkEndpoints, endpointFindings, unknownEndpointZones } from './endpoints';
import { awsId } from './ids';
import { isMarked } from './live';
import { chooseMultiZoneSubnets } from './multi-zone';
import type { NetworkModel } from './network';
import type { NetworkOptions } from './options';
import type { AwsResource } from './resources';
import { addRoutes } from './routes';
import { withSharedTables } from './shared-tables';
import { chooseLoadBalancerSubnets, coverageFindings } from './subnet-selection';
import { addSubnets, layOutSubnets, newSubnet, type Site } from './subnets';
import { checkTagCount, checkPlainTags, checkTags, visibleIdleZones } from './tags';
import {
  addDefaultGroupRestriction,
  addVpc,
  existingVpc,
  rangesToPlanIn,
  viaEgressOnlyGateway,
  viaInternetGateway,
} from './vpc';

/** What `stack.availabilityZones` holds until the CDK CLI has looked the zones up. */
const DUMMY_ZONE = /^dummy\d[a-z]$/;

export function zonesArePending({ zones }: NetworkOptions): boolean {
  return Array.isArray(zones) && zones.some((zone) => DUMMY_ZONE.test(zone));
}

/** Refuses what is wrong whatever a look-up or a lock may say. Call it before either is read, and before planning. */
export function checkNetworkOptions(options: NetworkOptions, region?: string, engine?: Engine): void {
  checkClusterName(options?.clusterName);
  const { vpcId, internetGatewayId, flowLogs } = options;
  if (typeof flowLogs !== 'object') checkFlag('flowLogs', flowLogs);
  checkTags(options.tags);
  checkEndpoints(options);
  if (!zonesArePending(options))
    checkRealZones('zones', options.zones, region, engine === 'CloudFormation' && vpcId === undefined);
  if (internetGatewayId !== undefined) checkTextOrToken('internetGatewayId', internetGatewayId, awsId('igw'));
  clusterRangesOf(options);
  if (options.ipamPoolId !== undefined) checkTextOrToken('ipamPoolId', options.ipamPoolId, awsId('ipam-pool'));
  const forNewVpc = (['pool', 'ipamPoolId'] as const).find((key) => options[key] !== undefined);
  if (vpcId !== undefined && forNewVpc)
    refuse('invalid-value', `${forNewVpc} gives a new VPC its range, and vpcId "${vpcId}" has one; remove either`);
  if (vpcId !== undefined && options.ipv6) {
    refuse(
      'invalid-value',
      `ipv6 is not possible with vpcId "${vpcId}", since no look-up tells which of its /64s are free; ` +
        'remove it, or make dual-stack subnets there yourself and use ClusterNetwork.fromLookup',
    );
  }
}

export interface NetworkSite extends Site {
  /** Whether a new VPC's default security group is restricted, unless a prop says otherwise. */
  readonly restrictsDefaultGroups?: boolean;
}

export function planNetwork(options: NetworkOptions, site: NetworkSite): NetworkModel {
  const { clusterName, cidr, secondaryCidrs } = options;
  const { live, marker } = site;
  const existing = live && existingVpc(live, secondaryCidrs);
  const layout = layOutSubnets({ ...options, ...(existing ? rangesToPlanIn(existing, cidr) : { cidr: cidr! }) }, site, {
    inSharedVpc: existing !== undefined,
    capDefaultSizes: existing !== undefined && cidr === undefined,
  });
  const { nodeZones } = layout;

  const resources = new ResourceList<AwsResource>();
  const choices = choicesAfter(site.history);
  const vpc = existing ?? addVpc(resources, site.name, layout, options.ipamPoolId);
  const { adopted, deployed } = site.history;
  const inTierOrder = withSharedTables(
    layout.subnets.map((subnet) => newSubnet(subnet)),
    nodeZones,
    options,
    site.history,
    choices,
  );
  // `vpc.publicSubnets` and `vpc.availabilityZones` follow this order, and programs index into them.
  const subnets = inTierOrder.toSorted((a, b) => Number(b.type === 'utility') - Number(a.type === 'utility'));
  const loadBalancerSubnets = chooseLoadBalancerSubnets(inTierOrder, nodeZones, choices);
  addSubnets(
    resources,
    subnets,
    vpc,
    loadBalancerSubnets,
    {
      clusterName,
      nodeZones,
      marker,
      clusterTag: checkFlag('clusterTag', options.clusterTag, live !== undefined),
      karpenterDiscovery: checkFlag('karpenterDiscovery', options.karpenterDiscovery),
    },
    { tiers: options.tiers, adopted },
  );
  const { nat, natZones, egress, internetGatewayId } = options;
  const routes = addRoutes(
    resources,
    inTierOrder,
    { vpc, nodeZones, nat, natZones, egress, routes: options.routes, internetGatewayId, deployed, adopted },
    choices,
  );
  // An adopted gateway stays even if none of our routes needs it, since the user's routes may.
  if (adopted?.identities['internet-gateway']) viaInternetGateway(resources, vpc);
  if (adopted?.identities['egress-only-gateway']) viaEgressOnlyGateway(resources, vpc);
  checkTagCount(resources.byKey, options);
  const endpoints = checkEndpoints(options, site.region ?? regionOfZone(nodeZones[0]));
  addEndpoints(resources, endpoints, vpc, subnets, loadBalancerSubnets.internal, adopted);
  if (options.flowLogs) {
    const { trafficType = 'ALL', destination } = options.flowLogs === true ? {} : options.flowLogs;
    if (!destination) checkPlainTags(options.tags, "the flow log's IAM role");
    resources.add([], { kind: 'flow-log', vpc: vpc.link, trafficType });
  }

  addDefaultGroupRestriction(resources, vpc, options.restrictDefaultSecurityGroup, site.restrictsDefaultGroups);

  const othersSubnets = live?.subnets.filter((subnet) => !isMarked(subnet, marker)) ?? [];
  const pinnedIds = loadBalancerSubnets.internal.map(({ name }) => `ID-OF-${name}`);
  return {
    clusterName,
    layout,
    vpc,
    pending: false,
    nodeZones,
    subnets,
    loadBalancerSubnets,
    multiZoneSubnets: chooseMultiZoneSubnets(inTierOrder, nodeZones, options.controlPlaneZones, choices),
    subnetsWithoutEgress: routes.subnetsWithoutEgress,
    resources: resources.byKey,
    tags: options.tags,
    choices: choices.made,
    findings: [
      ...layoutFindings(layout, site.history),
      ...coverageFindings(inTierOrder, nodeZones),
      ...endpointFindings(endpoints, options),
      ...unknownEndpointZones(endpoints, nodeZones),
      ...visibleIdleZones(othersSubnets, nodeZones, clusterName, pinnedIds),
    ],
  };
}
