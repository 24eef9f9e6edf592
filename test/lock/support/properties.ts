// The properties that hold over any sequence of edits, on either cloud. EDIT_SEED and EDIT_RUNS widen the search.
import { readFileSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { scratch, withEnv } from '../../support/scratch';
import { stopOf } from '../../support/stops';
import { AGREED, type Destroyed, disagreements, entriesIn } from './agreement';
import { ALWAYS_REFUSED, FULL, STARTS } from './editable-props';
import { applyEdit, editsByProp, randomEdits, startFor } from './random-edits';
import { tryEdit } from './walk';

interface Engine {
  cloud: string;
  synth(program, lockFile): any;
  /** What an undo must restore. */
  resourcesOf(output): unknown;
  /** What an outside tool finds between two outputs. Terraform needs a state for that, so its check is an end-to-end test. */
  destroyed?(before, after): Destroyed[];
}

const firstSynths = new Map<object, { output: unknown; lock: string }>();

/** Many walks have one start, so it is synthesized once. */
function firstSynth(synth, start, lockFile) {
  if (!firstSynths.has(start))
    firstSynths.set(start, { output: synth(start, lockFile), lock: readFileSync(lockFile, 'utf8') });
  const { output, lock } = firstSynths.get(start)!;
  writeFileSync(lockFile, lock);
  return output;
}

/** Makes each edit that is not refused, and returns what became of each. */
function walk({ synth, resourcesOf, destroyed }: Engine, start, edits, { checksReruns }) {
  const lockFile = scratch('lock.json');
  let [program, deployed] = [start, firstSynth(synth, start, lockFile)];
  return edits.map((edit) => {
    const edited = applyEdit(program, edit);
    const context = JSON.stringify({ program, edit });
    const entries = entriesIn(lockFile);
    const out = tryEdit(synth, edited, lockFile, (stop) => {
      if (!checksReruns) return;
      const again = withEnv({ CI: 'true' }, () => stopOf(() => synth(edited, lockFile)));
      expect([context, again.losses, again.commands]).toEqual([context, stop.losses, stop.commands]);
      const lock = readFileSync(lockFile, 'utf8');
      expect([context, resourcesOf(synth(program, lockFile))]).toEqual([context, resourcesOf(deployed)]);
      expect(readFileSync(lockFile, 'utf8')).not.toContain('"pending"');
      writeFileSync(lockFile, lock);
    });
    if (!out) return 'refused';

    if (destroyed) {
      const said = { context, stop: out.stop.losses };
      const found = disagreements(destroyed(deployed, out), out.stop, entries, entriesIn(lockFile));
      expect({ ...said, ...found }).toEqual({ ...said, ...AGREED });
    }
    if (checksReruns) {
      const settled = withEnv({ CI: 'true' }, () => synth(edited, lockFile));
      expect([context, resourcesOf(settled)]).toEqual([context, resourcesOf(out)]);
    }
    [program, deployed] = [edited, out];
    return out.stop.ids.length > 0 ? 'stopped' : 'harmless';
  });
}

export function checkRandomEdits(engine: Engine, runs) {
  const { cloud } = engine;
  const count = { harmless: 0, stopped: 0, refused: 0 };
  const starts = fc.constantFrom(...STARTS[cloud], FULL[cloud]);
  const property = fc.property(starts, randomEdits(cloud, 8), (start, edits) => {
    for (const outcome of walk(engine, start, edits, { checksReruns: true })) count[outcome]++;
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

/** Random edits may miss a prop, so this takes each through all of its values. */
export function testEachProp(engine: Engine) {
  test.each(editsByProp(engine.cloud))('each value of %s', (prop, edits) => {
    const start = startFor(engine.cloud, prop);
    const outcomes = walk(engine, start, edits, { checksReruns: false });
    // A prop that is always refused proves nothing. Its last value is the default, which may be no edit at all.
    const isAlwaysRefused = outcomes.slice(0, -1).every((outcome) => outcome === 'refused');
    expect(isAlwaysRefused).toBe(ALWAYS_REFUSED[engine.cloud].includes(prop));
  });
}
