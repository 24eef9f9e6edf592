// Turns a wiring into subnets, routes and gateways.
import { aws_ec2 as ec2 } from 'aws-cdk-lib';
import { Construct, type DependencyGroup, type IDependable } from 'constructs';
import { isZoneId } from '../core/zones';
import type { Subnet } from '../layout/types';
import { isPublic } from '../model/aws/discovery';
import { needsEgress, type Route } from '../model/aws/egress';
import type { Wiring } from '../model/aws/wiring';
import type { ClusterVpc } from './cluster-vpc';
import { OwnVpc } from './own-vpc';

const ANYWHERE = '0.0.0.0/0';
const ANYWHERE_V6 = '::/0';
/** `Tags.of(scope).add` has priority 100, and a tag is only overridden or barred from above. */
const ABOVE_INHERITED_TAGS = 200;

type Target = Omit<ec2.CfnRouteProps, 'routeTableId'>;

export class SubnetBuilder {
  /** By the subnet that holds each. */
  public readonly natGateways = new Map<Subnet, ec2.CfnNatGateway>();

  constructor(
    private readonly vpc: ClusterVpc,
    private readonly wiring: Wiring,
    private readonly internetGatewayId?: string,
  ) {}

  /** Makes the subnets in `scope`, under construct IDs of zone and tier. NAT gateways that they use must be made by now. */
  public build(scope: Construct, plans: readonly Subnet[]): ec2.Subnet[] {
    const subnets = new Map(plans.map((plan) => [plan, this.makeSubnet(scope, plan)]));
    for (const [plan, subnet] of subnets) {
      if (isPublic(plan)) this.openToInternet(plan, subnet as ec2.PublicSubnet);
    }
    const attachments = this.attachTransitGateways(scope, plans);
    for (const [plan, subnet] of subnets) {
      if (needsEgress(plan)) this.routeOut(plan, subnet, attachments);
    }
    return [...subnets.values()];
  }

  /** Gives subnets that were made elsewhere their default route, one for each route table. */
  public routeOthers(scope: Construct): void {
    const tables = new Set<string>();
    for (const [plan, route] of this.wiring.routes) {
      const { routeTableId } = this.vpc.members.get(plan)!.routeTable;
      if (this.wiring.subnets.includes(plan) || tables.has(routeTableId)) continue;
      tables.add(routeTableId);
      const id = `DefaultRoute-${plan.id ? routeTableId : `${plan.tier}-${plan.zone}`}`;
      const resource = new ec2.CfnRoute(scope, id, {
        routeTableId,
        destinationCidrBlock: ANYWHERE,
        ...this.targetOf(route),
      });
      this.vpc.internetConnectivityEstablished.add(resource);
    }
  }

  private makeSubnet(scope: Construct, plan: Subnet): ec2.Subnet {
    const { vpc } = this;
    const zone = plan.zone!;
    const own = vpc instanceof OwnVpc ? vpc : undefined;
    const ipv6CidrBlock = own?.ipv6RangeOf(plan);
    const Kind = isPublic(plan) ? ec2.PublicSubnet : ec2.PrivateSubnet;
    // The construct ID is what `subnetGroupName` selects by.
    const subnet = new Kind(scope.node.tryFindChild(zone) ?? new Construct(scope, zone), plan.tier, {
      vpcId: vpc.vpcId,
      availabilityZone: zone,
      cidrBlock: plan.cidr!,
      mapPublicIpOnLaunch: plan.type === 'public',
      ipv6CidrBlock,
      assignIpv6AddressOnCreation: ipv6CidrBlock === undefined ? undefined : true,
    });
    const resource = subnet.node.defaultChild as ec2.CfnSubnet;
    if (own) resource.node.addDependency(...own.associationsOf(plan));
    if (isZoneId(zone)) {
      resource.availabilityZone = undefined;
      resource.availabilityZoneId = zone;
      // Instances and volumes pass this on as a zone name.
      Object.assign(subnet, { availabilityZone: resource.attrAvailabilityZone });
    }

    const { set, barred } = this.wiring.tags.get(plan)!;
    for (const [key, value] of Object.entries(set)) resource.tags.setTag(key, value, ABOVE_INHERITED_TAGS);
    for (const key of barred) resource.tags.removeTag(key, ABOVE_INHERITED_TAGS);
    vpc.add(plan, subnet);
    return subnet;
  }

  private openToInternet(plan: Subnet, subnet: ec2.PublicSubnet): void {
    const gateway =
      this.wiring.routes.get(plan)?.via === 'internet' ? this.vpc.internetGateway(this.internetGatewayId) : undefined;
    if (gateway) {
      const routes = [
        ['DefaultRoute', { destinationCidrBlock: ANYWHERE }],
        ['DefaultRoute6', { destinationIpv6CidrBlock: ANYWHERE_V6 }],
      ] as const;
      for (const [id, destination] of routes.slice(0, plan.ipv6Index === undefined ? 1 : 2)) {
        this.addRoute(subnet, id, { ...destination, gatewayId: gateway.id }, gateway.attachment);
      }
    }
    if (!this.wiring.gateways.has(plan)) return;
    this.natGateways.set(plan, subnet.addNatGateway(this.wiring.gateways.get(plan)));
    if (gateway?.attachment) subnet.node.tryFindChild('EIP')?.node.addDependency(gateway.attachment);
  }

  private routeOut(plan: Subnet, subnet: ec2.Subnet, attachments: ReadonlyMap<string, IDependable>): void {
    const route = this.wiring.routes.get(plan);
    if (route?.via === 'external') return;
    const transit = route?.via === 'transit-gateway';
    const attachment = transit ? attachments.get(route.id) : undefined;
    if (route)
      this.addRoute(subnet, 'DefaultRoute', { destinationCidrBlock: ANYWHERE, ...this.targetOf(route) }, attachment);
    if (plan.ipv6Index === undefined) return;
    const target = transit
      ? this.targetOf(route)
      : { egressOnlyInternetGatewayId: (this.vpc as OwnVpc).egressOnlyGatewayId() };
    this.addRoute(subnet, 'DefaultRoute6', { destinationIpv6CidrBlock: ANYWHERE_V6, ...target }, attachment);
  }

  private addRoute(subnet: ec2.Subnet, id: string, target: Target, after?: IDependable): void {
    const route = new ec2.CfnRoute(subnet, id, { routeTableId: subnet.routeTable.routeTableId, ...target });
    if (after) route.node.addDependency(after);
    (subnet.internetConnectivityEstablished as DependencyGroup).add(route);
  }

  private targetOf(route: Route): Target {
    switch (route.via) {
      case 'new-nat':
        return { natGatewayId: this.natGateways.get(route.host)!.ref };
      case 'nat-gateway':
        return { natGatewayId: route.id };
      case 'transit-gateway':
        return { transitGatewayId: route.id };
      case 'instance':
        return { instanceId: route.id };
      default:
        return {};
    }
  }

  private attachTransitGateways(scope: Construct, plans: readonly Subnet[]): Map<string, IDependable> {
    return new Map(
      this.wiring.attachments
        .filter(({ subnets }) => plans.includes(subnets[0]))
        .map(({ key, id, subnets }) => [
          id,
          new ec2.CfnTransitGatewayAttachment(scope, `TransitGateway-${key}`, {
            transitGatewayId: id,
            vpcId: this.vpc.vpcId,
            subnetIds: this.vpc.subnetsOf(subnets).map(({ subnetId }) => subnetId),
            options: subnets[0].ipv6Index === undefined ? undefined : { Ipv6Support: 'enable' },
          }),
        ]),
    );
  }
}
