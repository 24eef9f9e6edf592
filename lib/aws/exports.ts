// The CDK exports a resource for as long as another stack refers to it. But the network's stack is deployed first, and
// CloudFormation refuses to delete an export that is still imported. So the lock records each export, and one that is no
// longer used stays until `lock release --retired`.
import { CfnOutput, type CfnResource, Names, Stack, Token } from 'aws-cdk-lib';
import { Construct, type IConstruct } from 'constructs';
import { groupBy } from '../core/collections';
import { kindOf, namesIn } from '../model/resources';
import { keysIn, type Outlined, type Outline } from '../model/outline';
import { cfnResourceOf } from './emit/adopted';
import type { EmittedNetwork } from './route-ids';

/** Where the CDK puts the exports that it makes. */
const CDK_EXPORTS = 'Exports';
const KEPT_EXPORTS = 'ClusterNetworkExports';

/** The exports of the network's resources that are in use, and the earlier ones that can stay. */
export function exportsOf(network: EmittedNetwork): Outline {
  const resources = network.emitted.keys().flatMap((key) => {
    const resource = cfnResourceAt(network, key);
    return resource ? { key, resource } : [];
  });
  const inUse = [...groupBy(resources, ({ resource }) => topStackOf(resource.stack))].flatMap(([stack, own]) => {
    const outputs = (stack.node.tryFindChild(CDK_EXPORTS)?.node.children ?? []) as CfnOutput[];
    return outputs.flatMap(({ exportName, value: token }): [string, Outlined][] => {
      const value = stack.resolve(token);
      const exported = exportName && own.find(({ resource }) => refersTo(value, resource));
      if (!exported) return [];
      const fields = { of: `@${exported.key}`, value };
      return [[`export/${exportName}`, { owner: network.ownerName(exported.resource), fields }]];
    });
  });

  const unused = Object.entries(network.deployed).flatMap(([key, { owner, fields }]): [string, Outlined][] => {
    const resource = kindOf(key) === 'export' && cfnResourceAt(network, keysIn(fields.of)[0]);
    // An export from a nested stack would need its output there too, which the CDK has dropped.
    const canStay =
      resource &&
      !resource.stack.nested &&
      network.ownerName(resource) === owner &&
      keysIn(fields.of).every(
        (each) => cfnResourceAt(network, each) && refersTo(fields.value, cfnResourceAt(network, each)!),
      ) &&
      !isUsersOutput(resource.stack, fields.outputId);
    return canStay ? [[key, { owner, fields: { ...fields, unused: true } }]] : [];
  });
  return Object.fromEntries([...unused, ...inUse]);
}

/** Call it during validation, which is when the CDK has made its own exports. */
export function emitUnusedExports(network: EmittedNetwork): void {
  for (const [key, { fields }] of Object.entries(exportsOf(network)).filter(([, recorded]) => recorded.fields.unused)) {
    const { stack } = cfnResourceAt(network, keysIn(fields.of)[0])!;
    const name = namesIn({ ref: key }).join('/');
    // An adopted export can have any ID, and a name that is a function.
    const [id, exportName] = fields.outputId
      ? [String(fields.outputId), Token.asString(fields.name)]
      : [name.split(':').at(-1)!, name];
    const scope = stack.node.tryFindChild(KEPT_EXPORTS) ?? new Construct(stack, KEPT_EXPORTS);
    // An app can be validated more than once.
    if (!scope.node.tryFindChild(id))
      new CfnOutput(scope, id, { value: Token.asString(fields.value), exportName }).overrideLogicalId(id);
  }
}

/** Whether the user still makes an adopted output. */
function isUsersOutput(stack: Stack, outputId: unknown): boolean {
  const isIt = (each: IConstruct): boolean =>
    each instanceof CfnOutput &&
    each.node.scope?.node.id !== KEPT_EXPORTS &&
    stack.resolve(each.logicalId) === outputId;
  return outputId !== undefined && stack.node.findAll().some(isIt);
}

function cfnResourceAt({ emitted }: EmittedNetwork, key: string): CfnResource | undefined {
  return cfnResourceOf(emitted.find(key));
}

function topStackOf(stack: Stack): Stack {
  return stack.nestedStackParent ? topStackOf(stack.nestedStackParent) : stack;
}

/** A nested stack hands a value to its parent in an output that is named after the resource. */
function refersTo(value: unknown, resource: CfnResource): boolean {
  const { stack, logicalId } = resource;
  return JSON.stringify(value).includes(stack.nested ? Names.uniqueId(resource) : `"${stack.resolve(logicalId)}"`);
}
