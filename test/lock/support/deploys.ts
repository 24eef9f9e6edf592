// Asks whether a deploy between two whole outputs would fail. The lock is asked only about what it has stored.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { judge } from '../../../lib/judge';
import { configDeploy } from '../../../lib/judge/config-changes';
import { configOf } from '../../review/edits';
import { reviewed } from '../../review/support';
import { scratch } from '../../support/scratch';

/** A cdk.out with these templates, which may come from two synths. */
function assemblyOf(templates) {
  const folder = scratch();
  const artifacts = Object.entries(templates).map(([stack, template]) => {
    writeFileSync(join(folder, `${stack}.json`), JSON.stringify(template));
    return [stack, { type: 'aws:cloudformation:stack', properties: { templateFile: `${stack}.json` } }];
  });
  writeFileSync(
    join(folder, 'manifest.json'),
    JSON.stringify({ version: '36.0.0', artifacts: Object.fromEntries(artifacts) }),
  );
  return folder;
}

/** The findings between two outputs. `review` needs a plan from Terraform, so its judge is given the configurations. */
export function findingsBetween(before, after): { severity: string; id: string; message: string }[] {
  if (before.templates) return reviewed([before, after].map(({ templates }) => assemblyOf(templates))).findings;
  return [...judge(configDeploy(configOf(before.config), configOf(after.config)), { isStrict: true }).findings];
}

export function failuresBetween(before, after): string[] {
  return findingsBetween(before, after).flatMap(({ severity, message }) => (severity === 'error' ? message : []));
}
