// The output of `terraform show -json`, for a plan or for state.
import { refuse } from '../../core/findings';
import { quote } from '../../core/input';
import { fieldsOf, isRecord } from '../../core/source';
import type { Resource } from '../../resources/resource';
import { Unknown, Value } from '../../resources/value';
import { AS_WRITTEN } from '../assumptions';
import { echoRemover } from './plan-echoes';
import { linker } from './plan-links';
import { Plan, recordsIn } from './plan-references';

type Fields = Record<string, unknown>;

const MAY_BE_DYNAMIC = /^(allow|backend|(default_)?action|target_group)$/;

/** The blocks of a route table have one list of references for all their fields. */
const LINKED_IN_BLOCKS = /(gateway|connection)_id$/;
const shared = (expression: unknown): unknown => ('references' in fieldsOf(expression) ? expression : undefined);

export function isShown(document: unknown): document is Fields {
  const { format_version: version, planned_values: plan, values: state, ...rest } = fieldsOf(document);
  // An empty state has only the version.
  return typeof version === 'string' && (isRecord(plan ?? state) || Object.keys(rest).length === 0);
}

export function readShown(file: string, shown: Fields, reading = AS_WRITTEN): Resource[] {
  const { format_version: version = '1' } = shown;
  // Terraform raises the major version when a field changes its meaning.
  if (parseInt(String(version)) > 1)
    refuse(
      'newer-format',
      `${file} has format_version ${quote(version)}, and this release reads up to 1`,
      'upgrade cdk-cluster-network',
    );
  const plan = new Plan(shown);
  const changes = new Map(managedChanges(shown).map((each) => [each.address, each]));
  const deployed = shown.planned_values
    ? [...changes.values()].map(({ address, type, change }) => ({ address, type, values: fieldsOf(change.before) }))
    : plan.instances;
  const withoutEchoes = echoRemover(deployed);
  const valueOf = linker(file, plan, new Map(deployed.map(({ address, values }) => [address, values.id])), reading);

  // Terraform lists a resource that it forgets among the planned ones, with no values.
  const isForgotten = (address: string): boolean => String(changes.get(address)?.change.actions) === 'forget';

  return plan.instances
    .filter(({ isManaged, address }) => isManaged && !isForgotten(address))
    .map((instance) => {
      const { address, type, values, block } = instance;

      const { before, after_unknown: unknowns } = changes.get(address)?.change ?? {};

      const merge = (key: string, value: unknown, unknown: unknown, expression: unknown, earlier: unknown): unknown => {
        if (unknown === true || (Array.isArray(unknown) && unknown.includes(true))) {
          const linked = valueOf(key, plan.match(expression, instance, key), earlier);
          return Array.isArray(value) ? [...value, ...[linked].flat()] : linked;
        }
        if (Array.isArray(value)) {
          // The blocks of a set are not in the order in which they were written.
          const only = Array.isArray(expression) && expression.length === 1 ? expression[0] : shared(expression);
          const at = (list: unknown, index: number): unknown => (Array.isArray(list) ? list[index] : undefined);
          return value.map((entry, index) => merge(key, entry, at(unknown, index), only, at(earlier, index)));
        }
        if (!isRecord(value)) return value;
        const fields = Object.keys({ ...value, ...fieldsOf(unknown) }).map((name) => {
          const merged = merge(
            name,
            value[name],
            fieldsOf(unknown)[name],
            fieldsOf(expression)[name] ?? (LINKED_IN_BLOCKS.test(name) ? shared(expression) : undefined),
            fieldsOf(earlier)[name],
          );
          return [name, isRecord(expression) && isFilledIn(name, merged, expression) ? undefined : merged];
        });
        return Object.fromEntries(fields);
      };

      const expressions = block.address === undefined ? undefined : fieldsOf(block.expressions);
      const props = withoutEchoes(type, merge('', values, unknowns, expressions, before) as Fields);
      return {
        type,
        at: { file, resource: address },
        address: `${file} ${address}`,
        stack: file,
        deployed: values.id !== undefined,
        dependsOn: () => plan.dependenciesOf(instance)?.map((other) => `${file} ${other.address}`),
        props: new Value(type.startsWith('google_') ? { ...props, ...fromProvider(shown, block, unknowns) } : props),
      };
    });
}

/** What a Google resource takes from its provider, which a plan shows as unknown. */
function fromProvider(
  shown: Fields,
  { provider_config_key: provider, expressions }: Fields,
  unknowns: unknown,
): Fields {
  if (fieldsOf(unknowns).region !== true || 'region' in fieldsOf(expressions)) return { provider };
  const config = fieldsOf(fieldsOf(fieldsOf(shown.configuration).provider_config)[String(provider)]);
  return { provider, region: fieldsOf(fieldsOf(config.expressions).region).constant_value };
}

/** Whether the provider fills a field in, and the user did not set it. `block` has the expressions of the block around it. */
function isFilledIn(name: string, value: unknown, block: Fields): boolean {
  // The plan has no expression for a dynamic block, nor for the entries of a map.
  if (name in block || 'references' in block || 'constant_value' in block || MAY_BE_DYNAMIC.test(name)) return false;
  return value instanceof Unknown || name === 'auto_create_subnetworks';
}

/** The entries of `resource_changes` for the current object of each managed resource. */
export function managedChanges(plan: Fields): { address: string; previous?: string; type: string; change: Fields }[] {
  return recordsIn(plan.resource_changes)
    .filter(({ mode, deposed }) => mode !== 'data' && deposed === undefined)
    .map(({ address, previous_address: previous, type, change }) => ({
      address: String(address),
      previous: previous as string | undefined,
      type: String(type),
      change: fieldsOf(change),
    }));
}
