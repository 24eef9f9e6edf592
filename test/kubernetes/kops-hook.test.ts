// The hook that gives the cloud controller its subnetwork. test/e2e/controller runs the real controller on what it writes.
import { parse } from 'yaml';
import { cli, saved } from '../support/cli';
import { useCompute } from '../support/compute';
import { cluster, group, yaml } from '../support/kops';
import { GCE_SUBNET, gceManifest, gceResources, named } from '../support/kops-made';
import { gceConfAfterBoot } from '../support/kops-validation';
import { withEnv } from '../support/scratch';
import { newCluster, runningCluster } from './support';

const compute = useCompute();
const fill = (spec) => withEnv(compute.env(), () => newCluster('gce')(gceManifest(spec, false)));
const advice = (manifest) => cli('check --json', [saved(manifest)]).json.findings.map(({ fix }) => fix);
const OWN = {
  name: 'own.service',
  manifest: 'ExecStart=/bin/sh -c "echo subnetwork-name = mine >> /etc/kubernetes/cloud.config"',
};

test('runs on the control plane alone, and writes its line once however often it runs', () => {
  const { filled, spec } = fill({});
  expect(spec.hooks).toMatchObject([{ roles: ['Master'], before: ['kubelet.service'] }]);
  expect(gceConfAfterBoot(filled, { boots: 3 }).match(/subnetwork-name.*/g)).toEqual([
    `subnetwork-name = ${spec.subnets[0].id}`,
  ]);
  expect(gceConfAfterBoot(filled, { more: 'subnetwork-name = theirs\n' }).match(/subnetwork-name/g)).toHaveLength(1);
});

test('names the host project of a Shared VPC, and check asks for both lines there', async () => {
  await compute.network('shared', {}, 'example.com:host');
  const networkID = 'example.com:host/shared';
  const { filled } = fill({ networkID });
  expect(gceConfAfterBoot(filled, { boots: 2 })).toMatch(
    /true\nsubnetwork-name = [\w-]+\nnetwork-project-id = example.com:host\n$/,
  );
  expect([advice(filled), advice(gceManifest({ networkID, hooks: [OWN] }))]).toEqual([
    [],
    [expect.stringContaining('network-project-id')],
  ]);
});

test("is left out in the project's own auto-mode network, since it would roll the control plane for nothing", async () => {
  await compute.network('default', { autoCreateSubnetworks: true });
  const { spec, filled } = fill({ networkID: 'default' });
  expect([spec.hooks, advice(filled)]).toEqual([undefined, []]);
});

test.each([
  [
    'a block',
    'hooks:\n  # Ours.\n  - execContainer: { image: a }\n  - manifest: |\n      Type=oneshot\n\n      ExecStart=/bin/true\n',
    2,
  ],
  ['brackets', 'hooks: [{ manifest: a }, { manifest: b }]\n', 2],
  ['an empty list', 'hooks: []\n', 0],
  ['no value', 'hooks:\n', 0],
])('goes after your own hooks, written as %s', (_, hooks, count) => {
  const manifest = gceManifest({}, false).replace('  project:', `  ${hooks}  project:`);
  const { spec, filled } = newCluster('gce')(manifest);
  expect(spec.hooks).toEqual([...(parse(`  ${hooks}`).hooks ?? []), fill({}).spec.hooks[0]]);
  expect(spec.hooks).toHaveLength(count + 1);
  expect(filled.includes('# Ours.')).toBe(hooks.includes('# Ours.'));
});

test('a filled manifest that is filled again stays as it is', () => {
  const write = runningCluster(gceResources);
  const { filled } = write(gceManifest());
  expect(write(filled).filled).toBe(filled);
});

test("the hook that check advises works, and is corrected if the subnet gets another name than kOps's", () => {
  const [fix] = advice(gceManifest());
  const advised = gceManifest({ hooks: parse(fix.slice(fix.indexOf('\n'))) }, false);
  expect([advice(advised), gceConfAfterBoot(advised)]).toEqual([
    [],
    expect.stringContaining('subnetwork-name = us-east4-shop-example-com\n'),
  ]);
  expect(newCluster('gce')(advised).spec.hooks).toEqual(fill({}).spec.hooks);
});

test.each([
  ['for every role', OWN, true],
  ['for the control plane', { ...OWN, roles: ['Master'] }, true],
  ['for nodes', { ...OWN, roles: ['Node'] }, false],
  ['that is disabled', { ...OWN, disabled: true }, false],
  ['that only reads', { ...OWN, manifest: 'ExecStart=/bin/grep subnetwork-name /etc/kubernetes/cloud.config' }, false],
])('a hook of your own %s is enough: %#', (_, hook, isEnough) => {
  expect([advice(gceManifest({ hooks: [hook] })).length, fill({ hooks: [hook] }).spec.hooks.length]).toEqual(
    isEnough ? [0, 1] : [1, 2],
  );
});

test('keeps what you add to it, and stays off if you disable it', () => {
  const [ours] = fill({}).spec.hooks;
  const edited = { ...ours, requires: ['own.service'], manifest: `${ours.manifest}ExecStart=/bin/true\n` };
  const disabled = { name: ours.name, disabled: true };
  expect([edited, disabled].map((hook) => fill({ hooks: [hook] }).spec.hooks)).toEqual([[edited], [disabled]]);
});

test("names the workers' subnet, though the control plane's comes first", () => {
  const subnets = ['main', 'workers'].map((name) => ({ name, type: 'Private', region: 'us-east4' }));
  const manifest = yaml(
    cluster({ cloudProvider: 'gce', project: 'demo-project', subnets }),
    named('control-plane', group(['main'], { role: 'Master' })),
    group(['workers']),
  );
  const { filled, spec } = newCluster('gce')(manifest);
  expect(gceConfAfterBoot(filled)).toContain(`subnetwork-name = ${spec.subnets[1].id}\n`);
  expect(advice(manifest)).toEqual([expect.stringContaining('subnetwork-name = workers-')]);
});

test("a hook in the control plane's groups counts only if each has it", () => {
  const groups = (...hooks) =>
    hooks.map((own, index) => named(`main-${index}`, group([], { role: 'Master', hooks: own })));
  const manifest = (...hooks) => yaml(cluster({ cloudProvider: 'gce', subnets: [GCE_SUBNET] }), ...groups(...hooks));
  expect([advice(manifest([OWN], [OWN])).length, advice(manifest([OWN], [])).length]).toEqual([0, 1]);
});

test('v1alpha3 has its own name for the role', () => {
  const spec = { cloudProvider: { gce: { project: 'demo-project' } }, networking: { subnets: [GCE_SUBNET] } };
  const made = newCluster('gce')(yaml({ ...cluster(spec), apiVersion: 'kops.k8s.io/v1alpha3' }));
  expect([made.spec.hooks[0].roles, advice(made.filled)]).toEqual([['ControlPlane'], []]);
});

test('no text of a manifest gets into the advised command', () => {
  const [fix] = advice(gceManifest({ networkID: "a'; reboot #/net", subnets: [{ ...GCE_SUBNET, id: '$(reboot)' }] }));
  expect(fix).toMatch(/subnetwork-name = SUBNET.*network-project-id = HOST_PROJECT/s);
  expect(fix).not.toContain('reboot');
});
