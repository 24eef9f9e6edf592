// The properties that hold over any sequence of edits, on either cloud. EDIT_SEED and EDIT_RUNS widen the search.
import { readFileSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { scratch, withEnv } from '../../support/scratch';
import { stopOf } from '../../support/stops';
import { applyEdit, randomEdits, STARTS } from './random-edits';
import { tryEdit } from './walk';

/** `judge` is the oracle, and `resourcesOf` gives what an undo must restore. */
export function checkRandomEdits({ cloud, synth, judge, resourcesOf, runs }) {
  const count = { harmless: 0, stopped: 0, refused: 0 };
  const property = fc.property(fc.constantFrom(...STARTS[cloud]), randomEdits(cloud, 8), (start, edits) => {
    const lockFile = scratch('lock.json');
    let [program, deployed] = [start, synth(start, lockFile)];
    for (const edit of edits) {
      const edited = applyEdit(program, edit);
      const context = JSON.stringify({ program, edit });
      const out = tryEdit(synth, edited, lockFile, (stop) => {
        const again = withEnv({ CI: 'true' }, () => stopOf(() => synth(edited, lockFile)));
        expect([context, again.losses, again.commands]).toEqual([context, stop.losses, stop.commands]);
        const lock = readFileSync(lockFile, 'utf8');
        expect([context, resourcesOf(synth(program, lockFile))]).toEqual([context, resourcesOf(deployed)]);
        expect(readFileSync(lockFile, 'utf8')).not.toContain('"pending"');
        writeFileSync(lockFile, lock);
      });
      count[!out ? 'refused' : out.stop.ids.length > 0 ? 'stopped' : 'harmless']++;
      if (!out) continue;

      const { failures, losses, traffic } = judge(deployed, out);
      const { ids } = out.stop;
      // What is cut along with a resource is said under that resource's id. What is let in is always said by itself.
      const unsaid = [...losses, ...traffic.filter((id) => id === 'traffic-opened' || ids.length === 0)].filter(
        (id) => !ids.includes(id),
      );
      const needless = losses.length + traffic.length === 0 ? out.stop.losses : [];
      expect({ context, failures, unsaid, needless }).toEqual({ context, failures: [], unsaid: [], needless: [] });

      const settled = withEnv({ CI: 'true' }, () => synth(edited, lockFile));
      expect([context, resourcesOf(settled)]).toEqual([context, resourcesOf(out)]);
      [program, deployed] = [edited, out];
    }
  });
  fc.assert(property, {
    seed: Number(process.env.EDIT_SEED ?? 13),
    numRuns: Number(process.env.EDIT_RUNS ?? runs),
    endOnFailure: true,
    includeErrorInReport: true,
  });
  if (process.env.EDIT_RUNS) console.log(count);
  expect(Math.min(...Object.values(count))).toBeGreaterThan(runs / 2);
}
