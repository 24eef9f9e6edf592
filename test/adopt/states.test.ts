// What is made of a state is applied with Terraform in test/e2e/adoption.e2e.ts. These are the cases that need no cloud.
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { App, TerraformStack } from 'cdktf';
import { ClusterNetwork } from '../../lib/aws-terraform';
import { A, B, C } from '../support/aws';
import { cli, saved } from '../support/cli';
import { useCompute } from '../support/compute';
import * as gce from '../support/gce';
import { refusal, scratch, withEnv } from '../support/scratch';
import { accepting, stopOf } from '../support/stops';
import { emitted, newNetwork, Provider, writeModule } from '../support/terraform';
import { adopt } from './support';

/** What `terraform show -json` prints for these resources, by address. Each one's ID is its name. */
function stateOf(resources) {
  const all = Object.entries<any>(resources).map(([address, values]) => {
    const [type, name] = address.split('.').slice(-2);
    return { address, mode: 'managed', type, name, values: { id: name, ...values } };
  });
  return saved(
    { format_version: '1.0', terraform_version: '1.9.0', values: { root_module: { resources: all } } },
    'state.json',
  );
}

const subnet = (name, zone, third, table, more = {}) => ({
  [`aws_subnet.${name}`]: { vpc_id: 'vpc', availability_zone: zone, cidr_block: `10.0.${third}.0/24`, ...more },
  ...(table && { [`aws_route_table_association.of_${name}`]: { subnet_id: name, route_table_id: table } }),
});
const defaultRoute = (target) => ({ vpc_id: 'vpc', route: [{ cidr_block: '0.0.0.0/0', ...target }] });
const VPC = {
  'aws_vpc.vpc': { cidr_block: '10.0.0.0/16', main_route_table_id: 'main' },
  'aws_internet_gateway.igw': { vpc_id: 'vpc' },
  'aws_route_table.open': defaultRoute({ gateway_id: 'igw' }),
  ...subnet('public_a', A, 0, 'open', { map_public_ip_on_launch: true }),
  ...subnet('public_b', B, 1, 'open', { map_public_ip_on_launch: true }),
};
const copyOf = (file) => saved(readFileSync(file, 'utf8'), 'network.lock.json');
const inStack = ({ props, id }, edit = {}) => emitted(newNetwork({ ...props, ...edit }, undefined, id).stack);

