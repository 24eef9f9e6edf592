// Tells the formats apart, and reads each into an input for the rules.
import { refuse } from '../../core/findings';
import { parseIfJson } from '../../core/json';
import { fieldsOf, type Source } from '../../core/source';
import { type Field, parseYaml } from '../../core/yaml';
import { kopsObjects, readClusters } from '../../kubernetes/kops/manifest';
import { fixedInput, type Input } from '../scenarios';
import { eksctlInventory, isClusterConfig } from './eksctl';
import { shownInput, type Stacks, stacksInput } from './inputs';
import { kopsInventory } from './kops';
import { familiesOf } from './nested-stacks';
import { isTemplate, type Template } from './template';
import { isConfig } from './terraform-config';
import { isShown } from './terraform-show';

export interface Files {
  /** Each template with its nested stacks, and each Terraform configuration. */
  readonly stacks: Stacks[];
  readonly inputs: Input[];
  /** What the user should know of files that were not found. */
  readonly notes: string[];
}

/**
 * kOps files are read together, since a Cluster and its groups may be in several. `open` reads a nested stack's
 * template, and returns undefined if there is no such file.
 */
export function readFiles(sources: readonly Source[], open?: (file: string) => Source | undefined): Files {
  const kops: Field[] = [];
  const templates: Template[] = [];
  const stacks: Stacks[] = [];
  const others: Input[] = [];
  for (const source of sources) {
    const { file, text } = source;
    if (file.endsWith('.tf')) refuseFormat(file);
    const { json, yaml, bodies } = parse(source);
    if (bodies.length > 0) bodies.forEach((body) => templates.push({ file, body }));
    else if (isShown(json)) others.push(shownInput(file, json));
    else if (isConfig(json)) stacks.push({ configs: [{ file, body: json }] });
    else {
      const documents = yaml ?? (/kops|eksctl/.test(text) ? parseYaml(source) : []);
      const [objects, configs] = [kopsObjects(documents), documents.filter(isClusterConfig)];
      if (objects.length + configs.length === 0) refuseFormat(file);
      objects.forEach((object) => kops.push(object));
      configs.forEach((config) => others.push(fixedInput(eksctlInventory(config))));
    }
  }
  const load = (file: string): Template | undefined => {
    const source = open?.(file);
    const body = source && parse(source).bodies.at(0);
    return body && { file, body };
  };
  const { families, notes } = familiesOf(templates, load);
  const all = [...families.map((family) => ({ templates: family })), ...stacks];
  const files = [...new Set(kops.map(({ file }) => file))].map((file) => ({ file }));
  const clusters = kops.length > 0 ? readClusters(kops, files, { nameIsOptional: true }) : [];
  return {
    notes,
    stacks: all,
    inputs: [...all.map(stacksInput), ...others, ...clusters.map((each) => fixedInput(kopsInventory(each)))],
  };
}

function parse(source: Source): { json: unknown; yaml?: Field[]; bodies: Template['body'][] } {
  const json = parseIfJson(source);
  // This is what `aws cloudformation get-template` prints. It has a template in YAML as one text.
  const { TemplateBody: deployed } = fieldsOf(json);
  if (typeof deployed === 'string') return parse({ file: `${source.file} (TemplateBody)`, text: deployed });
  if (isTemplate(deployed)) return { json, bodies: [deployed] };
  const yaml = json === undefined ? parseYaml(source) : undefined;
  return { json, yaml, bodies: (yaml?.map(({ value }) => value) ?? [json]).filter(isTemplate) };
}

function refuseFormat(file: string): never {
  return refuse(
    'unknown-format',
    `${file} is in no known format`,
    'give a CloudFormation template, a cdk.out or cdktf.out folder, a cdk.tf.json, ' +
      'a kOps manifest, or an eksctl ClusterConfig. For Terraform, give the output of `terraform show -json` for a plan or a state',
  );
}
