// Gives a network its range from a pool.
import { Cidr } from '../core/cidr';
import { refuseAt } from '../core/findings';
import { prefixIn, toPoolSpec } from '../layout/pool';
import { checkRange } from '../layout/range-faults';
import type { AddressOptions } from '../layout/types';
import { keptRange } from '../lock/estate';
import type { ClusterRanges, PoolOptions } from '../model/connections';
import type { OpenEntry } from './open-entry';

interface Props extends AddressOptions, PoolOptions, ClusterRanges {
  readonly cidr?: string;
  readonly routes?: readonly { readonly destination: string }[];
}

/** The props, with the range from their pool as `cidr`. `plan` is used to try sizes. */
export function withRange<P extends Props>(
  { lock, identity, locked }: OpenEntry,
  props: P,
  plan: (props: P) => unknown,
): P {
  if (props.pool === undefined) return props;
  if (!lock)
    refuseAt(
      ['pool'],
      'missing-value',
      'needs a lock, which keeps each range in place',
      'remove lockFile: false, or give cidr in place of pool',
    );

  const pool = toPoolSpec(props.pool, [...(props.reserved ?? []), ...(props.secondaryCidrs ?? [])]);
  if (locked?.cidr) return { ...props, cidr: keptRange(lock.file, lock.entries, locked, pool) };
  // A size is tried at the start of the pool, which may be reserved.
  const trySize = (cidr: string): unknown => plan({ ...props, cidr, reserved: undefined });
  const prefix = prefixIn(identity.cloud, pool, props.capacity?.nodes === undefined ? undefined : trySize);
  const destinations = props.routes?.map(({ destination }) => destination) ?? [];
  const inUse = [...destinations, props.serviceCidr, props.podCidr].flatMap((range) => Cidr.tryParse(range) ?? []);
  return {
    ...props,
    cidr: String(checkRange(['pool'], identity.cloud, lock.addressPlan.allocate(pool, prefix, inUse))),
  };
}
