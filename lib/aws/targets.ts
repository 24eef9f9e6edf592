import {
  type aws_ec2 as ec2,
  type aws_elasticloadbalancingv2 as elb,
  aws_elasticloadbalancingv2_targets as targets,
} from 'aws-cdk-lib';
import type { IConstruct } from 'constructs';
import { Cidr } from '../core/cidr';
import { refuse } from '../core/findings';
import { isToken, quote } from '../core/input';
import type { ClusterVpc } from './cluster-vpc';

/** An Auto Scaling group, an instance, an IP address, or any other ELB target. */
export type InternalLBTarget =
  elb.INetworkLoadBalancerTarget | elb.IApplicationLoadBalancerTarget | ec2.IInstance | string;

type Attachable = elb.INetworkLoadBalancerTarget & elb.IApplicationLoadBalancerTarget;

export interface TargetFacts {
  readonly name: string;
  /** The zones that it is known to be in. */
  readonly zones: string[];
  readonly connections?: ec2.Connections;
  readonly attachable: Attachable;
  /** Its address, if that is outside the VPC. */
  readonly outside?: Cidr;
}

/** What the kinds of target have, each only some of it. */
interface Shape extends Partial<Attachable & IConstruct & ec2.IConnectable> {
  readonly instanceId?: string;
  readonly autoScalingGroupName?: string;
  readonly ipAddress?: string;
  readonly availabilityZone?: string;
}

export function describeTarget(target: InternalLBTarget, vpc: ClusterVpc, targetType: 'instance' | 'ip'): TargetFacts {
  const shape = (typeof target === 'string' ? ipTarget(target, vpc) : target) as Shape | undefined;
  const attaches = shape?.attachToNetworkTargetGroup ?? shape?.attachToApplicationTargetGroup;
  if (!shape || (!attaches && shape.instanceId === undefined)) {
    refuse(
      'invalid-target',
      `target ${shape?.node?.path ?? quote(target)} cannot be put behind a load balancer; ` +
        'give an Auto Scaling group made in this app, an instance, an IP address or an ELB target',
    );
  }
  const name = shape.node?.path ?? quote(shape.ipAddress ?? shape.instanceId);
  const needed = shape.ipAddress ? 'ip' : (shape.instanceId ?? shape.autoScalingGroupName) ? 'instance' : targetType;
  if (needed !== targetType) {
    refuse(
      'invalid-target',
      `target ${name} is not of the load balancer's targetType "${targetType}"; set targetType: "${needed}"`,
    );
  }
  // `InstanceTarget` wraps an instance and keeps only its ID.
  const source = shape.node
    ? shape
    : (vpc.node.root.node
        .findAll()
        .find((construct) => shape.instanceId !== undefined && (construct as Shape).instanceId === shape.instanceId) as
        Shape | undefined);
  return {
    name,
    zones: shape.ipAddress ? zonesOfAddress(shape.ipAddress, vpc) : zonesOfResource(source?.node?.defaultChild, vpc),
    connections: source?.connections,
    outside: outsideAddress(shape.ipAddress, vpc),
    attachable: attaches ? (shape as Attachable) : new targets.InstanceIdTarget(shape.instanceId!),
  };
}

function ipTarget(address: string, vpc: ClusterVpc): targets.IpTarget {
  if (isToken(address)) return new targets.IpTarget(address);
  if (!Cidr.tryParse(`${address}/32`))
    refuse('invalid-target', `target ${quote(address)} is not an IPv4 address; give one such as "10.0.0.10"`);
  // AWS wants to be told of an address that lies outside the VPC.
  return new targets.IpTarget(address, undefined, outsideAddress(address, vpc) && 'all');
}

function outsideAddress(address: string | undefined, vpc: ClusterVpc): Cidr | undefined {
  const host = Cidr.tryParse(`${address}/32`);
  return host && !vpc.ranges.some((range) => Cidr.parse(range).contains(host)) ? host : undefined;
}

function zonesOfAddress(address: string, vpc: ClusterVpc): string[] {
  const host = Cidr.tryParse(`${address}/32`);
  return [...vpc.members.keys()]
    .filter(({ cidr }) => host && Cidr.tryParse(cidr)?.contains(host))
    .map(({ zone }) => zone!);
}

function zonesOfResource(resource: unknown, vpc: ClusterVpc): string[] {
  const { vpcZoneIdentifier, subnetId } = (resource ?? {}) as { vpcZoneIdentifier?: unknown[]; subnetId?: unknown };
  return [vpcZoneIdentifier, subnetId].flat().flatMap((id) => vpc.planOf(id)?.zone ?? []);
}
