// What the mapping from a model to Terraform writes to: a stack of cdktf or cdktn, or a plain module.
import type { Framework } from '../synth/framework';
import type { Scope } from '../synth/scope';

/** A `resource` or a `data` block. */
export interface Block {
  readonly type: string;
  readonly isData?: boolean;
  /** In camel case, as the model has them. An object is a nested block, unless it is `tags` or `labels`. */
  readonly arguments: object;
  readonly lifecycle?: {
    readonly createBeforeDestroy?: boolean;
    readonly ignoreChanges?: string[];
    readonly replaceTriggeredBy?: string[];
    readonly postcondition?: Condition[];
  };
  readonly dependsOn?: readonly Element[];
  /** Such as `aws.west`. */
  readonly provider?: string;
  /** Present if the resource exists, and Terraform must import it. */
  readonly importId?: string;
}

export interface Condition {
  readonly condition: string;
  readonly errorMessage: string;
}

/** A block that has been written. A `TerraformResource` is one. */
export interface Element extends Scope {
  readonly terraformResourceType: string;
  /** Its name, which with its type makes its address. */
  readonly friendlyUniqueId: string;
  /** A token. The name is in snake case. */
  getStringAttribute(name: string): string;
  addOverride(name: string, value: unknown): void;
}

export interface Move {
  readonly from: string;
  readonly to: string;
}

/** What an adopted network needs of the root module. */
export interface TakeOver {
  /** `from` is an address in the root. `to` is the first that `element` had, by cdktf's names. */
  readonly moved: readonly (Move & { readonly element: Element })[];
  /** These leave the state, and stay in the cloud. */
  readonly forgotten: readonly string[];
  /** A file of HCL that belongs in the root module. */
  readonly keptFile?: string;
  /** Whether the network's own module is the root. */
  readonly isRoot?: boolean;
}

export interface TerraformFramework extends Framework {
  /** The scope with this ID in `parent`, which is made if there is none. */
  childOf(parent: Scope, id: string): Scope;
  addBlock(scope: Scope, id: string, block: Block): Element;
  /** Returns the token of a local value. `id` is in snake case. */
  addLocal(owner: Element, id: string, value: string): string;
  /** Fails a plan in which the condition is false. It is written on an output, which adds nothing to the plan's resources. */
  addPrecondition(owner: Element, id: string, condition: Condition): void;
  takeOver(scope: Scope, blocks: TakeOver): void;
  /** A token for Terraform's function of this name. */
  cidrSubnet(range: string, bits: number, index: number): string;
  /** The settings of a provider in the stack of `scope`, in camel case. Any of them may be a token. */
  providerOf(scope: Scope, provider: string): object | undefined;
}

/** Whether an argument's keys are the user's, and so not the names of further arguments. */
export function isMap(name: string): boolean {
  return name === 'tags' || name === 'labels';
}

/** Arguments as Terraform's JSON has them. */
export function inSnakeCase(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(inSnakeCase);
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(
    Object.entries(value)
      .filter(([, field]) => field !== undefined)
      .map(([name, field]) => [snakeCase(name), isMap(name) ? field : inSnakeCase(field)]),
  );
}

export function snakeCase(name: string): string {
  return name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
}

/** A user's text, with whatever Terraform would evaluate in it escaped. Tokens stay as they are. */
export function literal(text: string): string {
  return text.replace(/([$%])\{(?!TfToken\[)/g, '$1$1{');
}
