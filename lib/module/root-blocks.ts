// The blocks that only a root module can have: those that import into a module, or move a resource into it from outside.
import { type Finding, warning } from '../core/findings';
import type { TakeOver } from '../terraform/framework';
import type { BlockNode } from './tree';

/** As HCL. With nothing adopted, the resources come from the root, where a cdktf stack has them under the same names. */
export function rootBlocks(module: string, resources: readonly BlockNode[], adopted?: TakeOver): string {
  const fromStack = resources
    .filter(({ overrides, block }) => !overrides.for_each && !block.importId)
    .map(({ address }) => ({ from: address, to: address }));
  return [
    ...importBlocks(module, resources),
    ...(adopted?.moved ?? fromStack).map(
      ({ from, to }) => `moved {\n  from = ${from}\n  to   = module.${module}.${to}\n}`,
    ),
    ...(adopted?.forgotten ?? []).map(
      (from) => `removed {\n  from = ${from}\n  lifecycle {\n    destroy = false\n  }\n}`,
    ),
  ].join('\n\n');
}

export function rootFindings(module: string, resources: readonly BlockNode[], adopted?: TakeOver): Finding[] {
  const imports = importBlocks(module, resources);
  if (adopted) {
    return [
      warning(
        'moved-in-root',
        'this network is adopted, so the root module needs blocks that hand its resources to this module, or Terraform would make them anew',
        'Run this command with --moved > moved.tf in the root, and then waive this. Delete that file once every state has applied it',
      ),
    ];
  }
  return imports.length > 0
    ? [
        warning(
          'import-in-root',
          `some resources exist already, so add this to the root module:\n${imports.join('\n')}\n`,
        ),
      ]
    : [];
}

function importBlocks(module: string, resources: readonly BlockNode[]): string[] {
  return resources
    .filter(({ block }) => block.importId)
    .map(({ address, block }) => `import {\n  to = module.${module}.${address}\n  id = "${block.importId}"\n}`);
}
