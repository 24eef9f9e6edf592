// Arguments: what there are many of, and how many. Prints how many milliseconds the synth took.
const { mkdtempSync, rmSync, writeFileSync } = require('node:fs');
const { tmpdir } = require('node:os');
const { join } = require('node:path');
const { performance } = require('node:perf_hooks');

const [what, count] = [process.argv[2], Number(process.argv[3])];
const outdir = mkdtempSync(join(tmpdir(), 'growth-'));
const [project, region] = ['demo-project', 'us-east4'];
const rangeOf = (index) => `10.0.${index >> 4}.${(index & 15) * 16}/28`;
const indexes = Array.from({ length: count }, (_, index) => index);

function onGce(build) {
  const { App, TerraformStack } = require('cdktf');
  const { GoogleProvider } = require('@cdktf/provider-google/lib/provider');
  const library = require('cdk-cluster-network/gce');
  return () => {
    const app = new App({ outdir });
    const stack = new TerraformStack(app, 'stack');
    new GoogleProvider(stack, 'google');
    library.NetworkChecks.addTo(app);
    build(stack, library);
    app.synth();
  };
}

/** Each prepares what the time must not include, and returns the synth. */
const SYNTHS = {
  'load-balancers': () =>
    onGce((stack, { Backend, ClusterNetwork, InternalLB }) => {
      const tiers = [
        { name: 'private', type: 'private' },
        { name: 'pods', type: 'pods' },
      ];
      const network = new ClusterNetwork(stack, 'network', {
        clusterName: 'bench',
        lockFile: false,
        project,
        region,
        cidr: '10.0.0.0/12',
        tiers,
      });
      const group = `https://www.googleapis.com/compute/v1/projects/${project}/zones/${region}-a/instanceGroups/nodes`;
      for (const index of indexes)
        new InternalLB(stack, `api${index}`, { network, ports: [443], backends: [Backend.instanceGroup(group)] });
    }),
  'gce-subnets'() {
    const subnets = indexes.map((index) => ({
      name: `subnet-${index}`,
      region,
      network: 'shared',
      cidr: rangeOf(index),
      secondaryRanges: [],
      purpose: 'PRIVATE',
    }));
    const live = { project, name: 'shared', mode: 'custom', peerings: [], subnets };
    const contextFile = join(outdir, 'context.json');
    writeFileSync(contextFile, JSON.stringify({ version: 1, networks: { [`${project}/${region}/shared`]: live } }));
    return onGce((stack, { ClusterNetwork }) => {
      const props = {
        clusterName: 'bench',
        lockFile: false,
        project,
        region,
        cidr: '10.0.0.0/14',
        existingNetwork: 'shared',
      };
      new ClusterNetwork(stack, 'network', { ...props, contextFile, lookups: 'cached' });
    });
  },
  'aws-subnets'() {
    const { App, Stack } = require('aws-cdk-lib');
    const { ClusterNetwork } = require('cdk-cluster-network/aws');
    const env = { account: '111111111111', region: 'us-east-2' };
    const subnets = indexes.map((index) => ({
      subnetId: `subnet-${index}`,
      cidr: rangeOf(index),
      availabilityZone: `us-east-2${'abc'[index % 3]}`,
      routeTableId: `rtb-${index}`,
    }));
    const key = `vpc-provider:account=${env.account}:filter.vpc-id=vpc-1:region=${env.region}:returnAsymmetricSubnets=true`;
    const vpc = {
      vpcId: 'vpc-1',
      vpcCidrBlock: '10.0.0.0/16',
      subnetGroups: [{ name: 'Private', type: 'Private', subnets }],
    };
    return () => {
      const app = new App({ outdir, context: { [key]: vpc } });
      const network = ClusterNetwork.fromLookup(new Stack(app, 'Stack', { env }), 'Network', {
        clusterName: 'bench',
        lockFile: false,
        vpcId: 'vpc-1',
        subnetIds: subnets.map(({ subnetId }) => subnetId),
      });
      if (network.layout.subnets.length !== count) throw new Error('the look-up was not answered');
      app.synth();
    };
  },
};

const synthesize = SYNTHS[what]();
// The first run loads and warms the code.
synthesize();
const start = performance.now();
synthesize();
console.log(performance.now() - start);
rmSync(outdir, { recursive: true });
