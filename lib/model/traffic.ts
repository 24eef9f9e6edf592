// The findings of an edit that destroys nothing, and still cuts traffic or lets more in.
import { Cidr } from '../core/cidr';
import { type Finding, warning } from '../core/findings';
import { listOf } from '../core/input';
import { FreeSpace } from '../layout/free-space';
import type { Change, Edit } from './change-rules';
import { isDigest, kindOf, type Recorded, type Snapshot } from './snapshot';

export const TRAFFIC_OPENED = 'traffic-opened';

/** One finding if `applies`, and otherwise none. */
export function opens(applies: unknown, message: string): Finding[] {
  return applies ? [warning(TRAFFIC_OPENED, message)] : [];
}

export function cuts(applies: unknown, message: string): Finding[] {
  return applies ? [warning('traffic-cut', message)] : [];
}

/** Whether the resource stays, and this field of it changes. */
export function updates({ action, fields }: Change, field: string): boolean {
  return action === 'change' && fields.includes(field);
}

/** A recorded list, before and after. It is empty on a side that lacks the resource. */
export function listsOf({ before, after }: Change, field: string): string[][] {
  return [before, after].map((side) => listIn(side, field));
}

export function listIn(recorded: Recorded | undefined, field: string): string[] {
  return [recorded?.fields[field] ?? []].flat().map(String);
}

export function without(list: readonly string[], others: readonly string[]): string[] {
  return list.filter((each) => !others.includes(each));
}

/** Runs `judge` if the field differs. A lock may have only a digest of a long list, and then any change may do harm. */
export function whenListChanges(
  change: Change,
  field: string,
  title: string,
  judge: (from: string[], to: string[]) => Finding[],
): Finding[] {
  if (change.before && change.after && !change.fields.includes(field)) return [];
  const [from, to] = listsOf(change, field);
  if (![...from, ...to].some(isDigest)) return judge(from, to);
  return cuts(
    true,
    `${title} gets other ${field}, and the lock has only a digest of the old ones, so traffic may be cut or let in. To ` +
      'have that checked, undo the edit, synthesize once, and make it again',
  );
}

/**
 * Judges who may connect. A range that joins or leaves the network in this edit does not count, as nothing is in it. Nor is
 * it a gain to admit those in `anyway`, which another rule has let in so far.
 */
export function sourcesChange(
  title: string,
  from: string[],
  to: string[],
  { before, after }: Edit,
  anyway: string[] = [],
): Finding[] {
  const [had, has] = [before, after].map(ownRanges);
  const gained = outside(to, [...from, ...anyway, ...without(has, had)]);
  const lost = outside(from, [...to, ...without(had, has)]);
  return [
    ...opens(gained.length > 0, `${title} now admits ${listOf(gained)}`),
    ...cuts(lost.length > 0, `${title} no longer admits all of ${listOf(lost)}`),
  ];
}

function ownRanges(snapshot: Snapshot): string[] {
  return Object.entries(snapshot).flatMap(([key, { fields }]) =>
    kindOf(key) === 'ipv6-range' ? key : ((fields.cidr as string | undefined) ?? []),
  );
}

/** The sources that have an address outside `others`. One that is no IPv4 range, such as a token, is compared as text. */
export function outside(sources: readonly string[], others: readonly string[]): string[] {
  const ranges = others.flatMap((other) => Cidr.tryParse(other) ?? []);
  return without([...new Set(sources)], others).filter((source) => {
    const range = Cidr.tryParse(source);
    return !range || FreeSpace.of(range, ranges).size > 0;
  });
}
