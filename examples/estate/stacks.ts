// One address plan for both clouds: two peered VPCs, and a fleet on GCE with a peer of its own.
import { join } from 'node:path';
import { type App, TerraformOutput, TerraformStack } from 'cdktf';
import { GoogleProvider } from '@cdktf/provider-google/lib/provider';
import * as aws from 'cdk-cluster-network/aws-terraform';
import * as gce from 'cdk-cluster-network/gce';

const OFFICE = '10.0.0.0/14';
const plan = { pool: { cidr: '10.0.0.0/8', reserved: [OFFICE] }, lockFile: join(__dirname, 'network.lock.json') };

export function addAws(app: App, transitGatewayId = 'tgw-0123456789abcdef0'): TerraformStack {
  const stack = new TerraformStack(app, 'aws');
  const production = new aws.ClusterNetwork(stack, 'production', {
    ...plan,
    clusterName: 'production',
    zones: ['us-east-2a', 'us-east-2b'],
    nat: 'single',
    routes: [{ destination: OFFICE, kind: 'transit-gateway', id: transitGatewayId }],
  });
  const tools = new aws.ClusterNetwork(stack, 'tools', {
    ...plan,
    clusterName: 'tools',
    zones: ['us-east-2a'],
    capacity: { nodes: 20 },
  });
  tools.peerWith(production);
  const api = new aws.InternalLB(stack, 'api', {
    network: production,
    ports: [443],
    allowPeers: true,
    endpointService: { allowedPrincipals: ['arn:aws:iam::111122223333:root'] },
  });
  new TerraformOutput(stack, 'service', { value: api.endpointServiceName });
  return stack;
}

export function addGce(app: App, natAddresses = 2): TerraformStack {
  const stack = new TerraformStack(app, 'gce');
  new GoogleProvider(stack, 'google');
  const common = { ...plan, project: 'demo-project', region: 'us-east4' };
  const east = new gce.ClusterNetwork(stack, 'east', {
    ...common,
    clusterName: 'east',
    natAddresses,
    natMaxPortsPerVm: 4096,
    natLogging: 'ERRORS_ONLY',
  });
  const batch = new gce.ClusterNetwork(stack, 'batch', { ...common, network: east, clusterName: 'batch' });
  new gce.ClusterNetwork(stack, 'west', { ...common, network: east, clusterName: 'west', region: 'us-west1' });
  new gce.ClusterNetwork(stack, 'build', { ...common, clusterName: 'build' }).peerWith(east);
  const group = 'projects/demo-project/zones/us-east4-a/instanceGroups/batch';
  new gce.InternalLB(stack, 'queue', {
    network: batch,
    kind: 'proxy',
    ports: [443],
    backends: [gce.Backend.instanceGroup(group, { portName: 'https' })],
  });
  new TerraformOutput(stack, 'egress', { value: east.natAddresses });
  return stack;
}
