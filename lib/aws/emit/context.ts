import type {
  aws_ec2 as ec2,
  aws_elasticloadbalancingv2 as elb,
  aws_route53 as route53,
  CfnResource,
} from 'aws-cdk-lib';
import type { Construct } from 'constructs';
import type { Adopted } from '../../model/adoption';
import type { AwsPart } from '../../model/aws/network';
import type { AwsResource } from '../../model/aws/resources';
import type { Link, Ref } from '../../model/resources';
import type { Emitted, Emitters } from '../../synth/emitted';
import type { ClusterVpc } from './cluster-vpc';

/** The construct that each kind of resource becomes. A kind is listed only if other code needs the members of its class. */
export interface AwsConstructs extends Record<AwsResource['kind'], Construct | undefined> {
  vpc: ec2.CfnVPC;
  'vpc-range': ec2.CfnVPCCidrBlock;
  'ipv6-range': ec2.CfnVPCCidrBlock;
  'internet-gateway': ec2.CfnInternetGateway;
  'gateway-attachment': ec2.CfnVPCGatewayAttachment;
  'egress-only-gateway': ec2.CfnEgressOnlyInternetGateway;
  'dhcp-options': never;
  subnet: ec2.CfnSubnet;
  'route-table': ec2.CfnRouteTable;
  'route-table-association': ec2.CfnSubnetRouteTableAssociation;
  route: ec2.CfnRoute;
  'elastic-ip': ec2.CfnEIP;
  'nat-gateway': ec2.CfnNatGateway;
  'transit-gateway-attachment': ec2.CfnTransitGatewayAttachment;
  'regional-nat-gateway': ec2.CfnNatGateway;
  'vpn-attachment': ec2.CfnVPCGatewayAttachment;
  peering: ec2.CfnVPCPeeringConnection;
  'peering-accepter': never;
  'endpoint-service': ec2.CfnVPCEndpointService;
  'gateway-endpoint': ec2.GatewayVpcEndpoint;
  'interface-endpoint': ec2.InterfaceVpcEndpoint;
  'flow-log': ec2.FlowLog;
  'security-group': ec2.SecurityGroup;
  'load-balancer': elb.NetworkLoadBalancer | elb.ApplicationLoadBalancer;
  'target-group': elb.NetworkTargetGroup | elb.ApplicationTargetGroup;
  listener: elb.NetworkListener | elb.ApplicationListener;
  'dns-record': route53.RecordSet;
  /** A target is no construct of ours: it is listed in the target groups. */
  target: undefined;
}

export type ElbTarget = elb.INetworkLoadBalancerTarget & elb.IApplicationLoadBalancerTarget;

/** The user's CDK objects that a part refers to. A model is plain JSON, so they are passed to the emitter separately. */
export interface UserObjects {
  readonly flowLogOptions?: ec2.FlowLogOptions;
  readonly hostedZone?: route53.IHostedZone;
  readonly peerRoleArn?: string;
  /** Makes an ID of the network usable in the part's stack, if the CDK cannot. */
  readonly importId?: (id: string) => string;
  readonly target?: ElbTarget;
  readonly targetConnections?: ec2.Connections;
}

/**
 * What an emitter is given beside its resource. A logical ID comes from the construct's scope and ID, so changing either
 * in an emitter replaces the resource in every deployed network.
 */
export interface Context {
  /** The key of the resource. */
  readonly self: Ref;
  /** The construct whose part is being emitted. */
  readonly scope: Construct;
  readonly part: AwsPart;
  /** The network's `UtilitySubnets`, which holds every subnet of type `utility`. */
  readonly utilityScope?: Construct;
  readonly vpc: ClusterVpc;
  readonly emitted: Emitted<AwsConstructs>;
  readonly objects: UserObjects;
  readonly adopted?: Adopted;
  /** The allocation ID of an Elastic IP. */
  lookUpAllocation(address: string): string;
}

/** The emitters of some kinds. */
export type AwsEmitters<Kind extends AwsResource['kind']> = Pick<Emitters<AwsResource, AwsConstructs, Context>, Kind>;

/** The ID that AWS knows a resource by. */
export function idOf(link: Link, emitted: Emitted<AwsConstructs>): string {
  if (typeof link === 'string') return link;
  const construct = emitted.find(link.ref)!;
  return ((construct.node.defaultChild ?? construct) as CfnResource).ref;
}
