// Modules that be1d35e wrote are applied, and then upgraded as the changelog says.
import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse, stringify } from 'yaml';
import { useCompute } from '../support/compute';
import { awsWorkspace, rootOf } from './support/aws-terraform';
import { useMoto } from './support/moto';
import { CLI, failure, ok, ROOT, run } from './support/run';
import { acceptModuleIn, workspace } from './support/terraform';

const moto = useMoto();
const compute = useCompute();

async function applied(name) {
  const terraform = name.startsWith('aws') ? awsWorkspace('terraform', moto) : workspace('terraform', compute);
  cpSync(join(ROOT, 'test/release/fixtures/be1d35e/modules', name), terraform.cwd, { recursive: true });
  terraform.useHcl(rootOf());
  await ok(terraform.exec('get'));
  await ok(terraform.apply());
  return terraform;
}

/** The props that the changelog gives, in the row that has these words. */
function keeping(words) {
  const row = readFileSync(join(ROOT, 'CHANGELOG.md'), 'utf8')
    .split('\n')
    .find((line) => line.includes(words))!;
  return Object.assign({}, ...[...row.split(' | ')[1].matchAll(/`(\w+: .*?)`/g)].map(([, prop]) => parse(prop)));
}

function setProps({ cwd }, props) {
  const file = join(cwd, 'network.yaml');
  writeFileSync(file, stringify({ ...parse(readFileSync(file, 'utf8')), ...props }));
}

const stopIn = ({ cwd }) =>
  failure(
    run(process.execPath, [CLI, 'terraform', '-f', 'network.yaml', '--out', 'network'], { cwd, env: { CI: '' } }),
  );

const KEEP_GROUP = keeping('default security group');
const POD_RULE_GOES = 'delete google_compute_firewall.internal-shop-example-com-1b1e59b0';

test('on AWS the upgrade stops, and with the props that keep the network, the plan is empty', async () => {
  const terraform = await applied('aws');
  expect(await stopIn(terraform)).toMatch(/deletes the eks endpoint.*default security group/s);
  expect(await terraform.changes()).toEqual([]);

  setProps(terraform, { ...KEEP_GROUP, ...keeping('leaves out EKS') });
  expect([(await acceptModuleIn(terraform)).ids, await terraform.changes()]).toEqual([[], []]);

  setProps(terraform, { restrictDefaultSecurityGroup: undefined });
  expect((await acceptModuleIn(terraform)).ids).toEqual(['traffic-cut']);
  expect(await terraform.changes()).toEqual([expect.stringMatching(/^create aws_default_security_group/)]);
  await ok(terraform.exec('apply', 'plan'));
});

test('an upgrade can switch to HCL at once, with the old module or with only its lock', async () => {
  const terraform = await applied('aws');
  for (const hasModule of [true, false]) {
    rmSync(join(terraform.cwd, 'network'), { recursive: true });
    cpSync(join(ROOT, 'test/release/fixtures/be1d35e/modules/aws'), terraform.cwd, { recursive: true });
    if (!hasModule) rmSync(join(terraform.cwd, 'network'), { recursive: true });
    setProps(terraform, { ...KEEP_GROUP, ...keeping('leaves out EKS'), format: 'hcl' });
    expect([(await acceptModuleIn(terraform)).ids, await terraform.changes()]).toEqual([[], []]);
  }
});

test('on GCE it stops for the narrower firewall rules, which then change in place', async () => {
  const terraform = await applied('gce');
  const { ids, message } = await acceptModuleIn(terraform);
  expect([ids, message]).toEqual([['traffic-cut'], expect.stringContaining('now admits only its allowedSources')]);
  const changes = await terraform.changes();
  expect(changes.filter((change) => !/^(create|update) google_compute_firewall\./.test(change))).toEqual([]);
  for (const change of changes.filter((each) => each.startsWith('update')))
    expect(message).toContain(change.split('.')[1]);

  await ok(terraform.exec('apply', 'plan'));
  const resources = Object.values<any>(await compute.resources());
  const { address } = resources.find((each) => each.name === 'admin-shop' && each.address);
  expect(resources.filter(({ denied }) => denied?.length > 0)).toMatchObject([
    { destinationRanges: [`${address}/32`] },
  ]);
  expect(await terraform.changes()).toEqual([]);
});

test('on GCE the ranges that the stop names keep nodes and pods admitted', async () => {
  const terraform = await applied('gce');
  const [, ranges] = /To keep those, add (.*?) to allowedSources/.exec(await stopIn(terraform))!;
  const { loadBalancers } = parse(readFileSync(join(terraform.cwd, 'network.yaml'), 'utf8'));
  loadBalancers.admin.allowedSources.push(...ranges.split(' and '));
  setProps(terraform, { loadBalancers });
  const { losses } = await acceptModuleIn(terraform);
  expect(losses.filter((loss) => !loss.includes('only to the address of its load balancer'))).toEqual([]);
});

test("a network from a manifest keeps kOps's names, which its lock has, and stops for the rule that kOps has too", async () => {
  const terraform = await applied('kops');
  expect([(await acceptModuleIn(terraform)).ids, await terraform.changes()]).toEqual([
    ['traffic-cut'],
    [POD_RULE_GOES],
  ]);
});

test.each([
  ['aws-no-lock', KEEP_GROUP, 'traffic-cut', []],
  ['kops-no-lock', keeping('from a kOps manifest no longer'), 'network-removed', [POD_RULE_GOES]],
])(
  '%s stops if the first step is skipped. With %j, what is accepted replaces nothing',
  async (name, props, id, changes) => {
    const terraform = await applied(name);
    expect(await stopIn(terraform)).toContain(`[cdk-cluster-network:${id}]`);
    setProps(terraform, props);
    await acceptModuleIn(terraform);
    // With no lock, nothing tells a live network from a new one, so the defaults are written out.
    expect(
      (await terraform.changes()).filter((change) => !/^update (aws_lb|google_compute_router_nat)\./.test(change)),
    ).toEqual(changes);
    expect(readFileSync(join(terraform.cwd, 'network.lock.json'), 'utf8')).toContain('"subnets"');
  },
);
