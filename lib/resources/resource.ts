// A resource as CloudFormation and Terraform both have it: a type, and properties that may be unknown.
import { distinct } from '../core/collections';
import { listOf } from '../core/input';
import { Unknown, type Value } from './value';

/** The type of a module, a macro or anything else that may make any resource. */
export const OPAQUE = '*';
/** The type of a stack's export. Its properties are `Name`, `Value`, and `ImportedBy`, which lists stacks. */
export const EXPORT = 'Export';
/**
 * The type of something that lists subnets and that we cannot see into, such as a module's output. Its properties are
 * `subnets`, and `can_grow` if a further subnet does it no harm.
 */
export const USER_OF_SUBNETS = 'UserOfSubnets';

/** Where something is written. */
export interface Origin {
  readonly file: string;
  /** The logical ID, Terraform address or manifest field. */
  readonly resource: string;
  /** The path of the construct that made it, where the file records one. */
  readonly construct?: string;
  /** The logical IDs that lead to the nested stack which it is in, joined by slashes. Absent in a CDK app. */
  readonly nestedStack?: string;
  /** Present for a kOps or eksctl manifest. */
  readonly line?: number;
}

export interface Condition {
  readonly kind: 'condition';
  /** Unique among the files that are read together. */
  readonly key: string;
  readonly name: string;
  /** The keys of the parameters that decide it. */
  readonly inputs: readonly string[];
  /** Values of those parameters, each of which may make it true. */
  switches?(): (readonly [parameter: string, value: string])[];
}

export interface Resource {
  readonly type: string;
  readonly at: Origin;
  /** Unique among the resources that are read together, and the same before and after a change. */
  readonly address: string;
  /** Literal names and IDs mean something only in their stack. */
  readonly stack: string;
  /** Unknown as a whole if the resource may not exist. */
  readonly props: Value;
  /** Present if it is made only when all of some conditions are true. */
  readonly made?: { readonly conditions: readonly Condition[]; readonly exists?: boolean };
  /** It is known to be in the cloud already. */
  readonly deployed?: boolean;
  /** The actions after which CloudFormation leaves the old resource in the cloud. */
  readonly retainedOn?: readonly ('delete' | 'replace')[];
  /** The addresses that the engine makes before this one. Undefined if they cannot all be seen. */
  dependsOn?(): readonly string[] | undefined;
}

/** As in `Net/Vpc`, for a resource of a nested stack. */
export function qualifiedName({ nestedStack, resource }: Origin): string {
  return nestedStack ? `${nestedStack}/${resource}` : resource;
}

/** Its logical ID or its Terraform address. */
export function nameOf({ at }: { readonly at: Origin }): string {
  return qualifiedName(at);
}

export function linkTo({ address }: Pick<Resource, 'address'>): Unknown {
  return new Unknown(address, address);
}

/** As in "A, B and C", in order. */
export function listNames(resources: readonly { readonly at: Origin }[]): string {
  return listOf(distinct(resources.map(nameOf)).sort((a, b) => a.localeCompare(b, 'en', { numeric: true })));
}
