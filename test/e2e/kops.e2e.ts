// A running cluster's network, which kOps made, becomes ours by the steps of docs/kops-running.md.
import { A, ZONES } from '../support/aws';
import { useCompute } from '../support/compute';
import { subnet } from '../support/kops';
import { awsManifest, awsResources, configOf, DASHED, gceManifest, gceResources, NAME } from '../support/kops-made';
import { balancerSubnets, documentsOf } from '../support/kops-validation';
import { awsWorkspace } from './support/aws-terraform';
import { applied, deploy, finishAdoption, startAdoption, startNew, tagAsKops } from './support/kops';
import { useMoto } from './support/moto';
import { ok } from './support/run';
import { workspace } from './support/terraform';

const moto = useMoto();
const compute = useCompute();
const ec2 = (operation, parameters?) => moto.call('us-east-2', 'ec2', operation, parameters);
const actionsOf = async (terraform) =>
  [...new Set((await terraform.changes()).map((change) => change.split(' ')[0]))].sort();

/** The IDs that `kops delete cluster` would take for its own: those with either of its tags, unless one says `shared`. */
async function ownedByKops(vpcId) {
  const inVpc = { Filters: [{ Name: 'vpc-id', Values: [vpcId] }] };
  const lists = await Promise.all([
    ...['vpcs', 'subnets', 'route_tables'].map((kind) => ec2(`describe_${kind}`, inVpc)),
    ...['internet_gateways', 'nat_gateways', 'addresses', 'dhcp_options'].map((kind) => ec2(`describe_${kind}`)),
  ]);
  const all = lists.flatMap((list) => Object.values<any>(list).filter(Array.isArray).flat());
  return all.filter(({ Tags = [] }) => {
    const tags = Object.fromEntries(Tags.map(({ Key, Value }) => [Key, Value]));
    return tags.KubernetesCluster === NAME && tags[`kubernetes.io/cluster/${NAME}`] !== 'shared';
  });
}

test('on AWS it is imported, handed back, and goes from three zones to one', async () => {
  const [cluster, network] = [0, 1].map(() => awsWorkspace('terraform', moto));
  await applied(cluster, configOf(awsResources));
  // moto drops the tags that DHCP options are created with, and a second apply adds them.
  const state = await applied(cluster, configOf(awsResources));

  const printed = await startAdoption(network, awsManifest(), state, ['--import']);
  expect(await actionsOf(network)).toEqual(['import']);
  const [{ VpcId }] = (await ec2('describe_vpcs', { Filters: [{ Name: 'cidr', Values: ['172.20.0.0/16'] }] })).Vpcs;
  expect(await ownedByKops(VpcId)).toHaveLength(19);
  const filled = await deploy(network, awsManifest());
  finishAdoption(network);
  expect([documentsOf(filled)[0].spec.networkID, await ownedByKops(VpcId)]).toEqual([VpcId, []]);

  // With the IDs in its manifest, kOps writes none of the network.
  await ok(cluster.exec('state', 'rm', .../terraform state rm (.*)/.exec(printed)![1].split(' ')));
  cluster.use({});
  await tagAsKops(moto, filled);
  expect([await cluster.changes(), await network.changes()]).toEqual([[], []]);

  const oneZone = await deploy(network, awsManifest({ workers: [A] }), { nodeZones: [A] });
  await tagAsKops(moto, oneZone);
  expect([balancerSubnets(oneZone), await network.changes()]).toEqual([balancerSubnets(filled), []]);
  const { NatGateways } = await ec2('describe_nat_gateways');
  expect(NatGateways.filter((each) => each.VpcId === VpcId && each.State === 'available')).toHaveLength(1);
});

test("on AWS it is moved within kOps's own state, and nothing is deleted", async () => {
  const terraform = awsWorkspace('tofu', moto, { region: 'us-east-2' });
  const [subnets, cidr] = [
    ZONES.map((zone, index) => subnet('Public', zone, { cidr: `10.8.${index}.0/24` })),
    '10.8.0.0/16',
  ];
  const config = configOf(awsResources, { subnets, cidr });
  await applied(terraform, config);
  await startAdoption(
    terraform,
    awsManifest({ subnets, spec: { networkCIDR: cidr } }),
    await applied(terraform, config),
  );
  expect(await actionsOf(terraform)).toEqual(['update']);
});

