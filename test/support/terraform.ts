import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { App, TerraformProvider, TerraformResource, TerraformStack } from 'cdktf';
import { stringify } from 'yaml';
import { ClusterNetwork } from '../../lib/aws-terraform';
import { A, B } from './aws';
import { cli } from './cli';
import * as gce from './gce';
import { scratch } from './scratch';

export const BASE = { clusterName: 'test', cidr: '10.0.0.0/16', zones: [A, B] };

export function newStack(name = 'stack', app = new App({ outdir: scratch(), stackTraces: false })) {
  return new TerraformStack(app, name);
}

export function newNetwork(props: any = {}, stack = newStack(), id = 'network') {
  return { stack, network: new ClusterNetwork(stack, id, { ...BASE, lockFile: scratch('lock.json'), ...props }) };
}

/** As much of the bindings' `AwsProvider` as we read. */
export class Provider extends TerraformProvider {
  constructor(
    scope,
    public readonly region,
    private readonly name?,
  ) {
    super(scope, `aws-${name}`, { terraformResourceType: 'aws', terraformGeneratorMetadata: { providerName: 'aws' } });
  }
  public override get alias() {
    return this.name;
  }
  public override set alias(_) {}
}

export function resource(scope, type, values, id = type) {
  const made = new TerraformResource(scope, id, { terraformResourceType: type });
  Object.entries(values).forEach(([name, value]) => made.addOverride(name, value));
  return made;
}

/** The resources of a configuration by address, without cdktf's metadata. */
export function resourcesOf(config): Record<string, any> {
  return Object.fromEntries(
    Object.entries<any>(config.resource ?? {}).flatMap(([type, named]) =>
      Object.entries<any>(named).map(([name, { '//': metadata, ...fields }]) => [`${type}.${name}`, fields]),
    ),
  );
}

/** An expression such as `${aws_subnet.network_private-us-east-2a_subnet_1A2B3C4D.id}`, as `private-us-east-2a`. */
export const nameOf = (text) => /_([a-z]+-[a-z]+\d?-[a-z0-9-]+)_/.exec(text)?.[1] ?? text;

function reader(config) {
  const resources = resourcesOf(config);
  const all = (type) =>
    Object.entries(resources).flatMap(([address, fields]) =>
      address.startsWith(`aws_${type}.`) ? { address, ...fields } : [],
    );
  return { config, resources, all };
}

export function emitted(stack) {
  const { config, warnings, warning } = gce.emitted(stack);
  return { ...reader(config), warnings, warning };
}

/** Runs `cluster-network terraform` on some props, or on text. */
export function writeModule(content, { file = scratch('network.yaml'), flags = [] as string[] } = {}) {
  writeFileSync(file, typeof content === 'string' || Buffer.isBuffer(content) ? content : stringify(content));
  const out = join(dirname(file), 'out', 'main.tf.json');
  const result = cli('terraform', ['-f', file, '--out', dirname(out), ...flags]);
  const text = existsSync(out) ? readFileSync(out, 'utf8') : undefined;
  return {
    ...result,
    ...reader(JSON.parse(text ?? '{}')),
    text,
    file,
    module: out,
    err: result.err.replaceAll(`${dirname(file)}/`, ''),
  };
}
