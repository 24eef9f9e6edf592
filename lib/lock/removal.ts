// A construct that is in the lock, and no longer in its stack.
import { type Finding, warning } from '../core/findings';
import { kindOf } from '../model/resources';
import { entryName, isInSharedVpc, sameEnvironment } from './entries';
import { engineOf, hasResources, keysOf, type LockEntry, type LockInApp } from './entry';
import { releaseSubnets } from './release';

/** The entries whose stack is in the app, and no longer has their construct. */
export function removedEntries(lock: LockInApp): LockEntry[] {
  const names = new Set(lock.stacks.map(({ stack }) => stack));
  return lock.others.filter((entry) => {
    if (!names.has(entry.stack)) return false;
    // A cdktf stack has no project of its own, but the networks in it tell which one it is for.
    const { cloud, stack } = entry;
    const networks = lock.pairs
      .map(({ after }) => after)
      .filter((each) => each.stack === stack && each.cloud === cloud);
    const stacks = lock.stacks.filter((each) => each.stack === stack && each.engine === engineOf(entry));
    const places = networks.length > 0 ? networks : stacks;
    return hasResources(entry) && places.some((place) => sameEnvironment(entry, { ...place, cloud }));
  });
}

export function removalOf(entry: LockEntry): Finding {
  const has = (...kinds: string[]): boolean =>
    [...keysOf(entry), ...Object.keys(entry.outline ?? {})].some((key) => kinds.includes(kindOf(key)));
  const subnets = entry.subnets.map(({ name, cidr }) => `${name} (${cidr})`).join(', ');
  const deleted = subnets ? `its subnets ${subnets}` : 'what was added to it, such as its load balancers';
  const addresses = has('nat-address', 'elastic-ip')
    ? ', and its NAT addresses, which others may have on an allow list'
    : '';
  const exported = has('export')
    ? '. CloudFormation refuses that while another stack imports them, so first deploy those stacks without this network'
    : '';
  return warning(
    'network-removed',
    `${entryName(entry)} is no longer in its stack, or no longer names this lock`,
    `If it is gone, the next deploy deletes ${deleted}${addresses}${exported}`,
  );
}

/** What the lock keeps once the removal is accepted. A range from a pool is retired, and so are subnets in a VPC that stays. */
export function remainsOf(entry: LockEntry): LockEntry[] {
  if (entry.pool)
    return [{ ...entry, subnets: [], retired: [], choices: {}, resources: {}, outline: {}, adopted: undefined }];
  const names = entry.subnets.map(({ name }) => name);
  return isInSharedVpc(entry) && names.length > 0
    ? [{ ...releaseSubnets(entry, names), resources: {}, outline: {} }]
    : [];
}
