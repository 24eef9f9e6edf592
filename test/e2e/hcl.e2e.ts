// Terraform itself says that both formats are one module.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { useCompute } from '../support/compute';
import { EVERY_KIND } from '../support/modules';
import { awsWorkspace, rootOf } from './support/aws-terraform';
import { useMoto } from './support/moto';
import { ok } from './support/run';
import { ENGINES, workspace, writeModuleIn } from './support/terraform';

const moto = useMoto();
const compute = useCompute();

const TEXTS = ['${a}', '$$${b} %{ if c }', '%%{d} $', 'a\\"\n\tb\b', 'EOT', 'e\u0301 🇳🇴 网'];
const MANIFEST = readFileSync('examples/aws/cluster.yaml', 'utf8');
const COMMENTS = '# ${a} $${b} %{c} \\n "d"\n\n  # e\u0301\n';
const { aws, gce } = EVERY_KIND;
const FILES = {
  ...EVERY_KIND,
  "a user's text": {
    cloud: 'aws',
    clusterName: 'test',
    stack: 'a "b"\nresource',
    cidr: '10.0.0.0/16',
    zones: ['us-east-2a'],
    tags: { ...Object.fromEntries(TEXTS.map((text) => [text, text])), for: 'x', null: '', 1: '${var.gateway}' },
  },
};
const VARIABLES = { gateway: 'tgw-0123456789abcdef0', tools: 'projects/tools/global/networks/tools' };

function project(engine, props) {
  const terraform = props.cloud === 'aws' ? awsWorkspace(engine, moto) : workspace(engine, compute);
  const used = Object.entries(VARIABLES).filter(([name]) => JSON.stringify(props).includes(`var.${name}`));
  terraform.useHcl(rootOf(Object.fromEntries(used)));
  const write = async (format) => {
    writeFileSync(join(terraform.cwd, 'network.yaml'), stringify({ ...props, format }));
    return JSON.parse(await writeModuleIn(terraform, 'network.yaml', ['--json'])).resources;
  };
  return { ...terraform, write };
}

/** The plan's values and the module's references, with each address as its number, and each policy parsed. */
async function planOf(props, format) {
  const terraform = project('terraform', props);
  const addresses = await terraform.write(format);
  await ok(terraform.exec('fmt', '-check', '-diff', 'network'));
  const plan = JSON.parse(await terraform.plan());
  const { resources, outputs, variables } = plan.configuration.root_module.module_calls.network.module;
  const byAddress = (list) =>
    Object.fromEntries(
      list.filter(({ mode }) => mode === 'managed').map(({ address, name, ...rest }) => [address, rest]),
    );
  const text = JSON.stringify([
    byAddress(plan.resource_changes),
    byAddress(resources),
    plan.output_changes,
    outputs,
    variables,
  ]);
  const numbered = text.replace(/(data\.)?\b(aws|google|terraform)_\w+\.[\w-]+/g, (address, isData) =>
    isData ? 'data' : addresses.includes(address) ? `#${addresses.indexOf(address)}` : address,
  );
  return JSON.parse(numbered, (key, value) => {
    if (key.endsWith('policy') && typeof value === 'string' && value.startsWith('{')) return JSON.parse(value);
    // For JSON this is the text before it is evaluated. The changes have the values.
    if (key === 'constant_value') return undefined;
    return key === 'references' ? value.toSorted() : value;
  });
}

test.each(Object.keys(FILES))('%s has one plan in both formats, and passes fmt', async (name) => {
  const [json, hcl] = await Promise.all(['json', 'hcl'].map((format) => planOf(FILES[name], format)));
  expect(Object.keys(json[0]).length).toBeGreaterThan(9);
  expect(hcl).toEqual(json);
});

const LIVE = {
  aws: {
    ...aws,
    ipv6: false,
    routes: undefined,
    peers: undefined,
    loadBalancers: undefined,
    interfaceEndpoints: undefined,
  },
  gce: { ...gce, peers: undefined, loadBalancers: { api: gce.loadBalancers.api } },
  // These are outputs, whose text no plan shows.
  'a manifest': { cloud: 'aws', manifest: COMMENTS + MANIFEST },
  'a manifest that no heredoc can hold': { cloud: 'aws', manifest: `# a \n#\tb\n${COMMENTS}${MANIFEST}` },
};

describe.each(ENGINES)('$title', ({ name: engine }) => {
  test.each(Object.keys(LIVE).slice(0, engine === 'tofu' ? 2 : undefined))(
    'takes a live module of %s to HCL and back, and changes nothing',
    async (cloud) => {
      await compute.reset();
      const terraform = project(engine, LIVE[cloud]);
      await terraform.write('json');
      await ok(terraform.apply());
      const before = await terraform.outputs();
      for (const format of ['hcl', 'json']) {
        const addresses = await terraform.write(format);
        expect(await terraform.changes()).toEqual([]);
        await ok(terraform.apply());
        const inState = (await ok(terraform.exec('state', 'list'))).match(/(?<=^module\.network\.)(?!data\.).*/gm);
        expect([inState!.sort(), await terraform.outputs()]).toEqual([addresses.sort(), before]);
      }
    },
  );
});

test("an ACL's old rules are deleted only once the new ones are there", async () => {
  const withPorts = (ports) => ({
    ...FILES["a user's text"],
    tags: undefined,
    tiers: [
      { name: 'private', type: 'private', networkAcl: { inbound: [{ cidr: '10.9.0.0/16', ports }], outbound: [] } },
    ],
    nat: 'none',
  });
  const props = withPorts([80, 443]);
  const terraform = project('terraform', props);
  await terraform.write('hcl');
  await ok(terraform.apply());
  Object.assign(props, withPorts(['80-81', '443-444']));
  await terraform.write('hcl');
  const steps = (await ok(terraform.apply())).match(/(?<=aws_network_acl_rule.*: )(Creation complete|Destroying)/g);
  expect(steps).toEqual(['Creation complete', 'Creation complete', 'Destroying', 'Destroying']);
});

test('each map of a module can be the for_each of a first plan', async () => {
  const terraform = project('terraform', aws);
  await terraform.write('json');
  const { output } = JSON.parse(readFileSync(join(terraform.cwd, 'network/main.tf.json'), 'utf8'));
  const mapsIn = (value, path): [string, number][] =>
    typeof value !== 'object' || Array.isArray(value)
      ? []
      : [
          [path, Object.keys(value).length],
          ...Object.keys(value).flatMap((key) => mapsIn(value[key], `${path}["${key}"]`)),
        ];
  const maps = Object.entries<any>(output).flatMap(([name, { value }]) => mapsIn(value, `module.network.${name}`));
  const blocks = maps.map(([path], index) => `resource "terraform_data" "of_${index}" {\nfor_each = ${path}\n}\n`);
  writeFileSync(join(terraform.cwd, 'users.tf'), blocks.join(''));
  const { resource_changes: changes } = JSON.parse(await terraform.plan());
  const planned = maps.map(([path], index) => [path, changes.filter(({ name }) => name === `of_${index}`).length]);
  expect([planned, maps.filter(([, size]) => size === 0)]).toEqual([maps, []]);
});
