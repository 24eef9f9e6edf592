// Edits of our own networks on each engine, judged by what they emit.
import * as onAws from '../../lib/aws';
import * as onTerraform from '../../lib/aws-terraform';
import * as onGce from '../../lib/gce';
import { judge } from '../../lib/judge';
import { harmlessReason, isNetworkPart, kindOf } from '../../lib/judge/kinds';
import { linkTo, USER_OF_SUBNETS } from '../../lib/resources/resource';
import { isA, SUBNET } from '../../lib/resources/types';
import { Value } from '../../lib/resources/value';
import { A, B, C } from '../support/aws';
import { saved } from '../support/cli';
import * as gce from '../support/gce';
import { resource } from '../support/terraform';
import { AWS_TERRAFORM, CDK, configOf, GCE, judged } from './edits';
import { expectSaid } from './support';

const tier = (type, name = type) => ({ name, type, prefixLength: 22 });
const [PRIVATE, UTILITY, PODS] = [tier('private'), tier('utility'), tier('pods')];
const net = (network) => ({ network });
const api = (props = {}, network = {}) => ({ network, balancers: { api: props } });
const admitting = (...allowedSources) => api({ allowedSources });
const NOTHING = [];

/** Each row has a title, two programs, and what is said of the edit. */
function judgeEach(engine, rows: [string, object, object, string[]][]) {
  test.each(rows)('%s', (_, before, after, said) => expectSaid(judged(engine, before, after), ...said));
}

describe.each([
  ['the CDK', CDK],
  ['Terraform on AWS', AWS_TERRAFORM],
  ['GCE', GCE],
])('under %s', (_, engine) => {
  // prettier-ignore
  judgeEach(engine, [
    ['wider sources', admitting('10.9.0.0/24'), admitting('10.9.0.0/16'), ['warning traffic-opened: …now admits 10.9.0.0/16']],
    ['a further source', admitting('10.9.0.0/24'), admitting('10.9.0.0/24', '10.8.0.0/24'), ['warning traffic-opened: …now admits 10.8.0.0/24']],
    ['narrower sources', admitting('10.9.0.0/16'), admitting('10.9.0.0/24'), ['warning traffic-cut: …no longer admits all of 10.9.0.0/16']],
    ['sources in another order, and in halves', admitting('10.9.0.0/24', '10.8.0.0/24'), admitting('10.8.0.0/24', '10.9.0.128/25', '10.9.0.0/25'), NOTHING],
    ['a new load balancer', {}, api(), NOTHING],
    ['a new load balancer for everyone', {}, admitting('0.0.0.0/0'), NOTHING],
    ['a second load balancer', api(), { balancers: { api: {}, web: { allowedSources: ['10.9.0.0/24'] } } }, NOTHING],
    ['a load balancer goes', admitting('10.9.0.0/24'), {}, ['warning load-balancer-changed: … is deleted, so its … working']],
    ['another health check', api(), api({ healthCheck: { protocol: 'http', port: 8080, path: '/up' } }), NOTHING],
    ['flow logs', api(), api({}, { flowLogs: true }), NOTHING],
    ['IPv6', api(), api({}, { ipv6: true }), NOTHING],
    ['a further tier', api({}, { tiers: [PRIVATE, UTILITY] }), api({}, { tiers: [PRIVATE, UTILITY, tier('isolated')] }), NOTHING],
    ['no NAT', {}, net({ nat: 'none' }), ['warning nat-removed: …all egress to the internet is lost']],
    ['a first NAT', net({ nat: 'none' }), {}, NOTHING],
  ]);

  test('a new network is no finding, and has a row for each of its types', () => {
    const balancer =
      engine === GCE
        ? { kind: 'proxy', protocol: 'http' }
        : { recordName: 'api', endpointService: { allowedPrincipals: ['*'] } };
    const more =
      engine === GCE ? { natAddresses: 1 } : { interfaceEndpoints: ['eks'], restrictDefaultSecurityGroup: true };
    const all = engine.read(api(balancer, { flowLogs: true, ipv6: true, ...more }));
    expect(judge(engine.deploy([], all))).toMatchObject({ findings: [], unchecked: [] });
    expect(judge(engine.deploy(all, all))).toMatchObject({ findings: [], unchecked: [] });
    expect(all.filter(({ type }) => !kindOf(type))).toEqual([]);
    expect(all.filter(({ type }) => !isNetworkPart(type) && !harmlessReason(type))).toEqual([]);
  });
});

