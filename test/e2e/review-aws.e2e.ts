// `review` on the plans that Terraform and OpenTofu make for edits of a network which is applied to moto.
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import REPLACEMENTS from '../../lib/judge/replacements.json';
import { DELETED_FIRST } from '../../lib/judge/template-changes';
import { blocksOf } from '../docs/pages';
import { expectSaid, printed } from '../review/support';
import { saved } from '../support/cli';
import { awsWorkspace } from './support/aws-terraform';
import { useMoto } from './support/moto';
import { reviewedPlan } from './support/review';
import { failure, ok, run, tool } from './support/run';
import { ENGINES } from './support/terraform';

const APP = join(__dirname, 'apps/reviewed-aws');
const SOURCE = readFileSync(join(APP, 'main.tf'), 'utf8');
const [A, B, C, D] = [0, 16, 32, 48].map((third, index) => ({
  cidr: `10.0.${third}.0/20`,
  zone: `us-east-2${'abcb'[index]}`,
}));
const subnet = (index) => `module.vpc.aws_subnet.private[${index}]`;

// Each row has a harmful edit, what is said of it, and a harmless one.
// prettier-ignore
const EDITS: [string, object, string[], object?][] = [
  ['a NAT gateway for each zone, with the root routing only the first table', { nat_count: 3 },
    [`warning traffic-cut: ${subnet(1)} can no longer reach 192.168.0.0/16 and the s3 endpoint…It reaches the internet from another address…The same goes for ${subnet(2)}`], { tags: { team: 'platform' } }],
  ['no NAT gateway', { nat_count: 0 }, [`warning nat-removed: module.vpc.aws_nat_gateway.…${subnet(0)} has no other way out, so all egress to the internet is lost. The same goes for ${subnet(1)} and ${subnet(2)}…aws_eks_node_group.nodes`], { node_count: 9 }],
  ['no public route under the NAT gateway', { has_public_route: false },
    [`warning traffic-cut: ${subnet(0)} can no longer reach the internet…module.vpc.aws_subnet.public["us-east-2c"]…The deploy deletes module.vpc.aws_route.public[0]`], { reply_ports_from: [32768] }],
  ['a default route written in an isolated table, over a separate route', { data_routes: ['0.0.0.0/0'] }, ['warning traffic-opened: aws_subnet.own["data"] becomes public…It can no longer reach 172.16.0.0/16…which overwrites aws_route.data'], { private: [A, B, C, D] }],
  ['a subnet in the middle of a counted list', { private: [A, D, B, C], attached: [0, 2, 3] },
    [`error still-in-use: …aws_eks_cluster.shop is still in ${subnet(1)}…The same goes for aws_lb.api`, `warning subnet-removed: ${subnet(1)} (10.0.16.0/20) is replaced…${subnet(2)} (10.0.32.0/20)…aws_eks_node_group.nodes is replaced`]],
  ["other subnets for a node group, and other zones for a cluster", { node_subnets: [1, 2], cluster_subnets: [0, 1, 2] },
    ['error eks-zones-changed: aws_eks_cluster.shop would go from us-east-2a and us-east-2b to us-east-2a, us-east-2b and us-east-2c', 'warning consumer-replaced: aws_eks_node_group.nodes is replaced for its new subnet_ids, and so is every node in it', 'warning idle-zones-visible', 'warning idle-zones-visible', 'warning idle-zones-visible', 'warning idle-zones-visible']],
  ['an ACL that drops replies, and a security group that is replaced in use', { reply_ports_from: [], group_description: 'New' }, ['error still-in-use: aws_lb.api still uses aws_security_group.api…create_before_destroy', `warning traffic-cut: ${subnet(0)} can no longer reach the internet and 192.168.0.0/16…aws_network_acl.private drops the replies`]],
];

