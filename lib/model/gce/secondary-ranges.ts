// A subnet's secondary ranges. GKE adds ranges of its own to the list, and marks ours, and Terraform would undo both. So
// Terraform leaves the list alone, unless it has an edit of ours to apply.
import { type Finding, warning } from '../../core/findings';
import type { Subnet } from '../../layout/types';
import { CHOICE, type Choices } from '../choices';
import type { History } from '../history';
import { type LiveRange, REFRESH } from './live';
import type { SubnetHost } from './network';
import type { LivePlan } from './ownership';
import type { SubnetworkResource } from './resources';

type Ranges = Pick<
  SubnetworkResource,
  'secondaryIpRange' | 'sendSecondaryIpRangeIfEmpty' | 'expectedRanges' | 'knownRanges'
>;

export function secondaryRangesOf(
  name: string,
  host: SubnetHost,
  { plan, foreignRanges }: LivePlan,
  history: History,
  choices: Choices,
): Ranges {
  const [own, retired] = [plan.subnets, plan.retired].map((subnets) => rangesIn(subnets, name));
  const live = liveRanges(name, host);
  const wasEdited = isEdited(name, own, history) || choices.earlier[CHOICE.rangesEdited(name)] !== undefined;
  const isPending = live ? !hasAll(live, own) : wasEdited;
  // With no lock, nothing tells an edit from a range that someone else has added.
  const isManaged = !history.hasLock || isPending || retired.length > 0;
  if (wasEdited && isPending) choices.record(CHOICE.rangesEdited(name), 'true');

  const all = [...own, ...(Object.hasOwn(foreignRanges, name) ? foreignRanges[name] : [])]
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .map((range) => ({
      rangeName: range.name,
      ipCidrRange: range.cidr,
      reservedInternalRange: live?.find((each) => each.name === range.name)?.internalRange,
    }));
  const known = [...all.map((range) => range.rangeName), ...retired.map((range) => range.name)];
  return {
    secondaryIpRange: all.length > 0 ? all : undefined,
    // Without this, the provider leaves the last secondary range in place.
    sendSecondaryIpRangeIfEmpty: all.length === 0 && retired.length > 0 ? true : undefined,
    expectedRanges: isManaged || own.length === 0 ? undefined : own.map((range) => range.name).sort(),
    knownRanges: isManaged && history.hasLock ? [...new Set(known)].sort() : undefined,
  };
}

/** The output cannot show what GKE has added or marked, so an edit that may undo it stops. kOps uses only the ranges that we make. */
export function unseenRangeLosses(host: SubnetHost, { plan }: LivePlan, history: History): Finding[] {
  if (host.settings.manifestNames) return [];
  // After one such edit Terraform sets the list anyway, so a later one does no further harm.
  const leftAlone = plan.subnets.filter(({ name }) => !history.locked?.choices?.[CHOICE.rangesEdited(name)]);
  return leftAlone
    .filter(({ name }) => !liveRanges(name, host) && isEdited(name, rangesIn(plan.subnets, name), history))
    .map(({ name }) =>
      warning(
        'unseen-ranges',
        `from now on Terraform sets all the secondary ranges of subnet "${name}". Google refuses that if GKE has marked them, and a plan fails if GKE has added any`,
        `If a GKE cluster uses the subnet, do not accept this: ${host.live ? '' : 'set preflight: true, and '}${REFRESH}, before the apply and again after it`,
      ),
    );
}

function rangesIn(subnets: readonly Subnet[], parent: string): LiveRange[] {
  return subnets.filter((subnet) => subnet.parent === parent).map(({ name, cidr }) => ({ name, cidr: cidr! }));
}

/** Undefined unless a look-up has seen the subnet. */
function liveRanges(name: string, { live, settings }: SubnetHost): readonly LiveRange[] | undefined {
  return live?.subnets.find((subnet) => subnet.name === name && subnet.region === settings.region)?.secondaryRanges;
}

function isEdited(name: string, ranges: readonly LiveRange[], { locked }: History): boolean {
  if (!locked?.subnets.some((subnet) => subnet.name === name && !subnet.parent)) return false;
  const before = rangesIn(locked.subnets, name);
  return !hasAll(before, ranges) || !hasAll(ranges, before);
}

function hasAll(ranges: readonly LiveRange[], wanted: readonly LiveRange[]): boolean {
  return wanted.every(({ name, cidr }) => ranges.some((range) => range.name === name && range.cidr === cidr));
}
