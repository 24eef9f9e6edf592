// Whether a word that a user typed was meant to be one that we know.

/** Close enough to suggest: the same apart from case, punctuation, and up to two letters in one place. */
export function isTypoOf(typed: string, word: string): boolean {
  const { length, differences } = compare(typed, word);
  return (
    differences.every((part) => part === '') ||
    (length > 3 && !/\d/.test(word) && differences.every((part) => part.length <= 2))
  );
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
