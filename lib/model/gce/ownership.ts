// Plans around a live network, keeping the subnets that are ours and stopping at those that only have our names.
import { Cidr } from '../../core/cidr';
import { attempt, type Finding, refuse, warning } from '../../core/findings';
import { checkChoice, checkSet } from '../../core/input';
import { isSecondaryRange } from '../../layout/clouds';
import { type Plan, planLayout } from '../../layout/planner';
import { type Spec, withTaken } from '../../layout/spec';
import type { TierSpec } from '../../layout/tiers';
import type { LayoutRecord, Subnet } from '../../layout/types';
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

export interface Claimant {
  readonly clusterName: string;
  readonly region: string;
  readonly locked?: LayoutRecord;
  /** Tiers whose live subnets are to be taken over. */
  readonly adopt?: readonly string[];
  /** We mean to create the network, and its name is taken. */
  readonly networkClashes: boolean;
}

export interface LivePlan {
  readonly plan: Plan;
  /** Subnets of ours that Terraform did not make, by name. */
  readonly imports: readonly string[];
  /** Secondary ranges that others added to our subnets. Terraform would remove any that we did not repeat. */
  readonly foreignRanges: ReadonlyMap<string, readonly LiveRange[]>;
  readonly findings: readonly Finding[];
}

/** A live subnet that has the name of one of our tiers. */
interface Namesake {
  readonly tier: TierSpec;
  readonly live: LiveSubnetwork;
}

export function planAround(spec: Spec, network: LiveNetwork, claimant: Claimant): LivePlan {
  const { clusterName, region, locked } = claimant;
  const primaries = spec.tiers.filter(({ type }) => !isSecondaryRange('gce', type));
  const adopt = claimant.adopt ? checkSet('adoptSubnets', claimant.adopt, 64, '["private"]') : [];
  adopt.forEach((name) =>
    checkChoice(
      'adoptSubnets entry',
      name,
      primaries.map((tier) => tier.name),
    ),
  );

  const namesakes = primaries.flatMap((tier) =>
    network.subnets
      .filter((live) => live.name === tier.slots[0].name && live.region === region)
      .map((live) => ({ tier, live })),
  );
  const isLocked = ({ name }: LiveSubnetwork): boolean =>
    locked?.subnets.some((subnet) => subnet.name === name) ?? false;
  const known = namesakes
    .filter((namesake) => canBeOurs(network, namesake))
    .filter(
      ({ tier, live }) =>
        live.owner === clusterName || adopt.includes(tier.name) || (live.owner === undefined && isLocked(live)),
    );
  const strangers = namesakes.filter((namesake) => !known.includes(namesake));
  const planWith = (ours: readonly Namesake[], ignored: readonly Namesake[] = []): Plan =>
    planKeeping(spec, network, ours, ignored, claimant);

  // A stranger is ours after all if it is just where we would have put it.
  const trial = strangers.length > 0 ? planWith(known, strangers) : undefined;
  for (const stranger of strangers) {
    const wanted = [...trial!.subnets, trial!.setAside].find((subnet) => subnet?.tier === stranger.tier.name)?.cidr;
    if (canBeOurs(network, stranger) && stranger.live.owner === undefined && stranger.live.cidr === wanted) continue;
    const others = strangers.filter((other) => other !== stranger);
    refuse(
      'subnet-clash',
      explainClash(network, stranger, wanted, claimant, {
        rename: attempt(() => planWith(known, others)) !== undefined,
        adopt: attempt(() => planWith([...known, stranger], others)) !== undefined,
      }),
    );
  }

  const plan = planWith(namesakes);
  const isOurRange = ({ name, cidr }: LiveRange): boolean =>
    name.endsWith(kopsName(clusterName, 'x').slice(1)) ||
    [...plan.subnets, ...plan.retired].some((subnet) => subnet.name === name || subnet.cidr === cidr);
  return {
    plan,
    imports: namesakes.filter(({ live }) => live.owner !== clusterName).map(({ live }) => live.name),
    foreignRanges: new Map(
      namesakes.map(({ live }) => [live.name, live.secondaryRanges.filter((range) => !isOurRange(range))]),
    ),
    findings: strangers.map(({ tier, live }) =>
      warning(
        'subnet-adopted',
        `subnet "${live.name}" exists already at ${live.cidr}, as planned, ` +
          `so Terraform imports it, and a destroy would delete it. If it is not this cluster's, set subnetNames: { "${tier.name}": "another-name" }`,
      ),
    ),
  };
}

