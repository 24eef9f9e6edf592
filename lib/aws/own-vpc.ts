import { aws_ec2 as ec2, Fn } from 'aws-cdk-lib';
import type { Construct } from 'constructs';
import { Cidr } from '../core/cidr';
import { IPV6_SUBNETS } from '../layout/ipv6';
import type { NetworkLayout } from '../layout/network-layout';
import type { Subnet } from '../layout/types';
import { ClusterVpc, type Gateway } from './cluster-vpc';

/** A VPC that the network creates. Its gateways are made when a route first needs them. */
export class OwnVpc extends ClusterVpc {
  public readonly vpcId: string;
  public readonly vpcArn: string;
  public readonly vpcCidrBlock: string;
  public readonly ranges: readonly string[];
  /** Whatever uses it must depend on `ipv6Association`. */
  public readonly ipv6CidrBlock?: string;
  public readonly ipv6Association?: ec2.CfnVPCCidrBlock;

  private readonly associations = new Map<Cidr, ec2.CfnVPCCidrBlock>();
  private gateway?: Gateway;
  private egressOnlyGateway?: ec2.CfnEgressOnlyInternetGateway;

  constructor(scope: Construct, id: string, layout: NetworkLayout) {
    super(scope, id, layout.nodeZones);
    this.vpcCidrBlock = layout.cidr!;
    this.ranges = [this.vpcCidrBlock, ...layout.secondaryCidrs];
    const vpc = new ec2.CfnVPC(this, 'Resource', {
      cidrBlock: this.vpcCidrBlock,
      enableDnsHostnames: true,
      enableDnsSupport: true,
      tags: [{ key: 'Name', value: scope.node.path }],
    });
    const vpcId = (this.vpcId = vpc.ref);
    this.vpcArn = this.arnOf(vpcId);

    for (const cidrBlock of layout.secondaryCidrs) {
      this.associations.set(
        Cidr.parse(cidrBlock),
        new ec2.CfnVPCCidrBlock(this, `Range${cidrBlock}`, { vpcId, cidrBlock }),
      );
    }
    if (layout.subnets.some(({ ipv6Index }) => ipv6Index !== undefined)) {
      this.ipv6Association = new ec2.CfnVPCCidrBlock(this, 'Ipv6Range', { vpcId, amazonProvidedIpv6CidrBlock: true });
      this.ipv6CidrBlock = Fn.select(0, vpc.attrIpv6CidrBlocks);
    }
  }

  public internetGateway(): Gateway {
    if (!this.gateway) {
      const { ref: id } = new ec2.CfnInternetGateway(this, 'InternetGateway');
      const attachment = new ec2.CfnVPCGatewayAttachment(this, 'GatewayAttachment', {
        vpcId: this.vpcId,
        internetGatewayId: id,
      });
      this.internetConnectivityEstablished.add(attachment);
      this.gateway = { id, attachment };
    }
    return this.gateway;
  }

  public egressOnlyGatewayId(): string {
    this.egressOnlyGateway ??= new ec2.CfnEgressOnlyInternetGateway(this, 'EgressOnlyGateway', { vpcId: this.vpcId });
    return this.egressOnlyGateway.ref;
  }

  public ipv6RangeOf({ ipv6Index }: Subnet): string | undefined {
    return ipv6Index === undefined ? undefined : Fn.select(ipv6Index, Fn.cidr(this.ipv6CidrBlock!, IPV6_SUBNETS, '64'));
  }

  /** A subnet names only the VPC, so nothing else makes it wait for the ranges that it lies in. */
  public associationsOf({ cidr, ipv6Index }: Subnet): ec2.CfnVPCCidrBlock[] {
    const ipv4 = [...this.associations].filter(([range]) => range.contains(Cidr.parse(cidr))).map(([, block]) => block);
    return ipv6Index === undefined ? ipv4 : [...ipv4, this.ipv6Association!];
  }
}
