// The edge of a VPC: transit gateways, network ACLs, private NAT, and peers that are no ClusterNetwork of the same stage.
import { App, aws_ec2 as ec2, Stack, Stage } from 'aws-cdk-lib';
import { parse } from 'yaml';
import { InternalLB } from '../../lib/aws';
import { A, B, C, emitted, ENV, newNetwork, newStack } from '../support/aws';
import * as gce from '../support/gce';
import { refusal, scratch } from '../support/scratch';
import { accepting, stopOf } from '../support/stops';
import * as terraform from '../support/terraform';

const tier = (name, type, more = {}) => ({ name, type, prefixLength: 24, ...more });
const [PRIVATE, UTILITY, TRANSIT] = [
  tier('private', 'private'),
  tier('utility', 'utility'),
  tier('transit', 'isolated', { prefixLength: 28 }),
];
const OFFICE = { destination: '192.168.0.0/16', kind: 'transit-gateway', id: 'tgw-1' };
const BASE = { zones: [A, B], tiers: [PRIVATE, UTILITY, TRANSIT] };
const inCdk = (props) => {
  const { stack, network } = newNetwork({ ...BASE, ...props });
  return { network, ...emitted(stack) };
};
const inTerraform = (props) => terraform.emitted(terraform.newNetwork({ ...BASE, ...props }).stack);
const ENGINES = [
  ['the CDK', inCdk],
  ['cdktf', inTerraform],
] as const;
let lockFile;
beforeEach(() => (lockFile = scratch('lock.json')));

describe('a transit gateway', () => {
  test('is attached in its own tier, in appliance mode, and its ID is exposed', () => {
    const { all, names, network } = inCdk({
      routes: [OFFICE],
      transitGateways: { 'tgw-1': { tier: 'transit', applianceMode: true } },
    });
    const [{ id, SubnetIds, Options }] = all('EC2::TransitGatewayAttachment');
    expect([names(SubnetIds), Options]).toEqual([[`transit-${A}`, `transit-${B}`], { ApplianceModeSupport: 'enable' }]);
    expect(Stack.of(network).resolve(network.transitGatewayAttachmentIds)).toEqual({ 'tgw-1': { Ref: id } });
  });

  test('that is attached already gets only routes', () => {
    const { all } = inCdk({ routes: [OFFICE], transitGateways: { 'tgw-1': { attached: true } } });
    expect([
      all('EC2::TransitGatewayAttachment'),
      all('EC2::Route').filter((route) => route.TransitGatewayId).length,
    ]).toEqual([[], 2]);
  });

  test.each(ENGINES)('that another account must accept takes two steps with no stop, under %s', (_, synth) => {
    const first = { lockFile, transitGateways: { 'tgw-1': { tier: 'transit' } } };
    const count = (output) => JSON.stringify(output.resources ?? output.config.resource).match(/"tgw-1"/g)!.length;
    expect([count(synth(first)), count(synth({ ...first, routes: [OFFICE] }))]).toEqual([1, 3]);
  });

  test.each(ENGINES)('stops for a change of appliance mode, under %s', (_, synth) => {
    const withMode = (applianceMode) => () =>
      synth({ lockFile, routes: [OFFICE], transitGateways: { 'tgw-1': { applianceMode } } });
    withMode(undefined)();
    expect(accepting(withMode(true)).stop.loss('traffic-cut')).toContain('changes its appliance mode');
    expect(stopOf(withMode(undefined)).loss('traffic-cut')).toContain('changes its appliance mode');
  });

  test('is named by a variable in a module, in a route and as a key alike', () => {
    const id = '${var.gateway}';
    const { resources } = terraform.writeModule({
      cloud: 'aws',
      ...terraform.BASE,
      ...BASE,
      routes: [{ ...OFFICE, id }],
      transitGateways: { [id]: { applianceMode: true } },
    });
    expect(Object.values(resources).filter((each) => each.subnet_ids)).toMatchObject([
      { transit_gateway_id: id, appliance_mode_support: 'enable' },
    ]);
  });

  test('takes routes to a prefix list and to an IPv6 range', () => {
    const routes = ['pl-0a1', 'pl-0b1', '2001:db8:a::/48', '2001:db8:b::/48'].map((destination) => ({
      ...OFFICE,
      destination,
    }));
    const destinations = inCdk({ routes, ipv6: true })
      .subnet(`private-${A}`)
      .routes.filter((route) => route.TransitGatewayId);
    expect(destinations.map((route) => route.DestinationPrefixListId ?? route.DestinationIpv6CidrBlock)).toEqual(
      routes.map(({ destination }) => destination),
    );
  });
});

