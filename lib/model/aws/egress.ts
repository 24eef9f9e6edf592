// Where each subnet's default route leads, and which NAT gateways that takes.
import { refuse } from '../../core/findings';
import { checkChoice, checkKeys, checkList, checkSet, checkTextOrToken, quote } from '../../core/input';
import { checkZoneSubset, zonesIn } from '../../core/zones';
import type { Subnet } from '../../layout/types';
import type { Choices } from '../choices';
import { isPublic, subnetsIn, withoutEdgeZones } from './discovery';
import { awsId } from './ids';

export type Nat = 'per-zone' | 'single' | 'none';

/** A way out other than a new NAT gateway with a new address. */
export interface Egress {
  /** `elastic-ip` gives a new NAT gateway an address you have. `external` makes no route: something else does. */
  readonly kind: 'elastic-ip' | 'nat-gateway' | 'transit-gateway' | 'instance' | 'external';
  /**
   * The allocation, gateway or instance ID.
   * @default - none, for `external`
   */
  readonly id?: string;
  /** @default - all zones */
  readonly zones?: readonly string[];
  /** @default - all private and pod tiers */
  readonly tiers?: readonly string[];
}

export interface EgressOptions {
  /**
   * A NAT gateway in each node zone, one for all zones, or none.
   * @default - `per-zone` if there is a public subnet to hold them
   */
  readonly nat?: Nat;
  /**
   * Exceptions to `nat`. The first that matches a subnet applies.
   * @default - none
   */
  readonly egress?: readonly Egress[];
}

export type Route =
  | { readonly via: 'internet' | 'external' }
  | { readonly via: 'new-nat'; readonly host: Subnet }
  | { readonly via: 'nat-gateway' | 'transit-gateway' | 'instance'; readonly id: string };

export interface EgressPlan {
  /** A subnet with no way out has no entry. */
  readonly routes: ReadonlyMap<Subnet, Route>;
  /** The subnets that hold a new NAT gateway, each with its allocation ID if the address exists. */
  readonly gateways: ReadonlyMap<Subnet, string | undefined>;
}

export const ID_PREFIXES = { 'elastic-ip': 'eipalloc', 'nat-gateway': 'nat', 'transit-gateway': 'tgw', instance: 'i' };

export function needsEgress({ type }: Subnet): boolean {
  return type === 'private' || type === 'pods';
}

/** `others` are subnets made elsewhere that are to leave through these. */
export function planEgress(
  subnets: readonly Subnet[],
  others: readonly Subnet[],
  nodeZones: readonly string[],
  options: EgressOptions,
  choices: Choices,
): EgressPlan {
  const nat = checkChoice('nat', options.nat ?? 'per-zone', ['per-zone', 'single', 'none'] as const);
  const rules = checkList('egress', options.egress ?? [], 1000, '[{ kind: "external" }]').map((rule) =>
    checkRule(rule, subnets),
  );
  const ruleFor = (tier: string, zone?: string): Egress | undefined =>
    rules.find(
      (rule) =>
        rule.kind !== 'elastic-ip' && (rule.zones?.includes(zone!) ?? true) && (rule.tiers?.includes(tier) ?? true),
    );
  const isExternal = ({ tier, zone }: Subnet): boolean =>
    rules.some(
      (rule) => rule.kind === 'external' && rule.tiers?.includes(tier) && (rule.zones?.includes(zone!) ?? true),
    );

  const hostFor = natHosts(subnets, nodeZones, nat, choices);
  const routes = new Map<Subnet, Route>();
  for (const subnet of subnets.filter(isPublic))
    routes.set(subnet, { via: isExternal(subnet) ? 'external' : 'internet' });
  for (const subnet of [...subnets.filter(needsEgress), ...others]) {
    const idle = !nodeZones.includes(subnet.zone!);
    const rule = ruleFor(subnet.tier, subnet.zone) ?? (idle ? ruleFor(subnet.tier, nodeZones[0]) : undefined);
    const host = rule ? undefined : hostFor(subnet.zone!);
    if (rule) routes.set(subnet, { via: rule.kind, id: rule.id } as Route);
    else if (host) routes.set(subnet, { via: 'new-nat', host });
    else if (options.nat !== undefined && nat !== 'none') {
      refuse(
        'no-public-subnet',
        `nat "${nat}" needs a public subnet to hold a gateway for ${subnet.name}; ` +
          'add a tier of type "utility", or set nat: "none"',
      );
    }
  }
  const hosts = new Set([...routes.values()].flatMap((route) => (route.via === 'new-nat' ? [route.host] : [])));
  return {
    routes,
    gateways: withAddresses(
      [...hosts],
      rules.filter((rule) => rule.kind === 'elastic-ip'),
    ),
  };
}

