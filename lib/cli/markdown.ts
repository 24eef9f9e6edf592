import { printable } from './command';

/** A word that neither Markdown nor GitHub reads anything into. */
const PLAIN = /^(?!www\.|gh-\d)[\p{L}\p{N}'/→…-]*(\.\d[\d./]*)?$/iu;

/**
 * Names come from the user's code, and must not become markup, a link or a mention. A backslash does not stop the last
 * two, so each word that is not plain goes in a code span.
 */
export function asText(text: string): string {
  const words = printable(text.replace(/\s+/g, ' '));
  return words.replace(/\S+/g, (word) => {
    const [, before, core, after] = /^([("]?)(.*?)([)",.;:]{0,3})$/s.exec(word)!;
    if (PLAIN.test(core)) return word;
    const fence = '`'.repeat(1 + (core.match(/`+/g) ?? []).reduce((most, { length }) => Math.max(most, length), 0));
    const padding = fence.length > 1 ? ' ' : '';
    return `${before}${fence}${padding}${core}${padding}${fence}${after}`;
  });
}
