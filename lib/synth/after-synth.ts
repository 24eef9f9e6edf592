// A seam: neither framework has a hook that runs only once every stack has passed validation, so this wraps
// `app.synth`. test/structure/seams.test.ts fails if a framework stops calling it.
import type { Scope } from './scope';

/**
 * Calls `action` with the result of each `app.synth()` that returns, and `onError` if either of the two throws. The
 * function that it returns tells whether a synth is running.
 */
export function afterSynth(app: Scope, action: (result: unknown) => void, onError: () => void): () => boolean {
  const { synth } = app as Scope & { synth(...options: unknown[]): unknown };
  let running = false;
  Object.assign(app, {
    synth(...options: unknown[]) {
      running = true;
      try {
        const result = synth.apply(app, options);
        action(result);
        return result;
      } catch (error) {
        onError();
        throw error;
      } finally {
        running = false;
      }
    },
  });
  return () => running;
}
