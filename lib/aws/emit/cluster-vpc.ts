import { aws_ec2 as ec2, type CfnResource, Stack, Tags, Token } from 'aws-cdk-lib';
import { Construct, DependencyGroup } from 'constructs';
import { refuse } from '../../core/findings';
import type { Identity } from '../../model/adoption';
import { type SubnetKind, subnetKind } from '../../model/aws/live';
import type { NetworkModel, NetworkSubnet } from '../../model/aws/network';
import { isSelectable, podSubnetsBeside } from '../../model/aws/subnet-selection';
import { type Link, textOf } from '../../model/resources';
import { VpcBase } from './vpc-base';

const SUBNET_TYPES = {
  Public: ec2.SubnetType.PUBLIC,
  Private: ec2.SubnetType.PRIVATE_WITH_EGRESS,
  Isolated: ec2.SubnetType.PRIVATE_ISOLATED,
};

type Place = Pick<NetworkSubnet, 'zone' | 'tier' | 'type' | 'existing'>;

/** An `ec2.IVpc`, with the further attributes that an `ec2.Vpc` has. Those of the VPC itself throw for one that was looked up. */
export interface IClusterVpc extends ec2.IVpc {
  /** The ID of the internet gateway, if the network has one. */
  readonly internetGatewayId?: string;
  /** The ID of the egress-only gateway, if the network has one. */
  readonly egressOnlyInternetGatewayId?: string;
  /** The VPC's IPv6 ranges, as a list token. */
  readonly vpcIpv6CidrBlocks: string[];
  /** The IDs of the associations of its IPv4 ranges, as a list token. */
  readonly vpcCidrBlockAssociations: string[];
  /** The ID of its default security group. */
  readonly vpcDefaultSecurityGroup: string;
  /** The ID of its default network ACL. */
  readonly vpcDefaultNetworkAcl: string;
  /** Whether instances with a public address get a DNS name. */
  readonly dnsHostnamesEnabled: boolean;
  /** Whether AWS's DNS server answers in it. */
  readonly dnsSupportEnabled: boolean;
}

export interface VpcOptions {
  /** The resource that has been emitted for a key. Those of a new VPC go inside this construct, and so come after it. */
  find(key: string): unknown;
  /** That of a VPC which exists. */
  readonly internetGatewayId?: string;
  /** Present if the VPC was adopted. */
  readonly identity?: Identity;
}

/** The network as an `ec2.IVpc`. It lists every subnet that has been emitted or looked up. */
export class ClusterVpc extends VpcBase implements IClusterVpc {
  public override readonly availabilityZones: string[] = [];
  public override readonly internetConnectivityEstablished = new DependencyGroup();

  private readonly lists: Record<SubnetKind, ec2.ISubnet[]> = { Public: [], Private: [], Isolated: [] };
  private readonly byLink = new Map<string, ec2.ISubnet>();
  private readonly listedZones = new Set<string | undefined>();
  private readonly places = new Map<ec2.ISubnet, Place>();

  constructor(
    scope: Construct,
    id: string,
    private readonly model: NetworkModel,
    private readonly options: VpcOptions,
  ) {
    super(scope, id, model.pending, model.vpc.live?.vpnGatewayId);
    model.subnets.forEach((subnet) => this.importSubnet(subnet));
    // An `ec2.Vpc` gives its name to everything in it.
    const { path, tags } = options.identity ?? {};
    if (path && tags?.Name) Tags.of(this).add('Name', Token.asString(tags.Name));
  }

  public override get publicSubnets(): ec2.ISubnet[] {
    return this.lists.Public;
  }

  public override get privateSubnets(): ec2.ISubnet[] {
    return this.lists.Private;
  }

  public override get isolatedSubnets(): ec2.ISubnet[] {
    return this.lists.Isolated;
  }

  public override get vpcId(): string {
    const { link } = this.model.vpc;
    return typeof link === 'string' ? link : this.cfnVpc.ref;
  }

