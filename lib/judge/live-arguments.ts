import { definedOnly } from '../core/collections';
import { fieldsOf } from '../core/source';
import { isListed, kindOf } from './kinds';

/** What a block has after an update. An argument keeps its old value if its changes are ignored, and some do when they are no longer stated. */
export function liveArguments(type: string, before: unknown, after: unknown): Record<string, unknown> {
  const [had, has] = [before, after].map(fieldsOf);
  const ignored = [fieldsOf([has.lifecycle].flat()[0]).ignore_changes].flat();
  const stays = (field: string): boolean =>
    ignored.includes(field) ||
    (ignored.includes('all') && field !== 'lifecycle') ||
    ((has[field] ?? undefined) === undefined && isListed(kindOf(type)?.kept, field));
  const live = Object.keys({ ...had, ...has })
    .filter(stays)
    .map((field) => [field, had[field]]);
  return definedOnly({ ...has, ...Object.fromEntries(live) });
}
