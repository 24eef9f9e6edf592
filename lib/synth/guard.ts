// Has the lock keep a construct's plan, and judge what each later synth emits against it.
import { Cidr } from '../core/cidr';
import type { Finding, Waivers } from '../core/findings';
import type { LayoutData } from '../layout/planner';
import type { Pool } from '../layout/pool';
import { entryName } from '../lock/entries';
import type { EntryPair } from '../lock/entry';
import { rangesOf } from '../lock/estate';
import { type Judgement, judgeNetwork } from '../lock/judgement';
import { rememberedOutline, wholeOutline } from '../lock/outline';
import { type Reading, registerNetwork } from './emitted-networks';
import { lookedUpSubnets, makerOf } from './maker';
import { type AnyNetwork, type Guarded, outlining, report } from './network';
import { holderOf } from './open-entry';
import { takeRanges } from './taken-ranges';

export interface GuardOptions extends Guarded {
  /** Absent for a looked-up network. It takes no ranges, so its entry has only what later constructs add. */
  readonly layout?: LayoutData;
  readonly waivers?: Waivers;
  /** What an edit may destroy that is not in the output, and so is hidden from the judge. */
  readonly losses?: readonly Finding[];
}

export function guard(network: AnyNetwork & { readonly props: { readonly pool?: Pool } }, options: GuardOptions): void {
  const { entry, layout, waivers, losses } = options;
  const { lock, locked, frozen, scope, identity } = entry;
  registerNetwork(network.scope, () => makerOf(network));
  if (layout) takeRanges(entry, layout);
  if (!lock) return;
  for (const cidr of layout ? rangesOf(layout) : [])
    lock.addressPlan.add({ cidr: Cidr.parse(cidr), holder: entryName(identity) });
  network.guarded.push(options);

  const pairOf = (each: Guarded): EntryPair =>
    toEntryPair(each, each.entry === network.entry ? network.props.pool : undefined);
  // With no entry, only a look-up can know of a subnet that goes.
  const lossesOfPlan = (locked ? losses : layout?.findings.filter(({ id }) => id === 'subnet-removed')) ?? [];
  const judge = (reading: Reading): Judgement => {
    const holder = holderOf(network.guarded.map((each) => each.entry))!;
    const members = network.guarded.toSorted((a, b) => Number(b.entry === holder) - Number(a.entry === holder));
    const resources = reading.storedOf(network.scope);
    const judgements = judgeNetwork({
      file: holder.lock!.file,
      pairs: members.map(pairOf),
      resources,
      earlierResources: () => reading.earlierOf(network.scope),
      existing: lookedUpSubnets(network, resources),
      remembered: { ...rememberedOutline(network.model, outlining(network)), ...network.rememberMore?.() },
      wholeOutline: () => ({ ...wholeOutline(network.model, outlining(network)), ...network.usersOwn?.() }),
      stacks: reading.stacks,
      terms: network.terms,
    });
    return judgements[members.indexOf(options)];
  };
  const user = { network, before: locked, frozen, plan: () => pairOf(options).after, judge, lossesOfPlan };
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
