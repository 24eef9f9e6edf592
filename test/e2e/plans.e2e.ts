// Random edits of an applied network. A synth must stop for what Terraform's plan destroys, and claim no more than that.
// EDIT_RUNS is the number of edits on each cloud, and EDIT_SEED picks others.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { AGREED, type Destroyed, disagreements, entriesIn } from '../lock/support/agreement';
import { FULL } from '../lock/support/editable-props';
import { synthOnAwsTerraform, synthOnGce } from '../lock/support/programs';
import { applyEdit, randomEdits } from '../lock/support/random-edits';
import { tryEdit } from '../lock/support/walk';
import { useCompute } from '../support/compute';
import { scratch } from '../support/scratch';
import { awsWorkspace } from './support/aws-terraform';
import { useMoto } from './support/moto';
import { planAgainst } from './support/plans';
import { ok } from './support/run';
import { workspace } from './support/terraform';

const SEED = Number(process.env.EDIT_SEED ?? 13);
const RUNS = { aws: 16, gce: 40 };
/** Nearly every random edit on AWS does some harm, so one is chosen that does none. */
const CHOSEN = { aws: [[[{ network: ['dynamoDbEndpoint', true] }]]], gce: [] };
const EDITS_IN_A_PLAN = 10;
const [moto, compute] = [useMoto(), useCompute()];

/** Edits of the applied program that are not refused and that change its output, each made on the lock as it was. */
function acceptedEdits(cloud, synth, lockFile, applied) {
  const [lock, before] = [readFileSync(lockFile, 'utf8'), entriesIn(lockFile)];
  const runs = Number(process.env.EDIT_RUNS ?? RUNS[cloud]);
  const found: any[] = [];
  for (const edits of [...CHOSEN[cloud], ...fc.sample(randomEdits(cloud, 2), { seed: SEED, numRuns: runs * 10 })]) {
    if (found.length === runs) break;
    writeFileSync(lockFile, lock);
    const out = tryEdit(synth, applyEdit(FULL[cloud], edits.flat()), lockFile);
    if (!out || JSON.stringify(out.config.resource) === JSON.stringify(applied.resource)) continue;
    found.push({
      edit: JSON.stringify(edits.flat()),
      config: out.config,
      stop: out.stop,
      before,
      after: entriesIn(lockFile),
    });
  }
  expect(found).toHaveLength(runs);
  return found;
}

/** Each configuration is a module with its own copy of the state. Returns what the plan destroys in each. */
async function destroyedBy(terraform, configs: any[], state: any[]): Promise<Destroyed[][]> {
  const names = configs.map((_, index) => `edit${index}`);
  configs.forEach(({ provider, terraform: settings, ...blocks }, index) => {
    mkdirSync(join(terraform.cwd, names[index]), { recursive: true });
    writeFileSync(join(terraform.cwd, names[index], 'main.tf.json'), JSON.stringify(blocks));
  });
  terraform.use({ module: Object.fromEntries(names.map((name) => [name, { source: `./${name}` }])) });
  await ok(terraform.exec('get'));
  const copyIn = (module) =>
    state.map(({ instances, ...resource }) => ({
      ...resource,
      module,
      instances: instances.map((each) => ({
        ...each,
        dependencies: each.dependencies?.map((used) => `${module}.${used}`),
      })),
    }));
  const changes = await planAgainst(
    terraform,
    names.flatMap((name) => copyIn(`module.${name}`)),
  );
  return names.map((module) =>
    changes
      .filter(
        ({ module_address, change }) => module_address === `module.${module}` && change.actions.includes('delete'),
      )
      .map(({ type, name, change }) => ({
        address: `stack ${type}.${name}`,
        type,
        action: change.actions.includes('create') ? 'replace' : 'delete',
        isCertain: true,
      })),
  );
}

async function checkEdits(cloud, synth, terraform) {
  const lockFile = scratch('lock.json');
  const { config } = synth(FULL[cloud], lockFile);
  terraform.use(config);
  await ok(terraform.apply());
  const { resources: state } = JSON.parse(readFileSync(join(terraform.cwd, 'terraform.tfstate'), 'utf8'));

  const edits = acceptedEdits(cloud, synth, lockFile, config);
  const destroyed: Destroyed[][] = [];
  for (let first = 0; first < edits.length; first += EDITS_IN_A_PLAN) {
    const configs = edits.slice(first, first + EDITS_IN_A_PLAN).map((each) => each.config);
    destroyed.push(...(await destroyedBy(terraform, configs, state)));
  }
  const found = edits.map(({ edit, stop, before, after }, index) => ({
    edit,
    stop: stop.losses,
    ...disagreements(destroyed[index], stop, before, after),
  }));
  expect(found).toEqual(found.map((each) => ({ ...each, ...AGREED })));

  const countOf = (action) => destroyed.flat().filter((each) => each.action === action).length;
  const count = {
    replaced: countOf('replace'),
    deleted: countOf('delete'),
    passed: found.filter(({ stop }) => stop.length === 0).length,
  };
  if (process.env.EDIT_RUNS) console.log(cloud, count);
  expect(Math.min(...Object.values(count))).toBeGreaterThan(0);
}

/** What the applied program names must be in moto. Returns the real ID for each made-up one. */
async function prepareMoto(): Promise<[made: RegExp, real: string][]> {
  const call = (service, operation, parameters?) => moto.call('us-east-2', service, operation, parameters);
  const certificate = async (DomainName) => (await call('acm', 'request_certificate', { DomainName })).CertificateArn;
  const zone = await call('route53', 'create_hosted_zone', { Name: 'test.internal', CallerReference: 'plans' });
  await call('eks', 'create_cluster', {
    name: 'test',
    roleArn: 'arn:aws:iam::123456789012:role/eks',
    resourcesVpcConfig: {},
  });
  return [
    [/"tgw-1"/g, (await call('ec2', 'create_transit_gateway')).TransitGateway.TransitGatewayId],
    [/"Z1"/g, zone.HostedZone.Id.split('/').pop()],
    [/"arn:[\w:-]+certificate\/1"/g, await certificate('one.test')],
    [/"arn:[\w:-]+certificate\/2"/g, await certificate('two.test')],
  ];
}

test('on AWS, with a node group', async () => {
  const ids = await prepareMoto();
  const withIds = (config) =>
    JSON.parse(ids.reduce((text, [made, real]) => text.replace(made, `"${real}"`), JSON.stringify(config)));
  const synth = (program, lockFile) => {
    const out = synthOnAwsTerraform(program, lockFile);
    return { ...out, config: withIds(out.config) };
  };
  await checkEdits('aws', synth, awsWorkspace('terraform', moto));
}, 3_600_000);

test('on GCE', async () => {
  await compute.group('us-east4-a', 'nodes');
  await checkEdits('gce', synthOnGce, workspace('terraform', compute));
}, 3_600_000);
