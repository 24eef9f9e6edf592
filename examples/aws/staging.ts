import { aws_autoscaling as autoscaling, aws_ec2 as ec2, Stack } from 'aws-cdk-lib';
import { ClusterNetwork, InternalLB } from 'cdk-cluster-network/aws';
import type { Construct } from 'constructs';
import { lockFile } from '../lock';

/** Subnets in three zones and nodes in one. Every load balancer, ours and Kubernetes's, lands in that one. */
export class Staging extends Stack {
  constructor(scope: Construct, id: string) {
    super(scope, id, { env: { region: 'us-east-2' } });

    const network = new ClusterNetwork(this, 'Network', {
      clusterName: 'staging',
      cidr: '10.0.0.0/16',
      zones: ['us-east-2a', 'us-east-2b', 'us-east-2c'],
      nodeZones: ['us-east-2a'],
      lockFile,
    });

    const controlPlane = new autoscaling.AutoScalingGroup(this, 'ControlPlane', {
      vpc: network.vpc,
      launchTemplate: new ec2.LaunchTemplate(this, 'Node', {
        instanceType: new ec2.InstanceType('m5.large'),
        machineImage: ec2.MachineImage.latestAmazonLinux2023(),
        securityGroup: new ec2.SecurityGroup(this, 'Nodes', { vpc: network.vpc }),
      }),
    });
    new InternalLB(this, 'Api', { network, ports: [6443] }).addTarget(controlPlane);

    network.kubernetes.kops().addOutput('Kops');
  }
}
