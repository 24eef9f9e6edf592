// The chain from a passthrough load balancer's forwarding rule to its backends.
import {
  ComputeForwardingRule,
  type ComputeForwardingRuleConfig,
} from '@cdktf/provider-google/lib/compute-forwarding-rule';
import { ComputeRegionBackendService } from '@cdktf/provider-google/lib/compute-region-backend-service';
import type { Construct } from 'constructs';
import type { Frontend, LoadBalancerPlan } from '../model/gce/load-balancer';

export interface FrontendSite {
  readonly place: { readonly project: string; readonly region: string };
  readonly network: string;
  readonly healthCheck: string;
  readonly rule: Partial<ComputeForwardingRuleConfig>;
}

export function addPassthrough(
  scope: Construct,
  plan: LoadBalancerPlan,
  { name, ports }: Frontend,
  site: FrontendSite,
): ComputeForwardingRule {
  const common = { ...site.place, name, loadBalancingScheme: 'INTERNAL' };
  const protocol = plan.protocol.toUpperCase();
  const service = new ComputeRegionBackendService(scope, 'backend-service', {
    ...common,
    protocol,
    network: site.network,
    healthChecks: [site.healthCheck],
    // The provider's default, UTILIZATION, is refused.
    backend: plan.backends.map(({ selfLink }) => ({ group: selfLink, balancingMode: 'CONNECTION' })),
  });
  return new ComputeForwardingRule(scope, 'forwarding-rule', {
    ...common,
    ...site.rule,
    ipProtocol: protocol,
    backendService: service.selfLink,
    ...(ports ? { ports: ports.map(String) } : { allPorts: true }),
  });
}
