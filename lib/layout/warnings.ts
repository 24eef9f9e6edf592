// Warnings about a layout that is valid, but may cause trouble.
import { Cidr } from '../core/cidr';
import { type Finding, type Path, warning, warningAt } from '../core/findings';
import { listOf } from '../core/input';
import { capacityWarnings, ceilingOf } from './capacity';
import { CLOUDS, DOCKER_BRIDGE, holdsNodes, isSmallForLoadBalancers, LOAD_BALANCER_PREFIX, NON_PUBLIC } from './clouds';
import type { Constraints } from './constraints';
import { place } from './placement';
import { pathOfRange, type PlanContext, type Spec } from './spec';
import type { TierSpec } from './tiers';
import type { Subnet } from './types';

const FEW_NODES = 16;
const AWS_QUOTAS = { subnets: 200, ranges: 5 };

export function layoutWarnings(spec: Spec, constraints: Constraints, subnets: readonly Subnet[]): Finding[] {
  return [
    ...spec.ranges.flatMap((range) => aboutRange(pathOfRange(spec, range), range)),
    ...(spec.cloud === 'aws'
      ? [...smallForLoadBalancers(spec, constraints, subnets), ...quotas(spec, subnets)]
      : fewNodes(spec, subnets)),
    ...capacityWarnings(spec, subnets),
    ...smallerThanTier(spec, subnets),
    ...constraints.removed.map((subnet) => removalWarning(subnet, spec.context)),
  ];
}

function removalWarning({ name, cidr }: Subnet, { howToFree }: PlanContext): Finding {
  return warning(
    'subnet-removed',
    `subnet ${name} (${cidr}) is removed, and the next deploy deletes it`,
    'Its range is retired, ' +
      `not reused; once it is gone, free the range${howToFree ? `: ${howToFree}` : ' by dropping it from `retired`'}`,
  );
}

function aboutRange(path: Path, range: Cidr): Finding[] {
  if (range.overlaps(DOCKER_BRIDGE)) {
    return [
      warningAt(
        path,
        'docker-range',
        `${range} overlaps ${DOCKER_BRIDGE}, the default of Docker's bridge, so containers there cannot reach it`,
        'use another range, or move the bridge',
      ),
    ];
  }
  if (NON_PUBLIC.some((block) => block.contains(range))) return [];
  return [
    warningAt(
      path,
      'public-range',
      `${range} is public address space, so the cluster cannot reach the internet hosts that have it`,
      'unless it is yours, use a private range such as 10.0.0.0/16',
    ),
  ];
}

function smallForLoadBalancers(spec: Spec, constraints: Constraints, subnets: readonly Subnet[]): Finding[] {
  const small = subnets.filter(
    (subnet) => (subnet.type === 'utility' || holdsNodes(subnet)) && isSmallForLoadBalancers(Cidr.parse(subnet.cidr)),
  );
  const tiers = spec.tiers.filter((tier) => small.some((subnet) => subnet.tier === tier.name));
  if (tiers.length === 0) return [];
  const names = listOf(tiers.map((tier) => `"${tier.name}"`));
  return [
    warning(
      'small-load-balancer-subnet',
      `tier ${names} has /28 subnets, such as ${small[0].cidr}, but load balancers ` +
        `want /${LOAD_BALANCER_PREFIX} or larger, with 8 addresses free`,
      howToEnlarge(spec, constraints, tiers),
    ),
  ];
}

