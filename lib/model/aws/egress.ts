// Where each subnet's default route leads, and which NAT gateways that takes.
import { refuseAt } from '../../core/findings';
import { FORMATS } from '../../core/formats';
import { listOf, quote } from '../../core/input';
import { checkZoneSubset, zonesIn } from '../../core/zones';
import { CHOICE, type Choices } from '../choices';

import type { NetworkSubnet } from './network';
import { isPublic, subnetsIn, withoutEdgeZones } from './subnet-selection';

/** Which NAT gateways to make: one in each node zone, one for all zones, a regional one, or none. */
export type Nat = 'per-zone' | 'single' | 'regional' | 'none';

/** Egress for some private subnets, other than through a new NAT gateway with a new address. */
export interface Egress {
  /** What the subnets route through. `elastic-ip` is a new NAT gateway with an address that you have. `external` makes no route, for when something else does. */
  readonly kind: 'elastic-ip' | 'nat-gateway' | 'transit-gateway' | 'instance' | 'external';
  /**
   * The allocation, gateway or instance ID. For `elastic-ip`, the address itself will do, and is looked up.
   * @default - none, for `external`
   */
  readonly id?: string;
  /**
   * The zones that this entry applies to.
   * @default - all zones
   * @minItems 1 @maxItems 32 @uniqueItems @whenEmpty mean every zone
   */
  readonly zones?: readonly string[];
  /**
   * The tiers that this entry applies to.
   * @default - all private and pod tiers
   * @minItems 1 @maxItems 64 @uniqueItems @whenEmpty mean every usual tier
   */
  readonly tiers?: readonly string[];
}

export interface EgressOptions {
  /**
   * A NAT gateway in each node zone, one for all zones, or none. A `regional` one spans the zones, and needs no public subnet.
   * @default - `per-zone` if there is a public subnet to hold them
   */
  readonly nat?: Nat;
  /**
   * Exactly the zones that have a NAT gateway, in place of `nat`. Subnets in other zones route through one of them.
   * @default - as `nat` says
   * @minItems 1 @maxItems 32 @uniqueItems
   */
  readonly natZones?: readonly string[];
  /**
   * Exceptions to `nat`. The first that matches a subnet applies.
   * @default - none
   * @maxItems 1000
   */
  readonly egress?: readonly Egress[];
}

/** Where one subnet sends its traffic for the internet. `external` means that something else makes the route. */
export type SubnetEgress =
  | { readonly via: 'internet-gateway' }
  | { readonly via: 'external' }
  | { readonly via: 'regional-nat-gateway' }
  | { readonly via: 'new-nat-gateway'; readonly host: NetworkSubnet }
  | { readonly via: 'nat-gateway' | 'transit-gateway' | 'instance'; readonly id: string };

export interface EgressPlan {
  /** A subnet with no egress has no entry. */
  readonly routes: ReadonlyMap<NetworkSubnet, SubnetEgress>;
  /** The subnets that hold a new NAT gateway, each with its allocation ID if the address exists. */
  readonly gateways: ReadonlyMap<NetworkSubnet, string | undefined>;
}

export const ID_PREFIXES = { 'elastic-ip': 'eipalloc', 'nat-gateway': 'nat', 'transit-gateway': 'tgw', instance: 'i' };

/** Whether an Elastic IP is given as the address itself, and not by its allocation ID. */
export function isAddress(id: string): boolean {
  return FORMATS['ipv4-address'].pattern.test(id);
}

export function needsEgress({ type }: Pick<NetworkSubnet, 'type'>): boolean {
  return type === 'private' || type === 'pods';
}