function canBeOurs(network: LiveNetwork, { tier, live }: Namesake): boolean {
  return (
    live.network === network.name &&
    live.cidr !== undefined &&
    (tier.type === 'proxy' ? isProxyOnly(live) : isOrdinary(live))
  );
}

/** Plans with `ours` kept where they are, and everything else but `ignored` in the way. */
function planKeeping(
  spec: Spec,
  network: LiveNetwork,
  ours: readonly Namesake[],
  ignored: readonly Namesake[],
  claimant: Claimant,
): Plan {
  const { subnets: lockedSubnets = [], retired = [] } = claimant.locked ?? {};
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
    const twin = lockedSubnets.find(({ name }) => name === subnet.name);
    // The lock may be ahead of the cloud by a growth that is not applied yet.
    if (twin && !Cidr.parse(twin.cidr).contains(Cidr.parse(subnet.cidr))) {
      refuse(
        'lock-mismatch',
        `"${twin.name}" is locked at ${twin.cidr}, but is live at ${subnet.cidr}, so an apply would replace it. ` +
          `If the look-up is old, ${REFRESH}. To keep the live range, ${spec.context.howToReplace?.([twin.name])}`,
      );
    }
  }
  const subnets = [
    ...lockedSubnets,
    ...found.filter(({ name }) => !lockedSubnets.some((subnet) => subnet.name === name)),
  ];
  const recorded = [...subnets, ...retired, ...found];
  const taken = takenRanges(
    network,
    (subnet, range) =>
      ignored.some(({ live }) => live === subnet) ||
      recorded.some(({ name, cidr }) => name === range.name && cidr === range.cidr),
  );

  // A subnet that Terraform did not make is adopted at its own range, even outside `cidr`.
  const outside = ours
    .filter(({ live }) => live.owner !== claimant.clusterName)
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
  stranger: Namesake,
  wanted: string | undefined,
  { region, networkClashes }: Claimant,
  works: { rename: boolean; adopt: boolean },
): string {
  const { tier, live } = stranger;
  const whose = live.owner === undefined ? '' : ` for cluster ${live.owner}`;
  const stated = tier.size !== undefined || tier.slots[0].pin !== undefined;
  const ways = [
    `choose another name${works.rename ? '' : ', and a free range'}: subnetNames: { "${tier.name}": "another-name" }`,
  ];
  if (canBeOurs(network, stranger)) {
    const adoption = `adopt it into Terraform state at ${live.cidr}: adoptSubnets: ["${tier.name}"]`;
    if (live.owner === undefined && (works.adopt || stated))
      ways.push(adoption + (works.adopt ? '' : ", without the tier's size or pin"));
    if (isOrdinary(live))
      ways.push(
        `use it as it is: ClusterNetwork.fromLookup with network: "${live.network}", subnetwork: "${live.name}"`,
      );
  }
  return [
    `subnet "${live.name}" exists in ${region}${whose}, on network "${live.network}" with range ${live.cidr ?? 'IPv6 only'}, ` +
      `and this network wants that name for ${wanted ?? 'a proxy-only subnet'}. You can:`,
    ...ways.map((way) => `  - ${way}`),
    ...(networkClashes
      ? [`Network "${network.name}" exists too, so also set existingNetwork: "${network.name}".`]
      : []),
    `If the subnet is gone, ${REFRESH}.`,
  ].join('\n');
}
