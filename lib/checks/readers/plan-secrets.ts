// The values that a plan marks sensitive become unknown as they are read, so that no message can show one.
import { createHash } from 'node:crypto';
import { mapRecord } from '../../core/collections';
import { fieldsOf, isRecord } from '../../core/source';
import { linkTo, type Resource } from '../../resources/resource';
import { Unknown, Value } from '../../resources/value';
import { recordsIn } from './plan-references';

type Fields = Record<string, unknown>;

/** A range or an ID. A provider repeats those in attributes that it does not mark, so they are hidden everywhere. */
const REPEATED = /^(?=.*\d).{7,}(?<!\/0)$/s;

/** `resources` are those of a plan or a state, on one side of it. A sensitive ID still refers to its resource. */
export function withoutSecrets(resources: readonly Resource[], shown: Fields): Resource[] {
  const byAddress = secretsIn(shown);
  if (byAddress.size === 0) return [...resources];
  const everywhere = new Set(
    [...byAddress.values()].flatMap((own) => [...own]).filter((each) => REPEATED.test(String(each))),
  );
  const owners = new Map<unknown, Resource>(
    resources
      .toReversed()
      .flatMap((each) => ['id', 'arn', 'self_link'].map((key) => [each.props.get(key).text(), each] as const)),
  );
  return resources.map((resource) => {
    const own = byAddress.get(resource.at.resource);
    const hide = (value: unknown): unknown => {
      if (value instanceof Unknown) return value;
      if (Array.isArray(value)) return value.map(hide);
      if (isRecord(value)) return mapRecord(value, hide);
      if (!own?.has(value) && !everywhere.has(value)) return value;
      const owner = owners.get(value);
      return owner ? linkTo(owner) : new Unknown(createHash('sha256').update(String(value)).digest('hex'));
    };
    return { ...resource, props: new Value(hide(resource.props.raw)) };
  });
}

/** The sensitive texts and numbers of each resource, before and after. */
function secretsIn(shown: Fields): Map<unknown, Set<unknown>> {
  const secrets = new Map<unknown, Set<unknown>>();
  const collect = (address: unknown, value: unknown, mark: unknown): void => {
    if (!mark || value === null || value === undefined || value === '' || typeof value === 'boolean') return;
    if (typeof value === 'object') {
      for (const [key, part] of Object.entries(value)) collect(address, part, mark === true || (mark as Fields)[key]);
    } else if (mark === true) secrets.set(address, (secrets.get(address) ?? new Set()).add(value));
  };
  const collectIn = (module: unknown): void => {
    const { resources, child_modules: children } = fieldsOf(module);
    for (const each of recordsIn(resources)) collect(each.address, each.values, each.sensitive_values);
    recordsIn(children).forEach(collectIn);
  };
  for (const values of [shown.values, shown.planned_values, fieldsOf(shown.prior_state).values])
    collectIn(fieldsOf(values).root_module);
  for (const { address, change } of recordsIn(shown.resource_changes))
    for (const side of ['before', 'after'])
      collect(address, fieldsOf(change)[side], fieldsOf(change)[`${side}_sensitive`]);
  return secrets;
}
