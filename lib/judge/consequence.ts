// What a deploy does to one resource, and how those with one cause become one finding.
import type { FindingId } from '../core/catalogue';
import { distinct, groupBy } from '../core/collections';
import { type Finding, worded } from '../core/findings';
import { listOf, listSome } from '../core/input';
import { listNames, nameOf, type Origin, type Resource } from '../resources/resource';
import { type Change, type Edit, resourceOf } from './deploy';

export interface Consequence {
  readonly id: (typeof JUDGE_IDS)[number];
  readonly severity: Finding['severity'];
  readonly subject: Resource;
  /** What the message calls the subject, if that is more than its name. */
  readonly name?: string;
  /** The rest of a sentence that starts with the subject. */
  readonly effect: string;
  /** Follows the effect. The objects of one effect on one subject become a list, and `ending` follows that. */
  readonly object?: string;
  readonly ending?: string;
  /** Sentences that follow the effects. A finding has each only once. */
  readonly sequel?: readonly string[];
  /** A clause that says why, if the causes do not. */
  readonly reason?: string;
  readonly fix?: string;
  readonly causes: readonly Change[];
  /** Consequences with one topic are told together, even if they have no cause in common. */
  readonly topic?: string;
  /** The consumers that it affects, since they are in the subject or rely on it. */
  readonly consumers?: readonly Resource[];
  /** The routes, gateways and rules on the path that it is about. */
  readonly through?: readonly Resource[];
}

/** Something that could not be judged. `id` is that of the finding which it may have, or `all`. */
export interface Doubt {
  readonly id: FindingId | 'all';
  readonly about: Resource;
  /** A clause that says why. */
  readonly reason: string;
  /** The changes that give rise to it, where those are known. */
  readonly causes?: readonly Change[];
}

export type Outcome = Consequence | Doubt;

export interface Verdict extends Omit<Finding, 'file'>, Origin {
  /** What the message calls the resource that it starts with. */
  readonly subject: string;
  /** The address of each resource that has a part in it. */
  readonly affects: readonly string[];
  /** For each consequence, a text that starts with its id and that is the same whenever the same harm is done. */
  readonly harms: readonly string[];
}

/** Every id that the judge gives, the worst first. A finding has the id of its worst consequence. */
export const JUDGE_IDS = [
  'network-removed',
  'subnet-removed',
  'stack-renamed',
  'traffic-opened',
  'nat-removed',
  'load-balancer-changed',
  'resource-removed',
  'traffic-cut',
  'consumer-replaced',
  'selection-changed',
  'address-changed',
  'would-replace',
  'still-in-use',
  'export-removed',
  'eks-zones-changed',
  'update-refused',
] as const satisfies readonly FindingId[];
const CAUSES_SHOWN = 4;
const ACTIONS = { delete: 'deletes', replace: 'replaces', change: 'changes', add: 'adds', forget: 'retains' };

const rankOf = ({ id }: Consequence): number => JUDGE_IDS.indexOf(id);

export const UNDO = 'If that is not meant, undo it';

export function warn(id: Consequence['id'], subject: Resource, effect: string, causes: readonly Change[]): Consequence {
  return { id, severity: 'warning', subject, effect, causes, fix: UNDO };
}

export function toVerdicts(consequences: readonly Consequence[], edit: Edit): Verdict[] {
  return (['error', 'warning'] as const).flatMap((severity) =>
    related(
      consequences.filter((each) => each.severity === severity).sort((a, b) => rankOf(a) - rankOf(b)),
      edit,
    ).map(toVerdict),
  );
}

/** Groups the consequences that share a cause or a topic. What goes because something else does has that as its cause too. */
function related(consequences: readonly Consequence[], edit: Edit): Consequence[][] {
  const parents = new Map<unknown, unknown>();
  const rootOf = (node: unknown): unknown => {
    let root = node;
    while (parents.has(root)) root = parents.get(root);
    if (root !== node) parents.set(node, root);
    return root;
  };
  const join = (a: unknown, b: unknown): void => {
    if (rootOf(a) !== rootOf(b)) parents.set(rootOf(a), rootOf(b));
  };
  const causes = new Set(consequences.flatMap((each) => each.causes));
  for (const cause of causes) {
    const deeper = edit.changedAmong(edit.mentionedBy(resourceOf(cause)).filter((used) => edit.destroys(used)));
    deeper.forEach((each) => causes.add(each) && join(cause, each));
  }
  for (const each of consequences)
    for (const link of [...each.causes, ...(each.topic ? [`${each.id} ${each.topic}`] : [])]) join(each, link);
  return [...groupBy(consequences, rootOf).values()];
}

