// A cdk.out or cdktf.out folder. Its manifest says which files to read, since those of removed stacks stay in the folder.
import { dirname, join } from 'node:path';
import { refuse } from '../../core/findings';
import { fieldsOf, type Source } from '../../core/source';
import type { Inventory } from '../inventory';
import { parseJson, resourceInventory } from '.';
import { readTemplates, type Template } from './cloudformation';
import { readConfigs } from './terraform-config';

type Load = (file: string) => Record<string, unknown>;

const STAGE_LIMIT = 32;

export function readAssembly(manifestFile: string, read: (file: string) => Source): Inventory {
  const load: Load = (file) => fieldsOf(parseJson(read(file)));
  const { stacks, artifacts } = load(manifestFile);
  if (stacks === undefined && artifacts === undefined) {
    refuse(
      'unknown-format',
      `${manifestFile} is not the manifest of a cdk.out or cdktf.out folder; give such a folder`,
    );
  }
  const configs = Object.entries(fieldsOf(stacks)).map(([stackName, stack]) => {
    const file = join(dirname(manifestFile), String(fieldsOf(stack).synthesizedStackPath));
    if (!file.endsWith('.json')) refuse('unknown-format', `${file} is not JSON; synthesize without --hcl`);
    return { file, stackName, body: load(file) };
  });
  return resourceInventory([...readConfigs(configs), ...readTemplates(templatesOf(manifestFile, artifacts, load))]);
}

function templatesOf(manifestFile: string, artifacts: unknown, load: Load, depth = 0): Template[] {
  if (depth > STAGE_LIMIT)
    refuse('limit', `${manifestFile} is more than ${STAGE_LIMIT} stages deep; synthesize it again`);
  const beside = (name: unknown): string => join(dirname(manifestFile), String(name));
  const template = (name: unknown): Template => ({ file: beside(name), body: load(beside(name)) });

  return Object.entries(fieldsOf(artifacts)).flatMap(([id, artifact]) => {
    const { type, environment, properties } = fieldsOf(artifact);
    const { templateFile, stackName = id, directoryName, file } = fieldsOf(properties);
    switch (type) {
      case 'aws:cloudformation:stack':
        return { ...template(templateFile), stackName: String(stackName), environment: String(environment) };
      case 'cdk:cloud-assembly': {
        const stage = join(beside(directoryName), 'manifest.json');
        return templatesOf(stage, load(stage).artifacts, load, depth + 1);
      }
      case 'cdk:asset-manifest':
        return Object.values(fieldsOf(load(beside(file)).files))
          .map((asset) => String(fieldsOf(fieldsOf(asset).source).path))
          .filter((path) => path.endsWith('.nested.template.json'))
          .map(template);
      default:
        return [];
    }
  });
}
