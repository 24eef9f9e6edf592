// Reads what the model needs to know from the CDK objects that can be a load balancer's target.
import {
  type aws_ec2 as ec2,
  type aws_elasticloadbalancingv2 as elb,
  aws_elasticloadbalancingv2_targets as elbTargets,
} from 'aws-cdk-lib';
import type { IConstruct } from 'constructs';
import { refuse } from '../core/findings';
import { quote } from '../core/input';
import { addressTarget, type TargetFacts } from '../model/aws/targets';
import type { ClusterVpc } from './emit/cluster-vpc';
import type { ElbTarget, UserObjects } from './emit/context';

/** An Auto Scaling group, an instance, an IP address, or any other ELB target. */
export type InternalLBTarget =
  elb.INetworkLoadBalancerTarget | elb.IApplicationLoadBalancerTarget | ec2.IInstance | string;

/** The fields by which the kinds of target are told apart. Each kind has only some of them. */
interface TargetFields extends Partial<ElbTarget & IConstruct & ec2.IConnectable> {
  readonly instanceId?: string;
  readonly autoScalingGroupName?: string;
  readonly ipAddress?: string;
}

export function describeTarget(
  target: InternalLBTarget,
  vpc: ClusterVpc,
): { facts: TargetFacts; objects?: UserObjects } {
  if (typeof target === 'string') return { facts: addressTarget(target) };
  const fields = (target ?? {}) as TargetFields;
  const { node, instanceId, autoScalingGroupName, ipAddress } = fields;
  const isElbTarget = (fields.attachToNetworkTargetGroup ?? fields.attachToApplicationTargetGroup) !== undefined;
  if (!isElbTarget && instanceId === undefined) {
    refuse(
      'invalid-target',
      `target ${node?.path ?? quote(target)} cannot be put behind a load balancer`,
      'give an Auto Scaling group made in this app, an instance, an IP address or an ELB target',
    );
  }
  const construct = node ? fields : findInstance(vpc.node.root, instanceId);
  return {
    facts: {
      name: node?.path ?? quote(ipAddress ?? instanceId),
      type: ipAddress ? 'ip' : (instanceId ?? autoScalingGroupName) ? 'instance' : undefined,
      address: ipAddress,
      zones: zonesOfResource(construct?.node?.defaultChild, vpc),
    },
    objects: {
      target: isElbTarget ? (fields as ElbTarget) : new elbTargets.InstanceIdTarget(instanceId!),
      targetConnections: construct?.connections,
    },
  };
}

/** The CDK's `InstanceTarget` keeps only the ID of its instance, whose subnet and security groups we need too. */
function findInstance(app: IConstruct, instanceId?: string): TargetFields | undefined {
  if (instanceId === undefined) return undefined;
  return app.node.findAll().find((construct) => (construct as TargetFields).instanceId === instanceId);
}

function zonesOfResource(resource: unknown, vpc: ClusterVpc): string[] {
  const { vpcZoneIdentifier, subnetId } = (resource ?? {}) as { vpcZoneIdentifier?: unknown[]; subnetId?: unknown };
  return [vpcZoneIdentifier, subnetId].flat().flatMap((id) => vpc.zoneOf(id) ?? []);
}
