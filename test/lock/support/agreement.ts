// Compares a stop with what a tool that we did not write says that the edit destroys.
import { harmlessReason } from '../../../lib/judge/kinds';
import { compareVersions } from '../../../lib/lock/comparison';
import { engineOf } from '../../../lib/lock/entry';
import { readLock } from '../../../lib/synth/lock-file';
import { addressOf, listStored } from '../../../lib/lock/stored';

export interface Destroyed {
  /** The stack, a space, and the logical ID or Terraform's address. */
  readonly address: string;
  readonly type: string;
  readonly action: string;
  /** False if the tool says only that it may be replaced. */
  readonly isCertain: boolean;
}

export const AGREED = { unsaid: [], unfounded: [] };
/** The other network of a peering has no lock, and on GCE it has its own half of the peering. */
const OF_THE_PEER = /[ .]peer-?(east|west)|_peer_peering_/;

export const entriesIn = (lockFile) => readLock(lockFile).entries;

/** What the judge expects the deploy to destroy, with the words that a message has for each. */
function predictions(before, after) {
  const [old, next] = [before, after].map((entries) => entries.flatMap(({ resources }) => listStored(resources)));
  const subnets = [...after, ...before].flatMap((entry) => [...entry.subnets, ...entry.retired]);
  const { changes } = compareVersions({ engine: engineOf(before[0]), before: old, after: next, subnets });
  const added = changes.flatMap(({ action, title }) => (action === 'add' ? title : []));
  return changes.flatMap(({ action, key, title }) => {
    const resource = (action === 'delete' ? old : next).find((each) => (each.key ?? each.id) === key);
    const isDestroyed = ['delete', 'replace'].includes(action) && !resource!.id.startsWith('export ');
    return isDestroyed ? { address: addressOf(resource!), action, title, hasSuccessor: added.includes(title) } : [];
  });
}

/**
 * `unsaid` has each loss that the stop does not name. `unfounded` has each deletion and replacement that the judge expects,
 * or that the stop speaks of, and that the tool does not find. `before` and `after` are the entries of the lock.
 */
export function disagreements(destroyed: Destroyed[], { message, ids }, before, after) {
  const predicted = predictions(before, after);
  const isIn = (some, address) =>
    some.some((each) => each.address === address && message.toLowerCase().includes(each.title.toLowerCase()));
  // A stop may use a resource's old name, or only doubt that it stays. With nothing after, each is deleted under its old name.
  // A subnet that has been released is called by its tier and its zone.
  const released = before.map((entry) => ({ ...entry, subnets: [], retired: [] }));
  // In another project nothing stays, and the stop says so of the whole network.
  const isNamed = ({ address }) =>
    ids.includes('project-changed') ||
    isIn(predicted, address) ||
    [before, released].some((entries) => isIn(predictions(entries, []), address));
  const isFound = ({ address, action }) => destroyed.some((each) => each.address === address && each.action === action);
  // To a reader, one that is deleted while another of the same title is added is replaced.
  const text = predicted
    .filter(({ hasSuccessor }) => hasSuccessor)
    .reduce((all, { title }) => all.replaceAll(`${title} is replaced`, `${title} is deleted`), message);
  const spokenOf = ['delete', 'replace'].filter((action) => text.includes(` is ${action}d`));
  const describe = ({ action, address }) => `${action} ${address}`;
  return {
    unsaid: destroyed
      .filter(({ type, address, isCertain }) => isCertain && !harmlessReason(type) && !OF_THE_PEER.test(address))
      .filter((each) => !isNamed(each))
      .map(describe),
    unfounded: [
      ...predicted.filter((each) => !isFound(each)).map(describe),
      ...spokenOf.filter((action) => !destroyed.some((each) => each.action === action)),
    ],
  };
}