describe('with nodes in a range that nobody routes to', () => {
  const UNROUTED = {
    cidr: '10.20.0.0/24',
    secondaryCidrs: ['100.64.0.0/16'],
    tiers: [
      { name: 'nodes', type: 'private', within: '100.64.0.0/16' },
      tier('routable', 'private', { prefixLength: 26 }),
    ],
    nat: 'none',
    egress: [{ kind: 'transit-gateway', id: 'tgw-1' }],
  };
  function places(props = {}, balancer = {}) {
    const { stack, network } = newNetwork({ ...BASE, ...UNROUTED, ...props });
    new InternalLB(stack, 'Api', { network, ports: [6443], ...balancer });
    const { all, names, subnets } = emitted(stack);
    const tagged = subnets.filter(({ tags }) => tags['kubernetes.io/role/internal-elb']).map(({ name }) => name);
    return [
      names(all('ElasticLoadBalancingV2::LoadBalancer')[0].Subnets),
      tagged,
      names(all('EC2::TransitGatewayAttachment')[0].SubnetIds),
    ].map(([first]) => first.replace(`-${A}`, ''));
  }

  test('the load balancer, its tag and the attachment go in the routable tier, unless they name another', () => {
    expect(places()).toEqual(['routable', 'routable', 'routable']);
    expect(places({}, { tier: 'nodes' })).toEqual(['nodes', 'routable', 'routable']);
    expect(
      places({ loadBalancerTiers: { internal: 'nodes' }, transitGateways: { 'tgw-1': { tier: 'nodes' } } }),
    ).toEqual(['nodes', 'nodes', 'nodes']);
  });

  test('private NAT takes them to the office from the routable tier, and an idle zone uses a node zone', () => {
    const { subnet, all, names } = inCdk({
      ...UNROUTED,
      nodeZones: [B],
      routes: [{ ...OFFICE, privateNat: 'routable' }],
    });
    const [gateway, second] = all('EC2::NatGateway');
    const hop = (name) =>
      subnet(name)
        .routes.filter((route) => route.DestinationCidrBlock === OFFICE.destination)
        .map((route) => route.NatGatewayId?.Ref ?? route.TransitGatewayId);
    expect([names([gateway.SubnetId]), gateway.ConnectivityType, second]).toEqual([
      [`routable-${B}`],
      'private',
      undefined,
    ]);
    expect([`nodes-${A}`, `nodes-${B}`, `routable-${B}`].flatMap(hop)).toEqual([gateway.id, gateway.id, 'tgw-1']);
  });

  test.each(ENGINES)('the end of private NAT stops the synth, under %s', (_, synth) => {
    synth({ ...UNROUTED, lockFile, routes: [{ ...OFFICE, privateNat: 'routable' }] });
    expect(stopOf(() => synth({ ...UNROUTED, lockFile, routes: [OFFICE] })).loss('nat-removed')).toContain(
      'private NAT gateway',
    );
  });

  test.each(ENGINES)('so does a route that takes some traffic past it, under %s', (_, synth) => {
    const routes = [{ ...OFFICE, privateNat: 'routable' }];
    synth({ ...UNROUTED, lockFile, routes });
    const { message } = stopOf(() =>
      synth({ ...UNROUTED, lockFile, routes: [...routes, { ...OFFICE, destination: '192.168.5.0/24' }] }),
    );
    expect(message).toMatch(/now reaches 192.168.5.0\/24 .* from tgw-1 behind .*private NAT gateway.* to tgw-1,/);
  });
});

