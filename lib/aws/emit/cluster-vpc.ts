import { aws_ec2 as ec2, Stack } from 'aws-cdk-lib';
import { Construct, DependencyGroup } from 'constructs';
import { zonesIn } from '../../core/zones';
import { subnetKind } from '../../model/aws/live';
import type { NetworkModel, NetworkSubnet } from '../../model/aws/network';
import { isSelectable, podSubnetsBeside } from '../../model/aws/subnet-selection';
import { type Link, textOf } from '../../model/resources';
import { VpcBase } from './vpc-base';

type Place = Pick<NetworkSubnet, 'zone' | 'type' | 'existing'>;

/** The network as an `ec2.IVpc`. It lists every subnet that has been emitted or looked up. */
export class ClusterVpc extends VpcBase {
  public override readonly vpcCidrBlock: string;
  public override readonly publicSubnets: ec2.ISubnet[] = [];
  public override readonly privateSubnets: ec2.ISubnet[] = [];
  public override readonly isolatedSubnets: ec2.ISubnet[] = [];
  public override readonly availabilityZones: string[] = [];
  public override readonly internetConnectivityEstablished = new DependencyGroup();

  private readonly nodeZones: readonly string[];
  private readonly byLink = new Map<string, ec2.ISubnet>();
  private readonly places = new Map<ec2.ISubnet, Place>();

  /** `idOfVpc` is a function because a new VPC's resource is emitted inside this construct, and so after it. */
  constructor(
    scope: Construct,
    id: string,
    { vpc, pending, nodeZones, subnets }: NetworkModel,
    private readonly idOfVpc: () => string,
  ) {
    super(scope, id, pending, vpc.live?.vpnGatewayId);
    this.vpcCidrBlock = vpc.ranges[0];
    this.nodeZones = nodeZones;
    subnets.forEach((subnet) => this.importSubnet(subnet));
  }

  public override get vpcId(): string {
    return this.idOfVpc();
  }

  public override get vpcArn(): string {
    return Stack.of(this).formatArn({ service: 'ec2', resource: 'vpc', resourceName: this.vpcId });
  }

  public listSubnet(link: Link<'subnet'>, place: Place, subnet: ec2.ISubnet): void {
    if (!zonesIn([...this.places.values()]).includes(place.zone)) this.availabilityZones.push(subnet.availabilityZone);
    this.byLink.set(textOf(link), subnet);
    this.places.set(subnet, place);
    const lists = { Public: this.publicSubnets, Private: this.privateSubnets, Isolated: this.isolatedSubnets };
    lists[subnetKind(place)].push(subnet);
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
    return super.addGatewayEndpoint(id, {
      ...options,
      subnets: options.subnets?.map((selection) => this.forRoutes(selection)),
    });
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
        ...new Set([...subnets, ...this.privateSubnets.filter((subnet) => pods.includes(this.places.get(subnet)!))]),
      ],
    };
  }

  private select(selection: ec2.SubnetSelection, withIdleZones: boolean): ec2.SelectedSubnets {
    if (selection.subnets) return super.selectSubnets(selection);
    const { availabilityZones, onePerAz, subnetFilters = [], ...group } = this.byTypeIfNoTier(selection);
    const hasFilter = (sample: ec2.SubnetFilter): boolean =>
      subnetFilters.some((filter) => filter.constructor === sample.constructor);
    const byId = hasFilter(ec2.SubnetFilter.byIds([]));
    const named = {
      zone:
        withIdleZones || byId || availabilityZones !== undefined || hasFilter(ec2.SubnetFilter.availabilityZones([])),
      tier: byId || group.subnetGroupName !== undefined,
    };
    const wanted = (subnet: ec2.ISubnet): boolean => {
      const place = this.places.get(subnet)!;
      const inZones =
        availabilityZones?.some((zone) => zone === place.zone || zone === subnet.availabilityZone) ?? true;
      return inZones && isSelectable(place, this.nodeZones, named);
    };
    const firstOfZone = (subnet: ec2.ISubnet, index: number, all: ec2.ISubnet[]): boolean =>
      !onePerAz || all.findIndex((other) => this.places.get(other)!.zone === this.places.get(subnet)!.zone) === index;
    return super.selectSubnets({
      ...group,
      subnetFilters: [{ selectSubnets: (subnets) => subnets.filter(wanted).filter(firstOfZone) }, ...subnetFilters],
    });
  }

  /** Looked-up subnets can be selected by the name of their type, whatever tier they were made in. */
  private byTypeIfNoTier(selection: ec2.SubnetSelection): ec2.SubnetSelection {
    const { subnetGroupName: name, ...rest } = selection;
    const places = [...this.places];
    const ofType = places.find(([, { type, existing }]) => existing?.ours && type === name && type !== 'pods')?.[1];
    if (!ofType || places.some(([{ node }]) => node.id === name)) return selection;
    const { PUBLIC, PRIVATE_WITH_EGRESS, PRIVATE_ISOLATED } = ec2.SubnetType;
    return {
      ...rest,
      subnetType: { Public: PUBLIC, Private: PRIVATE_WITH_EGRESS, Isolated: PRIVATE_ISOLATED }[subnetKind(ofType)],
    };
  }

  private importSubnet(subnet: NetworkSubnet): void {
    const { link, routeTable, existing, tier } = subnet;
    if (!existing) return;
    // The construct ID is the tier, since that is what `subnetGroupName` selects by.
    const imported = ec2.Subnet.fromSubnetAttributes(new Construct(this, textOf(link)), tier, {
      subnetId: textOf(link),
      availabilityZone: existing.zoneName,
      ipv4CidrBlock: existing.cidr,
      routeTableId: textOf(routeTable),
    });
    this.listSubnet(link, subnet, imported);
  }
}
