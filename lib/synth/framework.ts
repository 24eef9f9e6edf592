import type { IConstruct } from 'constructs';
import { type Finding, type Waivers, withoutWaived } from '../core/findings';

/** The little that shared code needs from aws-cdk-lib or cdktf. */
export interface Framework {
  annotate(scope: IConstruct, finding: Finding): void;
  /** The name of the stack that `construct` is, if it is one. */
  stackName(construct: IConstruct): string | undefined;
  /** Whether a synth that returned `result` made something to deploy. */
  accepted(root: IConstruct, result: unknown): boolean;
}

export type Report = (findings: readonly Finding[]) => void;

export function reporter(framework: Framework, scope: IConstruct, waivers: Waivers | undefined): Report {
  withoutWaived([], waivers);
  return (findings) => withoutWaived(findings, waivers).forEach((finding) => framework.annotate(scope, finding));
}

export function withId({ id, message }: Finding): string {
  return `${message} [cdk-cluster-network:${id}]`;
}

export function hasMetadata(root: IConstruct, type: string): boolean {
  return root.node.findAll().some(({ node }) => node.metadata.some((entry) => entry.type === type));
}

/** The stack that deploys `construct`, and the path from there. */
export function locate(framework: Framework, construct: IConstruct): { stack: string; path: string } {
  const { scopes } = construct.node;
  const index = scopes.findLastIndex((scope) => framework.stackName(scope) !== undefined);
  return {
    stack: framework.stackName(scopes[index])!,
    path: scopes
      .slice(index + 1)
      .map(({ node }) => node.id)
      .join('/'),
  };
}

/** One value for each app, made on first use. */
export function perApp<T>(create: (root: IConstruct) => T): (scope: IConstruct) => T {
  const values = new WeakMap<IConstruct, T>();
  return ({ node: { root } }) => {
    if (!values.has(root)) values.set(root, create(root));
    return values.get(root)!;
  };
}
