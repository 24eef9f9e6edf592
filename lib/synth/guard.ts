// Has the lock keep a construct's plan, and judge each later synth against it.
import { Cidr } from '../core/cidr';
import type { Waivers } from '../core/findings';
import type { LayoutData } from '../layout/planner';
import type { Pool } from '../layout/pool';
import { entryName } from '../lock/entries';
import type { EntryPair } from '../lock/entry';
import { rangesOf } from '../lock/estate';
import { type Judgement, judgeNetwork } from '../lock/judgement';
import { SUBNET_LOSS } from '../model/change-rules';
import type { Snapshot } from '../model/snapshot';
import { type AnyNetwork, type Guarded, report } from './network';
import { snapshotHolder } from './open-entry';
import { takeRanges } from './taken-ranges';

export interface GuardOptions extends Guarded {
  /** Absent for a looked-up network. It takes no ranges, so its entry has only what later constructs add. */
  readonly layout?: LayoutData;
  readonly waivers?: Waivers;
  /** Of the whole network. It is called only once the app is complete. */
  snapshot(): Snapshot;
}

export function guard(network: AnyNetwork & { readonly props: { readonly pool?: Pool } }, options: GuardOptions): void {
  const { entry, layout, snapshot, waivers } = options;
  const { lock, locked, frozen, scope, identity } = entry;
  if (layout) takeRanges(entry, layout);
  if (!lock) return;
  for (const cidr of layout ? rangesOf(layout) : [])
    lock.addressPlan.add({ cidr: Cidr.parse(cidr), holder: entryName(identity) });
  network.guarded.push(options);

  const pairOf = (each: Guarded): EntryPair =>
    toEntryPair(each, each.entry === network.entry ? network.props.pool : undefined);
  // With no entry, only a look-up can know of a subnet that goes.
  const removed = (!locked && layout?.findings.filter(({ id }) => id === SUBNET_LOSS.id)) || [];
  const judge = (stacks: ReadonlySet<string>): Judgement => {
    const holder = snapshotHolder(network.guarded.map((each) => each.entry))!;
    const members = network.guarded.toSorted((a, b) => Number(b.entry === holder) - Number(a.entry === holder));
    const { terms } = network.framework;
    const judgements = judgeNetwork({
      file: holder.lock!.file,
      pairs: members.map(pairOf),
      snapshot: snapshot(),
      stacks,
      terms,
    });
    const judgement = judgements[members.indexOf(options)];
    return { ...judgement, losses: [...judgement.losses, ...removed] };
  };
  const user = { network, before: locked, frozen, plan: () => pairOf(options).after, judge };
  lock.add(scope, user, (findings) => report(network, scope, findings, waivers));
}

function toEntryPair({ entry: { identity, locked }, plan }: Guarded, pool?: Pool): EntryPair {
  const { cidr, secondaryCidrs, subnets, retired, choices } = plan();
  const kept = {
    account: identity.account ?? locked?.account,
    region: identity.region ?? locked?.region,
    formerly: locked?.formerly,
    adopted: locked?.adopted,
    pool: pool?.cidr,
    reservedInPool: pool?.reserved,
  };
  return { before: locked, after: { ...identity, ...kept, cidr, secondaryCidrs, subnets, retired, choices } };
}
