// Prints Terraform blocks as HCL, laid out as `terraform fmt` would.
import { isRecord } from './source';

/** HCL that is printed as it is, such as a reference. Any other text is quoted. */
export class Code {
  constructor(public readonly text: string) {}
}

type Body = Readonly<Record<string, unknown>>;

/** `header` is as in `resource "aws_vpc" "main"`. In the body, a list of objects stands for nested blocks. */
export function hclBlock(header: string, body: Body): string {
  const fields = Object.entries(body).filter(([, value]) => value !== undefined);
  const nested = fields.flatMap(([name, value]) => (isBlocks(value) ? value.map((each) => hclBlock(name, each)) : []));
  const plain = fields.filter(([, value]) => !isBlocks(value));
  return `${header} ${braces([assignments(plain), ...nested].filter(Boolean).join('\n\n'))}`;
}

export function movedBlock(from: string, to: string): string {
  return hclBlock('moved', { from: new Code(from), to: new Code(to) });
}

/** Takes a resource out of the state, and leaves it in the cloud. */
export function removedBlock(from: string): string {
  return hclBlock('removed', { from: new Code(from), lifecycle: [{ destroy: false }] });
}

function isBlocks(value: unknown): value is Body[] {
  return Array.isArray(value) && value.length > 0 && value.every((each) => isRecord(each) && !(each instanceof Code));
}

/** Equals signs line up, except that of a value with several lines, which goes last. */
function assignments(fields: readonly [string, unknown][]): string {
  const printed = fields.map(([name, value]) => [name, expression(value)]);
  const short = printed.filter(([, value]) => !value.includes('\n'));
  const width = Math.max(...short.map(([name]) => name.length));
  return [
    ...short.map(([name, value]) => `${name.padEnd(width)} = ${value}`),
    ...printed.filter((field) => !short.includes(field)).map((field) => field.join(' = ')),
  ].join('\n');
}

function expression(value: unknown): string {
  if (value instanceof Code) return value.text;
  if (typeof value === 'string') return quoted(value);
  if (Array.isArray(value)) return `[${value.map(expression).join(', ')}]`;
  if (!isRecord(value)) return String(value);
  return braces(assignments(Object.entries(value).map(([key, each]) => [quoted(key), each])));
}

/** HCL has JSON's escapes but for \b and \f, and would take `${` and `%{` for the start of a template. */
function quoted(text: string): string {
  const spelled: Record<string, string> = { '\\b': '\\u0008', '\\f': '\\u000c' };
  return JSON.stringify(text)
    .replace(/\\./g, (escape) => spelled[escape] ?? escape)
    .replace(/([$%])\{/g, '$1$1{');
}

function braces(lines: string): string {
  return lines ? `{\n${lines.replace(/^(?=.)/gm, '  ')}\n}` : '{}';
}
