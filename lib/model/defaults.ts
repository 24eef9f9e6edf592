// A Terraform provider keeps the last value of an optional and computed argument once a block leaves it out. So the model
// states the default of each, and taking a prop out undoes it. test/e2e/providers.e2e.ts finds these arguments in the schemas.
import { filterRecord } from '../core/collections';
import type { History } from './history';
import type { Ref } from './resources';

/**
 * The defaults that are safe to write for one resource. If it is live and the lock has no value for a field, the cloud may
 * have any, and the default could cut traffic. That field is left alone until a prop states it.
 */
export function safeDefaults<const Defaults extends Readonly<Record<string, unknown>>>(
  { ref }: Ref,
  { deployed, adopted }: Partial<History>,
  defaults: Defaults,
): Partial<Defaults> {
  // While a network is being adopted, all of it is live, and none of it is in a lock yet.
  const locked = deployed ? deployed[ref]?.fields : adopted && {};
  return filterRecord(defaults, (_, field) => !locked || field in locked) as Partial<Defaults>;
}
