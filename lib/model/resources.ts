// The terms that both clouds' models are written in. A model is plain JSON, and names no framework.
import type { Finding } from '../core/findings';
import type { ChoiceRecord } from './choices';

/** What deploys a network. */
export type Engine = 'CloudFormation' | 'Terraform';

/**
 * What a resource is known by: its kind, then the names that tell it from others, as in `nat-gateway/us-east-2a`.
 * `Kind` exists only for the type checker.
 */
export type Key<Kind extends string = string> = string & { readonly kind?: Kind };

/** A reference to another resource of the model. */
export interface Ref<Kind extends string = string> {
  readonly ref: Key<Kind>;
}

/** A reference to a resource of the model, or the cloud's ID of one that exists. That ID may be a token. */
export type Link<Kind extends string = string> = Ref<Kind> | string;

export interface ResourceBase {
  readonly kind: string;
  /** Resources that must exist first, although no field of this one refers to them. */
  readonly dependsOn?: readonly Ref[];
}

/** What one construct adds to a network. */
export interface Part<Resource extends ResourceBase> {
  /** By key. Each comes after the resources that it refers to. */
  readonly resources: Readonly<Record<string, Resource>>;
  /** The decisions that the lock must keep. */
  readonly choices: ChoiceRecord;
  readonly findings: readonly Finding[];
}

export function refTo<Kind extends string>(kind: Kind, ...names: readonly string[]): Ref<Kind> {
  return { ref: [kind, ...names].join('/') };
}

export function kindOf(key: string): string {
  return key.split('/')[0];
}

/** The names in a resource's key. A resource that exists has only its ID. */
export function namesIn(link: Link): string[] {
  return typeof link === 'string' ? [link] : link.ref.split('/').slice(1);
}

/** Collects the resources of one part while it is being planned. */
export class ResourceList<Resource extends ResourceBase> {
  public readonly byKey: Record<string, Resource> = {};

  /** `earlier` has the resources of the parts that were planned before this one. */
  constructor(private readonly earlier: Readonly<Record<string, Resource>> = {}) {}

  public add<R extends Resource>(names: readonly string[], resource: R): Ref<R['kind']> {
    const reference = refTo<R['kind']>(resource.kind, ...names);
    this.byKey[reference.ref] = resource;
    return reference;
  }

  public has(kind: Resource['kind'], names: readonly string[]): boolean {
    const { ref } = refTo(kind, ...names);
    return ref in this.byKey || ref in this.earlier;
  }

  /** For a resource that the whole network shares: the first part to need it adds it. */
  public addOnce<R extends Resource>(names: readonly string[], resource: R): Ref<R['kind']> {
    const reference = refTo<R['kind']>(resource.kind, ...names);
    return reference.ref in this.earlier ? reference : this.add(names, resource);
  }
}

/** A resource's key, or the ID of one that exists. */
export function textOf(link: Link): string {
  return typeof link === 'string' ? link : link.ref;
}