describe.each([
  ['the CDK', CDK, onAws],
  ['Terraform', AWS_TERRAFORM, onTerraform],
])('on AWS under %s', (_, engine, library: any) => {
  const OFFICE = ['172.16.0.0/16', 'tgw-1'];
  const HUB = { egress: [{ kind: 'transit-gateway', id: 'tgw-1' }] };
  const THREE = { zones: [A, B, C] };
  const FULL = { interfaceEndpoints: ['sts'], s3Endpoint: true, ipv6: true };
  const routes = (...all) =>
    net({ routes: all.map(([destination, id]) => ({ destination, kind: 'transit-gateway', id })) });
  const vpn = (id) => net({ routes: [{ destination: OFFICE[0], kind: 'vpn-gateway', id }] });
  const endpoints = (...interfaceEndpoints) => net({ interfaceEndpoints });
  const mapping = (mapPublicIpOnLaunch) => net({ tiers: [PRIVATE, { ...UTILITY, mapPublicIpOnLaunch }] });
  const withData = (type) => net({ tiers: [PRIVATE, UTILITY, { ...tier(type, 'data'), prefixLength: 26 }] });
  const secure = (...ids) =>
    api({
      kind: 'application',
      certificates: ids.map((id) => ({ certificateArn: `arn:aws:acm:us-east-2:111111111111:certificate/${id}` })),
    });
  const [ONE, TWO] = ['1', '2'].map((digit) => `arn:aws:iam::${digit.repeat(12)}:root`);
  const serving = (allowedPrincipals, more = {}, network = {}) =>
    api({ endpointService: { allowedPrincipals, ...more } }, network);
  const peered = (network, peers) => ({
    network,
    use(own) {
      const other = new library.ClusterNetwork(own.node.scope, 'other', {
        clusterName: 'other',
        cidr: '10.1.0.0/16',
        zones: [A, B],
        lockFile: false,
      });
      if (peers) own.peerWith(other);
    },
  });

  // prettier-ignore
  judgeEach(engine, [
    ['a further zone', api({}, FULL), api({}, { ...FULL, ...THREE }), NOTHING],
    ['a zone goes', api({}, { ...FULL, ...THREE }), api({}, FULL), ['warning subnet-removed: …us…2c']],
    ['a zone goes under an endpoint service', serving([ONE], {}, THREE), serving([ONE]), ['warning subnet-removed: …loses us-east-2c, and AWS refuses that while endpoints of … are connected there']],
    ['a load balancer with an endpoint service leaves a zone', serving([ONE], {}, THREE), serving([ONE], {}, { ...THREE, nodeZones: [A, B] }), ['warning nat-removed', 'warning load-balancer-changed: …loses us-east-2c, and AWS refuses that']],
    ['no NAT, with IPv6', net({ ipv6: true }), net({ ipv6: true, nat: 'none' }), ['warning nat-removed: …all egress to the internet is lost, except over IPv6']],
    ['an isolated tier becomes public', withData('isolated'), withData('public'), ['warning traffic-opened: …data… becomes public']],
    ['public addresses', mapping(false), mapping(true), ['warning traffic-opened: …new instances in it get a public address']],
    ['no public addresses', mapping(true), mapping(false), ['warning traffic-cut: …get no public address']],
    ['IPv6 goes', net({ ipv6: true }), {}, ['error would-replace', 'warning subnet-removed']],
    ['a further range', { ...api({}, { ...HUB, ...FULL }) }, api({}, { ...HUB, ...FULL, secondaryCidrs: ['100.64.0.0/16'] }), NOTHING],
    ['an empty range goes', api({}, { secondaryCidrs: ['100.64.0.0/16'] }), api(), NOTHING],
    ['a route to a private range', routes(), routes(OFFICE), NOTHING],
    ['a narrower route to the same gateway', routes(OFFICE), routes(OFFICE, ['172.16.0.0/17', 'tgw-1']), NOTHING],
    ['a narrower route to another gateway', routes(OFFICE), routes(OFFICE, ['172.16.0.0/17', 'tgw-2']), ['warning traffic-cut: …takes that traffic from tgw-1 to tgw-2']],
    ['a route to half of the internet', routes(), routes(['128.0.0.0/1', 'tgw-1']), ['warning traffic-cut: …takes that traffic from … to tgw-1']],
    ['the last route to a gateway goes', routes(OFFICE), routes(), ['warning resource-removed: …the networks behind that gateway cannot be reached']],
    ['a VPN gateway', {}, vpn('vgw-1'), NOTHING],
    ['a VPN gateway goes', vpn('vgw-1'), {}, ['warning resource-removed: …the networks behind that gateway cannot be reached']],
    ['a peering', peered({}, false), peered({}, true), NOTHING],
    ['a peering beside a default route to a gateway', peered(HUB, false), peered(HUB, true), NOTHING],
    ['a peering goes', peered({}, true), peered({}, false), ['warning resource-removed: …the two networks no longer reach each other']],
    ['endpoints', endpoints('sts'), net({ interfaceEndpoints: ['sts', 'logs'], s3Endpoint: true }), NOTHING],
    ['an endpoint goes', endpoints('sts', 'logs'), endpoints('sts'), ['warning resource-removed: …its traffic needs a NAT gateway']],
    ['the endpoint of EKS', endpoints('sts'), endpoints('sts', 'eks'), ["warning traffic-cut: …stops the cluster's OIDC host from resolving"]],
    ['private DNS', net({ interfaceEndpoints: ['sts'], endpointPrivateDns: false }), endpoints('sts'), ['warning traffic-cut: …gets private DNS']],
    ['flow logs go', net({ flowLogs: true }), {}, ['warning resource-removed: …traffic is not logged as before']],
    ['other flow logs', net({ flowLogs: true }), net({ flowLogs: { trafficType: 'REJECT' } }), ['warning resource-removed: … is replaced']],
    ['the default group is restricted', net({ restrictDefaultSecurityGroup: false }), net({ restrictDefaultSecurityGroup: true }), ["warning traffic-cut: …takes every rule out of the VPC's default security group"]],
    ['a further port', api(), api({ ports: [443, 80] }), NOTHING],
    ['a port goes', api({ ports: [443, 80] }), api(), ['warning load-balancer-changed: …connections on that port are cut']],
    ['another type of target', api({ targetType: 'ip' }), api({ targetType: 'instance' }), ['warning load-balancer-changed: … is replaced']],
    ["clients' addresses", api(), api({ preserveClientIp: true }), ['warning traffic-cut: …a target that calls its own load balancer times out']],
    ['no certificates', secure(1), api({ kind: 'application' }), ['warning traffic-opened: …speaks HTTP in place of HTTPS, with no encryption']],
    ['a certificate goes', secure(1, 2), secure(1), ['warning traffic-cut: …loses a certificate']],
    ['a certificate is renewed', secure(1, 2), secure(1, 3), NOTHING],
    ['a record', api(), api({ recordName: 'api' }), NOTHING],
    ['a record goes', api({ recordName: 'api' }), api(), ['warning load-balancer-changed: …that name no longer resolves']],
    ['a load balancer with a record is renamed', api({ recordName: 'api' }), { balancers: { web: { recordName: 'api' } } }, ['error would-replace: …the A name "api', 'warning load-balancer-changed']],
    ['a load balancer with an address is renamed', api({ host: 8 }), { balancers: { web: { host: 8 } } }, ['error would-replace: …the address 10.', 'warning load-balancer-changed']],
    ['another address', api({ host: 8 }), api({ host: 9 }), [`error load-balancer-changed: …its address in ${A} from 10.….8 to 10.….9`]],
    ['an endpoint service on a live load balancer', api(), serving([ONE]), [`warning traffic-opened: …now admits ${ONE}`]],
    ['an endpoint service on a new load balancer', {}, serving([ONE]), NOTHING],
    ['a principal goes', serving([ONE, TWO]), serving([ONE]), [`warning traffic-cut: …no longer admits ${TWO}`]],
    ['principals in another order', serving([ONE, TWO]), serving([TWO, ONE]), NOTHING],
    ['no acceptance', serving([ONE], { acceptanceRequired: true }), serving([ONE], { acceptanceRequired: false }), ['warning traffic-opened: …without asking you']],
    ['an endpoint service goes', serving([ONE]), api(), ['warning load-balancer-changed: …the endpoints in other VPCs stop working']],
  ]);

  describe('something that lists subnets', () => {
    const listing = (zones, more = {}) => {
      const all = engine.read(net(THREE));
      const subnets = all.filter(
        (each) =>
          isA(each, SUBNET) &&
          /private/.test(each.address) &&
          zones.includes(each.props.get('availability_zone').text()),
      );
      const props = new Value({ subnets: subnets.map(linkTo), ...more });
      return [
        ...all,
        { type: USER_OF_SUBNETS, address: 'ids', stack: '', at: { file: '', resource: 'output.ids' }, props },
      ];
    };
    const saidOf = (before, after) => {
      const { findings, unchecked } = judge(engine.deploy(before, after));
      expect(unchecked).toEqual([]);
      return { said: findings.map(({ id, message }) => `${id}: ${message}`) };
    };

    test('is told when they change, unless it only gains one that it can take', () => {
      const [two, three] = [listing([A, B]), listing([A, B, C])];
      expectSaid(saidOf(two, three), 'selection-changed: output.ids gains …2c…Any EKS node group');
      expect(saidOf(two, three).said[0]).not.toContain('DB subnet group');
      expectSaid(saidOf(three, two), 'selection-changed: …out of a DB subnet group');
      expectSaid(saidOf(listing([A, B], { can_grow: true }), listing([A, B, C], { can_grow: true })));
      expectSaid(saidOf(two, two.slice(0, -1)));
    });
  });
});

