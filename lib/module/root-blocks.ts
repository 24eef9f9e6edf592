// The blocks that only a root module can have: those that import into a module, or move a resource into it from outside.
import { type Finding, warning } from '../core/findings';
import { Code, hclBlock, movedBlock, removedBlock } from '../core/hcl';
import { nameAt } from '../terraform/addresses';
import type { TakeOver } from '../terraform/framework';
import type { Chains } from './addresses';
import type { BlockNode } from './tree';

/**
 * As HCL. With nothing adopted, the resources come from the root, where a cdktf stack has them. `chains` has the addresses
 * of each resource: the module's own `moved` blocks lead on from the first.
 */
export function rootBlocks(module: string, chains: Chains, adopted?: TakeOver): string {
  const prefix = adopted?.isRoot ? '' : `module.${module}.`;
  const resources = [...chains.keys()];
  const fromStack = resources
    .filter(({ overrides, block }) => !overrides.for_each && !block.importId)
    .map((element) => ({ from: `${element.block.type}.${nameAt(element.pathInStack)}`, element }));
  const moves = (adopted?.moved ?? fromStack)
    .map(({ from, element }) => [from, prefix + chains.get(element as BlockNode)![0]])
    .filter(([from, to]) => from !== to);
  // Terraform would move resources into a module that is not there, and then destroy them.
  const mayBeRoot = prefix !== '' && adopted?.moved.some(({ from }) => !from.startsWith('module.'));
  const hint = mayBeRoot
    ? ' # If that module is the root, delete the lock and the module, and adopt again with --root.'
    : '';
  return [
    ...(mayBeRoot ? [hclBlock('locals', { [`adopted_by_${module}`]: new Code(`module.${module}${hint}`) })] : []),
    // Terraform quotes the line that it fails on, and looks at these first.
    ...importBlocks(prefix, resources, hint),
    ...moves.map(([from, to]) => movedBlock(from, to)),
    ...(adopted?.forgotten ?? []).map(removedBlock),
  ].join('\n\n');
}

/** For a network that was not adopted, and has subnets that were made before it. */
export function importFindings(module: string, resources: readonly BlockNode[]): Finding[] {
  const imports = importBlocks(`module.${module}.`, resources);
  return imports.length > 0
    ? [
        warning(
          'import-in-root',
          `some resources exist already, so add this to the root module:\n${imports.join('\n')}\n`,
        ),
      ]
    : [];
}

function importBlocks(prefix: string, resources: readonly BlockNode[], comment = ''): string[] {
  return resources
    .filter(({ block }) => block.importId)
    .map(({ address, block }) => hclBlock('import', { to: new Code(prefix + address + comment), id: block.importId }));
}