/** The subnet whose NAT gateway serves a zone. A gateway keeps its place, since moving it changes its address. */
function natHosts(
  subnets: readonly Subnet[],
  nodeZones: readonly string[],
  nat: Nat,
  choices: Choices,
): (zone: string) => Subnet | undefined {
  const publicIn = (zone: string): Subnet[] => subnetsIn(subnets, zone, ['utility', 'public']);
  const hostIn = (zone: string): Subnet | undefined =>
    choices.pick(`NAT in ${zone}`, publicIn(zone), ({ tier }) => tier);
  const able = withoutEdgeZones(zonesIn(subnets.filter(isPublic)));
  const busy = nodeZones.filter((zone) => able.includes(zone));
  const idle = able.filter((zone) => !busy.includes(zone));

  return (zone) => {
    if (nat === 'none') return undefined;
    if (nat === 'per-zone' && busy.includes(zone)) return hostIn(zone);
    const shared = choices.pick(
      'shared NAT zone',
      nat === 'per-zone' && busy.length > 0 ? busy : [...busy, ...idle],
      String,
    );
    return shared === undefined ? undefined : hostIn(shared);
  };
}

function withAddresses(hosts: readonly Subnet[], addresses: readonly Egress[]): EgressPlan['gateways'] {
  const ruleOf = new Map(
    hosts.map((host) => [host, addresses.find((rule) => rule.zones?.includes(host.zone!) ?? true)]),
  );
  for (const { id } of addresses) {
    const users = hosts.filter((host) => ruleOf.get(host)?.id === id).map((host) => host.zone);
    if (users.length > 1) {
      refuse(
        'invalid-egress',
        `Elastic IP ${quote(id)} would serve the NAT gateways of ${users.join(' and ')}; ` +
          'give each zone its own, with zones: [...], or set nat: "single"',
      );
    }
    if (users.length === 0) {
      refuse(
        'invalid-egress',
        `Elastic IP ${quote(id)} would serve no NAT gateway, as those are in ` +
          `${hosts.map((host) => host.zone).join(' and ') || 'no zone'}; change its zones, or remove it`,
      );
    }
  }
  return new Map(hosts.map((host) => [host, ruleOf.get(host)?.id]));
}

function checkRule(rule: Egress, subnets: readonly Subnet[]): Egress {
  const kinds = ['elastic-ip', 'nat-gateway', 'transit-gateway', 'instance', 'external'] as const;
  const kind = checkChoice(
    'egress kind',
    checkKeys('egress entry', rule, ['kind', 'id', 'zones', 'tiers']).kind,
    kinds,
  );
  if (kind !== 'external') checkTextOrToken(`egress id of a ${kind}`, rule.id, awsId(ID_PREFIXES[kind]));
  if (rule.zones) checkZoneSubset('egress zones', rule.zones, zonesIn(subnets));
  const routed = subnets.filter((subnet) => needsEgress(subnet) || (kind === 'external' && isPublic(subnet)));
  for (const tier of rule.tiers ? checkSet('egress tiers', rule.tiers, 64, '["private"]') : []) {
    checkChoice('egress tier', tier, [...new Set(routed.map((subnet) => subnet.tier))]);
  }
  return rule;
}
