// Takes a program through a sequence of edits, as a user would.
import { readFileSync, writeFileSync } from 'node:fs';
import { cli } from '../../support/cli';

/** The output for an edit, or undefined if it is refused. Where a refusal offers to release subnets, it does that. */
export function tryEdit(synth, program, lockFile) {
  const lock = readFileSync(lockFile, 'utf8');
  for (let attempt = 0; attempt < 2; attempt++) {
    try {
      return synth(program, lockFile);
    } catch (error: any) {
      if (error.name !== 'NetworkError' && !/Validation failed|«/.test(error.message)) throw error;
      const release = /npx cluster-network (lock release .*--subnet.*)/.exec(error.message);
      if (!release) break;
      expect(cli(release[1]).err).toBe('');
    }
  }
  writeFileSync(lockFile, lock);
  return undefined;
}
