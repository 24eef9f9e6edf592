// Plans around a live network. A live subnet that is ours keeps its range. One that only has our name is refused.
import { Cidr } from '../../core/cidr';
import { attempt, type Problem, refuse } from '../../core/findings';
import { checkSubset } from '../../core/input';
import { isForGoogle, isSecondaryRange } from '../../layout/clouds';
import { type Plan, planLayout } from '../../layout/planner';
import { type HeldBlock, type Spec, withTaken } from '../../layout/spec';
import type { TierSpec } from '../../layout/tiers';
import type { LayoutRecord, Subnet } from '../../layout/types';
import type { ClashAdvice } from './clash-advice';
import {
  isOrdinary,
  isProxyOnly,
  type LiveNetwork,
  type LiveRange,
  type LiveSubnetwork,
  rangesOf,
  REFRESH,
  takenRanges,
} from './live';
import { kopsName } from './names';

export interface OwnershipOptions {
  readonly clusterName: string;
  readonly region: string;
  readonly locked?: LayoutRecord;
  /** Tiers whose live subnets are to be taken over. */
  readonly adopt?: readonly string[];
  /** We mean to create the network, and its name is taken. */
  readonly networkClashes: boolean;
  readonly advice: ClashAdvice;
}

export interface LivePlan {
  readonly plan: Plan;
  /** The names of our subnets that Terraform did not make, and must import. */
  readonly imports: readonly string[];
  /** By subnet name, the secondary ranges that others added. Terraform would remove any that we did not repeat. */
  readonly foreignRanges: Readonly<Record<string, readonly LiveRange[]>>;
}

/** A live subnet that has the name of one of our tiers. */
interface NameMatch {
  readonly tier: TierSpec;
  readonly live: LiveSubnetwork;
}

export function planAround(spec: Spec, network: LiveNetwork, options: OwnershipOptions): LivePlan {
  const { clusterName, region, locked } = options;
  const primaries = spec.tiers.filter(({ type }) => !isSecondaryRange('gce', type) && !isForGoogle(type));
  const { adopt = [] } = options;
  checkSubset(
    ['adoptSubnets'],
    adopt,
    primaries.map(({ name }) => name),
  );

  const matches = primaries.flatMap((tier) =>
    network.subnets
      .filter((live) => live.name === tier.slots[0].name && live.region === region)
      .map((live) => ({ tier, live })),
  );
  const isLocked = ({ name }: LiveSubnetwork): boolean =>
    locked?.subnets.some((subnet) => subnet.name === name) ?? false;
  const knownOurs = matches
    .filter((match) => canBeOurs(network, match))
    .filter(
      ({ tier, live }) =>
        live.owner === clusterName || adopt.includes(tier.name) || (live.owner === undefined && isLocked(live)),
    );
  const unclaimed = matches.filter((match) => !knownOurs.includes(match));
  const planWith = (ours: readonly NameMatch[], ignored: readonly NameMatch[] = []): Plan =>
    planKeeping(spec, network, ours, ignored, options);

  const [clash, ...others] = unclaimed;
  if (clash) {
    const { subnets, setAside } = planWith(knownOurs, unclaimed);
    const wanted = [...subnets, setAside].find((subnet) => subnet?.tier === clash.tier.name)?.cidr;
    refuse(
      'subnet-clash',
      ...explainClash(network, clash, wanted, options, {
        rename: attempt(() => planWith(knownOurs, others)) !== undefined,
        adopt: attempt(() => planWith([...knownOurs, clash], others)) !== undefined,
      }),
    );
  }

  const plan = planWith(matches);
  const isOurRange = ({ name, cidr }: LiveRange): boolean =>
    name.endsWith(kopsName(clusterName, 'x').slice(1)) ||
    [...plan.subnets, ...plan.retired].some((subnet) => subnet.name === name || subnet.cidr === cidr);
  return {
    plan,
    imports: matches.filter(({ live }) => live.owner !== clusterName).map(({ live }) => live.name),
    foreignRanges: Object.fromEntries(
      matches.map(({ live }) => [live.name, live.secondaryRanges.filter((range) => !isOurRange(range))]),
    ),
  };
}

function canBeOurs(network: LiveNetwork, { tier, live }: NameMatch): boolean {
  return (
    live.network === network.name &&
    live.cidr !== undefined &&
    (tier.type === 'proxy' ? isProxyOnly(live) : isOrdinary(live))
  );
}