describe('a network ACL', () => {
  const [DATABASE, REPLIES] = [[5432], ['1024-65535']].map((ports) => ({ tier: 'private', ports }));
  const withAcl = (inbound, outbound = [REPLIES], more = {}) => ({
    lockFile,
    tiers: [PRIVATE, UTILITY, tier('data', 'isolated', { networkAcl: { inbound, outbound } })],
    ...more,
  });
  const numbers = (props) =>
    Object.fromEntries(
      accepting(() => inCdk(props))
        .all('EC2::NetworkAclEntry')
        .filter(({ Egress }) => !Egress)
        .map(({ RuleNumber, RuleAction, CidrBlock, PortRange }) => [
          RuleNumber,
          `${RuleAction} ${CidrBlock} ${PortRange.From}`,
        ]),
    );
  const office = (port, action = 'allow') => ({ cidr: '192.168.0.0/16', ports: [port], action });

  test("has an entry for each of a tier's subnets, and is associated only once it has them", () => {
    const { all, cidrs, warnings } = inCdk(withAcl([DATABASE], undefined, { ipv6: true }));
    const entries = all('EC2::NetworkAclEntry');
    expect(
      entries
        .filter(({ Egress }) => !Egress)
        .map((each) => each.CidrBlock ?? each.Ipv6CidrBlock['Fn::Select'][1]['Fn::GetAtt'][1]),
    ).toEqual([cidrs[`private-${A}`], cidrs[`private-${B}`], 'Ipv6CidrBlocks', 'Ipv6CidrBlocks']);
    expect(
      all('EC2::SubnetNetworkAclAssociation').map(({ dependsOn }) => entries.every(({ id }) => dependsOn.includes(id))),
    ).toEqual([true, true]);
    expect(warnings).toEqual([]);
  });

  test('keeps its numbers as rules come, move and go, and never uses one again', () => {
    const [ssh, web, denied] = [office(22), office(443), office(23, 'deny')];
    const text = ({ action, cidr, ports }) => `${action} ${cidr} ${ports[0]}`;
    expect(numbers(withAcl([ssh, web]))).toEqual({ 100: text(ssh), 200: text(web) });
    expect(numbers(withAcl([ssh, denied, web]))).toEqual({ 100: text(ssh), 150: text(denied), 200: text(web) });
    expect(numbers(withAcl([web, ssh, denied]))).toEqual({ 100: text(ssh), 200: text(web), 300: text(denied) });
    expect(numbers(withAcl([ssh, web, denied]))).toEqual({ 100: text(ssh), 200: text(web), 300: text(denied) });
    numbers(withAcl([ssh, denied]));
    expect(numbers(withAcl([office(80), ssh, denied]))).toEqual({
      100: text(ssh),
      201: text(office(80)),
      300: text(denied),
    });
  });

  test('keeps its rules in order when there is no number left between two', () => {
    const rules = [office(1)];
    for (let port = 2; port < 12; port++) {
      rules.unshift(office(port, port % 2 ? 'allow' : 'deny'));
      expect(Object.values(numbers(withAcl(rules)))).toEqual(
        rules.map(({ action, ports }) => `${action} 192.168.0.0/16 ${ports[0]}`),
      );
    }
  });

  test.each(
    ENGINES.flatMap((engine) => [
      [...engine, false],
      [...engine, true],
    ]),
  )('under %s, passes a new zone, and stops for a new port or a lost one (%#)', (_, synth: any, ipv6) => {
    const edit =
      (inbound, more = {}) =>
      () =>
        synth(withAcl(inbound, undefined, { ipv6, zones: [A, B, C], ...more }));
    edit([DATABASE], { zones: [A, B] })();
    edit([DATABASE])();
    expect(stopOf(edit([DATABASE, { cidr: '0.0.0.0/0' }])).loss('traffic-opened')).toContain('can now be reached from');
    expect(accepting(edit([DATABASE, { tier: 'private', ports: [6379] }])).stop.loss('traffic-opened')).toContain(
      'on port 6379',
    );
    expect(stopOf(edit([DATABASE])).loss('traffic-cut')).toMatch(/can no longer be reached from .*on port 6379/);
    expect(stopOf(edit([], { tiers: [PRIVATE, UTILITY, tier('data', 'isolated')] })).loss('traffic-opened')).toContain(
      'no longer keep any traffic out',
    );
  });

  test.each(ENGINES)('stops for a UDP port that opens or closes, and passes a new zone, under %s', (_, synth: any) => {
    const overUdp = [{ tier: 'private', ports: [53] }, REPLIES].map((rule) => ({ ...rule, protocol: 'udp' }));
    const edit =
      (hasDns, zones = [A, B]) =>
      () =>
        synth(withAcl([DATABASE, ...(hasDns ? [overUdp[0]] : [])], [REPLIES, overUdp[1]], { zones }));
    edit(false)();
    expect(accepting(edit(true)).stop.loss('traffic-opened')).toMatch(
      /can now be reached from subnet private.* on UDP port 53/,
    );
    edit(true, [A, B, C])();
    expect(stopOf(edit(false, [A, B, C])).loss('traffic-cut')).toMatch(
      /can no longer be reached from .* on UDP port 53/,
    );
  });

  test.each(ENGINES)('that an attachment moves behind cuts the way to the gateway, under %s', (_, synth: any) => {
    const attachedIn = (name) => () =>
      synth(withAcl([DATABASE], undefined, { routes: [OFFICE], transitGateways: { 'tgw-1': { tier: name } } }));
    attachedIn('private')();
    attachedIn('utility')();
    expect(stopOf(attachedIn('data')).loss('traffic-cut')).toMatch(
      /can no longer reach 192.168.0.0\/16.*behind the network ACL/,
    );
  });

  test.each(ENGINES)("of an attachment's own subnet must admit that subnet, under %s", (_, synth: any) => {
    const [replies, own] = [{ cidr: '0.0.0.0/0', ports: ['1024-65535'] }, { tier: 'private' }];
    const admitting =
      (inbound, attachedIn = 'private') =>
      () =>
        synth({
          zones: [A],
          tiers: [{ ...PRIVATE, networkAcl: { inbound, outbound: [{ cidr: '0.0.0.0/0' }] } }, UTILITY, TRANSIT],
          routes: [OFFICE],
          transitGateways: { 'tgw-1': { tier: attachedIn } },
          lockFile,
        });
    admitting([replies, own])();
    expect(stopOf(admitting([replies])).loss('traffic-cut')).toMatch(
      /can no longer reach 192.168.0.0\/16 on ports 0-1023.*behind the network ACL/,
    );
    // Out of that subnet, the attachment needs no such rule. But the ACL then filters what it delivers.
    expect(accepting(admitting([replies], 'transit')).stop.losses).toEqual([
      expect.stringContaining('cannot tell whether this does harm to subnet private'),
    ]);
    admitting([replies, own], 'transit')();
    admitting([replies], 'transit')();
  });

  describe.each(ENGINES)('between the gateway and the hosts, under %s', (_, synth: any) => {
    const anywhere = (ports?) => ({ cidr: '0.0.0.0/0', ports });
    const admitting = () => ({
      inbound: [{ tier: 'private' }, anywhere(['1024-65535'])],
      outbound: [anywhere()],
    });
    const attachedIn =
      (name, zones, { nodes, transit }: any) =>
      () =>
        synth({
          zones,
          tiers: [{ ...PRIVATE, networkAcl: nodes }, UTILITY, { ...TRANSIT, networkAcl: transit }],
          routes: [OFFICE],
          transitGateways: { 'tgw-1': { tier: name } },
          lockFile,
        });
    const OPENED = /private.* can now be reached from 192.168.0.0\/16 on ports 0-1023/;

    test.each([[[A]], [[A, B]]])('is bypassed when the attachment moves into its tier, in %j', (zones) => {
      attachedIn('transit', zones, { nodes: admitting() })();
      expect(accepting(attachedIn('private', zones, { nodes: admitting() })).stop.loss('traffic-opened')).toMatch(
        OPENED,
      );
    });

    test('is not bypassed by default, and the advice works', () => {
      const props = { lockFile, routes: [OFFICE], tiers: [{ ...PRIVATE, networkAcl: admitting() }, UTILITY] };
      const message = refusal(() => synth(props));
      expect(message).toMatch(/tgw-1.*tier is missing: the attachment would go in "private"/);
      const [advised, options] = message.match(/{.*?}/g).map((text) => parse(text));
      expect(() =>
        synth({ ...props, tiers: [...props.tiers, advised], transitGateways: { 'tgw-1': options } }),
      ).not.toThrow();
    });

    describe.each([[[A]], [[A, B]]])('over UDP, in %j', (zones) => {
      const udp = (peer, ...ports) => ({ ...peer, protocol: 'udp', ports });
      const [office, own] = [{ cidr: OFFICE.destination }, { tier: 'private' }];
      const nodes = {
        inbound: [{ ...office, protocol: 'tcp' }, udp(office, 53, 123), own],
        outbound: [office, own],
      };
      const delivering = (...ports) => ({
        nodes,
        transit: { inbound: [own], outbound: [{ ...own, protocol: 'tcp' }, udp(own, ...ports)] },
      });
      const texts = (synthesize) => accepting(synthesize).stop.losses.join('\n');

      test("stops for a port that the attachment's tier gains or loses", () => {
        attachedIn('transit', zones, delivering(53))();
        expect(texts(attachedIn('transit', zones, delivering(53, 123)))).toMatch(
          /private.* can now be reached from 192.168.0.0\/16 on UDP port 123/,
        );
        expect(texts(attachedIn('transit', zones, delivering(123)))).toMatch(
          /private.* can no longer be reached from 192.168.0.0\/16 on UDP port 53/,
        );
      });

      test('stops for a bypass, and passes a move that changes nothing', () => {
        attachedIn('transit', zones, { nodes })();
        attachedIn('utility', zones, { nodes })();
        expect(texts(attachedIn('private', zones, { nodes }))).toMatch(
          /private.* can now be reached from 192.168.0.0\/16 on UDP ports 0-52/,
        );
      });

      test('stops for the loss of replies from the internet', () => {
        const withInbound = (...more) => ({
          nodes: { inbound: [...admitting().inbound, ...more], outbound: [anywhere()] },
        });
        attachedIn('transit', zones, withInbound(udp(anywhere(), '1024-65535')))();
        expect(texts(attachedIn('transit', zones, withInbound()))).toMatch(
          /private.* no longer gets replies from the internet on UDP ports 1024-65535/,
        );
      });
    });

    test("stops when the attachment's tier lets more through, or is left", () => {
      const sending = (ports?) => ({ transit: { inbound: [anywhere()], outbound: [anywhere(ports)] } });
      attachedIn('transit', [A, B], sending(['1024-65535']))();
      expect(stopOf(attachedIn('transit', [A, B], sending())).loss('traffic-opened')).toMatch(OPENED);
      expect(stopOf(attachedIn('utility', [A, B], sending(['1024-65535']))).loss('traffic-opened')).toMatch(OPENED);
    });

    test("filters what comes to the attachment's own subnet only if it can come through another zone", () => {
      const closeSsh = (zones) => {
        lockFile = scratch('lock.json');
        const ssh = { cidr: OFFICE.destination, ports: [22] };
        attachedIn('private', zones, { nodes: { ...admitting(), inbound: [ssh, ...admitting().inbound] } })();
        return attachedIn('private', zones, { nodes: admitting() });
      };
      expect(closeSsh([A])).not.toThrow();
      expect(stopOf(closeSsh([A, B])).loss('traffic-cut')).toMatch(
        /no longer be reached from 192.168.0.0\/16 on port 22/,
      );
    });
  });

  test("is held to AWS's quota and to its limit", () => {
    const withPorts = (length) =>
      inCdk(
        withAcl([{ tier: 'private', ports: Array.from({ length }, (_, index) => index + 1) }], undefined, {
          lockFile: false,
        }),
      );
    expect([withPorts(10).warnings, withPorts(11).warning('quota')]).toEqual([
      [],
      expect.stringContaining('gets 22 entries'),
    ]);
    expect(withPorts(21).errors).toEqual([expect.stringContaining('the limit is 40')]);
  });

  /** The rules that a warning says to add, each with its direction and its tier. */
  const advised = (message) =>
    [...message.matchAll(/(\{ \w+: .*? \}) to (\w+)(?: of tier "(\w+)")?/g)].map(([, rule, direction, name]) => [
      new Function(`return ${rule}`)(),
      direction,
      name,
    ]);

  test.each([DATABASE, { ...office(53), protocol: 'udp' }])(
    'says that it drops replies, and its advice works',
    (rule) => {
      const [[reply, direction]] = advised(
        inCdk(withAcl([rule], [], { lockFile: false })).warning('acl-drops-replies'),
      );
      expect([direction, inCdk(withAcl([rule], [reply])).warnings]).toEqual(['outbound', []]);
    },
  );

  test("says that it drops a load balancer's health checks, and its advice works", () => {
    const networkAcl = { inbound: [] as object[], outbound: [] as object[] };
    const warnings = () => {
      const { stack, network } = newNetwork({
        ...BASE,
        tiers: [{ ...PRIVATE, networkAcl }, UTILITY, tier('front', 'isolated')],
      });
      new InternalLB(stack, 'Api', { network, tier: 'front', ports: [443], healthCheck: { port: 8080 } });
      return emitted(stack).warnings;
    };
    for (const [rule, direction] of advised(warnings()[0])) networkAcl[direction].push(rule);
    expect([networkAcl.inbound, warnings()]).toEqual([[{ tier: 'front', ports: [8080] }], []]);
  });
});

