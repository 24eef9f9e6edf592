// Networks, subnets and firewall rules, from Terraform's Google provider.
import { Cidr } from '../../core/cidr';
import { memoized } from '../../core/collections';
import { regionOf } from '../../reach/gce-ranges';
import { isProxyOnly } from '../../model/gce/live';
import type { Resource } from '../../resources/resource';
import type { Resources } from '../../resources/resources';
import type { Value } from '../../resources/value';
import type { Firewall, Network, Peering, Range, Subnet } from '../inventory';

const EVERYONE = Cidr.parse('0.0.0.0/0');

export class GoogleNetwork {
  public readonly networks = new Map<Resource | undefined, Network>();
  public readonly subnets = new Map<Resource | undefined, Subnet>();
  public readonly ranges: Range[] = [];

  private readonly elsewhere = memoized<string, Network>();

  constructor(private readonly resources: Resources) {
    for (const resource of resources.ofType('google_compute_network')) {
      const { at, props } = resource;
      const auto = props.get('auto_create_subnetworks');
      const mode = auto.absent ? 'auto-by-default' : auto.unknown ? undefined : auto.flag(true) ? 'auto' : 'custom';
      const deployed = props.get('self_link').text() !== undefined;
      this.networks.set(resource, { cloud: 'gce', at, name: props.get('name').text(), blocks: [], mode, deployed });
    }
    resources.ofType('google_compute_subnetwork').forEach((subnet) => this.addSubnet(subnet));
  }

  /** The resource that a reference, a link or a bare name stands for, if it is here. A type may leave out `google_compute_`. */
  public find(value: Value, from: Resource, ...types: string[]): Resource | undefined {
    const named = types.map((type) => type.replace(/^(?!google_)/, 'google_compute_'));
    return this.resources.find(value, from) ?? this.resources.find(value, from, ...named);
  }

  /** The network that `resource` names, or undefined if it names none. */
  public networkOf(resource: Resource | undefined): Network | undefined {
    const value = resource?.props.get('network');
    if (!resource || !value || value.absent) return undefined;
    const text = value.text()?.replace(/^.*?projects\//, 'projects/');
    const project = resource.props.get('project', 'provider');
    // A name with no project means a network in the resource's own project.
    const owner = text?.startsWith('projects/') ? '' : (project.text('') ?? project.unknown?.key ?? resource.address);
    const key = text ?? value.unknown?.key;
    return (
      this.networks.get(this.find(value, resource, 'network')) ??
      this.elsewhere(key && `${resource.stack} ${owner} ${key}`, () => ({
        cloud: 'gce',
        name: text?.split('/').at(-1),
        unidentified: !key,
        blocks: [],
      }))
    );
  }

  public peerings(): Peering[] {
    return this.resources.ofType('google_compute_network_peering').map((peering) => {
      const side = (key: string): Network | undefined =>
        this.networks.get(this.find(peering.props.get(key), peering, 'network'));
      return { at: peering.at, networks: [side('network'), side('peer_network')] };
    });
  }

  public firewalls(): Firewall[] {
    const anywhere: Network = { cloud: 'gce', blocks: [] };
    const policies = this.resources.all.filter(({ type }) => /^google_compute_.*firewall_policy/.test(type));
    const rules = this.resources
      .ofType('google_compute_firewall')
      .filter(({ props }) => props.get('direction').text() !== 'EGRESS' && props.get('disabled').flag(false) !== true);
    return [
      ...policies.slice(0, 1).map(() => ({ network: anywhere, sources: [undefined], ports: [undefined] })),
      ...rules.map((rule) => {
        const open = rule.props.get('source_ranges', 'source_tags', 'source_service_accounts').absent;
        const ranges = rule.props.get('source_ranges').list();
        return {
          network: this.networkOf(rule) ?? anywhere,
          sources: open ? [EVERYONE] : ranges.flatMap((range) => (range.unknown ? [undefined] : (range.cidr() ?? []))),
          ports: rule.props.get('allow').list().flatMap(tcpPorts),
        };
      }),
    ];
  }

  private addSubnet(resource: Resource): void {
    const { at, props } = resource;
    const network = this.networkOf(resource) ?? { cloud: 'gce', blocks: [] };
    const purpose = props.get('purpose').text('PRIVATE');
    const global = purpose === 'GLOBAL_MANAGED_PROXY';
    const proxyOnly = purpose === undefined ? undefined : global || isProxyOnly({ purpose });
    const add = (owner: Value, kind: Range['kind'], label?: string): void => {
      const value = owner.get('ip_cidr_range');
      if (!value.absent) this.ranges.push({ at, network, kind, label, text: value.text(), cidr: value.cidr() });
    };
    add(props, proxyOnly ? 'proxy' : 'subnet');
    for (const range of props.get('secondary_ip_range').list()) add(range, 'subnet', 'secondary range');
    this.subnets.set(resource, {
      at,
      network,
      cidr: props.get('ip_cidr_range').cidr(),
      region: global ? 'global' : regionOf(resource),
      proxyOnly,
    });
  }
}

function tcpPorts(allow: Value): Firewall['ports'] {
  if (!/^(tcp|6|all)$/i.test(allow.get('protocol').text() ?? 'all')) return [];
  if (allow.get('ports').absent) return [[0, 65_535]];
  return allow
    .get('ports')
    .list()
    .map((port) => {
      const [from, to = from] = port.text()?.split('-').map(Number) ?? [];
      return from === undefined ? undefined : [from, to];
    });
}
