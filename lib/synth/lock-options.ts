// The props by which a construct names its lock.
import { checkFlag, checkText } from '../core/input';
import { isCi } from './ci';
import { DEFAULT_LOCK } from './lock-file';

export interface LockOptions {
  /**
   * A JSON file, to be committed, that keeps subnets where they are, and by which each edit is judged. Networks can share one.
   * With `false` there is none, so any edit can replace subnets.
   * @default - network.lock.json, in the working directory or beside a network.yaml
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

/** Undefined if the construct has opted out. */
export function lockFileOf({ lockFile = DEFAULT_LOCK }: LockOptions): string | undefined {
  const format = { pattern: /./, rule: 'false or a path', example: DEFAULT_LOCK };
  return lockFile === false ? undefined : checkText('lockFile', lockFile, format);
}

export function isFrozen({ frozenLock }: LockOptions): boolean {
  return checkFlag('frozenLock', frozenLock, isCi());
}
