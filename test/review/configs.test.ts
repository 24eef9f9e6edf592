// What Terraform does between two configurations, where there is no plan.
import { judge } from '../../lib/judge';
import { configDeploy } from '../../lib/judge/config-changes';
import { isJudged } from '../../lib/judge/kinds';
import { configOf } from './edits';

const VPC = { 'aws_vpc.main': { cidr_block: '10.0.0.0/16' } };
const vpc_id = '${aws_vpc.main.id}';

function deployOf(before, edit) {
  const [old, next] = [before, { ...before, ...edit }].map((blocks) =>
    configOf({
      resource: Object.entries(blocks).flatMap(([address, body]) => {
        const [type, name] = address.split('.');
        return body ? { [type]: { [name]: body } } : [];
      }),
    }),
  );
  return configDeploy(old, next);
}
const actionsOf = (before, edit) =>
  deployOf(before, edit).changes.map(
    ({ action, before, after, deletesLast }) =>
      `${action} ${(after ?? before)!.at.resource}${deletesLast ? ', deleted last' : ''}`,
  );
const doubtsOf = (before, edit) =>
  judge(deployOf(before, edit))
    .unchecked.filter(({ id }) => id !== 'all')
    .map(({ id, reason }) => `${id}: ${reason}`);

test('create_before_destroy passes to what a resource depends on', () => {
  const before = { ...VPC, 'aws_route_table.a': { vpc_id, lifecycle: { create_before_destroy: true } } };
  expect(actionsOf(before, { 'aws_vpc.main': { cidr_block: '10.1.0.0/16' } })).toEqual([
    'replace aws_vpc.main, deleted last',
    'replace aws_route_table.a, deleted last',
  ]);
  expect(actionsOf(VPC, { 'aws_vpc.main': { cidr_block: '10.1.0.0/16' } })).toEqual(['replace aws_vpc.main']);
});

test.each([[['cidr_block']], ['all']])('ignore_changes of %j keeps the old value', (ignore_changes) => {
  expect(actionsOf(VPC, { 'aws_vpc.main': { cidr_block: '10.1.0.0/16', lifecycle: { ignore_changes } } })).toEqual([]);
});

test('replace_triggered_by fires for the attribute that it names', () => {
  const before = {
    'aws_lb_target_group.a': { port: 80 },
    'aws_lb_listener.a': { port: 80, lifecycle: { replace_triggered_by: ['aws_lb_target_group.a.name_prefix'] } },
  };
  expect(actionsOf(before, { 'aws_lb_target_group.a': { port: 80, name_prefix: 'g2-' } })).toContain(
    'replace aws_lb_listener.a',
  );
  expect(actionsOf(before, { 'aws_lb_target_group.a': { port: 81 } })).toEqual(['replace aws_lb_target_group.a']);
});

test('a default that is written out, and a list in another order, are no change', () => {
  const before = {
    'aws_lb_target_group.a': { port: 80 },
    'google_compute_forwarding_rule.a': { ports: ['80', '443'] },
  };
  const edit = {
    'aws_lb_target_group.a': { port: 80, ip_address_type: 'ipv4' },
    'google_compute_forwarding_rule.a': { ports: ['443', '80'], network_tier: 'PREMIUM', all_ports: false },
  };
  expect(actionsOf(before, edit)).toEqual([]);
  expect(actionsOf(before, { 'aws_lb_target_group.a': { port: 80, ip_address_type: 'ipv6' } })).toEqual([
    'replace aws_lb_target_group.a',
  ]);
});

test('a replacement reaches an expression that only mentions the resource', () => {
  const subnet = (index) => ({
    'aws_subnet.a': { vpc_id: 'vpc-1', ipv6_cidr_block: `\${cidrsubnet(aws_vpc.main.ipv6_cidr_block, 8, ${index})}` },
  });
  const before = { ...VPC, ...subnet(1) };
  expect(actionsOf(before, {})).toEqual([]);
  expect(actionsOf(before, subnet(2))).toEqual(['replace aws_subnet.a']);
  expect(actionsOf(before, { 'aws_vpc.main': { cidr_block: '10.1.0.0/16' } })).toContain('replace aws_subnet.a');
});

