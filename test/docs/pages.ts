import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cli } from '../support/cli';

export const ROOT = join(__dirname, '../..');
export const PAGES = [
  'README.md',
  'CHANGELOG.md',
  ...readdirSync(join(ROOT, 'docs')).map((name) => `docs/${name}`),
].filter((name) => name.endsWith('.md'));
export const textOf = (page) => readFileSync(join(ROOT, page), 'utf8');

/** The code blocks of a page. One in a list is indented. */
export const blocksOf = (page) =>
  [...textOf(page).matchAll(/^( *)```(\w*)(?: title="(.*?)")?\n(.*?)^\1```/gms)].map(
    ([, indent, language, title, body]) => ({
      language,
      title,
      text: body.replace(new RegExp(`^${indent}`, 'gm'), ''),
    }),
  );

/** Runs one line as a shell would, in the working directory. It has no quotes, and at most a `>`. */
export function runLine(line) {
  const [command, target] = line.replace(/ +#.*/, '').split(' > ');
  const result = cli(command.replace('npx cluster-network ', ''));
  if (target) writeFileSync(target, `${result.out}\n`);
  return result;
}
