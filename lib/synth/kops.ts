import { definedOnly } from '../core/collections';
import { type Finding, NetworkError, refuse } from '../core/findings';
import { checkKeys, checkText, quote } from '../core/input';
import { type Source, YAML_LIMIT } from '../core/source';
import { type AwsKopsNetwork, awsNetworkOf } from '../kubernetes/kops/aws';
import { type GceKopsNetwork, type GceManifestOptions, gceNetworkOf, hasKopsNames } from '../kubernetes/kops/gce';
import { type KopsCluster, readCluster } from '../kubernetes/kops/manifest';
import type { KopsNetwork } from '../kubernetes/kops/network';
import { originOf } from '../kubernetes/kops/origin';
import type { KopsOrigin } from '../kubernetes/setting';
import type { Cloud } from '../layout/types';
import type { LockEntry } from '../lock/entry';
import { readSource } from './files';
import { checkManifestRanges } from './manifest-findings';

/** A kOps Cluster, v1alpha2 or v1alpha3, with its InstanceGroups. Give either `manifestFile` or `manifest`. */
export interface KopsManifestOptions {
  /**
   * The path of each file that holds the Cluster or its InstanceGroups.
   * @default - `manifest`
   */
  readonly manifestFile?: string | readonly string[];
  /**
   * The text of the Cluster and its InstanceGroups, as YAML or JSON.
   * @default - `manifestFile`
   */
  readonly manifest?: string;
}

/** What a manifest says of its network, with the props that were given beside it and the manifest's warnings. */
type LoadedManifest<Network, Props> = Network & {
  readonly given: Props;
  readonly findings: readonly Finding[];
  readonly origin: KopsOrigin;
};

/** `common` are the props that can go with any manifest, and `forNewSubnets` those that only new subnets take. */
export function loadAwsManifest<Props extends KopsManifestOptions>(
  props: Props,
  common: readonly string[],
  forNewSubnets: readonly (keyof Props & string)[],
): LoadedManifest<AwsKopsNetwork, Props> {
  const { cluster, sources } = loadCluster('aws', props, [...common, ...forNewSubnets]);
  const findings = checkManifestRanges(cluster);
  const network = awsNetworkOf(cluster);
  const origin = originOf(cluster, network.stated, sources);
  return { ...network, findings, origin, given: checkBuildable(network, props, forNewSubnets) };
}

/** As `loadAwsManifest`, for GCE. `lockedIn` gives the network's lock entry in a project, whose names it then keeps. */
export function loadGceManifest<Props extends KopsManifestOptions & GceManifestOptions>(
  props: Props,
  common: readonly string[],
  forNewSubnets: readonly (keyof Props & string)[],
  lockedIn: (project?: string) => LockEntry | undefined,
): LoadedManifest<GceKopsNetwork, Props> {
  const { cluster, sources } = loadCluster('gce', props, [...common, ...forNewSubnets]);
  const findings = checkManifestRanges(cluster);
  const locked = lockedIn(gceNetworkOf(cluster, props).planned?.project);
  // The subnets that a manifest's cluster can adopt are those that kOps has made.
  const { kopsNames = locked ? hasKopsNames(locked) : props.adoptSubnets !== undefined } = props;
  const network = gceNetworkOf(cluster, { ...props, kopsNames });
  const origin = originOf(cluster, network.stated, sources);
  return { ...network, findings, origin, given: checkBuildable(network, props, forNewSubnets) };
}

/** Plans the network of a manifest. From then on, its messages say what the props that they name are in a manifest. */
export function withOrigin<State extends { kopsOrigin?: KopsOrigin }>(origin: KopsOrigin, plan: () => State): State {
  try {
    return Object.assign(plan(), { kopsOrigin: origin });
  } catch (error) {
    throw error instanceof NetworkError ? new NetworkError(error.id, origin.explain(error.message)) : error;
  }
}

/** `keys` are the props that can go with a manifest. The manifest itself states all others. */
function loadCluster(
  cloud: Cloud,
  options: KopsManifestOptions,
  keys: readonly string[],
): { cluster: KopsCluster; sources: Source[] } {
  const { manifestFile, manifest } = checkKeys('props', options, ['manifestFile', 'manifest', ...keys]);
  if ((manifestFile === undefined) === (manifest === undefined)) {
    refuse('missing-value', 'give either manifestFile, such as "cluster.yaml", or its text as manifest');
  }
  if (manifest !== undefined && (typeof manifest !== 'string' || /^\S+\.(ya?ml|json)$/.test(manifest))) {
    refuse('invalid-value', `manifest ${quote(manifest)} must be YAML or JSON text; for a path, use manifestFile`);
  }
  const path = { pattern: /./, rule: 'a path', example: 'cluster.yaml' };
  const sources =
    manifest === undefined
      ? [manifestFile].flat().map((file) => readSource(checkText('manifestFile', file, path), YAML_LIMIT))
      : [{ file: 'manifest', text: manifest }];
  const cluster = readCluster(sources);
  if (cluster.cloud !== cloud) {
    cluster.spec
      .get('cloudProvider')
      .fail(
        `is ${cluster.cloud}; import ClusterNetwork from cdk-cluster-network/${cluster.cloud}${cloud === 'gce' ? '-terraform' : ''}`,
        'other-cloud',
      );
  }
  return { cluster, sources };
}

/** Refuses a part of the manifest that cannot be built, and a prop that would have no effect. Returns the props to pass on. */
function checkBuildable<T extends object>(
  network: KopsNetwork<unknown, unknown>,
  props: T,
  forNewSubnets: readonly (keyof T)[],
): T {
  const { unbuildable, listed } = network;
  if (unbuildable.length > 0) refuse('cannot-build', unbuildable.map(({ message }) => message).join('\n'));
  const unused = listed && forNewSubnets.find((key) => props[key] !== undefined);
  if (unused)
    refuse(
      'invalid-value',
      `${String(unused)} has no effect, as the manifest's subnets have ids and are used as they are. ` +
        'If these are the IDs that were filled in for kOps, give the manifest that has none. Otherwise remove it',
    );
  return definedOnly({
    ...props,
    manifest: undefined,
    manifestFile: undefined,
  });
}
