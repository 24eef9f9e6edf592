/** The word that a user most likely meant: the same apart from case, punctuation, and a letter or two. */
export function nearestWord(typed: string, words: readonly string[]): string | undefined {
  const { distance }: typeof import('fastest-levenshtein') = require('fastest-levenshtein');
  const plain = (text: string): string => text.toLowerCase().replace(/[^a-z0-9]/g, '');
  // A short word, or a name with a digit such as a zone's, is close to many that mean something else.
  const allowance = (word: string): number =>
    /\d/.test(word) ? 0 : [4, 6].filter((length) => Math.min(word.length, typed.length) >= length).length;
  return words
    .map((word) => ({ word, edits: distance(plain(typed), plain(word)) }))
    .filter(({ word, edits }) => edits <= allowance(word))
    .sort((a, b) => a.edits - b.edits)
    .at(0)?.word;
}
