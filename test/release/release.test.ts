// Holds this code to what each release emitted and stored.
import { copyFileSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cli } from '../support/cli';
import { useCompute } from '../support/compute';
import { refusal, scratch, withEnv } from '../support/scratch';
import { accepting, stopOf } from '../support/stops';
import { config, subnet, template } from '../support/templates';
import { ADDED_WARNINGS, corrected, withoutAddedFields } from './corrections';
import { PROGRAMS, recorded, recordIfAsked } from './fixtures';
import { fillProject } from './gce-programs';
import {
  GONE_WARNINGS,
  NEEDS_A_LOCK,
  RETIRED_WARNINGS,
  STOPS,
  withOldDefaults,
  withoutExplicitDefaults,
  withoutNewFirewall,
  withoutNewKopsFields,
} from './new-defaults';
import { outputOfCommand, STORED_FILES } from './outputs';

const ROOT = join(__dirname, '../..');
const LOCK = 'network.lock.json';
const IN_CI = { CI: 'true', CLUSTER_NETWORK_LOOKUPS: 'forbid' };

const released = (release, name) =>
  recorded(release, name).map((output) => (release === 'a1ecaa7' ? corrected(name, output) : output));
const idOf = (finding) => finding.split(' ').at(-1);
const addedTo = (release, name) => (release === 'a1ecaa7' && ADDED_WARNINGS[name]) || [];

/** What a version 1 lock has of a later one. It had no entry for a looked-up network, which has no range. */
function asVersion1(text = '{ "networks": [] }') {
  const { networks } = JSON.parse(text);
  return networks
    .filter(({ cidr, removed, subnets }) => cidr && !removed && subnets.length > 0)
    .map(({ resources, outline, accepted, unaccepted, nestedStack, choices, ...entry }) => ({
      ...entry,
      choices: Object.entries(choices ?? {})
        .filter(([key]) => !/^(kOps|ranges of) /.test(key))
        .sort(),
    }));
}

/** The resources, outputs and context keys, with what a program can read and the warnings that both sides could give. */
function comparable({ [LOCK]: lock, stop, ...output }, ignoredIds) {
  const kept = (finding) => !ignoredIds.includes(finding.id ?? idOf(finding));
  const text = JSON.stringify(output, (key, value) => (key === 'findings' ? value?.filter(kept) : value));
  return withoutAddedFields(withoutExplicitDefaults(withoutNewFirewall(withoutNewKopsFields(JSON.parse(text)))));
}

function restore(output) {
  for (const file of STORED_FILES) {
    if (file in output) writeFileSync(file, output[file]);
    else rmSync(file, { force: true });
  }
}

const compute = useCompute();
beforeEach(() => process.chdir(scratch()));
afterEach(() => process.chdir(ROOT));

describe.each(PROGRAMS)('$name of $release', ({ release, name, steps, run }) => {
  const ignored = [...RETIRED_WARNINGS, ...(GONE_WARNINGS[name] ?? []), ...addedTo(release, name)];

  test('emits and stores what the release did, but for the new defaults', async () => {
    await fillProject(compute);
    const outputs = withEnv(compute.env(), () =>
      steps.map((step) => {
        // This is for recording: be1d35e needs it, and a1ecaa7 has no such command.
        cli('lock accept');
        return accepting(() => run(step));
      }),
    );
    recordIfAsked(
      release,
      name,
      outputs.map(({ stop, ...output }) => output),
    );
    released(release, name).forEach((expected, index) => {
      const output = withOldDefaults(name, outputs[index], expected);
      expect(comparable(output, ignored)).toEqual(comparable(expected, ignored));
      if (LOCK in expected) expect(asVersion1(output[LOCK])).toEqual(asVersion1(expected[LOCK]));
    });
    const ids = new Set(outputs.flatMap(({ findings }) => findings.map(idOf)));
    expect(addedTo(release, name).filter((id) => !ids.has(id))).toEqual([]);
  });

  test("on the release's files, passes in CI with no look-up and no write, or stops for a new default", () => {
    released(release, name).forEach(({ returned, ...expected }, index) => {
      restore(expected);
      const inCi = () => withEnv(IN_CI, () => run(steps[index]));
      const locally = () => withEnv({ CLUSTER_NETWORK_LOOKUPS: 'forbid' }, () => accepting(() => run(steps[index])));
      const stops = (STOPS[`${name} of ${release}`] ?? STOPS[name])?.[index];
      if (/"unaccepted"|"removed"/.test(expected[LOCK])) {
        stopOf(inCi);
        expect(cli('lock accept').out).toMatch(/^Accepted for .*\n {2}- /);
      }
      if (NEEDS_A_LOCK.includes(name)) {
        expect(refusal(inCi)).toContain('is missing, or has no entry for');
        expect(locally().stop.ids).toEqual([]);
      } else if (stops) {
        expect(stopOf(inCi).ids).toEqual(stops);
        expect(locally().stop.ids).toEqual(stops);
      }

      const lock = existsSync(LOCK) ? readFileSync(LOCK, 'utf8') : undefined;
      // A layout that is planned on top of its lock has the same subnets, but may hold other room for growth.
      const { returned: _, findings, ...output } = withOldDefaults(name, inCi(), expected);
      expect([comparable(output, []), output[LOCK]]).toEqual([
        comparable({ ...expected, findings: undefined }, []),
        lock,
      ]);
      expect(expected.findings).toEqual(
        expect.arrayContaining(findings.filter((each) => !ignored.includes(idOf(each)))),
      );
    });
  });
});