/** Plans again with each possible fix, and offers only those that work. */
function howToEnlarge(spec: Spec, constraints: Constraints, small: readonly TierSpec[]): string {
  if (small.some((tier) => tier.slots.some((slot) => constraints.fixed.has(slot))))
    return 'pin larger ranges, or add a larger tier';
  const sized = spec.tiers.map((tier) =>
    small.includes(tier) ? { ...tier, size: { prefix: LOAD_BALANCER_PREFIX, exact: true } } : tier,
  );
  const works = (tiers: readonly TierSpec[], from: Cidr, to: Cidr): boolean => {
    const moved = tiers.map((tier) => (tier.range === from ? { ...tier, range: to } : tier));
    const placement = place(
      { ...spec, ranges: spec.ranges.map((range) => (range === from ? to : range)), tiers: moved },
      constraints,
    );
    return small.every((tier) =>
      tier.slots.every((slot) => (placement?.cidrs.get(slot)?.prefix ?? 32) <= LOAD_BALANCER_PREFIX),
    );
  };
  const { range } = small[0];
  const widerFor = (tiers: readonly TierSpec[]): Cidr | undefined =>
    [1, 2, 3]
      .map((bits) => range.widen(range.prefix - bits))
      .find(
        (wider) => wider.prefix >= CLOUDS.aws.largest && !spec.context.capDefaultSizes && works(tiers, range, wider),
      );

  const prefixFix = `give the tier prefixLength: ${LOAD_BALANCER_PREFIX}`;
  const wider = widerFor(spec.tiers);
  const fixes = [
    ...(wider ? [`use a /${wider.prefix} such as ${wider}`] : []),
    ...(works(sized, range, range) ? [prefixFix] : []),
  ];
  return fixes.join(', or ') || `${prefixFix}, in ${widerFor(sized) ?? 'a range with more room'}`;
}

function quotas(spec: Spec, subnets: readonly Subnet[]): Finding[] {
  return (
    [
      ['subnets', subnets.length],
      ['ranges', spec.ranges.length],
    ] as const
  )
    .filter(([what, count]) => count > AWS_QUOTAS[what])
    .map(([what, count]) =>
      warning(
        'quota',
        `the VPC has ${count} ${what}, and the default quota is ${AWS_QUOTAS[what]}`,
        'have it raised before you deploy',
      ),
    );
}

function fewNodes(spec: Spec, subnets: readonly Subnet[]): Finding[] {
  const nodes = ceilingOf(spec, subnets, spec.context.underKops).maxNodes;
  if (spec.nodes !== undefined || nodes >= FEW_NODES || !subnets.some(holdsNodes)) return [];
  const pods = spec.podNetworking === 'alias' && subnets.find((subnet) => subnet.type === 'pods');
  const fit = `only ${nodes} ${nodes === 1 ? 'node fits' : 'nodes fit'}`;
  if (!pods || spec.context.underKops)
    return [warning('few-nodes', `${fit} in ${(pods || subnets.find(holdsNodes)!).cidr}`, 'use a larger range')];
  const fix = 'use a larger range, lower capacity.podsPerNode, or set podNetworking: "overlay"';
  return [warning('few-nodes', `${fit} at ${spec.podsPerNode} pods a node, with pod range ${pods.cidr}`, fix)];
}

/** A zone that is added late gets what room is left. A pin says that the user has seen its size. */
function smallerThanTier({ tiers, context }: Spec, subnets: readonly Subnet[]): Finding[] {
  return tiers
    .filter((tier) => !tier.size)
    .flatMap((tier) => {
      const own = subnets.filter((subnet) => subnet.tier === tier.name);
      const planned = own.filter(({ zone }) => !tier.slots.some((slot) => slot.zone === zone && slot.pin));
      const usual = Math.min(...planned.map(({ cidr }) => Cidr.parse(cidr).prefix));
      return planned
        .filter((subnet) => Cidr.parse(subnet.cidr).prefix > usual && !context.isAdopted?.(subnet))
        .map(({ name, zone, cidr }) =>
          warning(
            'smaller-subnet',
            `${name} has ${cidr}, while tier "${tier.name}" has a /${usual} in another zone`,
            'To keep it, give the tier ' +
              `cidrs: { "${zone}": "${cidr}" }. For a larger one, restore the lock from before the zone was added, and ` +
              'then pin the subnet in one of secondaryCidrs, or release retired ranges whose subnets are gone',
          ),
        );
    });
}
