// A VPC that no state or template has is looked up, imported with nothing created or destroyed, and then grows.
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadAwsServiceSpecSync } from '@aws-cdk/aws-service-spec';
import { parse, stringify } from 'yaml';
import { diff, withNetwork } from '../adopt/support';
import { expectSaid, reviewed } from '../review/support';
import { A, B, C } from '../support/aws';
import { scratch } from '../support/scratch';
import { takeOver } from './support/adoption';
import { awsWorkspace, rootOf } from './support/aws-terraform';
import { useMoto } from './support/moto';
import { CLI, failure, ok, run } from './support/run';
import { acceptModuleIn, writeModuleIn } from './support/terraform';

const moto = useMoto();
const ec2 = (operation, parameters?) => moto.call('us-east-2', 'ec2', operation, parameters);
const tag = (id, tags) =>
  ec2('create_tags', { Resources: [id], Tags: Object.entries(tags).map(([Key, Value]) => ({ Key, Value })) });
const adopt = (cwd, vpcId, flags = ['--region', 'us-east-2']) =>
  run(process.execPath, [CLI, 'adopt', vpcId, '--cluster-name', 'shop', '--lock', 'network.lock.json', ...flags], {
    cwd,
    env: moto.env(),
  });

async function addSubnet(VpcId, zone, CidrBlock, Name?, RouteTableId?) {
  const { SubnetId } = (await ec2('create_subnet', { VpcId, CidrBlock, AvailabilityZone: zone })).Subnet;
  if (Name) await tag(SubnetId, { Name });
  if (RouteTableId) await ec2('associate_route_table', { RouteTableId, SubnetId });
  return SubnetId;
}

async function addTable(VpcId, ...routes) {
  const { RouteTableId } = (await ec2('create_route_table', { VpcId })).RouteTable;
  for (const route of routes) await ec2('create_route', { RouteTableId, DestinationCidrBlock: '0.0.0.0/0', ...route });
  return RouteTableId;
}

async function addVpc(CidrBlock) {
  const { VpcId } = (await ec2('create_vpc', { CidrBlock })).Vpc;
  const { InternetGatewayId: GatewayId } = (await ec2('create_internet_gateway')).InternetGateway;
  await ec2('attach_internet_gateway', { VpcId, InternetGatewayId: GatewayId });
  return { VpcId, GatewayId };
}

/** As the console's wizard makes one, with one NAT gateway and an endpoint for S3. Since then it has gained a range and a route. */
async function madeInConsole() {
  const { VpcId, GatewayId } = await addVpc('10.0.0.0/16');
  await ec2('associate_vpc_cidr_block', { VpcId, CidrBlock: '10.1.0.0/16' });
  const open = await addTable(VpcId, { GatewayId }, { GatewayId, DestinationCidrBlock: '198.51.100.0/24' });
  await addSubnet(VpcId, B, '10.0.16.0/20', `shop-subnet-public2-${B}`, open);
  const SubnetId = await addSubnet(VpcId, A, '10.0.0.0/20', `shop-subnet-public1-${A}`, open);
  const { AllocationId } = await ec2('allocate_address', { Domain: 'vpc' });
  const { NatGatewayId } = (await ec2('create_nat_gateway', { SubnetId, AllocationId })).NatGateway;
  const RouteTableIds = [await addTable(VpcId, { NatGatewayId }), await addTable(VpcId, { NatGatewayId })];
  await addSubnet(VpcId, A, '10.0.128.0/20', `shop-subnet-private1-${A}`, RouteTableIds[0]);
  await addSubnet(VpcId, B, '10.0.144.0/20', `shop-subnet-private2-${B}`, RouteTableIds[1]);
  await addSubnet(VpcId, A, '10.1.0.0/24', undefined, await addTable(VpcId));
  await ec2('create_vpc_endpoint', {
    VpcId,
    ServiceName: 'com.amazonaws.us-east-2.s3',
    VpcEndpointType: 'Gateway',
    RouteTableIds,
  });
  return { VpcId, open };
}

async function plannedActions(terraform) {
  const plan = JSON.parse(await terraform.plan());
  expectSaid(reviewed([plan]));
  const lines = plan.resource_changes.flatMap(({ change: { actions, before, after } }) =>
    actions[0] === 'update'
      ? Object.keys(after).filter((name) => JSON.stringify(before[name]) !== JSON.stringify(after[name]))
      : actions,
  );
  return [...new Set(lines)].sort();
}

test('a VPC from the console is imported, and gains a zone', async () => {
  const { VpcId, open } = await madeInConsole();
  const terraform = awsWorkspace('terraform', moto);
  const [file, moved] = ['network.yaml', 'moved.tf'].map((name) => join(terraform.cwd, name));
  writeFileSync(file, await ok(adopt(terraform.cwd, VpcId)));
  expect(readFileSync(file, 'utf8')).toContain(`the route to 198.51.100.0/24 inside ${open} stays in the cloud`);
  const props = parse(readFileSync(file, 'utf8'));
  expect(props).toMatchObject({
    zones: [A, B],
    secondaryCidrs: ['10.1.0.0/16'],
    nat: 'single',
    s3Endpoint: { tiers: ['private'] },
    tiers: [
      { name: 'private', type: 'private' },
      { name: 'public', type: 'utility' },
      { name: 'isolated', type: 'isolated', zones: [A] },
    ],
  });

  terraform.useHcl(rootOf());
  writeFileSync(moved, await writeModuleIn(terraform, file, ['--moved']));
  expect(await plannedActions(terraform)).toEqual(['no-op', 'tags', 'tags_all']);
  await ok(terraform.apply());
  rmSync(moved);
  expect(await terraform.changes()).toEqual([]);

  writeFileSync(file, stringify({ ...props, zones: [A, B, C] }));
  await acceptModuleIn(terraform);
  expect(await plannedActions(terraform)).toEqual(['create', 'no-op']);
  await ok(terraform.apply());
  expect((await terraform.outputs()).network).toMatchObject({
    vpc_id: VpcId,
    subnet_ids: { private: { [C]: expect.any(String) } },
  });
});

