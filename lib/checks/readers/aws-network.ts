// VPCs and subnets, from CloudFormation or from Terraform's AWS provider.
import { groupBy, memoized } from '../../core/collections';
import { fieldsOf } from '../../core/source';
import type { Reach } from '../../reach/reach';
import type { Resource } from '../../resources/resource';
import type { Resources } from '../../resources/resources';
import { PEERING, VPC, VPC_RANGE } from '../../resources/types';
import type { Value } from '../../resources/value';
import { zoneOf } from '../../resources/zones';
import type { Network, PartlyKnown, Peering, Range, Subnet } from '../inventory';

export class AwsNetwork {
  public readonly networks: Network[] = [];
  public readonly ranges: Range[] = [];
  public readonly subnets = new Map<Resource | undefined, Subnet>();
  private readonly vpcs = new Map<Resource | undefined, Network>();
  private readonly elsewhere = memoized<string, Network>();
  private readonly groups = memoized<unknown, Subnet | undefined>();

  constructor(
    private readonly resources: Resources,
    reach: Reach,
  ) {
    const associations = resources
      .ofType(...VPC_RANGE)
      .filter(({ props }) => !props.get('cidr_block', 'ipv4_ipam_pool_id').absent);
    const associationsOf = groupBy(associations, (each) => resources.find(each.props.get('vpc_id'), each));

    for (const vpc of resources.ofType(...VPC)) {
      const own = [vpc, ...(associationsOf.get(vpc) ?? [])];
      const blocks = own.map(({ props }) => props.get('cidr_block').cidr());
      const network: Network = {
        cloud: 'aws',
        at: vpc.at,
        blocks: associationsOf.has(undefined) ? [...blocks, undefined] : blocks,
      };
      this.networks.push(network);
      for (const resource of own) {
        this.vpcs.set(resource, network);
        this.addRange(resource, network, 'block');
      }
    }
    for (const { subnet, isPublic } of reach.subnets) this.addSubnet(subnet, isPublic);
  }

  /** The subnets that some properties of `from` name. */
  public subnetsIn(from: Resource, values: readonly Value[]): PartlyKnown<Subnet> {
    const subnets = values.map((value) =>
      value.unknown?.among ? this.anyOf(value, from) : this.subnets.get(this.resources.find(value, from)),
    );
    return subnets.length > 0 ? subnets : [undefined];
  }

  public peerings(): Peering[] {
    return this.resources.ofType(...PEERING).map((peering) => {
      const side = (key: string): Network | undefined =>
        this.vpcs.get(this.resources.find(peering.props.get(key), peering));
      return { at: peering.at, networks: [side('vpc_id'), side('peer_vpc_id')] };
    });
  }

  /** Stands for one or more of several subnets, with what is true of them all. */
  private anyOf(value: Value, from: Resource): Subnet | undefined {
    const agreed = <K extends keyof Subnet>(key: K): Subnet[K] | undefined =>
      this.resources.agreed(value, from, (resource) => this.subnets.get(resource)?.[key]);
    return this.groups(value.unknown, () => {
      const network = agreed('network');
      const [first] = value.unknown!.among!;
      const at = { ...from.at, resource: first.slice(from.stack.length + 1).replace(/\[[^\]]*\]$/, '') };
      const [zone, isPublic, assignsPublicIp] = [agreed('zone'), agreed('isPublic'), agreed('assignsPublicIp')];
      return network && { at, network, zone, isPublic, assignsPublicIp, tagKeys: [undefined] };
    });
  }

  private addSubnet(resource: Resource, isPublic: boolean | undefined): void {
    const { props, at, stack } = resource;
    const vpcId = props.get('vpc_id');
    const key = vpcId.text() ?? vpcId.unknown?.key;
    const network =
      this.vpcs.get(this.resources.find(vpcId, resource)) ??
      this.elsewhere(key && `${stack} ${key}`, () => ({ cloud: 'aws', blocks: [undefined], unidentified: !key }));
    const hasIpv4 = !props.get('cidr_block', 'ipv4_ipam_pool_id').absent && !props.get('ipv6_native').flag(false);
    if (hasIpv4) this.addRange(resource, network, 'subnet');
    this.subnets.set(resource, {
      at,
      network,
      cidr: props.get('cidr_block').cidr(),
      zone: zoneOf(resource),
      tagKeys: tagKeysOf(props),
      isPublic,
      assignsPublicIp: props.get('map_public_ip_on_launch').flag(false),
    });
  }

  private addRange({ at, props }: Resource, network: Network, kind: Range['kind']): void {
    const value = props.get('cidr_block');
    this.ranges.push({ at, network, kind, text: value.text(), cidr: value.cidr() });
  }
}

/** CloudFormation has a list of tags, and Terraform a map. */
export function tagKeysOf(props: Value): PartlyKnown<string> {
  const tags = props.get('tags', 'tag');
  if (Array.isArray(tags.raw) || tags.unknown) return tags.list().map((tag) => tag.get('key').text());
  return Object.keys(fieldsOf(tags.raw)).map((key) => (key.includes('${') ? undefined : key));
}
