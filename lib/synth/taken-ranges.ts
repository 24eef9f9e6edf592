// The ranges that each construct of an app has taken, so that two in one network keep clear of each other.
import { Cidr } from '../core/cidr';
import type { LayoutData } from '../layout/planner';
import type { HeldBlock } from '../layout/spec';
import { areNeighbours, entryName } from '../lock/entries';
import type { LockIdentity } from '../lock/entry';
import { appState } from './app-state';
import type { Scope } from './scope';

export interface RangeOwner {
  readonly scope: Scope;
  readonly identity: LockIdentity;
  /** The network that a standalone `UtilitySubnets` belongs to. */
  readonly parent?: LockIdentity;
}

interface Taken extends Omit<RangeOwner, 'scope'> {
  readonly cidrs: readonly string[];
  /** Those of `cidrs` that are held only for growth. An older installed copy does not list them. */
  readonly room?: readonly string[];
}

const takenInApp = appState('taken-ranges', (): Taken[] => []);

/** Takes the layout's subnets, and the room that it holds for more. */
export function takeRanges({ scope, identity, parent }: RangeOwner, { subnets, held }: LayoutData): void {
  const own = held.filter(({ kind }) => kind !== 'taken' && kind !== 'reserved');
  const cidrs = [...subnets, ...own].map(({ cidr }) => cidr!);
  const room = own.filter(({ kind }) => kind === 'growth').map(({ cidr }) => cidr);
  takenInApp(scope).push({ identity, parent, cidrs, room });
}

/** The ranges that the other constructs have taken in the same network, so far. */
export function takenByOthers(self: RangeOwner): HeldBlock[] {
  return takenInApp(self.scope)
    .filter(({ identity }) => identity !== self.identity)
    .filter(
      ({ identity, parent }) =>
        areNeighbours(identity, self.identity) || identity === self.parent || parent === self.identity,
    )
    .flatMap(({ identity, cidrs, room }) =>
      cidrs.map((cidr): HeldBlock => ({
        cidr: Cidr.parse(cidr),
        kind: 'taken',
        reason: `taken by ${entryName(identity)}`,
        isRoom: room?.includes(cidr),
      })),
    );
}
