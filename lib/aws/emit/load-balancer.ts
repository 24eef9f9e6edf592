// A load balancer, with its listeners, targets and DNS records. The CDK has separate classes for the two types.
import {
  aws_elasticloadbalancingv2 as elb,
  aws_elasticloadbalancingv2_targets as elbTargets,
  aws_route53 as route53,
  aws_route53_targets as aliases,
  Duration,
} from 'aws-cdk-lib';
import type { ListenerResource, LoadBalancerResource, TargetGroupResource } from '../../model/aws/resources';
import { namesIn } from '../../model/resources';
import type { AwsConstructs, AwsEmitters, Context } from './context';
import { addEgressRules, portOf } from './security-groups';

export const LOAD_BALANCER_EMITTERS: AwsEmitters<
  'load-balancer' | 'target-group' | 'listener' | 'dns-record' | 'target'
> = {
  'load-balancer': emitLoadBalancer,
  'target-group': emitTargetGroup,
  listener: emitListener,

  'dns-record': ({ type, recordName, loadBalancer }, { scope, emitted, objects }) => {
    const target = route53.RecordTarget.fromAlias(new aliases.LoadBalancerTarget(emitted.get(loadBalancer)));
    const props = { zone: objects.hostedZone!, recordName, target };
    return type === 'A' ? new route53.ARecord(scope, 'Record', props) : new route53.AaaaRecord(scope, 'Record6', props);
  },

  target: (resource, { emitted, objects }) => {
    const { targetGroups, address, ipAddressType, availabilityZone, securityGroup, egress, ingress } = resource;
    const target = objects.target ?? new elbTargets.IpTarget(address!, undefined, availabilityZone);
    const group = emitted.get(securityGroup);
    addEgressRules(group, egress, emitted);
    for (const targetGroup of targetGroups.map((each) => emitted.get(each))) {
      targetGroup.addTarget(target);
      if (ipAddressType) (targetGroup.node.defaultChild as elb.CfnTargetGroup).ipAddressType = ipAddressType;
    }
    for (const rule of ingress) objects.targetConnections?.allowFrom(group, portOf(rule), rule.description);
    return undefined;
  },
};

/** The two types have different construct IDs, since AWS cannot turn one into the other. */
function emitLoadBalancer(
  resource: LoadBalancerResource,
  { scope, vpc, emitted }: Context,
): AwsConstructs['load-balancer'] {
  const { subnets, addresses, crossZone, dropInvalidHeaderFields } = resource;
  const securityGroup = emitted.get(resource.securityGroup);
  const common = {
    vpc,
    vpcSubnets: vpc.selection(subnets),
    internetFacing: resource.internetFacing,
    ipAddressType: resource.dualStack ? elb.IpAddressType.DUAL_STACK : undefined,
  };
  const balancer =
    resource.type === 'network'
      ? new elb.NetworkLoadBalancer(scope, 'Network', {
          ...common,
          securityGroups: [securityGroup],
          crossZoneEnabled: crossZone,
          enforceSecurityGroupInboundRulesOnPrivateLinkTraffic: resource.admitsPrivateLink ? false : undefined,
        })
      : new elb.ApplicationLoadBalancer(scope, 'Application', { ...common, securityGroup, dropInvalidHeaderFields });
  if (addresses) {
    const cfnBalancer = balancer.node.defaultChild as elb.CfnLoadBalancer;
    cfnBalancer.subnets = undefined;
    cfnBalancer.subnetMappings = subnets.map((subnet, index) => ({
      subnetId: vpc.subnet(subnet).subnetId,
      privateIPv4Address: addresses[index] ?? undefined,
    }));
  }
  return balancer;
}

function emitTargetGroup(
  resource: TargetGroupResource,
  { self, vpc, emitted }: Context,
): AwsConstructs['target-group'] {
  const { port, protocol, preserveClientIp, healthCheck } = resource;
  const balancer = emitted.get(resource.loadBalancer);
  const id = `Targets${namesIn(self).at(-1)}`;
  const common = {
    vpc,
    port,
    targetType: resource.targetType as elb.TargetType,
    healthCheck: {
      protocol: healthCheck.protocol as elb.Protocol,
      port: healthCheck.port?.toString(),
      path: healthCheck.path,
      interval: Duration.seconds(healthCheck.intervalSeconds),
      timeout: Duration.seconds(healthCheck.timeoutSeconds),
      healthyThresholdCount: healthCheck.healthyThresholdCount,
      unhealthyThresholdCount: healthCheck.unhealthyThresholdCount,
    },
  };
  return balancer instanceof elb.NetworkLoadBalancer
    ? new elb.NetworkTargetGroup(balancer, id, { ...common, protocol: protocol as elb.Protocol, preserveClientIp })
    : new elb.ApplicationTargetGroup(balancer, id, { ...common, protocol: protocol as elb.ApplicationProtocol });
}

function emitListener(
  { loadBalancer, port, protocol, tls, targetGroup }: ListenerResource,
  { emitted }: Context,
): AwsConstructs['listener'] {
  const balancer = emitted.get(loadBalancer);
  const group = emitted.get(targetGroup);
  const common = {
    port,
    certificates: tls?.certificateArns.map((arn) => elb.ListenerCertificate.fromArn(arn)),
    sslPolicy: tls?.sslPolicy as elb.SslPolicy | undefined,
  };
  return balancer instanceof elb.NetworkLoadBalancer
    ? balancer.addListener(`Port${port}`, {
        ...common,
        protocol: protocol as elb.Protocol,
        defaultTargetGroups: [group as elb.NetworkTargetGroup],
      })
    : balancer.addListener(`Port${port}`, {
        ...common,
        protocol: protocol as elb.ApplicationProtocol,
        defaultTargetGroups: [group as elb.ApplicationTargetGroup],
        // The model has every rule of the security group, so the CDK must add none.
        open: false,
      });
}
