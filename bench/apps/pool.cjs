// Synthesizes some networks from one pool, each in a stack of its own, and prints how many milliseconds that took.
const { mkdtempSync, rmSync } = require('node:fs');
const { tmpdir } = require('node:os');
const { join } = require('node:path');
const { performance } = require('node:perf_hooks');
const { App, TerraformStack } = require('cdktf');
const { ClusterNetwork } = require('cdk-cluster-network/aws-terraform');

const [count, lockFile] = process.argv.slice(2);
const outdir = mkdtempSync(join(tmpdir(), 'pool-'));
const start = performance.now();
const app = new App({ outdir, stackTraces: false });
for (let index = 0; index < count; index++) {
  new ClusterNetwork(new TerraformStack(app, `stack${index}`), 'network', {
    clusterName: `cluster${index}`,
    pool: { cidr: '10.0.0.0/8', prefixLength: 20 },
    zones: ['us-east-2a'],
    lockFile,
  });
}
app.synth();
console.log(performance.now() - start);
rmSync(outdir, { recursive: true });
