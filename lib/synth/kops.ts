import { definedOnly } from '../core/collections';
import { type Finding, placing, refuse, refuseAll, refuseAt } from '../core/findings';
import { quote } from '../core/input';
import { type Source, YAML_LIMIT } from '../core/source';
import { type AwsKopsNetwork, toAwsNetwork } from '../kubernetes/kops/aws';
import { unmetNeeds } from '../kubernetes/kops/aws-needs';
import { type GceKopsNetwork, type GceManifestOptions, toGceNetwork, hasKopsNames } from '../kubernetes/kops/gce';
import { type KopsCluster, readCluster } from '../kubernetes/kops/manifest';
import { checkNetworkId, matchSubnets } from '../kubernetes/kops/match';
import { toKopsOrigin } from '../kubernetes/kops/origin';
import type { KopsOrigin } from '../kubernetes/kops-origin';
import { checkLayoutLimits } from '../layout/network-layout';
import type { Cloud } from '../layout/types';
import type { LockEntry } from '../lock/entry';
import type { Adopted } from '../model/adoption';
import type { NetworkModel as AwsModel } from '../model/aws/network';
import type { NetworkOptions } from '../model/aws/options';
import type { NetworkModel as GceModel } from '../model/gce/network';
import { readSource } from './files';
import { checkManifest } from './manifest-findings';

/** A kOps Cluster, v1alpha2 or v1alpha3, with its InstanceGroups. Give either `manifestFile` or `manifest`. */
export interface KopsManifestOptions {
  /**
   * The path of each file that holds the Cluster or its InstanceGroups.
   * @default - `manifest`
   * @format file-path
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

/** `forNewSubnets` are the props that mean nothing beside a manifest whose subnets exist. */
export function loadAwsManifest<Props extends KopsManifestOptions & Pick<NetworkOptions, 'routes'>>(
  props: Props,
  forNewSubnets: readonly (keyof Props & string)[],
  locked?: LockEntry,
): LoadedManifest<AwsKopsNetwork, Props> {
  return load('aws', props, forNewSubnets, (cluster) => toAwsNetwork(cluster, props.routes, locked?.subnets));
}

/** As `loadAwsManifest`, for GCE. `lockedIn` gives the network's lock entry in a project, whose names it then keeps. */
export function loadGceManifest<Props extends KopsManifestOptions & GceManifestOptions>(
  props: Props,
  forNewSubnets: readonly (keyof Props & string)[],
  lockedIn: (project?: string) => LockEntry | undefined,
): LoadedManifest<GceKopsNetwork, Props> {
  return load('gce', props, forNewSubnets, (cluster) => {
    const locked = lockedIn(toGceNetwork(cluster, props).planned?.project);
    // The subnets that a manifest's cluster can adopt are those that kOps has made.
    const { kopsNames = locked ? hasKopsNames(locked) : props.adoptSubnets !== undefined } = props;
    return toGceNetwork(cluster, { ...props, kopsNames });
  });
}

/** A manifest that is to be filled in with a network that was not made from it, and its warnings. */
export interface MatchedManifest {
  readonly origin: KopsOrigin;
  readonly findings: readonly Finding[];
}

export function matchAwsManifest(options: KopsManifestOptions, network: AwsModel, adopted?: Adopted): MatchedManifest {
  const { cluster, sources } = readFor('aws', network.clusterName, options);
  checkNetworkId(cluster, network.vpc.live?.id ?? adopted?.identities.vpc?.importId);
  const stated = matchSubnets(cluster, network.subnets);
  const findings = [...checkManifest(cluster), ...unmetNeeds(cluster, network, stated, adopted)];
  return { origin: toKopsOrigin(cluster, { stated }, sources), findings };
}

export function matchGceManifest(options: KopsManifestOptions, network: GceModel): MatchedManifest {
  const { cluster, sources } = readFor('gce', network.settings.clusterName, options);
  checkNetworkId(cluster, network.networkName);
  const subnets = network.subnets.filter(({ type }) => type !== 'proxy');
  const stated = matchSubnets(cluster, subnets).map((subnet) => ({ ...subnet, id: subnet.name }));
  return { origin: toKopsOrigin(cluster, { stated }, sources), findings: checkManifest(cluster) };
}

function readFor(
  cloud: Cloud,
  clusterName: string,
  options: KopsManifestOptions,
): { cluster: KopsCluster; sources: Source[] } {
  const sources = readManifests(options);
  const cluster = readCluster(sources);
  if (cluster.cloud !== cloud)
    cluster.spec
      .get('cloudProvider')
      .refuse('other-cloud', `is ${cluster.cloud}, and the network is on ${cloud}`, "give that cluster's own manifest");
  if (cluster.name !== clusterName)
    cluster.spec.refuse(
      'contradicted',
      `is of the cluster "${cluster.name}", and the network's clusterName is "${clusterName}"`,
      `give that cluster's own manifest, or set clusterName: "${cluster.name}"`,
    );
  return { cluster, sources };
}

function load<Network extends AwsKopsNetwork | GceKopsNetwork, Props extends KopsManifestOptions>(
  cloud: Cloud,
  props: Props,
  forNewSubnets: readonly (keyof Props & string)[],
  toNetwork: (cluster: KopsCluster) => Network,
): LoadedManifest<Network, Props> {
  const sources = readManifests(props);
  const cluster = readCluster(sources);
  if (cluster.cloud !== cloud) {
    const fix = `import ClusterNetwork from cdk-cluster-network/${cluster.cloud}${cloud === 'gce' ? '-terraform' : ''}`;
    cluster.spec.get('cloudProvider').refuse('other-cloud', `is ${cluster.cloud}`, fix);
  }
  const findings = checkManifest(cluster);
  const network = toNetwork(cluster);
  if (network.unbuildable.length > 0) refuseAll(network.unbuildable);
  const unused = network.listed && forNewSubnets.find((key) => props[key] !== undefined);
  if (unused)
    refuseAt(
      [unused],
      'invalid-value',
      "has no effect, as the manifest's subnets have ids and are used as they are",
      'If these are the IDs that were filled in for kOps, give the manifest that has none. Otherwise remove it',
    );
  const given = definedOnly({ ...props, manifest: undefined, manifestFile: undefined });
  const origin = toKopsOrigin(cluster, network, sources);
  placing(origin.place, () => checkLayoutLimits(network.planned ?? {}));
  return { ...network, findings, given, origin };
}

function readManifests({ manifestFile, manifest }: KopsManifestOptions): Source[] {
  if ((manifestFile === undefined) === (manifest === undefined))
    refuse('missing-value', 'give either manifestFile, such as "cluster.yaml", or its text as manifest');
  if (manifest === undefined) return [manifestFile!].flat().map((file) => readSource(file, YAML_LIMIT));
  if (/^\S+\.(ya?ml|json)$/.test(manifest))
    refuseAt(
      ['manifest'],
      'invalid-value',
      `${quote(manifest)} must be YAML or JSON text`,
      'for a path, use manifestFile',
    );
  return [{ file: 'manifest', text: manifest }];
}
