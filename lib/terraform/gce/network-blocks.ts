// The network, its subnets, its NAT and its firewall rules.
import { definedOnly, filterRecord } from '../../core/collections';
import type { FirewallRule } from '../../model/gce/firewall';
import type { GcePart } from '../../model/gce/network';
import type { FirewallRuleResource, GceResource, SubnetworkResource } from '../../model/gce/resources';
import { namesIn, type Ref } from '../../model/resources';
import type { Scope } from '../../synth/scope';
import { attributeOf, type BlockEmitters, type Elements } from '../emit';
import type { Block } from '../framework';
import { hasRanges, addOtherRangesCheck } from './range-conditions';

/** `utilityScope` is the network's `UtilitySubnets`, which holds the utility and proxy-only subnets, whichever part adds them. */
export type GceBlocks<Kind extends GceResource['kind']> = BlockEmitters<
  GceResource,
  Kind,
  { readonly utilityScope?: Scope }
>;

/** The fields of the model that are no arguments, and that every emitter leaves out. */
const NOT_ARGUMENTS = ['kind', 'dependsOn', 'generation', 'ignoreChanges', 'importId'];

/** A block from the fields of a resource, which have the names of the provider's arguments. */
export function blockOf(type: string, fields: object): Block {
  const { ignoreChanges, importId } = fields as Partial<SubnetworkResource>;
  return {
    type: `google_compute_${type}`,
    arguments: filterRecord({ ...fields }, (_, name) => !NOT_ARGUMENTS.includes(name)),
    lifecycle: ignoreChanges && { ignoreChanges: [...ignoreChanges] },
    importId,
  };
}

export const NETWORK_BLOCKS: GceBlocks<'network' | 'subnetwork' | 'ipv6-range' | 'router' | 'nat' | 'firewall-rule'> = {
  network: (network, { add, scope }) => add(scope, 'network', blockOf('network', network)),

  subnetwork({ tier, inUtilitySubnets, expectedRanges, knownRanges, ...subnet }, context) {
    const { add, attribute, scope, utilityScope } = context;
    const block = blockOf('subnetwork', { ...subnet, network: attribute(subnet.network, 'self_link') });
    const lifecycle = { ...block.lifecycle, ...(expectedRanges && { postcondition: [hasRanges(expectedRanges)] }) };
    const element = add(inUtilitySubnets ? utilityScope! : scope, `subnet-${tier}`, { ...block, lifecycle });
    if (knownRanges) addOtherRangesCheck(element, subnet.name, knownRanges, context);
    return element;
  },

  'ipv6-range': ({ subnetwork, ...range }, { add, emitted }) =>
    add(emitted.get(subnetwork), 'ipv6', { ...blockOf('subnetwork', range), isData: true }),

  router: (router, { add, attribute, scope }) =>
    add(scope, 'router', blockOf('router', { ...router, network: attribute(router.network, 'self_link') })),

  nat(nat, { add, attribute, scope }) {
    const subnetwork = nat.subnetwork?.map((entry) => ({ ...entry, name: attribute(entry.name, 'self_link') }));
    const natIps = nat.natIps?.map((address) => attribute(address, 'self_link'));
    return add(
      scope,
      'nat',
      blockOf('router_nat', { ...nat, router: attribute(nat.router, 'name'), subnetwork, natIps }),
    );
  },

  'firewall-rule'(
    { action = 'allow', destination, protocol, ports, ...rule },
    { add, attribute, self, scope, emitted },
  ) {
    const block = blockOf('firewall', {
      ...rule,
      network: attribute(rule.network, 'self_link'),
      sourceRanges: sourceRangesOf(rule, emitted),
      // The provider cannot take destinations away, so a load balancer that turns into a proxy names them all.
      destinationRanges:
        destinationRangesOf(destination, emitted) ?? (namesIn(self).length > 1 ? ['0.0.0.0/0'] : undefined),
      [action]: [{ protocol, ports }],
    });
    return add(scope, `firewall-${namesIn(self).at(-1)}`, block);
  },
};

/** The rules as users see them, for whoever manages the firewall. A list has one action, so none is mistaken for the other. */
export function firewallRulesOf(
  { firewallRules }: GcePart,
  emitted: Elements,
  wanted: 'allow' | 'deny',
): FirewallRule[] {
  return firewallRules
    .filter(({ action = 'allow' }) => action === wanted)
    .map((rule) => {
      const { name, description, priority, protocol, ports, targetTags } = rule;
      const sourceRanges = sourceRangesOf(rule, emitted);
      const destinationRanges = destinationRangesOf(rule.destination, emitted);
      return definedOnly({ name, description, priority, sourceRanges, destinationRanges, protocol, ports, targetTags });
    });
}

function destinationRangesOf(address: Ref | undefined, emitted: Elements): string[] | undefined {
  return address && [`${attributeOf(emitted, address, 'address')}/32`];
}

/** The sources of a firewall rule, with the IPv6 ranges that Google picks as tokens. */
function sourceRangesOf({ sourceRanges }: Pick<FirewallRuleResource, 'sourceRanges'>, emitted: Elements): string[] {
  return sourceRanges.map((range) => attributeOf(emitted, range, 'external_ipv6_prefix'));
}
