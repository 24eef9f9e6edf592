// What code that serves both clouds needs from aws-cdk-lib or cdktf.
import type { IConstruct } from 'constructs';
import { checkWaivers, type Finding, refuse, type Waivers, withoutWaived } from '../core/findings';
import type { Cloud } from '../layout/types';
import type { LockIdentity } from '../lock/entry';
import type { StackIdentity } from '../lock/renames';

export interface Framework {
  readonly cloud: Cloud;
  /** Whether `construct` is an app or a stack of this framework. */
  owns(construct: IConstruct): boolean;
  annotate(scope: IConstruct, finding: Finding): void;
  /** The name of the stack that `construct` is, if it is one. */
  stackName(construct: IConstruct): string | undefined;
  /** Whether `construct` is a nested stack. */
  isNestedStack(construct: IConstruct): boolean;
  /** The account and the region of a stack, where it has literal ones. */
  environmentOf(stack: IConstruct): Pick<LockIdentity, 'account' | 'region'>;
  /** A value with tokens in it, as the stack of `scope` will write it. */
  resolve(scope: IConstruct, value: string): unknown;
  /** Keeps the resources in `scope` as they were deployed while it was at `formerPaths`, which start at its template. */
  keepIds(scope: IConstruct, formerPaths: readonly string[]): void;
  /** False for an app that writes to a temporary folder which nobody deploys, as in a unit test. */
  hasOutputFolder(app: IConstruct): boolean;
  /** Whether a synth that returned `result` made something that can be deployed. */
  isDeployable(app: IConstruct, result: unknown): boolean;
}

const FRAMEWORK_NAMES: Readonly<Record<Cloud, string>> = { aws: 'aws-cdk-lib', gce: 'cdktf' };

/** Both entry points export the same names, so it is easy to import from the wrong one. */
export function checkFramework(framework: Framework, scope: IConstruct, className: string): void {
  if (scope?.node?.scopes.some(framework.owns)) return;
  const [own, other] = framework.cloud === 'aws' ? (['aws', 'gce'] as const) : (['gce', 'aws'] as const);
  refuse(
    'other-cloud',
    `${className} from cdk-cluster-network/${own} works only in an app made with ${FRAMEWORK_NAMES[own]}; ` +
      `in one made with ${FRAMEWORK_NAMES[other]}, import it from cdk-cluster-network/${other}`,
  );
}

export type Report = (findings: readonly Finding[]) => void;

/** Makes a function that annotates `scope` with the findings that are not waived. */
export function reporter(framework: Framework, scope: IConstruct, waivers: Waivers | undefined): Report {
  checkWaivers(waivers);
  return (findings) => withoutWaived(findings, waivers).forEach((finding) => framework.annotate(scope, finding));
}

export function withId({ id, message }: Pick<Finding, 'id' | 'message'>): string {
  return `${message} [cdk-cluster-network:${id}]`;
}

export function hasMetadata(root: IConstruct, type: string): boolean {
  return root.node.findAll().some(({ node }) => node.metadata.some((entry) => entry.type === type));
}

/** The stack that deploys `construct`, and the path from that stack to it. */
export function locate(
  framework: Framework,
  construct: IConstruct,
): Pick<LockIdentity, 'stack' | 'path' | 'nestedStack'> {
  const { scopes } = construct.node;
  const index = scopes.findLastIndex((scope) => framework.stackName(scope) !== undefined);
  if (index < 0) refuse('no-stack', `${construct.node.path} is not in a stack; give it a stack as its scope`);
  const inStack = scopes.slice(index + 1);
  const pathOf = (some: readonly IConstruct[]): string => some.map(({ node }) => node.id).join('/');
  return {
    stack: framework.stackName(scopes[index])!,
    path: pathOf(inStack),
    nestedStack: pathOf(inStack.slice(0, inStack.findLastIndex(framework.isNestedStack) + 1)) || undefined,
  };
}

/** Every top-level stack in `scope`. */
export function stackIdentities(framework: Framework, scope: IConstruct): StackIdentity[] {
  return scope.node.findAll().flatMap((construct) => {
    const stack = framework.stackName(construct);
    return stack === undefined ? [] : { cloud: framework.cloud, stack, ...framework.environmentOf(construct) };
  });
}
