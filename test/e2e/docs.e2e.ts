// The guides to plain Terraform, followed line by line in a shell, with the real tools.
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { blocksOf, PAGES } from '../docs/pages';
import { useCompute } from '../support/compute';
import { scratch } from '../support/scratch';
import { ACCOUNT, useMoto } from './support/moto';
import { CLI, ok, run, tool } from './support/run';
import { ENGINES, providerIn, QUIET } from './support/terraform';

const moto = useMoto();
const compute = useCompute();

/** A shell in an empty folder. `init` finds the providers in a mirror, and `apply` asks nothing. */
function newShell(engine) {
  const [cwd, home] = [scratch(), scratch()];
  for (const provider of [providerIn('aws-provider', 'aws'), providerIn(engine, 'google')]) {
    for (const registry of ['registry.terraform.io', 'registry.opentofu.org']) {
      const link = join(home, registry, provider.slice(provider.lastIndexOf('/hashicorp/')));
      mkdirSync(dirname(link), { recursive: true });
      symlinkSync(provider, link);
    }
  }
  writeFileSync(join(home, 'cli.tfrc'), `provider_installation {\n filesystem_mirror {\n path = "${home}"\n}\n}`);
  const env = {
    ...moto.env(),
    ...compute.env(),
    ...QUIET,
    CI: '',
    HOME: home,
    TF_CLI_CONFIG_FILE: join(home, 'cli.tfrc'),
    TF_CLI_ARGS_apply: '-auto-approve',
  };
  const tools = `npm() { :; }; npx() { shift; node ${CLI} "$@"; }; terraform() { ${tool(engine, 'bin', engine)} "$@"; }`;
  const shell = (lines) => run('bash', ['-c', `${tools}\n${lines}`], { cwd, env });
  return { cwd, shell };
}

async function follow(page, { cwd, shell }: ReturnType<typeof newShell>) {
  const printed: string[] = [];
  for (const { language, title, text } of blocksOf(page)) {
    if (title) {
      mkdirSync(dirname(join(cwd, title)), { recursive: true });
      writeFileSync(join(cwd, title), text);
    }
    for (const line of language === 'sh' ? text.trim().split('\n') : []) printed.push(await ok(shell(line)));
    if (language !== 'console') continue;
    const [line, shown] = text.slice(2).split(/\n(.*)/s);
    expect((await shell(line)).output).toBe(shown);
  }
  return printed.join('');
}

const isSnippet = ({ language, title }) => language === 'hcl' && !title;

test.each(PAGES.filter((page) => blocksOf(page).some(isSnippet)))(
  'the HCL of %s is valid beside its modules',
  async (page) => {
    const { cwd, shell } = newShell('terraform');
    for (const [index, block] of blocksOf(page).entries()) {
      if (block.title) writeFileSync(join(cwd, block.title), block.text);
      // A later command may need files of other tools.
      if (blocksOf(page).findLastIndex(isSnippet) < index) break;
      for (const line of block.text.match(/^npx cluster-network terraform .*/gm) ?? []) await ok(shell(line));
      if (!isSnippet(block)) continue;
      writeFileSync(join(cwd, 'main.tf'), block.text);
      await ok(shell('terraform init && terraform validate'));
    }
  },
);

test.each(ENGINES)('three networks and a reviewed edit, under $name', async ({ name }) => {
  const team = newShell(name);
  const printed = await follow('docs/module.md', team);
  expect(printed).toMatch(/0 errors, 0 warnings/);
  expect(printed.match(/\d+ changed, \d+ destroyed/g)).toEqual(Array(4).fill('0 changed, 0 destroyed'));

  const counts: number[][] = [];
  for (const folder of ['dev', 'staging', 'production']) {
    await ok(team.shell(`terraform -chdir=${folder} plan -detailed-exitcode`));
    const { resources } = JSON.parse(readFileSync(join(team.cwd, folder, 'terraform.tfstate'), 'utf8'));
    const Filters = [
      { Name: 'vpc-id', Values: [resources.find(({ type }) => type === 'aws_vpc').instances[0].attributes.id] },
    ];
    const { Subnets } = await moto.call('us-east-2', 'ec2', 'describe_subnets', { Filters });
    const { NatGateways } = await moto.call('us-east-2', 'ec2', 'describe_nat_gateways', { Filters });
    expect(JSON.stringify(Subnets)).not.toContain('aws-cdk');
    counts.push([Subnets.length, NatGateways.length]);
  }
  expect(counts).toEqual([
    [4, 1],
    [4, 1],
    [6, 3],
  ]);
  await ok(team.shell('terraform fmt -check -recursive'));
});

test('the roots that feed EKS and GKE', async () => {
  const team = newShell('terraform');
  await follow('docs/module-outputs.md', team);
  const role = `arn:aws:iam::${ACCOUNT}:role/eks`;
  const roots = { eks: `-var cluster_role_arn=${role} -var node_role_arn=${role}`, gke: '-var project=demo-project' };
  for (const [folder, variables] of Object.entries(roots)) {
    const plan = `terraform init && terraform plan -out=plan ${variables} && terraform show -json plan > plan.json`;
    await ok(team.shell(`cd ${folder} && ${plan} && npx cluster-network check --strict plan.json`));
  }
  // The stand-in has no GKE.
  await ok(team.shell('terraform -chdir=eks apply plan'));
  const { nodegroups } = await moto.call('us-east-2', 'eks', 'list_nodegroups', { clusterName: 'shop' });
  const { DBInstances } = await moto.call('us-east-2', 'rds', 'describe_db_instances');
  expect([nodegroups.sort(), DBInstances[0].DBSubnetGroup.Subnets.length]).toEqual([['us-east-2a', 'us-east-2b'], 2]);
});
