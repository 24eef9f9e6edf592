// The networks of a repository under the CDK, under cdktf, and as modules. Each network has a stack of its name.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { App, aws_ec2 as ec2, CfnResource, Stack } from 'aws-cdk-lib';
import * as onAws from '../../lib/aws';
import * as onGce from '../../lib/gce';
import { cli } from './cli';
import * as gce from './gce';
import { LOCK, type Synth } from './repository';
import { scratch } from './scratch';

/** `apart` adds a load balancer in another stack, and `importer` a stack that uses the first private subnet. */
export const underCdk: Synth = (networks, folder) => {
  const app = new App({ outdir: scratch(), analyticsReporting: false, stackTraces: false, treeMetadata: false });
  for (const [name, all] of Object.entries(networks)) {
    const { id = 'network', stack = name, env, gone, apart, importer, loadBalancers = {}, ...props } = all;
    const scope = new Stack(app, name, { stackName: stack, env });
    if (gone) continue;
    const network = new onAws.ClusterNetwork(scope, id, { clusterName: name, lockFile: join(folder, LOCK), ...props });
    for (const [key, options] of Object.entries<any>(loadBalancers))
      new onAws.InternalLB(scope, key, { network, ...options });
    if (apart) new onAws.InternalLB(new Stack(app, 'apart'), 'api', { network, ports: [443] });
    if (importer) {
      const { subnetIds } = network.vpc.selectSubnets({ subnetType: ec2.SubnetType.PRIVATE_WITH_EGRESS });
      const properties = { SubnetId: subnetIds.at(-1) };
      new CfnResource(new Stack(app, 'importer'), 'Interface', { type: 'AWS::EC2::NetworkInterface', properties });
    }
  }
  return { output: app.synth().stacks[0].template };
};

export const underCdktf: Synth = (networks, folder) => {
  let app;
  for (const [name, all] of Object.entries(networks)) {
    const { id = 'network', stack = name, gone, apart, loadBalancers = {}, ...props } = all;
    const scope = gce.newStack(stack, app);
    app = scope.node.root;
    if (gone) continue;
    const { network } = gce.newNetwork({ clusterName: name, lockFile: join(folder, LOCK), ...props }, scope, id);
    for (const [key, options] of Object.entries<any>(loadBalancers))
      new onGce.InternalLB(scope, key, { network, backends: gce.backends, ...options });
    if (apart)
      new onGce.InternalLB(gce.newStack('apart', app), 'api', { network, backends: gce.backends, ports: [443] });
  }
  app.synth();
  return {};
};

/** Each module is written to a new folder, so that only the lock says what is deployed. */
export const asModules: Synth = (networks, folder) => {
  const outputs = Object.entries(networks).map(([name, props]) => {
    const [file, out] = [scratch('network.yaml'), scratch()];
    writeFileSync(file, JSON.stringify({ stack: name, clusterName: name, ...props }));
    const { status, err } = cli('terraform', ['-f', file, '--out', out, '--lock', join(folder, LOCK)]);
    if (status !== 0) throw new Error(err);
    return JSON.parse(readFileSync(join(out, 'main.tf.json'), 'utf8'));
  });
  return { output: outputs[0] };
};
