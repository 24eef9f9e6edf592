// The ranges of GCE's subnets, and the Cloud NAT that covers each.
import type { Cidr } from '../core/cidr';
import { listOf } from '../core/input';
import { nameOf, type Resource } from '../resources/resource';
import type { Resources } from '../resources/resources';
import { GCE_ADDRESS, GCE_NETWORK, GCE_ROUTER, GCE_SUBNET } from '../resources/types';
import { type Exit, exitAt } from './reach';

export interface SubnetRange {
  readonly subnet: Resource;
  /** The same before and after a change. */
  readonly key: string;
  readonly name: string;
  readonly cidr?: Cidr;
  /** Absent for the primary range. Its `name` is undefined if that is unknown. */
  readonly secondary?: { readonly name?: string };
}

const AUTOMATIC: Exit = { kind: 'nat', name: 'addresses that Google picks', ids: [] };

export function rangesOf(subnet: Resource): SubnetRange[] {
  const { props, address } = subnet;
  return [
    { subnet, key: address, name: nameOf(subnet), cidr: props.get('ip_cidr_range').cidr() },
    ...props.all('secondary_ip_range').map((range) => {
      const name = range.get('range_name').text();
      return {
        subnet,
        key: `${address} ${name ?? range.get('range_name').unknown?.key}`,
        name: `${nameOf(subnet)} (${name === undefined ? 'a secondary range' : `range "${name}"`})`,
        cidr: range.get('ip_cidr_range').cidr(),
        secondary: { name },
      };
    }),
  ];
}

/** The key of the network that a resource is in. A NAT is in that of its router. */
export function networkKey(resource: Resource, resources: Resources): string | undefined {
  const { props } = resource;
  const owner = props.get('router').absent ? resource : resources.find(props.get('router'), resource, ...GCE_ROUTER);
  return owner && resources.keyOf(owner.props.get('network'), owner, ...GCE_NETWORK);
}

/** Whether a public NAT translates a range. Undefined if that is unknown. */
export function natCovers(
  nat: Resource,
  { subnet, secondary }: SubnetRange,
  resources: Resources,
): boolean | undefined {
  const { props } = nat;
  const mode = props.get('source_subnetwork_ip_ranges_to_nat').text();
  if (props.get('type').text() === 'PRIVATE') return false;
  if (mode === 'LIST_OF_SUBNETWORKS') {
    const answers = props.all('subnetwork').map((entry) => {
      const name = entry.get('name');
      const named = resources.candidates(name, nat, ...GCE_SUBNET);
      // A link that a plan does not know yet is that of a new subnet.
      if (!named.includes(subnet)) return name.unknown && !named[0] && !subnet.deployed ? undefined : false;
      const options = entry.all('source_ip_ranges_to_nat').map((each) => each.text());
      const names = entry.all('secondary_ip_range_names').map((each) => each.text());
      if (named.length > 1 || [...options, ...names].includes(undefined)) return undefined;
      if (options.includes('ALL_IP_RANGES')) return true;
      if (!secondary) return options.includes('PRIMARY_IP_RANGE');
      return options.includes('LIST_OF_SECONDARY_IP_RANGES') && names.includes(secondary.name);
    });
    if (props.get('subnetwork').unknown) return undefined;
    return answers.includes(true) || (answers.includes(undefined) ? undefined : false);
  }
  const router = resources.find(props.get('router'), nat, ...GCE_ROUTER);
  const [own, wanted] = [regionOf(nat) ?? (router && regionOf(router)), regionOf(subnet)];
  const [network, subnetsNetwork] = [nat, subnet].map((each) => networkKey(each, resources));
  if ((own && wanted && own !== wanted) || (network && subnetsNetwork && network !== subnetsNetwork)) return false;
  // Two resources that state no region are both in the provider's.
  if (mode === undefined || !network || !subnetsNetwork || own !== wanted) return undefined;
  return mode === 'ALL_SUBNETWORKS_ALL_IP_RANGES' || !secondary;
}

/** The addresses that a NAT sends from, with their resources. */
export function natExit(nat: Resource, resources: Resources): { exit: Exit; addresses: Resource[] } {
  const isAutomatic = nat.props.get('nat_ip_allocate_option').text() === 'AUTO_ONLY';
  const values = isAutomatic ? [] : nat.props.all('nat_ips');
  const found = values.map((value) => resources.find(value, nat, ...GCE_ADDRESS));
  const exits = values
    .map((value, index) => exitAt('nat', value, found[index]))
    .sort((a, b) => a.name.localeCompare(b.name));
  const exit = { ...AUTOMATIC, name: listOf(exits.map(({ name }) => name)), ids: exits.flatMap(({ ids }) => ids) };
  return { exit: values.length > 0 ? exit : AUTOMATIC, addresses: found.filter((each) => each !== undefined) };
}

export function regionOf({ type, props }: Resource): string | undefined {
  return type.includes('_global_') ? 'global' : props.get('region').text()?.split('/').at(-1);
}
