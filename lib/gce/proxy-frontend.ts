// The chain from a proxy load balancer's forwarding rule to its backends.
import { ComputeForwardingRule } from '@cdktf/provider-google/lib/compute-forwarding-rule';
import {
  ComputeRegionBackendService,
  type ComputeRegionBackendServiceBackend,
} from '@cdktf/provider-google/lib/compute-region-backend-service';
import { ComputeRegionTargetHttpProxy } from '@cdktf/provider-google/lib/compute-region-target-http-proxy';
import { ComputeRegionTargetTcpProxy } from '@cdktf/provider-google/lib/compute-region-target-tcp-proxy';
import { ComputeRegionUrlMap } from '@cdktf/provider-google/lib/compute-region-url-map';
import { Construct } from 'constructs';
import type { Backend } from '../model/gce/backend';
import type { Frontend, LoadBalancerPlan } from '../model/gce/load-balancer';
import type { FrontendSite } from './passthrough-frontend';

/** GCE requires a target for each backend. It only steers: past it, a backend still gets its share. */
const TARGET_LOAD = 10_000;
/** For TCP this is the idle timeout, and the default of 30 s would cut watches and `kubectl exec`. */
const IDLE_SECONDS = 3600;

export function addProxy(
  parent: Construct,
  plan: LoadBalancerPlan,
  { name, ports, portName }: Frontend,
  site: FrontendSite,
): ComputeForwardingRule {
  const portRange = String(ports![0]);
  const scope = new Construct(parent, `port-${portRange}`);
  const http = plan.protocol === 'http';
  const common = { ...site.place, name };
  const { selfLink: service } = new ComputeRegionBackendService(scope, 'backend-service', {
    ...common,
    loadBalancingScheme: 'INTERNAL_MANAGED',
    protocol: plan.protocol.toUpperCase(),
    portName,
    timeoutSec: http ? undefined : IDLE_SECONDS,
    healthChecks: [site.healthCheck],
    backend: plan.backends.map((backend) => proxyBackend(backend, http)),
  });
  const proxy = http
    ? new ComputeRegionTargetHttpProxy(scope, 'proxy', {
        ...common,
        urlMap: new ComputeRegionUrlMap(scope, 'url-map', { ...common, defaultService: service }).selfLink,
      })
    : new ComputeRegionTargetTcpProxy(scope, 'proxy', { ...common, backendService: service });
  return new ComputeForwardingRule(scope, 'forwarding-rule', {
    ...common,
    ...site.rule,
    loadBalancingScheme: 'INTERNAL_MANAGED',
    ipProtocol: 'TCP',
    portRange,
    target: proxy.selfLink,
  });
}

function proxyBackend({ type, selfLink }: Backend, http: boolean): ComputeRegionBackendServiceBackend {
  return {
    group: selfLink,
    balancingMode: http ? 'RATE' : 'CONNECTION',
    [`max${http ? 'Rate' : 'Connections'}Per${type === 'neg' ? 'Endpoint' : 'Instance'}`]: TARGET_LOAD,
    // Left out, the provider sends 0, which drains the backend.
    capacityScaler: 1,
  };
}
