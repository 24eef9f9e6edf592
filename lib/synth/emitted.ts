import type { Ref, ResourceBase } from '../model/resources';

/** For each kind of resource, the function that makes its construct. `Made` maps a kind to the type of that construct. */
export type Emitters<Resource extends ResourceBase, Made extends Record<Resource['kind'], unknown>, Context> = {
  readonly [Kind in Resource['kind']]: (resource: Extract<Resource, { kind: Kind }>, context: Context) => Made[Kind];
};

/** The constructs that have been made for one network's resources, by key. */
export class Emitted<Made> {
  private readonly constructs = new Map<string, unknown>();

  public set(key: string, construct: Made[keyof Made]): void {
    this.constructs.set(key, construct);
  }

  public keys(): string[] {
    return [...this.constructs.keys()];
  }

  public find(key: string): Made[keyof Made] | undefined {
    return this.constructs.get(key) as Made[keyof Made] | undefined;
  }

  public get<Kind extends keyof Made & string>({ ref }: Ref<Kind>): Made[Kind] {
    if (!this.constructs.has(ref)) throw new Error(`${ref} is referred to before it is emitted`);
    return this.constructs.get(ref) as Made[Kind];
  }
}