  /** That of an `ec2.Vpc` is a token, which other stacks import. */
  public override get vpcCidrBlock(): string {
    return this.options.identity?.path ? this.cfnVpc.attrCidrBlock : this.model.vpc.ranges[0];
  }

  public get internetGatewayId(): string | undefined {
    return this.refOf('internet-gateway') ?? this.options.internetGatewayId;
  }

  public get egressOnlyInternetGatewayId(): string | undefined {
    return this.refOf('egress-only-gateway');
  }

  public get vpcIpv6CidrBlocks(): string[] {
    return this.cfnVpc.attrIpv6CidrBlocks;
  }

  public get vpcCidrBlockAssociations(): string[] {
    return this.cfnVpc.attrCidrBlockAssociations;
  }

  public get vpcDefaultSecurityGroup(): string {
    return this.cfnVpc.attrDefaultSecurityGroup;
  }

  public get vpcDefaultNetworkAcl(): string {
    return this.cfnVpc.attrDefaultNetworkAcl;
  }

  public get dnsHostnamesEnabled(): boolean {
    return this.isEnabled('EnableDnsHostnames', this.cfnVpc.enableDnsHostnames);
  }

  public get dnsSupportEnabled(): boolean {
    return this.isEnabled('EnableDnsSupport', this.cfnVpc.enableDnsSupport);
  }

  public override get vpcArn(): string {
    return Stack.of(this).formatArn({ service: 'ec2', resource: 'vpc', resourceName: this.vpcId });
  }

  public listSubnet(link: Link<'subnet'>, place: Place, subnet: ec2.ISubnet): void {
    if (!this.listedZones.has(place.zone)) this.availabilityZones.push(subnet.availabilityZone);
    this.listedZones.add(place.zone);
    this.byLink.set(textOf(link), subnet);
    this.places.set(subnet, place);
    this.lists[subnetKind(place)].push(subnet);
  }

  public subnet(link: Link<'subnet'>): ec2.ISubnet {
    return this.byLink.get(textOf(link))!;
  }

  public selection(links: readonly Link<'subnet'>[]): { subnets: ec2.ISubnet[] } {
    return { subnets: links.map((link) => this.subnet(link)) };
  }

  /** The zone as the props name it. Undefined for a subnet that is not in this network. */
  public zoneOf(subnetId: unknown): string | undefined {
    return [...this.places].find(([subnet]) => subnet.subnetId === subnetId)?.[1].zone;
  }

  /** As in any VPC, except that idle zones are selected only by zone or by ID, and pod subnets only by tier or by ID. */
  public override selectSubnets(selection: ec2.SubnetSelection = {}): ec2.SelectedSubnets {
    return this.select(selection, false);
  }

  public override enableVpnGateway(options: ec2.EnableVpnGatewayOptions): void {
    const vpnRoutePropagation = (options.vpnRoutePropagation ?? [{}]).map((selection) => this.forRoutes(selection));
    super.enableVpnGateway({ ...options, vpnRoutePropagation });
  }

  public override addGatewayEndpoint(id: string, options: ec2.GatewayVpcEndpointOptions): ec2.GatewayVpcEndpoint {
    const subnets = options.subnets?.map((selection) => this.forRoutes(selection));
    return super.addGatewayEndpoint(id, { ...options, subnets });
  }

  /** A route puts nothing in a subnet, so it goes to idle zones too, and to the pods of the nodes that get it. */
  private forRoutes(selection: ec2.SubnetSelection): ec2.SubnetSelection {
    if (selection.subnets || selection.subnetFilters) return selection;
    const { subnets } = this.select(selection, true);
    const pods = podSubnetsBeside(
      subnets.map((subnet) => this.places.get(subnet)!),
      [...this.places.values()],
    );
    return {
      subnets: [
        ...new Set([...subnets, ...this.lists.Private.filter((subnet) => pods.includes(this.places.get(subnet)!))]),
      ],
    };
  }

