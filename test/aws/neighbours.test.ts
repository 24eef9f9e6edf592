// A network beside other things: another stack's look-up, endpoints, a VPN, and resources with stricter rules.
import { aws_ec2 as ec2 } from 'aws-cdk-lib';
import { ClusterNetwork, InternalLB, UtilitySubnets } from '../../lib/aws';
import { A, B, emitted, newNetwork, newStack } from '../support/aws';
import { deployed, synthIn, VPC } from '../support/aws-account';
import { refusal, scratch } from '../support/scratch';

const tiers = [
  { name: 'nodes', type: 'private' },
  { name: 'pods', type: 'pods' },
  { name: 'edge', type: 'utility' },
];

function build(props, add: any = () => {}, stack = newStack()) {
  add(stack, newNetwork({ zones: [A, B], lockFile: scratch('lock.json'), ...props }, stack).network);
  return emitted(stack);
}

function lookUp(live, props = {}, add: any = () => {}) {
  return synthIn(live, (stack) => {
    const network = ClusterNetwork.fromLookup(stack, 'Found', {
      lockFile: false,
      clusterName: 'test',
      subnetIds: live.map(({ id }) => id),
      ...props,
    });
    add(stack, network);
    return network;
  });
}

describe('a look-up of a network that we made', () => {
  const made = build({ tiers, nodeZones: [A] });
  const live = (prefixes = {}) =>
    deployed(made).map((subnet, index) => {
      const { name } = made.subnets[index];
      return { ...subnet, id: `subnet-${prefixes[name] ?? ''}${name.replaceAll('-', '')}` };
    });
  const balancer = (stack, network) => new InternalLB(stack, 'Api', { network, ports: [443] });
  const subnetsOf = (out) => out.all('ElasticLoadBalancingV2::LoadBalancer')[0].Subnets;

  test('has its tiers, and no advice that would undo its tags', () => {
    const { built, warnings } = lookUp(live(), { nodeZones: [A] });
    expect(new Set(built.layout.subnets.map(({ tier, type }) => `${tier} ${type}`))).toEqual(
      new Set(['nodes private', 'pods pods', 'edge utility']),
    );
    expect(warnings).toEqual([]);
    for (const subnetGroupName of ['nodes', 'private'])
      expect(built.vpc.selectSubnets({ subnetGroupName }).subnetIds).toEqual(['subnet-nodesuseast2a']);
  });

  test('asks for the node zones, which it cannot see', () => {
    expect(lookUp(live()).warnings).toEqual([expect.stringContaining('state the nodeZones that it has')]);
  });

  test('keeps a load balancer out of pod subnets, unless their type is stated', () => {
    const podsFirst = live({ [`pods-${A}`]: '0' });
    const out = lookUp(podsFirst, { nodeZones: [A] }, balancer);
    expect(subnetsOf(out)).toEqual(['subnet-nodesuseast2a']);
    const kept = lookUp(
      podsFirst,
      { nodeZones: [A], subnets: { 'subnet-0podsuseast2a': { type: 'private' } } },
      balancer,
    );
    expect([subnetsOf(kept), kept.warnings]).toEqual([['subnet-0podsuseast2a'], []]);
  });
});

test("a subnet in the VPC's second range asks for secondaryCidrs, which covers it", () => {
  const live = [{ id: 'subnet-0a', zone: A, kind: 'Private', cidr: '10.1.0.0/24' }];
  expect(lookUp(live).warning('unknown-vpc-range')).toMatch(/subnet-0a \(10.1.0.0\/24\).*name it in secondaryCidrs/);
  const out = lookUp(
    live,
    { secondaryCidrs: ['10.1.0.0/16'] },
    (stack, network) => new InternalLB(stack, 'Api', { network, ports: [443] }),
  );
  expect(out.warning('unknown-vpc-range')).toBeUndefined();
  expect(out.built.kubernetes.kops().value.additionalNetworkCIDRs).toEqual(['10.1.0.0/16']);
  expect(out.all('EC2::SecurityGroup')[0].SecurityGroupEgress.map(({ CidrIp }) => CidrIp)).toContain('10.1.0.0/16');
});

test('routing an isolated subnet says what the look-up cannot see, and is refused for one that only shares its table', () => {
  const live = ['subnet-0a', 'subnet-0b'].map((id, index) => ({
    id,
    zone: A,
    kind: 'Isolated',
    cidr: `10.0.${index}.0/24`,
    table: 'rtb-0a',
  }));
  const route = (routeSubnetIds, props = {}) =>
    lookUp(
      live,
      props,
      (stack, network) => new UtilitySubnets(stack, 'Edge', { network, internetGatewayId: 'igw-0a', routeSubnetIds }),
    );
  const message = refusal(() => route(['subnet-0a']));
  expect(message).toContain('would give subnet-0b a route');
  const advised = JSON.parse(/routeSubnetIds: (\[.*\])/.exec(message)![1]);
  expect(route(advised).warning('route-may-exist')).toContain('--route-table-ids rtb-0a');
  // The other subnet need not be one of the network's.
  const alone = route(advised, { subnetIds: ['subnet-0a'] });
  expect(alone.all('EC2::Route').filter(({ RouteTableId }) => RouteTableId === 'rtb-0a')).toHaveLength(1);
});

