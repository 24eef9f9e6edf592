// The resources of a load balancer.
import { namesIn } from '../../model/resources';
import type { Context } from '../emit';
import type { Block, Element } from '../framework';
import { blockOf, type GceBlocks } from './network-blocks';

export const LOAD_BALANCER_BLOCKS: GceBlocks<
  'address' | 'health-check' | 'backend-service' | 'url-map' | 'http-proxy' | 'tcp-proxy' | 'forwarding-rule'
> = {
  address: ({ keptAddress, ...address }, { add, attribute, scope }) =>
    add(scope, 'address', blockOf('address', { ...address, subnetwork: attribute(address.subnetwork, 'self_link') })),

  'health-check': ({ protocol, probe, ...check }, { add, scope }) =>
    add(scope, 'health-check', blockOf('region_health_check', { ...check, [`${protocol}HealthCheck`]: probe })),

  'backend-service'({ healthCheck, ...service }, context) {
    const network = service.network && context.attribute(service.network, 'self_link');
    const healthChecks = [context.attribute(healthCheck, 'self_link')];
    return addForPort(
      context,
      'backend-service',
      blockOf('region_backend_service', { ...service, network, healthChecks }),
    );
  },

  'url-map'(urlMap, context) {
    const defaultService = context.attribute(urlMap.defaultService, 'self_link');
    return addForPort(context, 'url-map', blockOf('region_url_map', { ...urlMap, defaultService }));
  },

  'http-proxy'(proxy, context) {
    const urlMap = context.attribute(proxy.urlMap, 'self_link');
    return addForPort(context, 'proxy', blockOf('region_target_http_proxy', { ...proxy, urlMap }));
  },

  'tcp-proxy'(proxy, context) {
    const backendService = context.attribute(proxy.backendService, 'self_link');
    return addForPort(context, 'proxy', blockOf('region_target_tcp_proxy', { ...proxy, backendService }));
  },

  'forwarding-rule'(rule, context) {
    const { attribute } = context;
    const block = blockOf('forwarding_rule', {
      ...rule,
      network: attribute(rule.network, 'self_link'),
      subnetwork: attribute(rule.subnetwork, 'self_link'),
      ipAddress: attribute(rule.ipAddress, 'address'),
      backendService: rule.backendService && attribute(rule.backendService, 'self_link'),
      target: rule.target && attribute(rule.target, 'self_link'),
    });
    return addForPort(context, 'forwarding-rule', block);
  },
};

/** The resources whose key has a port go in a scope for that port. */
function addForPort({ framework, add, self, scope }: Context, id: string, block: Block): Element {
  const [, port] = namesIn(self);
  return add(port === undefined ? scope : framework.childOf(scope, `port-${port}`), id, block);
}
