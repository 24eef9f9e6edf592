// The oracle's view of traffic. It sends sample packets through the emitted rules and routes, before and after an edit.

export const text = (value) => JSON.stringify(value ?? null);
const bounds = (cidr) => {
  const [address, prefix] = cidr.split('/');
  const start = address.split('.').reduce((sum, octet) => sum * 256 + Number(octet), 0);
  return [start, start + 2 ** (32 - prefix)];
};
export const overlap = (a, b) => bounds(a)[0] < bounds(b)[1] && bounds(b)[0] < bounds(a)[1];
export const covers = (a, b) => bounds(a)[0] <= bounds(b)[0] && bounds(b)[1] <= bounds(a)[1];

const isRange = (value) => /^[\d.]+\/\d+$/.test(value);
const hostIn = (cidr) => cidr.replace(/\/\d+$/, '/32');
const ofType = (resources, type) => Object.values<any>(resources).filter((each) => each.type === type);
const verdictOn = (was, is) => (was === is ? [] : is ? ['traffic-opened'] : ['traffic-cut']);
/** Clients outside the network: in an office, on the internet, and behind Identity-Aware Proxy. */
const OUTSIDERS = ['10.200.0.1/32', '203.0.113.1/32', '35.235.240.1/32'];

/** An address in each range that the network has both before and after, and the outsiders. */
function clientsOf([had, has]) {
  const inEither = (host) => [had, has].map((ranges) => ranges.some((range) => covers(range, host)));
  return [...had.map(hostIn), ...OUTSIDERS].filter((host) => inEither(host)[0] === inEither(host)[1]);
}

export function trafficOnAws(before, after, kept) {
  const stays = (type) => kept.filter(([old]) => old.type === type);
  const clients = clientsOf(
    [before, after].map((resources) =>
      [...ofType(resources, 'EC2::VPC'), ...ofType(resources, 'EC2::VPCCidrBlock')].flatMap(
        ({ props }) => props.CidrBlock ?? [],
      ),
    ),
  );
  const admits = ({ props }, client) =>
    (props.SecurityGroupIngress ?? []).some(({ CidrIp }) => CidrIp && covers(CidrIp, client));

  /** Where each destination of a subnet leads. */
  const routesOf = (resources, { stack, id }) => {
    const association = ofType(resources, 'EC2::SubnetRouteTableAssociation').find(
      ({ props }) => props.SubnetId.Ref === stack + id,
    );
    const own = ofType(resources, 'EC2::Route').filter(
      ({ props }) => text(props.RouteTableId) === text(association.props.RouteTableId),
    );
    return Object.fromEntries(
      own.map(({ props: { RouteTableId, DestinationCidrBlock, DestinationIpv6CidrBlock, ...target } }) => [
        DestinationCidrBlock ?? DestinationIpv6CidrBlock,
        target,
      ]),
    );
  };
  return [
    ...stays('EC2::SecurityGroup').flatMap(([old, next]) =>
      clients.flatMap((client) => verdictOn(admits(old, client), admits(next, client))),
    ),
    ...stays('EC2::Subnet').flatMap(([old, next]) => {
      const [from, to] = [routesOf(before, old), routesOf(after, next)];
      const isPublic = (routes) => routes['0.0.0.0/0']?.GatewayId !== undefined;
      return [
        ...verdictOn(isPublic(from), isPublic(to)),
        ...verdictOn(old.props.MapPublicIpOnLaunch === true, next.props.MapPublicIpOnLaunch === true),
        ...Object.keys(from).flatMap((destination) =>
          text(from[destination]) === text(to[destination]) ? [] : 'traffic-cut',
        ),
      ];
    }),
    // A target's call to its own load balancer comes back to it from its own address, and is dropped.
    ...stays('ElasticLoadBalancingV2::TargetGroup').flatMap((pair) => {
      const [was, is] = pair.map(({ props }) => text(props).includes('"preserve_client_ip.enabled","Value":"true"'));
      return is && !was ? 'traffic-cut' : [];
    }),
    ...stays('ElasticLoadBalancingV2::Listener').flatMap(([{ props: old }, { props: next }]) =>
      old.Protocol === next.Protocol ? [] : old.Certificates && !next.Certificates ? 'traffic-opened' : 'traffic-cut',
    ),
  ];
}

export function trafficOnGce(before, after, kept) {
  const stays = (type) => kept.filter(([old]) => old.type === type);
  const clients = clientsOf(
    [before, after].map((resources) =>
      ofType(resources, 'subnetwork').flatMap(({ props }) =>
        [props, ...(props.secondary_ip_range ?? [])].map((range) => range.ip_cidr_range),
      ),
    ),
  );
  const firewalls = [before, after].map((resources) => ofType(resources, 'firewall').map(({ props }) => props));
  const tags = [...new Set(firewalls.flat().flatMap((rule) => rule.target_tags))];

  /** GCE takes the rule of the lowest priority number, and at one priority a rule that denies. */
  const admits = (rules, { client, tag, destination, port }) => {
    const matching = rules.filter(
      (rule) =>
        rule.target_tags.includes(tag) &&
        rule.source_ranges.some((range) => isRange(range) && covers(range, client)) &&
        (rule.destination_ranges?.some((range) => range.includes(destination)) ?? true) &&
        (rule.allow ?? rule.deny).some(({ ports }) => ports?.includes(port) ?? true),
    );
    const rank = (rule) => (rule.priority ?? 1000) * 2 + (rule.allow ? 1 : 0);
    return matching.sort((a, b) => rank(a) - rank(b))[0]?.allow !== undefined;
  };
  // A proxy calls the backends' own addresses, on whichever ports its rule has.
  const isProxy = (client) =>
    ofType(before, 'subnetwork').some(({ props }) => props.purpose && covers(props.ip_cidr_range, client));
  const portsOf = ({ props }) => (props.name.includes('clients') ? props.allow[0].ports : []);
  const packets = [
    { destination: 'a node', port: '22' },
    ...stays('address').map(([{ id }]) => ({ destination: id, port: '443' })),
  ].flatMap((to) =>
    tags.flatMap((tag) => clients.filter((client) => !isProxy(client)).map((client) => ({ ...to, tag, client }))),
  );

  const behindNat = (resources, { id }) => text(ofType(resources, 'router_nat')).includes(id);
  return [
    ...packets.flatMap((packet) => verdictOn(admits(firewalls[0], packet), admits(firewalls[1], packet))),
    ...stays('subnetwork').flatMap(([old, next]) => [
      ...(behindNat(before, old) && !behindNat(after, next) ? ['traffic-cut'] : []),
      ...(old.props.ipv6_access_type && !next.props.ipv6_access_type ? ['traffic-cut'] : []),
    ]),
    ...stays('firewall').flatMap(([old, next]) =>
      portsOf(old).every((port) => portsOf(next).includes(port)) ? [] : 'traffic-cut',
    ),
    // No packet above comes from a proxy or a health checker, so their rules are judged by their tags.
    ...stays('firewall').flatMap(([old, next]) =>
      tags.flatMap((tag) => verdictOn(old.props.target_tags.includes(tag), next.props.target_tags.includes(tag))),
    ),
    ...stays('forwarding_rule').flatMap(([old, next]) =>
      verdictOn(!!old.props.allow_global_access, !!next.props.allow_global_access),
    ),
  ];
}
