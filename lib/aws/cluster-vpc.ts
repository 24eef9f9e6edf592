import { aws_ec2 as ec2, type Resource, Stack } from 'aws-cdk-lib';
import { type Construct, DependencyGroup, type IDependable } from 'constructs';
import type { Subnet } from '../layout/types';
import { subnetKind } from '../model/aws/live';

type VpcBase = new (scope: Construct, id: string) => Resource & ec2.IVpc;

/**
 * `ec2.Vpc`'s own base class, which aws-cdk-lib does not export. Extending it keeps up with `IVpc` as that grows.
 * `ec2.Vpc` itself always makes a VPC, and looks up the region's zones even when it is told them.
 */
function vpcBase(type: object = ec2.Vpc): VpcBase {
  return Object.hasOwn((type as VpcBase).prototype, 'selectSubnets')
    ? (type as VpcBase)
    : vpcBase(Object.getPrototypeOf(type));
}

export interface Gateway {
  readonly id: string;
  readonly attachment?: IDependable;
}

/** An `ec2.IVpc` whose subnets come from a layout, and whose idle zones are not selected by default. */
export abstract class ClusterVpc extends vpcBase() {
  public abstract override readonly vpcId: string;
  public abstract override readonly vpcCidrBlock: string;
  public abstract override readonly vpcArn: string;
  /** Every IPv4 range that is known, the primary first. */
  public abstract readonly ranges: readonly string[];

  public override readonly publicSubnets: ec2.ISubnet[] = [];
  public override readonly privateSubnets: ec2.ISubnet[] = [];
  public override readonly isolatedSubnets: ec2.ISubnet[] = [];
  public override readonly availabilityZones: string[] = [];
  public override readonly internetConnectivityEstablished = new DependencyGroup();

  /** Each planned subnet, and the construct that stands for it. */
  public readonly members = new Map<Subnet, ec2.ISubnet>();
  private readonly plans = new Map<ec2.ISubnet, Subnet>();

  constructor(
    scope: Construct,
    id: string,
    public readonly nodeZones: readonly string[],
  ) {
    super(scope, id);
  }

  public abstract internetGateway(statedId?: string): Gateway;

  public add(plan: Subnet, subnet: ec2.ISubnet): void {
    if (![...this.members.keys()].some(({ zone }) => zone === plan.zone))
      this.availabilityZones.push(subnet.availabilityZone);
    this.members.set(plan, subnet);
    this.plans.set(subnet, plan);
    ({ Public: this.publicSubnets, Private: this.privateSubnets, Isolated: this.isolatedSubnets })[
      subnetKind(plan)
    ].push(subnet);
  }

  public subnetsOf(plans: readonly Subnet[]): ec2.ISubnet[] {
    return plans.map((plan) => this.members.get(plan)!);
  }

  /** Undefined for a subnet that is not in this network. */
  public planOf(subnetId: unknown): Subnet | undefined {
    return [...this.members].find(([, subnet]) => subnet.subnetId === subnetId)?.[0];
  }

  /** Idle zones are selected only by zone or by ID, and pod subnets only by tier or by ID. */
  public override selectSubnets(selection: ec2.SubnetSelection = {}): ec2.SelectedSubnets {
    if (selection.subnets) return super.selectSubnets(selection);
    const { availabilityZones, onePerAz, subnetFilters = [], ...group } = selection;
    const hasFilter = (sample: ec2.SubnetFilter): boolean =>
      subnetFilters.some((filter) => filter.constructor === sample.constructor);
    const byId = hasFilter(ec2.SubnetFilter.byIds([]));
    const anyZone = byId || hasFilter(ec2.SubnetFilter.availabilityZones([]));

    const wanted = (subnet: ec2.ISubnet): boolean => {
      const { zone, type } = this.plans.get(subnet)!;
      const inZone = availabilityZones
        ? availabilityZones.includes(zone!) || availabilityZones.includes(subnet.availabilityZone)
        : anyZone || this.nodeZones.includes(zone!);
      return inZone && (type !== 'pods' || byId || group.subnetGroupName !== undefined);
    };
    const firstOfZone = (subnet: ec2.ISubnet, index: number, all: ec2.ISubnet[]): boolean =>
      !onePerAz || all.findIndex((other) => this.plans.get(other)!.zone === this.plans.get(subnet)!.zone) === index;
    return super.selectSubnets({
      ...group,
      subnetFilters: [{ selectSubnets: (subnets) => subnets.filter(wanted).filter(firstOfZone) }, ...subnetFilters],
    });
  }

  protected arnOf(vpcId: string): string {
    return Stack.of(this).formatArn({ service: 'ec2', resource: 'vpc', resourceName: vpcId });
  }
}
