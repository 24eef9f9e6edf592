// The layout of a manifest, as far as it can be worked out with no look-up.
import { IDLE_ZONES_VISIBLE } from '../checks/rules/idle-zones-visible';
import { placing, warning } from '../core/findings';
import { toAwsNetwork } from '../kubernetes/kops/aws';
import { toGceNetwork } from '../kubernetes/kops/gce';
import type { KopsCluster } from '../kubernetes/kops/manifest';
import { type DerivedNetwork, toKopsOrigin } from '../kubernetes/kops/origin';
import { layoutOfExisting } from '../layout/existing-layout';
import type { LayoutData } from '../layout/planner';
import type { PlanContext } from '../layout/spec';
import type { HeldRange, NetworkLayoutProps } from '../layout/types';
import { checkManifest, manifestFindings } from '../synth/manifest-findings';

export type Planner = (props: NetworkLayoutProps, context?: PlanContext) => LayoutData;

/** On GCE, `cidr` is where to plan. */
export function offlineLayout(cluster: KopsCluster, plan: Planner, cidr?: string): LayoutData {
  const layout = cluster.cloud === 'aws' ? onAws(cluster, plan) : onGce(cluster, plan, cidr);
  const network = cluster.networking.get('networkID').text();
  const awaited = cluster.subnets.filter(({ id }) => id).map(({ name, id }) => `${name} (${id})`);
  if (network === undefined && awaited.length === 0) return layout;

  const unseen = (range: string): HeldRange => ({ cidr: range, kind: 'taken', reason: 'unknown without a look-up' });
  const message =
    awaited.length > 0
      ? `these subnets await a look-up: ${awaited.join(', ')}. What is shown is what the manifest states`
      : `${network} awaits a look-up, so a subnet with no cidr may get another range than is shown`;
  return {
    ...layout,
    held: [...layout.held, ...layout.free.map(unseen)],
    free: [],
    findings: [
      ...layout.findings,
      warning('awaits-lookup', message, 'ClusterNetwork.fromKopsManifest looks up the rest'),
    ],
  };
}

function onAws(cluster: KopsCluster, plan: Planner): LayoutData {
  const findings = checkManifest(cluster);
  const network = toAwsNetwork(cluster);
  const { planned, stated, ranges, nodeZones, unbuildable } = network;
  const shared = planned?.vpcId !== undefined;
  const layout =
    planned && planned.tiers!.length > 0 && ranges.length > 0
      ? inManifest(cluster, network, () =>
          plan({ ...planned, cloud: 'aws', cidr: ranges[0] }, { inSharedVpc: shared, capDefaultSizes: shared }),
        )
      : layoutOfExisting(
          'aws',
          { podNetworking: cluster.podNetworking, nodeZones: nodeZones.length > 0 ? nodeZones : undefined },
          stated,
          ranges,
        );
  const idle = manifestFindings(cluster, [IDLE_ZONES_VISIBLE]);
  return {
    ...layout,
    subnets: stated.map((subnet) => layout.subnets.find(({ name }) => name === subnet.name) ?? subnet),
    findings: [...unbuildable, ...findings, ...idle, ...layout.findings],
  };
}

function onGce(cluster: KopsCluster, plan: Planner, cidr?: string): LayoutData {
  const findings = checkManifest(cluster);
  const network = toGceNetwork(cluster, { cidr });
  const { planned, stated, unbuildable } = network;
  const subnetNames = Object.fromEntries(stated.map(({ tier, name }) => [tier, name]));
  const layout = planned
    ? inManifest(cluster, network, () => plan({ ...planned, cloud: 'gce', subnetNames }, { underKops: true }))
    : layoutOfExisting('gce', { podNetworking: cluster.podNetworking, underKops: true }, stated);
  return { ...layout, findings: [...unbuildable, ...findings, ...layout.findings] };
}

/** Plans a layout, and points each of its findings at the manifest's own field. */
function inManifest(cluster: KopsCluster, network: DerivedNetwork, plan: () => LayoutData): LayoutData {
  const { place } = toKopsOrigin(cluster, network, []);
  const layout = placing(place, plan);
  return { ...layout, findings: layout.findings.map(place) };
}
