// What a deploy does when a resource changes. `replacedBy` follows the create-only properties in CloudFormation's schemas.
import { failure, type Finding } from '../../core/findings';
import { isToken } from '../../core/input';
import { fieldsOf } from '../../core/source';
import {
  type Change,
  type ChangeRule,
  type ChangeRules,
  lossOf,
  lossText,
  rangeHolding,
  type RulesFor,
  SUBNET_LOSS,
} from '../change-rules';
import { destroys } from '../changes';
import { twoSteps } from '../failures';
import { namesIn, refTo, textOf } from '../resources';
import { keysIn } from '../snapshot';
import { ANY_IPV4, type AwsResource, type RouteResource, type SecurityGroupRule } from './resources';
import { selectionRule } from './selections';
import { TERMS } from './terms';
import {
  defaultGroupTraffic,
  egressLoss,
  endpointServiceTraffic,
  gatewayEndpointTraffic,
  listenerTraffic,
  privateDnsTraffic,
  routeTraffic,
  securityGroupTraffic,
  subnetTraffic,
  targetGroupTraffic,
} from './traffic';

const LOAD_BALANCER = 'load-balancer-changed';
const OTHER = 'resource-removed';
const REMOVE_OLD = 'remove the InternalLB that has it';
const called = (title: string) => () => title;
const unrecorded = { title: called(''), record: () => undefined };

