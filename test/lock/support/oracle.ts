// What CloudFormation and Terraform would do between two outputs, worked out from the templates and the configuration
// alone. It shares no code with the library, whose change rules it judges.
import { covers, overlap, text, trafficOnAws, trafficOnGce } from './traffic';

export interface Verdict {
  /** Why the deploy would fail. */
  failures: string[];
  /** The ids of the findings that what it destroys calls for. */
  losses: string[];
  /** The same for the traffic that it cuts or lets in. */
  traffic: string[];
}

/** Which resources the deploy makes anew and which it destroys. A reference to a replaced resource is a changed value. */
function lifecycle(before, after, referencesIn, forcesReplacement) {
  const replaced = new Set<string>();
  for (let count = -1; count < replaced.size;) {
    count = replaced.size;
    for (const id of Object.keys(after).filter((each) => each in before)) {
      const [from, to] = [before[id].props, after[id].props];
      const differs = (name) =>
        text(from[name]) !== text(to[name]) || referencesIn(to[name]).some((other) => replaced.has(other));
      if (
        Object.keys({ ...from, ...to }).some(
          (name) => differs(name) && forcesReplacement(after[id].type, name, from[name], to[name]),
        )
      )
        replaced.add(id);
    }
  }
  const those = (side, other) =>
    Object.keys(side)
      .filter((id) => !(id in other) || replaced.has(id))
      .map((id) => side[id]);
  const kept = Object.keys(after)
    .filter((id) => id in before && !replaced.has(id))
    .map((id) => [before[id], after[id]]);
  return { replaced, created: those(after, before), destroyed: those(before, after), kept };
}

const CREATE_ONLY = {
  'EC2::VPC': ['CidrBlock'],
  'EC2::VPCCidrBlock': ['VpcId', 'CidrBlock'],
  'EC2::Subnet': ['VpcId', 'CidrBlock', 'AvailabilityZone', 'AvailabilityZoneId'],
  'EC2::RouteTable': ['VpcId'],
  'EC2::Route': ['RouteTableId', 'DestinationCidrBlock', 'DestinationIpv6CidrBlock'],
  'EC2::NatGateway': ['SubnetId', 'AllocationId'],
  'EC2::TransitGatewayAttachment': ['VpcId', 'TransitGatewayId'],
  'ElasticLoadBalancingV2::LoadBalancer': ['Type', 'Scheme'],
  'ElasticLoadBalancingV2::TargetGroup': ['Port', 'Protocol', 'TargetType', 'VpcId'],
  'ElasticLoadBalancingV2::Listener': ['LoadBalancerArn'],
  'Route53::RecordSet': ['HostedZoneId', 'Name'],
};
const AWS_LOSSES = {
  'EC2::Subnet': 'subnet-removed',
  'EC2::NatGateway': 'nat-removed',
  'EC2::EIP': 'nat-removed',
  'EC2::TransitGatewayAttachment': 'resource-removed',
  'ElasticLoadBalancingV2::LoadBalancer': 'load-balancer-changed',
  'ElasticLoadBalancingV2::Listener': 'load-balancer-changed',
  'Route53::RecordSet': 'load-balancer-changed',
  'ElasticLoadBalancingV2::TargetGroup': 'load-balancer-changed',
  'EC2::VPCEndpoint': 'resource-removed',
  'EC2::FlowLog': 'resource-removed',
};

function exportsOf(templates) {
  const outputs = Object.values<any>(templates).flatMap(({ Outputs = {} }) => Object.values<any>(Outputs));
  return Object.fromEntries(outputs.filter(({ Export }) => Export).map(({ Export, Value }) => [Export.Name, Value]));
}

