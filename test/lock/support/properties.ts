// The properties that hold over any sequence of edits, on either cloud. EDIT_SEED and EDIT_RUNS widen the search.
import { readFileSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { scratch, withEnv } from '../../support/scratch';
import { accept } from './programs';
import { applyEdit, randomEdits, STARTS } from './random-edits';
import { tryEdit } from './walk';

const ABOUT_AN_EDIT = /-(removed|changed)$/;
const aboutEdits = ({ ids }) => ids.filter((id) => ABOUT_AN_EDIT.test(id)).sort();

/** `judge` is the oracle, and `resourcesOf` gives what an undo must restore. */
export function checkRandomEdits({ cloud, synth, judge, resourcesOf, runs }) {
  const count = { harmless: 0, warned: 0, refused: 0, undone: 0 };
  const property = fc.property(fc.constantFrom(...STARTS[cloud]), randomEdits(cloud, 8), (start, edits) => {
    const lockFile = scratch('lock.json');
    let [program, deployed] = [start, synth(start, lockFile)];
    for (const edit of edits) {
      const edited = applyEdit(program, edit);
      const out = tryEdit(synth, edited, lockFile);
      if (!out) {
        count.refused++;
        continue;
      }
      const { failures, warnings } = judge(deployed, out);
      const context = JSON.stringify({ program, edit });
      expect({ context, failures, unsaid: warnings.filter((id) => !out.ids.includes(id)) }).toEqual({
        context,
        failures: [],
        unsaid: [],
      });
      count[aboutEdits(out).length > 0 ? 'warned' : 'harmless']++;

      if (aboutEdits(out).length > 0) {
        const again = withEnv({ CI: 'true' }, () => synth(edited, lockFile));
        expect([aboutEdits(again), resourcesOf(again)]).toEqual([aboutEdits(out), resourcesOf(out)]);

        const lock = readFileSync(lockFile, 'utf8');
        // An undo is refused if the edit also did what can never be taken back, such as turning IPv6 on.
        const undone = unlessItWouldReplace(() => synth(program, lockFile));
        if (undone) {
          count.undone++;
          expect(resourcesOf(undone)).toEqual(resourcesOf(deployed));
          // An edit that destroys nothing counts as deployed, and utility subnets that it adds have an entry of their own.
          // So the undo of either is a removal, and is said.
          const addsUtility = edited.utility && (!program.utility || program.utility.apart !== edited.utility.apart);
          if (aboutEdits(out).some((id) => id !== 'selection-changed'))
            expect([...new Set(aboutEdits(undone))]).toEqual(addsUtility ? ['network-removed'] : []);
        }
        writeFileSync(lockFile, lock);
        accept(lockFile);
      }
      const settled = synth(edited, lockFile);
      expect([aboutEdits(settled), resourcesOf(settled)]).toEqual([[], resourcesOf(out)]);
      [program, deployed] = [edited, settled];
    }
  });
  fc.assert(property, {
    seed: Number(process.env.EDIT_SEED ?? 13),
    numRuns: Number(process.env.EDIT_RUNS ?? runs),
    endOnFailure: true,
  });
  if (process.env.EDIT_RUNS) console.log(count);
  expect(Math.min(...Object.values(count))).toBeGreaterThan(runs / 2);
  expect(count.undone).toBeGreaterThan(0.8 * count.warned);
}

function unlessItWouldReplace(action) {
  try {
    return action();
  } catch (error: any) {
    if (error.id === 'would-replace') return undefined;
    throw error;
  }
}
