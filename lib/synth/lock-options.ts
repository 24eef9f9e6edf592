// The props by which a construct names its lock.
import type { Waivers } from '../core/findings';
import { DEFAULT_LOCK } from './lock-file';

export interface LockOptions {
  /**
   * A JSON file, to be committed, that keeps subnets where they are, and by which each edit is judged. Networks can share one.
   * With `false` there is none, so any edit can replace subnets.
   * @default - network.lock.json, in the working directory or beside a network.yaml
   * @format file-path
   */
  readonly lockFile?: string | false;
  /**
   * Makes a lock that is missing or out of date an error, instead of writing it.
   * @default - true in CI
   */
  readonly frozenLock?: boolean;
}

export interface AdoptionOptions {
  /**
   * Refuses a synth in which the lock does not have this network as adopted, since that deploy would replace it. `cluster-network adopt` sets it.
   * @default false
   */
  readonly adopted?: boolean;
}

/** What a `UtilitySubnets` that stands alone can set for itself. */
export interface UtilityLockOptions {
  /**
   * The lock file for these subnets, or `false` for none.
   * @default - the network's
   * @format file-path
   */
  readonly lockFile?: string | false;
  /**
   * Makes a lock that is missing or out of date an error, instead of writing it.
   * @default - the network's; otherwise true in CI
   */
  readonly frozenLock?: boolean;
  /**
   * Warnings to leave out: id → reason.
   * @default - the network's
   * @format reason @deferred
   */
  readonly waivers?: Waivers;
}

/** Undefined if the construct has opted out. */
export function lockFileOf({ lockFile = DEFAULT_LOCK }: LockOptions): string | undefined {
  return lockFile || undefined;
}
