// Each module's folder belongs to one Terraform state. These stop a run that would put another network, or another plan, in it.
import { existsSync } from 'node:fs';
import { refuse } from '../core/findings';
import { shellWord } from '../lock/entries';
import { targetOf } from '../synth/files';
import { readLock } from '../synth/lock-file';
import type { Origin } from './header';

/** `earlier` is the origin of the module in `file`, which this run would overwrite. */
export function checkSameOrigin(file: string, earlier: Origin, now: Origin): void {
  const { lockFile, stack } = now;
  const isOther = (a?: string, b?: string): boolean => a !== undefined && (!b || targetOf(a) !== targetOf(b));
  const isIn = (lock: string, name = earlier.stack): boolean =>
    readLock(lock).entries.some((entry) => entry.stack === name);
  const stop = (why: string, fix: string): never => refuseOverwrite(file, why, fix);
  const startOver = howToStartOver(file);

  if (isOther(earlier.input, now.input) && existsSync(earlier.input!))
    stop(`was written from ${earlier.input}`, startOver);
  if (earlier.stack === undefined) return;
  if (!lockFile) stop('was written with a lock, and lockFile is now false', `Otherwise keep the lock. ${startOver}`);
  if (isOther(earlier.lockFile, lockFile) && isIn(earlier.lockFile!))
    stop(
      `was written with lock file ${earlier.lockFile}, and this run has ${lockFile}`,
      'Otherwise give lockFile the path of the first',
    );
  if (!existsSync(lockFile!))
    stop(
      `was written with a lock, and ${lockFile} does not exist`,
      `Otherwise correct lockFile, or restore the lock from version control. ${startOver}`,
    );
  if (earlier.stack !== stack && isIn(lockFile!))
    stop(
      `was written for stack "${earlier.stack}" of lock file ${lockFile}, and this input is stack "${stack}"`,
      isIn(lockFile!, stack)
        ? 'The lock has both, so check -f and --out'
        : `Otherwise carry the entry over: npx cluster-network lock move ${shellWord(lockFile!)} --stack ${shellWord(earlier.stack)} --to ${shellWord(stack!)}`,
    );
}

export function refuseLostEntry(file: string, lockFile: string, stack: string): never {
  return refuseOverwrite(
    file,
    `would change, and lock file ${lockFile} no longer has stack "${stack}"`,
    `Otherwise restore the lock from version control. ${howToStartOver(file)}`,
  );
}

function refuseOverwrite(file: string, why: string, fix: string): never {
  return refuse(
    'would-replace',
    `${file} ${why}, so this run could replace subnets that are in use`,
    `If this is another network, give it an --out of its own. ${fix}`,
  );
}

function howToStartOver(file: string): string {
  return `To start over, delete ${file}, and read the next plan before you apply it`;
}

/** `moved` blocks for a network that is new to the lock would start from addresses that no state has. */
export function checkLocked(lockFile: string, stack: string): void {
  const { entries } = readLock(lockFile);
  if (entries.length === 0 || entries.some((entry) => entry.stack === stack || entry.adopted?.unclaimed)) return;
  const choices = entries.map((entry) => `  stack: ${entry.stack}, id: ${entry.path}   (${entry.clusterName})`);
  refuse(
    'unknown-network',
    `--moved is for a network that is deployed, and lock file ${lockFile} has no stack "${stack}"`,
    `give the file one of these:\n${choices.join('\n')}`,
  );
}

/** The first module of an adopted network needs its `moved` and `import` blocks. The lock on disk has no entry for its stack yet. */
export function checkHandedOver(lockFile: string, stack: string): void {
  if (readLock(lockFile).entries.some((entry) => entry.stack === stack && !entry.adopted?.unclaimed)) return;
  refuse(
    'moved-in-root',
    'this network is adopted, so the root module needs blocks that hand its resources over, or Terraform would make them anew',
    'run this command with --moved > moved.tf in the root module. If you have written those blocks yourself, waive moved-in-root',
  );
}
