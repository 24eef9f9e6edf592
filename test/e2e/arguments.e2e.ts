// No schema says which arguments replace a resource under Terraform, so the judge's table is written by hand. This asks
// the providers about each argument that we emit. For each, a resource has a state that differs from its block only there.
import { CONSUMERS, configDeploy } from '../../lib/judge/config-changes';
import { isNetworkPart } from '../../lib/judge/kinds';
import { synthOnAwsTerraform, synthOnGce } from '../lock/support/programs';
import { applyEdit, editsByProp, startFor } from '../lock/support/random-edits';
import { configOf } from '../review/edits';
import { useCompute } from '../support/compute';
import { resourcesOf } from '../support/terraform';
import { awsWorkspace } from './support/aws-terraform';
import { CONSUMER_BLOCKS } from './support/consumers';
import { useMoto } from './support/moto';
import { planAgainst } from './support/plans';
import { workspace } from './support/terraform';

const [moto, compute] = [useMoto(), useCompute()];

const emitted: Record<string, [string, any][]> = {};

/** The judge says that it cannot tell for this one, which replaces its resource only from version 7 of the provider. */
const BY_VERSION = 'google_compute_region_backend_service network';

/** What stands in for an expression, by the end of its text. A provider checks the form of these. */
const LITERALS: [RegExp, string][] = [
  [/ipv6_cidr_block/, '2001:db8:1::/64'],
  [/cidr/, '10.0.0.0/16'],
  [/arn/, 'arn:aws:elasticloadbalancing:us-east-2:123456789012:it/it'],
  [/\.address\}/, '10.0.0.8'],
  [/google_compute_network\./, 'projects/demo-project/global/networks/it'],
  [/health_check/, 'projects/demo-project/regions/us-east4/healthChecks/it'],
  [/./, 'it'],
];

function withLiterals({ lifecycle, depends_on, provider, timeouts, ...body }) {
  const literalFor = (text) => LITERALS.find(([pattern]) => pattern.test(text))![1];
  return JSON.parse(JSON.stringify(body), (_, value) =>
    typeof value === 'string' && value.includes('${') ? literalFor(value) : value,
  );
}

/** The blocks that are emitted with each value of each prop. */
function emittedBlocks(cloud, synth): [type: string, body: any][] {
  const programs = editsByProp(cloud).flatMap(([prop, edits]) =>
    edits.map((edit) => applyEdit(startFor(cloud, prop), edit)),
  );
  // Many of the values are the default, and give the same program.
  return [...new Map(programs.map((each) => [JSON.stringify(each), each])).values()].flatMap((program) => {
    try {
      const blocks = Object.entries(resourcesOf(synth(program, false).config));
      return blocks.map(([address, body]): [string, any] => [address.split('.')[0], body]);
    } catch (error: any) {
      if (error.name !== 'NetworkError' && !error.message.includes('Validation failed')) throw error;
      return [];
    }
  });
}

/** The path of each plain value. Of a list, only the first entry counts. */
function pathsIn(value): string[][] {
  if (value === null || value === undefined) return [];
  if (Array.isArray(value)) return pathsIn(value[0]);
  if (typeof value !== 'object') return [[]];
  return Object.entries(value).flatMap(([name, each]) => pathsIn(each).map((path) => [name, ...path]));
}

function changedAt(value, path: string[]) {
  if (Array.isArray(value)) return [changedAt(value[0], path), ...value.slice(1)];
  if (path.length > 0) return { ...value, [path[0]]: changedAt(value[path[0]], path.slice(1)) };
  if (typeof value === 'number') return value + 1;
  if (typeof value === 'boolean') return !value;
  if (/^(true|false)$/.test(value)) return String(value === 'false');
  if (/^[\d.]+\/\d+$/.test(value)) return '10.250.0.0/24';
  if (/^\d+(\.\d+){3}$/.test(value)) return '10.250.0.8';
  if (/::.*\/\d+$/.test(value)) return '2001:db8:2::/64';
  return /^\d+$/.test(value) ? String(Number(value) + 1) : `${value}x`;
}

