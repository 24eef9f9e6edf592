// Edits of a live network, applied with real Terraform to a stand-in that refuses what Google refuses.
import fc from 'fast-check';
import { STARTS } from '../lock/support/editable-props';
import { acceptOnGce, follow, synthOnGce } from '../lock/support/programs';
import { applyEdit, randomEdits } from '../lock/support/random-edits';
import { tryEdit } from '../lock/support/walk';
import { useCompute } from '../support/compute';
import * as gce from '../support/gce';
import { refusal, scratch } from '../support/scratch';
import { NO_STOP } from '../support/stops';
import { failure, ok } from './support/run';
import { expectStopFor, workspace } from './support/terraform';

const compute = useCompute();
const tier = (type, name = type) => ({ name, type, prefixLength: 22 });
const [PRIVATE, BATCH, UTILITY] = [tier('private'), tier('private', 'batch'), tier('utility')];
/** These need something that the stand-in does not have. */
const NOT_APPLIED = ['project', 'hostProject', 'region', 'natAddresses', 'backends', 'private-services'];

let lockFile;
let terraform;
beforeEach(async () => {
  await compute.group('us-east4-a', 'nodes');
  lockFile = scratch('lock.json');
  terraform = workspace('terraform', compute);
});

/** Applies an output, and checks that it has stopped if Terraform's own plan destroys something. */
async function apply({ config, stop }) {
  terraform.use(config);
  const changes = await terraform.changes();
  expectStopFor(changes, stop);
  await ok(terraform.exec('apply', 'plan'));
  return changes;
}
const synth = (program) => acceptOnGce(program, lockFile);
const addresses = async () => Object.values(await compute.resources()).flatMap(({ address }) => address ?? []);
const withApi = (api, tiers = [PRIVATE, UTILITY]) => ({ network: { tiers }, balancers: { api } });

test("a load balancer's protocol, global access and kind can change, and its address stays", async () => {
  await apply(synth(withApi({ kind: 'proxy' })));
  const before = await addresses();
  for (const api of [
    { kind: 'proxy', protocol: 'http' },
    { kind: 'proxy', globalAccess: true },
    {},
    { kind: 'proxy' },
  ]) {
    expect(await apply(synth(withApi(api)))).not.toContainEqual(expect.stringContaining('google_compute_address'));
  }
  expect([await addresses(), await terraform.changes()]).toEqual([before, []]);
});

test('one of two private tiers can be removed at once, or in two steps that keep the NAT', async () => {
  const withTiers = (...tiers) => synth({ network: { tiers } });
  const other = tier('private', 'other');
  await apply(withTiers(PRIVATE, BATCH, other));
  const atOnce = withTiers(PRIVATE, BATCH);
  expect(atOnce.stop.loss('subnet-removed')).toContain('make that tier "isolated" and deploy, and then remove it');
  await apply(atOnce);

  const steps = [
    ...(await apply(withTiers(PRIVATE, { ...BATCH, type: 'isolated' }))),
    ...(await apply(withTiers(PRIVATE))),
  ];
  expect(steps.filter((change) => change.startsWith('delete'))).toEqual([
    'delete google_compute_subnetwork.batch-test',
  ]);
});

test.each([
  [
    'a subnet that a NAT lists',
    { network: { tiers: [PRIVATE, BATCH] } },
    { network: { tiers: [PRIVATE] } },
    /subnetworks\/batch-test' is being used/,
  ],
  [
    'a proxy that a rule uses',
    withApi({ kind: 'proxy' }),
    withApi({ kind: 'proxy', protocol: 'http' }),
    /targetTcpProxies\/\S+ is being used/,
  ],
])('with no lock to tell what is there, the stand-in refuses to delete %s', async (_, before, after, reason) => {
  const unlocked = (program) => synthOnGce(program, false).config;
  terraform.use(unlocked(before));
  await ok(terraform.apply());
  terraform.use(unlocked(after));
  expect(await failure(terraform.apply())).toMatch(reason);
});

test('a renamed construct that is carried over changes nothing', async () => {
  const named = (id) => gce.emitted(gce.newNetwork({ lockFile, frozenLock: false }, undefined, id).stack);
  await apply({ ...named('network'), stop: NO_STOP });
  for (const id of ['second', 'third']) {
    follow(
      refusal(() => named(id)),
      'move',
    );
    terraform.use(named(id).config);
    expect(await terraform.changes()).toEqual([]);
  }
});

test.each(STARTS.gce.map((start, index) => [index, start] as const))(
  'random edits apply: sequence %i',
  async (index, start) => {
    const [edits] = fc.sample(randomEdits('gce', 30, NOT_APPLIED), {
      seed: Number(process.env.EDIT_SEED ?? 13) + index,
      numRuns: 1,
    });
    let program = start;
    let applied = 0;
    await apply(synth(program));
    for (const [step, edit] of edits.entries()) {
      // Many edits are refused or change nothing, so a sequence goes past ten until three have applied.
      if (step >= 10 && applied > 2) break;
      const out = tryEdit(synthOnGce, applyEdit(program, edit), lockFile);
      if (!out) continue;
      if ((await apply(out)).length > 0) applied++;
      program = applyEdit(program, edit);
    }
    expect(applied).toBeGreaterThan(2);
  },
);