test.each([
  [{ transitGateways: { 'tgw-1': { tier: 'trasit' } } }, '"trasit" is not one of'],
  [{ transitGateways: { gateway: {} } }, 'must be an ID that starts with "tgw-"'],
  [{ transitGateways: { 'tgw-1': { attached: true, tier: 'transit' } } }, 'would have no effect'],
  [
    {
      tiers: [PRIVATE, { ...TRANSIT, zones: [A] }],
      routes: [OFFICE],
      transitGateways: { 'tgw-1': { tier: 'transit' } },
    },
    `"transit" has no subnet in ${B}`,
  ],
  [{ routes: [{ ...OFFICE, destination: '2001:db8::/32' }] }, 'set ipv6: true'],
  [{ ipv6: true, routes: [{ ...OFFICE, destination: '2001:DB8:0::/32' }] }, 'write "2001:db8::/32"'],
  [{ routes: [{ ...OFFICE, privateNat: 'private' }] }, 'nothing would use its gateways'],
  [{ loadBalancerTiers: { external: 'private' } }, '"private" is not one of "utility"'],
  [{ flowLogs: { retentionDays: 45 } }, '45 is not one of'],
  [{ tiers: [{ ...PRIVATE, zones: [A], dbSubnetGroup: true }] }, 'needs two zones'],
  ...[
    [{ ports: [1] }, 'must have one of tier and cidr'],
    [{ tier: 'private', ports: ['80-70'] }, '"80-70" must be a port or a span'],
    [{ tier: 'private', ports: [70_000] }, '70000 must be a port or a span'],
    [{ tier: 'private', ports: [1], protocol: 'icmp' }, 'mean nothing to protocol "icmp"'],
  ].map(([rule, message]) => [
    { tiers: [{ ...PRIVATE, networkAcl: { inbound: [rule], outbound: [] } }, UTILITY] },
    message,
  ]),
])('%j is refused', (props, message) => {
  expect(refusal(() => inCdk(props))).toContain(message);
});

