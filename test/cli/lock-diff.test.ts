import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { synthOnAws, synthOnGce } from '../lock/support/programs';
import { A, B, C } from '../support/aws';
import { cli, saved } from '../support/cli';
import { scratch } from '../support/scratch';
import { acceptAll, accepting, stopOf } from '../support/stops';

/** The lock after each program, each of which is accepted. */
function locksOf(programs, synth: any = synthOnAws) {
  const file = scratch('lock.json');
  return programs.map((program) => {
    accepting(() => synth(program, file));
    return saved(readFileSync(file, 'utf8'), 'lock.json');
  });
}
const asVersion1 = (file) =>
  saved(
    {
      version: 1,
      networks: JSON.parse(readFileSync(file, 'utf8')).networks.map(
        ({ resources, outline, accepted, ...entry }) => entry,
      ),
    },
    'lock.json',
  );
const actionsOf = (files) =>
  cli('lock diff --json', files).json.networks.flatMap(({ changes }) =>
    changes.map(({ action, key }) => `${action} ${key}`),
  );

test('the guide shows what it prints', () => {
  const files = locksOf([
    { balancers: { Api: {} } },
    { network: { nat: 'single', s3Endpoint: true }, balancers: { Api: { targetType: 'ip' } } },
  ]);
  const [, shown] = /^\$ npx cluster-network lock diff .*?\n(.*?)\n```/ms.exec(
    readFileSync(join(__dirname, '../../docs/comparing-locks.md'), 'utf8'),
  )!;
  expect(cli('lock diff', files)).toMatchObject({ status: 0, out: shown });
});

test('the JSON has each action, with the fields that differ and the warnings', () => {
  const files = locksOf(
    [
      { balancers: { api: { host: 8 } } },
      { network: { nat: 'none', iapSsh: true, flowLogs: true }, balancers: { api: { host: 9 } } },
    ],
    synthOnGce,
  );
  expect(actionsOf(files)).toEqual([
    'delete router',
    'delete nat',
    'replace address/api-test',
    'replace forwarding-rule/api-test',
    'change firewall-rule/api-test/clients',
    'change firewall-rule/api-test/probes',
    'add firewall-rule/ssh',
  ]);
  const [network] = cli('lock diff --json', files).json.networks;
  expect(network).toMatchObject({ network: 'stack/network', environment: 'demo-project/us-east4', complete: true });
  expect(network.changes[2].fields).toEqual([{ name: 'address', from: '10.0.154.8', to: '10.0.154.9' }]);
  expect(network.findings.map(({ id }) => id)).toEqual(['traffic-opened', 'nat-removed', 'load-balancer-changed']);
});

test("Markdown is a table, in which a user's text stays text", () => {
  const { out } = cli('lock diff --markdown', locksOf([{ balancers: { 'a|<b>_c_': {} } }, {}]));
  expect(out).toContain('| Action | Resource | Details |\n|---|---|---|\n');
  expect(out).toContain('| **delete** | load balancer `Stack/a\\|<b>_c_` |  |');
  expect(out).toContain('- **warning** `load-balancer-changed`: ');
});

test('each reference in a list is shown by its key', () => {
  const files = locksOf(
    [
      [A, B],
      [A, B, C],
    ].map((zones) => ({ network: { zones }, balancers: { Api: {} } })),
  );
  expect(cli('lock diff', files).out).toContain(`Subnets: [subnet/private/${A}, subnet/private/${B}] → `);
});

test('two steps that are merged into one deploy fail the command', () => {
  const [first, , last] = locksOf([{ balancers: { Api: { host: 8 } } }, {}, { balancers: { Api: { host: 9 } } }]);
  expect(cli('lock diff', [first, last])).toMatchObject({
    status: 1,
    out: expect.stringContaining('error: load balancer Stack/Api would change its address'),
  });
});

test('a network that is new is all additions, one that is gone all deletions, and the same file has no changes', () => {
  const [file] = locksOf([{ network: { tiers: [{ name: 'private', type: 'private' }] }, utility: {} }]);
  const empty = saved({ version: 1, networks: [] }, 'lock.json');
  expect(actionsOf([empty, file])).toContain(`add subnet/UtilitySubnets/${A}`);
  expect(actionsOf([file, empty]).sort()).toEqual(
    actionsOf([empty, file])
      .map((line) => line.replace('add', 'delete'))
      .sort(),
  );
  expect(cli('lock diff', [file, file]).out).toBe('The deploy changes no resource that the lock records.');
});

test('an edit that is not accepted is shown, and fails the command', () => {
  const [before] = locksOf([{}]);
  const after = saved(readFileSync(before), 'lock.json');
  const { commands } = stopOf(() => synthOnAws({ network: { nat: 'none' } }, after));
  const { status, out } = cli('lock diff', [before, after]);
  expect(status).toBe(1);
  expect(out.split('\n').at(-1)).toBe(`  npx cluster-network ${commands[0]}`);
  expect(cli('lock diff --markdown', [before, after]).out.split('\n').slice(-3)).toEqual(
    ['```sh', `npx cluster-network ${commands[0]}`, '```'].map((line) => `  ${line}`),
  );
  expect(actionsOf([before, after])).toContain(`delete nat-gateway/${A}`);
  acceptAll({ commands });
  expect(cli('lock diff', [before, after]).status).toBe(0);
});

test('an old lock that is empty, as when git has failed, is said to be', () => {
  const main = join(__dirname, '../../lib/cli/main.ts');
  const { stdout } = spawnSync('npx', ['tsx', main, 'lock', 'diff', '-', ...locksOf([{}])], {
    input: '',
    encoding: 'utf8',
  });
  expect(stdout).toMatch(/^warning: the old lock is empty/);
});

test('a version 1 lock is compared as far as it goes, and its upgrade is no change', () => {
  const [before, after] = locksOf([{ network: { zones: [A, B] } }, { network: { zones: [A, C] } }]);
  expect(actionsOf([asVersion1(before), before])).toEqual([]);
  for (const files of [
    [asVersion1(before), after],
    [asVersion1(before), asVersion1(after)],
  ]) {
    expect(actionsOf(files)).toEqual(
      expect.arrayContaining([`delete subnet/private/${B}`, `delete nat-gateway/${B}`, `add subnet/private/${C}`]),
    );
    expect(cli('lock diff', files).out).toContain('One of the locks has only an outline of this network');
  }
});

test.each([
  ['a.json', 2, 'give two lock files'],
  ['a.json b.json c.json', 2, '"c.json" is one argument too many'],
  ['- -', 2, 'only one of the two'],
  ['a.json b.json --json --markdown', 2, 'not both'],
  ['a.json b.json', 1, 'a.json does not exist'],
])('lock diff %s is refused', (line, status, message) => {
  expect(cli('lock diff', line)).toMatchObject({ status, err: expect.stringContaining(message) });
});

test('the lock of three zones with a load balancer is short enough to review', () => {
  const file = scratch('lock.json');
  const { templates } = synthOnAws({ network: { zones: [A, B, C] }, balancers: { Api: {} } }, file);
  const { length } = readFileSync(file, 'utf8').split('\n');
  // Each resource has one line. The rest takes 70, and the bound leaves room for a few fields, but not for a second line each.
  expect(length - Object.keys(templates.Stack.Resources).length).toBeLessThan(80);
  expect(length).toBeLessThan(120);
});
