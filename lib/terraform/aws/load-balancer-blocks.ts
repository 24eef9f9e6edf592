// A load balancer, with its listeners, targets and DNS records.
import type { TargetGroupResource, TargetResource } from '../../model/aws/resources';
import { namesIn } from '../../model/resources';
import { type Element, literal } from '../framework';
import { addOnce, type AwsBlocks, type AwsContext, idFrom, inUse, parentOf, tagsOf } from './blocks';
import { addRule, ruleArguments } from './security-group-blocks';

export const LOAD_BALANCER_BLOCKS: AwsBlocks<'load-balancer' | 'target-group' | 'listener' | 'dns-record' | 'target'> =
  {
    'load-balancer'(resource, context) {
      const { type, addresses, generation, admitsPrivateLink } = resource;
      const subnets = resource.subnets.map((subnet) => context.attribute(subnet, 'id'));
      const placement = addresses
        ? {
            subnetMapping: subnets.map((subnetId, index) => ({
              subnetId,
              privateIpv4Address: addresses[index] ?? undefined,
            })),
          }
        : { subnets };
      const block = inUse('aws_lb', {
        namePrefix: generation && `g${generation}-`,
        loadBalancerType: type,
        internal: !resource.internetFacing,
        ipAddressType: resource.dualStack ? 'dualstack' : 'ipv4',
        ...placement,
        securityGroups: [context.attribute(resource.securityGroup, 'id')],
        enableCrossZoneLoadBalancing: resource.crossZone,
        enforceSecurityGroupInboundRulesOnPrivateLinkTraffic:
          admitsPrivateLink === undefined ? undefined : admitsPrivateLink ? 'off' : 'on',
        dropInvalidHeaderFields: resource.dropInvalidHeaderFields,
        tags: tagsOf(context, context.scope.node.id),
      });
      return context.add(context.scope, 'load-balancer', block);
    },

    'target-group'(
      {
        vpc,
        port,
        protocol,
        targetType,
        ipAddressType,
        preserveClientIp,
        healthCheck,
        matcher,
        generation = '',
        listenerGeneration,
      },
      context,
    ) {
      const { framework, scope, self } = context;
      const listenerPort = namesIn(self).at(-1);
      const block = inUse('aws_lb_target_group', {
        namePrefix: listenerGeneration && `g${listenerGeneration}-`,
        vpcId: context.attribute(vpc, 'id'),
        port,
        protocol,
        targetType,
        ipAddressType,
        preserveClientIp: preserveClientIp?.toString(),
        healthCheck: {
          protocol: healthCheck.protocol,
          port: healthCheck.port?.toString(),
          path: healthCheck.path,
          matcher,
          interval: healthCheck.intervalSeconds,
          timeout: healthCheck.timeoutSeconds,
          healthyThreshold: healthCheck.healthyThresholdCount,
          unhealthyThreshold: healthCheck.unhealthyThresholdCount,
        },
        tags: tagsOf(context, `${scope.node.id}-${listenerPort}`),
      });
      return context.add(framework.childOf(scope, `port-${listenerPort}`), `target-group${generation}`, block);
    },

    listener({ loadBalancer, port, protocol, tls, targetGroup }, context) {
      const { add, attribute, emitted } = context;
      const [certificateArn, ...others] = tls?.certificateArns ?? [];
      const group = emitted.get(targetGroup);
      const { listenerGeneration } = context.model.resources[targetGroup.ref] as TargetGroupResource;
      const trigger = `${group.terraformResourceType}.${group.friendlyUniqueId}.name_prefix`;
      const listener = add(parentOf(group), 'listener', {
        type: 'aws_lb_listener',
        lifecycle: listenerGeneration ? { replaceTriggeredBy: [trigger] } : undefined,
        arguments: {
          loadBalancerArn: attribute(loadBalancer, 'arn'),
          port,
          protocol,
          certificateArn,
          sslPolicy: tls?.sslPolicy,
          defaultAction: [{ type: 'forward', targetGroupArn: attribute(targetGroup, 'arn') }],
        },
      });
      for (const arn of others) {
        addOnce(context, listener, idFrom(context, 'certificate', arn.split('/').at(-1)!), {
          type: 'aws_lb_listener_certificate',
          arguments: { listenerArn: listener.getStringAttribute('arn'), certificateArn: arn },
        });
      }
      return listener;
    },

    // The provider adds the zone's name to a name that lacks it, so an empty one is the zone's own.
    'dns-record': ({ type, hostedZoneId, recordName = '', loadBalancer }, { add, attribute, scope }) =>
      add(scope, type === 'A' ? 'record' : 'record6', {
        type: 'aws_route53_record',
        arguments: {
          zoneId: hostedZoneId,
          name: literal(recordName),
          type,
          alias: {
            name: attribute(loadBalancer, 'dns_name'),
            zoneId: attribute(loadBalancer, 'zone_id'),
            evaluateTargetHealth: false,
          },
        },
      }),

    target: addTarget,
  };

function addTarget(resource: TargetResource, context: AwsContext): Element {
  const { emitted, target } = context;
  const { autoScalingGroupName, instanceId, securityGroupIds = [] } = target!;
  const targetId = instanceId ?? resource.address;
  for (const targetGroup of resource.targetGroups.map((each) => emitted.get(each))) {
    const arn = targetGroup.getStringAttribute('arn');
    if (resource.ipAddressType) targetGroup.addOverride('ip_address_type', resource.ipAddressType);
    if (autoScalingGroupName) {
      addOnce(context, parentOf(targetGroup), idFrom(context, 'group', autoScalingGroupName), {
        type: 'aws_autoscaling_attachment',
        arguments: { lbTargetGroupArn: arn, autoscalingGroupName: literal(autoScalingGroupName) },
      });
    } else {
      addOnce(context, parentOf(targetGroup), idFrom(context, 'target', targetId!), {
        type: 'aws_lb_target_group_attachment',
        arguments: { targetGroupArn: arn, targetId, availabilityZone: resource.availabilityZone },
      });
    }
  }

  const group = emitted.get(resource.securityGroup);
  for (const rule of resource.egress) addRule(context, group, 'egress', rule);
  for (const securityGroupId of securityGroupIds) {
    for (const rule of resource.ingress) {
      addOnce(context, group, idFrom(context, 'into', securityGroupId, rule.protocol, rule.port), {
        type: 'aws_vpc_security_group_ingress_rule',
        arguments: {
          securityGroupId,
          referencedSecurityGroupId: group.getStringAttribute('id'),
          ...ruleArguments(rule),
        },
      });
    }
  }
  return group;
}
