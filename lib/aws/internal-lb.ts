import {
  type aws_ec2 as ec2,
  type aws_elasticloadbalancingv2 as elb,
  type aws_route53 as route53,
  Stack,
} from 'aws-cdk-lib';
import { Construct } from 'constructs';
import { refuseAt } from '../core/findings';
import { checkEach, quote } from '../core/input';
import { ownerOf } from '../lock/entry';
import type { LoadBalancerModel } from '../model/aws/load-balancer';
import { type AwsLoadBalancerOptions, LOAD_BALANCER_RULES } from '../model/aws/load-balancer-options';
import { planTarget } from '../model/aws/targets';
import { kindOf, namesIn } from '../model/resources';
import { addLoadBalancer, addPart } from '../synth/aws/network';
import { locate } from '../synth/framework';
import { joinNetwork, wholeHistory } from '../synth/network';
import { CDK } from './cdk';
import type { ClusterNetwork } from './cluster-network';
import type { CdkNetwork } from './platform';
import SHAPES from './shapes.json';
import { describeTarget, type InternalLBTarget } from './targets';

/** The props of `InternalLB`. */
export interface InternalLBProps extends AwsLoadBalancerOptions {
  /** The network to put the load balancer in. */
  readonly network: ClusterNetwork;
  /**
   * Ends TLS at the load balancer, on every port. An ACM certificate will do.
   * @default - no TLS
   * @maxItems 25 @whenEmpty turn TLS off
   */
  readonly certificates?: readonly elb.IListenerCertificate[];
  /**
   * A private zone to get an alias record for the load balancer.
   * @default - no record
   */
  readonly hostedZone?: route53.IHostedZone;
  /**
   * The record's name in `hostedZone`.
   * @default - the zone's own name
   */
  readonly recordName?: string;
}

/** An internal load balancer in the zones that have nodes. */
export class InternalLB extends Construct implements ec2.IConnectable {
  /** The CDK's load balancer, for whatever these props do not cover. */
  public readonly loadBalancer: elb.NetworkLoadBalancer | elb.ApplicationLoadBalancer;
  /** The target group of each listener, by its port. */
  public readonly targetGroups: Readonly<Record<number, elb.NetworkTargetGroup | elb.ApplicationTargetGroup>>;
  /** The load balancer's security group. */
  public readonly securityGroup: ec2.ISecurityGroup;
  /** The connections of that security group, for admitting more clients. */
  public readonly connections: ec2.Connections;
  /** The name of the record in `hostedZone`, or else the load balancer's own DNS name. */
  public readonly dnsName: string;

  /** With `endpointService`, the name that other VPCs make their endpoints to. */
  public readonly endpointServiceName?: string;

  private readonly state: CdkNetwork;
  private readonly model: LoadBalancerModel;

  /** Makes the load balancer, with a listener and a target group for each port. */
  constructor(scope: Construct, id: string, props: InternalLBProps) {
    super(scope, id);
    const checks = {
      shape: SHAPES.balancer,
      rules: [...LOAD_BALANCER_RULES, checkObjects],
      isSubclass: new.target !== InternalLB,
    };
    const [state, checked] = joinNetwork('aws', this, props, checks);
    this.state = state;
    const { certificates, hostedZone } = checked;
    const front = {
      certificateArns: certificates?.map(({ certificateArn }) => certificateArn),
      hostedZoneId: hostedZone?.hostedZoneId,
    };
    const model = (this.model = addLoadBalancer(
      state,
      this,
      nameInLock(this, state),
      { ...checked, ...front },
      { hostedZone },
    ));

    const { emitted } = state;
    this.loadBalancer = emitted.get(model.loadBalancer);
    this.targetGroups = Object.fromEntries(
      model.listeners.map(({ port, targetGroup }) => [port, emitted.get(targetGroup)]),
    );
    this.securityGroup = emitted.get(model.securityGroup);
    this.endpointServiceName =
      model.endpointService && `com.amazonaws.vpce.${Stack.of(this).region}.${emitted.get(model.endpointService).ref}`;
    this.connections = this.securityGroup.connections;
    this.dnsName = model.record ? emitted.get(model.record).domainName : this.loadBalancer.loadBalancerDnsName;
  }

  /** Sends every port to the target, and lets the load balancer through the target's security groups. */
  public addTarget(target: InternalLBTarget): void {
    const { facts, objects } = describeTarget(target, this.state.vpc);
    addPart(this.state, this, planTarget(this.state.model, this.model, facts), objects);
  }
}

/** No shape describes the CDK's own objects. */
function checkObjects({ certificates, hostedZone }: InternalLBProps): void {
  const fix = 'use acm.Certificate.fromCertificateArn(scope, id, arn)';
  checkEach(certificates, (certificate, index) => {
    if (typeof certificate?.certificateArn !== 'string')
      refuseAt(['certificates', index], 'invalid-value', `${quote(certificate)} has no certificateArn`, fix);
  });
  if (hostedZone !== undefined && typeof hostedZone.hostedZoneId !== 'string')
    refuseAt(
      ['hostedZone'],
      'invalid-value',
      `${quote(hostedZone)} is not a zone`,
      'use route53.HostedZone.fromHostedZoneAttributes()',
    );
}

/** Its path, or the one that it was deployed under: a stack or a stage can get another ID, and keep its `stackName`. */
function nameInLock(scope: Construct, network: CdkNetwork): string {
  const owner = ownerOf(locate(CDK, scope));
  const { deployed = {} } = wholeHistory(network);
  if (deployed[`load-balancer/${scope.node.path}`]?.owner === owner) return scope.node.path;
  const [ref] =
    Object.entries(deployed).find(([key, each]) => kindOf(key) === 'load-balancer' && each.owner === owner) ?? [];
  return ref ? namesIn({ ref }).join('/') : scope.node.path;
}