test.each(['aws-unaccepted-edit', 'aws-removed-network'])(
  '%s, which be1d35e only warned of, can still be undone',
  (name) => {
    const { steps, run } = PROGRAMS.find((program) => program.name === name)!;
    const [before, edited] = released('be1d35e', name);
    restore(edited);
    expect(cli('lock show').out).toContain('Not accepted yet');
    const output = run(steps[0]);
    expect([comparable(output, []), asVersion1(output[LOCK])]).toEqual([
      comparable(before, []),
      asVersion1(before[LOCK]),
    ]);
    expect(output[LOCK]).not.toMatch(/pending|unaccepted|removed/);
  },
);

test('a Shared VPC of be1d35e is told which probes it now admits, and not to undo an edit that nobody made', () => {
  const { steps, run } = PROGRAMS.find(({ name }) => name === 'gce-every-option')!;
  const [{ returned: _, ...files }] = released('be1d35e', 'gce-every-option');
  restore(files);
  const stop = stopOf(() => run(steps[0]));
  expect(stop.loss('traffic-opened')).toContain('now also admits 209.85.152.0/22');
  expect(stop.message).not.toContain('undo the edit');
});

test('a list that be1d35e kept only as a digest cannot change unseen', () => {
  const { steps, run } = PROGRAMS.find(({ name }) => name === 'aws-unaccepted-edit')!;
  const [before] = released('be1d35e', 'aws-unaccepted-edit');
  restore({ [LOCK]: before[LOCK].replace(/(?<="ingress": )"#\w{8}"/, '"#00000000"') });
  expect(stopOf(() => run(steps[0])).loss('lock-upgraded')).toContain('changes the ingress of the security group');
});

test('the command prints the JSON that the first release did', () => {
  for (const cloud of ['aws', 'gce']) copyFileSync(join(ROOT, `examples/${cloud}/cluster.yaml`), `${cloud}.yaml`);
  writeFileSync(LOCK, recorded('a1ecaa7', 'aws-edits')[3][LOCK]);
  writeFileSync(
    'stack.json',
    JSON.stringify(template({ D: subnet('10.0.0.0/30', 'a'), E: subnet({ Ref: 'X' }, 'a') })),
  );
  writeFileSync('cdk.tf.json', JSON.stringify(config({ 'forwarding_rule.api': { subnetwork: undefined } })));
  const lines = [
    'plan --cloud aws --cidr 10.0.0.0/16 --zones a,b,c --node-zones a --ipv6 --reserved 10.0.0.0/20',
    'plan --cloud aws --zones a,b --nodes 100 --tier private --tier pods --tier data:isolated:/24',
    'plan --cloud gce --region us-east4 --nodes 500',
    'plan --cloud aws --cidr 10.0.0.0/28 --zones a,b',
    'plan -f aws.yaml',
    'plan -f gce.yaml',
    'plan --lock network.lock.json --zones us-east-2a,us-east-2b',
    'check stack.json cdk.tf.json aws.yaml',
    'lock show',
    'lock release --retired',
  ];
  const output = Object.fromEntries(lines.map((line) => [line, outputOfCommand(line)]));
  recordIfAsked('a1ecaa7', 'command', [output]);
  expect([withoutAddedFields(output)]).toEqual(released('a1ecaa7', 'command'));
});