const RESOURCES: RulesFor<AwsResource> = {
  // The planner refuses a new range for the VPC, since that replaces everything.
  vpc: {
    title: called('the VPC'),
    record: ({ cidr, ipamPoolId }) => ({ cidr, ipamPoolId }),
    replacedBy: ['cidr'],
  },
  'vpc-range': {
    title: ({ cidr }) => `the VPC's range ${cidr}`,
    holds: ({ cidr }) => [
      { ...rangeHolding(cidr, `take ${cidr} out of secondaryCidrs`), within: 'the ranges of the VPC' },
    ],
  },
  'ipv6-range': { title: called("the VPC's IPv6 range") },
  'internet-gateway': { title: called('the internet gateway') },
  'egress-only-gateway': { title: called('the egress-only gateway') },
  // These three come and go with the gateway or the subnet that they belong to.
  'gateway-attachment': unrecorded,
  'route-table': unrecorded,
  'route-table-association': unrecorded,

  subnet: {
    title: ({ name, cidr }) => `subnet ${name} (${cidr})`,
    record: ({ name, cidr, ipv6, mapPublicIpOnLaunch, tags }) => ({
      name,
      cidr,
      ipv6Index: ipv6?.index,
      mapPublicIpOnLaunch: mapPublicIpOnLaunch || undefined,
      tags,
    }),
    replacedBy: ['cidr', 'ipv6Index'],
    inPlace: { ipv6Index: (from) => from === undefined },
    reads: ['name'],
    holds: ({ name, cidr }) => [rangeHolding(cidr, `remove subnet ${name}`)],
    loss: SUBNET_LOSS,
    traffic: subnetTraffic,
  },
  route: {
    title: (_, names) => `the route to ${names.slice(-2).join('/')} of ${names.slice(0, -2).join('-')}`,
    record: ({ routeTable, destination, target }) => ({
      subnet: typeof routeTable === 'string' ? undefined : refTo('subnet', ...namesIn(routeTable)),
      target: target.id,
      toInternetGateway: target.type === 'internet-gateway' || undefined,
      // Only a private subnet's IPv4 route can change owner. lib/aws/route-ids.ts fills in its ID.
      logicalId: destination === ANY_IPV4 && target.type !== 'internet-gateway' ? '' : undefined,
    }),
    replacedBy: ['logicalId'],
    reads: ['logicalId', 'madeBy'],
    // A subnet with another owner has another route table.
    holds: ({ subnet }, snapshot, key) => [
      {
        what: `the destination of ${key}`,
        within: snapshot[keysIn(subnet)[0]]?.owner,
        release: !key.endsWith(ANY_IPV4)
          ? 'remove the old route or peering'
          : 'give those subnets an egress entry of kind "external", or take them out of routeSubnetIds',
      },
    ],
    loss: lossOf(OTHER, 'its traffic stops until another route takes it', ['subnet', 'target']),
    traffic: routeTraffic,
  },
  'elastic-ip': {
    title: (_, [zone]) => `the Elastic IP in ${zone}`,
    replacedBy: ['subnet', 'generation'],
    // A new subnet with the same key leaves the address as it is, so `generation` must replace it.
    inPlace: { subnet: (from, to) => from === to },
  },
  'nat-gateway': {
    title: (_, [zone]) => `the NAT gateway in ${zone}`,
    replacedBy: ['subnet', 'address'],
    holds: ({ address }) => {
      const [key] = keysIn(address);
      const release = key ? 'set nat: "none"' : 'remove the egress entries of kind "elastic-ip" that change';
      return [{ what: `Elastic IP ${key ?? address}`, key, release }];
    },
    loss: {
      id: 'nat-removed',
      message: (change, title, edit) =>
        `the next deploy deletes ${title}${change.action === 'replace' ? ' and makes a new one' : ''}, so traffic no ` +
        `longer leaves from its address, which others may have on an allow list${egressLoss(change, edit)}`,
    },
  },
  'transit-gateway-attachment': {
    title: ({ transitGatewayId }) => `the attachment to transit gateway ${transitGatewayId}`,
    replacedBy: ['transitGatewayId'],
    holds: ({ transitGatewayId: id }) => [
      {
        what: `the VPC's only place on ${id}`,
        release: 'remove the egress entries and routes of kind "transit-gateway"',
      },
    ],
    loss: {
      id: OTHER,
      message(change, title) {
        const ifRespelt = change.after
          ? '. If the new ID is only another way to write that gateway, it stays: accept this'
          : '';
        return lossText(`the networks behind that gateway cannot be reached${ifRespelt}`, change, title);
      },
    },
  },
  'regional-nat-gateway': {
    title: called('the regional NAT gateway'),
    loss: {
      id: 'nat-removed',
      message(change, title, edit) {
        const effect = 'traffic no longer leaves from its addresses, which others may have on an allow list';
        return lossText(effect + egressLoss(change, edit), change, title);
      },
    },
  },
  'vpn-attachment': {
    title: ({ vpnGatewayId }) => `the attachment of VPN gateway ${vpnGatewayId}`,
    replacedBy: ['vpnGatewayId'],
    holds: () => [
      {
        what: 'the VPN gateway attachment, of which a VPC can have only one,',
        release: 'remove the routes of kind "vpn-gateway"',
      },
    ],
    loss: lossOf(OTHER, 'the networks behind that gateway cannot be reached'),
  },
  peering: {
    title: (_, [peer]) => `the peering with ${peer}`,
    record: ({ peerVpcId, peerRegion }) => ({ peerVpcId: isToken(peerVpcId) ? undefined : peerVpcId, peerRegion }),
    replacedBy: ['peerVpcId', 'peerRegion'],
    loss: lossOf(OTHER, 'the two networks no longer reach each other'),
  },
  // It comes and goes with the other side's connection.
  'peering-accepter': unrecorded,
  'endpoint-service': {
    title: (_, path) => `the endpoint service of ${path.join('/')}`,
    loss: lossOf(
      LOAD_BALANCER,
      'the endpoints in other VPCs stop working. AWS refuses that until you have rejected their connections',
    ),
    reads: ['allowedPrincipals'],
    traffic: endpointServiceTraffic,
  },
  'gateway-endpoint': {
    title: (_, [service]) => `the ${service} endpoint`,
    // As text, since the endpoint outlives any of them.
    record: ({ subnets }) => ({ subnets: subnets.map(textOf) }),
    reads: ['subnets'],
    loss: lossOf(OTHER, 'its traffic needs a NAT gateway'),
    traffic: gatewayEndpointTraffic,
  },
  'interface-endpoint': {
    title: (_, [service]) => `the ${service} endpoint`,
    record: ({ subnets, privateDns }) => ({ subnets, privateDns: privateDns ? undefined : false }),
    loss: lossOf(OTHER, 'its traffic needs a NAT gateway. To keep it, list it in interfaceEndpoints'),
    traffic: privateDnsTraffic,
  },
  'flow-log': {
    title: called('the flow log'),
    replacedBy: ['trafficType'],
    loss: lossOf(OTHER, 'traffic is not logged as before'),
  },
  'default-group-restriction': {
    title: called('the restriction of the default security group'),
    loss: lossOf(OTHER, 'that group may allow traffic again'),
    traffic: defaultGroupTraffic,
  },
  'security-group': {
    title: (_, [purpose, ...path]) => `the security group of ${path.join('/') || `the ${purpose}`}`,
    record: ({ ingress, egress }) => ({ ingress: ingress.map(ruleText), egress: egress.map(ruleText) }),
    reads: ['ingress'],
    traffic: securityGroupTraffic,
  },

  'load-balancer': {
    title: (_, path) => `load balancer ${path.join('/')}`,
    record: ({ type, zones, subnets, addresses, dualStack, admitsPrivateLink, generation }) => {
      const byZone = (values: readonly unknown[]): object =>
        Object.fromEntries(zones.flatMap((zone, index) => (values[index] ? [[zone, values[index]]] : [])).sort());
      return {
        type,
        subnets: byZone(subnets),
        addresses: addresses && byZone(addresses),
        dualStack: dualStack || undefined,
        admitsPrivateLink,
        generation,
      };
    },
    replacedBy: ['type', 'generation'],
    reads: ['subnets', 'addresses'],
    refusal: changedInAZone,
    holds: ({ addresses }) =>
      Object.values(fieldsOf(addresses)).map((address) => ({ what: `the address ${address}`, release: REMOVE_OLD })),
    loss: lossOf(LOAD_BALANCER, 'its DNS name and its addresses stop working'),
  },
  'target-group': {
    title: (_, names) => `the target group for ${portOf(names)}`,
    replacedBy: ['loadBalancer', 'port', 'protocol', 'targetType', 'ipAddressType'],
    // A lock that has no IP version does not tell which one the group has.
    inPlace: { ipAddressType: (from) => from === undefined },
    loss: lossOf(LOAD_BALANCER, 'connections on that port are cut', ['loadBalancer']),
    traffic: targetGroupTraffic,
  },
  listener: {
    title: (_, names) => `the listener for ${portOf(names)}`,
    record: ({ loadBalancer, protocol, tls }) => ({ loadBalancer, protocol, certificates: tls?.certificateArns }),
    replacedBy: ['loadBalancer'],
    reads: ['certificates'],
    traffic: listenerTraffic,
  },
  'dns-record': {
    title: ({ type, recordName, hostedZoneId }) =>
      `the ${type} record ${recordName ?? 'at the top'} of zone ${hostedZoneId}`,
    replacedBy: ['hostedZoneId', 'recordName'],
    holds: ({ type, recordName = '', hostedZoneId }) => [
      {
        what: `the ${type} name "${recordName}" in ${hostedZoneId}`,
        release: 'take hostedZone off the old InternalLB',
      },
    ],
    loss: lossOf(LOAD_BALANCER, 'that name no longer resolves', ['loadBalancer']),
  },
  // Targets belong to the user's stacks, and come and go without harm to the network.
  target: unrecorded,
};

