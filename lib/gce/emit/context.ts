import type { ComputeAddress } from '@cdktf/provider-google/lib/compute-address';
import type { ComputeFirewall } from '@cdktf/provider-google/lib/compute-firewall';
import type { ComputeForwardingRule } from '@cdktf/provider-google/lib/compute-forwarding-rule';
import type { ComputeNetwork } from '@cdktf/provider-google/lib/compute-network';
import type { ComputeRegionBackendService } from '@cdktf/provider-google/lib/compute-region-backend-service';
import type { ComputeRegionHealthCheck } from '@cdktf/provider-google/lib/compute-region-health-check';
import type { ComputeRegionTargetHttpProxy } from '@cdktf/provider-google/lib/compute-region-target-http-proxy';
import type { ComputeRegionTargetTcpProxy } from '@cdktf/provider-google/lib/compute-region-target-tcp-proxy';
import type { ComputeRegionUrlMap } from '@cdktf/provider-google/lib/compute-region-url-map';
import type { ComputeRouter } from '@cdktf/provider-google/lib/compute-router';
import type { ComputeRouterNat } from '@cdktf/provider-google/lib/compute-router-nat';
import type { ComputeSubnetwork } from '@cdktf/provider-google/lib/compute-subnetwork';
import type { DataGoogleComputeSubnetwork } from '@cdktf/provider-google/lib/data-google-compute-subnetwork';
import type { Construct } from 'constructs';
import type { FirewallRuleResource, GceResource } from '../../model/gce/resources';
import type { Link, Ref } from '../../model/resources';
import type { Emitted, Emitters } from '../../synth/emitted';

/** The construct that each kind of resource becomes. */
export interface GceConstructs {
  network: ComputeNetwork;
  subnetwork: ComputeSubnetwork;
  'ipv6-range': DataGoogleComputeSubnetwork;
  router: ComputeRouter;
  nat: ComputeRouterNat;
  'firewall-rule': ComputeFirewall;
  address: ComputeAddress;
  'health-check': ComputeRegionHealthCheck;
  'backend-service': ComputeRegionBackendService;
  'url-map': ComputeRegionUrlMap;
  'http-proxy': ComputeRegionTargetHttpProxy;
  'tcp-proxy': ComputeRegionTargetTcpProxy;
  'forwarding-rule': ComputeForwardingRule;
}

/**
 * What an emitter is given beside its resource. A Terraform address comes from the construct's scope and ID, so changing
 * either in an emitter replaces the resource in every applied network.
 */
export interface Context {
  /** The key of the resource. */
  readonly self: Ref;
  /** The construct whose part is being emitted. */
  readonly scope: Construct;
  /** The network's `UtilitySubnets`, which holds the utility and proxy-only subnets, whichever part adds them. */
  readonly utilityScope?: Construct;
  readonly emitted: Emitted<GceConstructs>;
}

/** The emitters of some kinds. */
export type GceEmitters<Kind extends GceResource['kind']> = Pick<Emitters<GceResource, GceConstructs, Context>, Kind>;

/**
 * The fields of a resource, to spread into its binding. A binding ignores a field that is not one of its arguments, so
 * test/gce/model-fields.test.ts checks that none is lost by mistake. `emitPart` handles `dependsOn`.
 */
export function argumentsOf<R extends GceResource>({ kind, dependsOn, ...fields }: R): Omit<R, 'kind' | 'dependsOn'> {
  return fields;
}

export function selfLink(link: Link<Exclude<GceResource['kind'], 'nat'>>, emitted: Emitted<GceConstructs>): string {
  return typeof link === 'string' ? link : emitted.get(link).selfLink;
}

/** The sources of a firewall rule, with the IPv6 ranges that Google picks as tokens. */
export function sourceRangesOf({ sourceRanges }: FirewallRuleResource, emitted: Emitted<GceConstructs>): string[] {
  return sourceRanges.map((range) => (typeof range === 'string' ? range : emitted.get(range).externalIpv6Prefix));
}
