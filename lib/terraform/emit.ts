// Turns a part of a model into Terraform blocks. Every decision has been made by now.
import { type Adopted, type Identity, identityOf } from '../model/adoption';
import type { Link, Part, Ref, ResourceBase } from '../model/resources';
import type { Emitted } from '../synth/emitted';
import { locate } from '../synth/framework';
import type { Scope } from '../synth/scope';
import { asAdopted } from './adopted';
import type { Block, Element, TerraformFramework } from './framework';

/** For each key of a model, its main block. */
export type Elements = Emitted<Record<string, Element>>;

/** Where a part is written. */
export interface Destination {
  readonly framework: TerraformFramework;
  /** The construct whose part is being emitted. */
  readonly scope: Scope;
  readonly emitted: Elements;
  readonly provider?: string;
  /** Arguments for every block. */
  readonly common?: object;
  /** Present for the network's own part, if something else made it. */
  readonly adopted?: Adopted;
}

/**
 * What an emitter is given beside its resource. A Terraform address comes from the scope and the ID of a block, so changing
 * either in an emitter replaces the resource in every applied network.
 */
export interface Context extends Destination {
  /** The key of the resource. */
  readonly self: Ref;
  /** Present if it is adopted. */
  readonly identity?: Identity;
  /** Writes a block, which waits for whatever the resource depends on. */
  add(scope: Scope, id: string, block: Block): Element;
  /** An attribute of a resource of the model. For something that exists, the link itself is that value. */
  attribute(link: Link, name: string): string;
}

/** For each of some kinds, the function that writes its blocks and returns the main one. */
export type BlockEmitters<Resource extends ResourceBase, Kind extends Resource['kind'], More> = {
  readonly [Each in Kind]: (resource: Extract<Resource, { kind: Each }>, context: Context & More) => Element;
};

export function emitBlocks<Resource extends ResourceBase, More>(
  emitters: BlockEmitters<Resource, Resource['kind'], More>,
  { resources }: Part<Resource>,
  destination: Destination & More,
): void {
  const { framework, emitted, provider } = destination;
  for (const [key, resource] of Object.entries(resources)) {
    const dependencies = [...new Set(resource.dependsOn?.map((dependency) => emitted.get(dependency)))];
    const identity = identityOf(destination.adopted, key, resource);
    const add = (scope: Scope, id: string, block: Block): Element => {
      // `depends_on` cannot reach into another stack. cdktf applies a stack after those that it refers to.
      const dependsOn = dependencies.filter((other) => inOneStack(framework, other, scope));
      const own = { ...block, arguments: { ...destination.common, ...block.arguments } };
      return framework.addBlock(scope, id, {
        provider,
        ...(dependsOn.length > 0 && { dependsOn }),
        ...asAdopted(own, identity),
      });
    };
    const attribute = (link: Link, name: string): string => attributeOf(emitted, link, name);
    const emit = emitters[resource.kind as Resource['kind']];
    emitted.set(key, emit(resource as never, { ...destination, self: { ref: key }, identity, add, attribute }));
  }
}

export function attributeOf(emitted: Elements, link: Link, name: string): string {
  return typeof link === 'string' ? link : emitted.get(link).getStringAttribute(name);
}

export function inOneStack(framework: TerraformFramework, a: Scope, b: Scope): boolean {
  return locate(framework, a).stack === locate(framework, b).stack;
}