/** What the lock records beside the resources, since other stacks and constructs depend on it. */
const DEPENDED_ON: Record<string, ChangeRule> = {
  selection: selectionRule(TERMS.CloudFormation),
  'users-own': {
    title: ({ type, path }, [logicalId]) => `${type} ${logicalId}${path ? ` (${path})` : ''}`,
    reads: ['type', 'path'],
    loss: lossOf(
      OTHER,
      'the adopted network loses it. It is yours to make, as before and with that logical ID, from network.vpc',
    ),
  },
  export: {
    title: (_, names) => `the export ${names.join('/')}`,
    replacedBy: ['of'],
    reads: ['value', 'name', 'outputId'],
    loss: {
      id: 'export-removed',
      message: ({ action, before }, title) =>
        action === 'change' || before.fields.unused
          ? undefined
          : `the next deploy ${action}s ${title}, and CloudFormation refuses that while another stack imports it. First ` +
            `make the other stacks stop using ${keysIn(before.fields.of)}, and deploy them alone, with cdk deploy ` +
            '--exclusively. If they need a subnet that this edit adds, deploy that addition before this removal',
    },
  },
};

export const AWS_CHANGE_RULES: ChangeRules = {
  engine: 'CloudFormation',
  deletesFirst: false,
  unrecorded: ['vpc', 'dependsOn'],
  kinds: { ...RESOURCES, ...DEPENDED_ON },
};

