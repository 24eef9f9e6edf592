// Argument: `ours`, or `deep` for the same resources by hand, through the provider's deep imports.
const zones = ['us-east-2a', 'us-east-2b', 'us-east-2c'];

function withLibrary(stack) {
  const { ClusterNetwork, InternalLB } = require('cdk-cluster-network/aws-terraform');
  const network = new ClusterNetwork(stack, 'network', {
    clusterName: 'bench',
    cidr: '10.0.0.0/16',
    zones,
  });
  new InternalLB(stack, 'api', { network, ports: [6443] });
}

function byHand(stack) {
  let serial = 0;
  const make = (type, props) =>
    new (require(`@cdktf/provider-aws/lib/${type.replace(/\B[A-Z]/g, '-$&').toLowerCase()}`)[type])(
      stack,
      `resource${serial++}`,
      props,
    );
  const tags = { Name: 'bench' };
  const vpcId = make('Vpc', { cidrBlock: '10.0.0.0/16', enableDnsHostnames: true, enableDnsSupport: true, tags }).id;
  make('DefaultSecurityGroup', { vpcId, tags });
  const gatewayId = make('InternetGateway', { vpcId, tags }).id;
  const subnet = (availabilityZone, cidrBlock, hop) => {
    const subnetId = make('Subnet', { vpcId, availabilityZone, cidrBlock, tags }).id;
    const routeTableId = make('RouteTable', { vpcId, tags }).id;
    make('RouteTableAssociation', { subnetId, routeTableId });
    make('Route', { routeTableId, destinationCidrBlock: '0.0.0.0/0', ...hop });
    return subnetId;
  };
  const subnets = zones.map((zone, index) => {
    const subnetId = subnet(zone, `10.0.${192 + 16 * index}.0/20`, { gatewayId });
    const natGatewayId = make('NatGateway', {
      subnetId,
      allocationId: make('Eip', { domain: 'vpc', tags }).id,
      tags,
    }).id;
    return subnet(zone, `10.0.${64 * index}.0/18`, { natGatewayId });
  });

  const securityGroupId = make('SecurityGroup', { vpcId, tags }).id;
  for (const side of ['Ingress', 'Egress'])
    make(`VpcSecurityGroup${side}Rule`, {
      securityGroupId,
      cidrIpv4: '10.0.0.0/16',
      ipProtocol: 'tcp',
      fromPort: 6443,
      toPort: 6443,
    });
  const listened = { port: 6443, protocol: 'TCP' };
  make('LbListener', {
    ...listened,
    loadBalancerArn: make('Lb', {
      loadBalancerType: 'network',
      internal: true,
      subnets,
      securityGroups: [securityGroupId],
      tags,
    }).arn,
    defaultAction: [
      {
        type: 'forward',
        targetGroupArn: make('LbTargetGroup', { ...listened, vpcId, healthCheck: { protocol: 'TCP' }, tags }).arn,
      },
    ],
  });
}

require('./usage.cjs')((outdir) => {
  const { AwsProvider } = require('@cdktf/provider-aws/lib/provider');
  const { App, TerraformStack } = require('cdktf');
  const app = new App({ outdir });
  const stack = new TerraformStack(app, 'stack');
  new AwsProvider(stack, 'aws', { region: 'us-east-2' });
  (process.argv[2] === 'ours' ? withLibrary : byHand)(stack);
  app.synth();
  return () =>
    Object.entries(stack.toTerraform().resource).flatMap(([type, named]) => Object.keys(named).map(() => type));
});
