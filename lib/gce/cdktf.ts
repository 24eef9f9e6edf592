// cdktf, with Google's bindings as the class of each block, since users get some of them from us.
import { ComputeAddress } from '@cdktf/provider-google/lib/compute-address';
import { ComputeFirewall } from '@cdktf/provider-google/lib/compute-firewall';
import { ComputeForwardingRule } from '@cdktf/provider-google/lib/compute-forwarding-rule';
import { ComputeNetwork } from '@cdktf/provider-google/lib/compute-network';
import { ComputeRegionBackendService } from '@cdktf/provider-google/lib/compute-region-backend-service';
import { ComputeRegionHealthCheck } from '@cdktf/provider-google/lib/compute-region-health-check';
import { ComputeRegionTargetHttpProxy } from '@cdktf/provider-google/lib/compute-region-target-http-proxy';
import { ComputeRegionTargetTcpProxy } from '@cdktf/provider-google/lib/compute-region-target-tcp-proxy';
import { ComputeRouter } from '@cdktf/provider-google/lib/compute-router';
import { ComputeRouterNat } from '@cdktf/provider-google/lib/compute-router-nat';
import { ComputeSubnetwork } from '@cdktf/provider-google/lib/compute-subnetwork';
import { DataGoogleComputeSubnetwork } from '@cdktf/provider-google/lib/data-google-compute-subnetwork';
import type { Construct, IConstruct } from 'constructs';
import { type Cdktf, newFramework } from '../cdktf/framework';
import { refuseFramework } from '../synth/framework';
import type { Block, Element } from '../terraform/framework';

type Binding = new (scope: Construct, id: string, config: never) => Element;

const BINDINGS = [
  ComputeAddress,
  ComputeFirewall,
  ComputeForwardingRule,
  ComputeNetwork,
  ComputeRegionBackendService,
  ComputeRegionHealthCheck,
  ComputeRegionTargetHttpProxy,
  ComputeRegionTargetTcpProxy,
  ComputeRouter,
  ComputeRouterNat,
  ComputeSubnetwork,
];

/** Few networks need these, and the first alone takes a tenth of a synth to load. */
const RARE_BINDINGS: Readonly<Record<string, (() => Binding) | undefined>> = {
  google_compute_region_url_map: () => require('@cdktf/provider-google/lib/compute-region-url-map').ComputeRegionUrlMap,
  google_compute_network_peering: () =>
    require('@cdktf/provider-google/lib/compute-network-peering').ComputeNetworkPeering,
  google_compute_global_address: () =>
    require('@cdktf/provider-google/lib/compute-global-address').ComputeGlobalAddress,
  google_service_networking_connection: () =>
    require('@cdktf/provider-google/lib/service-networking-connection').ServiceNetworkingConnection,
};

function bindingOf({ type, isData }: Block): Binding {
  if (isData) return DataGoogleComputeSubnetwork;
  return RARE_BINDINGS[type]?.() ?? BINDINGS.find(({ tfResourceType }) => tfResourceType === type)!;
}

// A binding ignores a field that is not one of its arguments. test/terraform/same-network.test.ts would see one that is lost.
export const CDKTF = newFramework(
  require('cdktf'),
  (scope, id, block) => new (bindingOf(block))(scope, id, structuredClone(block.arguments) as never),
);

export function checkFramework(scope: IConstruct, className: string): Cdktf {
  const { App, TerraformStack } = CDKTF.library;
  const isOurs = scope?.node?.scopes.some((each) => App.isApp(each) || TerraformStack.isStack(each));
  return isOurs ? CDKTF : refuseFramework('gce', className);
}
