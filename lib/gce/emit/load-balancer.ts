// The resources of a load balancer.
import { ComputeAddress } from '@cdktf/provider-google/lib/compute-address';
import { ComputeForwardingRule } from '@cdktf/provider-google/lib/compute-forwarding-rule';
import { ComputeRegionBackendService } from '@cdktf/provider-google/lib/compute-region-backend-service';
import { ComputeRegionHealthCheck } from '@cdktf/provider-google/lib/compute-region-health-check';
import { ComputeRegionTargetHttpProxy } from '@cdktf/provider-google/lib/compute-region-target-http-proxy';
import { ComputeRegionTargetTcpProxy } from '@cdktf/provider-google/lib/compute-region-target-tcp-proxy';
import { Construct } from 'constructs';
import { namesIn } from '../../model/resources';
import { argumentsOf, type Context, type GceEmitters, selfLink } from './context';

export const LOAD_BALANCER_EMITTERS: GceEmitters<
  'address' | 'health-check' | 'backend-service' | 'url-map' | 'http-proxy' | 'tcp-proxy' | 'forwarding-rule'
> = {
  address: (address, { scope, emitted }) =>
    new ComputeAddress(scope, 'address', {
      ...argumentsOf(address),
      subnetwork: selfLink(address.subnetwork, emitted),
    }),

  'health-check': ({ name, project, region, protocol, probe }, { scope }) =>
    new ComputeRegionHealthCheck(scope, 'health-check', { name, project, region, [`${protocol}HealthCheck`]: probe }),

  'backend-service': (service, context) =>
    new ComputeRegionBackendService(portScope(context), 'backend-service', {
      ...argumentsOf(service),
      network: service.network && selfLink(service.network, context.emitted),
      healthChecks: [selfLink(service.healthCheck, context.emitted)],
      backend: [...service.backend],
    }),

  'url-map': (urlMap, context) => {
    // These bindings alone take a tenth of a synth to load, and only an HTTP load balancer needs them.
    const bindings: typeof import('@cdktf/provider-google/lib/compute-region-url-map') = require('@cdktf/provider-google/lib/compute-region-url-map');
    return new bindings.ComputeRegionUrlMap(portScope(context), 'url-map', {
      ...argumentsOf(urlMap),
      defaultService: selfLink(urlMap.defaultService, context.emitted),
    });
  },

  'http-proxy': (proxy, context) =>
    new ComputeRegionTargetHttpProxy(portScope(context), 'proxy', {
      ...argumentsOf(proxy),
      urlMap: selfLink(proxy.urlMap, context.emitted),
    }),

  'tcp-proxy': (proxy, context) =>
    new ComputeRegionTargetTcpProxy(portScope(context), 'proxy', {
      ...argumentsOf(proxy),
      backendService: selfLink(proxy.backendService, context.emitted),
    }),

  'forwarding-rule': (rule, context) => {
    const { emitted } = context;
    return new ComputeForwardingRule(portScope(context), 'forwarding-rule', {
      ...argumentsOf(rule),
      network: selfLink(rule.network, emitted),
      subnetwork: selfLink(rule.subnetwork, emitted),
      ipAddress: emitted.get(rule.ipAddress).address,
      ports: rule.ports?.slice(),
      backendService: rule.backendService && selfLink(rule.backendService, emitted),
      target: rule.target && selfLink(rule.target, emitted),
    });
  },
};

/** The resources whose key has a port go in a construct for that port. */
function portScope({ self, scope }: Context): Construct {
  const [, port] = namesIn(self);
  if (port === undefined) return scope;
  return scope.node.tryFindChild(`port-${port}`) ?? new Construct(scope, `port-${port}`);
}
