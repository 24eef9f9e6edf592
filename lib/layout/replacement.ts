// The message for an edit that would replace subnets: which ones, why, and what to do instead.
import { Cidr } from '../core/cidr';
import type { Problem } from '../core/findings';
import { listOf } from '../core/input';
import { prefixesForCapacity } from './capacity';
import type { Spec } from './spec';
import type { TierSpec } from './tiers';
import type { Subnet } from './types';

/** `replaced` has the reason for each subnet, and `renamed` the likely new name of each tier that has one. */
export function explainReplacement(
  spec: Spec,
  replaced: ReadonlyMap<Subnet, string>,
  newVpc: boolean,
  renamed: ReadonlyMap<string, string>,
): Problem {
  const lines = [...replaced].map(([{ name, cidr }, why]) => `  ${name} (${cidr}): ${why}`);
  const fault = ['this edit would replace subnets that may be in use:', ...lines].join('\n');
  const moves = newVpc ? [] : moveAdvice(spec, renamed);
  return [fault, [...moves, ...adviceFor(spec, [...replaced.keys()], newVpc)].join('\n')];
}

function moveAdvice({ context: { howToRename } }: Spec, renamed: ReadonlyMap<string, string>): string[] {
  if (!howToRename) return [];
  return [...renamed].map(
    ([from, to]) => `To keep the subnets of tier "${from}" under the name "${to}", run: ${howToRename(from, to)}`,
  );
}

function adviceFor(spec: Spec, subnets: readonly Subnet[], newVpc: boolean): string[] {
  const names = subnets.map(({ name }) => name);
  const onPurpose = spec.context.howToReplace?.(newVpc ? undefined : names) ?? 'plan without `previous` to start over.';
  if (newVpc) {
    return [
      'For more addresses, keep cidr and add a range to secondaryCidrs. A new VPC needs a new construct ID too, since ' +
        'it cannot be handed the old gateways.',
      `Undo the edit, or ${onPurpose}`,
    ];
  }

  const outgrown = subnets.flatMap((subnet) =>
    spec.tiers.filter((tier) => tier.name === subnet.tier && isOutgrown(spec, tier, subnet)),
  );
  const added = listOf(outgrown.map(({ name, type }) => `{ name: "${name}2", type: "${type}" }`));
  const grow = `To hold more nodes, keep what is there and add a tier: ${added}. If it does not fit, add a range to secondaryCidrs, and plan the tier within it.`;
  const onlyARange = subnets.some(({ parent }) => parent !== undefined && !names.includes(parent));
  if (onlyARange && outgrown.length === subnets.length) return [grow];
  const otherwise = onlyARange
    ? 'take two steps: add the new tier and apply, then remove the old one and apply. GCE cannot add and remove secondary ranges in one update.'
    : onPurpose;
  return [...(outgrown.length > 0 ? [grow] : []), `Undo the edit, or ${otherwise}`];
}

/** Whether `capacity` asks for a larger subnet than is there. A second tier of the type would give that room. */
function isOutgrown(spec: Spec, tier: TierSpec, { cidr }: Subnet): boolean {
  const wanted = tier.size ? undefined : prefixesForCapacity(spec, tier)?.share;
  return wanted !== undefined && wanted < Cidr.parse(cidr).prefix;
}
