// A module, as the lock reads it.
import { filterRecord, mapRecord } from '../core/collections';
import { fieldsOf } from '../core/source';
import type { Output } from '../synth/output';
import type { Chains } from './addresses';
import type { TreeNode } from './tree';

/** The root module cannot be seen, so anything may be built on these lists. It picks from the other outputs by name. */
const SELECTIONS = /^(private|public|isolated|multi_zone)_subnet_ids$/;

/** Each block gets the path of its construct, as cdktf would write it. */
export function moduleOutput(stack: TreeNode, chains: Chains, module: unknown): Output {
  const paths = new Map([...chains].flatMap(([{ path }, addresses]) => addresses.map((address) => [address, path])));
  const { resource, output, ...rest } = fieldsOf(module);
  const body = {
    ...rest,
    resource: mapRecord(fieldsOf(resource), (named, type) =>
      mapRecord(fieldsOf(named), (block, name) => ({
        ...fieldsOf(block),
        '//': { metadata: { path: paths.get(`${type}.${name}`) } },
      })),
    ),
    output: mapRecord(
      filterRecord(fieldsOf(output), (_, name) => SELECTIONS.test(name)),
      (block, name) => ({ ...fieldsOf(block), '//': { metadata: { path: `the module's output ${name}` } } }),
    ),
  };
  return { configs: [{ file: stack.id, stackName: stack.id, body }], isOneNetwork: true };
}