function toVerdict(group: readonly Consequence[]): Verdict {
  const [{ id, severity, subject, name = nameOf(subject) }] = group;
  const statements = [
    ...groupBy(group, (each) => `${each.subject.address} ${each.name} ${each.effect} ${each.ending}`).values(),
  ].map((same) => {
    const objects = listOf(distinct(same.flatMap(({ object }) => object ?? [])));
    return {
      who: same[0].name ?? nameOf(same[0].subject),
      what: [same[0].effect, objects, same[0].ending].filter(Boolean).join(' '),
    };
  });
  const effects = [...groupBy(statements, ({ what }) => what)].map(([what, same]) => ({
    what,
    names: same.map(({ who }) => who),
  }));
  const sentences = [...groupBy(effects, ({ names }) => names.join('\n')).values()].flatMap((same, index) => {
    const [first, ...others] = same[0].names;
    const told = same.map(({ what }, place) =>
      place > 0 ? `It ${what}` : index > 0 ? `${opening(first)} ${what}` : what,
    );
    return others.length > 0 ? [...told, `The same goes for ${listOf(others)}`] : told;
  });

  sentences.push(...distinct(group.flatMap(({ sequel = [] }) => sequel)));

  const subjects = new Set(group.map((each) => each.subject.address));
  const consumers = distinct(group.flatMap((each) => each.consumers ?? [])).filter(
    ({ address }) => !subjects.has(address),
  );
  if (consumers.length > 0) sentences.push(`That affects ${listNames(consumers)}`);
  const reasons = distinct(group.flatMap((each) => [each, ...each.causes]).flatMap(({ reason }) => reason ?? []));
  if (reasons.length > 0) sentences.push(`This is because ${listSome(reasons, CAUSES_SHOWN)}`);
  const causes = distinct(group.flatMap((each) => each.causes)).filter(
    (each) => !subjects.has(resourceOf(each).address),
  );
  if (causes.length > 0) sentences.push(`The deploy ${describe(causes)}`);

  // Each error must be mended, while a warning's other consequences follow from its worst.
  const toMend = group.filter((each) => severity === 'error' || each.id === id);
  const fixes = distinct(toMend.flatMap((each) => each.fix ?? []));
  const fix = fixes.filter((each) => each !== UNDO || fixes.length === 1).join('. ') || undefined;
  return {
    ...worded({ id, severity, path: [subject.at.resource], fault: sentences.join('. '), fix }, name),
    ...subject.at,
    subject: name,
    affects: [
      ...subjects,
      ...[...consumers, ...causes.map(resourceOf), ...group.flatMap(({ through = [] }) => through)].map(
        ({ address }) => address,
      ),
    ],
    harms: distinct(group.map(harmOf)),
  };
}

/** A name that is made of words gets a capital at the start of a sentence. An ID or an address stays as it is. */
function opening(name: string): string {
  return name.replace(/^[a-z](?=[a-z]* [^(])/, (letter) => letter.toUpperCase());
}

function harmOf({ id, subject, effect, object, ending }: Consequence): string {
  return [id, subject.address, effect, object, ending].filter(Boolean).join(' ');
}

/** As in "deletes A and B, and changes C". */
function describe(causes: readonly Change[]): string {
  const byAction = groupBy(causes, ({ action }) => action as string);
  return Object.entries(ACTIONS)
    .filter(([action]) => byAction.has(action))
    .map(([action, verb]) => `${verb} ${listSome(byAction.get(action)!.map(resourceOf).map(nameOf), CAUSES_SHOWN)}`)
    .join(', and ');
}
