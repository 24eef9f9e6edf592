// What code that serves both clouds needs from aws-cdk-lib, from cdktf, or from the command's own module writer.
import type { IConstruct } from 'constructs';
import { type Finding, refuse, tagged } from '../core/findings';
import type { LockIdentity, StackIdentity } from '../lock/entry';
import type { Terms } from '../model/aws/terms';
import type { Engine } from '../model/resources';
import type { Output } from './output';
import type { Scope } from './scope';

export interface Framework {
  readonly engine: Engine;
  /** How to bring a frozen lock up to date, if not by a synth on the user's machine. */
  readonly staleLockFix?: string;
  /** What users call the network's subnets, if not the members of its construct. */
  readonly terms?: Terms;
  annotate(scope: Scope, finding: Finding): void;
  /** Calls `validate` once the app is complete. The findings that it returns fail the synth. */
  addValidation(scope: Scope, validate: () => readonly Finding[]): void;
  /** The name of the stack that `construct` is, if it is one. */
  stackName(construct: Scope): string | undefined;
  /** Whether `construct` is a nested stack. */
  isNestedStack(construct: Scope): boolean;
  /** The account and the region of a stack, where it has literal ones. */
  environmentOf(stack: Scope): Pick<LockIdentity, 'account' | 'region'>;
  /** A value with tokens in it, as the stack of `scope` will write it. */
  resolve(scope: Scope, value: string): unknown;
  /** Makes text, which may have tokens in it, an output of the stack of `scope`. */
  addOutput(scope: Scope, id: string, text: string): void;
  /** Keeps the resources in `scope` as they were deployed while it was at `formerPaths`, which start at its template. */
  keepIds(scope: Scope, formerPaths: readonly string[]): void;
  /** False for an app that writes to a temporary folder which nobody deploys, as in a unit test. */
  hasOutputFolder(app: Scope): boolean;
  /** Whether a synth that returned `result` made something that can be deployed. */
  isDeployable(app: Scope, result: unknown): boolean;
  /** Where a CLI answers look-ups between runs: whether it has some still to try, and why others have failed. */
  lookupsOf?(app: Scope, result: unknown): { isPending: boolean; failures: string[] };
  /** What a synth that returned `result` has emitted. */
  writtenOutput(app: Scope, result: unknown): Output;
  /** The same during validation, when nothing is written yet, for the part of the app that is synthesized with `scope`. */
  renderedOutput?(scope: Scope): Output;
  /** The last output, where that is kept. */
  earlierOutput?(): Output | undefined;
  /** Deletes whatever a synth that has failed left to be deployed. */
  discardOutput(app: Scope): void;
  /** Calls `write` once the output is in place, and shows the user the lines that it returns. */
  saveLocks(write: () => string[]): void;
}

/** For a framework, which has written its output by then. A CLI shows an app's standard error, and not every annotation. */
export function saveLocksNow(write: () => string[]): void {
  for (const line of write()) process.stderr.write(`cdk-cluster-network: ${line}\n`);
}

/** Each entry point, and what its apps are made with. */
const ENTRY_POINTS = { aws: 'aws-cdk-lib', 'aws-terraform': 'cdktf or cdktn', gce: 'cdktf' } as const;
export type EntryPoint = keyof typeof ENTRY_POINTS;

/** All entry points export the same names, so it is easy to import from the wrong one. */
export function refuseFramework(own: EntryPoint, className: string): never {
  const fix =
    own === 'aws'
      ? 'in one made with cdktf, import it from cdk-cluster-network/gce, or for AWS from cdk-cluster-network/aws-terraform'
      : 'in one made with aws-cdk-lib, import it from cdk-cluster-network/aws';
  return refuse(
    'other-cloud',
    `${className} from cdk-cluster-network/${own} works only in an app made with ${ENTRY_POINTS[own]}`,
    fix,
  );
}

export type Report = (findings: readonly Finding[]) => void;

/** For a framework, whose validations return text. */
export function addNodeValidation({ node }: IConstruct, validate: () => readonly Finding[]): void {
  node.addValidation({ validate: () => validate().map(withId) });
}

export function withId({ id, message }: Pick<Finding, 'id' | 'message'>): string {
  return tagged(message, `cdk-cluster-network:${id}`);
}

export function hasMetadata(root: IConstruct, type: string): boolean {
  return root.node.findAll().some(({ node }) => node.metadata.some((entry) => entry.type === type));
}

/** The stack that deploys `construct`, and the path from that stack to it. */
export function locate(framework: Framework, construct: Scope): Pick<LockIdentity, 'stack' | 'path' | 'nestedStack'> {
  const { scopes } = construct.node;
  const index = scopes.findLastIndex((scope) => framework.stackName(scope) !== undefined);
  if (index < 0) refuse('no-stack', `${construct.node.path} is not in a stack`, 'give it a stack as its scope');
  const inStack = scopes.slice(index + 1);
  const pathOf = (some: readonly Scope[]): string => some.map(({ node }) => node.id).join('/');
  return {
    stack: framework.stackName(scopes[index])!,
    path: pathOf(inStack),
    nestedStack: pathOf(inStack.slice(0, inStack.findLastIndex(framework.isNestedStack) + 1)) || undefined,
  };
}

/** Every top-level stack in `scope`. */
export function stackIdentities(framework: Framework, scope: Scope): StackIdentity[] {
  return scope.node.findAll().flatMap((construct) => {
    const stack = framework.stackName(construct);
    return stack === undefined ? [] : { engine: framework.engine, stack, ...framework.environmentOf(construct) };
  });
}
