import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { workspace } from './terraform';

/** A workspace on moto. Its provider is in an override file, which Terraform merges into a root module's own. */
export function awsWorkspace(engine, moto, { region = 'us-east-2', rootHasProvider = false } = {}) {
  const terraform = workspace(engine, moto);
  const aws = {
    region,
    skip_credentials_validation: true,
    skip_metadata_api_check: true,
  };
  writeFileSync(
    join(terraform.cwd, rootHasProvider ? 'moto_override.tf.json' : 'moto.tf.json'),
    JSON.stringify({ provider: { aws } }),
  );
  return terraform;
}

/** A root module that calls the one in ./network, and has all of its outputs as `network`. */
export function rootOf(variables = {}) {
  const values = Object.entries(variables).map(([name, value]) => `  ${name} = ${JSON.stringify(value)}\n`);
  return `module "network" {\n  source = "./network"\n${values.join('')}}\noutput "network" {\n  value = module.network\n}\n`;
}
