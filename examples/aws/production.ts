import { aws_certificatemanager as acm, aws_route53 as route53, CfnParameter, Stack, Validations } from 'aws-cdk-lib';
import { ClusterNetwork, InternalLB } from 'cdk-cluster-network/aws';
import type { Construct } from 'constructs';
import { lockFile } from '../lock';

/** Sized for 300 nodes, with pods in a range of their own, IPv6, endpoints, flow logs, and both kinds of load balancer. */
export class Production extends Stack {
  constructor(scope: Construct, id: string) {
    super(scope, id, { env: { region: 'us-west-2' } });

    const network = new ClusterNetwork(this, 'Network', {
      clusterName: 'production',
      cidr: '10.2.0.0/16',
      secondaryCidrs: ['100.64.0.0/16'],
      zones: ['us-west-2a', 'us-west-2b', 'us-west-2c'],
      tiers: [
        { name: 'private', type: 'private' },
        { name: 'pods', type: 'pods' },
        { name: 'utility', type: 'utility' },
        { name: 'data', type: 'isolated', prefixLength: 24 },
      ],
      podNetworking: 'vpc-cni-prefix',
      capacity: { nodes: 300, podsPerNode: 110 },
      ipv6: true,
      s3Endpoint: true,
      flowLogs: true,
      karpenterDiscovery: true,
      tags: { team: 'platform' },
      lockFile,
    });

    const hostedZone = new route53.PrivateHostedZone(this, 'Zone', {
      vpc: network.vpc,
      zoneName: 'production.internal',
    });
    const certificateArn = new CfnParameter(this, 'CertificateArn', { description: 'For apps.production.internal' })
      .valueAsString;
    const apps = new InternalLB(this, 'Apps', {
      network,
      kind: 'application',
      ports: [443],
      targetPorts: { 443: 8080 },
      targetType: 'ip',
      certificates: [acm.Certificate.fromCertificateArn(this, 'Certificate', certificateArn)],
      allowedSources: ['10.0.0.0/8'],
      hostedZone,
      recordName: 'apps',
    });
    const dns = new InternalLB(this, 'Dns', {
      network,
      ports: [53],
      protocol: 'tcp-udp',
      addresses: { 'us-west-2a': '10.2.0.53', 'us-west-2b': '10.2.2.53', 'us-west-2c': '10.2.4.53' },
    });

    network.kubernetes.eniConfigs().addOutput('EniConfigs');
    network.kubernetes.eksctl().addOutput('Eksctl');

    Validations.of(apps).acknowledge({
      id: 'AwsSolutions-ELB2',
      reason: 'The ingress controller behind it logs each request.',
    });
    Validations.of(dns).acknowledge({
      id: 'AwsSolutions-ELB2',
      reason: 'An NLB writes access logs only for TLS listeners.',
    });
  }
}