/** `others` are subnets of another part that are to route through the NAT gateways of this one. */
export function planEgress(
  subnets: readonly NetworkSubnet[],
  others: readonly NetworkSubnet[],
  nodeZones: readonly string[],
  options: EgressOptions,
  choices: Choices,
): EgressPlan {
  const { nat = 'per-zone', egress: rules = [] } = options;
  const ruleFor = (tier: string, zone: string): Egress | undefined =>
    rules.find(
      (rule) =>
        rule.kind !== 'elastic-ip' && (rule.zones?.includes(zone) ?? true) && (rule.tiers?.includes(tier) ?? true),
    );
  const isExternal = ({ tier, zone }: NetworkSubnet): boolean =>
    rules.some(
      (rule) => rule.kind === 'external' && rule.tiers?.includes(tier) && (rule.zones?.includes(zone) ?? true),
    );

  const natZones =
    options.natZones &&
    checkZoneSubset(['natZones'], options.natZones, withoutEdgeZones(zonesIn(subnets.filter(isPublic))));
  const hostFor = natHosts(subnets, natZones ?? nodeZones, nat, choices);
  const routes = new Map<NetworkSubnet, SubnetEgress>();
  for (const subnet of subnets.filter(isPublic))
    routes.set(subnet, { via: isExternal(subnet) ? 'external' : 'internet-gateway' });
  for (const subnet of [...subnets.filter(needsEgress), ...others]) {
    const idle = !nodeZones.includes(subnet.zone);
    // An idle zone with no entry of its own follows the first node zone.
    const rule = ruleFor(subnet.tier, subnet.zone) ?? (idle ? ruleFor(subnet.tier, nodeZones[0]) : undefined);
    const host = rule ? undefined : hostFor(subnet);
    if (rule) routes.set(subnet, { via: rule.kind, id: rule.id } as SubnetEgress);
    else if (nat === 'regional') routes.set(subnet, { via: 'regional-nat-gateway' });
    else if (host) routes.set(subnet, { via: 'new-nat-gateway', host });
    else if (options.nat !== undefined && nat !== 'none') {
      refuseAt(
        ['nat'],
        'no-public-subnet',
        `"${nat}" needs a public subnet to hold a gateway for ${subnet.name}`,
        'add a tier of type "utility", or set nat: "none"',
      );
    }
  }
  const hosts = new Set([
    ...[...routes.values()].flatMap((route) => (route.via === 'new-nat-gateway' ? [route.host] : [])),
    ...(natZones ?? []).map((zone) => hostFor({ tier: '', zone })!),
  ]);
  return {
    routes,
    gateways: withAddresses([...hosts], rules),
  };
}

/** Finds the subnet whose NAT gateway serves another. The lock keeps a gateway in place, as a move changes its address. */
function natHosts(
  subnets: readonly NetworkSubnet[],
  nodeZones: readonly string[],
  nat: Nat,
  choices: Choices,
): (subnet: Pick<NetworkSubnet, 'tier' | 'zone'>) => NetworkSubnet | undefined {
  const publicIn = (zone: string): NetworkSubnet[] => subnetsIn(subnets, zone, ['utility', 'public']);
  const hostIn = (zone: string): NetworkSubnet | undefined => choices.pickTier(CHOICE.natTier(zone), publicIn(zone));
  const publicZones = withoutEdgeZones(zonesIn(subnets.filter(isPublic)));
  const withNodes = nodeZones.filter((zone) => publicZones.includes(zone));
  const idle = publicZones.filter((zone) => !withNodes.includes(zone));

  return ({ tier, zone }) => {
    if (nat === 'none' || nat === 'regional') return undefined;
    if (nat === 'per-zone' && withNodes.includes(zone)) return hostIn(zone);
    const adopted =
      nat === 'per-zone' && choices.keep(CHOICE.natZoneOf(tier, zone), (each) => withNodes.includes(each));
    if (adopted) return hostIn(adopted);
    const shared = choices.pick(
      CHOICE.sharedNatZone,
      nat === 'per-zone' && withNodes.length > 0 ? withNodes : [...withNodes, ...idle],
      String,
    );
    return shared === undefined ? undefined : hostIn(shared);
  };
}

function withAddresses(hosts: readonly NetworkSubnet[], rules: readonly Egress[]): EgressPlan['gateways'] {
  const addresses = rules.filter(({ kind }) => kind === 'elastic-ip');
  const ruleOf = new Map(
    hosts.map((host) => [host, addresses.find((rule) => rule.zones?.includes(host.zone) ?? true)]),
  );
  for (const rule of addresses) {
    const { id } = rule;
    const path = ['egress', rules.indexOf(rule), 'id'];
    const users = hosts.filter((host) => ruleOf.get(host)?.id === id).map((host) => host.zone);
    if (users.length > 1) {
      refuseAt(
        path,
        'invalid-egress',
        `${quote(id)} would serve the NAT gateways of ${listOf(users)}`,
        'give each zone its own, with zones: [...], or set nat: "single"',
      );
    }
    if (users.length === 0) {
      refuseAt(
        path,
        'invalid-egress',
        `${quote(id)} would serve no NAT gateway, as those are in ${listOf(hosts.map((host) => host.zone)) || 'no zone'}`,
        'change its zones, or remove it',
      );
    }
  }
  return new Map(hosts.map((host) => [host, ruleOf.get(host)?.id]));
}