test('a GKE cluster is replaced for another range of pods, and not for a further one', () => {
  const cluster = (ip_allocation_policy) => ({ 'google_container_cluster.a': { name: 'a', ip_allocation_policy } });
  const pods = { cluster_secondary_range_name: 'pods' };
  const further = { ...pods, additional_pod_ranges_config: { pod_range_names: ['more'] } };
  const edits = [{ cluster_secondary_range_name: 'more' }, further, undefined];
  expect(edits.flatMap((policy) => actionsOf(cluster(pods), cluster(policy)))).toEqual(
    ['replace', 'change', 'change'].map((action) => `${action} google_container_cluster.a`),
  );
});

test('another address replaces a network load balancer only together with a new name', () => {
  const balancer = (private_ipv4_address, name_prefix?) => ({
    'aws_lb.a': {
      load_balancer_type: 'network',
      name_prefix,
      subnet_mapping: [{ subnet_id: 'subnet-1', private_ipv4_address }],
    },
  });
  expect(actionsOf(balancer('10.0.0.8'), balancer('10.0.0.9'))).toEqual(['change aws_lb.a']);
  expect(actionsOf(balancer('10.0.0.8'), balancer('10.0.0.9', 'g2-'))).toEqual(['replace aws_lb.a']);
});

test('an ID that is written in another way may replace an attachment', () => {
  const attached = (transit_gateway_id) => ({
    'aws_ec2_transit_gateway_vpc_attachment.hub': { vpc_id, transit_gateway_id },
  });
  expect(doubtsOf({ ...VPC, ...attached('${var.hub}') }, {})).toEqual([]);
  expect(doubtsOf({ ...VPC, ...attached('${var.hub}') }, attached('tgw-1'))).toEqual([
    expect.stringMatching(/^resource-removed: its transit_gateway_id may have changed.*another way to write.*it stays/),
  ]);
});

describe('in a network that is made elsewhere', () => {
  const route = (destination_cidr_block, transit_gateway_id) => ({
    route_table_id: 'rtb-1',
    destination_cidr_block,
    transit_gateway_id,
  });
  const nat = (names, more = {}) => ({
    'google_compute_router_nat.a': {
      source_subnetwork_ip_ranges_to_nat: 'LIST_OF_SUBNETWORKS',
      subnetwork: names.map((name) => ({ name })),
      ...more,
    },
  });
  const CUT = [expect.stringMatching(/^traffic-cut: the subnets that it serves are made elsewhere/)];

  test('a route is in doubt if it goes, or takes traffic from another', () => {
    const before = {
      'aws_route.out': route('0.0.0.0/0', 'tgw-1'),
      'aws_route.office': route('172.16.0.0/16', 'tgw-1'),
    };
    expect(doubtsOf(before, { 'aws_route.lab': route('192.168.0.0/16', 'tgw-2') })).toEqual([]);
    expect(doubtsOf(before, { 'aws_route.lab': route('172.16.0.0/17', 'tgw-2') })).toEqual(CUT);
    expect(doubtsOf(before, { 'aws_route.office': undefined })).toEqual(CUT);
  });

  test('a Cloud NAT is in doubt only if it covers less', () => {
    expect(doubtsOf(nat(['a']), nat(['a', 'b'], { min_ports_per_vm: 128 }))).toEqual([]);
    expect(doubtsOf(nat(['a', 'b']), nat(['a']))).toEqual(CUT);
  });
});

test.each([
  ['AWS::EC2::Subnet', 'CidrBlock MapPublicIpOnLaunch', 'Tags'],
  ['aws_subnet', 'cidr_block lifecycle an_argument_of_a_later_provider', 'tags // depends_on enable_dns64'],
  ['google_compute_firewall', 'name source_ranges', 'description provider_version'],
  ['google_compute_address', 'description', 'labels'],
  ['aws_iam_role', '', 'name assume_role_policy'],
])('of %s, "%s" are judged and "%s" are not', (type, judged, others) => {
  expect(`${judged} ${others}`.split(' ').filter((field) => isJudged(type, field))).toEqual(
    judged.split(' ').filter(Boolean),
  );
});
