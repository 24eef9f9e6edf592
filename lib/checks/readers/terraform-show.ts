// The output of `terraform show -json`, for a plan or for state.
import { fieldsOf, isRecord } from '../../core/source';
import { AS_WRITTEN, type Reading } from '../assumptions';
import { type Instance, type Match, Plan, recordsIn } from './plan-references';
import { memoized, type Resource, Unknown, UNKNOWN, Value } from './resources';

type Fields = Record<string, unknown>;

export function isShown(document: unknown): document is Fields {
  const { format_version: version, planned_values: plan, values: state, ...rest } = fieldsOf(document);
  // An empty state has only the version.
  return typeof version === 'string' && (isRecord(plan ?? state) || Object.keys(rest).length === 0);
}

export function readShown(file: string, shown: Fields, reading = AS_WRITTEN): Resource[] {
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
        const keys = Object.keys({ ...value, ...fieldsOf(unknown) });
        return Object.fromEntries(
          keys.map((name) => [name, merge(name, value[name], fieldsOf(unknown)[name], fieldsOf(expression)[name])]),
        );
      };

      const expressions = block.address === undefined ? undefined : fieldsOf(block.expressions);
      const props = merge('', values, unknownsOf.get(address), expressions) as Fields;
      // An unknown value with no expression is one that the provider fills in, so the user did not set it. The exception
      // is a dynamic block, which the user did set and which has no expression either.
      const isFilledIn = (key: string): boolean =>
        props[key] === UNKNOWN && !/^(allow|backend|(default_)?action|route)$/.test(key);
      for (const key of expressions ? Object.keys(props) : []) {
        if (!(key in expressions!) && (isFilledIn(key) || key === 'auto_create_subnetworks')) delete props[key];
      }
      return {
        type,
        at: { file, resource: address },
        address: `${file} ${address}`,
        stack: file,
        props: new Value(type.startsWith('google_') ? { ...props, provider: block.provider_config_key } : props),
      };
    });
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
