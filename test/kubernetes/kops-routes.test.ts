// What a manifest on AWS asks of routes: kubenet, `publicIP` and `additionalRoutes`.
import { ClusterNetwork } from '../../lib/aws';
import { A, B, C, emitted, ENV, newStack, ZONES } from '../support/aws';
import { cli, saved } from '../support/cli';
import { cluster, group, subnet, yaml } from '../support/kops';
import { NAME } from '../support/kops-made';
import { refusal } from '../support/scratch';
import { nameOf } from '../support/terraform';
import { newCluster } from './support';

const inZones = (types, zones = ZONES) => zones.flatMap((zone) => types.map((type) => subnet(type, zone)));
const underCdk = (manifest, props = {}, stack = newStack()) => {
  ClusterNetwork.fromKopsManifest(stack, 'Network', { manifest, lockFile: false, ...props });
  return emitted(stack);
};

describe('kubenet', () => {
  const manifest = (subnets) => yaml(cluster({ networking: { kubenet: {} }, subnets }));
  const TAGS = { KubernetesCluster: NAME, [`kubernetes.io/cluster/${NAME}`]: 'shared' };
  /** The one table that has the cluster's tag, and the subnets that use it. */
  function podTable({ all }) {
    const tables = all('route_table').filter(({ tags }) => tags.KubernetesCluster);
    expect(tables).toMatchObject([{ tags: TAGS }]);
    const users = all('route_table_association').filter(({ route_table_id: id }) => id.includes(tables[0].address));
    return { table: tables[0].address, users: users.map(({ subnet_id: id }) => nameOf(id)) };
  }

  test('gets one tagged table for all nodes, under both engines', () => {
    const text = manifest(inZones(['Public']));
    expect(podTable(newCluster('aws')(text)).users).toEqual(ZONES.map((zone) => `public-${zone}`));
    const { all, subnets } = underCdk(text);
    expect(all('EC2::RouteTable')).toMatchObject([
      { Tags: expect.arrayContaining(Object.entries(TAGS).map(([Key, Value]) => ({ Key, Value }))) },
    ]);
    expect(subnets.map(({ isPublic }) => isPublic)).toEqual([true, true, true]);
  });

  test('keeps that table as zones come before it', () => {
    const write = newCluster('aws', { maxZones: 3 });
    const { table } = podTable(write(manifest(inZones(['Public'], [B]))));
    expect(podTable(write(manifest(inZones(['Public']))))).toMatchObject({ table, users: { length: 3 } });
  });

  test('is refused where the nodes leave in different ways, and each fix works', () => {
    const text = manifest(inZones(['Private', 'Utility']));
    expect(newCluster('aws')(text).err).toMatch(
      /cluster.yaml:\d+: spec.networking is kubenet, which needs one route table.*set nat: "single"/,
    );
    expect(podTable(newCluster('aws', { nat: 'single' })(text)).users).toEqual(ZONES.map((zone) => `private-${zone}`));
    const mixed = [subnet('Private', A), subnet('Public', A, { name: 'edge' })];
    expect(newCluster('aws')(manifest(mixed)).err).toContain('make the public subnets utility ones');
    expect(podTable(newCluster('aws')(manifest([mixed[0], { ...mixed[1], type: 'Utility' }]))).users).toEqual([
      `private-${A}`,
    ]);
  });

  test('is promised no more nodes than a table has routes, in the ranges of an overlay', () => {
    const plan = (text, flags = '') => cli(`plan --json ${flags}-f`, [saved(text)]).json;
    const text = manifest(inZones(['Public']));
    expect(plan(text)).toMatchObject({ maxNodes: 498, subnets: plan(text.replace('kubenet', 'cilium')).subnets });
    expect(plan(text, '--nodes 600 ').findings).toMatchObject([
      { id: 'capacity-short', fault: expect.stringContaining('kubenet') },
    ]);
  });
});

