// An app for either framework. PLACE says where its network is, and NAT is the prop that the test edits.
const { PLACE, NAT: nat } = process.env;
const props = { clusterName: 'shop', cidr: '10.0.0.0/16', nat };

if (PLACE === 'cdktf') {
  const { GoogleProvider } = require('@cdktf/provider-google/lib/provider');
  const { ClusterNetwork } = require('cdk-cluster-network/gce');
  const { App, TerraformStack } = require('cdktf');
  const app = new App();
  const stack = new TerraformStack(app, 'shop');
  new GoogleProvider(stack, 'google', {});
  new ClusterNetwork(stack, 'network', { ...props, project: 'demo-project', region: 'us-east4' });
  app.synth();
} else {
  const { App, aws_s3: s3, NestedStack, pipelines, Stack, Stage } = require('aws-cdk-lib');
  const { ClusterNetwork } = require('cdk-cluster-network/aws');
  const app = new App();
  const env = { account: '123456789012', region: 'us-east-2' };
  const places = {
    stack: () => new Stack(app, 'Shop', { env }),
    stage: () => new Stack(new Stage(app, 'Prod', { env }), 'Shop'),
    nested: () => new NestedStack(new Stack(app, 'Shop', { env }), 'Nested'),
    pipeline: () => new Stack(new Stage(new Stack(app, 'Pipeline', { env }), 'Prod', { env }), 'Shop'),
  };
  const stack = places[PLACE]();
  new ClusterNetwork(stack, 'Network', { ...props, zones: ['us-east-2a', 'us-east-2b'] });
  if (PLACE === 'pipeline') {
    const stage = Stage.of(stack);
    const input = pipelines.CodePipelineSource.s3(
      s3.Bucket.fromBucketName(stage.node.scope, 'Source', 'source'),
      'app.zip',
    );
    const synth = new pipelines.ShellStep('Synth', { input, commands: ['npx cdk synth'] });
    new pipelines.CodePipeline(stage.node.scope, 'Pipeline', { synth }).addStage(stage);
  }
}