/** One for each argument of each type. The provider treats the two kinds of load balancer differently. */
function casesOf(blocks: [string, any][]) {
  const cases = blocks.flatMap(([type, block]) => {
    const body = withLiterals(block);
    const kind = [type, body.load_balancer_type].filter(Boolean).join(' ');
    return pathsIn(body).map((path) => ({ title: `${kind} ${path.join('.')}`, type, body, path }));
  });
  const byTitle = new Map(cases.reverse().map((each) => [each.title, each]));
  return [...byTitle.values()].map((each, index) => ({ ...each, name: `case${index}` }));
}

function isReplacedByJudge({ type, body, path }) {
  const [before, after] = [changedAt(body, path), body].map((it) => configOf({ resource: { [type]: { it } } }));
  return configDeploy(before, after).changes.some(({ action }) => action === 'replace');
}

test.each([
  ['aws', 'terraform', 'aws', synthOnAwsTerraform],
  ['gce', 'terraform', 'google', synthOnGce],
  ['gce', 'tofu', 'google', synthOnGce],
])(
  'on %s with %s, an argument replaces its resource if and only if the judge says so',
  async (cloud, engine, provider, synth) => {
    const terraform = cloud === 'aws' ? awsWorkspace(engine, moto) : workspace(engine, compute);
    const consumers = Object.entries(CONSUMER_BLOCKS).flatMap(([type, bodies]) =>
      type.startsWith(provider) ? bodies.map((body): [string, any] => [type, body]) : [],
    );
    const cases = casesOf([
      ...(emitted[cloud] ??= emittedBlocks(cloud, synth)).filter(([type]) => isNetworkPart(type)),
      ...consumers,
    ]);
    terraform.use({
      ...(cloud === 'gce' && { provider: { google: { project: 'demo-project', region: 'us-east4' } } }),
      resource: cases.map(({ type, name, body }) => ({ [type]: { [name]: body } })),
    });

    // A plan from nothing gives each resource in the form that a state has, with the provider's defaults.
    const byName = (changes) => Object.fromEntries(changes.map((each) => [each.name, each]));
    const created = byName(await planAgainst(terraform, []));
    const state = cases.map(({ type, name, path }) => {
      const { provider_name, schemaVersion, change } = created[name];
      const attributes = { id: 'it', ...changedAt(change.after, path) };
      return {
        mode: 'managed',
        type,
        name,
        provider: `provider["${provider_name}"]`,
        instances: [{ schema_version: schemaVersion, attributes }],
      };
    });
    const planned = byName(await planAgainst(terraform, state));

    const isReplaced = ({ name, path }) =>
      planned[name].change.replace_paths?.some(([first]) => first === path[0]) ?? false;
    const isSeen = ({ name, path: [first] }) => {
      const { before, after } = planned[name].change;
      return JSON.stringify(before[first]) !== JSON.stringify(after[first]);
    };
    const titlesOf = (test) =>
      cases
        .filter(test)
        .map(({ title }) => title)
        .sort();
    if (process.env.EDIT_RUNS) console.log(cloud, engine, cases.length, 'arguments');
    expect({
      unseen: titlesOf((each) => !isSeen(each)),
      missed: titlesOf((each) => isReplaced(each) && !isReplacedByJudge(each)),
      unfounded: titlesOf((each) => !isReplaced(each) && isReplacedByJudge(each)),
    }).toEqual({ unseen: [], missed: engine === 'tofu' ? [BY_VERSION] : [], unfounded: [] });
  },
);

test('each argument that the judge lists for what stands in a network is in one of those blocks', () => {
  const absent = Object.entries(CONSUMERS).flatMap(([type, listed]) =>
    listed!
      .split(' ')
      .filter(
        (name) =>
          name &&
          !CONSUMER_BLOCKS[type]?.some((body) =>
            pathsIn(body).some((path) => `${path.join('.')}.`.startsWith(`${name}.`)),
          ),
      )
      .map((name) => `${type} ${name}`),
  );
  expect(absent).toEqual([]);
});
