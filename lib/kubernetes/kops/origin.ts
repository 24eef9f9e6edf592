// The way back from a network to the manifest that it was made from.
import type { FindingId } from '../../core/catalogue';
import { type Path, worded } from '../../core/findings';
import type { Source } from '../../core/source';
import type { Field } from '../../core/yaml';
import type { Cloud, NetworkLayoutProps, Subnet } from '../../layout/types';
import type { KopsOrigin } from '../kops-origin';
import { fillIn } from './fill';
import { apiBalancer } from './load-balancers';
import { type KopsCluster, workerSubnets } from './manifest';
import type { KopsNetwork } from './network';

/** What a manifest stands for. It has neither `planned` nor `listed` if the network was made from other props. */
export interface DerivedNetwork extends Partial<KopsNetwork<Partial<NetworkLayoutProps>, unknown>> {
  /** The manifest's subnets come first, in its order. */
  readonly stated: readonly Subnet[];
  /** By prop, the field that each entry of its list came from. */
  readonly fields?: Readonly<Record<string, readonly (Field | undefined)[]>>;
}

/** The findings whose advice speaks of tiers and of further ranges. */
const ABOUT_SIZES: readonly string[] = [
  'does-not-fit',
  'capacity',
  'capacity-short',
  'few-nodes',
  'smaller-subnet',
  'outside-network',
  'would-replace',
] satisfies FindingId[];

const GLOSSARY: Readonly<Record<Cloud, string>> = {
  aws: 'In the manifest, secondaryCidrs are additionalNetworkCIDRs; a tier is a subnet in each zone, and its cidr pins and sizes each one',
  gce: "In the manifest, podCIDR and serviceClusterIPRange state the tiers for pods and Services, and kOps takes no second one; a subnet's cidr pins and sizes its tier",
};

const IF_FILLED = 'If this is the manifest that was filled in for kOps, give the one that has no IDs';

export function toKopsOrigin(cluster: KopsCluster, network: DerivedNetwork, sources: readonly Source[]): KopsOrigin {
  const { networking, subnets, groups, isFromStore, podNetworking } = cluster;
  const named = namedSubnets(cluster);
  const workers = workerSubnets(cluster);
  const looksFilled = network.listed && subnets.every(({ field }) => field.get('egress').value === 'External');
  return {
    subnets: subnets.map((subnet, index) => ({
      ...network.stated[index],
      name: subnet.name,
      type: subnet.type,
      ipv6CIDR: subnet.field.get('ipv6CIDR').text(),
      named: named.has(subnet.name),
      hasControlPlane: groups.some((group) => group.controlPlane && group.subnets.includes(subnet)),
      hasWorkers: workers.includes(subnet),
    })),
    madeNetwork: (network.planned ?? network.listed) !== undefined,
    isFromStore,
    podNetworking,
    nonMasqueradeCIDR: networking.get('nonMasqueradeCIDR').text(),
    place(finding) {
      if (finding.file) return finding;
      const glossary = ABOUT_SIZES.includes(finding.id) && GLOSSARY[cluster.cloud];
      const hint = looksFilled && finding.severity === 'error' && IF_FILLED;
      const explained = { ...finding, fix: [finding.fix, glossary, hint].filter(Boolean).join('\n') || undefined };
      return sourceOfProp(cluster, network, finding.path ?? [])?.place(explained) ?? worded(explained);
    },
    filledIn: (fields, notForApi) => fillIn(cluster, sources, fields, { notForApi, isLookedUp: !!network.listed }),
  };
}

/** The field that a derived prop came from. Undefined for a prop that was given beside the manifest. */
function sourceOfProp(
  { cloud, spec, networking, subnets }: KopsCluster,
  { planned, stated, fields }: DerivedNetwork,
  path: Path,
): Field | undefined {
  const [prop, key, member, zone] = path;
  const fieldOf = (name: string, matches: (subnet: Subnet) => boolean): Field | undefined => {
    const index = stated.findIndex(matches);
    if (index < subnets.length) return subnets[index]?.field.get(name);
    return networking.get(stated[index].type === 'pods' ? 'podCIDR' : 'serviceClusterIPRange');
  };
  switch (prop) {
    case 'cidr':
      return cloud === 'aws' ? networking.get('networkCIDR') : undefined;
    case 'secondaryCidrs':
      return cloud === 'aws'
        ? networking.at(['additionalNetworkCIDRs', ...path.slice(1)])
        : fieldOf('cidr', ({ cidr }) => cidr === planned?.secondaryCidrs?.[Number(key)]);
    case 'zones':
      return fieldOf('zone', (subnet) => subnet.zone === planned?.zones?.[Number(key)]);
    case 'tiers':
      return member === 'cidrs'
        ? fieldOf(
            'cidr',
            (subnet) => subnet.tier === planned?.tiers?.[Number(key)].name && (cloud === 'gce' || subnet.zone === zone),
          )
        : undefined;
    case 'subnetIds':
      return subnets[Number(key)]?.field.get('id');
    case 'subnets':
      return fieldOf(String(member), ({ id }) => id === key);
    case 'podNetworking':
      return spec.get('networking');
    default:
      return fields?.[prop]?.[Number(key)];
  }
}

/** The subnets that other parts of the manifest refer to. kOps refuses a name that is not in the list. */
function namedSubnets(cluster: KopsCluster): Set<unknown> {
  const ofGroups = cluster.instanceGroups.flatMap((group) => group.get('spec').get('subnets').items());
  return new Set([...ofGroups.map((entry) => entry.text()), ...(apiBalancer(cluster)?.pinned ?? [])]);
}
