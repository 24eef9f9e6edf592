// A seam: neither framework has a hook that runs only once every stack has passed validation, so this wraps
// `app.synth`. test/structure/seams.test.ts fails if a framework stops calling it.
import type { IConstruct } from 'constructs';

/** Calls `action` with the result of each `app.synth()` that returns. */
export function afterSynth(app: IConstruct, action: (result: unknown) => void): void {
  const { synth } = app as IConstruct & { synth(...options: unknown[]): unknown };
  Object.assign(app, {
    synth(...options: unknown[]) {
      const result = synth.apply(app, options);
      action(result);
      return result;
    },
  });
}
