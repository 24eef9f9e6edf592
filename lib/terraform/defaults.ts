// A provider keeps the last value of an argument that is optional and computed, once a configuration leaves it out. So each
// such argument that we write only at times is written with its default at all others, and taking a prop out undoes it.
import { definedOnly } from '../core/collections';
import { type Block, inSnakeCase } from './framework';

type Arguments = Readonly<Record<string, unknown>>;

/** test/e2e/providers.e2e.ts finds these arguments in the providers' schemas. */
const DEFAULTS: Readonly<Record<string, ((stated: Arguments) => Arguments) | undefined>> = {
  aws_lb: ({ loadBalancerType }) => ({
    enforceSecurityGroupInboundRulesOnPrivateLinkTraffic: loadBalancerType === 'network' ? 'on' : undefined,
  }),
  aws_lb_target_group: () => ({ ipAddressType: 'ipv4' }),
  google_compute_network: () => ({ routingMode: 'REGIONAL' }),
  google_compute_subnetwork: ({ purpose }) => (purpose ? {} : { stackType: 'IPV4_ONLY' }),
  google_compute_router_nat: () => ({
    natIps: [],
    minPortsPerVm: 64,
    enableDynamicPortAllocation: false,
    enableEndpointIndependentMapping: false,
  }),
  // An internal rule can have no other tier, and one that names none takes the project's default.
  google_compute_forwarding_rule: () => ({ networkTier: 'PREMIUM' }),
  google_compute_region_backend_service: ({ loadBalancingScheme }) =>
    loadBalancingScheme === 'INTERNAL' ? {} : { portName: 'http', timeoutSec: 30 },
};

export function withDefaults(block: Block): Block {
  const stated = definedOnly(block.arguments) as Arguments;
  const defaults = block.isData ? undefined : DEFAULTS[block.type]?.(stated);
  return defaults ? { ...block, arguments: { ...stated, ...definedOnly(defaults), ...stated } } : block;
}

/** Every default that a block of this type can get, as Terraform's JSON has them. */
export function defaultsOf(type: string): object {
  return inSnakeCase(DEFAULTS[type]?.({ loadBalancerType: 'network' }) ?? {}) as object;
}
