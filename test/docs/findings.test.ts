// The type checker refuses an id that the catalogue lacks. This finds one that only the catalogue has.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ENTRIES } from '../../lib/core/catalogue';

const LIB = join(__dirname, '../../lib');

test('each id of the catalogue is in use, and has a cause and a fix', () => {
  const source = readdirSync(LIB, { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.ts') && !name.endsWith('catalogue.ts'))
    .map((name) => readFileSync(join(LIB, name), 'utf8'))
    .join('\n');
  expect(Object.keys(ENTRIES).filter((id) => !source.includes(`'${id}'`))).toEqual([]);
  expect(Object.entries(ENTRIES).filter(([, [, cause, fix]]) => cause.length < 10 || fix.length < 5)).toEqual([]);
});
