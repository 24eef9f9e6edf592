// Arguments: what there are many of, and how many. It locks them, and prints the milliseconds of CPU that a synth takes
// to judge an edit of every network, and to stop for it.
const { mkdtempSync, rmSync } = require('node:fs');
const { tmpdir } = require('node:os');
const { join } = require('node:path');

const [what, count] = [process.argv[2], Number(process.argv[3])];
const outdir = mkdtempSync(join(tmpdir(), 'judged-'));
const common = { lockFile: join(outdir, 'network.lock.json'), frozenLock: false, cidr: '10.0.0.0/16' };
const times = (kind, otherwise) => Array.from({ length: what === kind ? count : otherwise }, (_, index) => index);

function onAws(nat) {
  const { App, Stack } = require('aws-cdk-lib');
  const { ClusterNetwork, InternalLB } = require('cdk-cluster-network/aws');
  const app = new App({ outdir });
  const zones = times('zones', 3).map((index) => `use2-az${index + 1}`);
  for (const index of times('networks', 1)) {
    const stack = new Stack(app, `Stack${index}`);
    const network = new ClusterNetwork(stack, 'Network', { ...common, clusterName: `bench${index}`, zones, nat });
    for (const each of times('aws-load-balancers', 0)) new InternalLB(stack, `Api${each}`, { network, ports: [443] });
  }
  app.synth();
}

function onGce(nat) {
  const { App, TerraformStack } = require('cdktf');
  const { GoogleProvider } = require('@cdktf/provider-google/lib/provider');
  const { Backend, ClusterNetwork, InternalLB } = require('cdk-cluster-network/gce');
  const app = new App({ outdir });
  const stack = new TerraformStack(app, 'stack');
  new GoogleProvider(stack, 'google');
  const place = { project: 'demo-project', region: 'us-east4' };
  const network = new ClusterNetwork(stack, 'network', { ...common, ...place, clusterName: 'bench', nat });
  const backends = [Backend.instanceGroup('projects/demo-project/zones/us-east4-a/instanceGroups/nodes')];
  for (const each of times(what)) new InternalLB(stack, `api${each}`, { network, ports: [443], backends });
  app.synth();
}

const synthesize = what === 'gce-load-balancers' ? onGce : onAws;
function stop() {
  try {
    synthesize('none');
  } catch (error) {
    if (error.id === 'nat-removed') return;
    throw error;
  }
  throw new Error('the edit did not stop the synth');
}

synthesize();
// The first stop loads and warms the judge.
stop();
const start = process.cpuUsage();
stop();
const { user, system } = process.cpuUsage(start);
console.log((user + system) / 1000);
rmSync(outdir, { recursive: true });
