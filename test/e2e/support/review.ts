import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { reviewed } from '../../review/support';
import { saved } from '../../support/cli';
import { ok } from './run';

/** Plans with some variables, and reviews that. The cloud has not changed since the apply, so nothing is refreshed. */
export async function reviewedPlan(terraform, variables = {}, ...flags) {
  writeFileSync(join(terraform.cwd, 'terraform.tfvars.json'), JSON.stringify(variables));
  await ok(terraform.exec('plan', '-refresh=false', '-out=plan', ...flags));
  const plan = saved(await ok(terraform.exec('show', '-json', 'plan')), 'plan.json');
  return { ...reviewed([plan]), plan };
}
