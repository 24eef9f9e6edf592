// A manifest with the network's fields filled in, and every other character as it was.
import { definedOnly } from '../../core/collections';
import { fieldsOf, type Source } from '../../core/source';
import { plainText } from '../../core/yaml';
import { withValue } from '../../core/yaml-edit';
import type { KopsFields } from '../kops-origin';
import { hooksWith } from './hooks';
import { apiBalancer, defaultSubnets } from './load-balancers';
import { isVersion3, type KopsCluster } from './manifest';

export function fillIn(
  cluster: KopsCluster,
  sources: readonly Source[],
  { DisableSubnetTags, hooks = [], ...fields }: KopsFields,
  { notForApi = [], isLookedUp }: { notForApi?: readonly string[]; isLookedUp: boolean },
): string {
  const { spec, networking } = cluster;
  const tagging = DisableSubnetTags && (isVersion3(cluster) ? { tagSubnets: false } : { DisableSubnetTags });
  const network = {
    ...fieldsOf(networking.value),
    ...fields,
    subnets: entriesFor(cluster, fields, isLookedUp),
    ...tagging,
  };
  const edited = withValue(spec, {
    ...(isVersion3(cluster) ? { ...fieldsOf(spec.value), networking: network } : network),
    ...definedOnly({ hooks: hooksWith(cluster, hooks[0]), api: pinnedApi(cluster, fields, notForApi) }),
  });
  return sources.map(({ file, text }) => (file === spec.file ? edited : plainText(text))).join('---\n');
}

/** The manifest's own entries come first, so that they keep their places. */
function entriesFor({ subnets: own }: KopsCluster, { subnets }: KopsFields, isLookedUp: boolean): object[] {
  const kept = own.flatMap(({ name, field }) => {
    // kOps refuses routes on a subnet that it does not make. The network has them now.
    const { additionalRoutes: _, ...withoutRoutes } = fieldsOf(field.value);
    const stated = isLookedUp ? fieldsOf(field.value) : withoutRoutes;
    return subnets.filter((entry) => entry.name === name).map((entry) => ({ ...stated, ...entry }));
  });
  return [...kept, ...subnets.filter((entry) => !own.some(({ name }) => name === entry.name))];
}

/** Undefined unless kOps would otherwise put the API's load balancer in one of `unwanted`. */
function pinnedApi(cluster: KopsCluster, { subnets }: KopsFields, unwanted: readonly string[]): object | undefined {
  const balancer = unwanted.length > 0 ? apiBalancer(cluster) : undefined;
  if (balancer?.pinned?.length !== 0) return undefined;
  const usual = defaultSubnets(cluster, balancer, subnets);
  const wanted = usual.filter(({ name }) => !unwanted.includes(name)).map(({ name }) => ({ name }));
  if (wanted.length === usual.length || wanted.length === 0) return undefined;
  return {
    ...fieldsOf(cluster.spec.get('api').value),
    loadBalancer: { ...fieldsOf(balancer.field.value), subnets: wanted },
  };
}
