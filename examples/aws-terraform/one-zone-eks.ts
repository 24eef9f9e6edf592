import { ClusterNetwork, InternalLB } from 'cdk-cluster-network/aws-terraform';
import { TerraformOutput, TerraformResource, TerraformStack, TerraformVariable } from 'cdktf';
import type { Construct } from 'constructs';
import { lockFile } from '../lock';

/**
 * EKS with its control plane in two zones and its nodes in one. To need no provider bindings, it writes its own resources
 * as overrides. With the bindings, pass the same IDs to `EksCluster` and `EksNodeGroup`.
 */
export class OneZoneEks extends TerraformStack {
  constructor(scope: Construct, id: string) {
    super(scope, id);
    this.addOverride('provider.aws', [{ region: 'us-east-2' }]);

    const network = new ClusterNetwork(this, 'network', {
      clusterName: 'batch',
      cidr: '10.7.0.0/16',
      zones: ['us-east-2a', 'us-east-2b'],
      nodeZones: ['us-east-2a'],
      lockFile,
    });

    const variable = (name: string) => new TerraformVariable(this, name, { type: 'string' }).stringValue;
    const cluster = this.resource('aws_eks_cluster', {
      name: network.clusterName,
      role_arn: variable('cluster_role_arn'),
      vpc_config: { subnet_ids: network.multiZoneSubnetIds },
    });
    const nodes = this.resource('aws_eks_node_group', {
      cluster_name: cluster.getStringAttribute('name'),
      node_role_arn: variable('node_role_arn'),
      subnet_ids: network.privateSubnetIds,
      scaling_config: { min_size: 1, desired_size: 2, max_size: 10 },
    });

    new InternalLB(this, 'ingress', { network, ports: [443], targetPorts: { 443: 30443 } }).addTarget({
      autoScalingGroupName: nodes.getStringAttribute('resources[0].autoscaling_groups[0].name'),
      securityGroupIds: [cluster.getStringAttribute('vpc_config[0].cluster_security_group_id')],
    });
    new TerraformOutput(this, 'nat-addresses', { value: network.natAddresses });
    network.kubernetes.serviceAnnotations().addOutput('service-annotations');
  }

  private resource(type: string, values: object): TerraformResource {
    const resource = new TerraformResource(this, type, { terraformResourceType: type });
    for (const [name, value] of Object.entries(values)) resource.addOverride(name, value);
    return resource;
  }
}
