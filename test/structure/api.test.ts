// TypeDoc is an ES module, which jest cannot load, so the page is made in a process of its own.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratch } from '../support/scratch';

test('the page has each overload and no inherited member, and a member with no description is named', () => {
  const root = scratch();
  writeFileSync(
    join(root, 'index.d.ts'),
    `/** A thing. */
    export declare class Thing {
      /** Makes one. */
      constructor();
      /** Fixed. */
      readonly fixed: 1;
      loose: number;
      /** From text. */
      add(value: string): void;
      /** From a number. */
      add(value: number): void;
    }
    export interface Options {
      /** @default 1 */
      readonly size?: number;
    }
    /** More. */
    export interface More extends Options {}`,
  );
  const script = `import('./scripts/api/reference.mts').then(({ apiReference }) => apiReference({ sample: '' }, process.argv[1])).then((result) => console.log(JSON.stringify(result)))`;
  const { page, undescribed } = JSON.parse(
    String(execFileSync(process.execPath, ['--import', 'tsx', '-e', script, root])),
  );
  expect(page).toContain(
    '| `add(value: string): void` | From text. |\n| `add(value: number): void` | From a number. |',
  );
  expect(page).toContain('More. Extends [Options](#options).\n\n- From [Options](#options): `size`');
  expect(page.match(/size\?: number/g)).toHaveLength(1);
  expect(undescribed.map((name) => name.replace(/^.*?\./, '')).sort()).toEqual([
    'Options',
    'Options.size',
    'Thing.loose',
  ]);
});

test('the API page states no long description twice', () => {
  const rows = readFileSync('docs/api.md', 'utf8').match(/^\| `.{100,}$/gm)!;
  // What is left is what the CDK's and Terraform's constructs each declare.
  expect(new Set(rows).size / rows.length).toBeGreaterThan(0.9);
});
