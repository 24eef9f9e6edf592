// A cdk.out or cdktf.out folder. Its manifest says which files to read, since those of removed stacks stay in the folder.
import { dirname, join } from 'node:path';
import { refuse } from '../../core/findings';
import { parseIfJson } from '../../core/json';
import { fieldsOf, type Source } from '../../core/source';
import { isWithin, NESTED_STACK, type Template } from './template';
import type { Config } from './terraform-config';

type Load = (file: string) => Record<string, unknown>;

const STAGE_LIMIT = 32;

/** `withPaths` also reads which construct made each resource, for templates that do not say. */
export function stacksOfAssembly(
  manifestFile: string,
  read: (file: string) => Source,
  withPaths = false,
): { configs: Config[]; templates: Template[] } {
  const load: Load = (file) => fieldsOf(parseIfJson(read(file)));
  const { stacks, artifacts } = load(manifestFile);
  if (stacks === undefined && artifacts === undefined) {
    refuse(
      'unknown-format',
      `${manifestFile} is not the manifest of a cdk.out or cdktf.out folder`,
      'give such a folder',
    );
  }
  const configs = Object.entries(fieldsOf(stacks)).map(([stackName, stack]) => {
    const file = join(dirname(manifestFile), String(fieldsOf(stack).synthesizedStackPath));
    if (!file.endsWith('.json')) refuse('unknown-format', `${file} is not JSON`, 'synthesize without --hcl');
    return { file, stackName, body: load(file) };
  });
  return { configs, templates: templatesOf(manifestFile, artifacts, load, withPaths) };
}

function templatesOf(manifestFile: string, artifacts: unknown, load: Load, withPaths: boolean, depth = 0): Template[] {
  if (depth > STAGE_LIMIT)
    refuse('limit', `${manifestFile} is more than ${STAGE_LIMIT} stages deep`, 'synthesize it again');
  const beside = (name: unknown): string => join(dirname(manifestFile), String(name));
  const template = (name: unknown): Template => ({ file: beside(name), body: load(beside(name)) });

  const all = Object.entries(fieldsOf(artifacts)).map(([id, artifact]) => ({ id, fields: fieldsOf(artifact) }));

  // A parent's `TemplateURL` has the hash of the nested template's asset.
  const assets = new Map(
    all
      .filter(({ fields }) => fields.type === 'cdk:asset-manifest')
      .flatMap(({ fields }) => Object.entries(fieldsOf(load(beside(fieldsOf(fields.properties).file)).files)))
      .map(([hash, asset]) => [hash, String(fieldsOf(fieldsOf(asset).source).path)] as const)
      .filter(([, path]) => path.endsWith('.nested.template.json')),
  );
  const withNested = (parent: Template): Template[] => [
    parent,
    ...Object.entries(fieldsOf(parent.body.Resources)).flatMap(([logicalId, definition]) => {
      const { Type: type, Properties: properties } = fieldsOf(definition);
      if (type !== NESTED_STACK) return [];
      const [hash = ''] = /[0-9a-f]{64}/.exec(JSON.stringify(fieldsOf(properties).TemplateURL ?? '')) ?? [];
      if (!assets.has(hash) || isWithin(parent, beside(assets.get(hash)))) return [];
      const { environment } = parent;
      return withNested({ ...template(assets.get(hash)), environment, parent: { template: parent, logicalId } });
    }),
  ];

  return all.flatMap(({ id, fields: { type, environment, properties, metadata, additionalMetadataFile } }) => {
    const { templateFile, stackName = id, directoryName } = fieldsOf(properties);
    if (type === 'cdk:cloud-assembly') {
      const stage = join(beside(directoryName), 'manifest.json');
      return templatesOf(stage, load(stage).artifacts, load, withPaths, depth + 1);
    }
    if (type !== 'aws:cloudformation:stack') return [];
    return withNested({
      ...template(templateFile),
      stackName: String(stackName),
      environment: String(environment),
      constructPaths: withPaths
        ? pathsIn(additionalMetadataFile ? load(beside(additionalMetadataFile)) : fieldsOf(metadata))
        : undefined,
    });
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
