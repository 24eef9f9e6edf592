// The resources of CloudFormation templates.
import { distinct, groupBy } from '../../core/collections';
import { fieldsOf } from '../../core/source';
import { isNetworkPart } from '../../judge/kinds';
import { CONSUMER_TYPES } from '../../resources/consumers';
import { EXPORT, OPAQUE, type Resource } from '../../resources/resource';
import { isNetworkType } from '../../resources/types';
import { Call, Unknown, Value } from '../../resources/value';
import { AS_WRITTEN, type Reading } from '../assumptions';
import { combined, isText } from './cloudformation-functions';
import { type Stack, stacksOf } from './cloudformation-stack';
import { NESTED_STACK, type Template } from './template';
import { importsIn, logicalIdsIn } from './template-references';

export function isRelevant(type: string): boolean {
  return /^AWS::(EC2|ElasticLoadBalancing(V2)?|AutoScaling|EKS|ECS)::|^Custom::(AWSCDK-EKS|VpcRestrictDefaultSG)|::(DBSubnetGroup|MODULE)$/.test(
    type,
  );
}

export function readTemplates(templates: readonly Template[], reading = AS_WRITTEN): Resource[] {
  return stacksOf(templates, reading).flatMap((stack) => resourcesOf(stack, isRelevant));
}

/** As `readTemplates`, with all else that a change to a network can affect: consumers such as databases, and exports. */
export function readWithConsumers(templates: readonly Template[], reading: Reading): Resource[] {
  const stacks = stacksOf(templates, reading);
  const imports = groupBy(stacks.flatMap(importsOf), ({ key }) => key);
  return stacks.flatMap((stack) => [
    ...resourcesOf(
      stack,
      (type) => isNetworkType(type) || isNetworkPart(type) || CONSUMER_TYPES.includes(type) || isRelevant(type),
    ),
    ...exportsOf(stack, (key) => distinct(imports.get(key)?.map(({ importer }) => importer) ?? [])),
  ]);
}

function resourcesOf(stack: Stack, isWanted: (type: string) => boolean): Resource[] {
  const { file, environment, constructPaths } = stack.template;
  const definitions = stack.section('Resources');
  return Object.entries(definitions).flatMap(([id, definition]) => {
    const { Type: type, Properties: props, Metadata: metadata, ...attributes } = fieldsOf(definition);
    // In a CDK app, a nested stack that is not read has nothing of the network in it.
    const unread = type === NESTED_STACK && !environment && !stack.nested.has(id);
    const opaque = unread || id.startsWith('Fn::') || String(type).endsWith('::MODULE');
    if (!opaque && !isWanted(String(type))) return [];
    const conditions = stack.conditionsOf(id);
    const exists = combined(
      conditions.map(({ holds }) => holds),
      false,
    );
    const ifMade = (): unknown => [stack.statedCondition(attributes.Condition), stack.evaluate(props)];
    const policies = { delete: attributes.DeletionPolicy, replace: attributes.UpdateReplacePolicy };
    const construct = constructPaths?.get(id) ?? fieldsOf(metadata)['aws:cdk:path'];
    return {
      type: opaque ? OPAQUE : String(type),
      at: {
        file,
        resource: id,
        ...(typeof construct === 'string' && { construct }),
        ...(stack.path && !environment && { nestedStack: stack.path }),
      },
      address: `${stack.id} ${id}`,
      stack: stack.id,
      props: new Value(exists ? stack.evaluate(props) : new Call('If', ifMade)),
      retainedOn: (['delete', 'replace'] as const).filter((action) => retains(stack.evaluate(policies[action]))),
      dependsOn: () => logicalIdsIn(definition, definitions).map((other) => `${stack.id} ${other}`),
      ...(conditions.length > 0 && { made: { exists, conditions } }),
    };
  });
}

export function retains(policy: unknown): boolean {
  return policy === 'Retain' || policy === 'RetainExceptOnCreate';
}

/** The key of each export that a stack imports. A nested stack imports as the stack that it is in. */
function importsOf(stack: Stack): { key: string; importer: string }[] {
  const [importer] = stack.id.split('/');
  const made = Object.keys(stack.section('Resources')).filter((id) =>
    stack.conditionsOf(id).every(({ holds }) => holds !== false),
  );
  return importsIn([...made.map((id) => stack.definition(id)), stack.section('Outputs')]).map((name) => ({
    key: exportKey(stack, stack.evaluate(name)),
    importer,
  }));
}

function exportKey({ template }: Stack, name: unknown): string {
  return isText(name) ? `${template.environment} ${name}` : '';
}

function exportsOf(stack: Stack, importersOf: (key: string) => string[]): Resource[] {
  return Object.entries(stack.section('Outputs')).flatMap(([id, output]) => {
    const { Export: exported, Condition: condition } = fieldsOf(output);
    if (!exported || (condition !== undefined && stack.condition(condition) === false)) return [];
    const name = stack.evaluate(fieldsOf(exported).Name);
    const ImportedBy = isText(name) ? importersOf(exportKey(stack, name)) : [];
    return {
      type: EXPORT,
      at: { file: stack.template.file, resource: id },
      address: `${stack.id} export ${isText(name) ? name : ((name as Unknown | undefined)?.key ?? id)}`,
      stack: stack.id,
      props: new Value({ Name: name, Value: stack.output(id), ImportedBy }),
    };
  });
}
