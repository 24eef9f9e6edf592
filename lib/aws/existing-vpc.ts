import { aws_ec2 as ec2 } from 'aws-cdk-lib';
import { Construct } from 'constructs';
import type { Subnet } from '../layout/types';
import type { LiveVpc } from '../model/aws/live';
import { ClusterVpc, type Gateway } from './cluster-vpc';

export interface ExistingVpcProps {
  /** Undefined until the look-up is answered. */
  readonly live?: LiveVpc;
  readonly secondaryCidrs?: readonly string[];
  readonly nodeZones: readonly string[];
}

/** Someone else's VPC, or a placeholder for one that awaits a look-up. */
export class ExistingVpc extends ClusterVpc {
  public readonly vpcId: string;
  public readonly vpcArn: string;
  public readonly vpcCidrBlock: string;
  public readonly ranges: readonly string[];
  public readonly live?: LiveVpc;

  // Fields of the base class. The first tells CDK constructs not to judge placeholder subnets.
  protected readonly incompleteSubnetDefinition: boolean;
  protected readonly _vpnGatewayId?: string;

  constructor(scope: Construct, id: string, { live, secondaryCidrs = [], nodeZones }: ExistingVpcProps) {
    super(scope, id, nodeZones);
    this.live = live;
    this.vpcId = live?.id ?? 'vpc-00000000';
    this.vpcArn = this.arnOf(this.vpcId);
    this.vpcCidrBlock = live?.cidr ?? '10.0.0.0/16';
    this.ranges = [this.vpcCidrBlock, ...secondaryCidrs];
    this.incompleteSubnetDefinition = live === undefined;
    this._vpnGatewayId = live?.vpnGatewayId;
  }

  public internetGateway(statedId?: string): Gateway {
    return { id: statedId! };
  }

  /** Adds a subnet that exists, or a placeholder for one. */
  public refer(plan: Subnet): void {
    const live = this.live?.subnets.find(({ id }) => id === plan.id);
    const serial = this.members.size;
    const placeholder = (prefix: string): string => `${prefix}-${String(serial).padStart(8, '0')}`;
    const subnetId = live?.id ?? placeholder('subnet');
    // The construct ID is what `subnetGroupName` selects by.
    this.add(
      plan,
      ec2.Subnet.fromSubnetAttributes(new Construct(this, subnetId), plan.tier, {
        subnetId,
        availabilityZone: live?.zoneName ?? plan.zone,
        ipv4CidrBlock: live ? live.cidr : `10.0.${serial % 256}.0/24`,
        routeTableId: live?.routeTableId ?? placeholder('rtb'),
      }),
    );
  }
}
