/** What shared code needs of a construct. The command, which runs with no framework, has a small tree of its own. */
export interface Scope {
  readonly node: {
    readonly id: string;
    readonly path: string;
    readonly root: Scope;
    /** From the root down to this one. */
    readonly scopes: readonly Scope[];
    tryFindChild(id: string): Scope | undefined;
    /** This one, and everything in it. */
    findAll(): Scope[];
  };
}
