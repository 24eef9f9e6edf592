import {
  aws_ec2 as ec2,
  aws_elasticloadbalancingv2 as elb,
  aws_route53 as route53,
  aws_route53_targets as aliases,
} from 'aws-cdk-lib';
import { Construct } from 'constructs';
import { refuse } from '../core/findings';
import { checkList, checkPropNames, quote } from '../core/input';
import {
  type AwsLoadBalancerOptions,
  changedAddresses,
  checkReachable,
  checkTargetZones,
  type LoadBalancerPlan,
  planLoadBalancer,
} from '../model/aws/load-balancer';
import { reporter } from '../synth/framework';
import { type Balancer, makeApplicationBalancer, makeNetworkBalancer } from './balancers';
import { addTags, CDK } from './cdk';
import type { ClusterNetwork } from './cluster-network';
import { type NetworkState, spareFor } from './network-state';
import { OwnVpc } from './own-vpc';
import { PROP_NAMES } from './prop-names';
import { describeTarget, type InternalLBTarget } from './targets';

export interface InternalLBProps extends AwsLoadBalancerOptions {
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
  public readonly loadBalancer: elb.NetworkLoadBalancer | elb.ApplicationLoadBalancer;
  /** By listener port. */
  public readonly targetGroups: Readonly<Record<number, elb.NetworkTargetGroup | elb.ApplicationTargetGroup>>;
  public readonly securityGroup: ec2.ISecurityGroup;
  public readonly connections: ec2.Connections;
  /** The record's name, or else the load balancer's own. */
  public readonly dnsName: string;

  private readonly state: NetworkState;
  private readonly plan: LoadBalancerPlan;

  constructor(scope: Construct, id: string, props: InternalLBProps) {
    super(scope, id);
    this.state =
      props?.network?._state ??
      refuse('missing-value', 'network must be a ClusterNetwork from cdk-cluster-network/aws');
    const report = reporter(CDK, this, { ...this.state.props.waivers, ...props.waivers });
    report(checkPropNames(props, PROP_NAMES.InternalLBProps));
    const { vpc, loadBalancers, pending, own } = this.state;
    const site = {
      ranges: vpc.ranges,
      internal: loadBalancers.internal,
      spare: spareFor('internal', this.state),
      pending,
    };
    const plan = (this.plan = planLoadBalancer(props, site));
    checkResources(props, plan);
    report([...plan.findings, ...(own ? changedAddresses(this.node.path, plan, own.tenancy.choices) : [])]);

    // AWS takes UDP over IPv6 only with source NAT and IPv6 targets.
    const ipv6Range = vpc instanceof OwnVpc && !plan.protocol.includes('udp') ? vpc.ipv6CidrBlock : undefined;
    this.securityGroup = this.makeSecurityGroup(props.allowedSources ? undefined : ipv6Range);
    if (ipv6Range) this.securityGroup.node.addDependency((vpc as OwnVpc).ipv6Association!);
    this.connections = this.securityGroup.connections;
    const make = plan.kind === 'network' ? makeNetworkBalancer : makeApplicationBalancer;
    const balancer: Balancer = make(this, plan, {
      vpc,
      securityGroup: this.securityGroup,
      certificates: [...(props.certificates ?? [])],
      dualStack: ipv6Range !== undefined,
    });
    this.loadBalancer = balancer.loadBalancer;
    this.targetGroups = balancer.targetGroups;
    this.dnsName = props.hostedZone
      ? this.addRecords(props.hostedZone, props.recordName, ipv6Range !== undefined)
      : this.loadBalancer.loadBalancerDnsName;
    addTags(this, this.state.props.tags);
  }

  /** Sends every port to the target, and lets the load balancer through the target's security groups. */
  public addTarget(target: InternalLBTarget): void {
    const { vpc, pending } = this.state;
    const { name, zones, connections, attachable, outside } = describeTarget(target, vpc, this.plan.targetType);
    if (!pending) checkTargetZones(name, zones, this.plan);
    if (outside && !pending) {
      checkReachable(outside);
      for (const port of this.backendPorts())
        this.securityGroup.addEgressRule(ec2.Peer.ipv4(String(outside)), port, 'Targets');
    }
    for (const group of Object.values(this.targetGroups)) group.addTarget(attachable);
    for (const port of this.backendPorts()) connections?.allowFrom(this.securityGroup, port, 'From the load balancer');
  }

  /** An NLB that is created without a security group can never be given one. */
  private makeSecurityGroup(ipv6Range?: string): ec2.SecurityGroup {
    const { vpc } = this.state;
    const group = new ec2.SecurityGroup(this, 'SecurityGroup', {
      vpc,
      description: 'Internal load balancer',
      allowAllOutbound: false,
    });
    const sources = [
      ...this.plan.sources.map((range) => ec2.Peer.ipv4(range)),
      ...(ipv6Range ? [ec2.Peer.ipv6(ipv6Range)] : []),
    ];
    for (const port of this.plan.listeners.flatMap((listener) => this.portsOf(listener.port))) {
      sources.forEach((source) => group.addIngressRule(source, port, 'Clients'));
    }
    for (const port of this.backendPorts())
      vpc.ranges.forEach((range) => group.addEgressRule(ec2.Peer.ipv4(range), port, 'Targets'));
    return group;
  }

  private portsOf(port: number): ec2.Port[] {
    const { protocol } = this.plan;
    return [
      ...(protocol === 'udp' ? [] : [ec2.Port.tcp(port)]),
      ...(protocol.includes('udp') ? [ec2.Port.udp(port)] : []),
    ];
  }

  private backendPorts(): ec2.Port[] {
    const { listeners, healthCheck } = this.plan;
    return listeners.flatMap(({ targetPort }) => [
      ...this.portsOf(targetPort),
      ec2.Port.tcp(healthCheck.port ?? targetPort),
    ]);
  }

  private addRecords(zone: route53.IHostedZone, recordName: string | undefined, dualStack: boolean): string {
    const props = {
      zone,
      recordName,
      target: route53.RecordTarget.fromAlias(new aliases.LoadBalancerTarget(this.loadBalancer)),
    };
    if (dualStack) new route53.AaaaRecord(this, 'Record6', props);
    return new route53.ARecord(this, 'Record', props).domainName;
  }
}

/** The props that are other constructs. */
function checkResources(
  { certificates = [], hostedZone, recordName }: InternalLBProps,
  { protocol }: LoadBalancerPlan,
): void {
  const example = 'acm.Certificate.fromCertificateArn(scope, id, arn)';
  for (const certificate of checkList('certificates', certificates, 25, `[${example}]`)) {
    if (typeof certificate?.certificateArn !== 'string')
      refuse('invalid-value', `certificate ${quote(certificate)} has no certificateArn; use ${example}`);
  }
  if (certificates.length > 0 && protocol.includes('udp')) {
    refuse('invalid-value', `certificates are not possible with protocol "${protocol}"; use "tcp", or remove them`);
  }
  if (hostedZone !== undefined && typeof hostedZone?.hostedZoneId !== 'string') {
    refuse(
      'invalid-value',
      `hostedZone ${quote(hostedZone)} is not a zone; use route53.HostedZone.fromHostedZoneAttributes()`,
    );
  }
  if (recordName !== undefined && !hostedZone)
    refuse('missing-value', `recordName "${recordName}" has no zone to be in; give hostedZone`);
}
