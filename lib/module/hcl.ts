// Prints a module's JSON as HCL. It adds nothing and decides nothing, so both formats have the same blocks.
import { groupBy, mapRecord } from '../core/collections';
import { type Body, Code, expression, hclBlock, indented, movedBlock, quoted } from '../core/hcl';
import { isRecord } from '../core/source';
import { isMap } from '../terraform/framework';
import type { BlockNode } from './tree';
import type { ModuleJson } from './writer';

/** The arguments whose text is an address or a name, which JSON has to quote and HCL must not. */
const REFERENCES = ['depends_on', 'ignore_changes', 'replace_triggered_by'];
/** Splits the text of a JSON module at each expression, which it captures. */
const INTERPOLATION = /(?<!\$)\$\{([^}]*)\}/;
/** Lines that a heredoc gives back exactly: none is its end mark, has a control character, or starts or ends oddly. */
const FITS_HEREDOC = /^(?=\S)((?!\s*EOT\s*\n)(\P{C}*[^\s\p{C}])?\n)+$/u;

/** The blocks of main.tf, variables.tf and outputs.tf. `made` has them in the order in which they were made. */
export function hclSections(module: ModuleJson, made: readonly BlockNode[]): string[][] {
  const { terraform, variable = {}, locals, moved = [], output = {} } = module;
  // What belongs to one subnet, or to one load balancer, stays together.
  const groups = groupBy(made, (node) => (node.scopes.at(-2)!.isNetwork ? node : node.scopes.at(-2)));
  const blocks = [...groups.values()].flat().map(({ block: { type, isData }, friendlyUniqueId: name }) => {
    const section = isData ? 'data' : 'resource';
    return hclBlock(`${section} "${type}" "${name}"`, toBody(module[section]![type][name]));
  });
  return [
    [
      hclBlock('terraform', { ...terraform, required_providers: [terraform.required_providers] }),
      ...blocks,
      ...(locals ? [hclBlock('locals', toBody(locals))] : []),
      ...moved.map(({ from, to }) => movedBlock(from, to)),
    ],
    Object.entries(variable).map(([name, { description, type, default: value }]) =>
      hclBlock(`variable "${name}"`, { description, type: new Code(type), default: value }),
    ),
    Object.entries(output).map(([name, { description, value, precondition }]) =>
      hclBlock(`output "${name}"`, {
        description,
        value: heredoc(value) ?? new Code(expression(toValue(value))),
        ...toBody({ precondition }),
      }),
    ),
  ];
}

function toBody({ dynamic = {}, lifecycle, ...fields }: Body): Body {
  const repeated = Object.entries(dynamic as Body).map(([name, block]) => [`dynamic "${name}"`, block]);
  return mapRecord({ ...fields, ...Object.fromEntries(repeated), lifecycle }, (value, name) => {
    if (REFERENCES.includes(name)) return (value as string[]).map((text) => new Code(text));
    if (name.endsWith('policy') && String(value).startsWith('{'))
      return new Code(`jsonencode(${expression(toValue(JSON.parse(value as string)))})`);
    const blocks = [value].flat().filter(isRecord);
    return blocks.length > 0 && !isMap(name) ? blocks.map(toBody) : toValue(value);
  });
}

function toValue(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(toValue);
  if (isRecord(value))
    return Object.fromEntries(Object.entries(value).map(([key, each]) => [unescaped(key), toValue(each)]));
  if (typeof value !== 'string') return value;
  const parts = value.split(INTERPOLATION);
  if (parts.length === 3 && parts[0] + parts[2] === '') return new Code(parts[1]);
  const printed = parts.map((part, index) => (index % 2 ? `\${${part}}` : quoted(unescaped(part)).slice(1, -1)));
  return new Code(`"${printed.join('')}"`);
}

/** For a setting, such as a manifest. A heredoc is a template, as JSON's text is, so nothing in it needs another escape. */
function heredoc(value: unknown): Code | undefined {
  return typeof value === 'string' && FITS_HEREDOC.test(value) ? new Code(`<<-EOT\n${indented(value)}EOT`) : undefined;
}

function unescaped(text: string): string {
  return text.replace(/([$%])\1\{/g, '$1{');
}
