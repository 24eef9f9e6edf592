// The two kinds of load balancer. Their construct IDs differ, since AWS cannot turn one into the other.
import { type aws_ec2 as ec2, aws_elasticloadbalancingv2 as elb, Duration } from 'aws-cdk-lib';
import type { Construct } from 'constructs';
import type { LoadBalancerPlan } from '../model/aws/load-balancer';
import type { ClusterVpc } from './cluster-vpc';

export interface BalancerProps {
  readonly vpc: ClusterVpc;
  readonly securityGroup: ec2.ISecurityGroup;
  readonly certificates: elb.IListenerCertificate[];
  readonly dualStack: boolean;
}

export interface Balancer {
  readonly loadBalancer: elb.NetworkLoadBalancer | elb.ApplicationLoadBalancer;
  readonly targetGroups: Record<number, elb.NetworkTargetGroup | elb.ApplicationTargetGroup>;
}

export function makeNetworkBalancer(scope: Construct, plan: LoadBalancerPlan, props: BalancerProps): Balancer {
  const { vpc, securityGroup, certificates } = props;
  const loadBalancer = new elb.NetworkLoadBalancer(scope, 'Network', {
    ...placement(plan, props),
    securityGroups: [securityGroup],
    // A node zone may have no target of this load balancer, as with one control-plane node.
    crossZoneEnabled: true,
  });
  if (plan.addresses.size > 0) {
    const resource = loadBalancer.node.defaultChild as elb.CfnLoadBalancer;
    resource.subnets = undefined;
    resource.subnetMappings = plan.subnets.map((subnet) => ({
      subnetId: vpc.members.get(subnet)!.subnetId,
      privateIPv4Address: plan.addresses.get(subnet),
    }));
  }

  const protocol = plan.protocol.toUpperCase().replace('-', '_') as elb.Protocol;
  const tls = certificates.length > 0 && {
    protocol: elb.Protocol.TLS,
    certificates,
    sslPolicy: elb.SslPolicy.RECOMMENDED_TLS,
  };
  const targetGroups = plan.listeners.map(({ port, targetPort }) => {
    const group = new elb.NetworkTargetGroup(loadBalancer, `Targets${port}`, {
      ...targeting(plan, vpc),
      port: targetPort,
      protocol,
      preserveClientIp: plan.preserveClientIp,
    });
    loadBalancer.addListener(`Port${port}`, { port, protocol, defaultTargetGroups: [group], ...tls });
    return [port, group];
  });
  return { loadBalancer, targetGroups: Object.fromEntries(targetGroups) };
}

export function makeApplicationBalancer(scope: Construct, plan: LoadBalancerPlan, props: BalancerProps): Balancer {
  const { vpc, securityGroup, certificates } = props;
  const loadBalancer = new elb.ApplicationLoadBalancer(scope, 'Application', {
    ...placement(plan, props),
    securityGroup,
    dropInvalidHeaderFields: true,
  });

  const front =
    certificates.length > 0
      ? { protocol: elb.ApplicationProtocol.HTTPS, certificates, sslPolicy: elb.SslPolicy.RECOMMENDED_TLS }
      : { protocol: elb.ApplicationProtocol.HTTP };
  const targetGroups = plan.listeners.map(({ port, targetPort }) => {
    const group = new elb.ApplicationTargetGroup(loadBalancer, `Targets${port}`, {
      ...targeting(plan, vpc),
      port: targetPort,
      protocol: plan.protocol.toUpperCase() as elb.ApplicationProtocol,
    });
    loadBalancer.addListener(`Port${port}`, { port, open: false, defaultTargetGroups: [group], ...front });
    return [port, group];
  });
  return { loadBalancer, targetGroups: Object.fromEntries(targetGroups) };
}

function placement(
  plan: LoadBalancerPlan,
  { vpc, dualStack }: BalancerProps,
): elb.NetworkLoadBalancerProps & elb.ApplicationLoadBalancerProps {
  return {
    vpc,
    vpcSubnets: { subnets: vpc.subnetsOf(plan.subnets) },
    internetFacing: false,
    ipAddressType: dualStack ? elb.IpAddressType.DUAL_STACK : undefined,
  };
}

function targeting({ targetType, healthCheck }: LoadBalancerPlan, vpc: ec2.IVpc): elb.BaseTargetGroupProps {
  return {
    vpc,
    targetType: targetType as elb.TargetType,
    healthCheck: {
      protocol: healthCheck.protocol.toUpperCase() as elb.Protocol,
      port: healthCheck.port?.toString(),
      path: healthCheck.path,
      interval: Duration.seconds(10),
      timeout: Duration.seconds(5),
      healthyThresholdCount: 2,
      unhealthyThresholdCount: 2,
    },
  };
}
