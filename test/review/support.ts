import { cli, saved } from '../support/cli';

const fileOf = (version) => (typeof version === 'string' ? version : saved(version, 'stack.json'));

/** Runs `review` on templates, plans or paths. `said` has each finding as the command prints it. */
export function reviewed(versions, ...flags) {
  const { json, status, err } = cli('review --json', versions.map(fileOf), flags);
  const said = json.findings.map(({ severity, id, message }) => `${severity} ${id}: ${message}`);
  return { ...json, status, err, said, doubts: json.unchecked?.map(({ id, resource }) => `${id} ${resource}`) };
}

export const printed = (versions, ...flags) => cli('review', versions.map(fileOf), flags);

/** Each finding must start with, or match, the entry at its place. */
export function expectSaid({ said }, ...expected) {
  const literally = (text) => new RegExp(`^${text.replace(/[.*+?^${}()|[\]\\]/g, '\\$&').replaceAll('…', '.*')}`, 's');
  expect(said).toEqual(expected.map((text) => expect.stringMatching(literally(text))));
}
