import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { extractApi, undescribed } from '../../scripts/api/extract';
import { scratch } from '../support/scratch';

const root = scratch();
writeFileSync(
  join(root, 'index.ts'),
  `/** A thing. */
  export class Thing {
    /** Fixed. */
    public readonly fixed = 1;
    public loose = 1;
    /** From text. */
    public add(value: string): void;
    public add(value: number): void;
    public add(value: unknown): void {}
    /** @internal */
    public hidden = 1;
  }
  export interface Options {
    /** @default 1 */
    readonly size?: number;
  }`,
);
const api = extractApi(root, { sample: '' });

test('the report tells readonly from writable, and has each overload', () => {
  expect(api.sample[0].members.map(({ modifiers, name, signature }) => `${modifiers}${name} ${signature}`)).toEqual([
    'readonly fixed 1',
    'loose number',
    'add (value: string): void',
    'add (value: number): void',
  ]);
});

test('a member with no description is named, even if it has a default', () => {
  expect(undescribed(api)).toEqual(
    expect.arrayContaining(['sample: Thing.loose', 'sample: Options', 'sample: Options.size?']),
  );
  expect(undescribed(api)).not.toContain('sample: Thing.fixed');
});
