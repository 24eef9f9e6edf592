// Arguments: `ours` or `vpc`, and the number of networks. Each is in a stack of its own.
require('./usage.cjs')((outdir) => {
  const { App, Stack, aws_ec2: ec2 } = require('aws-cdk-lib');
  const zones = ['us-east-2a', 'us-east-2b', 'us-east-2c'];
  const app = new App({ outdir });
  for (let index = 0; index < Number(process.argv[3]); index++) {
    const stack = new Stack(app, `Stack${index}`);
    if (process.argv[2] === 'vpc') new ec2.Vpc(stack, 'Network', { availabilityZones: zones });
    else {
      const { ClusterNetwork } = require('cdk-cluster-network/aws');
      new ClusterNetwork(stack, 'Network', {
        clusterName: `cluster-${index}`,
        cidr: '10.0.0.0/16',
        zones,
      });
    }
  }
  const { stacks } = app.synth();
  return () => Object.values(stacks.at(-1).template.Resources).map(({ Type }) => Type);
});
