// Any common ec2.Vpc, with consumers in another stack, is adopted with no change but tags, and can then grow.
import { aws_ec2 as ec2, aws_elasticloadbalancingv2 as elb, aws_rds as rds, CfnOutput } from 'aws-cdk-lib';
import fc from 'fast-check';
import { C } from '../support/aws';
import { withEnv } from '../support/scratch';
import { adopt, diff, lostTags, withNetwork, withVpc } from './support';

const { PUBLIC, PRIVATE_WITH_EGRESS: PRIVATE, PRIVATE_ISOLATED: ISOLATED } = ec2.SubnetType;
const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 });

const groups = fc
  .uniqueArray(
    fc.record({
      name: fc.constantFrom('Ingress', 'app', 'Data Base', 'k8s_nodes', 'Private', 'db-2'),
      subnetType: fc.constantFrom(PUBLIC, PRIVATE, ISOLATED),
      cidrMask: fc.constantFrom(20, 22, 24, 27),
      mapsNoAddress: fc.boolean(),
      reserved: fc.constantFrom(false, false, false, true),
    }),
    { minLength: 1, maxLength: 4, selector: ({ name }) => name },
  )
  .filter((all) => !all[0].reserved)
  .map((all) =>
    all.map(({ mapsNoAddress, ...group }) => ({
      ...group,
      mapPublicIpOnLaunch: group.subnetType === PUBLIC && mapsNoAddress ? false : undefined,
    })),
  );

const cases = fc.record({
  subnetConfiguration: fc.option(groups, { nil: undefined }),
  maxAzs: fc.integer({ min: 1, max: 3 }),
  natGateways: maybe(fc.integer({ min: 0, max: 2 })),
  dualStack: fc.constantFrom(false, false, true),
  endpoints: fc.constantFrom('none', 'all', 'first group'),
  trafficType: maybe(fc.constantFrom(ec2.FlowLogTrafficType.ALL, ec2.FlowLogTrafficType.REJECT)),
  restrictDefaultSecurityGroup: fc.boolean(),
  vpcName: maybe(fc.constant('main')),
  enableDnsHostnames: fc.constantFrom(undefined, undefined, false),
  setting: fc.record({ env: fc.boolean(), nested: fc.boolean(), tagged: fc.boolean(), paths: fc.boolean() }),
});

function propsOf({ dualStack, endpoints, trafficType, setting, ...props }) {
  const subnetGroupName = props.subnetConfiguration?.[0].name ?? 'Public';
  const subnets = endpoints === 'all' ? undefined : [{ subnetGroupName }];
  return {
    ...props,
    ipProtocol: dualStack ? ec2.IpProtocol.DUAL_STACK : undefined,
    gatewayEndpoints:
      endpoints === 'none' ? undefined : { S3: { service: ec2.GatewayVpcEndpointAwsService.S3, subnets } },
    flowLogs: trafficType && { Log: { trafficType } },
  };
}

const consumers =
  ({ subnetConfiguration, enableDnsHostnames }) =>
  (vpc, stack, other) => {
    vpc.addInterfaceEndpoint('Secrets', {
      service: ec2.InterfaceVpcEndpointAwsService.SECRETS_MANAGER,
      // AWS refuses private DNS in a VPC that has no DNS hostnames.
      privateDnsEnabled: enableDnsHostnames !== false,
    });
    new ec2.SecurityGroup(other, 'Group', { vpc }).addIngressRule(ec2.Peer.ipv4(vpc.vpcCidrBlock), ec2.Port.HTTPS);
    new elb.NetworkLoadBalancer(other, 'Balancer', {
      vpc,
      internetFacing: vpc.publicSubnets.length > 0,
      vpcSubnets: { subnetType: vpc.publicSubnets.length > 0 ? ec2.SubnetType.PUBLIC : undefined, onePerAz: true },
    });
    const subnetGroupName = subnetConfiguration?.findLast(({ reserved }) => !reserved).name ?? 'Public';
    const selected = vpc.selectSubnets({ subnetGroupName }).subnets;
    new CfnOutput(other, 'Selected', {
      value: selected.map((each) => `${each.subnetId} ${each.routeTable.routeTableId}`).join(),
    });
    new CfnOutput(other, 'Defaults', { value: `${vpc.selectSubnets().subnetIds} ${vpc.vpcDefaultSecurityGroup}` });
    new CfnOutput(stack, 'Named', { value: vpc.vpcId, exportName: 'vpc-id' });
    if (selected.length > 1)
      new rds.SubnetGroup(other, 'Database', { vpc, vpcSubnets: { subnetGroupName }, description: 'data' });
  };

test('an adopted ec2.Vpc changes only tags, and gains a zone and a tier with nothing lost', () => {
  const numRuns = Number(process.env.ADOPT_RUNS ?? 40);
  const property = fc.property(cases, (each: any) => {
    const setting = { ...each.setting, use: consumers(each) };
    let before;
    try {
      before = withVpc(propsOf(each), setting);
    } catch (error) {
      // The CDK refuses some of these, such as a private group with no public one.
      fc.pre(!/NAT gateway|PUBLIC|no '\w+' subnet groups/i.test(String(error)));
      throw error;
    }
    const adoption = adopt(before.directory);
    expect(adoption.err).toBe('');

    const after = withNetwork(adoption, setting);
    const { changed, ...rest } = diff(before.template, after.template);
    expect(rest).toEqual({ lost: [], added: [], outputs: [] });
    expect(changed.filter((name) => name !== 'Subnet.Tags')).toEqual([]);
    expect(lostTags(before.template, after.template)).toEqual([]);
    expect(after.others).toEqual(before.others);
    expect(after.warnings.filter((text) => /-(removed|changed)\]/.test(text))).toEqual([]);
    expect(withEnv({ CI: 'true' }, () => withNetwork(adoption, setting)).template).toEqual(after.template);

    const { zones, tiers } = adoption.props;
    const grown = withNetwork(adoption, setting, {
      zones: [...new Set([...zones, each.setting.env ? C : 'zone-3'])],
      nodeZones: zones,
      // An ec2.Vpc with no sizes fills its range.
      secondaryCidrs: ['10.1.0.0/16', '10.2.0.0/16'],
      tiers: [
        ...tiers.map((tier) => ({ ...tier, within: '10.1.0.0/16' })),
        { name: 'cache', type: 'isolated', within: '10.2.0.0/16' },
      ],
    });
    const growth = diff(after.template, grown.template);
    expect([growth.lost, growth.added.length > 0]).toEqual([[], true]);
  });
  fc.assert(property, { seed: Number(process.env.EDIT_SEED ?? 16), numRuns, endOnFailure: true });
});
