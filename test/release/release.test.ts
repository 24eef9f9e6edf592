// Holds this code to what the first release emitted and stored. docs/testing.md says how to record a new fixture.
import { copyFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cli } from '../support/cli';
import { useCompute } from '../support/compute';
import { scratch, withEnv } from '../support/scratch';
import { config, subnet, template } from '../support/templates';
import { AWS_PROGRAMS } from './aws-programs';
import { ADDED_WARNINGS, corrected, withoutAddedFields } from './corrections';
import { fillProject, GCE_PROGRAMS } from './gce-programs';
import { outputOfCommand, outputOnAws, outputOnGce, STORED_FILES } from './outputs';

const ROOT = join(__dirname, '../..');
const fileOf = (name) => join(__dirname, 'fixtures', `${name}.jsonl`);

/** A line is `[step, entry, value]`. A step lists only what differs from the one before, with no value for what goes. */
function record(name, outputs) {
  const lines = outputs.flatMap((output, step) =>
    Object.keys({ ...outputs[step - 1], ...output })
      .filter((entry) => JSON.stringify(output[entry]) !== JSON.stringify(outputs[step - 1]?.[entry]))
      .map((entry) => JSON.stringify(entry in output ? [step, entry, output[entry]] : [step, entry])),
  );
  writeFileSync(fileOf(name), `${lines.join('\n')}\n`);
}

function recorded(name) {
  const outputs: any[] = [];
  for (const line of readFileSync(fileOf(name), 'utf8').trim().split('\n')) {
    const [step, entry, ...value] = JSON.parse(line);
    outputs[step] ??= { ...outputs[step - 1] };
    if (value.length > 0) outputs[step][entry] = value[0];
    else delete outputs[step][entry];
  }
  return outputs.map((output) => corrected(name, output));
}

const idOf = (finding) => finding.split(' ').at(-1);
const isAdded = (name, finding) => ADDED_WARNINGS[name]?.includes(idOf(finding)) ?? false;

/** What a version 1 lock has of a later one. It had no entry for a looked-up network, which has no range. */
function asVersion1(text = '{ "networks": [] }') {
  const { networks } = JSON.parse(text);
  return networks.filter(({ cidr }) => cidr).map(({ resources, unaccepted, nestedStack, ...entry }) => entry);
}

/** The warnings that an edit may get, and that the release did not give. */
const ABOUT_AN_EDIT = / (selection-changed|load-balancer-changed|(nat|subnet|resource)-removed)$/;

function comparable({ 'network.lock.json': lock, ...output }, name, step, released) {
  // A first synth is no edit, unless utility subnets join a looked-up network, which may have load balancers already.
  const isEdit = step > 0 || name === 'gce-utility-beside-looked-up';
  const isNew = (finding) =>
    isAdded(name, finding) || (isEdit && ABOUT_AN_EDIT.test(finding) && !released.findings.includes(finding));
  return { ...output, lock: asVersion1(lock), findings: output.findings?.filter((finding) => !isNew(finding)) };
}

function expectAsReleased(name, outputs) {
  if (process.env.RECORD_RELEASE && !existsSync(fileOf(name))) record(name, outputs);
  const released = recorded(name);
  const [actual, expected] = [outputs, released].map((steps) =>
    steps.map((output, step) => comparable(output, name, step, released[step])),
  );
  expect(withoutAddedFields(actual)).toEqual(expected);
  const added = outputs.flatMap(({ findings = [] }) => findings).filter((finding) => isAdded(name, finding));
  expect([...new Set(added.map(idOf))]).toEqual(ADDED_WARNINGS[name] ?? []);
}

const compute = useCompute();
beforeEach(() => process.chdir(scratch()));
afterEach(() => process.chdir(ROOT));

const programs = [
  ...Object.entries(AWS_PROGRAMS).map(([name, steps]) => ({ name: `aws-${name}`, steps, run: outputOnAws })),
  ...Object.entries(GCE_PROGRAMS).map(([name, steps]) => ({ name: `gce-${name}`, steps, run: outputOnGce })),
];

describe.each(programs)('$name', ({ name, steps, run }) => {
  test('emits and stores what the release did', async () => {
    await fillProject(compute);
    expectAsReleased(
      name,
      withEnv(compute.env(), () =>
        steps.map((step) => {
          // The release took each edit for deployed. It has no such command, so there this does nothing.
          cli('lock accept');
          return run(step);
        }),
      ),
    );
  });

  test("passes under CI=true on the release's files, with no look-up, no write and no new finding", () => {
    recorded(name).forEach(({ findings, returned, ...expected }, index) => {
      for (const file of STORED_FILES.filter((each) => each in expected)) writeFileSync(file, expected[file]);
      const output = withEnv({ CI: 'true', CLUSTER_NETWORK_LOOKUPS: 'forbid' }, () => run(steps[index]));
      // A layout that is planned on top of its lock has the same subnets, but may hold other room for growth.
      expect({ ...output, findings, returned }).toEqual({ ...expected, findings, returned });
      expect(findings).toEqual(expect.arrayContaining(output.findings.filter((finding) => !isAdded(name, finding))));
    });
  });
});

test('the command prints the JSON that the release did', () => {
  for (const cloud of ['aws', 'gce']) copyFileSync(join(ROOT, `examples/${cloud}/cluster.yaml`), `${cloud}.yaml`);
  writeFileSync('network.lock.json', recorded('aws-edits')[3]['network.lock.json']);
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
  expectAsReleased('command', [Object.fromEntries(lines.map((line) => [line, outputOfCommand(line)]))]);
});
