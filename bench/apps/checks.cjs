// Arguments: `cdk` or `cdktf`, and `checked` to add the checks to each of 100 stacks. No stack uses our constructs.
const [, , framework, mode] = process.argv;
const STACKS = 100;

function withCdk(outdir) {
  const { App, Stack, aws_ec2: ec2, aws_elasticloadbalancingv2: elb } = require('aws-cdk-lib');
  const app = new App({ outdir });
  for (let index = 0; index < STACKS; index++) {
    const stack = new Stack(app, `Stack${index}`);
    new elb.ApplicationLoadBalancer(stack, 'Web', { vpc: new ec2.Vpc(stack, 'Vpc') });
    if (mode === 'checked') require('cdk-cluster-network/aws').NetworkChecks.addTo(stack);
  }
  app.synth();
}

function withCdktf(outdir) {
  const { App, TerraformStack } = require('cdktf');
  const { ComputeFirewall } = require('@cdktf/provider-google/lib/compute-firewall');
  const { ComputeNetwork } = require('@cdktf/provider-google/lib/compute-network');
  const { ComputeSubnetwork } = require('@cdktf/provider-google/lib/compute-subnetwork');
  const { GoogleProvider } = require('@cdktf/provider-google/lib/provider');
  const app = new App({ outdir });
  for (let index = 0; index < STACKS; index++) {
    const stack = new TerraformStack(app, `stack${index}`);
    new GoogleProvider(stack, 'google', { project: `project-${index}`, region: 'us-east4' });
    const network = new ComputeNetwork(stack, 'network', { name: 'network', autoCreateSubnetworks: false }).id;
    for (const name of ['a', 'b', 'c', 'd', 'e']) {
      const ipCidrRange = `10.0.${name.charCodeAt(0)}.0/24`;
      new ComputeSubnetwork(stack, `subnet-${name}`, { name, network, ipCidrRange });
      new ComputeFirewall(stack, `rule-${name}`, {
        name,
        network,
        sourceRanges: [ipCidrRange],
        allow: [{ protocol: 'tcp' }],
      });
    }
    if (mode === 'checked') require('cdk-cluster-network/gce').NetworkChecks.addTo(stack);
  }
  app.synth();
}

require('./usage.cjs')((outdir) => {
  (framework === 'cdk' ? withCdk : withCdktf)(outdir);
  return () => [];
});
