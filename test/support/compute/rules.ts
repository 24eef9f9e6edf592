// What Google refuses. Each rule returns a message, or nothing. They share no code with the library that they judge.
const tail = (link = '') => link.slice(link.indexOf('projects/'));
const bounds = (cidr) => {
  const [address, prefix] = cidr.split('/');
  const start = address.split('.').reduce((sum, octet) => sum * 256 + Number(octet), 0);
  return [start, start + 2 ** (32 - prefix)];
};
const overlap = (a, b) => bounds(a)[0] < bounds(b)[1] && bounds(b)[0] < bounds(a)[1];
const rangesOf = (subnet) => [
  subnet.ipCidrRange,
  ...(subnet.secondaryIpRanges ?? []).map((range) => range.ipCidrRange),
];
const isProxyOnly = (subnet) => subnet.purpose === 'REGIONAL_MANAGED_PROXY';

export const regionOf = ({ region }) => region.split('/').pop();

export function subnetsOf(store, network) {
  return [...store.values()].filter(
    ({ selfLink, network: own }) => selfLink.includes('/subnetworks/') && tail(own) === tail(network),
  );
}

export function resolve(store, link) {
  return store.get(tail(link));
}

const RULES = {
  networks({ selfLink, peerings = [] }, store) {
    const all = (network) => subnetsOf(store, network).flatMap(rangesOf);
    const clash = peerings.find(({ network }) => all(network).some((a) => all(selfLink).some((b) => overlap(a, b))));
    return clash && `An IP range in the peer network of ${clash.name} overlaps with one in the local network`;
  },

  routers({ nats = [] }) {
    const automatic = nats.find((nat) => nat.natIpAllocateOption === 'AUTO_ONLY' && nat.natIps?.length > 0);
    return automatic && `NAT ${automatic.name} cannot have addresses with AUTO_ONLY`;
  },

  subnetworks(subnet, store, before) {
    const others = subnetsOf(store, subnet.network).filter((other) => other !== before);
    const ranges = rangesOf(subnet);
    const taken = [
      ...others.flatMap(rangesOf),
      ...(resolve(store, subnet.network).autoCreateSubnetworks ? ['10.128.0.0/9'] : []),
    ];
    const clash = ranges.find((range, index) =>
      [...taken, ...ranges.slice(0, index)].some((other) => overlap(range, other)),
    );
    if (clash) return `Invalid IPCidrRange: ${clash} conflicts with an existing range`;
    if (isProxyOnly(subnet) && others.some((other) => isProxyOnly(other) && other.region === subnet.region)) {
      return 'There is already an active proxy-only subnetwork in this region';
    }
    if (isProxyOnly(subnet) && subnet.logConfig?.enable) return 'A proxy-only subnetwork cannot have flow logs';
    const lacks = (a, b) =>
      rangesOf(a)
        .slice(1)
        .some((range) => !rangesOf(b).includes(range));
    if (before && lacks(before, subnet) && lacks(subnet, before))
      return 'Cannot add and remove secondary IP ranges in the same request';
    return undefined;
  },

  addresses(address, store, before) {
    const isTaken = (other) =>
      other !== before && other.selfLink.includes('/addresses/') && other.address === address.address;
    if ([...store.values()].some(isTaken)) return `The address ${address.address} is already reserved`;
    if (address.addressType !== 'INTERNAL' || address.purpose === 'VPC_PEERING') return undefined;
    if (!address.subnetwork) return 'An internal address needs a subnetwork';
    return isProxyOnly(resolve(store, address.subnetwork))
      ? 'An address cannot come from a proxy-only subnetwork'
      : undefined;
  },

  backendServices({ loadBalancingScheme, protocol, backends = [] }) {
    const proxied = protocol === 'TCP' ? ['CONNECTION', 'UTILIZATION'] : ['RATE', 'UTILIZATION'];
    const allowed = loadBalancingScheme === 'INTERNAL' ? ['CONNECTION'] : proxied;
    const wrong = backends.find(({ balancingMode }) => !allowed.includes(balancingMode));
    return wrong && `Balancing mode must be ${allowed.join(' or ')} for a ${loadBalancingScheme} backend service`;
  },

  forwardingRules(rule, store, before) {
    const typeOf = ({ target }) => target?.split('/').at(-2);
    if (before && typeOf(before) !== typeOf(rule)) return 'The new target must be of the same type as the old';
    if (
      before?.loadBalancingScheme === 'INTERNAL_MANAGED' &&
      Boolean(before.allowGlobalAccess) !== Boolean(rule.allowGlobalAccess)
    )
      return 'Global access cannot be changed on an INTERNAL_MANAGED forwarding rule';
    if (!rule.loadBalancingScheme?.startsWith('INTERNAL')) return undefined;
    const network = rule.network ?? resolve(store, rule.subnetwork)?.network;
    if (!rule.subnetwork && !resolve(store, network)?.autoCreateSubnetworks) {
      return 'A subnetwork must be given for a network in custom subnet mode';
    }
    if (rule.ports?.length > 5) return 'A forwarding rule can list at most 5 ports';
    const served = subnetsOf(store, network).some(
      (subnet) => isProxyOnly(subnet) && regionOf(subnet) === regionOf(rule),
    );
    if (rule.loadBalancingScheme === 'INTERNAL_MANAGED' && !served)
      return 'An active proxy-only subnetwork is required in this region';
    return undefined;
  },

  firewalls({ sourceRanges = [] }) {
    if (sourceRanges.some((range) => !range.includes('/'))) return 'Invalid source range';
    return new Set(sourceRanges.map((range) => range.includes(':'))).size > 1
      ? 'Mixed IPv4 and IPv6 source ranges'
      : undefined;
  },
};

/** Whether `user` keeps the resource at `key` from being deleted. A forwarding rule names its address by value. */
export function uses(user, key, store) {
  const address = key.includes('/addresses/') && store.get(key).address;
  return referencesOf(user).includes(key) || (address && user.IPAddress === address);
}

/** The self links of the resources that this one names. */
export function referencesOf(resource): string[] {
  const {
    network,
    subnetwork,
    backendService,
    target,
    service,
    urlMap,
    defaultService,
    healthChecks = [],
    backends = [],
    nats = [],
  } = resource;
  return [
    network,
    subnetwork,
    backendService,
    target,
    service,
    urlMap,
    defaultService,
    ...healthChecks,
    ...backends.map(({ group }) => group),
    ...nats.flatMap(({ subnetworks = [], natIps = [] }) => [...subnetworks.map(({ name }) => name), ...natIps]),
  ]
    .filter(Boolean)
    .map(tail);
}

export function objection(collection, resource, store, before?) {
  if (!/^[a-z]([-a-z0-9]{0,61}[a-z0-9])?$/.test(resource.name))
    return `Invalid value for field 'resource.name': '${resource.name}'`;
  const absent = referencesOf(resource).find((link) => !store.has(link));
  return absent ? `The resource '${absent}' was not found` : RULES[collection]?.(resource, store, before);
}