/** The resources of both stacks, with the stack's name before each logical ID, and each import replaced by what it imports. */
function awsResources(templates) {
  const qualified = (stack, value) =>
    JSON.parse(text(value ?? {}).replace(/("Ref":|"Fn::GetAtt":\[)"(?!AWS::)/g, `$&${stack}`));
  const values = qualified('Stack', exportsOf(templates));
  const resolved = (props) => JSON.parse(text(props), (_, value) => values[value?.['Fn::ImportValue']] ?? value);
  return Object.fromEntries(
    Object.entries<any>(templates).flatMap(([stack, { Resources = {} }]) =>
      Object.entries<any>(Resources).map(([id, { Type, Properties }]) => [
        stack + id,
        { id, stack, type: Type.replace('AWS::', ''), props: resolved(qualified(stack, Properties)) },
      ]),
    ),
  );
}

/** CloudFormation creates everything before it deletes anything. It deploys `Stack`, and then `Other`. */
export function cloudFormation(oldTemplates, newTemplates): Verdict {
  const [before, after] = [oldTemplates, newTemplates].map(awsResources);
  const referencesIn = (value) => [...text(value).matchAll(/"(?:Ref":|Fn::GetAtt":\[)"(\w+)"/g)].map(([, id]) => id);
  const { replaced, created, destroyed, kept } = lifecycle(before, after, referencesIn, (type, name, from) =>
    name === 'Ipv6CidrBlock' ? from !== undefined : CREATE_ONLY[type]?.includes(name),
  );
  const same = (made, old, name) =>
    text(made.props[name]) === text(old.props[name]) && !referencesIn(made.props[name]).some((id) => replaced.has(id));
  const fixedAddresses = ({ props }) =>
    (props.SubnetMappings ?? []).flatMap(({ PrivateIPv4Address }) => PrivateIPv4Address ?? []);
  const CLASHES = {
    'EC2::Subnet': (made, old) => same(made, old, 'VpcId') && overlap(made.props.CidrBlock, old.props.CidrBlock),
    'EC2::VPCCidrBlock': (made, old) =>
      made.props.CidrBlock && old.props.CidrBlock && overlap(made.props.CidrBlock, old.props.CidrBlock),
    'EC2::Route': (made, old) =>
      ['RouteTableId', 'DestinationCidrBlock', 'DestinationIpv6CidrBlock'].every((name) => same(made, old, name)),
    'EC2::NatGateway': (made, old) => same(made, old, 'AllocationId'),
    'EC2::TransitGatewayAttachment': (made, old) => same(made, old, 'TransitGatewayId'),
    'ElasticLoadBalancingV2::LoadBalancer': (made, old) =>
      fixedAddresses(made).some((address) => fixedAddresses(old).includes(address)),
    'Route53::RecordSet': (made, old) => same(made, old, 'Name') && same(made, old, 'Type'),
  };
  const failures = created.flatMap((made) =>
    destroyed
      .filter(
        (old) =>
          old.type === made.type &&
          !(old.stack === 'Stack' && made.stack === 'Other') &&
          CLASHES[made.type]?.(made, old),
      )
      .map((old) => `${made.id} is created while ${old.id} is there`),
  );

  const placements = ({ props }, resources) =>
    Object.fromEntries(
      (props.SubnetMappings ?? props.Subnets.map((SubnetId) => ({ SubnetId }))).map(
        ({ SubnetId, PrivateIPv4Address }) => {
          const { AvailabilityZone, CidrBlock } = resources[SubnetId.Ref].props;
          return [AvailabilityZone, text([SubnetId.Ref, CidrBlock, PrivateIPv4Address])];
        },
      ),
    );
  for (const [old, next] of kept.filter(([{ props }]) => props.Type === 'network')) {
    const [from, to] = [placements(old, before), placements(next, after)];
    if (Object.keys(from).some((zone) => zone in to && from[zone] !== to[zone]))
      failures.push(`${old.id} changes within a zone`);
  }

  const losses = destroyed.flatMap(({ type }) => AWS_LOSSES[type] ?? []);
  const subnetsOf = ({ props }) => text(props.VPCZoneIdentifier?.map(text).sort());
  if (kept.some(([old, next]) => subnetsOf(old) !== subnetsOf(next))) losses.push('selection-changed');

  const [oldExports, newExports] = [oldTemplates, newTemplates].map(exportsOf);
  for (const [name, value] of Object.entries(oldExports).filter(([each]) =>
    text(oldTemplates.Other).includes(text(each)),
  )) {
    const id = `Stack${referencesIn(value)[0]}`;
    // An export whose resource goes can be got past only by deploying the other stack first, which a warning must say.
    if (!(id in after) || replaced.has(id)) losses.push('export-removed');
    else if (text(newExports[name]) !== text(value)) failures.push(`${name} is deleted while it is imported`);
  }
  return { failures, losses, traffic: trafficOnAws(before, after, kept) };
}

const FORCE_NEW = {
  subnetwork: ['network'],
  router_nat: ['router'],
  address: ['subnetwork'],
  region_backend_service: ['load_balancing_scheme'],
  region_target_tcp_proxy: ['backend_service'],
  forwarding_rule: [
    'description',
    'ip_address',
    'ip_protocol',
    'ports',
    'port_range',
    'all_ports',
    'backend_service',
    'load_balancing_scheme',
    'network',
    'subnetwork',
  ],
};
const GCE_LOSSES = {
  subnetwork: 'subnet-removed',
  router_nat: 'nat-removed',
  address: 'load-balancer-changed',
  forwarding_rule: 'load-balancer-changed',
};

/** The state keeps an address that the configuration no longer states. */
const statedAddresses = new WeakMap<object, object>();

/** Terraform deletes a resource before it makes its replacement, and before it updates whatever used it. */
export function terraform(oldConfig, newConfig): Verdict {
  const [before, after] = [oldConfig, newConfig].map(({ resource }) =>
    Object.fromEntries(
      Object.entries<any>(resource).flatMap(([type, named]) =>
        Object.entries<any>(named).map(([name, { '//': _, ...props }]) => [
          `${type}.${name}`,
          { id: `${type}.${name}`, type: type.replace('google_compute_', ''), props },
        ]),
      ),
    ),
  );
  const addresses = { ...statedAddresses.get(oldConfig) };
  for (const { id, props } of Object.values<any>(before)) if (id in addresses) props.address ??= addresses[id];
  const referencesIn = (value) => [...text(value).matchAll(/(?<!data\.)google_compute_\w+\.[\w-]+/g)].map(([id]) => id);
  const { replaced, created, destroyed, kept } = lifecycle(before, after, referencesIn, (type, name, from, to) => {
    if (name === 'ip_cidr_range') return !covers(to, from);
    return name === 'name' || (name === 'address' ? to !== undefined : FORCE_NEW[type]?.includes(name));
  });

  const failures: string[] = [];
  const losses = destroyed.flatMap(({ type }) => GCE_LOSSES[type] ?? []);
  statedAddresses.set(newConfig, Object.fromEntries(kept.map(([{ id, props }]) => [id, props.address])));
  const rangesOf = ({ props }) => (props.secondary_ip_range ?? []).map(text);
  for (const [old, next] of kept) {
    const inUse = destroyed.find(({ id }) => referencesIn(old.props).includes(id));
    // A firewall rule has only the number of an address, and GCE does not count that as a use.
    if (inUse && old.type !== 'firewall') failures.push(`${inUse.id} is deleted while ${old.id} uses it`);
    if (old.props.target && old.props.allow_global_access !== next.props.allow_global_access)
      failures.push(`${old.id} changes its global access`);
    const [gone, added] = [
      [old, next],
      [next, old],
    ].map(([a, b]) => rangesOf(a).some((range) => !rangesOf(b).includes(range)));
    if (gone) losses.push('subnet-removed');
    if (gone && added) failures.push(`${old.id} gains and loses secondary ranges at once`);
  }

  // Two resources are in order only if the new one needs something that is replaced after the old one is deleted.
  const needs = (resources, { props }) => referencesIn(props).flatMap((id) => [id, ...needs(resources, resources[id])]);
  const inOrder = (made, old) =>
    made.id === old.id || needs(after, made).some((id) => replaced.has(id) && needs(before, old).includes(id));
  const portsOf = ({ props }) => props.ports ?? [props.port_range];
  const clash = ({ props: a, ...made }, { props: b }) =>
    a.name === b.name ||
    (a.address && a.address === b.address) ||
    (a.ip_cidr_range && (overlap(a.ip_cidr_range, b.ip_cidr_range) || (a.role && b.role))) ||
    (made.type === 'forwarding_rule' &&
      a.ip_address === b.ip_address &&
      (a.all_ports || b.all_ports || portsOf({ props: a }).some((port) => portsOf({ props: b }).includes(port))));
  for (const made of created) {
    const old = destroyed.find((each) => each.type === made.type && clash(made, each) && !inOrder(made, each));
    if (old) failures.push(`${made.id} is created while ${old.id} may be there`);
  }
  return { failures, losses, traffic: trafficOnGce(before, after, kept) };
}
