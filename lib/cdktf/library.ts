// cdktn continues cdktf, with the same classes. Those of one do not work in a stack of the other, so nothing in this
// folder imports either: each function is given the library that the user's app is made with.
import type * as cdktf from 'cdktf';
import type { IConstruct } from 'constructs';

export type Library = typeof cdktf;

const LOADERS: readonly (() => Library | undefined)[] = [
  () => {
    // A bundler lets a package be missing only if its `require` is inside a `try`.
    try {
      return require('cdktf');
    } catch (error) {
      return ifMissing(error);
    }
  },
  () => {
    try {
      return require('cdktn');
    } catch (error) {
      return ifMissing(error);
    }
  },
];

function ifMissing(error: unknown): undefined {
  if ((error as NodeJS.ErrnoException).code === 'MODULE_NOT_FOUND') return undefined;
  throw error;
}

/** Undefined if `scope` is in no app or stack of either library. */
export function libraryOf(scope?: IConstruct): Library | undefined {
  const scopes = scope?.node?.scopes ?? [];
  const find = (owns: (library: Library, construct: IConstruct) => boolean): Library | undefined =>
    LOADERS.find((load) => scopes.some((each) => load() && owns(load()!, each)))?.();
  return (
    find(({ App, TerraformStack }, each) => each instanceof App || each instanceof TerraformStack) ??
    // The app may be from another installed copy.
    find(({ App, TerraformStack }, each) => App.isApp(each) || TerraformStack.isStack(each))
  );
}