describe('interface endpoints', () => {
  test('say that the one for EKS hides the OIDC host, and the list that they give avoids it', () => {
    const [, list] = /set interfaceEndpoints: (\[.*?\])/.exec(
      build({ interfaceEndpoints: ['eks', 'sts'] }).warning('endpoint-hides-oidc')!,
    )!;
    expect(build({ interfaceEndpoints: JSON.parse(list) }).warnings).toEqual([]);
  });

  test("in someone else's VPC have no private DNS unless it is asked for", () => {
    const shared = (more) =>
      synthIn([], (stack) =>
        newNetwork(
          {
            vpcId: VPC,
            cidr: undefined,
            tiers: [tiers[0]],
            nat: 'none',
            interfaceEndpoints: ['sts'],
            lockFile: scratch('lock.json'),
            ...more,
          },
          stack,
        ),
      );
    const dnsOf = ({ warnings, all }) => [
      all('EC2::VPCEndpoint').find(({ SubnetIds }) => SubnetIds).PrivateDnsEnabled,
      warnings,
    ];
    expect(dnsOf(shared({}))).toEqual([false, [expect.stringContaining('set endpointPrivateDns: true')]]);
    expect(dnsOf(shared({ endpointPrivateDns: true }))).toEqual([true, []]);
    expect(dnsOf(shared({ endpointPrivateDns: false }))).toEqual([false, []]);
  });
});

test('a VPN and a gateway endpoint route pod subnets and idle zones', () => {
  const { all, names } = build({ tiers, nodeZones: [A] }, (_, { vpc }) => {
    vpc.addVpnConnection('Office', { ip: '192.0.2.1' });
    vpc.addGatewayEndpoint('Dynamo', {
      service: ec2.GatewayVpcEndpointAwsService.DYNAMODB,
      subnets: [{ subnetGroupName: 'nodes' }],
    });
  });
  const associations = all('EC2::SubnetRouteTableAssociation');
  const subnetOf = (table) => associations.find(({ RouteTableId }) => RouteTableId.Ref === table.Ref).SubnetId;
  for (const type of ['EC2::VPNGatewayRoutePropagation', 'EC2::VPCEndpoint'])
    expect(names(all(type)[0].RouteTableIds.map(subnetOf)).sort()).toEqual([
      `nodes-${A}`,
      `nodes-${B}`,
      `pods-${A}`,
      `pods-${B}`,
    ]);
});

describe('the default security group', () => {
  const flagged = () => newStack({ context: { '@aws-cdk/aws-ec2:restrictDefaultSecurityGroup': true } });
  const restrictions = ({ resources }) =>
    Object.values<any>(resources).filter(({ Type }) => Type === 'Custom::VpcRestrictDefaultSG');

  test('is restricted by the prop, as on ec2.Vpc', () => {
    const out = build({ restrictDefaultSecurityGroup: true }, undefined, flagged());
    expect(restrictions(out)).toMatchObject([
      { Properties: { DefaultSecurityGroupId: { 'Fn::GetAtt': [out.all('EC2::VPC')[0].id, 'DefaultSecurityGroup'] } } },
    ]);
    expect(out.warnings).toEqual([]);
  });

  test('follows the flag, unless the prop says otherwise', () => {
    expect(restrictions(build({}, undefined, flagged()))).toHaveLength(1);
    expect(restrictions(build({ restrictDefaultSecurityGroup: false }, undefined, flagged()))).toEqual([]);
    expect(restrictions(build({}))).toEqual([]);
  });
});

describe('what a load balancer or a role refuses', () => {
  const balancer =
    (props, ...targets) =>
    (stack, network) => {
      const made = new InternalLB(stack, 'Api', { network, ports: [53], targetType: 'ip', ...props });
      targets.forEach((target) => made.addTarget(target));
    };

  test('a tag that only EC2 takes', () => {
    const tags = { team: 'R&D, platform' };
    expect(build({ tags }).subnets[0].tags).toMatchObject(tags);
    expect(refusal(() => build({ tags }, balancer({})))).toContain(
      '"R&D, platform" has "&", which AWS refuses on a load balancer',
    );
    expect(refusal(() => build({ tags, flowLogs: true }))).toContain("the flow log's IAM role");
    expect(build({ tags: { équipe: 'R+D / plate-forme' }, flowLogs: true }, balancer({})).errors).toEqual([]);
  });

  test('a UDP target outside the VPC', () => {
    expect(refusal(() => build({}, balancer({ protocol: 'udp' }, '192.168.0.1')))).toContain(
      'AWS sends UDP only inside it',
    );
  });

  test('an IPv6 target, unless it is dual-stack and has no IPv4 one', () => {
    const { all } = build({ ipv6: true }, balancer({}, '2001:db8::1', '2001:db8::2'));
    expect(all('ElasticLoadBalancingV2::TargetGroup')).toMatchObject([
      { IpAddressType: 'ipv6', Targets: [{ Id: '2001:db8::1' }, { Id: '2001:db8::2' }] },
    ]);
    expect(all('EC2::SecurityGroup')[0].SecurityGroupEgress).toContainEqual(
      expect.objectContaining({ CidrIpv6: '2001:db8::1/128', ToPort: 53 }),
    );
    expect(refusal(() => build({}, balancer({}, '2001:db8::1')))).toContain('is not dual-stack');
    expect(refusal(() => build({ ipv6: true }, balancer({}, '10.0.0.9', '2001:db8::1')))).toContain(
      'would mix IPv4 and IPv6',
    );
  });
});
