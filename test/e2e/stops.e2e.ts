// A harmful edit under the real cdk and cdktf commands, with no flag and no lockFile.
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { scratch } from '../support/scratch';
import { STOP } from '../support/stops';
import { ACCOUNT, useMoto } from './support/moto';
import { CLI, failure, ok, ROOT, run, tool, TSX } from './support/run';
import { QUIET } from './support/terraform';

const { call, cdk } = useMoto();
const appOf = (framework) =>
  `${TSX} --tsconfig ${join(ROOT, 'tsconfig.json')} ${join(__dirname, `apps/stopped-${framework}.ts`)}`;
const DEPLOY = ['deploy', '--all', '--method=direct', '--require-approval=never'];

const filesIn = (folder, pattern) => readdirSync(folder, { recursive: true }).filter((file) => pattern.test(file));

/** Runs the command that a stop has printed. */
function accept(output, cwd) {
  expect(output).toContain(STOP);
  const [, line] = /npx cluster-network (lock accept \S+ --network \S+ --edit \w+)/.exec(
    stripVTControlCharacters(output),
  )!;
  return ok(run(process.execPath, [CLI, ...line.split(' ')], { cwd }));
}

function cdkApp(PLACE) {
  const cwd = scratch();
  const exec = (args, NAT, CI = '') => cdk([...args, '--app', appOf('cdk')], { cwd, env: { PLACE, NAT, CI } });
  return { cwd, exec };
}

test.each(['stage', 'pipeline', 'nested stack'])('cdk synth stops in a %s, and leaves no template', async (place) => {
  const { cwd, exec } = cdkApp(place);
  await ok(exec(['synth', '--quiet'], 'per-zone'));
  const output = await failure(exec(['synth', '--quiet'], 'none'));
  expect(output).toContain('all egress to the internet is lost');
  expect(filesIn(join(cwd, 'cdk.out'), /template\.json$/)).toEqual([]);
  await accept(output, cwd);
  await ok(exec(['synth', '--quiet'], 'none', 'true'));
});

test('cdk deploy stops, in CI too, and what is left in cdk.out does not deploy', async () => {
  const { cwd, exec } = cdkApp('stack');
  const gateways = async () => (await call('us-east-2', 'ec2', 'describe_nat_gateways')).NatGateways;
  await ok(cdk(['bootstrap', `aws://${ACCOUNT}/us-east-2`], { cwd: scratch() }));
  await ok(exec(DEPLOY, 'per-zone'));
  const before = await gateways();
  expect(before).toHaveLength(2);

  expect(await failure(exec(DEPLOY, 'none', 'true'))).toContain(STOP);
  expect(await failure(exec([...DEPLOY, '--ignore-errors', '--no-validation'], 'none'))).toContain(STOP);
  expect(await failure(cdk([...DEPLOY, '--app', 'cdk.out'], { cwd }))).toContain('manifest.json');
  expect(await gateways()).toEqual(before);
  await ok(exec(['synth', '--quiet'], 'per-zone', 'true'));
});

test('cdktf synth stops, and leaves no configuration', async () => {
  const cwd = scratch();
  writeFileSync(
    join(cwd, 'cdktf.json'),
    JSON.stringify({ language: 'typescript', app: appOf('cdktf'), sendCrashReports: false, projectId: 'stops' }),
  );
  const synth = (NAT) =>
    run(tool('cdktf/node_modules/.bin/cdktf'), ['synth'], {
      cwd,
      env: { ...QUIET, HOME: scratch(), NAT, CI: '' },
    });
  const configurations = () => filesIn(join(cwd, 'cdktf.out'), /cdk\.tf\.json$/);
  await ok(synth(undefined));
  const output = await failure(synth('none'));
  expect(configurations()).toEqual([]);
  await accept(output, cwd);
  await ok(synth('none'));
  expect(configurations()).toHaveLength(1);
});
