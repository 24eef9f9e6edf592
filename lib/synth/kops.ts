import { definedOnly } from '../core/collections';
import { refuse } from '../core/findings';
import { checkKeys, checkText, quote } from '../core/input';
import { YAML_LIMIT } from '../core/source';
import { type KopsCluster, readCluster } from '../kubernetes/kops/manifest';
import type { KopsNetwork } from '../kubernetes/kops/network';
import type { Cloud } from '../layout/types';
import { readSource } from './files';

/** A kOps Cluster, v1alpha2 or v1alpha3, with its InstanceGroups. Give one of the two. */
export interface KopsManifestOptions {
  /**
   * The file or files that hold them.
   * @default - `manifest`
   */
  readonly manifestFile?: string | readonly string[];
  /**
   * Their text, as YAML or JSON.
   * @default - `manifestFile`
   */
  readonly manifest?: string;
}

/** `keys` are the props that can go with a manifest, which states the others. */
export function loadCluster(cloud: Cloud, options: KopsManifestOptions, keys: readonly string[]): KopsCluster {
  const { manifestFile, manifest } = checkKeys('props', options, ['manifestFile', 'manifest', ...keys]);
  if ((manifestFile === undefined) === (manifest === undefined)) {
    refuse('missing-value', 'give either manifestFile, such as "cluster.yaml", or its text as manifest');
  }
  if (manifest !== undefined && (typeof manifest !== 'string' || /^\S+\.(ya?ml|json)$/.test(manifest))) {
    refuse('invalid-value', `manifest ${quote(manifest)} must be YAML or JSON text; for a path, use manifestFile`);
  }
  const path = { pattern: /./, rule: 'a path', example: 'cluster.yaml' };
  const cluster = readCluster(
    manifest === undefined
      ? [manifestFile].flat().map((file) => readSource(checkText('manifestFile', file, path), YAML_LIMIT))
      : [{ file: 'manifest', text: manifest }],
  );
  if (cluster.cloud !== cloud) {
    cluster.spec
      .get('cloudProvider')
      .fail(`is ${cluster.cloud}; import ClusterNetwork from cdk-cluster-network/${cluster.cloud}`, 'other-cloud');
  }
  return cluster;
}

/** Refuses what would otherwise be dropped: parts of the manifest, and props that only new subnets take. Returns the props to pass on. */
export function checkBuildable<T extends object>(
  network: KopsNetwork<unknown, unknown>,
  props: T,
  forNewSubnets: readonly (keyof T)[],
): T {
  const { unbuildable, listed } = network;
  if (unbuildable.length > 0) refuse('cannot-build', unbuildable.map(({ message }) => message).join('\n'));
  const idle = listed && forNewSubnets.find((key) => props[key] !== undefined);
  if (idle)
    refuse(
      'invalid-value',
      `${String(idle)} has no effect, as the manifest's subnets have ids and are used as they are; remove it`,
    );
  return definedOnly({
    ...props,
    manifest: undefined,
    manifestFile: undefined,
    ...(listed !== undefined && { lockFile: undefined, frozenLock: undefined }),
  });
}
