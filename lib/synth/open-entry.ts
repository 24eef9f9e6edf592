// Finds a construct's entry in its lock, and with that, what its plan must respect.
import { resolve } from 'node:path';
import { refuse, refuseAt } from '../core/findings';
import { quote } from '../core/input';
import { entryName, neighbours, ownEntry, releaseAdvice } from '../lock/entries';
import type { EntryPlace, LockEntry, LockIdentity } from '../lock/entry';
import { deployedOutline } from '../lock/judgement';
import { checkIdentity } from '../lock/renames';
import { withoutOwners } from '../model/aws/tags';
import type { History } from '../model/history';
import { openLock } from './app-locks';
import { isCi } from './ci';
import { type Framework, locate } from './framework';
import { findLockElsewhere } from './lock-file';
import { type AdoptionOptions, lockFileOf, type LockOptions } from './lock-options';
import type { LockSession } from './lock-session';
import type { Scope } from './scope';
import { type RangeOwner, takenByOthers } from './taken-ranges';

/** A network, or a `UtilitySubnets` that stands alone, with its entry in the lock. */
export interface OpenEntry extends RangeOwner {
  /** Absent with `lockFile: false`. */
  readonly lock?: LockSession;
  /** The entry as the file has it. Absent in the first synth. */
  readonly locked?: LockEntry;
  readonly frozen: boolean;
  /** Where the construct was when its subnets got their marker. */
  readonly origin: EntryPlace;
  readonly history: History;
}

/** `network` is the network's own entry, if this one is that of its utility subnets. */
export function openEntry(
  framework: Framework,
  scope: Scope,
  stated: Omit<LockIdentity, 'stack' | 'path'>,
  options: LockOptions & AdoptionOptions,
  network?: OpenEntry,
): OpenEntry {
  const identity = { ...stated, ...locate(framework, scope) };
  const file = lockFileOf(options);
  const lock = file === undefined ? undefined : openLock(framework, scope, file);
  const locked = lock?.entryOf(identity);
  const isDeployable = framework.hasOutputFolder(scope.node.root);
  if (options.adopted && !locked?.adopted) refuseUnadopted(identity, lock, isDeployable);
  if (lock && !locked && isDeployable) checkWorkingDirectory(lock.file, identity);
  if (lock && locked) checkIdentity(lock.file, lock.entries, locked, identity);

  const inTemplate = ({ path }: EntryPlace): string =>
    path.slice(identity.nestedStack ? identity.nestedStack.length + 1 : 0);
  if (locked?.formerly) framework.keepIds(scope, locked.formerly.map(inTemplate));

  const owner = { scope, identity, parent: network?.identity };
  const holder = locked && !locked.outline ? locked : holderOf([network, { locked }])?.locked;
  const history = {
    hasLock: lock !== undefined,
    taken: [...takenByOthers(owner), ...neighbours(lock?.entries ?? [], identity, locked)],
    deployed: holder && deployedOutline(holder),
    ...(locked && {
      locked,
      adopted: locked.adopted && withoutOwners(locked.adopted),
      ...releaseAdvice(lock!.file, locked, lock!.entries),
    }),
  };
  return {
    ...owner,
    lock,
    locked,
    frozen: options.frozenLock ?? isCi(),
    origin: locked?.formerly?.[0] ?? identity,
    history,
  };
}

/** The entry of a construct whose props are still to be worked out from a manifest. */
export function peekAtEntry(
  framework: Framework,
  scope: Scope,
  options: LockOptions,
  environment: Pick<LockIdentity, 'cloud' | 'account' | 'region'>,
): LockEntry | undefined {
  const file = lockFileOf(options);
  const place = { ...environment, ...locate(framework, scope) };
  return file === undefined ? undefined : ownEntry(file, openLock(framework, scope, file).entries, place);
}

/** One entry has the resources of the whole network. It is the first of these, unless a later one was locked before it. */
export function holderOf<Entry extends Pick<OpenEntry, 'locked'>>(
  entries: readonly (Entry | undefined)[],
): Entry | undefined {
  const hasAny = (entry?: Entry): boolean =>
    Object.keys(entry?.locked?.resources ?? entry?.locked?.outline ?? {}).length > 0;
  return entries.find(hasAny) ?? entries.find((entry) => entry?.locked) ?? entries.at(0);
}

function checkWorkingDirectory(file: string, self: LockIdentity): void {
  const other = findLockElsewhere(file, self);
  if (!other) return;
  refuse(
    'other-lock',
    `lockFile ${quote(file)} is ${resolve(file)} from this folder, and has no entry for ${entryName(self)}, but ${other} has, so a second lock could move its subnets`,
    `Run this from the usual folder, or give lockFile a path that leads to ${other}`,
  );
}

function refuseUnadopted(self: LockIdentity, lock: LockSession | undefined, isDeployable: boolean): never {
  const why = lock ? `${resolve(lock.file)} has no adopted network for ${entryName(self)}` : 'lockFile is false';
  const known = lock?.entries.find(({ adopted, clusterName }) => adopted && clusterName === self.clusterName);
  const inTest =
    'In a unit test, pass adopted: false and lockFile: false. To test the adopted network itself, give the lockFile that adopt wrote, and ' +
    (known
      ? `name the stack "${known.stack}" and the network "${known.path}"`
      : 'give the stack and the network the names that they have in the app');
  const inApp =
    'Give the lockFile that adopt wrote, and the clusterName that it was given. If this stack has a network of its own, adopt that too, ' +
    'with --network. For a new network, remove adopted';
  return refuseAt(
    ['adopted'],
    'not-adopted',
    `is true, but ${why}, so a deploy would replace everything`,
    isDeployable ? inApp : inTest,
  );
}
