import { App, Stack } from 'aws-cdk-lib';
import { ClusterNetwork } from 'cdk-cluster-network/aws';

const stack = new Stack(new App(), 'InVpc', { env: { account: process.env.CDK_DEFAULT_ACCOUNT, region: 'us-east-2' } });
new ClusterNetwork(stack, 'Network', {
  clusterName: 'guest',
  vpcId: stack.node.getContext('vpcId'),
  internetGatewayId: stack.node.getContext('gatewayId'),
  zones: ['us-east-2a', 'us-east-2b'],
});
