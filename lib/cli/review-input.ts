// Tells apart what `review` is given, and says what to give in place of what it cannot use.
import type { Parameters } from '../checks/assumptions';
import { readFiles } from '../checks/readers';
import { stacksOfAssembly } from '../checks/readers/assembly';
import { checkParameters } from '../checks/readers/parameters';
import { readPlan } from '../checks/readers/plan-deploy';
import { isShown } from '../checks/readers/terraform-show';
import { placing, refuse, worded } from '../core/findings';
import { parseIfJson } from '../core/json';
import { fieldsOf } from '../core/source';
import type { Deploy } from '../judge/deploy';
import { deployBetween, type Version } from '../review/versions';
import { usageError } from './command';
import { fileOf, isManifest } from './folders';
import type { Files } from './inspection';

const MAKE_A_PLAN =
  'run `terraform plan -out plan.out`, then `terraform show -json plan.out > plan.json`, and give plan.json';
const FORMS = `Give two templates, or two cdk.out folders. For Terraform, ${MAKE_A_PLAN}`;
/** A saved plan is a zip file, and `terraform plan -json` prints a log, so neither can be read. */
const UNREADABLE = ['unknown-format', 'invalid-json', 'invalid-yaml', 'unreadable-file'];

type Given = { readonly path: string } & (
  | { readonly kind: 'a Terraform plan'; readonly plan: Record<string, unknown> }
  | {
      readonly kind: 'a template' | 'a cdk.out folder';
      readonly templates: Version['templates'];
    }
);

/** `parameters` are for both versions, unless `oldParameters` has another value. */
export function readDeploy(
  paths: readonly string[],
  files: Files,
  parameters: Parameters,
  oldParameters: Parameters,
): { deploy: Deploy; notes: string[] } {
  const [old, next] = paths.map((path) => identify(path, files));
  if (!next) {
    if (!('plan' in old))
      refuse(
        'unknown-format',
        `${old.path} is ${old.kind}, with nothing to compare it to`,
        'give the old version, and then the new one',
      );
    if (parameters.size + oldParameters.size > 0)
      usageError('a plan has its values already, so give its variables to terraform plan, and no parameter here');
    return { deploy: readPlan(old.path, old.plan), notes: [] };
  }
  if ('plan' in old || 'plan' in next || (old.kind === 'a cdk.out folder' && next.kind === 'a template')) {
    const fix =
      'give one plan alone, which has both versions; or two templates; or two cdk.out folders; or a deployed template and then a cdk.out folder';
    return refuse('unknown-format', `${old.path} is ${old.kind}, and ${next.path} is ${next.kind}`, fix);
  }
  checkParameters(parameters, [next, old]);
  checkParameters(oldParameters, [old]);
  return deployBetween(
    { ...old, isApp: old.kind === 'a cdk.out folder', parameters: new Map([...parameters, ...oldParameters]) },
    { ...next, isApp: next.kind === 'a cdk.out folder', parameters },
  );
}

function identify(path: string, files: Files): Given {
  const file = fileOf(path);
  if (isManifest(file)) {
    const { templates, configs } = stacksOfAssembly(file, files.read, true);
    if (configs.length > 0)
      refuse(
        'unknown-format',
        `${path} has Terraform's configuration, which says nothing of what is deployed`,
        `in a stack's folder, ${MAKE_A_PLAN}`,
      );
    return { path, kind: 'a cdk.out folder', templates };
  }
  const given = placing(
    (finding) =>
      UNREADABLE.includes(finding.id) && !finding.line
        ? worded({
            ...finding,
            fix: [finding.id !== 'unknown-format' && finding.fix, FORMS].filter(Boolean).join('. '),
          })
        : finding,
    () => readGiven(file, files),
  );
  return 'kind' in given ? given : refuse('unknown-format', `${given.path} is ${given.what}`, given.fix);
}

function readGiven(file: string, files: Files): Given | { path: string; what: string; fix: string } {
  const source = files.read(file);
  const path = source.file;
  const json = parseIfJson(source);
  if (isShown(json) && json.planned_values) return { path, kind: 'a Terraform plan', plan: json };
  if (isShown(json) || 'lineage' in fieldsOf(json))
    return { path, what: 'a Terraform state, which has no changes in it', fix: MAKE_A_PLAN };
  if ('networks' in fieldsOf(json) && 'version' in fieldsOf(json))
    return { path, what: 'a lock file', fix: 'compare two of those with `cluster-network lock diff OLD NEW`' };
  const { stacks } = readFiles([source], files.readIfThere);
  const templates = stacks[0]?.templates;
  return templates ? { path, kind: 'a template', templates } : { path, what: 'no template and no plan', fix: FORMS };
}
