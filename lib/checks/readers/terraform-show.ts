// The output of `terraform show -json`, for a plan or for state.
import { refuse } from '../../core/findings';
import { quote } from '../../core/input';
import { fieldsOf, isRecord } from '../../core/source';
import { AS_WRITTEN, type Reading } from '../assumptions';
import { type Instance, type Match, Plan, recordsIn } from './plan-references';
import { memoized, type Resource, Unknown, UNKNOWN, Value } from './resources';

type Fields = Record<string, unknown>;

const MAY_BE_DYNAMIC = /^(allow|backend|(default_)?action|target_group|route)$/;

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
  const unknownsOf = new Map(
    recordsIn(shown.resource_changes).map(({ address, change }) => [address, fieldsOf(change).after_unknown]),
  );
  const valueOf = linker(file, reading);

  return plan.instances
    .filter(({ isManaged }) => isManaged)
    .map((instance) => {
      const { address, type, values, block } = instance;

      const merge = (key: string, value: unknown, unknown: unknown, expression: unknown): unknown => {
        if (unknown === true || (Array.isArray(unknown) && unknown.includes(true))) {
          const linked = valueOf(key, plan.match(expression, instance, key));
          return Array.isArray(value) ? [...value, ...[linked].flat()] : linked;
        }
        if (Array.isArray(value)) {
          // The blocks of a set are not in the order in which they were written.
          const only = Array.isArray(expression) && expression.length === 1 ? expression[0] : undefined;
          return value.map((entry, index) => merge(key, entry, (unknown as unknown[] | undefined)?.[index], only));
        }
        if (!isRecord(value)) return value;
        const fields = Object.keys({ ...value, ...fieldsOf(unknown) }).map((name) => {
          const merged = merge(name, value[name], fieldsOf(unknown)[name], fieldsOf(expression)[name]);
          return [name, isRecord(expression) && isFilledIn(name, merged, expression) ? undefined : merged];
        });
        return Object.fromEntries(fields);
      };

      const expressions = block.address === undefined ? undefined : fieldsOf(block.expressions);
      const props = merge('', values, unknownsOf.get(address), expressions) as Fields;
      return {
        type,
        at: { file, resource: address },
        address: `${file} ${address}`,
        stack: file,
        props: new Value(type.startsWith('google_') ? { ...props, provider: block.provider_config_key } : props),
      };
    });
}

/** Whether the provider fills a field in, and the user did not set it. `block` has the expressions of the block around it. */
function isFilledIn(name: string, value: unknown, block: Fields): boolean {
  // The plan has no expression for a dynamic block, nor for the entries of a map.
  if (name in block || 'references' in block || 'constant_value' in block || MAY_BE_DYNAMIC.test(name)) return false;
  return value === UNKNOWN || name === 'auto_create_subnetworks';
}

/** Makes the value of a field from the resources that it refers to. */
function linker(file: string, reading: Reading): (field: string, match: Match | undefined) => unknown {
  const link = ({ address }: Instance): Unknown => new Unknown(address, `${file} ${address}`);
  const groups = memoized<readonly Instance[], Unknown>();
  const oneOf = (instances: readonly Instance[]): Unknown =>
    groups(
      instances,
      () =>
        new Unknown(
          undefined,
          undefined,
          instances.map(({ address }) => `${file} ${address}`),
        ),
    );

  return (field, match) => {
    if (!match?.instances.length) return UNKNOWN;
    const { instances, fit } = match;
    if (!/(s|identifier)$/.test(field) || field === 'ip_address')
      return instances.length === 1 ? link(instances[0]) : oneOf(instances);
    const name = [...new Set(instances.map(({ address }) => address.replace(/\[[^\]]*\]$/, '')))].join(' and ');
    const isWhole =
      instances.length === 1 ||
      fit === 'exact' ||
      (fit === 'whole' && isOneTier(instances) && reading.assume({ kind: 'list', key: `${file} ${name}`, name }));
    const entries = isWhole ? instances.map(link) : [oneOf(instances)];
    // In a VPC that exists, the list may also have literal IDs, which the plan does not show.
    return instances.some(({ values }) => values.vpc_id) ? [...entries, UNKNOWN] : entries;
  };
}

/** One `for_each` often makes the subnets of every tier, and then a list is sure to take only some of them. */
function isOneTier(instances: readonly Instance[]): boolean {
  const keyed = instances.filter(({ key }) => typeof key === 'string');
  return new Set(keyed.map(({ values, address }) => values.availability_zone ?? address)).size === keyed.length;
}
