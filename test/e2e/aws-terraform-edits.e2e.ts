// Edits of a live network on AWS, applied with Terraform and with OpenTofu to moto.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { InternalLB } from '../../lib/aws-terraform';
import { A, B, C } from '../support/aws';
import { accepting } from '../support/stops';
import { BASE, emitted, newNetwork } from '../support/terraform';
import { awsWorkspace, rootOf } from './support/aws-terraform';
import { useMoto } from './support/moto';
import { ok } from './support/run';
import { acceptModuleIn, expectStopFor, settlesAndDestroys, writeModuleIn } from './support/terraform';

const moto = useMoto();

/** Each writes a network into the workspace, and returns what the first attempt has stopped for. */
const WRITERS = {
  async constructs(terraform, { loadBalancers = {}, ...props }) {
    const { config, stop } = accepting(() => {
      const { stack, network } = newNetwork({ ...props, frozenLock: false });
      for (const [id, options] of Object.entries<any>(loadBalancers))
        new InternalLB(stack, id, { network, ...options });
      return emitted(stack);
    });
    terraform.use(config);
    return stop;
  },
  module(terraform, props) {
    writeFileSync(join(terraform.cwd, 'network.yaml'), JSON.stringify({ cloud: 'aws', ...BASE, ...props }));
    terraform.useHcl(rootOf());
    return acceptModuleIn(terraform);
  },
};

/** `apply` also checks that the edit has stopped if Terraform's own plan destroys something. */
function live(engine, writer) {
  const terraform = awsWorkspace(engine, moto);
  const lockFile = join(terraform.cwd, 'lock.json');
  async function apply(props) {
    const stop = await WRITERS[writer](terraform, { lockFile, ...props });
    const changes: string[] = await terraform.changes();
    expectStopFor(changes, stop);
    await ok(terraform.exec('apply', 'plan'));
    return changes;
  }
  return { terraform, apply };
}

/** Each action with the zones of its blocks. */
const summary = (changes) =>
  [...new Set(changes.map((change) => `${change.split(' ')[0]} ${/us-east-2[abc]/.exec(change) ?? change}`))].sort();

test.concurrent.each([
  ['terraform', 'constructs', '10.1.0.0/16'],
  ['tofu', 'module', '10.2.0.0/16'],
])("%s, from %s: each edit changes only its zone's resources", async (engine, writer, cidr) => {
  const { terraform, apply } = live(engine, writer);
  const vpcs = async () =>
    (await moto.call('us-east-2', 'ec2', 'describe_vpcs', { Filters: [{ Name: 'cidr', Values: [cidr] }] })).Vpcs;
  await apply({ cidr, zones: [A, B] });
  expect([await terraform.changes(), (await vpcs()).length]).toEqual([[], 1]);

  expect(summary(await apply({ cidr, zones: [A, B, C] }))).toEqual([`create ${C}`]);
  expect(summary(await apply({ cidr, zones: [B, C] }))).toEqual([`delete ${A}`]);
  const toSingle = await apply({ cidr, zones: [B, C], nat: 'single' });
  expect([summary(toSingle), toSingle.map((change) => change.split('.')[0]).sort()]).toEqual([
    [`delete ${C}`, `update ${C}`],
    ['delete aws_eip', 'delete aws_nat_gateway', 'update aws_route'],
  ]);
  await settlesAndDestroys(terraform);
  expect(await vpcs()).toEqual([]);
});

test.concurrent(
  'a zone that a load balancer and an endpoint are in can be swapped for another in one apply',
  async () => {
    const { terraform, apply } = live('terraform', 'constructs');
    const props = {
      cidr: '10.3.0.0/16',
      nat: 'none',
      interfaceEndpoints: ['sts'],
      loadBalancers: { api: { ports: [443] } },
    };
    await apply({ ...props, zones: [A, B] });
    expect(await apply({ ...props, zones: [B, C] })).toContainEqual(expect.stringMatching(/^create\+delete aws_lb\./));
    await settlesAndDestroys(terraform);
  },
);

test.concurrent('IPv6 and a pod tier are added in place, and a network leaves cdktf with an empty plan', async () => {
  const { terraform, apply } = live('terraform', 'constructs');
  const tiers = ['private', 'utility', 'pods'].map((type) => ({ name: type, type }));
  const [first, grown] = [
    { cidr: '10.4.0.0/16', nat: 'single' },
    { ipv6: true, secondaryCidrs: ['100.64.0.0/16'], tiers, tags: { note: '"${x}" %{y}' } },
  ];
  await apply(first);
  expect((await apply({ ...first, ...grown })).filter((change) => change.includes('delete'))).toEqual([]);

  const props = { ...first, ...grown, lockFile: join(terraform.cwd, 'lock.json') };
  terraform.useHcl(newNetwork(props).stack.toHclTerraform().hcl);
  expect(await terraform.changes()).toEqual([]);

  await WRITERS.module(terraform, { ...props, stack: 'stack' });
  terraform.useHcl(rootOf() + (await writeModuleIn(terraform, 'network.yaml', ['--moved'])));
  await settlesAndDestroys(terraform);
});
