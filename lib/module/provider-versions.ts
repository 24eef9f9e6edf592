// The oldest provider that can apply a module.
import type { Cloud } from '../layout/types';
import type { Block } from '../terraform/framework';

const PROVIDERS: Readonly<Record<Cloud, string>> = { aws: 'aws', gce: 'google' };

/** What needs a later release of version 6 than its first: the minor version, the type, and an argument if only that needs it. */
const NEEDS: readonly (readonly [number, string, string?])[] = [
  [24, 'aws_nat_gateway', 'availabilityMode'],
  // Only `ipv6` reads a subnet back, for an attribute that the data source gained then.
  [28, 'data.google_compute_subnetwork'],
  // An older provider replaces the network for a new MTU.
  [37, 'google_compute_network', 'mtu'],
];

export function requiredProviders(cloud: Cloud, blocks: readonly Block[]): object {
  const isIn = ({ type, isData, arguments: values }: Block, wanted: string, argument?: string): boolean =>
    `${isData ? 'data.' : ''}${type}` === wanted && (!argument || Reflect.get(values, argument) !== undefined);
  const minors = NEEDS.filter(([, ...what]) => blocks.some((block) => isIn(block, ...what))).map(([minor]) => minor);
  const name = PROVIDERS[cloud];
  return { [name]: { source: `hashicorp/${name}`, version: `>= 6.${Math.max(0, ...minors)}` } };
}
