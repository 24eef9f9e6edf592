// The addresses of blocks. A module names them as cdktf does, so that a network can pass from one to the other.
import { createHash } from 'node:crypto';
import type { Scope } from '../synth/scope';
import type { Element, Move } from './framework';

const READABLE_LIMIT = 240;

/** The name of a block at this path in a stack. test/structure/seams.test.ts fails if cdktf comes to give another. */
export function nameAt(path: string): string {
  const ids = path.split('/').filter((id) => id !== 'Default');
  const hash = createHash('md5').update(ids.join('/')).digest('hex').slice(0, 8).toUpperCase();
  const readable = ids
    .reduce((kept: string[], id) => (kept.at(-1)?.endsWith(id) ? kept : [...kept, id]), [])
    .filter((id) => id !== 'Resource')
    .map((id) => id.replace(/[^\w-]/g, ''))
    .join('_');
  return ids.length === 1 ? readable : `${readable.slice(0, READABLE_LIMIT)}_${hash}`;
}

/**
 * The `moved` blocks that keep the `resources` of a construct which `lock move` has renamed. `paths` start at the stack:
 * the former ones, and then the construct's own.
 */
export function movedBlocks(owner: Scope, paths: readonly string[], resources: readonly Element[]): Move[] {
  return resources.flatMap((resource) =>
    movesAlong(pathsOf(resource, owner, paths).map((path) => `${resource.terraformResourceType}.${nameAt(path)}`)),
  );
}

/** The path of a block in `owner` while that was at each of `paths`. Terraform takes each address only once. */
export function pathsOf({ node }: Scope, owner: Scope, paths: readonly string[]): string[] {
  return paths
    .filter((path, index) => paths.lastIndexOf(path) === index)
    .map((path) => path + node.path.slice(owner.node.path.length));
}

/** The state may have a resource at any of its former addresses, so each leads to the next. */
export function movesAlong(addresses: readonly string[]): Move[] {
  return addresses.slice(1).map((to, index) => ({ from: addresses[index], to }));
}