describe('publicIP', () => {
  const publicIP = '203.0.113.7';
  const manifest = (fields, ...groups) =>
    yaml(
      cluster({
        subnets: [subnet('Private', A, fields), subnet('Utility', A), ...inZones(['Private', 'Utility'], [B])],
      }),
      ...groups,
    );

  test("is the NAT gateway's address, which Terraform looks up", () => {
    const { config, all } = newCluster('aws')(manifest({ publicIP }));
    const [[name, lookup]] = Object.entries<any>(config.data.aws_eip);
    expect([lookup.public_ip, all('eip').length]).toEqual([publicIP, 1]);
    expect(all('nat_gateway')[0].allocation_id).toBe(`\${data.aws_eip.${name}.id}`);
  });

  test('and so does the CDK', () => {
    const synth = (context) => underCdk(manifest({ publicIP }), {}, newStack({ env: ENV, context }));
    const [{ key, props }] = synth({}).missing as any[];
    expect(props).toMatchObject({ typeName: 'AWS::EC2::EIP', propertyMatch: { PublicIp: publicIP } });
    expect(synth({ [key]: [{ AllocationId: 'eipalloc-0a' }] }).all('EC2::NatGateway')[0].AllocationId).toBe(
      'eipalloc-0a',
    );
    expect(refusal(() => synth({ [key]: [] }))).toContain(`there is no Elastic IP with the address ${publicIP}`);
  });

  test('stops the synth when it changes', () => {
    const write = newCluster('aws');
    write(manifest({ publicIP }));
    expect(write(manifest({ publicIP: '203.0.113.8' })).stop!.ids).toEqual(['nat-removed']);
  });

  test.each([
    [manifest({ publicIP: '203.0.113.700' }), 'spec.subnets[0].publicIP "203.0.113.700" must be an IPv4 address'],
    [
      manifest({ publicIP }, group([B])),
      `publicIP of "${A}" is "${publicIP}", but a zone with no nodes gets no NAT gateway`,
    ],
  ])('is refused where it cannot work: %#', (text, message) => {
    expect(newCluster('aws')(text).err).toContain(message);
  });
});

describe('additionalRoutes', () => {
  const manifest = (additionalRoutes) =>
    yaml(
      cluster({
        subnets: [
          { additionalRoutes, ...subnet('Private', A) },
          subnet('Utility', A),
          ...inZones(['Private', 'Utility'], [C]),
        ],
      }),
    );
  const route = (target, cidr = '10.50.0.0/16') => ({ cidr, target });
  const routesOf = ({ all }) =>
    all('route')
      .filter(({ destination_cidr_block: cidr }) => cidr !== '0.0.0.0/0')
      .map(({ address, route_table_id: table, destination_cidr_block: cidr, ...target }) => [
        nameOf(table),
        cidr,
        target,
      ]);

  test("are made in the subnet's own table, beside the routes in the props, and are taken out of the filled manifest", () => {
    const routes = [{ destination: '10.60.0.0/16', kind: 'peering', id: 'pcx-2', zones: [C] }];
    const made = newCluster('aws', { routes })(manifest([route('tgw-1'), route('pcx-1', '10.51.0.0/16')]));
    expect(routesOf(made)).toMatchObject(
      [
        [`private-${C}`, '10.60.0.0/16', { vpc_peering_connection_id: 'pcx-2' }],
        [`private-${A}`, '10.50.0.0/16', { transit_gateway_id: 'tgw-1' }],
        [`private-${A}`, '10.51.0.0/16', { vpc_peering_connection_id: 'pcx-1' }],
      ].sort(),
    );
    expect(made.filled).not.toMatch(/additionalRoutes|tgw-1/);
    expect(underCdk(manifest([route('tgw-1')])).subnet(`private-${A}`).routes).toContainEqual(
      expect.objectContaining({ DestinationCidrBlock: '10.50.0.0/16', TransitGatewayId: 'tgw-1' }),
    );
  });

  test.each([
    ['nat-1', 'nat_gateway_id'],
    ['igw-1', 'gateway_id'],
    ['i-1', 'network_interface_id'],
  ])('can lead to %s only once the VPC is there', (target, argument) => {
    const write = newCluster('aws');
    expect(write(manifest([route(target)])).err).toMatch(
      /additionalRoutes\[0\] leads to .* add the route once this one is deployed/,
    );
    write(manifest([]));
    expect(routesOf(write(manifest([route(target)])))).toEqual([
      [`private-${A}`, '10.50.0.0/16', { [argument]: expect.any(String) }],
    ]);
  });

  test.each([
    [route('eigw-1'), 'additionalRoutes[0].target is "eigw-1"; use an ID that starts with tgw-'],
    [{ cidr: '10.50.0.0/16' }, 'additionalRoutes[0].target is missing'],
    [route('pcx-1', '10.50.0.0'), 'additionalRoutes[0].cidr'],
    [route('pcx-1', '172.20.1.0/24'), "additionalRoutes[0] 172.20.1.0/24 is inside the VPC's own"],
  ])('%j is refused at its line', (faulty, message) => {
    expect(newCluster('aws')(manifest([faulty])).err).toMatch(/^error: cluster.yaml:\d+: /);
    expect(newCluster('aws')(manifest([faulty])).err).toContain(message);
  });
});
