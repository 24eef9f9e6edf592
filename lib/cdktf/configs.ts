// A stack's configuration, in the form of Terraform's JSON.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { App, TerraformStack } from 'cdktf';
import type { Config } from '../checks/readers/terraform-config';

export function configOf(stack: TerraformStack): Config {
  return { file: stack.node.path, stackName: stack.node.path, body: stack.toTerraform() };
}

/** Once the app has synthesized, reading the file is much faster than resolving the stack again. HCL cannot be read. */
export function writtenConfig(app: App, stack: TerraformStack): Config {
  const file = join(app.outdir, app.manifest.forStack(stack).synthesizedStackPath);
  if (!file.endsWith('.json')) return configOf(stack);
  return { file: stack.node.path, stackName: stack.node.path, body: JSON.parse(readFileSync(file, 'utf8')) };
}