describe('in a VPC that exists', () => {
  const vpc = { id: 'vpc-1', cidr: '10.0.0.0/16', secondaryCidrs: [], internetGatewayId: 'igw-1', subnets: [] };
  const joined = (more = {}) => ({
    vpcId: 'vpc-1',
    contextFile: saved({ version: 1, networks: {}, vpcs: { 'vpc-1': vpc } }),
    lookups: 'forbid',
    ...more,
  });
  const routes = [{ destination: '172.16.0.0/16', kind: 'transit-gateway', id: 'tgw-1' }];
  const egress = [{ kind: 'nat-gateway', id: 'nat-1' }];

  // prettier-ignore
  judgeEach(AWS_TERRAFORM, [
    ['a load balancer, endpoints and a route', net(joined()), api({}, joined({ interfaceEndpoints: ['sts'], s3Endpoint: true, routes })), NOTHING],
    ['a route beside a NAT gateway that exists', net(joined({ egress })), net(joined({ egress, routes })), NOTHING],
    ['another NAT gateway', net(joined({ egress })), net(joined({ egress: [{ ...egress[0], id: 'nat-2' }] })), ['warning address-changed: …nat-2 in place of nat-1']],
  ]);
});

describe('what stands in the network', () => {
  const standing = (type, field) => (zones) => ({
    network: { zones: [A, B, C] },
    use: (network, stack) =>
      resource(stack, type, {
        [field]: zones.map((zone) => network.subnetIds.private[zone]),
      }),
  });
  const [nodes, group] = [
    standing('aws_eks_node_group', 'subnet_ids'),
    standing('aws_autoscaling_group', 'vpc_zone_identifier'),
  ];
  const scaled = (nodeZones) => ({ nodes: true, network: { zones: [A, B, C], nodeZones, nat: 'none' } });

  // prettier-ignore
  judgeEach(AWS_TERRAFORM, [
    ['a node group gains a subnet', nodes([A, B]), nodes([A, B, C]), ['warning consumer-replaced: …is replaced for its new subnet_ids, and so is every node in it']],
    ['a node group has its subnets in another order', nodes([A, B]), nodes([B, A]), NOTHING],
    ['an Auto Scaling group gains a subnet', group([A, B]), group([A, B, C]), NOTHING],
    ['an Auto Scaling group loses a subnet', group([A, B]), group([A]), ['warning consumer-replaced: …moves its instances out of …2b']],
    ['an IPAM pool', {}, net({ ipamPoolId: 'ipam-pool-1' }), ['error would-replace: …changes from none to ipam-pool-1, which replaces the VPC', 'warning network-removed']],
  ]);
  judgeEach(CDK, [['an Auto Scaling group of the CDK gains a subnet', scaled([A, B]), scaled([A, B, C]), NOTHING]]);
});

