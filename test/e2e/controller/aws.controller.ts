// Kubernetes' own service controller, on networks that the cdk CLI has deployed to moto.
import { App, aws_ec2 as ec2, Stack } from 'aws-cdk-lib';
import { Staging } from '../../../examples/aws/staging';
import { ClusterNetwork } from '../../../lib/aws';
import { A, ZONES } from '../../support/aws';
import { synthIn } from '../../support/aws-account';
import { awsManifest, awsResources, configOf, NAME, PRIVATE_TOPOLOGY } from '../../support/kops-made';
import { scratch } from '../../support/scratch';
import { awsWorkspace } from '../support/aws-terraform';
import { applied, deploy, finishAdoption, startAdoption, startNew, tagAsKops } from '../support/kops';
import { ACCOUNT, OFFLINE, useMoto } from '../support/moto';
import { ok } from '../support/run';
import { useCluster } from './cluster';

const REGION = 'us-east-2';
const ANNOTATION = 'service.beta.kubernetes.io/aws-load-balancer';
const KINDS = { public: {}, internal: { [`${ANNOTATION}-internal`]: 'true' }, nlb: { [`${ANNOTATION}-type`]: 'nlb' } };

const moto = useMoto();
const cluster = useCluster(21_000);
const call = (service, operation, parameters?) => moto.call(REGION, service, operation, parameters);

beforeAll(async () => {
  const app = new App({ outdir: scratch() });
  new Staging(app, 'Staging');
  const plain = new Stack(app, 'Plain', { env: { region: REGION } });
  new ec2.Vpc(plain, 'Vpc', {
    ipAddresses: ec2.IpAddresses.cidr('10.9.0.0/16'),
    availabilityZones: ZONES,
    natGateways: 1,
    restrictDefaultSecurityGroup: false,
  });
  app.synth();
  await ok(moto.cdk(['bootstrap', `aws://${ACCOUNT}/${REGION}`], { cwd: scratch() }));
  await ok(moto.cdk(['deploy', '--all', '--method=direct', '--require-approval=never', '--app', app.outdir]));
});

/** Starts the controller in the VPC that has this range, as if it ran in the first zone. Returns that VPC's subnets. */
async function startIn(cidr, clusterName = 'staging') {
  const [{ VpcId }] = (await call('ec2', 'describe_vpcs', { Filters: [{ Name: 'cidr', Values: [cidr] }] })).Vpcs;
  const { Subnets } = await call('ec2', 'describe_subnets', { Filters: [{ Name: 'vpc-id', Values: [VpcId] }] });
  const { SubnetId } = Subnets.find(({ AvailabilityZone }) => AvailabilityZone === A);
  const global = [
    '[Global]',
    `Zone=${A}`,
    `VPC=${VpcId}`,
    `SubnetID=${SubnetId}`,
    `KubernetesClusterID=${clusterName}`,
    'DisableSecurityGroupIngress=true',
  ];
  const overrides = ['ec2', 'elasticloadbalancing', 'autoscaling', 'kms', 'sts'].flatMap((name) => [
    `[ServiceOverride "${name}"]`,
    ...Object.entries({ Service: name, Region: REGION, URL: moto.url(), SigningRegion: REGION, SigningName: name }).map(
      (pair) => pair.join('='),
    ),
  ]);
  cluster.startController('aws', [...global, ...overrides].join('\n'), OFFLINE);
  return Subnets;
}

/** The zones of the load balancer that the controller makes for a Service. */
async function zonesOf(subnets, name, annotations) {
  const { ingress, error } = await cluster.expose(name, annotations);
  expect(error).toBeUndefined();
  const isIts = ({ DNSName }) => DNSName === ingress!.hostname;
  const classic = (await call('elb', 'describe_load_balancers')).LoadBalancerDescriptions.find(isIts);
  const network = (await call('elbv2', 'describe_load_balancers')).LoadBalancers.find(isIts);
  const ids = classic?.Subnets ?? network.AvailabilityZones.map(({ SubnetId }) => SubnetId);
  return subnets
    .filter(({ SubnetId }) => ids.includes(SubnetId))
    .map(({ AvailabilityZone }) => AvailabilityZone)
    .sort();
}

test.each([
  ['the one-zone example', '10.0.0.0/16', [A]],
  ['ec2.Vpc', '10.9.0.0/16', ZONES],
])('on %s (%s), a public, an internal and an NLB Service each get the zones %j', async (_, cidr, zones) => {
  const subnets = await startIn(cidr);
  const found = {};
  for (const [name, annotations] of Object.entries(KINDS)) found[name] = await zonesOf(subnets, name, annotations);
  expect(found).toEqual({ public: zones, internal: zones, nlb: zones });
});

test("our annotations pin a Service to the node zone, on ec2.Vpc's subnets", async () => {
  const subnets = await startIn('10.9.0.0/16');
  const live = subnets.map(({ SubnetId: id, AvailabilityZone: zone, CidrBlock: cidr, Tags }) => ({
    id,
    zone,
    cidr,
    kind: Tags.find(({ Key }) => Key === 'aws-cdk:subnet-type').Value,
  }));
  const props = {
    clusterName: 'staging',
    subnetIds: live.map(({ id }) => id),
    nodeZones: [A],
    lockFile: false as const,
  };
  const { kubernetes } = synthIn(live, (stack) => ClusterNetwork.fromLookup(stack, 'Network', props), {
    cidr: '10.9.0.0/16',
  }).built;
  for (const scheme of ['internal', 'internet-facing']) {
    expect(await zonesOf(subnets, `pinned-${scheme}`, kubernetes.serviceAnnotations({ scheme }).value)).toEqual([A]);
  }
});

describe('under kOps, with a bastion in every zone', () => {
  test('a new cluster has one zone, and would have three if kOps tagged the subnets', async () => {
    const terraform = awsWorkspace('terraform', moto);
    const [subnets, spec] = [
      PRIVATE_TOPOLOGY.map((each) => ({ ...each, cidr: undefined })),
      { networkCIDR: '10.7.0.0/16' },
    ];
    startNew(terraform, 'aws');
    const filled = await deploy(terraform, awsManifest({ subnets, spec, workers: [A], isRunning: false }));
    await tagAsKops(moto, filled);
    const live = await startIn(spec.networkCIDR, NAME);
    for (const [name, annotations] of Object.entries(KINDS))
      expect(await zonesOf(live, name, annotations)).toEqual([A]);

    await tagAsKops(moto, filled.replace('DisableSubnetTags: true', ''));
    expect(await zonesOf(live, 'tagged', {})).toEqual(ZONES);
  });

  test('a running cluster has three zones, and one once its network is adopted and two are idle', async () => {
    const [old, network] = [0, 1].map(() => awsWorkspace('terraform', moto));
    const state = await applied(old, configOf(awsResources));
    const live = await startIn('172.20.0.0/16', NAME);
    expect(await zonesOf(live, 'before', {})).toEqual(ZONES);

    await startAdoption(network, awsManifest(), state, ['--import']);
    await deploy(network, awsManifest());
    finishAdoption(network);
    await tagAsKops(moto, await deploy(network, awsManifest({ workers: [A] }), { nodeZones: [A] }));
    for (const [name, annotations] of Object.entries(KINDS))
      expect(await zonesOf(live, name, annotations)).toEqual([A]);
  });
});
