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

const takenInApp = appState('taken-ranges', (): (Omit<RangeOwner, 'scope'> & { cidrs: readonly string[] })[] => []);

/** Takes the layout's subnets, and the room that it holds for more. */
export function takeRanges({ scope, identity, parent }: RangeOwner, { subnets, held }: LayoutData): void {
  const ownRoom = held.filter(({ kind }) => kind !== 'taken' && kind !== 'reserved');
  takenInApp(scope).push({ identity, parent, cidrs: [...subnets, ...ownRoom].map(({ cidr }) => cidr!) });
}

/** The ranges that the other constructs have taken in the same network, so far. */
export function takenByOthers(self: RangeOwner): HeldBlock[] {
  return takenInApp(self.scope)
    .filter(({ identity }) => identity !== self.identity)
    .filter(
      ({ identity, parent }) =>
        areNeighbours(identity, self.identity) || identity === self.parent || parent === self.identity,
    )
    .flatMap(({ identity, cidrs }) =>
      cidrs.map((cidr): HeldBlock => ({
        cidr: Cidr.parse(cidr),
        kind: 'taken',
        reason: `taken by ${entryName(identity)}`,
      })),
    );
}
