// Whether a word that a user typed was meant to be one that we know.

/** Close enough to suggest: the same apart from case, punctuation, and up to two letters in one place. */
export function isTypoOf(typed: string, word: string): boolean {
  const { length, differences } = compare(typed, word);
  return (
    differences.every((part) => part === '') ||
    (length > 3 && !/\d/.test(word) && differences.every((part) => part.length <= 2))
  );
}

/**
 * Too close to be another word: the same apart from case and punctuation, or in a long word, apart from one letter or
 * one swapped pair. Short words are not judged so, since `tag` is a word of its own beside `tags`.
 */
export function isSurelyTypoOf(typed: string, word: string): boolean {
  const {
    length,
    differences: [a, b],
  } = compare(typed, word);
  const oneEdit = Math.max(a.length, b.length) === 1 || (a.length === 2 && b === a[1] + a[0]);
  return a === b || (length >= 8 && oneEdit);
}

/** The length of the shorter word, and what is left of each once their common start and end are taken away. */
function compare(typed: string, word: string): { length: number; differences: string[] } {
  const [a, b] = [typed, word].map((text) => text.toLowerCase().replace(/[^a-z0-9]/g, ''));
  const length = Math.min(a.length, b.length);
  let start = 0;
  while (start < length && a[start] === b[start]) start++;
  let end = 0;
  while (start + end < length && a.at(-1 - end) === b.at(-1 - end)) end++;
  return { length, differences: [a, b].map((text) => text.slice(start, text.length - end)) };
}
