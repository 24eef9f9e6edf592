import {
  aws_autoscaling as autoscaling,
  aws_ec2 as ec2,
  aws_ecs as ecs,
  aws_eks as legacyEks,
  aws_eks_v2 as eks,
  aws_elasticloadbalancingv2 as elb,
  aws_lambda as lambda,
  aws_rds as rds,
  CfnParameter,
  Fn,
  Stack,
  Tags,
} from 'aws-cdk-lib';
import { InternalLB, UtilitySubnets } from '../../lib/aws';
import { A, B, C, emitted, ENV, newNetwork, newStack, ZONES } from '../support/aws';
import { cloudControllerManager, loadBalancerController } from '../support/controllers';
import { refusal } from '../support/scratch';

const PRIVATE = { name: 'private', type: 'private' };
const UTILITY = { name: 'utility', type: 'utility' };
const machine = {
  instanceType: new ec2.InstanceType('m5.large'),
  machineImage: ec2.MachineImage.latestAmazonLinux2023(),
};
const version = eks.KubernetesVersion.V1_34;
const named = (tier, zones = ZONES) => zones.map((zone) => `${tier}-${zone}`);

describe('resources', () => {
  test.each([undefined, ENV])('three zones are three zones, with no look-up, when env is %j', (env) => {
    const out = emitted(newNetwork({}, newStack({ env })).stack);
    expect(out.cidrs).toEqual({
      'private-us-east-2a': '10.0.0.0/18',
      'private-us-east-2b': '10.0.64.0/18',
      'private-us-east-2c': '10.0.128.0/18',
      'utility-us-east-2a': '10.0.192.0/20',
      'utility-us-east-2b': '10.0.208.0/20',
      'utility-us-east-2c': '10.0.224.0/20',
    });
    expect(out.all('EC2::VPC')).toMatchObject([
      { CidrBlock: '10.0.0.0/16', EnableDnsHostnames: true, EnableDnsSupport: true },
    ]);
    expect(out.missing).toEqual([]);
  });

  test('what uses the internet gateway waits for its attachment, and NAT for its route', () => {
    const out = emitted(newNetwork().stack);
    const [{ id: attachment }] = out.all('EC2::VPCGatewayAttachment');
    const [route] = out.subnet(`utility-${A}`).routes;
    expect(route).toMatchObject({ DestinationCidrBlock: '0.0.0.0/0', dependsOn: [attachment] });
    expect(out.all('EC2::EIP').map(({ dependsOn }) => dependsOn)).toEqual([[attachment], [attachment], [attachment]]);
    expect(out.all('EC2::NatGateway')[0].dependsOn).toContain(route.id);
  });

  test.each([
    [{}, [A, B, C]],
    [{ nat: 'single' }, [A, A, A]],
    [{ nat: 'none' }, []],
    [{ nodeZones: [B] }, [B, B, B]],
    [{ nodeZones: [B, C] }, [B, B, C]],
    [{ nodeZones: [C], nat: 'single' }, [C, C, C]],
  ])('with %j, private subnets leave through NAT in %j', (props, zones) => {
    const out = emitted(newNetwork(props).stack);
    expect(named('private').flatMap((name) => out.natOf(name) ?? [])).toEqual(named('utility', zones));
    expect(out.all('EC2::NatGateway')).toHaveLength(new Set(zones).size);
    expect(out.subnets.map(({ id, cidr }) => [id, cidr])).toEqual(
      emitted(newNetwork().stack).subnets.map(({ id, cidr }) => [id, cidr]),
    );
  });

  test('public node subnets give out addresses and need no NAT; isolated ones have no route', () => {
    const out = emitted(
      newNetwork({
        tiers: [
          { name: 'nodes', type: 'public' },
          { name: 'data', type: 'isolated' },
        ],
      }).stack,
    );
    expect(out.subnet(`nodes-${A}`)).toMatchObject({ MapPublicIpOnLaunch: true, isPublic: true });
    expect(out.subnet(`data-${A}`).routes).toEqual([]);
    expect(out.all('EC2::NatGateway')).toEqual([]);
  });

  test('logical IDs come from names, not positions', () => {
    const ids = (props) => Object.keys(emitted(newNetwork(props).stack).resources).sort();
    expect(ids({ zones: [C, A, B], tiers: [UTILITY, PRIVATE] })).toEqual(ids({}));
  });

  test('appending a zone only adds', () => {
    expect(emitted(newNetwork().stack).resources).toMatchObject(emitted(newNetwork({ zones: [A, B] }).stack).resources);
  });

  test.each([
    [{ clusterName: 'a b' }, 'clusterName "a b" must be'],
    [{ clusterName: 'x${y}' }, 'clusterName "x${y}" must be'],
    [{ cidr: undefined }, 'cidr is missing'],
    [{ zones: ['a', 'b'] }, 'zones[0] "a" is no zone; give a name'],
    [{ zones: Fn.getAzs() }, 'is a token'],
    [{ nat: 'perZone' }, 'did you mean "per-zone"?'],
    [{ nat: 'single', tiers: [PRIVATE] }, 'nat "single" needs a public subnet'],
    [{ internetGatewayId: 'igw-1' }, 'is for a VPC that exists'],
    [{ clusterName: 'x'.repeat(107), clusterTag: true }, 'too long for the cluster tag'],
    [{ tags: { 'kubernetes.io/role/elb': '1' } }, 'is set subnet by subnet'],
  ])('refuses %j before it emits', (props, message) => {
    const stack = newStack();
    expect(refusal(() => newNetwork(props, stack))).toContain(message);
    expect(stack.node.findChild('Network').node.children).toEqual([]);
  });

  test('refuses a parameter as cidr, and zones of another region than the stack', () => {
    const stack = newStack();
    expect(refusal(() => newNetwork({ cidr: new CfnParameter(stack, 'Cidr').valueAsString }, stack))).toContain(
      'is a token',
    );
    expect(refusal(() => newNetwork({}, newStack({ env: { region: 'eu-west-1' } })))).toContain(
      'is not in region eu-west-1',
    );
  });

  test('takes the zones of the stack, before and after the CLI has looked them up', () => {
    const zonesOf = (context) => {
      const stack = newStack({ env: ENV, context });
      newNetwork({ zones: stack.availabilityZones, nodeZones: [A] }, stack);
      return emitted(stack).subnets.length;
    };
    expect(zonesOf({})).toBe(0);
    expect(zonesOf({ 'availability-zones:account=111111111111:region=us-east-2': ZONES })).toBe(6);
  });
});

