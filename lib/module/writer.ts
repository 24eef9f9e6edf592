// A plain Terraform module, as a framework that a network can be emitted to.
import { definedOnly, groupBy } from '../core/collections';
import { type Finding, refuse, refuseAll } from '../core/findings';
import type { Body } from '../core/hcl';
import type { Cloud } from '../layout/types';
import type { Terms } from '../model/aws/terms';
import type { Output } from '../synth/output';
import type { Scope } from '../synth/scope';
import { movesAlong } from '../terraform/addresses';
import {
  type Block,
  type Condition,
  type Element,
  inSnakeCase,
  literal,
  type Move,
  snakeCase,
  type TakeOver,
  type TerraformFramework,
} from '../terraform/framework';
import { addressChains, type Chains, checkDistinctAddresses, type Traces } from './addresses';
import { DESCRIPTIONS } from './descriptions';
import type { Format } from './file';
import { jsonIn } from './files';
import { moduleOutput } from './output';
import { requiredProviders } from './provider-versions';
import { expression, resolve } from './tokens';
import { BlockNode, blocksIn, TreeNode } from './tree';

export interface Variable {
  readonly type: string;
  readonly description: string;
  readonly default?: unknown;
}

/** By type, and then by name. */
type Bodies = Readonly<Record<string, Readonly<Record<string, Body>>>>;

/** What main.tf.json has. */
export interface ModuleJson {
  readonly terraform: { readonly required_version: string; readonly required_providers: object };
  readonly variable?: Readonly<Record<string, Variable>>;
  readonly locals?: Body;
  readonly data?: Bodies;
  readonly resource?: Bodies;
  readonly moved?: readonly Move[];
  readonly output?: Readonly<Record<string, OutputBlock>>;
}

interface OutputBlock {
  readonly description?: string;
  readonly value: unknown;
  readonly precondition?: unknown;
}

export interface WriterOptions {
  readonly cloud: Cloud;
  readonly stack: string;
  readonly format: Format;
  readonly traces: Traces;
  readonly staleLockFix: string;
  readonly terms: Terms;
}

export class ModuleWriter implements TerraformFramework {
  public readonly engine = 'Terraform';
  public readonly findings: { readonly scope: Scope; readonly finding: Finding }[] = [];
  /** The lock judges the module when `synth` returns. */
  public readonly app = Object.assign(new TreeNode(undefined, ''), { synth: () => this.toJson() });
  /** Set by `synth`. The command calls it once the module is written, so that the lock is never ahead of the module. */
  public writeLocks = (): string[] => [];
  /** Present if the network is adopted. */
  public adopted?: TakeOver;
  /** In the order in which they were made. */
  public readonly blocks: BlockNode[] = [];
  /** Set by `synth`. */
  public chains: Chains = new Map();
  public readonly staleLockFix: string;
  public readonly terms: Terms;
  private readonly stack: TreeNode;
  private readonly variables: Record<string, Variable> = {};
  private readonly locals: Record<string, string> = {};
  private readonly outputs: Record<string, OutputBlock> = {};
  private readonly validations: (() => readonly Finding[])[] = [];

  constructor(private readonly options: WriterOptions) {
    ({ staleLockFix: this.staleLockFix, terms: this.terms } = options);
    this.stack = new TreeNode(this.app, options.stack);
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

  /** An output for each member that has a value, in snake case. `owner` is the path of a load balancer, or a peer's name. */
  public addOutputs(members: object, owner?: string): void {
    for (const [member, value] of Object.entries(definedOnly(members))) {
      const name = snakeCase(member);
      this.outputs[owner ? nameFor(owner, name) : name] = { description: DESCRIPTIONS[name], value };
    }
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
    scope.formerPaths = formerPaths;
  }

  public takeOver(_: Scope, blocks: TakeOver): void {
    this.adopted = blocks;
  }

  public childOf(parent: TreeNode, id: string): TreeNode {
    return parent.tryFindChild(id) ?? new TreeNode(parent, id);
  }

  public addBlock(scope: TreeNode, id: string, block: Block): BlockNode {
    this.blocks.push(new BlockNode(scope, id, block, this.options.format));
    return this.blocks.at(-1)!;
  }

  public addLocal(owner: Element, id: string, value: string): string {
    const name = nameFor(owner.friendlyUniqueId, id);
    this.locals[name] = value;
    return expression(`local.${name}`);
  }

  public addPrecondition(owner: Element, id: string, condition: Condition): void {
    this.outputs[nameFor(owner.friendlyUniqueId, id)] = {
      description: 'Only holds a condition that each plan checks',
      value: true,
      precondition: inSnakeCase([condition]),
    };
  }

  public writtenOutput(_: Scope, module: unknown): Output {
    return moduleOutput(this.stack, this.chains, module);
  }

  public earlierOutput(): Output | undefined {
    const module = jsonIn(this.options.traces.files);
    return module === undefined ? undefined : moduleOutput(this.stack, this.chains, module);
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

  private toJson(): ModuleJson {
    const errors = [
      ...this.validations.flatMap((validate) => validate()),
      ...this.findings.flatMap(({ finding }) => (finding.severity === 'error' ? finding : [])),
    ];
    if (errors.length > 0) refuseAll(errors);

    const blocks = blocksIn(this.app);
    const resources = blocks.filter(({ block }) => !block.isData);
    checkDistinctAddresses(blocks);
    this.chains = addressChains(resources, this.options.format, this.options.traces);
    const sections = {
      variable: this.variables,
      locals: this.locals,
      data: byAddress(blocks.filter(({ block }) => block.isData)),
      resource: byAddress(resources),
      moved: [...this.chains.values()].flatMap(movesAlong),
      output: this.outputs,
    };
    const module = {
      terraform: {
        required_version: '>= 1.5',
        required_providers: requiredProviders(
          this.options.cloud,
          blocks.map(({ block }) => block),
        ),
      },
      ...Object.fromEntries(Object.entries(sections).filter(([, section]) => Object.keys(section).length > 0)),
    };
    return JSON.parse(resolve(JSON.stringify(module)));
  }
}

/** The name of an output, a variable or a local value. `path` is that of its load balancer, or the name of its block. */
export function nameFor(path: string, what: string): string {
  return `${path.replace(/\W/g, '_')}_${what}`;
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
