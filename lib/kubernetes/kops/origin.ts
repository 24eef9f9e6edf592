// The way back from a network to the manifest that it was made from.
import type { FindingId } from '../../core/catalogue';
import { definedOnly } from '../../core/collections';
import { type Path, worded } from '../../core/findings';
import { fieldsOf, type Source } from '../../core/source';
import { type Field, plainText } from '../../core/yaml';
import { withValue } from '../../core/yaml-edit';
import type { Cloud, NetworkLayoutProps, Subnet } from '../../layout/types';
import type { KopsOrigin } from '../setting';
import type { KopsCluster } from './manifest';
import type { KopsNetwork } from './network';

/** What a manifest has been turned into. `stated` has its subnets first, in its order. */
export interface DerivedNetwork extends KopsNetwork<Partial<NetworkLayoutProps>, unknown> {
  readonly stated: readonly Subnet[];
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

export function toKopsOrigin(cluster: KopsCluster, network: DerivedNetwork, sources: readonly Source[]): KopsOrigin {
  const { networking, subnets } = cluster;
  const named = namedSubnets(cluster);
  return {
    subnets: subnets.map(({ name, type, id, field }, index) =>
      definedOnly({
        name,
        type,
        id,
        tier: network.stated[index].tier,
        ipv6CIDR: field.get('ipv6CIDR').text(),
        named: named.has(name),
      }),
    ),
    nonMasqueradeCIDR: networking.get('nonMasqueradeCIDR').text(),
    place(finding) {
      if (finding.file) return finding;
      const glossary = ABOUT_SIZES.includes(finding.id) && GLOSSARY[cluster.cloud];
      const explained = { ...finding, fix: [finding.fix, glossary].filter(Boolean).join('\n') || undefined };
      return sourceOfProp(cluster, network, finding.path ?? [])?.place(explained) ?? worded(explained);
    },
    filledIn(fields) {
      // The manifest's own entries come first, so that they keep their places.
      const own = subnets.flatMap(({ name, field }) =>
        fields.subnets.filter((entry) => entry.name === name).map((entry) => ({ ...fieldsOf(field.value), ...entry })),
      );
      const added = fields.subnets.filter((entry) => !subnets.some(({ name }) => name === entry.name));
      const edited = withValue(networking, { ...fieldsOf(networking.value), ...fields, subnets: [...own, ...added] });
      return sources.map(({ file, text }) => (file === networking.file ? edited : plainText(text))).join('---\n');
    },
  };
}

/** The field that a derived prop came from. Undefined for a prop that was given beside the manifest. */
function sourceOfProp(
  { cloud, networking, subnets }: KopsCluster,
  { planned, stated }: DerivedNetwork,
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
    default:
      return undefined;
  }
}

/** The subnets that other parts of the manifest refer to. kOps refuses a name that is not in the list. */
function namedSubnets({ spec, instanceGroups }: KopsCluster): Set<unknown> {
  const listIn = (field: Field): Field[] => field.get('subnets').items();
  return new Set([
    ...instanceGroups.flatMap((group) => listIn(group.get('spec'))).map((entry) => entry.text()),
    ...listIn(spec.get('api').get('loadBalancer')).map((entry) => entry.get('name').text()),
  ]);
}
