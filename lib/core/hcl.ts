// Prints Terraform blocks as HCL, laid out as `terraform fmt` would.
import { isRecord } from './source';

/** HCL that is printed as it is, such as a reference. Any other text is quoted. */
export class Code {
  constructor(public readonly text: string) {}
}

export type Body = Readonly<Record<string, unknown>>;
type Assignment = readonly [name: string, value: string];

/** A list that is longer than this gets a line for each entry. */
const LONGEST_LIST = 80;
/** At the start of a key, the first of these would begin a loop. The others are values. */
const KEYWORDS = ['for', 'true', 'false', 'null'];

/** `header` is as in `resource "aws_vpc" "main"`. In the body, a list of objects stands for nested blocks. */
export function hclBlock(header: string, body: Body): string {
  const fields = Object.entries(body).filter(([, value]) => value !== undefined);
  const nested = fields.flatMap(([name, value]) => (isBlocks(value) ? value.map((each) => hclBlock(name, each)) : []));
  const plain = fields.flatMap(([name, value]): Assignment[] => (isBlocks(value) ? [] : [[name, expression(value)]]));
  const [repetition, others] = [true, false].map((wanted) =>
    plain.filter(([name]) => (name === 'for_each') === wanted),
  );
  return `${header} ${enclose('{}', [...paragraphs(repetition), ...paragraphs(others), ...nested].join('\n\n'))}`;
}

export function movedBlock(from: string, to: string): string {
  return hclBlock('moved', { from: new Code(from), to: new Code(to) });
}

/** Takes a resource out of the state, and leaves it in the cloud. */
export function removedBlock(from: string): string {
  return hclBlock('removed', { from: new Code(from), lifecycle: [{ destroy: false }] });
}

export function expression(value: unknown): string {
  if (value instanceof Code) return value.text;
  if (typeof value === 'string') return quoted(value);
  if (Array.isArray(value)) {
    const entries = value.map(expression);
    const line = `[${entries.join(', ')}]`;
    const fits = !line.includes('\n') && (line.length <= LONGEST_LIST || entries.length === 1);
    return fits ? line : enclose('[]', entries.map((entry) => `${entry},`).join('\n'));
  }
  if (!isRecord(value)) return String(value);
  const fields = Object.entries(value).map(([key, each]): Assignment => [keyOf(key), expression(each)]);
  return enclose('{}', paragraphs(fields).join('\n'));
}

/** HCL has JSON's escapes but for \b and \f, and would take `${` and `%{` for the start of a template. */
export function quoted(text: string): string {
  const spelled: Record<string, string> = { '\\b': '\\u0008', '\\f': '\\u000c' };
  return JSON.stringify(text)
    .replace(/\\./g, (escape) => spelled[escape] ?? escape)
    .replace(/([$%])\{/g, '$1$1{');
}

export function indented(lines: string): string {
  return lines.replace(/(?<=^|\n)(?=[^\n])/g, '  ');
}

function isBlocks(value: unknown): value is Body[] {
  return Array.isArray(value) && value.length > 0 && value.every((each) => isRecord(each) && !(each instanceof Code));
}

/** The values of one line come first, with their equals signs lined up. Each of the others stands alone. */
function paragraphs(fields: readonly Assignment[]): string[] {
  const short = fields.filter(([, value]) => !value.includes('\n'));
  const width = Math.max(...short.map(([name]) => widthOf(name)));
  return [
    short.map(([name, value]) => `${name}${' '.repeat(width - widthOf(name))} = ${value}`).join('\n'),
    ...fields.filter((field) => !short.includes(field)).map((field) => field.join(' = ')),
  ].filter(Boolean);
}

/** `terraform fmt` counts a letter with its accents, or an emoji, as one column. */
function widthOf(text: string): number {
  return /^[ -~]*$/.test(text) ? text.length : [...new Intl.Segmenter().segment(text)].length;
}

function keyOf(key: string): string {
  return /^[A-Za-z_][\w-]*$/.test(key) && !KEYWORDS.includes(key) ? key : quoted(key);
}

function enclose([open, close]: string, lines: string): string {
  return lines ? `${open}\n${indented(lines)}\n${close}` : open + close;
}
