// A cdk.out or cdktf.out folder. Its manifest says which files to read, since those of removed stacks stay in the folder.
import { dirname, join } from 'node:path';
import { refuse } from '../../core/findings';
import { fieldsOf, type Source } from '../../core/source';
import type { Inventory } from '../inventory';
import { parseJson, resourceInventory } from '.';
import { readTemplates, type Template } from './cloudformation';
import { type Config, readConfigs } from './terraform-config';

type Load = (file: string) => Record<string, unknown>;

const STAGE_LIMIT = 32;

export function readAssembly(manifestFile: string, read: (file: string) => Source): Inventory {
  const { configs, templates } = stacksOfAssembly(manifestFile, read);
  return resourceInventory([...readConfigs(configs), ...readTemplates(templates)]);
}

/** `withPaths` also reads which construct made each resource, for templates that do not say. */
export function stacksOfAssembly(
  manifestFile: string,
  read: (file: string) => Source,
  withPaths = false,
): { configs: Config[]; templates: Template[] } {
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
  return { configs, templates: templatesOf(manifestFile, artifacts, load, withPaths) };
}

function templatesOf(manifestFile: string, artifacts: unknown, load: Load, withPaths: boolean, depth = 0): Template[] {
  if (depth > STAGE_LIMIT)
    refuse('limit', `${manifestFile} is more than ${STAGE_LIMIT} stages deep; synthesize it again`);
  const beside = (name: unknown): string => join(dirname(manifestFile), String(name));
  const template = (name: unknown): Template => ({ file: beside(name), body: load(beside(name)) });

  return Object.entries(fieldsOf(artifacts)).flatMap(([id, artifact]) => {
    const { type, environment, properties, metadata, additionalMetadataFile } = fieldsOf(artifact);
    const { templateFile, stackName = id, directoryName, file } = fieldsOf(properties);
    switch (type) {
      case 'aws:cloudformation:stack':
        return {
          ...template(templateFile),
          stackName: String(stackName),
          environment: String(environment),
          constructPaths: withPaths
            ? pathsIn(additionalMetadataFile ? load(beside(additionalMetadataFile)) : fieldsOf(metadata))
            : undefined,
        };
      case 'cdk:cloud-assembly': {
        const stage = join(beside(directoryName), 'manifest.json');
        return templatesOf(stage, load(stage).artifacts, load, withPaths, depth + 1);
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

/** Logical ID → path. */
function pathsIn(metadata: Record<string, unknown>): Map<string, string> {
  return new Map(
    Object.entries(metadata).flatMap(([path, entries]) =>
      [entries]
        .flat()
        .map(fieldsOf)
        .flatMap(({ type, data }) => (type === 'aws:cdk:logicalId' ? [[String(data), path.slice(1)] as const] : [])),
    ),
  );
}
