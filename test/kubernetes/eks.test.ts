// What a cluster with one node zone needs in order to stay there, beside EKS, databases and public load balancers.
import { aws_eks_v2 as eks, aws_elasticloadbalancingv2 as elb, aws_rds as rds } from 'aws-cdk-lib';
import { A, B, C, emitted, newNetwork } from '../support/aws';
import { refusal, scratch } from '../support/scratch';
import { accepting } from '../support/stops';

const LOCAL = 'us-east-2-mci-1a';
const tiers = [
  ...['private', 'utility', 'pods'].map((type) => ({ name: type, type })),
  { name: 'data', type: 'isolated' },
];

function build(add, props = {}) {
  const { stack, network } = newNetwork({ nodeZones: [B], tiers, lockFile: scratch('lock.json'), ...props });
  const added = add(stack, network);
  return { ...emitted(stack), added: stack.resolve(added ?? null) };
}

describe('Auto Mode', () => {
  const cluster =
    (more = {}) =>
    (stack, { vpc, multiZoneSubnets }) => {
      new eks.Cluster(stack, 'Cluster', {
        version: eks.KubernetesVersion.V1_32,
        vpc,
        vpcSubnets: [multiZoneSubnets],
        ...more,
      });
    };

  test('is told that its built-in node pools reach the idle zone, and the fix works', () => {
    const message = build(cluster()).warning('auto-mode-in-idle-zone');
    expect(message).toContain(`the idle ${A}; set compute: { nodePools: [] }`);
    const mended = build(cluster({ compute: { nodePools: [] } }));
    expect(mended.all('EKS::Cluster')[0].ComputeConfig).toEqual({ Enabled: true, NodePools: [] });
    expect(mended.warnings).toEqual([]);
  });

  test('is not told where every zone has nodes, or where it is off', () => {
    expect(build(cluster(), { nodeZones: [A, B] }).warnings).toEqual([]);
    expect(
      build(cluster({ defaultCapacityType: eks.DefaultCapacityType.NODEGROUP, defaultCapacity: 0 })).warnings,
    ).toEqual([]);
  });

  test.each([
    [undefined, [`private-${B}`]],
    [{ tier: 'data' }, [`data-${B}`]],
  ])('the selector of %j has the subnets of the node zones', (options, expected) => {
    const { added, names } = build((_, network) => network.kubernetes.subnetSelectorTerms(options).value);
    expect(names(added.subnetSelectorTerms.map(({ id }) => id))).toEqual(expected);
  });
});

describe('a two-zone selection of a tier', () => {
  const alb = (select) => (stack, network) => {
    new elb.ApplicationLoadBalancer(stack, 'Alb', {
      vpc: network.vpc,
      internetFacing: true,
      vpcSubnets: select(network),
    });
  };
  const database = (select) => (stack, network) => {
    new rds.SubnetGroup(stack, 'Group', { vpc: network.vpc, description: 'Data', vpcSubnets: select(network) });
  };

  test('is what a public load balancer is advised, and it works', () => {
    expect(refusal(() => build(alb(() => undefined)))).toContain('give it network.multiZoneSubnetsOf("utility")');
    const { all, names, warnings } = build(alb((network) => network.multiZoneSubnetsOf('utility')));
    expect([names(all('ElasticLoadBalancingV2::LoadBalancer')[0].Subnets), warnings]).toEqual([
      [`utility-${A}`, `utility-${B}`],
      [],
    ]);
  });

  test('is what a database on an isolated tier is advised, and it works', () => {
    expect(refusal(() => build(database(() => ({ subnetGroupName: 'data' }))))).toContain(
      'network.multiZoneSubnetsOf("data")',
    );
    const zones = (props?) => {
      const { all, names } = build(
        database((network) => network.multiZoneSubnetsOf('data')),
        props,
      );
      return names(all('RDS::DBSubnetGroup')[0].SubnetIds);
    };
    expect(zones()).toEqual([`data-${A}`, `data-${B}`]);
    expect(zones({ nodeZones: [B, C], controlPlaneZones: [A, B] })).toEqual([A, B, C].map((zone) => `data-${zone}`));
  });

  test('is refused for a tier in one zone, and for one that is not there', () => {
    const { network } = newNetwork({
      nodeZones: [A],
      tiers: [tiers[0], { name: 'data', type: 'isolated', zones: [A] }],
    });
    expect(refusal(() => network.multiZoneSubnetsOf('data'))).toContain(`is in only ${A}; give it a second zone`);
    expect(refusal(() => network.multiZoneSubnetsOf('date'))).toContain('tier "date" is not one of');
  });

  test('a public load balancer in private subnets is a finding', () => {
    const id = 'public-load-balancer-in-private-subnet';
    expect(build(alb((network) => network.multiZoneSubnets)).warning(id)).toContain('multiZoneSubnetsOf("utility")');
    const nlb =
      (subnetGroupName) =>
      (stack, { vpc }) => {
        new elb.NetworkLoadBalancer(stack, 'Nlb', { vpc, internetFacing: true, vpcSubnets: { subnetGroupName } });
      };
    expect(build(nlb('private')).warning(id)).toContain('give it { subnetGroupName: "utility" }');
    expect(build(nlb('utility')).warnings).toEqual([]);
  });
});

describe('a Local Zone', () => {
  const props = { zones: [A, B, LOCAL], nodeZones: undefined };

  test('is refused for a control plane', () => {
    expect(refusal(() => newNetwork({ ...props, controlPlaneZones: [A, LOCAL] }))).toContain(
      `"${LOCAL}", where EKS does not run`,
    );
    const cluster = (stack, { vpc }) => {
      new eks.Cluster(stack, 'Cluster', {
        version: eks.KubernetesVersion.V1_32,
        vpc,
        vpcSubnets: [{ subnetGroupName: 'private' }],
      });
    };
    expect(refusal(() => build(cluster, props))).toContain(
      `a subnet in ${LOCAL}, where EKS does not run; give it network.multiZoneSubnets`,
    );
  });

  test('is left out of a transit gateway attachment', () => {
    const via = (zones?) => build(() => {}, { ...props, egress: [{ kind: 'transit-gateway', id: 'tgw-0abc', zones }] });
    const { all, names } = via();
    expect(names(all('EC2::TransitGatewayAttachment')[0].SubnetIds)).toEqual([`private-${A}`, `private-${B}`]);
    expect(refusal(() => via([LOCAL]))).toContain('route a zone of the region itself through it too');
  });
});

test('a zone cannot be added under a cluster on the default subnets, but can once its subnets are named', () => {
  const lockFile = scratch('lock.json');
  function synth(zones, vpcSubnets?) {
    const { stack, network } = newNetwork({ zones, lockFile });
    new eks.Cluster(stack, 'Cluster', { version: eks.KubernetesVersion.V1_32, vpc: network.vpc, vpcSubnets });
    return { subnets: emitted(stack).all('EKS::Cluster')[0].ResourcesVpcConfig.SubnetIds };
  }
  const before = synth([A, B]);
  const message = refusal(() => synth([A, B, C]));
  expect(message).toMatch(/EKS refuses to change a cluster's zones.*subnetGroupName and availabilityZones/);
  expect(message).not.toContain('lock accept');
  const named = ['utility', 'private'].map((subnetGroupName) => ({ subnetGroupName, availabilityZones: [A, B] }));
  expect(accepting(() => synth([A, B, C], named)).subnets).toEqual(before.subnets);
});
