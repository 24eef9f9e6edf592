// A plain Terraform module, as a framework that a network can be emitted to.
import { definedOnly, groupBy } from '../core/collections';
import { type Finding, refuse, refuseAll } from '../core/findings';
import type { Cloud } from '../layout/types';
import type { Terms } from '../model/aws/terms';
import type { Output } from '../synth/output';
import type { Scope } from '../synth/scope';
import { movedBlocks } from '../terraform/addresses';
import { type Block, inSnakeCase, literal, type TakeOver, type TerraformFramework } from '../terraform/framework';
import { moduleOutput } from './output';
import { requiredProviders } from './provider-versions';
import { expression, resolve } from './tokens';
import { BlockNode, blocksIn, TreeNode } from './tree';

export interface Variable {
  readonly type: string;
  readonly description: string;
  readonly default?: unknown;
}

export class ModuleWriter implements TerraformFramework {
  public readonly engine = 'Terraform';
  public readonly findings: { readonly scope: Scope; readonly finding: Finding }[] = [];
  /** The lock judges the module when `synth` returns. */
  public readonly app = Object.assign(new TreeNode(undefined, ''), { synth: () => this.text() });
  /** Set by `synth`. The command calls it once the module is written, so that the lock is never ahead of the module. */
  public writeLocks = (): string[] => [];
  /** Present if the network is adopted. */
  public adopted?: TakeOver;
  private readonly stack: TreeNode;
  private readonly variables: Record<string, Variable> = {};
  private readonly outputs: Record<string, { value: unknown }> = {};
  private readonly validations: (() => readonly Finding[])[] = [];
  private readonly moves: (() => object[])[] = [];

  constructor(
    private readonly cloud: Cloud,
    stackName: string,
    private readonly header: string,
    /** The text of the module that this one overwrites. */
    private readonly current: string | undefined,
    public readonly staleLockFix: string,
    public readonly terms?: Terms,
  ) {
    this.stack = new TreeNode(this.app, stackName);
  }

  /** A new scope, at a path in the stack. */
  public scopeAt(path: string): TreeNode {
    const ids = path.split('/');
    return new TreeNode(
      ids.slice(0, -1).reduce((parent, id) => this.childOf(parent, id), this.stack),
      ids.at(-1)!,
    );
  }

  /** Returns its token. */
  public addVariable(name: string, variable: Variable): string {
    if (Object.hasOwn(this.variables, name) && this.variables[name].type !== variable.type)
      refuse('duplicate', `the module has a variable "${name}" already`, `give var.${name} another name`);
    this.variables[name] = variable;
    return expression(`var.${name}`);
  }

  /** A value that is undefined gives no output. */
  public addOutputs(values: Readonly<Record<string, unknown>>): void {
    for (const [name, value] of Object.entries(definedOnly(values))) this.outputs[name] = { value };
  }

  public addOutput(_: Scope, id: string, text: string): void {
    this.addOutputs({ [id]: literal(text) });
  }

  public annotate(scope: Scope, finding: Finding): void {
    this.findings.push({ scope, finding });
  }

  public addValidation(_: Scope, validate: () => readonly Finding[]): void {
    this.validations.push(validate);
  }

  public stackName(scope: Scope): string | undefined {
    return scope === this.stack ? this.stack.id : undefined;
  }

  public keepIds(scope: TreeNode, formerPaths: readonly string[]): void {
    const resources = (): BlockNode[] => blocksIn(scope).filter(({ block }) => !block.isData);
    this.moves.push(() => movedBlocks(scope, [...formerPaths, scope.pathInStack], resources()));
  }

  public takeOver(_: Scope, blocks: TakeOver): void {
    this.adopted = blocks;
  }

  public childOf(parent: TreeNode, id: string): TreeNode {
    return parent.tryFindChild(id) ?? new TreeNode(parent, id);
  }

  public addBlock(scope: TreeNode, id: string, block: Block): BlockNode {
    return new BlockNode(scope, id, block);
  }

  public writtenOutput(_: Scope, text: unknown): Output {
    return moduleOutput(this.stack, JSON.parse(text as string));
  }

  public earlierOutput(): Output | undefined {
    // This parser gets past a merge conflict.
    const { parse }: typeof import('jsonc-parser') = require('jsonc-parser');
    return this.current === undefined ? undefined : moduleOutput(this.stack, parse(this.current));
  }

  public saveLocks(write: () => string[]): void {
    this.writeLocks = write;
  }

  public readonly resolve = (_: Scope, value: string): string => resolve(value);
  public readonly cidrSubnet = (...values: [string, number, number]): string =>
    expression(`cidrsubnet(${values.join(', ')})`);
  public readonly isNestedStack = (): boolean => false;
  public readonly hasOutputFolder = (): boolean => true;
  public readonly isDeployable = (): boolean => true;
  // Nothing is written until the lock has judged the module.
  public readonly discardOutput = (): void => undefined;
  // The root module has the provider.
  public readonly environmentOf = (): object => ({});
  public readonly providerOf = (): undefined => undefined;

  private text(): string {
    const errors = [
      ...this.validations.flatMap((validate) => validate()),
      ...this.findings.flatMap(({ finding }) => (finding.severity === 'error' ? finding : [])),
    ];
    if (errors.length > 0) refuseAll(errors);

    const blocks = blocksIn(this.app);
    const sections = {
      variable: this.variables,
      data: byAddress(blocks.filter(({ block }) => block.isData)),
      resource: byAddress(blocks.filter(({ block }) => !block.isData)),
      moved: this.moves.flatMap((moves) => moves()),
      output: this.outputs,
    };
    const module = {
      '//': this.header,
      terraform: {
        required_version: '>= 1.5',
        required_providers: requiredProviders(
          this.cloud,
          blocks.map(({ block }) => block),
        ),
      },
      ...Object.fromEntries(Object.entries(sections).filter(([, section]) => Object.keys(section).length > 0)),
    };
    return `${resolve(JSON.stringify(module, undefined, 2))}\n`;
  }
}

function byAddress(blocks: readonly BlockNode[]): object {
  const bodyOf = ({ block: { arguments: values, lifecycle, dependsOn }, overrides }: BlockNode): object => ({
    ...(inSnakeCase({
      ...values,
      lifecycle,
      dependsOn: (dependsOn as BlockNode[] | undefined)?.map(({ address }) => address),
    }) as object),
    ...overrides,
  });
  return Object.fromEntries(
    [...groupBy(blocks, ({ block }) => block.type)].map(([type, own]) => [
      type,
      Object.fromEntries(own.map((each) => [each.friendlyUniqueId, bodyOf(each)])),
    ]),
  );
}