/** Plans with the subnets in `ours` at their live ranges. Every other live range is taken, unless it is in `ignored`. */
function planKeeping(
  spec: Spec,
  network: LiveNetwork,
  ours: readonly NameMatch[],
  ignored: readonly NameMatch[],
  options: OwnershipOptions,
): Plan {
  const { subnets: lockedSubnets = [], retired = [] } = options.locked ?? {};
  const found = ours
    .flatMap(({ live }) =>
      rangesOf(live).flatMap(({ name, cidr }, index): Subnet[] => {
        const tier = spec.tiers.find(
          ({ type, slots }) => slots[0].name === name && isSecondaryRange('gce', type) === index > 0,
        );
        return tier
          ? [
              {
                name,
                tier: tier.name,
                type: tier.type,
                cidr,
                weight: tier.weight,
                parent: index > 0 ? live.name : undefined,
              },
            ]
          : [];
      }),
    )
    .filter((subnet) => !retired.some(({ cidr }) => cidr === subnet.cidr));

  for (const subnet of found) {
    const lockedSubnet = lockedSubnets.find(({ name }) => name === subnet.name);
    // The locked range may be the larger one, if the subnet has been grown and that is not applied yet.
    if (lockedSubnet && !Cidr.parse(lockedSubnet.cidr).contains(Cidr.parse(subnet.cidr))) {
      refuse(
        'lock-mismatch',
        `"${lockedSubnet.name}" is locked at ${lockedSubnet.cidr}, but is live at ${subnet.cidr}, so an apply would replace it`,
        `If the look-up is old, ${REFRESH}. To keep the live range, ${spec.context.howToReplace?.([lockedSubnet.name])}`,
      );
    }
  }
  const subnets = [
    ...lockedSubnets,
    ...found.filter(({ name }) => !lockedSubnets.some((subnet) => subnet.name === name)),
  ];
  const recorded = [...subnets, ...retired, ...found];
  const isRecorded = (range: LiveRange): boolean =>
    recorded.some(({ name, cidr }) => name === range.name && cidr === range.cidr);
  const taken = [
    ...takenRanges(network, (subnet, range) => ignored.some(({ live }) => live === subnet) || isRecorded(range)),
    ...(network.serviceRanges ?? [])
      .filter((range) => !isRecorded(range) && !spec.tiers.some(({ slots }) => slots[0].name === range.name))
      .map(({ name, cidr }): HeldBlock => ({
        cidr: Cidr.parse(cidr),
        kind: 'taken',
        reason: `taken by ${name}, for private services`,
      })),
  ];

  // A subnet that Terraform did not make is adopted at its own range, even outside `cidr`.
  const outside = ours
    .filter(({ live }) => live.owner !== options.clusterName)
    .flatMap(({ live }) => rangesOf(live))
    .filter(({ name }) => subnets.some((subnet) => subnet.name === name))
    .map(({ cidr }) => Cidr.parse(cidr))
    .filter((cidr) => !spec.ranges.some((range) => range.overlaps(cidr)));
  // A subnet that was grown by hand, and then released, has its retired range inside it.
  const stillRetired = retired.filter(
    (old) => !found.some(({ cidr }) => Cidr.parse(cidr).overlaps(Cidr.parse(old.cidr))),
  );
  return planLayout(withTaken({ ...spec, ranges: [...spec.ranges, ...outside] }, taken), {
    subnets,
    retired: stillRetired,
  });
}

function explainClash(
  network: LiveNetwork,
  match: NameMatch,
  wanted: string | undefined,
  { region, networkClashes, advice }: OwnershipOptions,
  works: { rename: boolean; adopt: boolean },
): Problem {
  const { tier, live } = match;
  const whose = live.owner === undefined ? '' : ` for cluster ${live.owner}`;
  const stated = tier.size !== undefined || tier.slots[0].pin !== undefined;
  const fixes = [`choose another name${works.rename ? '' : ', and a free range'}: ${advice.renameSubnet(tier.name)}`];
  if (canBeOurs(network, match)) {
    if (live.owner === undefined && (works.adopt || stated))
      fixes.push(`adopt it into Terraform state at ${live.cidr}: ${advice.adoptSubnet(tier.name, live, works.adopt)}`);
    if (isOrdinary(live)) fixes.push(`use it as it is: ${advice.useSubnet(live)}`);
  }
  const fault =
    `subnet "${live.name}" exists in ${region}${whose}, on network "${live.network}" with range ${live.cidr ?? 'IPv6 only'}, ` +
    `and this network wants that name for ${wanted ?? 'a proxy-only subnet'}`;
  const lines = [
    'You can:',
    ...fixes.map((fix) => `  - ${fix}`),
    ...(networkClashes
      ? [`Network "${network.name}" exists too, so also set ${advice.useNetwork(network.name)}.`]
      : []),
    `If the subnet is gone, ${REFRESH}.`,
  ];
  return [fault, lines.join('\n')];
}