describe('discovery', () => {
  const picks = (subnets) =>
    [cloudControllerManager, loadBalancerController].map((controller) =>
      ['internal', 'external'].map((scheme) => controller(subnets, 'test', scheme)),
    );

  test('exactly one subnet a node zone has each role, even after eks.Cluster has tagged them all', () => {
    const tiers = [
      PRIVATE,
      { name: 'batch', type: 'private' },
      { name: 'edge', type: 'public' },
      UTILITY,
      { name: 'pods', type: 'pods' },
    ];
    const { stack, network } = newNetwork({ tiers, nodeZones: [A, B] });
    new eks.Cluster(stack, 'Cluster', { version, vpc: network.vpc });
    const { subnets } = emitted(stack);
    const tagged = (tag) => subnets.filter(({ tags }) => tag in tags).map(({ name }) => name);
    expect(tagged('kubernetes.io/role/internal-elb')).toEqual(named('private', [A, B]));
    expect(tagged('kubernetes.io/role/elb')).toEqual(named('utility', [A, B]));
  });

  test.each([false, true])('neither controller finds an idle zone (clusterTag %s)', (clusterTag) => {
    const { stack, network } = newNetwork({ nodeZones: [B], clusterTag });
    new eks.Cluster(stack, 'Cluster', { version, vpc: network.vpc, vpcSubnets: [network.multiZoneSubnets] });
    const { subnets, subnet } = emitted(stack);
    const expected = [[`private-${B}`], [`utility-${B}`]];
    expect(picks(subnets)).toEqual([expected, expected]);
    expect('kubernetes.io/cluster/test' in subnet(`private-${B}`).tags).toBe(clusterTag);
  });

  test('a cluster tag on the whole stack does not reveal an idle zone', () => {
    const { stack } = newNetwork({ nodeZones: [B] });
    Tags.of(stack).add('kubernetes.io/cluster/test', 'owned');
    expect(cloudControllerManager(emitted(stack).subnets, 'test', 'internal')).toEqual([`private-${B}`]);
  });

  test('without the idle tag, the cloud controller manager would spread', () => {
    const { subnets } = emitted(newNetwork({ nodeZones: [B] }).stack);
    subnets.forEach(({ tags }) => delete tags['kubernetes.io/cluster/no-nodes-in-this-zone']);
    expect(cloudControllerManager(subnets, 'test', 'external')).toEqual(named('utility'));
  });

  test('public subnets that miss the nodes are reported both ways', () => {
    const out = emitted(newNetwork({ nodeZones: [A, B], tiers: [PRIVATE, { ...UTILITY, zones: [C] }] }).stack);
    expect(out.warning('nodes-without-load-balancer')).toContain(`reaches the nodes in ${A} and ${B}`);
    expect(out.warning('load-balancer-zone-without-nodes')).toContain(`a public subnet in ${C} but there are no nodes`);
    expect(out.natOf(`private-${A}`)).toBe(`utility-${C}`);
  });

  test('a Local Zone gets no role tag, no NAT gateway and no NLB', () => {
    const { stack, network } = newNetwork({ zones: ['us-west-2a', 'us-west-2-lax-1a'] });
    new InternalLB(stack, 'Api', { network, ports: [443] });
    const out = emitted(stack);
    expect(loadBalancerController(out.subnets, 'test', 'internal')).toEqual(['private-us-west-2a']);
    expect(out.natOf('private-us-west-2-lax-1a')).toBe('utility-us-west-2a');
    expect(out.names(out.all('ElasticLoadBalancingV2::LoadBalancer')[0].Subnets)).toEqual(['private-us-west-2a']);
  });
});

