// The rules that a network runs by itself on what is put in its subnets, and the advice that it adds.
import { aws_ec2 as ec2, aws_eks as eks } from 'aws-cdk-lib';
import { A, B, emitted, newNetwork } from '../support/aws';
import { refusal } from '../support/scratch';

const roleArn = 'arn:aws:iam::111111111111:role/eks';
const TIERS = [
  { name: 'private', type: 'private' },
  { name: 'data', type: 'isolated' },
  { name: 'edge', type: 'utility' },
];
function synth(props, add) {
  const { stack, network } = newNetwork({ zones: [A, B], tiers: TIERS, clusterName: 'shop', ...props });
  add(stack, (subnetGroupName) => network.vpc.selectSubnets({ subnetGroupName }).subnetIds, network);
  return emitted(stack);
}
const cluster = (more) => (stack, idsOf) =>
  new eks.CfnCluster(stack, 'Eks', {
    name: 'shop',
    roleArn,
    resourcesVpcConfig: { subnetIds: idsOf('private') },
    ...more,
  });

test('a Service range in the VPC is refused, and the range in the message works', () => {
  const withRange = (serviceIpv4Cidr) => synth({}, cluster({ kubernetesNetworkConfig: { serviceIpv4Cidr } }));
  const [, advised] = /such as (\S+) \[cdk-cluster-network:eks-service-range/.exec(
    refusal(() => withRange('10.0.240.0/20')),
  )!;
  expect(withRange(advised).errors).toEqual([]);
});

test('a serviceCidr in the VPC is a warning', () => {
  expect(synth({ serviceCidr: '10.0.240.0/20' }, () => {}).warning('hidden-range')).toContain('a range of the VPC');
});

test('a cluster of another name than its tags is told to take the same', () => {
  const named = (clusterName) => synth({ clusterTag: true, clusterName }, cluster({})).warnings.join();
  expect(named('store')).toMatch(/all tagged for "store".*give the network clusterName: "shop"/);
  expect(named('shop')).not.toContain('subnets-of-another-cluster');
});

test('a node group in public subnets needs their addresses', () => {
  const nodes = (stack, idsOf) =>
    new eks.CfnNodegroup(stack, 'Nodes', { clusterName: 'shop', nodeRole: roleArn, subnets: idsOf('edge') });
  expect(refusal(() => synth({}, nodes))).toContain('give tier "edge" mapPublicIpOnLaunch: true');
  const tiers = TIERS.with(2, { ...TIERS[2], mapPublicIpOnLaunch: true } as any);
  expect(synth({ tiers }, nodes).errors).toEqual([]);
});

test('an endpoint takes one subnet in a zone', () => {
  const endpoint =
    (...tiers) =>
    (stack, idsOf, { vpc }) =>
      new ec2.CfnVPCEndpoint(stack, 'Sts', {
        vpcId: vpc.vpcId,
        serviceName: 'sts',
        vpcEndpointType: 'Interface',
        subnetIds: tiers.flatMap(idsOf),
      });
  expect(refusal(() => synth({}, endpoint('private', 'data')))).toMatch(
    /Sts has private-us-east-2a and data-us-east-2a, all in us-east-2a.*subnetGroupName/,
  );
  expect(synth({}, endpoint('data')).errors).toEqual([]);
});
