// Many networks: the example is applied from nothing on both clouds, and what the stand-ins lack is validated.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { App as CdkApp, Stack } from 'aws-cdk-lib';
import { Testing } from 'cdktf';
import { addAws, addGce } from '../../examples/estate/stacks';
import { InternalLB } from '../../lib/aws';
import * as cdk from '../support/aws';
import { useCompute } from '../support/compute';
import * as gce from '../support/gce';
import { scratch } from '../support/scratch';
import { emitted, newNetwork, newStack, writeModule } from '../support/terraform';
import { awsWorkspace } from './support/aws-terraform';
import { cfnLint, useMoto } from './support/moto';
import { ok } from './support/run';
import { ENGINES, settlesAndDestroys, workspace } from './support/terraform';

const moto = useMoto();
const compute = useCompute();
const { A } = cdk;
/** cdktf's own way to synthesize in a test reads the example's lock, and never writes it. */
const configOf = (add, ...args) => JSON.parse(Testing.synth(add(Testing.app(), ...args)));
const PRIVATE_ONLY = {
  tiers: [{ name: 'private', type: 'private' }],
  nat: 'regional',
  ipamPoolId: 'ipam-pool-0123456789abcdef0',
  routes: [{ destination: '192.168.0.0/16', kind: 'vpn-gateway', id: 'vgw-0123456789abcdef0' }],
};
const routesIn = async (region) =>
  (await moto.call(region, 'ec2', 'describe_route_tables')).RouteTables.flatMap(({ Routes }) => Routes)
    .filter((route) => route.VpcPeeringConnectionId ?? route.TransitGatewayId)
    .map((route) => route.DestinationCidrBlock)
    .sort();

test.concurrent('on AWS the example applies, with routes to the office and both ways between the peers', async () => {
  const { TransitGateway } = await moto.call('us-east-2', 'ec2', 'create_transit_gateway');
  const terraform = awsWorkspace('terraform', moto);
  terraform.use(configOf(addAws, TransitGateway.TransitGatewayId));
  await ok(terraform.apply());
  expect(await routesIn('us-east-2')).toEqual([
    '10.0.0.0/14',
    '10.0.0.0/14',
    '10.4.0.0/16',
    '10.5.0.0/21',
    '10.5.0.0/21',
  ]);
  expect((await terraform.outputs()).service).toMatch(/^com.amazonaws.vpce/);
  expect(await terraform.changes()).toEqual([]);
});

test.concurrent('two modules in two regions peer in one apply', async () => {
  const terraform = awsWorkspace('tofu', moto, { region: 'eu-west-1' });
  const sides = {
    dev: {
      cidr: '10.8.0.0/16',
      zones: ['eu-west-1a'],
      peers: { prod: { vpcId: '${var.peer}', ranges: ['10.9.0.0/16'], region: 'eu-north-1' } },
    },
    prod: {
      cidr: '10.9.0.0/16',
      zones: ['eu-north-1a'],
      peers: { dev: { connectionId: '${var.peer}', ranges: ['10.8.0.0/16'] } },
    },
  };
  const [dev, prod] = Object.entries(sides).map(([clusterName, props]) =>
    join(writeModule({ cloud: 'aws', clusterName, nat: 'none', ...props }).module, '..'),
  );
  terraform.useHcl(
    [
      'provider "aws" {\nalias = "north"\nregion = "eu-north-1"\nskip_metadata_api_check = true\n}',
      `module "dev" {\nsource = "${dev}"\npeer = module.prod.vpc_id\n}`,
      `module "prod" {\nsource = "${prod}"\npeer = module.dev.prod_peering_id\nproviders = { aws = aws.north }\n}`,
    ].join('\n'),
  );
  await ok(terraform.exec('get'));
  await ok(terraform.apply());
  expect([await routesIn('eu-west-1'), await routesIn('eu-north-1')]).toEqual([['10.9.0.0/16'], ['10.8.0.0/16']]);
});

test('a regional NAT gateway, IPAM, a VPN gateway and a peer in another region are planned by Terraform', async () => {
  const { stack, network } = newNetwork(PRIVATE_ONLY);
  network.peerWith(
    newNetwork(
      { clusterName: 'far', cidr: '10.1.0.0/16', zones: ['eu-west-1a'] },
      newStack('far', stack.node.root as any),
    ).network,
  );
  const terraform = awsWorkspace('terraform', moto);
  terraform.use(emitted(stack).config);
  await ok(terraform.exec('validate'));
  terraform.use(emitted(newNetwork(PRIVATE_ONLY).stack).config);
  expect(await terraform.changes()).toContainEqual(expect.stringContaining('create aws_nat_gateway.network_regional'));
});

test('the same are valid CloudFormation, with PrivateLink', async () => {
  const stack = new Stack(new CdkApp({ outdir: scratch() }), 'Estate', { env: cdk.ENV });
  const { network } = cdk.newNetwork({ ...PRIVATE_ONLY, zones: [A] }, stack);
  network.peerWith(cdk.newNetwork({ cidr: '10.1.0.0/16', zones: [A] }, stack, 'Peer').network);
  new InternalLB(stack, 'Api', {
    network,
    ports: [443],
    allowPeers: true,
    endpointService: { allowedPrincipals: ['*'] },
  });
  const file = scratch('template.json');
  writeFileSync(file, JSON.stringify({ Resources: cdk.emitted(stack).resources }));
  expect(await ok(cfnLint(file, 'us-east-2'))).toBe('');
});

describe.each(ENGINES)('on GCE, $title', ({ name }) => {
  test('applies the fleet from nothing, and gives a NAT address back', async () => {
    await compute.group('us-east4-a', 'batch');
    const terraform = workspace(name, compute);
    terraform.use(configOf(addGce));
    await ok(terraform.apply());
    const { egress } = await terraform.outputs();
    const networks = Object.values(await compute.resources()).filter(({ peerings }) => peerings);
    expect(networks.map(({ peerings }) => peerings[0].name).sort()).toEqual(['build-to-east', 'east-to-build']);

    terraform.use(configOf(addGce, 1));
    await ok(terraform.apply());
    expect([egress.length, (await terraform.outputs()).egress]).toEqual([2, [egress[0]]]);
    await settlesAndDestroys(terraform);
  });

  test('plans the connection to private services', async () => {
    const terraform = workspace(name, compute);
    const tiers = [
      { name: 'private', type: 'private' },
      { name: 'sql', type: 'private-services' },
    ];
    terraform.use(gce.emitted(gce.newNetwork({ tiers }).stack).config);
    expect(await terraform.changes()).toContainEqual(
      expect.stringContaining('create google_service_networking_connection'),
    );
  });
});
