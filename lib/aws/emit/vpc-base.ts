// A seam: this file leans on parts of aws-cdk-lib that are not public. test/structure/seams.test.ts fails if they change.
import { aws_ec2 as ec2, type Resource } from 'aws-cdk-lib';
import type { Construct } from 'constructs';

type VpcClass = new (scope: Construct, id: string) => Resource & ec2.IVpc;

/** The class that defines `selectSubnets`, which `ec2.Vpc` extends and aws-cdk-lib does not export. */
function findBase(type: object = ec2.Vpc): VpcClass {
  return Object.hasOwn((type as VpcClass).prototype, 'selectSubnets')
    ? (type as VpcClass)
    : findBase(Object.getPrototypeOf(type));
}

/**
 * Gives a subclass every method of `ec2.IVpc`, including those that later releases add. We cannot extend `ec2.Vpc`
 * itself: it always makes a VPC, and it looks up the region's zones even when it is told them.
 */
export abstract class VpcBase extends findBase() {
  /** The base class reads this to tell CDK constructs not to judge the subnets, which are placeholders. */
  protected readonly incompleteSubnetDefinition: boolean;
  /** The base class reads this for `vpnGatewayId`. */
  protected readonly _vpnGatewayId?: string;

  constructor(scope: Construct, id: string, pending: boolean, vpnGatewayId?: string) {
    super(scope, id);
    this.incompleteSubnetDefinition = pending;
    this._vpnGatewayId = vpnGatewayId;
  }
}

/** Adds the custom resource with which `ec2.Vpc` empties the default security group. The CDK does not export its handler. */
export function restrictDefaultGroup(vpc: VpcBase & { readonly vpcDefaultSecurityGroup: string }): Construct {
  ec2.Vpc.prototype['restrictDefaultSecurityGroup'].call(vpc);
  return vpc.node.findChild('RestrictDefaultSecurityGroupCustomResource');
}
