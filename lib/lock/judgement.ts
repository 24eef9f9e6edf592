// Compares what a synth has emitted for a network with its lock entry: what would fail, what must be accepted, and what to write.
import { isDeepStrictEqual } from 'node:util';
import { distinct, filterRecord } from '../core/collections';
import { type Finding, worded } from '../core/findings';
import { liveArguments } from '../judge/live-arguments';
import { type Outline, templateOf } from '../model/outline';
import type { Comparison, Versions } from './comparison';
import { releaseStackCommand } from './entries';
import { engineOf, type EntryPair, type LockEntry, ownerOf } from './entry';
import { isSameEntry } from './format';
import { addressOf, byStack, listStored, type Placed, rootOf } from './stored';
import { stopsAtUpgrade } from './upgrade';
import { outlineOfVersion1 } from './version-1';

export interface Judgement {
  readonly entry: LockEntry;
  /** Why the deploy would fail. */
  readonly errors: readonly Finding[];
  /** What it would destroy, cut or open. */
  readonly losses: readonly Finding[];
  /** Whether the file must be written before this can be deployed. Harmless updates in place do not count. */
  readonly isStale: boolean;
}

/** A network as the lock has it, and as the app has it now. */
export interface NetworkInApp extends Pick<Versions, 'existing' | 'terms'> {
  readonly file: string;
  /** The entry that has the network's resources, and then the other one, if it has standalone utility subnets. */
  readonly pairs: readonly EntryPair[];
  readonly resources: readonly Placed[];
  /** Where the last output is kept: its resources. They are asked for only if the lock has none. */
  earlierResources?(): readonly Placed[] | undefined;
  readonly remembered: Outline;
  wholeOutline(): Outline;
  /** The names of the top-level stacks that this synth has made. */
  readonly stacks: ReadonlySet<string>;
}

/** What the entry says is deployed, for `History`. */
export function deployedOutline(entry: LockEntry): Outline {
  // A version 1 entry does not say whether it has a GCE network and a Cloud NAT, so assume both.
  const assumed = { owner: ownerOf(entry), fields: {} };
  return entry.outline ?? outlineOfVersion1([entry], { network: assumed, nat: assumed });
}

/** One judgement for each of `pairs`. The first has the findings. */
export function judgeNetwork(network: NetworkInApp): Judgement[] {
  const [first, ...others] = network.pairs;
  // A deploy leaves alone a stack that this run of the app has not made, so its resources stay, and keep what they hold.
  const isAbsent = (stack: string): boolean => !network.stacks.has(rootOf(stack));
  const carried = {
    resources: listStored(first.before?.resources).filter(({ stack }) => isAbsent(stack)),
    outline: filterRecord(first.before?.outline ?? {}, (each) => isAbsent(templateOf(each))),
  };
  const { resources, isStale, ...findings } = first.before?.resources
    ? judgeEdit(network, carried.resources)
    : judgeFirstSynth(network, carried.outline);
  const entry = {
    ...first.after,
    resources: byStack(resources),
    outline: { ...carried.outline, ...network.remembered },
  };
  return [
    { entry, ...findings, isStale: isStale || isPlanChanged(first) },
    ...others.map((pair) => ({
      entry: { ...pair.after, resources: {}, outline: {} },
      errors: [],
      losses: [],
      isStale: isPlanChanged(pair),
    })),
  ];
}

type Outcome = Omit<Judgement, 'entry'> & { readonly resources: readonly Placed[] };

function judgeEdit(network: NetworkInApp, carried: readonly Placed[]): Outcome {
  const [{ before }] = network.pairs;
  const stored = before!.resources!;
  const updated = (each: Placed): Placed => {
    const old = engineOf(before!) === 'Terraform' && stored[each.stack]?.[each.id];
    return old ? { ...each, props: liveArguments(each.type, old.props, each.props) } : each;
  };
  const emitted = [...carried, ...network.resources];
  const live = emitted.map(updated);
  if (isDeepStrictEqual(stored, byStack(live))) return { resources: live, errors: [], losses: [], isStale: false };

  const { findings, replaced, mustBeStored } = compare(network, listStored(stored), emitted);
  const hints = distinct(carried.map(({ stack }) => rootOf(stack))).map(
    (stack) =>
      `Stack ${stack} is in the lock and not in the app. If it has been destroyed, run: ${releaseStackCommand(network.file, stack)}`,
  );
  return {
    resources: emitted.map((each, index) => (replaced.includes(addressOf(each)) ? each : live[index])),
    errors: findings
      .filter(isRefused)
      .map((error) => worded({ ...error, fix: [error.fix, ...hints].filter(Boolean).join('\n') })),
    losses: findings.filter((each) => !isRefused(each)),
    isStale: mustBeStored,
  };
}

/** The lock has no entry, or one with only an outline. The last output may not be what is deployed, so it refuses nothing. */
function judgeFirstSynth(network: NetworkInApp, carried: Outline): Outcome {
  const { pairs, resources } = network;
  const isNew = pairs[0].before === undefined;
  const stops = isNew ? [] : stopsAtUpgrade(pairs, ...outlines(network, carried));
  const earlier = stops.length === 0 && network.earlierResources?.();
  const losses = earlier ? compare(network, earlier, resources).findings : stops;
  return { resources, errors: [], losses, isStale: isNew && resources.some(({ key }) => key) };
}

function compare(
  { pairs, existing, terms }: NetworkInApp,
  before: readonly Placed[],
  after: readonly Placed[],
): Comparison {
  const { compareVersions }: typeof import('./comparison') = require('../lock/comparison');
  const entries = pairs.flatMap((pair) => [pair.after, pair.before ?? []].flat());
  const subnets = entries.flatMap((entry) => [...entry.subnets, ...entry.retired]);
  return compareVersions({
    engine: engineOf(entries[0]),
    before,
    after,
    subnets,
    existing,
    adopted: entries[0].adopted,
    terms,
  });
}

/** An export can go after all if the stacks that import it are deployed first, and that takes this synth's output. */
function isRefused({ id, severity }: Finding): boolean {
  return severity === 'error' && id !== 'export-removed';
}

/** The outline that the entries have or imply, and today's. */
function outlines(network: NetworkInApp, carried: Outline): [before: Outline, after: Outline] {
  const after = { ...carried, ...network.wholeOutline() };
  const entries = network.pairs.flatMap(({ before }) => before ?? []);
  return [entries[0].outline ?? outlineOfVersion1(entries, after), after];
}

/** Compares what every version has. A looked-up network has no ranges to keep, so it needs an entry only for its resources. */
function isPlanChanged({ before, after }: EntryPair): boolean {
  if (!before) return after.cidr !== undefined;
  const { nestedStack, formerly, adopted } = after;
  // An entry that has only an outline could not record every choice.
  const choices = before.resources ? before.choices : { ...after.choices, ...before.choices };
  return !isSameEntry(
    { ...before, choices, nestedStack, formerly, adopted, resources: undefined, outline: undefined },
    after,
  );
}
