// What a file leaves open, and a reader may be told to take for granted.

/** The values that the user gives for parameters and variables. Undefined means one that is known only to the stack. */
export type Parameters = ReadonlyMap<string, string | undefined>;

export interface Assumption {
  /** Unique among the files that are read together. */
  readonly key: string;
  /** That a parameter has its default, that a condition is true, or that a list in a plan has all of a resource's instances. */
  readonly kind: 'default' | 'condition' | 'list';
  readonly name: string;
}

/** How to read a file. A value that is neither given nor assumed is unknown. */
export interface Reading {
  readonly parameters?: Parameters;
  assume(assumption: Assumption): boolean;
}

export const AS_WRITTEN: Reading = { assume: () => false };