describe('flow logs', () => {
  const kmsKeyArn = 'arn:aws:kms:us-east-2:111111111111:key/logs';

  test('have a key and a retention', () => {
    const flowLogs = { retentionDays: 90, kmsKeyArn };
    expect(inCdk({ flowLogs }).all('Logs::LogGroup')).toMatchObject([{ RetentionInDays: 90, KmsKeyId: kmsKeyArn }]);
    expect(inTerraform({ flowLogs }).all('cloudwatch_log_group')).toMatchObject([
      { retention_in_days: 90, kms_key_id: kmsKeyArn },
    ]);
  });

  test.each(ENGINES)('stop for the loss of their key, and refuse one of another region, under %s', (_, synth) => {
    const withKey = (region?) => () =>
      synth({ lockFile, flowLogs: { kmsKeyArn: region && `arn:aws:kms:${region}:111111111111:key/1` } });
    withKey('us-east-2')();
    expect(stopOf(withKey()).loss('resource-removed')).toContain('no longer encrypts');
    expect(refusal(withKey('us-west-2'))).toContain('is in us-west-2, and the log group is in us-east-2');
  });

  test.each(ENGINES)('can be kept longer, and stop for a shorter time, under %s', (_, synth) => {
    synth({ lockFile, flowLogs: { retentionDays: 30 } });
    synth({ lockFile, flowLogs: { retentionDays: 90, kmsKeyArn } });
    expect(stopOf(() => synth({ lockFile, flowLogs: { retentionDays: 7 } })).loss('resource-removed')).toContain(
      'for 7 days, so older ones are deleted',
    );
  });
});

