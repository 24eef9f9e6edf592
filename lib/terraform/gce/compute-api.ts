// Reads a network from the Compute REST API. A partial answer stops the synth.
import { definedOnly } from '../../core/collections';
import { refuse } from '../../core/findings';
import { isWholeSubnet, type LiveNetwork, type LiveSubnetwork } from '../../model/gce/live';
import { ownerIn } from '../../model/gce/names';
import { pause } from '../../synth/files';
import { describe, type Headers, jsonOf, request, type Response } from './http';
import { authorize, type Identity } from './identity';

const ENDPOINT = 'https://compute.googleapis.com/compute/v1/';
const ATTEMPTS = 6;
const FIRST_BACKOFF_MS = 250;
/** The first try of a request gets this share of the time, and each further try more, so that a hung one can be repeated. */
const SHARE_PER_TRY = 0.25;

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
  readonly secondaryIpRanges?: { rangeName: string; ipCidrRange: string }[];
  readonly purpose?: string;
  readonly role?: string;
}

interface Page {
  readonly kind?: string;
  readonly items?: Record<string, { subnetworks?: object[]; routers?: object[]; warning?: { code: string } }>;
  readonly nextPageToken?: string;
  readonly unreachables?: string[];
  readonly warning?: { code: string };
}

export class ComputeApi {
  private readonly endpoint = (process.env.GOOGLE_COMPUTE_CUSTOM_ENDPOINT || ENDPOINT).replace(/\/?$/, '/');
  private readonly deadline: number;
  private readonly headers: Headers;

  constructor(
    private readonly project: string,
    private readonly seconds: number,
    identity: Identity,
  ) {
    this.deadline = Date.now() + seconds * 1000;
    this.headers = authorize(identity, project, seconds * 1000);
  }

  public readNetwork(name: string, region: string): LiveNetwork {
    const network = this.read<Network>(`global/networks/${name}`);
    if (network && network.name !== name)
      this.fail(`the answer for network "${name}" is not that network; check the endpoint`);
    // A wrong project also gives a 404. Listing its subnets then fails, so we do not mistake that for an absent network.
    const subnets = this.listAll<Subnetwork>('subnetworks')
      .map(toLive)
      .filter((subnet) => subnet.network === name || subnet.region === region);
    this.checkListed(network, subnets);
    const malformed = subnets.find((subnet) => !isWholeSubnet(subnet));
    if (malformed) this.fail(`the subnetwork ${JSON.stringify(malformed)} is malformed; check the endpoint`);
    return definedOnly({
      project: this.project,
      name,
      mode: modeOf(network),
      owner: ownerIn(network?.description),
      peerings: network?.peerings?.map((peering) => peering.name).sort() ?? [],
      subnets: subnets.sort((a, b) => (`${a.region}/${a.name}` < `${b.region}/${b.name}` ? -1 : 1)),
    });
  }

  /** The network with its subnets and its routers, whole, for an adoption. */
  public readWhole(name: string): {
    project: string;
    network: Network;
    subnetworks: Subnetwork[];
    routers: Regional[];
  } {
    const network =
      this.read<Network>(`global/networks/${name}`) ?? this.fail(`it has no network "${name}"; check the name`);
    const isIn = (item: { network: string }): boolean => lastPart(item.network) === name;
    const subnetworks = this.listAll<Subnetwork>('subnetworks').filter(isIn);
    this.checkListed(network, subnetworks);
    return { project: this.project, network, subnetworks, routers: this.listAll<Regional>('routers').filter(isIn) };
  }

  private checkListed(network: Network | undefined, subnets: readonly { name: string; region: string }[]): void {
    const unlisted = network?.subnetworks?.find(
      (link) => !subnets.some((subnet) => link.endsWith(`/regions/${subnet.region}/subnetworks/${subnet.name}`)),
    );
    if (unlisted) this.fail(`the list of subnetworks is partial: it lacks ${unlisted}; try again`);
  }

  /** From every region, each with that region's name. */
  private listAll<Item>(collection: 'subnetworks' | 'routers'): Item[] {
    const items: Item[] = [];
    let pageToken: string | undefined;
    do {
      const query = new URLSearchParams({ maxResults: '500', ...(pageToken && { pageToken }) });
      const page =
        this.read<Page>(`aggregated/${collection}?${query}`) ??
        this.fail('the project was not found (404); check its ID');
      const scopes = Object.entries(page.items ?? {});
      const gaps = [
        ...(page.unreachables ?? []),
        ...[['the list', page] as const, ...scopes]
          .filter(([, { warning }]) => warning?.code === 'UNREACHABLE' || warning?.code === 'PARTIAL_SUCCESS')
          .map(([scope]) => scope),
      ];
      if (gaps.length > 0)
        this.fail(`the list of ${collection} is partial: Google could not reach all of ${gaps.join(', ')}; try again`);
      if (!page.kind && !page.items) this.fail(`the answer is not a list of ${collection}; check the endpoint`);
      for (const [scope, { [collection]: listed = [] }] of scopes)
        items.push(...listed.map((item) => ({ ...item, region: lastPart(scope) }) as Item));
      pageToken = page.nextPageToken;
    } while (pageToken);
    return items;
  }

  /** Undefined for a 404. */
  private read<T>(path: string): T | undefined {
    const url = `${this.endpoint}projects/${this.project}/${path}`;
    for (let attempt = 1; ; attempt++) {
      const timeout = Math.min(this.deadline - Date.now(), this.seconds * 1000 * SHARE_PER_TRY * attempt);
      const response = request(url, this.headers, timeout);
      if (response.status === 404) return undefined;
      if (response.status === 200)
        return jsonOf<T>(response) ?? this.fail(`GET ${url} did not answer with a JSON object; check the endpoint`);

      const failure = `GET ${url}: ${describe(response)}`;
      if (!isTransient(response))
        this.fail(`${failure}. The look-up needs valid credentials with roles/compute.networkViewer`);
      const backoff = Math.max(FIRST_BACKOFF_MS * 2 ** (attempt - 1), askedWait(response));
      if (Date.now() + backoff >= this.deadline)
        this.fail(`it timed out after ${this.seconds} s (${failure}); try again, or raise lookupTimeout`);
      if (attempt === ATTEMPTS) this.fail(`${failure}, ${ATTEMPTS} times; try again later`);
      pause(backoff);
    }
  }

  private fail(why: string): never {
    return refuse('lookup-failed', `the look-up in project ${this.project} failed, and nothing was cached: ${why}`);
  }
}

/** The milliseconds that the server asks us to wait. */
function askedWait({ retryAfter }: Response): number {
  return Number(retryAfter) * 1000 || Date.parse(retryAfter ?? '') - Date.now() || 0;
}

function isTransient({ status, body }: Response): boolean {
  return (
    status === undefined ||
    status === 429 ||
    status >= 500 ||
    (status === 403 && /rateLimitExceeded|RATE_LIMIT_EXCEEDED/i.test(body))
  );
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
    secondaryRanges: (subnet.secondaryIpRanges ?? []).map(({ rangeName, ipCidrRange }) => ({
      name: rangeName,
      cidr: ipCidrRange,
    })),
    purpose: subnet.purpose ?? 'PRIVATE',
    role: subnet.role,
    owner: ownerIn(subnet.description),
  });
}
