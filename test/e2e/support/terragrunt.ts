import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { tool } from './run';
import { workspace } from './terraform';

/** A workspace on moto that Terragrunt runs. It generates the backend and the provider, as a team's units do. */
export function terragruntUnit(moto) {
  const launcher = [tool('terragrunt/bin/terragrunt'), 'run', '--non-interactive', '--tf-forward-stdout'];
  const unit = workspace('terraform', moto, {}, [...launcher, '--tf-path', tool('terraform/bin/terraform'), '--']);
  // Terragrunt runs `init`, which needs somewhere to install the provider from. With only this mirror it asks no registry.
  const mirror = `filesystem_mirror {\npath = "${tool('aws-provider/plugins')}"\n}`;
  writeFileSync(join(unit.cwd, 'cli.tfrc'), `provider_installation {\n${mirror}\n}`);
  const useSource = (folder) =>
    writeFileSync(
      join(unit.cwd, 'terragrunt.hcl'),
      `terraform {
  source = "./${folder}"
}

remote_state {
  backend  = "local"
  generate = { path = "backend.tf", if_exists = "overwrite_terragrunt" }
  config   = { path = "\${get_terragrunt_dir()}/unit.tfstate" }
}

generate "provider" {
  path      = "provider.tf"
  if_exists = "overwrite_terragrunt"
  contents  = <<-EOF
    provider "aws" {
      region                      = "us-east-2"
      skip_credentials_validation = true
      skip_metadata_api_check     = true
    }
  EOF
}
`,
    );
  return { ...unit, useSource };
}
