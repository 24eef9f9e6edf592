// The hub and its spokes are applied to moto with Terraform, and adopted again from what that made.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { hub, spoke, SPOKES } from '../../examples/hub/networks';
import * as cdk from '../support/aws';
import { scratch } from '../support/scratch';
import { emitted, newNetwork, newStack } from '../support/terraform';
import { planned, takeOver } from './support/adoption';
import { awsWorkspace } from './support/aws-terraform';
import { useMoto } from './support/moto';
import { ok } from './support/run';

const moto = useMoto();
const ec2 = (operation, parameters?) => moto.call('us-east-2', 'ec2', operation, parameters);

test('applies, takes an edit of an ACL, and a spoke is adopted with all of its edge', async () => {
  const { TransitGatewayId: id } = (await ec2('create_transit_gateway')).TransitGateway;
  const terraform = awsWorkspace('terraform', moto);
  const lockFile = scratch('lock.json');
  const apply = async (edit = (props) => props) => {
    const stack = newStack();
    const networks = [hub(id), ...SPOKES.map((each) => edit(spoke(...each, id)))];
    for (const props of networks) newNetwork({ ...props, lockFile }, stack, props.clusterName);
    terraform.use(emitted(stack).config);
    const changes = await terraform.changes();
    await ok(terraform.apply());
    return changes;
  };
  await apply();
  const withCache = (props) => {
    props.tiers[2].networkAcl.inbound.unshift({ cidr: '100.64.0.0/10', ports: [6379], action: 'deny' });
    return props;
  };
  expect((await apply(withCache)).map((change) => change.split('.')[0])).toEqual(
    ['create aws_network_acl_rule', 'update terraform_data'].flatMap((each) => [each, each]),
  );
  expect(await terraform.changes()).toEqual([]);

  const [{ VpcId }] = (await ec2('describe_vpcs', { Filters: [{ Name: 'cidr', Values: [SPOKES[0][1]] }] })).Vpcs;
  const other = awsWorkspace('terraform', moto);
  const edit = await takeOver(other, VpcId, ['--region', 'us-east-2'], moto.env());
  const props = parse(readFileSync(join(other.cwd, 'network.yaml'), 'utf8'));
  expect(props).toMatchObject({
    transitGateways: { [id]: { tier: 'transit' } },
    routes: [{ destination: '10.0.0.0/8', privateNat: 'routable' }],
  });
  expect(props.tiers.flatMap((tier) => tier.networkAcl?.inbound ?? []).map(({ tier }) => tier)).toEqual([
    undefined,
    'nodes',
    'data',
  ]);
  expect((await planned(other)).filter((line) => !line.startsWith('import'))).toEqual([
    'update aws_subnet tags,tags_all',
    'update terraform_data input,output',
  ]);
  await ok(other.apply());

  await edit(({ zones }) => ({ zones: [...zones, cdk.C], nodeZones: zones }));
  await ok(other.apply());
  const { NetworkAcls } = await ec2('describe_network_acls', { Filters: [{ Name: 'vpc-id', Values: [VpcId] }] });
  expect(NetworkAcls.find(({ IsDefault }) => !IsDefault).Associations).toHaveLength(3);
});
