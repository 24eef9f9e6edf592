import { aws_ec2 as ec2, Stack } from 'aws-cdk-lib';
import { Construct, DependencyGroup } from 'constructs';
import { zonesIn } from '../../core/zones';
import { subnetKind } from '../../model/aws/live';
import type { NetworkModel, NetworkSubnet } from '../../model/aws/network';
import { isSelectable } from '../../model/aws/subnet-selection';
import { type Link, textOf } from '../../model/resources';
import { VpcBase } from './vpc-base';

type Place = Pick<NetworkSubnet, 'zone' | 'type'>;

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
    if (selection.subnets) return super.selectSubnets(selection);
    const { availabilityZones, onePerAz, subnetFilters = [], ...group } = selection;
    const hasFilter = (sample: ec2.SubnetFilter): boolean =>
      subnetFilters.some((filter) => filter.constructor === sample.constructor);
    const byId = hasFilter(ec2.SubnetFilter.byIds([]));
    const named = {
      zone: byId || availabilityZones !== undefined || hasFilter(ec2.SubnetFilter.availabilityZones([])),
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
