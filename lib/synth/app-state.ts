import type { Scope } from './scope';

/**
 * Makes a function that returns one value for each app, created on first use.
 *
 * The value is kept on the app, under a global symbol made from `name`. Every stage of the app therefore sees it, and so
 * does a second installed copy of this package. If the shape of a value changes, give it a new name.
 */
export function appState<T>(name: string, create: () => T): (scope: Scope) => T {
  const key = Symbol.for(`cdk-cluster-network.${name}`);
  return ({ node: { root } }) => {
    if (!(key in root)) Object.defineProperty(root, key, { value: create() });
    return Reflect.get(root, key);
  };
}

/**
 * A value that is worked out once for all the validations of a synth, so that each further network costs the same. No
 * framework says when a synth starts, so a new one is known by an `asker` that comes again.
 */
export class PerSynth<T> {
  private askers = new Set<unknown>();
  private value?: T;

  public get(asker: unknown, compute: () => T): T {
    if (this.askers.has(asker)) this.reset();
    this.askers.add(asker);
    return (this.value ??= compute());
  }

  public reset(): void {
    [this.askers, this.value] = [new Set(), undefined];
  }
}

/** The path of a construct and the id of a finding, for each that a network has reported there, or that is waived there. */
export const reportedIn = appState('reported-findings', () => new Set<string>());
