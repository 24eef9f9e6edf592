// Every way in which today's defaults differ from both releases'. The changelog has a line for each.

/** Warnings that have become a stop, or whose cause is gone. */
export const RETIRED_WARNINGS = [
  ...['subnet', 'nat', 'resource', 'network', 'export'].map((what) => `${what}-removed`),
  'selection-changed',
  'load-balancer-changed',
  'no-lock',
  'default-security-group',
  'endpoint-hides-oidc',
  'endpoint-dns-shared',
  'endpoint-without-dns',
  'kops-deletes-network',
];

/** By program, those that it no longer gets. With `firewall: false` there is no rule for the nodes' tags to miss. */
export const GONE_WARNINGS = { 'gce-no-firewall': ['kops-node-tags'] };

/** The programs that had no lock, and have something for one to guard. */
export const NEEDS_A_LOCK = ['aws-defaults', 'aws-looked-up', 'gce-defaults', 'gce-looked-up'];

const CUT = ['traffic-cut'];
/** By program and step, the ids of what an upgrade stops for. Every other program passes as it is. */
export const STOPS = {
  'aws-endpoints': [['resource-removed']],
  'aws-default-group-flag': [CUT],
  'aws-endpoints-in-existing-vpc': [CUT],
  'cdktf-aws-peered': [CUT],
  'cdktf-gce-fleet': [CUT],
  'gce-every-option of be1d35e': [['traffic-opened']],
  'gce-edits': [CUT, CUT, CUT],
  // A version 1 lock has no firewall rules.
  'gce-kops of be1d35e': [CUT],
  'gce-passthrough': [CUT],
  'gce-standalone-utility': [CUT],
};

/** A passthrough load balancer's rules now name its address, and with `allowedSources` one more rule denies the rest. */
export function withoutNewFirewall(output) {
  const entries = Object.entries(output).filter(
    ([entry]) => !/google_compute_firewall \S+_firewall-others_/.test(entry),
  );
  const added = ['destination_ranges', 'destinationRanges', 'priority'];
  return JSON.parse(
    JSON.stringify(Object.fromEntries(entries), (key, value) => (added.includes(key) ? undefined : value)),
  );
}

/** Arguments that a provider would keep from an earlier apply are now written with their defaults. */
const EXPLICIT_DEFAULTS = {
  routing_mode: 'REGIONAL',
  stack_type: 'IPV4_ONLY',
  nat_ips: [],
  min_ports_per_vm: 64,
  enable_dynamic_port_allocation: false,
  enable_endpoint_independent_mapping: false,
  port_name: 'http',
  timeout_sec: 30,
  network_tier: 'PREMIUM',
  ip_address_type: 'ipv4',
  matcher: '200',
  enforce_security_group_inbound_rules_on_private_link_traffic: 'on',
};

export function withoutExplicitDefaults(output) {
  const isDefault = (key, value) =>
    Object.hasOwn(EXPLICIT_DEFAULTS, key) && JSON.stringify(EXPLICIT_DEFAULTS[key]) === JSON.stringify(value);
  // An association is now made before the old one is deleted, which changes no plan of a network that stays as it is.
  const withOldOrder = (key, value) =>
    / aws_route_table_association /.test(key) ? { ...value, lifecycle: undefined } : value;
  // Terraform now leaves secondary ranges alone, and checks that ours are there.
  const withManagedRanges = (value) =>
    value?.postcondition
      ? { ignore_changes: value.ignore_changes.filter((name) => name !== 'secondary_ip_range') }
      : value;
  // While it sets the list, a plan now reads the live one. test/e2e/gce-neighbours.e2e.ts applies these two blocks.
  const isRangeCheck = (key) => / (data google_compute_subnetwork \S+_live|output \S+_ranges_checked)_\w{8}$/.test(key);
  return JSON.parse(
    JSON.stringify(output, (key, value) =>
      isDefault(key, value) || isRangeCheck(key) ? undefined : withOldOrder(key, withManagedRanges(value)),
    ),
  );
}

/** kOps is now told to leave tags alone, which /64 a subnet has, and on GCE to run a hook. test/kubernetes checks each. */
export function withoutNewKopsFields(output) {
  const IN_YAML = /^DisableSubnetTags: true\n|^ {4}ipv6CIDR: .*\n|^hooks:\n( {2}.*\n)+/gm;
  return JSON.parse(
    JSON.stringify(output, function (key, value) {
      if (key === 'DisableSubnetTags' || (key === 'ipv6CIDR' && this.type !== 'DualStack')) return undefined;
      return typeof value === 'string' ? value.replace(IN_YAML, '') : value;
    }),
  );
}

/** kOps makes the rule from pods to nodes itself. */
const withPodRule = (output, released) => ({
  ...Object.fromEntries(Object.entries(released).filter(([entry]) => entry.includes(' google_compute_firewall '))),
  ...output,
  returned: {
    ...output.returned,
    firewallRules: [...(released.returned?.firewallRules ?? []), ...output.returned.firewallRules],
  },
});

const without = (output, pattern) =>
  Object.fromEntries(Object.entries(output).filter(([entry]) => !pattern.test(entry)));
const replacing = (output, from, to) => JSON.parse(JSON.stringify(output).replaceAll(from, to));

const UNDO = {
  'aws-endpoints': (output, released) => ({
    ...Object.fromEntries(Object.entries(released).filter(([entry]) => /Endpointeks[0-9A-F]{8}$/.test(entry))),
    ...output,
  }),
  'aws-default-group-flag': (output) => without(output, /RestrictDefault/),
  'aws-endpoints-in-existing-vpc': (output) =>
    replacing(output, '"PrivateDnsEnabled":false', '"PrivateDnsEnabled":true'),
  'cdktf-aws-peered': (output) => without(output, / aws_default_security_group /),
  'gce-adopted': (output) => replacing(output, ',"private_ip_google_access","log_config"]', ']'),
  // The host project's rule for health checks now lets in those of external load balancers too.
  'gce-every-option': (output) => replacing(output, ',"209.85.152.0/22","209.85.204.0/22"', ''),
  'gce-kops-with-ids': withPodRule,
  // Only where there is no lock yet: a lock keeps kOps's names.
  'gce-kops': (output, released) =>
    replacing(
      replacing(withPodRule(output, released), 'shop-example-com-us-east4-a522ddee', 'us-east4-shop-example-com'),
      'shop-example-com-network-8a4d114c',
      'shop-example-com',
    ),
};

/** Today's output of a program, with what its new defaults have changed put back. */
export function withOldDefaults(name, output, released) {
  return UNDO[name]?.(output, released) ?? output;
}
