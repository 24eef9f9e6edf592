// Takes a program through a sequence of edits, as a user would.
import { readFileSync, writeFileSync } from 'node:fs';
import { cli } from '../../support/cli';
import { acceptAll, NO_STOP, readStop, STOP } from '../../support/stops';

/**
 * The output for an edit once it is accepted, or undefined if it is refused. Where a refusal offers to release subnets, it
 * does that. `whileStopped` is called between a stop and its acceptance.
 */
export function tryEdit(synth, program, lockFile, whileStopped: any = () => {}) {
  const lock = readFileSync(lockFile, 'utf8');
  for (let attempt = 0; attempt < 2; attempt++) {
    let message;
    try {
      return { ...synth(program, lockFile), stop: NO_STOP };
    } catch (error: any) {
      if (error.name !== 'NetworkError' && !/Validation failed|«/.test(error.message)) throw error;
      ({ message } = error);
    }
    if (message.includes(STOP)) {
      const stop = readStop(message);
      whileStopped(stop);
      acceptAll(stop);
      return { ...synth(program, lockFile), stop };
    }
    const release = /npx cluster-network (lock release .*--subnet.*?)(?: \[|$)/m.exec(message);
    if (!release) break;
    expect(cli(release[1]).err).toBe('');
  }
  writeFileSync(lockFile, lock);
  return undefined;
}
