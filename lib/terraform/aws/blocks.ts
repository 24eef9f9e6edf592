// What the emitters of AWS's blocks have in common.
import type { NetworkModel } from '../../model/aws/network';
import type { AwsResource, TagMap } from '../../model/aws/resources';
import type { Scope } from '../../synth/scope';
import type { BlockEmitters, Context } from '../emit';
import { type Block, type Element, literal } from '../framework';
import type { FlowLogOptions, TargetOptions } from './props';

/** What users give that the model has no field for, since each engine takes it in its own form. */
export interface UserValues {
  readonly flowLogs?: FlowLogOptions;
  readonly target?: TargetOptions;
  /** See `Destination`. */
  readonly common?: object;
}

interface AwsDestination extends UserValues {
  /** The network, with the part that is being emitted. */
  readonly model: NetworkModel;
  /** The `ClusterNetwork`, which holds the VPC's gateways, whichever part adds them. */
  readonly networkScope: Scope;
  readonly region?: string;
  /** The user's. */
  readonly tags?: TagMap;
}

export type AwsContext = Context & AwsDestination;
export type AwsBlocks<Kind extends AwsResource['kind']> = BlockEmitters<AwsResource, Kind, AwsDestination>;

/**
 * A resource that others use. Terraform would delete it before it points them at its successor, which AWS refuses, or
 * which cuts their traffic. With this it takes CloudFormation's order.
 */
export function inUse(type: string, values: object): Block {
  return { type, arguments: values, lifecycle: { createBeforeDestroy: true } };
}

/** The user's tags, between the name or the adopted tags, which they may replace, and the tags that they may not. */
export function tagsOf({ model, tags, identity }: AwsContext, label?: string, own: TagMap = {}): TagMap {
  const Name = label ? `${model.clusterName}-${label}` : model.clusterName;
  const base = identity ? (identity.tags as TagMap | undefined) : { Name };
  return Object.fromEntries(Object.entries({ ...base, ...tags, ...own }).map((entry) => entry.map(literal)));
}

/** The ID of a block that is told from its siblings by some values. A token counts as its expression, which outlasts a synth. */
export function idFrom({ framework, scope }: AwsContext, ...values: readonly (string | number)[]): string {
  const texts = values.map((value) => String(framework.resolve(scope, String(value))));
  return texts
    .join('-')
    .replace(/[${}]/g, '')
    .replace(/[^\w-]/g, '-');
}

/** For a block that two resources of the model can both need, and that AWS refuses to make twice. */
export function addOnce({ add }: AwsContext, scope: Scope, id: string, block: Block): Element {
  return (scope.node.tryFindChild(id) as Element | undefined) ?? add(scope, id, block);
}

export function parentOf({ node }: Scope): Scope {
  return node.scopes.at(-2)!;
}
