import {
  type aws_ec2 as ec2,
  type aws_elasticloadbalancingv2 as elb,
  type aws_route53 as route53,
  Stack,
} from 'aws-cdk-lib';
import { Construct } from 'constructs';
import { refuse } from '../core/findings';
import { checkList, checkPropNames, quote } from '../core/input';
import { ownerOf } from '../lock/entry';
import { type LoadBalancerModel, planLoadBalancer } from '../model/aws/load-balancer';
import type { AwsLoadBalancerOptions, FrontOptions } from '../model/aws/load-balancer-options';
import { planTarget } from '../model/aws/targets';
import { namesIn } from '../model/resources';
import { kindOf } from '../model/snapshot';
import { locate } from '../synth/framework';
import { stateOf } from '../synth/network-parts';
import { CDK } from './cdk';
import type { ClusterNetwork } from './cluster-network';
import type { NetworkState } from './network-state';
import { PROP_NAMES } from './prop-names';
import { describeTarget, type InternalLBTarget } from './targets';

/** The props of `InternalLB`. */
export interface InternalLBProps extends AwsLoadBalancerOptions {
  /** The network to put the load balancer in. */
  readonly network: ClusterNetwork;
  /**
   * Ends TLS at the load balancer, on every port. An ACM certificate will do.
   * @default - no TLS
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

  private readonly state: NetworkState;
  private readonly model: LoadBalancerModel;

  /** Makes the load balancer, with a listener and a target group for each port. */
  constructor(scope: Construct, id: string, props: InternalLBProps) {
    super(scope, id);
    const state = (this.state = stateOf('aws', props?.network));
    const report = state.reporter(this, props.waivers);
    report(checkPropNames(props, PROP_NAMES.InternalLBProps, new.target !== InternalLB));
    const site = {
      path: nameInLock(this, state),
      tags: state.props.tags,
      deployed: state.claim.recorder.history.deployed,
    };
    const model = (this.model = planLoadBalancer(state.model, { ...props, ...frontOf(props) }, site));
    report(model.findings);
    state.add(this, model, { hostedZone: props.hostedZone });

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
    this.state.add(this, planTarget(this.state.model, this.model, facts), objects);
  }
}

/** The props that are CDK objects, as the text that the model takes. */
function frontOf({ certificates = [], hostedZone }: InternalLBProps): FrontOptions {
  const example = 'acm.Certificate.fromCertificateArn(scope, id, arn)';
  const certificateArns = checkList('certificates', certificates, 25, `[${example}]`).map((certificate) =>
    typeof certificate?.certificateArn === 'string'
      ? certificate.certificateArn
      : refuse('invalid-value', `certificate ${quote(certificate)} has no certificateArn; use ${example}`),
  );
  if (hostedZone !== undefined && typeof hostedZone?.hostedZoneId !== 'string') {
    refuse(
      'invalid-value',
      `hostedZone ${quote(hostedZone)} is not a zone; use route53.HostedZone.fromHostedZoneAttributes()`,
    );
  }
  return { certificateArns, hostedZoneId: hostedZone?.hostedZoneId };
}

/** Its path, or the one that it was deployed under: a stack or a stage can get another ID, and keep its `stackName`. */
function nameInLock(scope: Construct, { claim }: NetworkState): string {
  const owner = ownerOf(locate(CDK, scope));
  const deployed = Object.entries(claim.recorder.history.deployed ?? {});
  const [ref] = deployed.find(([key, each]) => kindOf(key) === 'load-balancer' && each.owner === owner) ?? [];
  return ref ? namesIn({ ref }).join('/') : scope.node.path;
}
