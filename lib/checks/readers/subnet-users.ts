// Whatever mentions subnets on AWS, whether or not we know its type: any resource, a Terraform module, or a list in an output.
import { distinct } from '../../core/collections';
import { fieldsOf } from '../../core/source';
import { linkTo, type Resource, USER_OF_SUBNETS } from '../../resources/resource';
import { isNetworkType } from '../../resources/types';
import { linksIn, Value } from '../../resources/value';
import { AS_WRITTEN } from '../assumptions';
import { stacksOf } from './cloudformation-stack';
import { NESTED_STACK, type Template } from './template';
import type { Config } from './terraform-config';

const SUBNET_ID = /\bsubnet-[\w-]+/g;
const REFERENCE =
  /aws_subnet\.[\w-]+|local\.[\w-]+|data\.terraform_remote_state\.cross-stack-reference-input-[\w-]+\.outputs\.[\w-]+/g;
const OTHER_STACK = /-input-([\w-]+)\.outputs\.(.*)/;

export function subnetUsersInTemplates(templates: readonly Template[]): Resource[] {
  const stacks = stacksOf(templates, AS_WRITTEN);
  const definitions = stacks.flatMap((stack) =>
    Object.keys(stack.section('Resources')).map((id) => ({ stack, id, type: String(stack.definition(id).Type) })),
  );
  const subnets = new Set(
    definitions.flatMap(({ stack, id, type }) => (type === 'AWS::EC2::Subnet' ? `${stack.id} ${id}` : [])),
  );
  return definitions.flatMap(({ stack, id, type }) => {
    if (isNetworkType(type) || type === NESTED_STACK) return [];
    const { Properties: props } = stack.definition(id);
    const links = linksIn(stack.evaluate(props)).filter((address) => subnets.has(address));
    const { file, constructPaths } = stack.template;
    return userOf(stack.id, { file, resource: id, construct: constructPaths?.get(id) }, links, props);
  });
}

export function subnetUsersInConfigs(configs: readonly Config[]): Resource[] {
  const byName = new Map(configs.map((config) => [config.stackName, config]));
  const subnetsIn = (value: unknown, { file, body }: Config, seen: Set<string>): string[] =>
    (JSON.stringify(value ?? '').match(REFERENCE) ?? []).flatMap((reference) => {
      if (reference.startsWith('aws_subnet.')) return `${file} ${reference}`;
      if (seen.has(file + reference)) return [];
      seen.add(file + reference);
      const [, stackName, output] = OTHER_STACK.exec(reference) ?? [];
      const other = stackName && byName.get(stackName);
      return other
        ? subnetsIn(fieldsOf(other.body.output)[output], other, seen)
        : subnetsIn(fieldsOf(body.locals)[reference.slice('local.'.length)], { file, body }, seen);
    });

  return configs.flatMap((config) => {
    const { resource, module, output } = config.body;
    const named = (prefix: string, blocks: unknown): (readonly [string, Record<string, unknown>])[] =>
      Object.entries(fieldsOf(blocks)).map(([name, block]) => [`${prefix}.${name}`, fieldsOf(block)]);
    const blocks = [
      ...Object.entries(fieldsOf(resource)).flatMap(([type, some]) => (isNetworkType(type) ? [] : named(type, some))),
      ...named('module', module),
      ...named('output', output).filter(([id, { value }]) => Array.isArray(value) && !id.includes('cross-stack')),
    ];
    return blocks.flatMap(([id, { '//': comment, ...block }]) => {
      const construct = fieldsOf(fieldsOf(comment).metadata).path as string | undefined;
      const at = { file: config.file, resource: id, construct };
      return userOf(config.file, at, subnetsIn(block, config, new Set()), block);
    });
  });
}

/** Nothing if it has no link to a subnet, and no subnet's ID in its text. */
function userOf(stack: string, at: Resource['at'], links: readonly string[], written: unknown): Resource[] {
  const ids = JSON.stringify(written ?? '').match(SUBNET_ID) ?? [];
  const subnets = [...distinct(links).map((address) => linkTo({ address })), ...distinct(ids)];
  const props = new Value({ subnets });
  return subnets.length > 0 ? [{ type: USER_OF_SUBNETS, at, address: `${stack} ${at.resource}`, stack, props }] : [];
}
