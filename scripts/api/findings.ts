// The tables of docs/findings.md, from the catalogue. The text above them is written by hand.
import { CATALOGUE, type Entry } from '../../lib/core/catalogue';

const MARKER = '<!-- `npm run api` generates the rest of this page from lib/core/catalogue.ts. -->';

export function findingsPage(current: string): string {
  const sections = Object.entries(CATALOGUE).map(([heading, entries]) => {
    const rows = Object.entries<Entry>(entries).map(([id, entry]) => `| \`${id}\` | ${entry.join(' | ')} |`);
    return [`## ${heading}`, '', '| Id | Severity | Cause | Fix |', '|---|---|---|---|', ...rows].join('\n');
  });
  return `${[current.split(MARKER)[0] + MARKER, ...sections].join('\n\n')}\n`;
}
