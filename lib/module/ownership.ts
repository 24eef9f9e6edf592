// A module's addresses and ranges come from one entry of the lock. These refuse a run that would take them from another.
import { refuse } from '../core/findings';
import { shellWord } from '../lock/entries';
import { readLock } from '../synth/lock-file';

/** Says that the file may be overwritten. */
export const HEADER =
  'Written by `cluster-network terraform`. Edit its input and run it again, since it overwrites this file.';

/** `stack` is undefined if the module has no lock. */
export function headerFor(stack?: string): string {
  return stack === undefined ? HEADER : `${HEADER} The lock knows it as stack ${stack}.`;
}

/** `current` is the module that would be overwritten. Its folder stands for a state, whatever the input is called now. */
export function checkSameStack(lockFile: string | undefined, stack: string, current = ''): void {
  const [, earlier] = /The lock knows it as stack (.*)\.",/.exec(current) ?? [];
  if (earlier === undefined) return;
  if (!lockFile) {
    refuse(
      'would-replace',
      'the module was written with a lock file, and this run has none, so it could replace subnets that are in use; ' +
        'give that file in lockFile or --lock. If this is another network, give it an --out of its own',
    );
  }
  if (earlier === stack || !readLock(lockFile).some((entry) => entry.stack === earlier)) return;
  refuse(
    'would-replace',
    `the module was written for stack "${earlier}" of lock file ${lockFile}, and this input is stack "${stack}". Planning it anew could ` +
      'replace subnets that are in use. If this is another network, give it an --out of its own. ' +
      `Otherwise carry the entry over: npx cluster-network lock move ${shellWord(lockFile)} --stack ${shellWord(earlier)} --to ${shellWord(stack)}`,
  );
}

/** `moved` blocks for a network that is new to the lock would start from addresses that no state has. */
export function checkLocked(lockFile: string, stack: string): void {
  const entries = readLock(lockFile);
  if (entries.length === 0 || entries.some((entry) => entry.stack === stack || entry.adopted?.unclaimed)) return;
  const choices = entries.map((entry) => `  stack: ${entry.stack}, id: ${entry.path}   (${entry.clusterName})`);
  refuse(
    'unknown-network',
    `--moved is for a network that is deployed, and lock file ${lockFile} has no stack "${stack}"; give the file one of these:\n${choices.join('\n')}`,
  );
}
