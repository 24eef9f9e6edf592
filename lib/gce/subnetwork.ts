import type { ComputeSubnetwork } from '@cdktf/provider-google/lib/compute-subnetwork';
import type { NetworkSubnet } from '../model/gce/network';
import { attributeOf, type Elements } from '../terraform/emit';

/** A subnet to put things in. */
export interface Subnetwork {
  /** Its name in GCE. */
  readonly name: string;
  /** Its primary range. */
  readonly cidr: string;
  /** For the `subnetwork` of other resources. If the subnet is new, this makes them wait for it. */
  readonly selfLink: string;
  /** Its Terraform resource. Absent if the subnet was looked up. */
  readonly resource?: ComputeSubnetwork;
}

const made = new WeakMap<NetworkSubnet, Subnetwork>();

/** The subnet as users see it. They get the same object each time. */
export function subnetworkOf(subnet: NetworkSubnet, emitted: Elements): Subnetwork {
  const { name, cidr, link } = subnet;
  if (!made.has(subnet)) {
    const resource = typeof link === 'string' ? {} : { resource: emitted.get(link) as ComputeSubnetwork };
    made.set(subnet, { name, cidr, selfLink: attributeOf(emitted, link, 'self_link'), ...resource });
  }
  return made.get(subnet)!;
}
