// The output of `terraform show -json`, for a plan or for state.
import { fieldsOf, isRecord } from '../../core/source';
import { type Resource, Unknown, UNKNOWN, Value } from './resources';
import { LINK } from './terraform-config';

type Fields = Record<string, unknown>;

const listOf = (value: unknown): Fields[] => (Array.isArray(value) ? value.map(fieldsOf) : []);

export function isShown(document: unknown): document is Fields {
  const { format_version: version, planned_values: plan, values: state, ...rest } = fieldsOf(document);
  // An empty state has only the version.
  return typeof version === 'string' && (isRecord(plan ?? state) || Object.keys(rest).length === 0);
}

export function readShown(file: string, shown: Fields): Resource[] {
  const instances = instancesIn(fieldsOf(shown.planned_values ?? shown.values).root_module);
  const valuesOf = new Map(instances.map(({ address, values }) => [address, fieldsOf(values)]));
  const unknownsOf = new Map(
    listOf(shown.resource_changes).map(({ address, change }) => [address, fieldsOf(change).after_unknown]),
  );
  const expressionsOf = new Map(expressionsIn(fieldsOf(shown.configuration).root_module, ''));

  return instances
    .filter(({ mode }) => mode === 'managed')
    .map(({ address, type, values }) => {
      const resource = String(address);
      const module = /^(module\.[\w-]+(\[.*?\])?\.)*/.exec(resource)![0];
      const expressions = expressionsOf.get(resource.replace(/\[.*?\]/g, ''));

      /** A plan lists the resources that an unknown value refers to, but not the expression that combines them. */
      const links = (key: string, references: string[]): unknown => {
        const targets = references.flatMap((reference) => {
          const target = module + reference.replace(/\.\w+$/, '');
          return valuesOf.has(target) && LINK.test(reference.split('.').at(-1)!) ? [target] : [];
        });
        const explained = references.every((reference) =>
          targets.some(
            (target) => target.startsWith(module + reference) || (module + reference).startsWith(`${target}.`),
          ),
        );
        const found = targets.map((target) => new Unknown(target, `${file} ${target}`));
        if (!explained || found.length === 0) return UNKNOWN;
        if (!/(s|identifier)$/.test(key) || key === 'ip_address') return found.length === 1 ? found[0] : UNKNOWN;
        // In a VPC that exists, the list may also have literal IDs, which the plan does not show.
        return targets.some((target) => valuesOf.get(target)!.vpc_id) ? [...found, UNKNOWN] : found;
      };

      const merge = (key: string, value: unknown, unknown: unknown, expression: unknown): unknown => {
        const { references } = fieldsOf(expression);
        if (unknown === true || (Array.isArray(unknown) && unknown.includes(true))) {
          const linked = Array.isArray(references) ? links(key, references.map(String)) : UNKNOWN;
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

      const props = merge('', fieldsOf(values), unknownsOf.get(address), expressions) as Fields;
      // An unknown value with no expression is one that the provider fills in, so the user did not set it. The exception
      // is a dynamic block, which the user did set and which has no expression either.
      const isFilledIn = (key: string): boolean =>
        props[key] === UNKNOWN && !/^(allow|backend|(default_)?action)$/.test(key);
      for (const key of expressions ? Object.keys(props) : []) {
        if (!(key in expressions!) && (isFilledIn(key) || key === 'auto_create_subnetworks')) delete props[key];
      }
      return {
        type: String(type),
        at: { file, resource },
        address: `${file} ${resource}`,
        stack: file,
        props: new Value(props),
      };
    });
}

function instancesIn(module: unknown): Fields[] {
  const { resources, child_modules: children } = fieldsOf(module);
  return [...listOf(resources), ...listOf(children).flatMap(instancesIn)];
}

function expressionsIn(module: unknown, prefix: string): [string, Fields][] {
  const { resources, module_calls: calls } = fieldsOf(module);
  return [
    ...listOf(resources).map(({ address, expressions }): [string, Fields] => [
      `${prefix}${address}`,
      fieldsOf(expressions),
    ]),
    ...Object.entries(fieldsOf(calls)).flatMap(([name, call]) =>
      expressionsIn(fieldsOf(call).module, `${prefix}module.${name}.`),
    ),
  ];
}
