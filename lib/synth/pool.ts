// Gives a network its range from a pool.
import { Cidr } from '../core/cidr';
import { refuse } from '../core/findings';
import { quote } from '../core/input';
import { checkPool, prefixIn } from '../layout/pool';
import type { AddressOptions } from '../layout/types';
import { keptRange } from '../lock/estate';
import type { ClusterRanges, PoolOptions } from '../model/connections';
import type { AddressClaim } from './address-claim';

interface Props extends AddressOptions, PoolOptions, ClusterRanges {
  readonly cidr?: string;
  readonly routes?: readonly { readonly destination: string }[];
}

/** The props, with the range from their pool as `cidr`. `plan` is used to try sizes. */
export function withRange<P extends Props>(claim: AddressClaim, props: P, plan: (props: P) => unknown): P {
  if (props.pool === undefined) return props;
  const { lock, identity, locked } = claim;
  if (props.cidr !== undefined)
    refuse('invalid-value', `cidr ${quote(props.cidr)} and pool both give the network's range; keep one`);
  if (!lock)
    refuse(
      'missing-value',
      'pool needs a lock, which keeps each range in place; remove lockFile: false, or give cidr in place of pool',
    );

  const pool = checkPool(identity.cloud, props.pool, [props.reserved, props.secondaryCidrs].flat());
  claim.pool = { cidr: pool.cidr, reserved: props.pool.reserved?.map((each) => String(Cidr.parse(each))) };
  if (locked?.cidr) return { ...props, cidr: keptRange(lock.file, lock.entries, locked, pool) };
  // A size is tried at the start of the pool, which may be reserved.
  const trySize = (cidr: string): unknown => plan({ ...props, cidr, reserved: undefined });
  const prefix = prefixIn(identity.cloud, pool, props.capacity?.nodes === undefined ? undefined : trySize);
  const destinations = [props.routes ?? []].flat().map((route) => route?.destination);
  const inUse = [...destinations, props.serviceCidr, props.podCidr].flatMap((range) => Cidr.tryParse(range) ?? []);
  return { ...props, cidr: String(lock.addressPlan.allocate(pool, prefix, inUse)) };
}
