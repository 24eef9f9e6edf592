// Arguments: `cdk`, `cdktf` or `ours`, and `checked` to add the checks to each of 100 stacks. Only `ours` uses our constructs.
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

/** Returns the CPU time that loading the libraries took, which is left out. */
function withOurs(outdir) {
  const { App, Stack } = require('aws-cdk-lib');
  const { ClusterNetwork, NetworkChecks } = require('cdk-cluster-network/aws');
  const synthesize = (count) => {
    const app = new App({ outdir });
    for (let index = 0; index < count; index++) {
      const stack = new Stack(app, `Stack${index}`);
      const zones = ['us-east-2a', 'us-east-2b', 'us-east-2c'];
      new ClusterNetwork(stack, 'Network', {
        clusterName: `cluster-${index}`,
        cidr: '10.0.0.0/16',
        zones,
        lockFile: false,
      });
      if (mode === 'checked') NetworkChecks.addTo(stack);
    }
    app.synth();
  };
  synthesize(1);
  const { user, system } = process.cpuUsage();
  synthesize(STACKS);
  return (user + system) / 1000;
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
  const startUp = { cdk: withCdk, cdktf: withCdktf, ours: withOurs }[framework](outdir);
  return Object.assign(() => [], { startUp });
});
