// A choice is a decision, other than an address, that a live network depends on, such as the zone of its only NAT
// gateway. The lock records each one, so that a later plan makes it the same way.
import { isToken } from '../core/input';

/** Only `CHOICE` makes these. */
export type ChoiceKey = string & { readonly choiceKey: true };

/** Choice key → what was chosen. */
export type ChoiceRecord = Readonly<Record<string, string>>;

const key = (text: string): ChoiceKey => text as ChoiceKey;

/** Every key under `choices` in a lock file. Their text is part of the file's format, so never reword one. */
export const CHOICE = {
  /** Only after `lock move --tier`: the name that the tier has in IDs. See first-names.ts. */
  firstName: (tier: string) => key(`first name of tier ${tier}`),

  // AWS. A value is a tier unless it says otherwise.
  loadBalancerTier: (scheme: 'internal' | 'external', zone: string) => key(`${scheme} load balancers in ${zone}`),
  natTier: (zone: string) => key(`NAT in ${zone}`),
  /** Only in an adopted network: the zone whose NAT gateway serves a subnet in a zone with none. */
  natZoneOf: (tier: string, zone: string) => key(`NAT of ${tier} in ${zone}`),
  /** Only in an adopted network: the name of a route table that the subnet shares with others. */
  sharedTable: (tier: string, zone: string) => key(`route table of ${tier} in ${zone}`),
  /** A zone. */
  sharedNatZone: key('shared NAT zone'),
  /** An allocation ID, an address, or what `natAddressValue` returns. */
  natAddress: (zone: string) => key(`NAT address in ${zone}`),
  transitGatewayTier: (gateway: string, zone: string) => key(`transit gateway ${gateway} in ${zone}`),
  /** The number of an entry of a network ACL. `list` is a tier's first name and a direction. */
  aclEntry: (list: string, entry: string) => key(`ACL of ${list}: ${entry}`),
  /** Every number that the list has had, with commas between them. */
  aclNumbers: (list: string) => key(`ACL of ${list}`),
  /** `true` for a further range of the VPC that is claimed from its IPAM pool. */
  claimedRange: (range: string) => key(`IPAM claim of ${range}`),
  /** Zones, with commas between them. */
  controlPlaneZones: key('control plane zones'),
  controlPlaneTier: (zone: string) => key(`control plane in ${zone}`),
  /** Zones, with commas between them: those that kOps has been told of, and those of its API's load balancer. */
  kopsZones: key('kOps zones'),
  kopsApiZones: key('kOps API zones'),
  /** Under kubenet: the key of the route table that the nodes' subnets share. */
  podRouteTable: key('route table for pods'),
  /** An IPv4 address. */
  loadBalancerAddress: (path: string, zone: string) => key(`address of ${path} in ${zone}`),
  /** Under Terraform: the text in the subnets' tags by which a look-up knows them. */
  marker: key('marker'),

  // GCE. A value is a tier unless it says otherwise.
  nodeSubnet: key('node subnet'),
  podRange: key('pod range'),
  serviceRange: key('service range'),
  defaultLoadBalancerSubnet: key('load balancer subnet'),
  /** `true` from an edit of a subnet's secondary ranges until a look-up shows it applied. */
  rangesEdited: (subnet: string) => key(`ranges of ${subnet} are edited`),
  /** The name of a subnet. */
  loadBalancerSubnet: (path: string) => key(`subnet of ${path}`),
  /** `true` or `false`. */
  globalAccess: (path: string) => key(`global access of ${path}`),
} as const;

/** The address of a NAT gateway in `tier`: `of TIER` if we allocate it, `given to TIER` if its ID is a token, or else its ID. */
export function natAddressValue(tier: string, allocationId?: string): string {
  if (allocationId === undefined) return `of ${tier}`;
  return isToken(allocationId) ? `given to ${tier}` : allocationId;
}

/** The keys whose value is a tier, or for a NAT address ends in one. */
const OF_A_TIER = new RegExp(
  `^(${[
    CHOICE.loadBalancerTier('internal', '.+'),
    CHOICE.loadBalancerTier('external', '.+'),
    CHOICE.natTier('.+'),
    CHOICE.natAddress('.+'),
    CHOICE.transitGatewayTier('.+', '.+'),
    CHOICE.controlPlaneTier('.+'),
    CHOICE.nodeSubnet,
    CHOICE.podRange,
    CHOICE.serviceRange,
    CHOICE.defaultLoadBalancerSubnet,
  ].join('|')})$`,
);

/** The same choices, for a tier that has another name. A value that only reads like the tier, such as a subnet's name, stays. */
export function renameTierInChoices(choices: ChoiceRecord, from: string, to: string): ChoiceRecord {
  const renameKey = (old: string): string => {
    const zone = old.split(' ').at(-1)!;
    return [CHOICE.natZoneOf, CHOICE.sharedTable].find((keyFor) => keyFor(from, zone) === old)?.(to, zone) ?? old;
  };
  const renameValue = (value: string): string => value.replace(/\S+$/, (last) => (last === from ? to : last));
  return Object.fromEntries(
    Object.entries(choices).map(([old, value]) => [renameKey(old), OF_A_TIER.test(old) ? renameValue(value) : value]),
  );
}

/** Makes the choices of one plan, preferring those of the plan before. */
export class Choices {
  public readonly made: Record<string, string> = {};

  constructor(public readonly earlier: Partial<ChoiceRecord> = {}) {}

  /** The option that was chosen before if it is still among `options`, and otherwise the first. */
  public pick<T>(choiceKey: ChoiceKey, options: readonly T[], label: (option: T) => string): T | undefined {
    const choice = options.find((option) => label(option) === this.earlier[choiceKey]) ?? options.at(0);
    if (choice !== undefined) this.record(choiceKey, label(choice));
    return choice;
  }

  /** What was chosen before, if there is such a value and it is still possible. It makes no new choice. */
  public keep(choiceKey: ChoiceKey, isPossible: (value: string) => boolean): string | undefined {
    const value = this.earlier[choiceKey];
    return value !== undefined && isPossible(value) ? this.pick(choiceKey, [value], String) : undefined;
  }

  /** `pick` among subnets, which the lock knows by their tier. */
  public pickTier<T extends { readonly tier: string }>(choiceKey: ChoiceKey, subnets: readonly T[]): T | undefined {
    return this.pick(choiceKey, subnets, ({ tier }) => tier);
  }

  public record(choiceKey: ChoiceKey, value: string): void {
    this.made[choiceKey] = value;
  }
}
