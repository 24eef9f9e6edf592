// The model of a network that makes its own subnets, in a new VPC or in one that exists.
import { regionOfZone } from '../../core/zones';
import { firstName, firstNames } from '../first-names';
import { choicesAfter, layoutFindings } from '../history';
import { namesIn, ResourceList } from '../resources';
import { addEndpoints, adoptedWithoutDns, chooseEndpoints, endpointFindings, unknownEndpointZones } from './endpoints';
import { isMarked } from './live';
import { addDbSubnetGroups, chooseMultiZoneSubnets } from './multi-zone';
import type { NetworkModel } from './network';
import { addNetworkAcls, droppedReplies } from './network-acls';
import type { FromManifest, NetworkOptions } from './options';
import type { AwsResource } from './resources';
import { addRoutes } from './routes';
import { moveAfterRoutes, tagPodRouteTable, withSharedTables } from './shared-tables';
import { chooseLoadBalancerSubnets, coverageFindings, routableFirst } from './subnet-selection';
import { addSubnets, layOutSubnets, newSubnet, type PlanInputs } from './subnets';
import { checkPlainTags, checkTagCount, karpenterInPublicSubnets, visibleIdleZones } from './tags';
import type { ResolveToken } from './transit-gateways';
import {
  addDefaultGroupRestriction,
  addVpc,
  existingVpc,
  rangesToPlanIn,
  viaEgressOnlyGateway,
  viaInternetGateway,
} from './vpc';

export interface NetworkInputs extends PlanInputs {
  /** Whether a new VPC's default security group is restricted, unless a prop says otherwise. */
  readonly restrictsDefaultGroups?: boolean;
  readonly resolve?: ResolveToken;
}

export function planNetwork(options: NetworkOptions & FromManifest, inputs: NetworkInputs): NetworkModel {
  const { clusterName, cidr, secondaryCidrs } = options;
  const { live, marker, resolve } = inputs;
  const existing = live && existingVpc(live, secondaryCidrs);
  const layout = layOutSubnets(
    { ...options, ...(existing ? rangesToPlanIn(existing, cidr) : { cidr: cidr! }) },
    inputs,
    {
      inSharedVpc: existing !== undefined,
      capDefaultSizes: existing !== undefined && cidr === undefined,
    },
  );
  const { nodeZones } = layout;

  const resources = new ResourceList<AwsResource>();
  const choices = choicesAfter(inputs.history);
  const vpc = existing ?? addVpc(resources, inputs.name, layout, options, inputs.history, choices);
  const { adopted, deployed, locked } = inputs.history;
  const namesInIds = new Map(Object.entries(options.namesInIds ?? {}));
  const inTierOrder = withSharedTables(
    layout.subnets.map((subnet) =>
      newSubnet(subnet, namesInIds.get(subnet.name) ?? firstName(subnet.tier, locked?.choices)),
    ),
    layout,
    options,
    inputs.history,
    choices,
  );
  const withWorkers = nodeZones.filter((zone) => options.workerZones?.includes(zone));
  const serviceZones = withWorkers.length > 0 ? withWorkers : nodeZones;
  // `vpc.publicSubnets` and `vpc.availabilityZones` follow this order, and programs index into them.
  const subnets = inTierOrder.toSorted((a, b) => Number(b.type === 'utility') - Number(a.type === 'utility'));
  const loadBalancerSubnets = chooseLoadBalancerSubnets(
    routableFirst(inTierOrder),
    nodeZones,
    choices,
    options.loadBalancerTiers,
  );
  addSubnets(
    resources,
    subnets,
    vpc,
    loadBalancerSubnets,
    {
      clusterName,
      nodeZones: serviceZones,
      marker,
      cdkTags: inputs.cdkTags,
      clusterTag: options.clusterTag ?? live !== undefined,
      karpenterDiscovery: options.karpenterDiscovery ?? false,
      subnetTags: options.subnetTags,
    },
    { tiers: options.tiers, adopted, nameInIds: ({ link }) => namesIn(link)[0] },
  );
  if (layout.podNetworking === 'kubenet') tagPodRouteTable(resources, subnets, clusterName);
  const { nat, natZones, egress, internetGatewayId, transitGateways, tiers } = options;
  const routes = addRoutes(
    resources,
    inTierOrder,
    {
      vpc,
      nodeZones,
      nat,
      natZones,
      egress,
      routes: options.routes,
      transitGateways,
      tiersWithAcl: tiers?.flatMap(({ name, networkAcl }) => (networkAcl ? name : [])),
      internetGatewayId,
      deployed,
      adopted,
      resolve,
    },
    choices,
  );
  if (adopted) moveAfterRoutes(resources, subnets, adopted);
  // An adopted gateway stays even if none of our routes needs it, since the user's routes may.
  if (adopted?.identities['internet-gateway']) viaInternetGateway(resources, vpc);
  if (adopted?.identities['egress-only-gateway']) viaEgressOnlyGateway(resources, vpc);
  // kOps's DHCP options are the same as AWS's. They are adopted so that they lose the tag by which kOps would delete them.
  if (adopted?.identities['dhcp-options']) resources.add([], { kind: 'dhcp-options' });
  const acls = addNetworkAcls(resources, tiers, inTierOrder, vpc, choices, adopted);
  addDbSubnetGroups(resources, tiers, inTierOrder);
  checkTagCount(resources.byKey, options);
  const endpoints = chooseEndpoints(options, inputs.region ?? regionOfZone(nodeZones[0]));
  addEndpoints(resources, endpoints, vpc, subnets, loadBalancerSubnets.internal, adopted);
  if (options.flowLogs) {
    const {
      trafficType = 'ALL',
      destination,
      retentionDays,
      kmsKeyArn,
    } = options.flowLogs === true ? {} : options.flowLogs;
    if (!destination) checkPlainTags(options.tags, "the flow log's IAM role");
    resources.add([], { kind: 'flow-log', vpc: vpc.link, trafficType, retentionDays, kmsKeyArn });
  }

  addDefaultGroupRestriction(resources, vpc, options.restrictDefaultSecurityGroup, inputs.restrictsDefaultGroups);

  const othersSubnets = live?.subnets.filter((subnet) => !isMarked(subnet, marker)) ?? [];
  const pinnedIds = loadBalancerSubnets.internal.map(({ name }) => `ID-OF-${name}`);
  return {
    clusterName,
    layout,
    vpc,
    pending: false,
    nodeZones,
    serviceZones: serviceZones.length < nodeZones.length ? serviceZones : undefined,
    subnets,
    loadBalancerSubnets,
    multiZoneSubnets: chooseMultiZoneSubnets(inTierOrder, nodeZones, options.controlPlaneZones, choices),
    acls,
    subnetsWithoutEgress: routes.subnetsWithoutEgress,
    resources: resources.byKey,
    tags: options.tags,
    choices: { ...firstNames(locked?.choices), ...choices.made },
    findings: [
      ...karpenterInPublicSubnets(subnets, resources.byKey, options.tags),
      ...layoutFindings(layout, inputs.history),
      ...coverageFindings(inTierOrder, nodeZones),
      ...droppedReplies(tiers, inTierOrder, acls),
      ...endpointFindings(endpoints, options),
      ...adoptedWithoutDns(endpoints, adopted),
      ...unknownEndpointZones(endpoints, nodeZones),
      ...visibleIdleZones(othersSubnets, nodeZones, clusterName, pinnedIds),
    ],
  };
}
