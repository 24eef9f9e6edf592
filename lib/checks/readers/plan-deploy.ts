// A Terraform plan as a deploy. The plan says what is replaced, and in which order.
import { isDeepStrictEqual } from 'node:util';
import { refuse } from '../../core/findings';
import { fieldsOf } from '../../core/source';
import { isOnlyForgotten } from '../../judge/config-changes';
import type { Change, Deploy } from '../../judge/deploy';
import { groupOf } from '../../model/aws/tags';
import type { Resource } from '../../resources/resource';
import { AS_WRITTEN } from '../assumptions';
import { overwritten } from './plan-echoes';
import { Plan } from './plan-references';
import { withoutSecrets } from './plan-secrets';
import { managedChanges, readShown } from './terraform-show';

type Fields = Record<string, unknown>;

export function readPlan(file: string, plan: Fields): Deploy {
  if (plan.errored) {
    const fix = 'mend what `terraform plan` reported, and plan again';
    refuse('unknown-format', `${file} is from a plan that failed, so it lacks some changes`, fix);
  }
  const planned = managedChanges(plan);
  const [before, next] = [stateBefore(plan, planned), plan].map((shown) =>
    withoutSecrets(readShown(file, shown, AS_WRITTEN), plan),
  );
  const [oldAt, newAt] = [before, next].map((side) => new Map(side.map((each) => [each.at.resource, each])));
  const listed = new Set(planned.map(({ address }) => address));
  // A plan with `-target` says nothing of the other resources.
  const untouched = before.filter(({ at }) => !listed.has(at.resource) && !newAt.has(at.resource));
  const lost = overwritten(planned);
  const deletions = before.flatMap((each): Change[] => {
    const parent = lost.get(each.at.resource);
    const reason = `${parent} has a list of its own, which overwrites ${each.at.resource}`;
    return parent ? [{ action: 'delete', before: each, fields: [], reason }] : [];
  });
  const changes = planned.flatMap(({ address, change }) => toChange(change, oldAt.get(address), newAt.get(address)));
  return {
    engine: 'Terraform',
    before,
    after: [...next.filter(({ at }) => !lost.has(at.resource)), ...untouched],
    changes: [...changes, ...deletions],
    unsure: [],
  };
}

/** Each resource is at its new address, and those that the plan imports are there already. */
function stateBefore(plan: Fields, planned: ReturnType<typeof managedChanges>): Fields {
  const instances = new Plan(fieldsOf(plan.prior_state)).instances.filter(({ isManaged }) => isManaged);
  const state = new Map(instances.map(({ address, type, values }) => [address, { type, values: values as unknown }]));
  for (const { previous } of planned) state.delete(previous!);
  for (const { address, type, change } of planned) {
    if (change.before) state.set(address, { type, values: change.before });
    else state.delete(address);
  }
  const resources = [...state].map(([address, resource]) => ({ ...resource, address, mode: 'managed' }));
  return { values: { root_module: { resources } } };
}

function toChange(change: Fields, before: Resource | undefined, after: Resource | undefined): Change[] {
  const actions = [change.actions].flat().map(String);
  const has = (action: string): boolean => actions.includes(action);
  if (has('create') && before && after) {
    const paths = Array.isArray(change.replace_paths) ? change.replace_paths : [];
    const fields = [...new Set(paths.map((path) => String([path].flat()[0])))];
    return [
      { action: 'replace', before, after, fields, deletesLast: actions[0] === 'create', keepsOld: has('forget') },
    ];
  }
  if (has('create') && after) return [{ action: 'add', after, fields: [] }];
  if (has('update') && before && after) return [{ action: 'change', before, after, fields: changedFields(change) }];
  if (before && (has('forget') || (has('delete') && isOnlyForgotten(before))))
    return [{ action: 'forget', before, fields: [] }];
  if (!has('delete') || !before) return [];
  // A plan does not show `create_before_destroy` for a deletion. Our own subnets have it, and are known by a tag.
  return [
    {
      action: 'delete',
      before,
      fields: [],
      deletesLast: groupOf(fieldsOf(before.props.get('tags').raw)) !== undefined,
    },
  ];
}

function changedFields({ before, after, after_unknown: unknown }: Fields): string[] {
  const [old, next] = [fieldsOf(before), fieldsOf(after)];
  const isUnknown = (key: string): boolean => JSON.stringify(fieldsOf(unknown)[key] ?? '').includes('true');
  const keys = Object.keys({ ...old, ...next, ...fieldsOf(unknown) });
  return keys.filter((key) => isUnknown(key) || !isDeepStrictEqual(old[key] ?? null, next[key] ?? null));
}
