// The ranges of GCE's subnets, and where a resource is.
import type { Cidr } from '../core/cidr';
import { nameOf, type Resource } from '../resources/resource';
import type { Resources } from '../resources/resources';
import { GCE_NETWORK, GCE_ROUTER } from '../resources/types';

export interface SubnetRange {
  readonly subnet: Resource;
  /** The same before and after a change. */
  readonly key: string;
  readonly name: string;
  readonly cidr?: Cidr;
  /** Absent for the primary range. Its `name` is undefined if that is unknown. */
  readonly secondary?: { readonly name?: string };
}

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

export function regionOf({ type, props }: Resource): string | undefined {
  return type.includes('_global_') ? 'global' : props.get('region').text()?.split('/').at(-1);
}