describe('on GCE', () => {
  const proxy = (props = {}, network = {}) => api({ kind: 'proxy', ...props }, network);
  const sized = (prefixLength) => api({}, { tiers: [{ ...PRIVATE, prefixLength }] });

  // prettier-ignore
  judgeEach(GCE, [
    ['another name', api(), api({ name: 'front' }), ['warning load-balancer-changed: …its address stops working']],
    ['another address', api({ host: 8 }), api({ host: 9 }), ['warning load-balancer-changed: … is replaced for its new address']],
    ['an address that is no longer stated', api({ host: 8 }), api(), NOTHING],
    ['another takes its address', api({ host: 8 }), { balancers: { web: { host: 8 } } }, ['error would-replace: …the address 10.', 'warning load-balancer-changed']],
    ['another port', api(), api({ ports: [80] }), ['warning load-balancer-changed: …connections through it are cut']],
    ['no backends', api(), api({ backends: [] }), ['warning traffic-cut: …loses its last backend']],
    ['global access', api(), api({ globalAccess: true }), ['warning traffic-opened: …now admits clients in every region']],
    ['no global access', api({ globalAccess: true }), api(), ['warning traffic-cut: …no longer admits clients in other regions']],
    ['global access for a proxy', proxy(), proxy({ globalAccess: true }), ['error load-balancer-changed: …which GCE refuses', 'warning traffic-opened']],
    ['a first proxy', {}, proxy(), NOTHING],
    ['a second proxy', proxy(), { balancers: { api: { kind: 'proxy' }, web: { kind: 'proxy', ports: [80], protocol: 'http' } } }, NOTHING],
    ['a proxy goes', { balancers: { api: { kind: 'proxy' }, web: { kind: 'proxy', ports: [80] } } }, proxy(), ['warning load-balancer-changed']],
    ["a proxy's subnet gives way to the region's", proxy({}, { tiers: [PRIVATE, UTILITY] }), proxy({}, { tiers: [PRIVATE, UTILITY], existingProxyCidr: '10.9.0.0/23' }), ['error still-in-use', 'warning subnet-removed', 'warning traffic-opened']],
    ['sources that shut out nodes and pods', api(), admitting('10.9.0.0/24'), ['warning traffic-opened: …now admits 10.9.0.0/24', 'warning traffic-cut: …such as nodes and pods. To keep those, add 10.']],
    ['no more sources', admitting('10.9.0.0/24'), api(), ['warning traffic-opened: …now admits', 'warning traffic-opened: …such as nodes and pods']],
    ['other tags', net({ nodeTags: ['old'] }), net({ nodeTags: ['new'] }), ['warning traffic-opened: …running VMs with the tag old lose']],
    ['no firewall', {}, net({ firewall: false }), ['warning resource-removed: …the traffic that it allows is dropped']],
    ['SSH', {}, net({ iapSsh: true }), ['warning traffic-opened: …now admits 35.235.240.0/20']],
    ['fewer ports', {}, net({ natMinPortsPerVm: 32 }), ['warning traffic-cut: …at most 32 ports in place of 64']],
    ['more ports, and logs', {}, net({ natMinPortsPerVm: 128, natLogging: 'ALL' }), NOTHING],
    ['fixed addresses', {}, net({ natAddresses: 1 }), ['warning nat-removed: …changes its addresses']],
    ['an address goes', net({ natAddresses: 2 }), net({ natAddresses: 1 }), ['warning nat-removed: …traffic no longer leaves from that address']],
    ['another MTU', {}, net({ mtu: 8896 }), ['warning traffic-cut: …changes from 1460 to 8896']],
    ['defaults that are written out', {}, net({ mtu: 1460, routingMode: 'REGIONAL' }), NOTHING],
    ['regional routing', net({ routingMode: 'GLOBAL' }), net({ routingMode: 'REGIONAL' }), ['warning traffic-cut: …is no longer routed globally']],
    ['a range grows', sized(22), sized(21), NOTHING],
    ['a pod range', api({}, { tiers: [PRIVATE] }), api({}, { tiers: [PRIVATE, PODS] }), NOTHING],
    ['a pod range goes', api({}, { tiers: [PRIVATE, PODS] }), api({}, { tiers: [PRIVATE] }), ['warning subnet-removed: …loses its secondary range']],
  ]);

  test('further load balancers in a looked-up network are harmless', () => {
    const nodes = {
      name: 'nodes',
      region: 'us-east4',
      network: 'shared',
      purpose: 'PRIVATE',
      cidr: '10.8.0.0/20',
      secondaryRanges: [],
    };
    const networks = {
      'demo-project/us-east4/shared': { name: 'shared', mode: 'custom', peerings: [], subnets: [nodes] },
    };
    const contextFile = saved({ version: 1, networks });
    const read = (balancers) => {
      const stack = gce.newStack();
      const network = onGce.ClusterNetwork.fromLookup(stack, 'network', {
        ...gce.BASE,
        network: 'shared',
        contextFile,
        lookups: 'forbid',
        lockFile: false,
      });
      new onGce.UtilitySubnets(stack, 'edge', { network, cidr: '10.9.0.0/22' });
      for (const [id, props] of Object.entries<any>(balancers))
        new onGce.InternalLB(stack, id, { network, ports: [443], backends: gce.backends, ...props });
      return configOf(gce.emitted(stack).config);
    };
    const more = { api: {}, web: { allowedSources: ['10.7.0.0/24'] }, front: { kind: 'proxy' } };
    expectSaid(judged({ ...GCE, read }, { api: {} }, more));
  });

  test('a peering is harmless, and its loss is not', () => {
    const read = (peers) => {
      const { stack, network } = gce.newNetwork();
      const other = gce.newNetwork({ clusterName: 'other', cidr: '10.1.0.0/16' }, stack, 'other').network;
      if (peers) network.peerWith(other);
      return configOf(gce.emitted(stack).config);
    };
    expectSaid(judged({ ...GCE, read }, false, true));
    expectSaid(judged({ ...GCE, read }, true, false), 'warning resource-removed: …no longer reach each other');
  });
});

test("a harm is the same whatever its subject is called, and starts with its finding's id", () => {
  const [before, after] = [net({ flowLogs: true }), {}].map(CDK.read);
  const renamed = before.map((each) => ({ ...each, at: { ...each.at, resource: 'Other' } }));
  const [harms, others] = [before, renamed].map((old) =>
    judge(CDK.deploy(old, after)).findings.map((each) => each.harms),
  );
  expect(harms).toEqual([[expect.stringMatching(/^resource-removed Stack \w+FlowLog\w+ is deleted/)]]);
  expect(others).toEqual(harms);
});
