// Pairs a manifest's subnets with those of a network that was not made from it, such as an adopted one.
import { checkEach, listOf, quote } from '../../core/input';
import type { Subnet } from '../../layout/types';
import { kopsName } from '../../model/gce/names';
import { kopsTypeOf } from '../kops-origin';
import type { KopsCluster, KopsSubnet } from './manifest';

/** `known` is a VPC's ID, which a new one does not have yet, or a GCE network's name. */
export function checkNetworkId({ networking }: KopsCluster, known?: string): void {
  const field = networking.get('networkID');
  const stated = field.text()?.split('/').at(-1);
  if (stated && known && stated !== known)
    field.refuse(
      'contradicted',
      `is ${quote(field.value)}, but the network is ${known}`,
      "give the manifest of this network's cluster, or delete this line",
    );
}

/** For each subnet of the manifest, the one of `subnets` that it stands for. */
export function matchSubnets<T extends Subnet>(cluster: KopsCluster, subnets: readonly T[]): T[] {
  // What a subnet's ID, name or range tells comes first, so that a guess by type takes only what is left.
  const known = cluster.subnets.map((entry) => identify(cluster, entry, subnets));
  const taken = [...known];
  return checkEach(cluster.subnets, (entry, index) => {
    const subnet =
      known[index] ??
      guess(
        cluster,
        entry,
        subnets.filter((each) => !taken.includes(each)),
      );
    taken[index] = subnet;
    if (taken.indexOf(subnet) < index)
      entry.field.refuse('duplicate', `stands for ${subnet.name}, as an earlier subnet does`, 'list it once');
    if (entry.cidr && entry.cidr !== subnet.cidr)
      entry.field
        .get('cidr')
        .refuse(
          'contradicted',
          `is ${entry.cidr}, but the network's ${subnet.name} has ${subnet.cidr}`,
          'correct it, or delete this line',
        );
    return subnet;
  });
}

function identify<T extends Subnet>(
  { cloud, name }: KopsCluster,
  entry: KopsSubnet,
  subnets: readonly T[],
): T | undefined {
  const id = cloud === 'gce' ? (entry.id ?? kopsName(name, entry.name)) : entry.id;
  return (
    subnets.find((subnet) => id && id === (cloud === 'gce' ? subnet.name : subnet.id)) ??
    subnets.find(({ cidr }) => entry.cidr && entry.cidr === cidr)
  );
}

function guess<T extends Subnet>({ cloud }: KopsCluster, entry: KopsSubnet, subnets: readonly T[]): T {
  const { name, type, zone, id, field } = entry;
  const isPublic = (each: string): boolean => each === 'Public' || each === 'Utility';
  const here = subnets.filter((subnet) => !id && (cloud === 'gce' || subnet.zone === zone));
  const [found] = [
    here.filter((subnet) => subnet.name === name),
    here.filter((subnet) => kopsTypeOf(subnet.type) === type && subnet.type !== 'isolated'),
    here.filter((subnet) => isPublic(kopsTypeOf(subnet.type)) === isPublic(type)),
  ].filter(({ length }) => length === 1);
  const choices = subnets.map((subnet) => `${subnet.name} (${subnet.cidr})`);
  return (
    found?.[0] ??
    field.refuse(
      'unknown-subnet',
      `("${name}") cannot be told among the network's subnets`,
      choices.length > 0
        ? `give it the cidr of one of ${listOf(choices)}, or add its zone or its tier to the network`
        : 'add its zone or its tier to the network',
    )
  );
}
