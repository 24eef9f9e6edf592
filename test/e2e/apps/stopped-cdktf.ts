// NAT is the prop that the test edits.
import { GoogleProvider } from '@cdktf/provider-google/lib/provider';
import { ClusterNetwork } from 'cdk-cluster-network/gce';
import { App, TerraformStack } from 'cdktf';

const app = new App();
const stack = new TerraformStack(app, 'shop');
new GoogleProvider(stack, 'google', {});
new ClusterNetwork(stack, 'network', {
  clusterName: 'shop',
  project: 'demo-project',
  region: 'us-east4',
  cidr: '10.0.0.0/16',
  nat: process.env.NAT as any,
});
app.synth();