  private select(selection: ec2.SubnetSelection, withIdleZones: boolean): ec2.SelectedSubnets {
    if (selection.subnets) return super.selectSubnets(selection);
    const { availabilityZones, onePerAz, subnetFilters = [], ...stated } = selection;
    const members = this.membersOf(stated);
    const group = members.length > 0 ? { subnetType: SUBNET_TYPES[subnetKind(members[0])] } : stated;
    const hasFilter = (sample: ec2.SubnetFilter): boolean =>
      subnetFilters.some((filter) => filter.constructor === sample.constructor);
    const byId = hasFilter(ec2.SubnetFilter.byIds([]));
    const named = {
      zone:
        withIdleZones || byId || availabilityZones !== undefined || hasFilter(ec2.SubnetFilter.availabilityZones([])),
      tier: byId || stated.subnetGroupName !== undefined,
    };
    const wanted = (subnet: ec2.ISubnet): boolean => {
      const place = this.places.get(subnet)!;
      const inZones =
        availabilityZones?.some((zone) => zone === place.zone || zone === subnet.availabilityZone) ?? true;
      return (
        inZones && (members.length === 0 || members.includes(place)) && isSelectable(place, this.model.nodeZones, named)
      );
    };
    const firstOfZone = (subnet: ec2.ISubnet, index: number, all: ec2.ISubnet[]): boolean =>
      !onePerAz || all.findIndex((other) => this.places.get(other)!.zone === this.places.get(subnet)!.zone) === index;
    return super.selectSubnets({
      ...group,
      subnetFilters: [{ selectSubnets: (subnets) => subnets.filter(wanted).filter(firstOfZone) }, ...subnetFilters],
    });
  }

  /**
   * The subnets that `subnetGroupName` names: a tier, by its own name or by the one that it had in an `ec2.Vpc`, or else
   * the looked-up subnets of a type. With none, the CDK's own selection applies, and refuses what is wrong.
   */
  private membersOf({ subnetGroupName: name, subnetType }: ec2.SubnetSelection): Place[] {
    if (name === undefined || subnetType !== undefined) return [];
    const [, { tier = name } = {}] =
      [...this.places].find(([{ node }]) => /^(.*)Subnet\d+$/.exec(node.id)?.[1] === name) ?? [];
    const places = [...this.places.values()];
    const inTier = places.filter((place) => place.tier === tier);
    // The CDK would find a renamed tier by its construct ID, until a new tier took that name.
    const [, renamed] = (inTier.length === 0 && [...this.places].find(([{ node }]) => node.id === name)) || [];
    if (renamed)
      refuse(
        'invalid-choice',
        `subnetGroupName "${name}" is the old name of tier "${renamed.tier}"`,
        `give "${renamed.tier}"`,
      );
    // A tier of looked-up subnets can be of two kinds, and one kind of selection cannot have both.
    if (new Set(inTier.map(subnetKind)).size > 1) return [];
    return inTier.length > 0 ? inTier : places.filter(({ type, existing }) => existing?.ours && type === name);
  }

  private get cfnVpc(): ec2.CfnVPC {
    return (
      (this.options.find('vpc') as ec2.CfnVPC | undefined) ??
      refuse(
        'missing-value',
        `${this.vpcId} was looked up, and the look-up does not return this attribute`,
        'pass the value itself',
      )
    );
  }

  private refOf(key: string): string | undefined {
    return (this.options.find(key) as CfnResource | undefined)?.ref;
  }

  private isEnabled(property: string, emitted: unknown): boolean {
    return String(this.options.identity?.kept?.[`Properties.${property}`] ?? emitted) === 'true';
  }

  private importSubnet(subnet: NetworkSubnet): void {
    const { link, routeTable, existing, tier } = subnet;
    if (!existing) return;
    const imported = ec2.Subnet.fromSubnetAttributes(new Construct(this, textOf(link)), tier, {
      subnetId: textOf(link),
      availabilityZone: existing.zoneName,
      ipv4CidrBlock: existing.cidr,
      routeTableId: textOf(routeTable),
    });
    this.listSubnet(link, subnet, imported);
  }
}
