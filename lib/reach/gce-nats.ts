// Which Cloud NAT covers each range, and from which addresses.
import { groupBy } from '../core/collections';
import { listOf } from '../core/input';
import { Members } from '../resources/members';
import type { Resource } from '../resources/resource';
import type { Resources } from '../resources/resources';
import { GCE_ADDRESS, GCE_NAT, GCE_ROUTER, GCE_SUBNET } from '../resources/types';
import type { Value } from '../resources/value';
import { networkKey, rangesOf, regionOf, type SubnetRange } from './gce-ranges';
import { type Exit, exitAt, nowhere, type NetworkPath, reached, unknown } from './reach';

const AUTOMATIC: Exit = { kind: 'nat', name: 'addresses that Google picks', ids: [] };
const MODE = 'source_subnetwork_ip_ranges_to_nat';

/** `covers` is undefined if it is unknown. */
interface Answer {
  readonly nat: Resource;
  readonly covers?: boolean;
}

const indexes = new WeakMap<Resources, Nats>();

export class Nats {
  public static of(resources: Resources): Nats {
    if (!indexes.has(resources)) indexes.set(resources, new Nats(resources));
    return indexes.get(resources)!;
  }

  /** The entries of the NATs that list their subnets, by subnet. */
  private readonly listed: Members<{ nat: Resource; entry: Value }>;
  /** The NATs for a whole region, by network. */
  private readonly regional: Map<string | undefined, Resource[]>;
  private covered?: Map<Resource, { range: SubnetRange }[]>;

  private constructor(private readonly resources: Resources) {
    const nats = resources.ofType(...GCE_NAT).filter(({ props }) => props.get('type').text() !== 'PRIVATE');
    const byMode = groupBy(nats, ({ props }) => props.get(MODE).text() === 'LIST_OF_SUBNETWORKS');
    this.regional = groupBy(byMode.get(false) ?? [], (nat) => networkKey(nat, resources));
    this.listed = new Members(resources, GCE_SUBNET);
    for (const nat of byMode.get(true) ?? [])
      for (const entry of nat.props.all('subnetwork')) this.listed.add(entry.get('name'), nat, { nat, entry });
  }

  /** The way from a range to the internet, once it has a route there. */
  public pathFrom(range: SubnetRange): NetworkPath {
    const answers = this.answersFor(range);
    const { nat } = answers.find(({ covers }) => covers) ?? {};
    const perhaps = answers.flatMap((each) => (each.covers === undefined ? each.nat : []));
    if (!nat) return perhaps.length > 0 ? unknown(perhaps) : nowhere([], 'no Cloud NAT covers the range');

    const addresses = addressesOf(nat).map((value) => ({
      value,
      found: this.resources.find(value, nat, ...GCE_ADDRESS),
    }));
    const exits = addresses
      .map(({ value, found }) => exitAt('nat', value, found))
      .sort((a, b) => a.name.localeCompare(b.name));
    const manual = { ...AUTOMATIC, name: listOf(exits.map(({ name }) => name)), ids: exits.flatMap(({ ids }) => ids) };
    return reached(exits.length > 0 ? manual : AUTOMATIC, [nat, ...addresses.flatMap(({ found }) => found ?? [])]);
  }

  /** The ranges here that a NAT is known to cover. */
  public rangesOf(nat: Resource): SubnetRange[] {
    this.covered ??= groupBy(
      this.resources
        .ofType(...GCE_SUBNET)
        .flatMap(rangesOf)
        .flatMap((range) => this.answersFor(range).flatMap((each) => (each.covers ? { ...each, range } : []))),
      (each) => each.nat,
    );
    return (this.covered.get(nat) ?? []).map(({ range }) => range);
  }

  private answersFor(range: SubnetRange): Answer[] {
    const { subnet } = range;
    const network = networkKey(subnet, this.resources);
    const regional = network
      ? [network, undefined].flatMap((key) => this.regional.get(key) ?? [])
      : [...this.regional.values()].flat();
    // A link that a plan does not know yet is that of a new subnet, but a list that is unknown as a whole may have any.
    const perhaps = this.listed.perhapsOf(subnet.address).filter(({ entry }) => entry.unknown || !subnet.deployed);
    return [
      ...this.listed.of(subnet.address).map(({ nat, entry }) => ({ nat, covers: entryCovers(entry, range) })),
      ...regional.map((nat) => ({ nat, covers: this.regionalCovers(nat, range, network) })),
      ...perhaps.map(({ nat }) => ({ nat })),
    ];
  }

  private regionalCovers(nat: Resource, { subnet, secondary }: SubnetRange, network?: string): boolean | undefined {
    const mode = nat.props.get(MODE).text();
    const router = this.resources.find(nat.props.get('router'), nat, ...GCE_ROUTER);
    // Two resources that state no region are both in the provider's.
    const [own, wanted] = [regionOf(nat) ?? (router && regionOf(router)), regionOf(subnet)];
    if (own && wanted && own !== wanted) return false;
    if (mode === undefined || own !== wanted || !network || network !== networkKey(nat, this.resources))
      return undefined;
    return mode === 'ALL_SUBNETWORKS_ALL_IP_RANGES' || !secondary;
  }
}

/** None if Google picks them. */
export function addressesOf({ props }: Resource): Value[] {
  return props.get('nat_ip_allocate_option').text() === 'AUTO_ONLY' ? [] : props.all('nat_ips');
}

function entryCovers(entry: Value, { secondary }: SubnetRange): boolean | undefined {
  const [options, names] = ['source_ip_ranges_to_nat', 'secondary_ip_range_names'].map((key) =>
    entry.all(key).map((each) => each.text()),
  );
  if (options.includes('ALL_IP_RANGES')) return true;
  if ([...options, ...names].includes(undefined)) return undefined;
  if (!secondary) return options.includes('PRIMARY_IP_RANGE');
  return options.includes('LIST_OF_SECONDARY_IP_RANGES') && names.includes(secondary.name);
}