/** Our blocks have `create_before_destroy`, so Terraform takes CloudFormation's order, and few rows differ. */
export const AWS_TERRAFORM_CHANGE_RULES: ChangeRules = {
  ...AWS_CHANGE_RULES,
  engine: 'Terraform',
  kinds: {
    ...RESOURCES,
    vpc: { ...RESOURCES.vpc, replacedBy: ['cidr', 'ipamPoolId'], refusal: changedIpamPool },
    // A route's address comes from its table, whichever part adds it, so no ID needs keeping.
    route: {
      ...RESOURCES.route,
      record: (route: RouteResource) => ({ ...RESOURCES.route.record!(route), logicalId: undefined }),
    },
    'target-group': {
      ...RESOURCES['target-group'],
      replacedBy: ['port', 'protocol', 'targetType', 'ipAddressType', 'generation', 'listenerGeneration'],
    },
    selection: selectionRule(TERMS.Terraform),
  },
};

function changedIpamPool({ fields, before, after }: Change): Finding | undefined {
  if (!before || !after || !fields.includes('ipamPoolId')) return undefined;
  return failure(
    'would-replace',
    `ipamPoolId changes from ${before.fields.ipamPoolId ?? 'none'} to ${after.fields.ipamPoolId ?? 'none'}, which replaces the VPC`,
    'Undo the edit. A pool that imports discovered ranges records a live VPC by itself',
  );
}

function ruleText({ protocol, port, peer }: SecurityGroupRule): string {
  return `${protocol} ${port} ${textOf(peer)}`;
}

function portOf(names: readonly string[]): string {
  return `port ${names.at(-1)} of ${names.slice(0, -1).join('/')}`;
}

/** A network load balancer can gain and lose zones, but within a zone AWS fixes its subnet and its address. */
function changedInAZone({ key, action, before, after }: Change, all: ReadonlyMap<string, Change>): Finding | undefined {
  if (action !== 'change' || after!.fields.type !== 'network') return undefined;
  const [from, to] = [before!, after!].map(({ fields }) => ({
    subnets: fieldsOf(fields.subnets),
    addresses: fieldsOf(fields.addresses),
  }));
  for (const zone of Object.keys(from.subnets).filter((each) => each in to.subnets)) {
    const [oldAddress, newAddress] = [from, to].map(({ addresses }) => addresses[zone] ?? 'one that AWS picks');
    const moved = from.subnets[zone] !== to.subnets[zone] || destroys(all.get(keysIn(to.subnets[zone])[0]));
    if (!moved && oldAddress === newAddress) continue;
    const what = moved ? `its subnet in ${zone}` : `its address in ${zone} from ${oldAddress} to ${newAddress}`;
    return failure(
      LOAD_BALANCER,
      `load balancer ${key.slice('load-balancer/'.length)} would change ${what}, which AWS refuses once it is deployed`,
      `${twoSteps('remove the InternalLB')}. Or replace it in one deploy, by giving the InternalLB a new ID and addresses that are not in use`,
    );
  }
  return undefined;
}