describe.each(ENGINES)('$title', ({ name }) => {
  const moto = useMoto();
  let terraform;
  beforeAll(async () => {
    terraform = awsWorkspace(name, moto);
    cpSync(APP, terraform.cwd, { recursive: true });
    await ok(terraform.exec('get'));
    expectSaid(await reviewedPlan(terraform));
    await ok(terraform.exec('apply', 'plan'));
    // A table lists the routes that are made apart from it only once it has been read again.
    await ok(terraform.exec('apply', '-refresh-only', '-auto-approve'));
  });
  const withSource = async (text, ...flags) => {
    terraform.useHcl(text);
    await ok(terraform.exec('get'));
    return reviewedPlan(terraform, {}, ...flags).finally(async () => {
      terraform.useHcl(SOURCE);
      await ok(terraform.exec('get'));
    });
  };

  // Each plan takes seconds, so OpenTofu gets only the edits whose plans have the most unknown values.
  const edits =
    name === 'tofu' ? EDITS.filter(([, harmful]) => 'private' in harmful || 'data_routes' in harmful) : EDITS;
  test.each(edits.map(([title, harmful, said, harmless]) => ({ title, harmful, said, harmless })))(
    '$title',
    async ({ harmful, said, harmless }) => {
      expectSaid(await reviewedPlan(terraform, harmful), ...said);
      if (harmless) expectSaid(await reviewedPlan(terraform, harmless));
    },
  );

  test('routes for each new table are no loss, though the plan cannot show which table has which', async () => {
    const result = await reviewedPlan(terraform, { nat_count: 3, routed_tables: 3 });
    expectSaid(result, `warning address-changed: ${subnet(1)} reaches the internet from another address`);
    expect(result.doubts).toContain(`traffic-cut ${subnet(1)}`);
  });

  test('a module that is renamed is no change with a moved block, and is destroyed without', async () => {
    const renamed = SOURCE.replace('module "vpc"', 'module "net"').replaceAll('module.vpc', 'module.net');
    const moved = await withSource(`${renamed}\nmoved {\nfrom = module.vpc\nto = module.net\n}`);
    expect(moved).toMatchObject({ changes: [], findings: [], unchecked: [] });
    expect((await withSource(renamed)).said).toContainEqual(
      expect.stringMatching(/network-removed: module.vpc.aws_vpc.this is deleted.*add a moved block/),
    );
  });

  test('a route that is forgotten, or imported at another address, stays', async () => {
    const state = JSON.parse(await ok(terraform.exec('show', '-json')));
    const { route_table_id: table } = state.values.root_module.resources.find(({ name }) => name === 'office').values;
    const forget = `removed {\nfrom = aws_route.office\n${name === 'tofu' ? '' : 'lifecycle {\ndestroy = false\n}\n'}}\n`;
    const imported = `import {\nto = aws_route.work[0]\nid = "${table}_192.168.0.0/16"\n}\n`;
    const result = await withSource(SOURCE.replace('"aws_route" "office"', '"aws_route" "work"') + forget + imported);
    expect(result).toMatchObject({ changes: [{ action: 'forget', resource: 'aws_route.office[0]' }], said: [] });
    expect(printed([saved(state, 'state.json')]).err).toContain(
      'is a Terraform state, which has no changes in it; run `terraform plan',
    );
  });

  test('a sensitive value is never printed', async () => {
    const { plan, ...result } = await reviewedPlan(terraform, { secret_routes: 0 });
    expectSaid(
      result,
      'warning traffic-cut: aws_subnet.own["secret"] can no longer reach the destination of aws_route.secret[0]',
    );
    expect(readFileSync(plan, 'utf8')).toContain('172.31.77');
    for (const flags of [[], ['--markdown'], ['--json'], ['--sarif']])
      expect(printed([plan], ...flags).out).not.toContain('172.31.77');
  });

  // These show nothing about the engine, so one of the two is enough.
  if (name !== 'terraform') return;

  test('an attachment that loses a zone gives what the README shows', async () => {
    const { plan, ...result } = await reviewedPlan(terraform, { attached: [0, 1] });
    expectSaid(
      result,
      `warning traffic-cut: ${subnet(2)} can no longer reach 192.168.0.0/16…has no subnet in us-east-2c`,
    );
    const { text } = blocksOf('README.md').find(({ language }) => language === 'console')!;
    expect(`$ npx cluster-network review plan.json\n${printed([plan]).out}\n`).toBe(text);
  });

  test('a plan for one target is judged beside the rest of the state', async () => {
    const result = await reviewedPlan(terraform, { has_public_route: false }, '-target=module.vpc.aws_route.public');
    expectSaid(result, `warning traffic-cut: …${subnet(2)}`);
  });

  test('the apply that is called an error does fail, and the one that is called a cut does cut', async () => {
    expectSaid(
      await reviewedPlan(terraform, { data_cidr: '10.0.200.0/25' }),
      'error would-replace: aws_subnet.own["data"] cannot get the range 10.0.200.0/25…remove create_before_destroy',
      'warning subnet-removed: aws_subnet.own["data"]',
    );
    expect(await failure(terraform.exec('apply', 'plan'))).toContain('InvalidSubnet.Conflict');

    writeFileSync(join(terraform.cwd, 'terraform.tfvars.json'), JSON.stringify({ nat_count: 3 }));
    await ok(terraform.apply());
    const { Subnets } = await moto.call('us-east-2', 'ec2', 'describe_subnets');
    const { RouteTables } = await moto.call('us-east-2', 'ec2', 'describe_route_tables');
    const reachesOffice = ({ cidr }) => {
      const { SubnetId } = Subnets.find(({ CidrBlock }) => CidrBlock === cidr);
      const { Routes } = RouteTables.find(({ Associations }) =>
        Associations.some((each) => each.SubnetId === SubnetId),
      );
      return Routes.some(({ DestinationCidrBlock }) => DestinationCidrBlock === '192.168.0.0/16');
    };
    expect([A, B, C].map(reachesOffice)).toEqual([true, false, false]);
  });
});

test("the types that are taken to be deleted first are those of cfn-lint's copy of AWS's schemas", async () => {
  const script = [
    'import json, sys',
    'from cfnlint.schema import PROVIDER_SCHEMA_MANAGER as schemas',
    'strategy = lambda name: schemas.get_resource_schema("us-east-1", name).schema.get("replacementStrategy")',
    'print(json.dumps([name for name in sys.argv[1:] if strategy(name) == "delete_then_create"]))',
  ].join('\n');
  const found = await ok(run(tool('aws/bin/python'), ['-c', script, ...Object.keys(REPLACEMENTS)]));
  expect(JSON.parse(found)).toEqual(DELETED_FIRST);
});