describe('as an IVpc', () => {
  const tiers = [PRIVATE, UTILITY, { name: 'pods', type: 'pods' }, { name: 'batch', type: 'private', zones: [A] }];
  test.each([
    [{}, [`private-${A}`, `batch-${A}`]],
    [{ onePerAz: true }, [`private-${A}`]],
    [{ subnetType: ec2.SubnetType.PUBLIC }, [`utility-${A}`]],
    [{ subnetGroupName: 'pods' }, [`pods-${A}`]],
    [{ availabilityZones: [B, C] }, named('private', [B, C])],
    [{ subnetFilters: [ec2.SubnetFilter.availabilityZones([C])] }, [`private-${C}`]],
    [{ subnetFilters: [ec2.SubnetFilter.onePerAz()] }, [`private-${A}`]],
  ])('selects %j', (selection, expected) => {
    const { stack, network } = newNetwork({ tiers, nodeZones: [A] });
    expect(emitted(stack).names(stack.resolve(network.vpc.selectSubnets(selection).subnetIds))).toEqual(expected);
    expect(network.vpc.availabilityZones).toEqual(ZONES);
    expect(network.vpc.publicSubnets).toHaveLength(3);
  });

  test.each(['the same', 'another'])('EKS, ECS, RDS, Auto Scaling and ELB accept it in %s stack', (where) => {
    const { stack: home, network } = newNetwork({ nodeZones: [A] });
    const { vpc, multiZoneSubnets } = network;
    const stack = where === 'another' ? new Stack(home.node.root, 'Workloads') : home;
    new eks.Cluster(stack, 'Eks', { version, vpc, vpcSubnets: [multiZoneSubnets] });
    const taskDefinition = new ecs.FargateTaskDefinition(stack, 'Task');
    taskDefinition.addContainer('app', { image: ecs.ContainerImage.fromRegistry('app') });
    new ecs.FargateService(stack, 'Service', { cluster: new ecs.Cluster(stack, 'Ecs', { vpc }), taskDefinition });
    new rds.DatabaseInstance(stack, 'Db', {
      engine: rds.DatabaseInstanceEngine.POSTGRES,
      vpc,
      vpcSubnets: multiZoneSubnets,
    });
    new autoscaling.AutoScalingGroup(stack, 'Nodes', { vpc, ...machine });
    new elb.NetworkLoadBalancer(stack, 'Public', { vpc, internetFacing: true });
    vpc.addGatewayEndpoint('Dynamo', { service: ec2.GatewayVpcEndpointAwsService.DYNAMODB });

    const out = emitted(stack);
    const { outputs = {}, names } = emitted(home);
    const exported = (name) => Object.values<any>(outputs).find(({ Export }) => Export.Name === name).Value;
    const subnets = (references) =>
      names(references.map((reference) => (reference.Ref ? reference : exported(reference['Fn::ImportValue']))));
    expect(subnets(out.all('EKS::Cluster')[0].ResourcesVpcConfig.SubnetIds)).toEqual(named('private', [A, B]));
    expect(subnets(out.all('RDS::DBSubnetGroup')[0].SubnetIds)).toEqual(named('private', [A, B]));
    expect(subnets(out.all('ECS::Service')[0].NetworkConfiguration.AwsvpcConfiguration.Subnets)).toEqual([
      `private-${A}`,
    ]);
    expect(subnets(out.all('AutoScaling::AutoScalingGroup')[0].VPCZoneIdentifier)).toEqual([`private-${A}`]);
    expect(subnets(out.all('ElasticLoadBalancingV2::LoadBalancer')[0].Subnets)).toEqual([`utility-${A}`]);
  });

  const kubectlLayer = (stack) =>
    lambda.LayerVersion.fromLayerVersionArn(stack, 'Kubectl', 'arn:aws:lambda:us-east-2:111111111111:layer:k:1');
  test.each([
    ['an EKS cluster', (stack, vpc) => new eks.Cluster(stack, 'It', { version, vpc })],
    [
      'an EKS cluster',
      (stack, vpc) =>
        new legacyEks.Cluster(stack, 'It', {
          version: legacyEks.KubernetesVersion.V1_34,
          vpc,
          kubectlLayer: kubectlLayer(stack),
        }),
    ],
    [
      'a DB subnet group',
      (stack, vpc) => new rds.DatabaseInstance(stack, 'It', { engine: rds.DatabaseInstanceEngine.POSTGRES, vpc }),
    ],
    ['an application load balancer', (stack, vpc) => new elb.ApplicationLoadBalancer(stack, 'It', { vpc })],
  ])('%s left in one zone is refused, even in another stack', (what, make) => {
    const { stack, network } = newNetwork({ nodeZones: [A] });
    make(new Stack(stack.node.root, 'Other'), network.vpc);
    expect(refusal(() => emitted(stack))).toContain(
      `is ${what} with subnets only in ${A}, and AWS requires two zones; give it network.multiZoneSubnets`,
    );
  });

  test('a one-zone network has no multiZoneSubnets', () => {
    expect(refusal(() => newNetwork({ zones: [A] }).network.multiZoneSubnets)).toContain(
      `has only ${A}; add a zone, and keep nodeZones`,
    );
  });
});

