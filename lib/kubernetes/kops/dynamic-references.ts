// CloudFormation replaces `{{resolve:…}}` with a parameter or a secret, wherever a template has it, and has no escape for it.
import { parseAllDocuments, visit } from 'yaml';

const REFERENCE = '{{resolve:';

/** YAML with the same values, spelt so that CloudFormation finds no reference. In a comment, that takes a space. */
export function withoutDynamicReferences(text: string): string {
  if (!text.includes(REFERENCE)) return text;
  const parts: string[] = [];
  let done = 0;
  for (const document of parseAllDocuments(text, { uniqueKeys: false, logLevel: 'silent' })) {
    visit(document, {
      Scalar(_, { value, range }) {
        const [start, end] = range!;
        const source = text.slice(start, end);
        if (typeof value !== 'string' || !source.includes(REFERENCE)) return;
        const quoted = JSON.stringify(value).replaceAll(REFERENCE, '{\\u007bresolve:');
        // A block scalar ends with its last line.
        parts.push(text.slice(done, start), quoted, source.endsWith('\n') ? '\n' : '');
        done = end;
      },
    });
  }
  return [...parts, text.slice(done)].join('').replaceAll(REFERENCE, '{{ resolve:');
}