test("a new zone's subnets get the ACL that their tiers share", async () => {
  const { VpcId, GatewayId } = await addVpc('10.3.0.0/16');
  await addSubnet(VpcId, A, '10.3.0.0/24', 'web', await addTable(VpcId, { GatewayId }));
  await addSubnet(VpcId, A, '10.3.1.0/24', 'data', await addTable(VpcId));
  const { NetworkAclId } = (await ec2('create_network_acl', { VpcId })).NetworkAcl;
  const acls = async () =>
    (await ec2('describe_network_acls', { Filters: [{ Name: 'vpc-id', Values: [VpcId] }] })).NetworkAcls;
  for (const { NetworkAclAssociationId: AssociationId } of (await acls()).flatMap((acl) => acl.Associations))
    await ec2('replace_network_acl_association', { AssociationId, NetworkAclId });

  const terraform = awsWorkspace('terraform', moto);
  const edit = await takeOver(terraform, VpcId, ['--region', 'us-east-2'], moto.env());
  await ok(terraform.apply());
  await edit(() => ({ zones: [A, B] }));
  await ok(terraform.apply());
  expect(Object.fromEntries((await acls()).map((acl) => [acl.IsDefault, acl.Associations.length]))).toEqual({
    true: 0,
    false: 4,
  });
});

test('a refusal names its cause, and writes no lock', async () => {
  const cwd = scratch();
  const { VpcId, GatewayId } = await addVpc('10.2.0.0/16');
  const subnetId = await addSubnet(VpcId, A, '10.2.0.0/24');
  const [{ RouteTableId }] = (await ec2('describe_route_tables', { Filters: [{ Name: 'vpc-id', Values: [VpcId] }] }))
    .RouteTables;
  await ec2('create_route', { RouteTableId, DestinationCidrBlock: '0.0.0.0/0', GatewayId });
  expect(await failure(adopt(cwd, VpcId, []))).toContain(`give the --region that ${VpcId} is in`);
  expect(await failure(adopt(cwd, 'vpc-0123'))).toContain('Check the ID, the account and the region');
  expect(await failure(adopt(cwd, VpcId))).toContain(`${subnetId} routes through the VPC's main table`);
  expect(existsSync(join(cwd, 'network.lock.json'))).toBe(false);

  await ec2('associate_route_table', { SubnetId: subnetId, RouteTableId: await addTable(VpcId, { GatewayId }) });
  expect(parse(await ok(adopt(cwd, VpcId))).tiers).toMatchObject([{ name: 'public', type: 'public' }]);
});

test("a VPC from the console gets a mapping for `cdk import`, which has each resource by CloudFormation's identifier", async () => {
  const { VpcId } = await madeInConsole();
  const cwd = scratch();
  const { id, props, notes } = JSON.parse(await ok(adopt(cwd, VpcId, ['--region', 'us-east-2', '--cdk', '--json'])));
  const mapping = JSON.parse(readFileSync(join(cwd, 'shop-import.json'), 'utf8'));
  const adoption = { id, props: { ...props, lockFile: join(cwd, props.lockFile) } };
  const { template } = withNetwork(adoption);
  const specification = loadAwsServiceSpecSync();
  const identifierOf = ({ Type }) =>
    specification.lookup('resource', 'cloudFormationType', 'equals', Type)[0].primaryIdentifier;
  const each = (record, valueOf) =>
    Object.fromEntries(Object.entries(record).map(([key, value]) => [key, valueOf(value).toSorted()]));
  expect(each(mapping, Object.keys)).toEqual(each(template.Resources, identifierOf));

  // An import changes nothing, so once the printed commands have run, the template must say what EC2 says.
  for (const [, ids, tags] of notes.join('\n').matchAll(/--resources (.*) --tags '(.*)'/g))
    await ec2('create_tags', { Resources: ids.split(' '), Tags: JSON.parse(tags) });
  const { Subnets: live } = await ec2('describe_subnets', { Filters: [{ Name: 'vpc-id', Values: [VpcId] }] });
  for (const { SubnetId, CidrBlock, AvailabilityZone, MapPublicIpOnLaunch, Tags } of live) {
    const { Properties } = template.Resources[Object.keys(mapping).find((key) => mapping[key].SubnetId === SubnetId)!];
    const notName = ({ Key }) => Key !== 'Name';
    expect(Properties).toMatchObject({ CidrBlock, AvailabilityZone, MapPublicIpOnLaunch });
    expect(new Set(Properties.Tags.filter(notName))).toEqual(new Set(Tags.filter(notName)));
  }
  expect(diff(template, withNetwork(adoption, {}, { zones: [A, B, C] }).template).lost).toEqual([]);
});