test("on AWS it is imported from a look-up, as one from kOps's default target must be", async () => {
  const [subnets, cidr] = [
    [subnet('Private', A, { cidr: '10.9.1.0/24' }), subnet('Utility', A, { cidr: '10.9.0.0/24' })],
    '10.9.0.0/16',
  ];
  const [old, network] = [0, 1].map(() => awsWorkspace('terraform', moto));
  await applied(old, configOf(awsResources, { subnets, cidr }));
  await applied(old, configOf(awsResources, { subnets, cidr }));
  const [{ VpcId }] = (await ec2('describe_vpcs', { Filters: [{ Name: 'cidr', Values: [cidr] }] })).Vpcs;
  const owned = (await ownedByKops(VpcId)).length;

  const manifest = awsManifest({ subnets, spec: { networkCIDR: cidr } });
  await startAdoption(network, manifest, VpcId, ['--region', 'us-east-2'], moto.env());
  expect(await actionsOf(network)).toEqual(['import']);
  await tagAsKops(moto, await deploy(network, manifest));
  // The VPC, its DHCP options, its gateway, the NAT gateway and its address, and two subnets with their tables.
  expect([owned - (await ownedByKops(VpcId)).length, await network.changes()]).toEqual([9, []]);
});

test('on AWS a new cluster gets its own address for NAT, and its routes', async () => {
  const { PublicIp, AllocationId } = await ec2('allocate_address', { Domain: 'vpc' });
  const { TransitGatewayId: target } = (await ec2('create_transit_gateway')).TransitGateway;
  const fields = { publicIP: PublicIp, additionalRoutes: [{ cidr: '10.50.0.0/16', target }] };
  const subnets = [subnet('Private', A, fields), subnet('Utility', A)];
  const terraform = awsWorkspace('terraform', moto);
  startNew(terraform, 'aws');
  const manifest = awsManifest({
    subnets,
    isRunning: false,
    spec: { networkCIDR: '10.7.0.0/16', networking: { kubenet: {} } },
  });
  const [{ id }] = documentsOf(await deploy(terraform, manifest))[0].spec.subnets;

  const [{ Routes, Tags }] = (
    await ec2('describe_route_tables', { Filters: [{ Name: 'association.subnet-id', Values: [id] }] })
  ).RouteTables;
  expect(Routes).toContainEqual(
    expect.objectContaining({ DestinationCidrBlock: '10.50.0.0/16', TransitGatewayId: target }),
  );
  expect(Tags).toContainEqual({ Key: 'KubernetesCluster', Value: NAME });
  const NatGatewayIds = Routes.flatMap((route) => route.NatGatewayId ?? []);
  expect((await ec2('describe_nat_gateways', { NatGatewayIds })).NatGateways).toMatchObject([
    { NatGatewayAddresses: [{ AllocationId }] },
  ]);
  expect(await terraform.changes()).toEqual([]);
});

test('on GCE it is imported from a look-up, and its router takes a name that kOps leaves', async () => {
  await applied(workspace('terraform', compute), configOf(gceResources));
  const before = await compute.resources();
  const network = workspace('terraform', compute);
  await startAdoption(network, gceManifest(), `projects/demo-project/global/networks/${DASHED}`, [], compute.env());
  expect(await actionsOf(network)).toEqual(['import']);
  const filled = await deploy(network, gceManifest());
  finishAdoption(network);
  expect([await compute.resources(), await network.changes()]).toEqual([before, []]);

  expect(await deploy(network, gceManifest(), { routerName: 'egress' })).toBe(filled);
  const routers = Object.entries(await compute.resources()).filter(([path]) => path.includes('/routers/'));
  expect(routers.map(([, { name, nats }]) => [name, nats.length])).toEqual([['egress', 1]]);
});