describe('a state on AWS', () => {
  test('is moved in a cdktf stack, and a route inside a table is imported', () => {
    const { config, all } = inStack(adopt(stateOf(VPC)));
    expect(config.moved).toContainEqual({ from: 'aws_subnet.public_b', to: all('subnet')[1].address });
    expect(config.import).toEqual([{ id: 'open_0.0.0.0/0', to: all('route')[0].address }]);
    expect(all('subnet')).toMatchObject([{ map_public_ip_on_launch: true }, { cidr_block: '10.0.1.0/24' }]);
  });

  test.each([
    ['SubnetAPrivate', 'SubnetBPrivate'],
    ['Subnet1Private', 'Subnet2Private'],
    ['private-subnetA', 'private-subnetB'],
  ])('has one tier for %s and %s', (first, second) => {
    const { props } = adopt(stateOf({ ...VPC, ...subnet(first, A, 2, undefined), ...subnet(second, B, 3, undefined) }));
    expect(props.tiers.map(({ name }) => name).sort()).toEqual(['private', 'public']);
  });

  test('has no part in an object that a failed create_before_destroy left behind', () => {
    const state = JSON.parse(readFileSync(stateOf(VPC), 'utf8'));
    const { resources } = state.values.root_module;
    const live = resources.find(({ name }) => name === 'public_a');
    resources.unshift({ ...live, deposed_key: '00000001', values: { ...live.values, id: 'old' } });
    const file = saved(state, 'state.json');
    expect(adopt(file).adopted).toEqual(adopt(stateOf(VPC)).adopted);
    expect(cli('check --json', [file]).json.findings).toEqual([]);
  });

  test('with DNS hostnames off, is told that AWS refuses an interface endpoint', () => {
    const adoption = adopt(stateOf({ ...VPC, 'aws_vpc.vpc': { ...VPC['aws_vpc.vpc'], enable_dns_hostnames: false } }));
    expect([inStack(adoption).warnings, inStack(adoption, { interfaceEndpoints: ['sts'] }).warnings]).toEqual([
      [],
      [expect.stringContaining('aws ec2 modify-vpc-attribute --vpc-id VPC_ID --enable-dns-hostnames')],
    ]);
  });

  test('is imported into another', () => {
    const { config } = inStack(adopt(stateOf(VPC), '--import'));
    expect(config.moved).toBeUndefined();
    expect(config.import.map(({ id }) => id)).toEqual(
      expect.arrayContaining(['vpc', 'igw', 'public_a', 'public_a/open']),
    );
  });

  test('is printed as a network.yaml, whose first module is refused without its blocks, and then passes --strict', () => {
    const file = scratch('network.yaml');
    const { out } = cli('adopt --cluster-name shop --lock', [join(dirname(file), 'lock.json'), stateOf(VPC)]);
    expect(writeModule(out, { file })).toMatchObject({ status: 1, err: expect.stringContaining('--moved > moved.tf') });
    expect(writeModule(out, { file, flags: ['--moved'] }).out).toMatch(
      /from = aws_vpc.vpc\n +to += module.network.aws_vpc.this\n/,
    );
    expect(writeModule(out, { file, flags: ['--strict'] })).toMatchObject({ status: 0, err: '' });
  });

  test('has its ACL, subnet group and transit gateway stated as props, and a new rule takes a free number', () => {
    const subnet_ids = ['public_a', 'public_b'];
    const https = {
      rule_no: 150,
      action: 'allow',
      protocol: '6',
      from_port: 443,
      to_port: 443,
      cidr_block: '0.0.0.0/0',
    };
    const all = { ...https, rule_no: 7, protocol: '-1', from_port: 0, to_port: 0 };
    const adoption = adopt(
      stateOf({
        ...VPC,
        'aws_network_acl.acl': { vpc_id: 'vpc', subnet_ids, ingress: [https], egress: [all] },
        'aws_db_subnet_group.group': { name: 'old-name', subnet_ids },
        'aws_ec2_transit_gateway_vpc_attachment.hub': {
          vpc_id: 'vpc',
          subnet_ids,
          transit_gateway_id: 'tgw-0123456789abcdef0',
          appliance_mode_support: 'enable',
        },
        'aws_route.office': {
          route_table_id: 'open',
          destination_prefix_list_id: 'pl-0123456789abcdef0',
          transit_gateway_id: 'tgw-0123456789abcdef0',
        },
      }),
    );
    const [tier] = adoption.props.tiers;
    expect([adoption.yours, tier.dbSubnetGroup, tier.networkAcl.inbound]).toEqual([
      [],
      true,
      [{ cidr: '0.0.0.0/0', ports: [443] }],
    ]);
    expect(adoption.props).toMatchObject({
      routes: [{ destination: 'pl-0123456789abcdef0' }],
      transitGateways: { 'tgw-0123456789abcdef0': { applianceMode: true } },
    });
    expect(inStack(adoption).all('db_subnet_group')).toMatchObject([
      { lifecycle: { ignore_changes: ['description', 'name'] } },
    ]);

    const inbound = [{ cidr: '10.0.0.0/8', ports: [22] }, ...tier.networkAcl.inbound];
    const edited = accepting(() =>
      inStack(adoption, { tiers: [{ ...tier, networkAcl: { ...tier.networkAcl, inbound } }] }),
    );
    const numbers = Object.fromEntries(
      edited.all('network_acl_rule').map((rule) => [rule.from_port ?? 0, rule.rule_number]),
    );
    expect([numbers[443], numbers[0], numbers[22]]).toEqual([150, 7, 250]);
  });

  describe('with more in its module', () => {
    const inModule = (more) =>
      Object.fromEntries(
        Object.entries({ ...VPC, ...more }).map(([address, values]) => [`module.vpc.${address}`, values]),
      );
    const ACL = { 'aws_network_acl.data': { vpc_id: 'vpc', owner_id: '1', tags: { note: '${a} %{b} "c"\n' } } };
    const keptOf = ({ lockFile }) => join(dirname(lockFile), 'shop-kept.tf');

    test("has that written as HCL, with a user's text as text, and with no secret", () => {
      const state = JSON.parse(
        readFileSync(stateOf(inModule({ ...ACL, 'aws_vpn_connection.office': { key: 'hush' } })), 'utf8'),
      );
      state.values.root_module.resources.at(-1).sensitive_values = { key: true };
      const text = readFileSync(keptOf(adopt(saved(state, 'state.json'))), 'utf8');
      expect(text).toContain('note = "$${a} %%{b} \\"c\\"\\n"');
      expect(text).toContain('from = module.vpc.aws_network_acl.data\n  to   = aws_network_acl.vpc_data');
      expect(text).toContain('ignore_changes = [key]');
      expect(text).not.toMatch(/hush|owner_id/);
    });

    test('names a whole tier by its output, and a part of one by its IDs', () => {
      const groups = {
        'aws_elasticache_subnet_group.whole': { subnet_ids: ['public_b', 'public_a'] },
        'aws_network_acl.part': { vpc_id: 'vpc', subnet_ids: ['public_a'] },
      };
      expect(readFileSync(keptOf(adopt(stateOf(inModule(groups)))), 'utf8').match(/(?<=_ids? += ).*/g)).toEqual([
        'values(module.network.subnet_ids["public"])',
        'module.network.vpc_id',
        '["public_a"]',
      ]);
    });

    test('under cdktf, has a new subnet join the kept ACL of its tier, which lists no subnets', () => {
      const adoption = adopt(
        stateOf(
          inModule({
            ...subnet('data_a', A, 4, 'closed'),
            ...subnet('data_b', B, 5, 'closed'),
            'aws_route_table.closed': { vpc_id: 'vpc' },
            'aws_network_acl.shared': { vpc_id: 'vpc', subnet_ids: ['public_a', 'public_b', 'data_a', 'data_b'] },
          }),
        ),
        '--cdktf',
      );
      expect(readFileSync(keptOf(adoption), 'utf8')).not.toContain('subnet_ids');
      expect(inStack(adoption).all('network_acl_association')).toEqual([]);
      expect(inStack(adoption, { zones: [A, B, C] }).all('network_acl_association')).toMatchObject(
        ['data', 'public'].map((tier) => ({ network_acl_id: 'shared', subnet_id: expect.stringContaining(tier) })),
      );
    });

    test('does not overwrite a file that was edited, and then writes no lock', () => {
      const lockFile = scratch('network.lock.json');
      writeFileSync(keptOf({ lockFile }), '# Mine.');
      const { json, wroteLock } = adopt(stateOf(inModule(ACL)), '', lockFile);
      expect([json.findings[0].message, wroteLock, readFileSync(keptOf({ lockFile }), 'utf8')]).toEqual([
        expect.stringContaining('shop-kept.tf has other blocks, which would be lost'),
        false,
        '# Mine.',
      ]);
    });

    test('has that copied into a cdktf stack, unless the synth stops', () => {
      const adoption = adopt(stateOf(inModule(ACL)), '--cdktf');
      const outdir = scratch();
      const synth = (edit = {}) => {
        const stack = new TerraformStack(new App({ outdir }), 'shop');
        new Provider(stack, 'us-east-2');
        new ClusterNetwork(stack, adoption.id, { ...adoption.props, ...edit });
        App.of(stack).synth();
      };
      const copy = join(outdir, 'stacks/shop/shop-kept.tf');
      synth();
      expect(readFileSync(copy, 'utf8')).toContain('to   = aws_network_acl.vpc_data');
      expect(refusal(() => synth({ zones: [A] }))).toContain('is deleted');
      expect(existsSync(copy)).toBe(false);
      rmSync(keptOf(adoption));
      expect(refusal(synth)).toContain('shop-kept.tf is missing');
    });
  });

  test("names a tier in an ACL that has a rule for each of its subnets, so that a new zone's gets one", () => {
    const rule = (rule_no, cidr_block) => ({ rule_no, cidr_block, action: 'allow', protocol: '-1' });
    const rules = [rule(1, '10.0.0.0/24'), rule(2, '192.168.0.0/16'), rule(3, '10.0.1.0/24')];
    const acl = { vpc_id: 'vpc', subnet_ids: ['public_a', 'public_b'], ingress: rules, egress: [] };
    const adoption = adopt(stateOf({ ...VPC, 'aws_network_acl.acl': acl }));
    expect(adoption.props.tiers[0].networkAcl.inbound).toEqual([{ tier: 'public' }, { cidr: '192.168.0.0/16' }]);
    inStack(adoption);
    const emittedRules = inStack(adoption, { zones: [A, B, C] }).all('network_acl_rule');
    expect(Object.fromEntries(emittedRules.map((each) => [each.rule_number, each.cidr_block]))).toEqual({
      1: '10.0.0.0/24',
      2: '192.168.0.0/16',
      3: '10.0.1.0/24',
      103: '10.0.2.0/24',
    });
  });

  test("stops for a subnet that leaves the user's own route behind, and for a second route to there", () => {
    const route = {
      route_table_id: 'open',
      destination_cidr_block: '172.20.0.0/16',
      vpc_peering_connection_id: 'pcx-1',
    };
    const adoption = adopt(stateOf({ ...VPC, 'aws_route.mine': route }));
    inStack(adoption);
    const stopFor = (edit) => stopOf(() => inStack(adoption, edit));
    expect(stopFor({ egress: [{ kind: 'external', tiers: ['public'], zones: [B] }] }).message).toContain(
      `subnet public-${B} leaves the route table that had your own routes to 172.20.0.0/16`,
    );
    const routes = [{ kind: 'peering', id: 'pcx-1', destination: '172.20.0.0/16', tiers: ['public'] }];
    expect(stopFor({ routes }).loss('unchecked-edit')).toContain('AWS refuses a second');
  });

  test('moves a subnet to a table of its own only once that has its route', () => {
    const adoption = adopt(
      stateOf({
        ...VPC,
        'aws_eip.ip': {},
        'aws_nat_gateway.nat': { subnet_id: 'public_a', allocation_id: 'ip' },
        'aws_route_table.closed': defaultRoute({ nat_gateway_id: 'nat' }),
        ...subnet('private_a', A, 2, 'closed'),
        ...subnet('private_b', B, 3, 'closed'),
      }),
    );
    inStack(adoption);
    const { all } = accepting(() => inStack(adoption, { nat: 'per-zone' }));
    expect(
      all('route_table_association').flatMap(({ address, depends_on: first }) => (first ? [address, ...first] : [])),
    ).toEqual([
      expect.stringContaining(`private-${B}_association`),
      expect.stringContaining(`private-${B}_default-route`),
    ]);
  });

  test("puts a new zone's subnet in the table that its tier shares", () => {
    const adoption = adopt(stateOf(VPC));
    inStack(adoption);
    for (const { all } of [1, 2].map(() => inStack(adoption, { zones: [A, B, C] })))
      expect([all('subnet').length, all('route_table').length]).toEqual([3, 1]);
  });

  test('keeps an argument that we never write', () => {
    const state = stateOf({
      ...VPC,
      ...subnet('public_a', A, 0, 'open', { map_public_ip_on_launch: true, ipv4_ipam_pool_id: 'pool' }),
    });
    const ignoring = inStack(adopt(state))
      .all('subnet')
      .map(({ lifecycle }) => lifecycle.ignore_changes);
    expect(ignoring.map((names) => names.includes('ipv4_ipam_pool_id'))).toEqual([true, false]);
    expect(ignoring.flat()).not.toContain('cidr_block');
  });

  test("leaves a NAT instance's route to the user, and makes none in its place", () => {
    const adoption = adopt(
      stateOf({
        ...VPC,
        'aws_route_table.inner': { vpc_id: 'vpc' },
        'aws_route.out': {
          route_table_id: 'inner',
          destination_cidr_block: '0.0.0.0/0',
          network_interface_id: 'eni-1',
        },
        ...subnet('private_a', A, 2, 'inner'),
      }),
    );
    expect([adoption.yours, adoption.props.egress]).toEqual([
      ['aws_route.out'],
      [{ kind: 'external', tiers: ['private'] }],
    ]);
    expect(inStack(adoption).all('route')).toMatchObject([{ gateway_id: expect.any(String) }]);
  });

  test('lists a default route inside a table that it does not take', () => {
    const state = stateOf({
      ...VPC,
      'aws_route_table.inner': defaultRoute({ transit_gateway_id: 'tgw-1' }),
      ...subnet('private_a', A, 2, 'inner'),
    });
    expect(adopt(state).yours).toEqual([
      expect.stringContaining('the route to 0.0.0.0/0 inside aws_route_table.inner stays in the cloud'),
    ]);
  });

  test("keeps a user's text as text", () => {
    const tags = { note: '${file("x")}\n# end' };
    const adoption = adopt(
      stateOf({ ...VPC, ...subnet('public_a', A, 0, 'open', { map_public_ip_on_launch: true, tags }) }),
    );
    expect(inStack(adoption).all('subnet')[0].tags.note).toBe(`$${tags.note}`);
  });

  test('keeps a tag that looks like a variable as text in a module', () => {
    const tags = { note: '${var.secret}' };
    const state = stateOf({ ...VPC, 'aws_vpc.vpc': { ...VPC['aws_vpc.vpc'], tags } });
    const everywhere = saved(
      readFileSync(state, 'utf8').replaceAll('"vpc_id"', `"tags":${JSON.stringify(tags)},"vpc_id"`),
    );
    const file = scratch('network.yaml');
    const { out } = cli('adopt --cluster-name shop --lock', [join(dirname(file), 'lock.json'), everywhere]);
    const { all, config } = writeModule(out.replace('format: hcl', 'format: json'), { file, flags: ['--moved'] });
    expect([out, all('vpc')[0].tags.note, config.variable]).toEqual([
      expect.stringContaining('var.secret'),
      '$${var.secret}',
      undefined,
    ]);
  });

  test('with a subnet that routes through the main table is refused by name', () => {
    const state = stateOf({ ...VPC, ...subnet('old', A, 2, undefined), 'aws_route.main': { route_table_id: 'main' } });
    expect(adopt(state)).toMatchObject({
      wroteLock: false,
      err: expect.stringContaining("aws_subnet.old routes through the VPC's main table"),
    });
  });

  test("gives a new zone Karpenter's tag in only the tier that has it, unless the zone is idle", () => {
    const more = { tags: { 'karpenter.sh/discovery': 'pool' } };
    const adoption = adopt(
      stateOf({ ...VPC, ...subnet('private_a', A, 2, undefined, more), ...subnet('private_b', B, 3, undefined, more) }),
    );
    const tagsInNewZone = (nodeZones) =>
      inStack(
        { ...adoption, props: { ...adoption.props, lockFile: copyOf(adoption.lockFile) } },
        { zones: [A, B, C], nodeZones },
      )
        .all('subnet')
        .filter(({ availability_zone: zone }) => zone === C)
        .map(({ tags }) => tags['karpenter.sh/discovery']);
    expect([tagsInNewZone([A, B, C]), tagsInNewZone([A, B])]).toEqual([
      ['pool', undefined],
      [undefined, undefined],
    ]);
  });

  test("gives a new zone Karpenter's tag if every node subnet has it", () => {
    const more = { map_public_ip_on_launch: true, tags: { 'karpenter.sh/discovery': 'shop' } };
    const adoption = adopt(
      stateOf({ ...VPC, ...subnet('public_a', A, 0, 'open', more), ...subnet('public_b', B, 1, 'open', more) }),
    );
    const subnets = inStack(adoption, { zones: [A, B, C] }).all('subnet');
    expect(subnets.map(({ tags }) => tags['karpenter.sh/discovery'])).toEqual(['shop', 'shop', 'shop']);
  });

  test('with two VPCs has the user choose', () => {
    const state = stateOf({ ...VPC, 'aws_vpc.other': { cidr_block: '10.1.0.0/16' } });
    expect(adopt(state).err).toContain('--network aws_vpc.vpc\n  --network aws_vpc.other');
    expect(adopt(state, '--network aws_vpc.vpc').props.cidr).toBe('10.0.0.0/16');
  });

  test('stops an edit that loses an adopted subnet', () => {
    expect(stopOf(() => inStack(adopt(stateOf(VPC)), { zones: [A] })).loss('unchecked-edit')).toMatch(
      /deletes .*10.0.1.0\/24/,
    );
  });
});

