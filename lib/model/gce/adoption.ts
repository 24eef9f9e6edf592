// What the first apply adds to a subnet that Terraform imports.
import { type Finding, warning } from '../../core/findings';
import { listOf } from '../../core/input';
import type { LiveNetwork } from './live';
import type { LivePlan } from './ownership';

export interface ImportOptions {
  readonly nat?: string;
  readonly ipv6?: boolean;
}

/** The look-up shows a subnet's ranges, and not its NAT, so that is said of every private subnet. */
export function adoptionFindings({ plan, imports }: LivePlan, live: LiveNetwork, options: ImportOptions): Finding[] {
  const imported = plan.subnets.filter(
    ({ name, type, parent }) => imports.includes(name) && !parent && type !== 'proxy',
  );
  return imported.flatMap(({ name, type }) => {
    const found = live.subnets.filter((subnet) => subnet.name === name).flatMap((subnet) => subnet.secondaryRanges);
    const added = plan.subnets.filter(
      (range) => range.parent === name && !found.some((each) => each.name === range.name),
    );
    const changes = [
      options.ipv6 && type !== 'isolated' && 'makes it dual-stack; to avoid that, remove ipv6',
      added.length > 0 &&
        `adds the secondary ranges ${listOf(added.map((range) => `${range.name} (${range.cidr})`))}` +
          (found.length > 0
            ? `; to use one that it has, name it in subnetNames, as in { pods: "${found[0].name}" }`
            : ''),
      type === 'private' &&
        options.nat !== 'none' &&
        'puts it under a new NAT, which GCE refuses if one serves it already; in that case set nat: "none", or in a kOps manifest, egress: External',
    ].filter(Boolean);
    if (changes.length === 0) return [];
    return warning(
      'adoption-changes',
      [`the apply that imports subnet "${name}" also:`, ...changes.map((change) => `  - ${change}`)].join('\n'),
      'Waive this once it is applied.',
    );
  });
}