test.each(ENGINES)('a DB subnet group gains a zone, and its removal stops the synth, under %s', (_, synth) => {
  const withGroup = (zones, dbSubnetGroup) => () =>
    synth({ lockFile, zones, tiers: [PRIVATE, UTILITY, tier('data', 'isolated', { dbSubnetGroup })] });
  withGroup([A, B], true)();
  withGroup([A, B, C], true)();
  expect(stopOf(withGroup([A, B, C], false)).message).toContain('DB subnet group data is deleted');
});

test('a further range is claimed from the IPAM pool if it lies in it, and is new', () => {
  const claimed = (props) =>
    inCdk({ lockFile, ipamPoolId: 'ipam-pool-1', ...props })
      .all('EC2::IPAMAllocation')
      .map(({ Cidr }) => Cidr);
  const secondaryCidrs = ['10.1.0.0/16', '100.64.0.0/16'];
  expect([claimed({ secondaryCidrs }), claimed({ secondaryCidrs, ipamPoolCidrs: ['100.64.0.0/10'] })]).toEqual(
    [1, 2].map(() => ['10.0.0.0/16', '10.1.0.0/16']),
  );
  expect(
    inTerraform({ ipamPoolId: 'ipam-pool-1', secondaryCidrs, ipamPoolCidrs: ['100.64.0.0/10'] })
      .all('vpc_ipv4_cidr_block_association')
      .map((each) => each.ipv4_ipam_pool_id),
  ).toEqual([undefined, 'ipam-pool-1']);
});

