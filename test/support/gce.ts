import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { GoogleProvider } from '@cdktf/provider-google/lib/provider';
import { App, TerraformStack } from 'cdktf';
import { Backend, ClusterNetwork } from '../../lib/gce';
import { scratch } from './scratch';

export const BASE = { clusterName: 'test', project: 'demo-project', region: 'us-east4' };
export const GROUP =
  'https://www.googleapis.com/compute/v1/projects/demo-project/zones/us-east4-a/instanceGroups/nodes';
export const backends = [Backend.instanceGroup(GROUP, { portName: 'api' })];

export function newStack(name = 'stack', app = new App({ outdir: scratch(), stackTraces: false })) {
  const stack = new TerraformStack(app, name);
  new GoogleProvider(stack, 'google', {});
  return stack;
}

export function newNetwork(props: any = {}, stack = newStack(), id = 'network') {
  return { stack, network: new ClusterNetwork(stack, id, { ...BASE, cidr: '10.0.0.0/16', lockFile: false, ...props }) };
}

/** What a stack emits. It goes through `app.synth()`, since `Testing.synth` skips validations and annotations. */
export function emitted(stack: TerraformStack) {
  const app = stack.node.root as App;
  app.synth();
  const config = JSON.parse(readFileSync(join(app.outdir, 'stacks', stack.node.id, 'cdk.tf.json'), 'utf8'));
  const all = (type) =>
    Object.entries<any>(config.resource?.[`google_compute_${type}`] ?? {}).map(
      ([id, { '//': metadata, ...fields }]) => ({ id: `google_compute_${type}.${id}`, ...fields }),
    );
  const warnings: string[] = app.manifest.stacks[stack.node.id].annotations.map(({ message }) => message);
  return {
    config,
    all,
    named: (type, name) => all(type).find((resource) => resource.name === name),
    /** A firewall rule, by its name without the hash. */
    rule: (prefix) => all('firewall').find(({ name }) => name.startsWith(prefix)),
    addresses: Object.entries<any>(config.resource ?? {}).flatMap(([type, ids]) =>
      Object.keys(ids).map((id) => `${type}.${id}`),
    ),
    ranges: Object.fromEntries(
      all('subnetwork').flatMap((subnet) => [
        [subnet.name, subnet.ip_cidr_range],
        ...(subnet.secondary_ip_range ?? []).map((range) => [range.range_name, range.ip_cidr_range]),
      ]),
    ),
    warnings,
    warning: (id) => warnings.find((text) => text.includes(`cdk-cluster-network:${id}]`)),
  };
}

export const linkOf = (resource) => `\${${resource.id}.self_link}`;
