// Plans against a state that a test has written. Starting a provider costs more than planning, so one plan holds many cases.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ok } from './run';

/** The resource changes of a plan. The cloud is not read, so `resources` is all that Terraform knows of it. */
export async function planAgainst(terraform, resources: object[]): Promise<any[]> {
  const state = { version: 4, serial: 1, lineage: 'test', resources };
  writeFileSync(join(terraform.cwd, 'terraform.tfstate'), JSON.stringify(state));
  await ok(terraform.exec('plan', '-refresh=false', '-out=plan'));
  const { resource_changes: changes, planned_values: planned } = JSON.parse(
    await ok(terraform.exec('show', '-json', 'plan')),
  );
  const versions = new Map(planned.root_module.resources?.map((each) => [each.address, each.schema_version]));
  return changes
    .filter(({ mode }) => mode === 'managed')
    .map((change) => ({ ...change, schemaVersion: versions.get(change.address) }));
}