describe('UtilitySubnets', () => {
  test('a network makes its own, and refuses a second', () => {
    const { stack, network } = newNetwork();
    expect(network.utilitySubnets!.subnets).toEqual(network.vpc.publicSubnets);
    expect(refusal(() => new UtilitySubnets(stack, 'More', { network }))).toContain(
      'has utility subnets already, at Stack/Network/Utility',
    );
  });

  test('standing alone, it takes free space and gives private subnets their way out', () => {
    const { stack, network } = newNetwork({ tiers: [PRIVATE], zones: [A, B], nodeZones: [B] });
    new UtilitySubnets(stack, 'Utility', { network, prefixLength: 24 });
    const out = emitted(stack);
    expect(out.cidrs).toMatchObject({ [`utility-${A}`]: '10.0.192.0/24', [`utility-${B}`]: '10.0.193.0/24' });
    expect(named('private', [A, B]).map(out.natOf)).toEqual(named('utility', [B, B]));
    expect(loadBalancerController(out.subnets, 'test', 'external')).toEqual([`utility-${B}`]);
    expect(out.warning('no-egress')).toBeUndefined();
  });

  test('it can stand in another stack', () => {
    const { stack, network } = newNetwork({ tiers: [PRIVATE] });
    const other = new Stack(stack.node.root, 'Other');
    new UtilitySubnets(other, 'Utility', { network, nat: 'single' });
    expect(
      emitted(other)
        .all('EC2::Route')
        .filter((route) => route.NatGatewayId),
    ).toHaveLength(3);
  });

  test('without it, private subnets that cannot get out are reported', () => {
    expect(emitted(newNetwork({ tiers: [PRIVATE] }).stack).warning('no-egress')).toContain(
      `private-${C} cannot reach the internet`,
    );
    expect(emitted(newNetwork({ tiers: [PRIVATE], nat: 'none' }).stack).warning('no-egress')).toBeUndefined();
  });
});