describe('peerWith', () => {
  const ofType = ({ Resources = {} }, type) =>
    Object.values<any>(Resources)
      .filter(({ Type }) => Type === `AWS::${type}`)
      .map(({ Properties }) => Properties);
  const peerRoutes = (template) => ofType(template, 'EC2::Route').filter((route) => route.VpcPeeringConnectionId);

  function inTwoStages(
    env,
    makePeer = (stack): any => newNetwork({ ...BASE, lockFile }, stack).network,
    isPeered = true,
  ) {
    const app = new App({ outdir: scratch(), analyticsReporting: false });
    const stages = [new Stage(app, 'Shared', { env }), new Stage(app, 'Production', { env: ENV })];
    const [first, second] = stages.map((stage) => new Stack(stage, 'Network', { crossRegionReferences: true }));
    const peer = makePeer(first);
    const { network } = newNetwork({ ...BASE, cidr: '10.1.0.0/16', lockFile }, second);
    if (isPeered) network.peerWith(peer);
    app.synth();
    const [[shared], later] = stages.map((stage) => stage.synth().stacks.map(({ template }) => template));
    const exported = Object.values<any>(shared.Outputs ?? {}).map(({ Export }) => ({ 'Fn::ImportValue': Export.Name }));
    return { shared, later, exported };
  }

  test('across two stages imports what the earlier one exports, which outlasts the peering', () => {
    const {
      later: [own],
      exported,
    } = inTwoStages(ENV);
    const theirs = peerRoutes(own).filter((route) => route.DestinationCidrBlock === '10.1.0.0/16');
    expect(exported).toEqual([
      ofType(own, 'EC2::VPCPeeringConnection')[0].PeerVpcId,
      ...theirs.map((route) => route.RouteTableId),
    ]);
    expect([theirs.length, peerRoutes(own).length]).toEqual([4, 8]);
    const apart = accepting(() => inTwoStages(ENV, undefined, false));
    expect([apart.stop.loss('resource-removed'), new Set(apart.exported)]).toEqual([
      expect.stringContaining('no longer reach each other'),
      new Set(exported),
    ]);
  });

  test('across two stages in two accounts reads the output, with a role that may', () => {
    const {
      shared,
      later: [own, routes],
      exported,
    } = inTwoStages({ account: '222222222222', region: ENV.region });
    const [{ PeerVpcId, PeerRoleArn }] = ofType(own, 'EC2::VPCPeeringConnection');
    const { StackName, OutputName, RoleArn } = PeerVpcId['Fn::GetStackOutput'];
    expect([StackName, RoleArn, shared.Resources[shared.Outputs[OutputName].Value.Ref].Type]).toEqual([
      'Shared-Network',
      PeerRoleArn,
      'AWS::EC2::VPC',
    ]);
    expect(JSON.stringify(ofType(shared, 'IAM::Policy'))).toContain('cloudformation:DescribeStacks');
    expect(peerRoutes(routes).map((route) => route.RouteTableId)).toEqual(exported.slice(1));
  });

  test('takes an ec2.Vpc, also from another stage', () => {
    const {
      later: [own],
      exported,
    } = inTwoStages(ENV, (stack) => new ec2.Vpc(stack, 'Vpc', { maxAzs: 2 }));
    expect(
      peerRoutes(own)
        .map((route) => route.DestinationCidrBlock)
        .sort(),
    ).toEqual([...Array(4).fill('10.0.0.0/16'), ...Array(2).fill('10.1.0.0/16')]);
    expect(exported).toHaveLength(3);
    // The VPC's stage goes first, and could not drop an export that is imported.
    expect(JSON.stringify(own).match(/Fn::(ImportValue|GetStackOutput)/g)).toEqual(Array(3).fill('Fn::GetStackOutput'));
  });

  test('asks for the range of an imported VPC, and refuses one that overlaps', () => {
    const peered = (options) => {
      const { stack, network } = newNetwork(BASE, newStack());
      const attributes = {
        vpcId: 'vpc-1',
        availabilityZones: [A, B],
        privateSubnetIds: ['subnet-1', 'subnet-2'],
        privateSubnetRouteTableIds: ['rtb-1', 'rtb-1'],
      };
      network.peerWith(ec2.Vpc.fromVpcAttributes(stack, 'Old', attributes), options);
      return emitted(stack)
        .all('EC2::Route')
        .filter((route) => route.RouteTableId === 'rtb-1');
    };
    expect(refusal(() => peered({}))).toContain('give it, as in peerCidrs');
    expect(refusal(() => peered({ peerCidrs: ['10.0.0.0/8'] }))).toContain('overlaps');
    expect(peered({ peerCidrs: ['10.1.0.0/16'] })).toMatchObject([{ DestinationCidrBlock: '10.0.0.0/16' }]);
  });
});

describe('on GCE', () => {
  const tiers = ['private', 'pods', 'services', 'control-plane'].map((type) => ({ name: type, type }));

  test("webhookPorts admits GKE's control plane to the nodes", () => {
    const { stack, network } = gce.newNetwork({ tiers, webhookPorts: [8443] });
    expect(gce.emitted(stack).all('firewall')).toContainEqual(
      expect.objectContaining({
        source_ranges: [network.controlPlaneCidr],
        target_tags: network.nodeTags,
        allow: [{ protocol: 'tcp', ports: ['8443'] }],
      }),
    );
    expect(refusal(() => gce.newNetwork({ webhookPorts: [8443] }))).toContain('needs a tier of type "control-plane"');
  });

  test('a Shared VPC admits the probes of external load balancers', () => {
    const sources = gce.newNetwork({ hostProject: 'host' }).network.firewallRules.flatMap((rule) => rule.sourceRanges);
    expect(sources).toEqual(expect.arrayContaining(['209.85.152.0/22', '209.85.204.0/22']));
  });
});
