// Reads a network from the Compute REST API. A partial answer stops the synth.
import { definedOnly } from '../../core/collections';
import { fieldsOf, isRecord } from '../../core/source';
import { isWholeSubnet, type LiveNetwork, type LiveSubnetwork, SERVICES_PEERING } from '../../model/gce/live';
import { ownerIn } from '../../model/gce/names';
import type { Identity } from './identity';
import { lookupFailed, readPages } from './requests';

interface Network {
  readonly name: string;
  readonly description?: string;
  readonly IPv4Range?: string;
  readonly autoCreateSubnetworks?: boolean;
  readonly subnetworks?: string[];
  readonly peerings?: { name: string }[];
}

/** What a subnet and a router have in common. */
interface Regional {
  readonly name: string;
  readonly region: string;
  readonly network: string;
}

interface Subnetwork extends Regional {
  readonly description?: string;
  readonly ipCidrRange?: string;
  readonly secondaryIpRanges?: { rangeName: string; ipCidrRange: string; reservedInternalRange?: string }[];
  readonly purpose?: string;
  readonly role?: string;
}

interface Address {
  readonly name: string;
  readonly network?: string;
  readonly purpose?: string;
  readonly address: string;
  readonly prefixLength: number;
}

type Collection = 'subnetworks' | 'routers';

interface Page {
  readonly kind?: string;
  readonly items?: Record<string, { subnetworks?: object[]; routers?: object[]; warning?: { code: string } }>;
  readonly unreachables?: string[];
  readonly warning?: { code: string };
}

export class ComputeApi {
  constructor(
    private readonly project: string,
    private readonly seconds: number,
    private readonly identity: Identity,
  ) {}

  public readNetwork(name: string, region: string): LiveNetwork {
    const { network, lists } = this.read(name, ['subnetworks']);
    // A wrong project also gives a 404. Listing its subnets then fails, so we do not mistake that for an absent network.
    const subnets = (lists[0] as Subnetwork[])
      .map(toLive)
      .filter((subnet) => subnet.network === name || subnet.region === region);
    this.checkListed(network, subnets);
    const malformed = subnets.find((subnet) => !isWholeSubnet(subnet));
    if (malformed) this.fail(`the subnetwork ${JSON.stringify(malformed)} is malformed`, 'check the endpoint');
    return definedOnly({
      project: this.project,
      name,
      mode: modeOf(network),
      owner: ownerIn(network?.description),
      peerings: network?.peerings?.map((peering) => peering.name).sort() ?? [],
      serviceRanges: this.serviceRanges(network)?.map((range) => ({
        name: range.name,
        cidr: `${range.address}/${range.prefixLength}`,
      })),
      subnets: subnets.sort((a, b) => (`${a.region}/${a.name}` < `${b.region}/${b.name}` ? -1 : 1)),
    });
  }

  /** The network with its subnets and its routers, whole, for an adoption. */
  public readWhole(name: string): {
    project: string;
    network: Network;
    subnetworks: Subnetwork[];
    routers: Regional[];
    serviceRanges?: Address[];
  } {
    const { network, lists } = this.read(name, ['subnetworks', 'routers']);
    if (!network) this.fail(`it has no network "${name}"`, 'check the name');
    const isIn = (item: { network: string }): boolean => lastPart(item.network) === name;
    const subnetworks = (lists[0] as Subnetwork[]).filter(isIn);
    this.checkListed(network, subnetworks);
    return {
      project: this.project,
      network,
      subnetworks,
      routers: lists[1].filter(isIn),
      serviceRanges: this.serviceRanges(network),
    };
  }

  /** Undefined unless the network is connected to private services. */
  private serviceRanges(network?: Network): Address[] | undefined {
    if (!network?.peerings?.some(({ name }) => name === SERVICES_PEERING)) return undefined;
    const [pages] = readPages(this.project, ['global/addresses?maxResults=500'], this.identity, this.seconds);
    const ranges = pages
      .flatMap((page) => (fieldsOf(page).items ?? []) as Address[])
      .filter((range) => range.purpose === 'VPC_PEERING' && lastPart(range.network ?? '') === network.name);
    if (ranges.length === 0) this.fail('the list of addresses lacks the ranges for private services', 'try again');
    return ranges.sort((a, b) => (a.name < b.name ? -1 : 1));
  }

  private checkListed(network: Network | undefined, subnets: readonly { name: string; region: string }[]): void {
    const unlisted = network?.subnetworks?.find(
      (link) => !subnets.some((subnet) => link.endsWith(`/regions/${subnet.region}/subnetworks/${subnet.name}`)),
    );
    if (unlisted) this.fail(`the list of subnetworks is partial: it lacks ${unlisted}`, 'try again');
  }

  /** The network, if there is one, and all that the project has in these collections. */
  private read(name: string, collections: readonly Collection[]): { network?: Network; lists: Regional[][] } {
    const paths = [`global/networks/${name}`, ...collections.map((each) => `aggregated/${each}?maxResults=500`)];
    const answers = readPages(this.project, paths, this.identity, this.seconds);
    const odd = answers.findIndex((pages) => pages.some((page) => page !== null && !isRecord(page)));
    if (odd >= 0) this.fail(`GET ${paths[odd]} did not answer with a JSON object`, 'check the endpoint');
    const network = (answers[0][0] ?? undefined) as Network | undefined;
    if (network && network.name !== name)
      this.fail(`the answer for network "${name}" is not that network`, 'check the endpoint');
    return { network, lists: collections.map((each, index) => this.itemsOf(each, answers[index + 1] as Page[])) };
  }

  /** From every region, each with that region's name. */
  private itemsOf(collection: Collection, pages: readonly (Page | null)[]): Regional[] {
    return pages.flatMap((page) => {
      if (!page) this.fail('the project was not found (404)', 'check its ID');
      const scopes = Object.entries(page.items ?? {});
      const gaps = [
        ...(page.unreachables ?? []),
        ...[['the list', page] as const, ...scopes]
          .filter(([, { warning }]) => warning?.code === 'UNREACHABLE' || warning?.code === 'PARTIAL_SUCCESS')
          .map(([scope]) => scope),
      ];
      if (gaps.length > 0)
        this.fail(
          `the list of ${collection} is partial: Google could not reach all of ${gaps.join(', ')}`,
          'try again',
        );
      if (!page.kind && !page.items) this.fail(`the answer is not a list of ${collection}`, 'check the endpoint');
      return scopes.flatMap(([scope, { [collection]: listed = [] }]) =>
        listed.map((item) => ({ ...item, region: lastPart(scope) }) as Regional),
      );
    });
  }

  private fail(why: string, fix: string): never {
    return lookupFailed(this.project, why, fix);
  }
}

function modeOf(network?: Network): LiveNetwork['mode'] {
  if (!network) return 'absent';
  if (network.IPv4Range) return 'legacy';
  return network.autoCreateSubnetworks ? 'auto' : 'custom';
}

function lastPart(link: string): string {
  return link.slice(link.lastIndexOf('/') + 1);
}

function toLive(subnet: Subnetwork): LiveSubnetwork {
  return definedOnly({
    name: subnet.name,
    region: subnet.region,
    network: subnet.network && lastPart(subnet.network),
    cidr: subnet.ipCidrRange,
    secondaryRanges: (subnet.secondaryIpRanges ?? []).map(({ rangeName, ipCidrRange, reservedInternalRange }) =>
      definedOnly({ name: rangeName, cidr: ipCidrRange, internalRange: reservedInternalRange }),
    ),
    purpose: subnet.purpose ?? 'PRIVATE',
    role: subnet.role,
    owner: ownerIn(subnet.description),
  });
}
