// Each output names the resource that it says it does, in a module and as a member under both frameworks.
import { Stack } from 'aws-cdk-lib';
import { DefaultTokenResolver, StringConcat, Tokenization } from 'cdktf';
import { snakeCase } from '../../lib/terraform/framework';
import { textOf } from '../docs/pages';
import * as cdk from '../support/aws';
import * as gce from '../support/gce';
import { EVERY_KIND } from '../support/modules';
import { newNetwork, writeModule } from '../support/terraform';

const { A, B } = cdk;
const { cloud, peers, loadBalancers, kubernetes, routes, ...common } = EVERY_KIND.aws;
const PROPS = { ...common, routes: [{ ...routes[0], id: 'tgw-1' }] };
const TIERS = ['private', 'pods', 'utility', 'isolated'];
const each = (keys, valueOf) => Object.fromEntries(keys.map((key) => [key, valueOf(key)]));
const inZones = (tier, type) => each([A, B], (zone) => `${type} ${tier}-${zone}`);
const EXPECTED = {
  subnetIds: each(TIERS, (tier) => inZones(tier, 'subnet')),
  subnetIdsByZone: each([A, B], (zone) => each(TIERS, (tier) => `subnet ${tier}-${zone}`)),
  distinctRouteTableIds: each(
    TIERS.flatMap((tier) => [`${tier}-${A}`, `${tier}-${B}`]),
    (name) => `routetable ${name}`,
  ),
  natGatewayIds: inZones('utility', 'natgateway'),
  privateNatGatewayIds: each([`private-${A}`, `private-${B}`], (name) => `natgateway ${name}`),
  internetGatewayId: 'internetgateway',
  egressOnlyGatewayId: 'egressonlyinternetgateway',
  gatewayEndpointIds: { s3: 'vpcendpoint Gateway' },
  interfaceEndpointIds: { s3: 'vpcendpoint Interface', 'ecr.api': 'vpcendpoint Interface' },
  networkAclIds: { isolated: 'networkacl' },
};

/** The members of a network, with each reference as `describe` gives it. */
const described = (memberOf, describe) =>
  JSON.parse(JSON.stringify(each(Object.keys(EXPECTED), memberOf)), (_, value) => describe(value) ?? value);
const placeIn = (name) => {
  const [tier, zone] = [TIERS.find((one) => name.includes(one)), /east-?2([ab])/.exec(name)?.[1]];
  return tier && zone && `${tier}-us-east-2${zone}`;
};
const label = (type, name, endpointType) =>
  [type.toLowerCase().replaceAll('_', ''), placeIn(name) ?? endpointType].filter(Boolean).join(' ');

test('in a module, and under cdktf', () => {
  const { config, resources } = writeModule({ cloud, ...PROPS });
  const describe = (value) => {
    const [, address, type] = /^\$\{(aws_(\w+)\..*)\.id\}$/.exec(typeof value === 'string' ? value : '') ?? [];
    return address && label(type, address.replace('private-nat', ''), resources[address].vpc_endpoint_type);
  };
  const { stack, network } = newNetwork(PROPS);
  const resolver = new DefaultTokenResolver(new StringConcat());
  const output = (member) => config.output[snakeCase(member)].value;
  expect(described(output, describe)).toEqual(EXPECTED);
  expect(described((member) => Tokenization.resolve(network[member], { scope: stack, resolver }), describe)).toEqual(
    EXPECTED,
  );
  for (const [tier, byZone] of Object.entries<any>(output('subnetIds')))
    for (const [zone, id] of Object.entries<any>(byZone)) {
      const { cidr_block: cidr } = resources[id.slice(2, -4)];
      expect([
        output('subnetCidrs')[tier][zone],
        output('subnetCidrsByZone')[zone][tier],
        network.subnetCidrs[tier][zone],
      ]).toEqual([cidr, cidr, cidr]);
    }
  expect([output('vpcCidr'), output('vpcArn')]).toEqual(['10.0.0.0/16', output('vpcId').replace('.id', '.arn')]);
});

test('under the CDK', () => {
  const { stack, network } = cdk.newNetwork(PROPS);
  const { resources } = cdk.emitted(stack);
  const describe = ({ Ref }: any) =>
    Ref && label(resources[Ref].Type.split('::')[2], Ref, resources[Ref].Properties?.VpcEndpointType);
  expect(described((member) => Stack.of(stack).resolve(network[member]), describe)).toEqual(EXPECTED);
});

test('a table that subnets share is there once', () => {
  const { network } = newNetwork({ podNetworking: 'kubenet', nat: 'single' });
  expect(Object.keys(network.distinctRouteTableIds).sort()).toEqual([`private-${A}`, `utility-${A}`, `utility-${B}`]);
});

test('on GCE, the secondary ranges are those of the subnet', () => {
  const { config, resources } = writeModule(EVERY_KIND.gce);
  const ranges = Object.values(resources).flatMap(({ secondary_ip_range: own = [] }) => own);
  const expected = Object.fromEntries(ranges.map(({ range_name: name, ip_cidr_range: cidr }) => [name, cidr]));
  expect([ranges.length, config.output.secondary_ranges.value]).toEqual([2, expected]);
  expect(Object.keys(gce.newNetwork().network.secondaryRanges)).toEqual(Object.keys(expected));
});

test("the guide's table has only outputs that a module has", () => {
  const ours = textOf('docs/module-outputs.md')
    .match(/^\| .* \|$/gm)!
    .flatMap((row) => row.split(' | ')[1].match(/\b[a-z0-9]+(_[a-z0-9]+)+/g) ?? []);
  const outputs = [EVERY_KIND.aws, EVERY_KIND['aws with a regional NAT']].flatMap((props) =>
    Object.keys(writeModule(props).config.output),
  );
  expect([ours.length > 20, ours.filter((name) => !outputs.includes(name))]).toEqual([true, []]);
});