describe('a GCE look-up', () => {
  const compute = useCompute();
  const lookUp = (flags = '', name = 'shop') =>
    withEnv(compute.env(), () => adopt(`projects/demo-project/global/networks/${name}`, flags));
  beforeEach(async () => {
    await compute.network('shop', { mtu: 1500, routingConfig: { routingMode: 'GLOBAL' } });
    await compute.subnet('shop', 'us-east4-shop', '10.8.0.0/20', {
      logConfig: { enable: true, flowSampling: 0.25 },
      secondaryIpRanges: [{ rangeName: 'pods-shop', ipCidrRange: '100.96.0.0/11' }],
    });
  });

  test('imports the network with its settings, and only reads', async () => {
    const made = (await compute.log()).length;
    const { id, props, lockFile } = lookUp();
    expect((await compute.log()).slice(made).filter(({ method }) => method !== 'GET')).toEqual([]);
    const { config, all } = gce.emitted(gce.newNetwork(props, undefined, id).stack);
    expect(config.import.map((each) => each.id).sort()).toEqual([
      'projects/demo-project/global/networks/shop',
      'projects/demo-project/regions/us-east4/subnetworks/us-east4-shop',
    ]);
    expect([all('network'), all('subnetwork'), all('router'), all('firewall')]).toMatchObject([
      [{ mtu: 1500, routing_mode: 'GLOBAL' }],
      [
        {
          private_ip_google_access: false,
          log_config: { flow_sampling: 0.25 },
          secondary_ip_range: [{ range_name: 'pods-shop' }],
        },
      ],
      [],
      [],
    ]);
    expect(all('subnetwork')[0].stack_type).toBeUndefined();
    expect(readFileSync(lockFile, 'utf8')).not.toContain('unclaimed');
  });

  test('of two regions has the user choose, and plans around the other', async () => {
    await compute.subnet('shop', 'far', '10.8.16.0/20', { region: 'us-west1' });
    expect(lookUp()).toMatchObject({ wroteLock: false, err: expect.stringContaining('us-east4 and us-west1') });
    expect(lookUp('--region us-east4')).toMatchObject({
      props: { reserved: ['10.8.16.0/20'] },
      yours: ['subnetwork far'],
    });
  });

  test('of an auto-mode network, or of none, is refused', async () => {
    await compute.network('default', { autoCreateSubnetworks: true });
    expect(lookUp('', 'default').err).toContain('--switch-to-custom-subnet-mode');
    expect(lookUp('', 'absent')).toMatchObject({
      wroteLock: false,
      err: expect.stringContaining('no network "absent"'),
    });
  });
});
