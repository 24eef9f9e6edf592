// PLACE says where the network is, and NAT is the prop that the test edits.
import { App, aws_s3 as s3, NestedStack, pipelines, Stack, Stage } from 'aws-cdk-lib';
import { ClusterNetwork } from 'cdk-cluster-network/aws';

const app = new App();
const env = { account: '123456789012', region: 'us-east-2' };

function addNetwork(stack) {
  const zones = ['us-east-2a', 'us-east-2b'];
  new ClusterNetwork(stack, 'Network', {
    clusterName: 'shop',
    cidr: '10.0.0.0/16',
    zones,
    nat: process.env.NAT as any,
  });
}

const PLACES = {
  stack: () => addNetwork(new Stack(app, 'Shop', { env })),
  stage: () => addNetwork(new Stack(new Stage(app, 'Prod', { env }), 'Shop')),
  'nested stack': () => addNetwork(new NestedStack(new Stack(app, 'Shop', { env }), 'Nested')),
  pipeline() {
    const stack = new Stack(app, 'Pipeline', { env });
    const stage = new Stage(stack, 'Prod', { env });
    addNetwork(new Stack(stage, 'Shop'));
    const input = pipelines.CodePipelineSource.s3(s3.Bucket.fromBucketName(stack, 'Source', 'source'), 'app.zip');
    const synth = new pipelines.ShellStep('Synth', { input, commands: ['npx cdk synth'] });
    new pipelines.CodePipeline(stack, 'Pipeline', { synth }).addStage(stage);
  },
};
PLACES[process.env.PLACE!]();
