// A minimal construct tree, for the command, which has no CDK.
import { refuse } from '../core/findings';
import { quote } from '../core/input';
import type { Scope } from '../synth/scope';
import { nameAt, pathsOf } from '../terraform/addresses';
import type { Block, Element } from '../terraform/framework';
import type { Format } from './file';
import { readableName } from './readable-names';
import { expression } from './tokens';

/** It is its own `node`. */
export class TreeNode implements Scope {
  public readonly node = this;
  public readonly scopes: readonly TreeNode[];
  /** True for a network or its utility subnets. A module has one network, so a readable name need not say which. */
  public isNetwork = false;
  /** Where it was before each `lock move`, the oldest first. */
  public formerPaths?: readonly string[];
  private readonly children = new Map<string, TreeNode>();

  constructor(
    parent: TreeNode | undefined,
    public readonly id: string,
  ) {
    this.scopes = [...(parent?.scopes ?? []), this];
    if (parent?.children.has(id))
      refuse('duplicate', `two things would both be called ${quote(this.pathInStack)}`, 'give one of them another ID');
    parent?.children.set(id, this);
  }

  public get root(): TreeNode {
    return this.scopes[0];
  }

  public get path(): string {
    return this.scopes
      .slice(1)
      .map(({ id }) => id)
      .join('/');
  }

  /** The root's one child is the stack. */
  public get pathInStack(): string {
    return this.scopes
      .slice(2)
      .map(({ id }) => id)
      .join('/');
  }

  public tryFindChild(id: string): TreeNode | undefined {
    return this.children.get(id);
  }

  public findAll(): TreeNode[] {
    return [this, ...[...this.children.values()].flatMap((child) => child.findAll())];
  }
}

export class BlockNode extends TreeNode implements Element {
  public readonly readableName: string;
  public readonly friendlyUniqueId: string;
  /** Further fields of the block, as Terraform's JSON has them. */
  public readonly overrides: Record<string, unknown> = {};

  constructor(
    parent: TreeNode,
    id: string,
    public readonly block: Block,
    format: Format,
  ) {
    super(parent, id);
    const start = Math.max(2, this.scopes.findLastIndex(({ isNetwork }) => isNetwork) + 1);
    this.readableName = readableName(this.scopes.slice(start).map((scope) => scope.id));
    this.friendlyUniqueId = format === 'hcl' ? this.readableName : nameAt(this.pathInStack);
  }

  /** Every path that it has had, up to its own. */
  public get paths(): string[] {
    const owner = this.scopes.findLast(({ formerPaths }) => formerPaths);
    return owner ? pathsOf(this, owner, [...owner.formerPaths!, owner.pathInStack]) : [this.pathInStack];
  }

  public get terraformResourceType(): string {
    return this.block.type;
  }

  public get address(): string {
    return `${this.block.isData ? 'data.' : ''}${this.block.type}.${this.friendlyUniqueId}`;
  }

  public getStringAttribute(name: string): string {
    return expression(`${this.address}.${name}`);
  }

  public addOverride(name: string, value: unknown): void {
    this.overrides[name] = value;
  }
}

export function blocksIn(scope: Scope): BlockNode[] {
  return scope.node.findAll().filter((node) => node instanceof BlockNode);
}
