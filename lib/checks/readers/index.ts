// Tells the formats apart, and reads each into a model.
import { kopsObjects, readClusters } from '../../kubernetes/kops/manifest';
import { type Field, parseYaml } from '../../kubernetes/yaml';
import { refuse } from '../../plan/findings';
import type { Source } from '../../plan/source';
import { type Model, modelOf } from '../model';
import { isTemplate, readTemplates } from './cloudformation';
import { kopsModel } from './kops';
import { OPAQUE, type Resource, Resources } from './resources';
import { awsModel } from './aws';
import { googleModel } from './google';
import { isConfig, readConfigs } from './terraform-config';
import { isShown, readShown } from './terraform-show';

export function resourceModel(all: readonly Resource[]): Model {
  const resources = new Resources(all);
  return modelOf(awsModel(resources), googleModel(resources), { opaque: resources.ofType(OPAQUE) });
}

/** A model for each file. kOps files are read together, since a Cluster and its groups may be in several. */
export function readFiles(sources: readonly Source[]): Model[] {
  const kops: Field[] = [];
  const models = sources.flatMap((source) => {
    const { file } = source;
    const json = parseJson(source);
    const yaml = json === undefined ? parseYaml(source) : undefined;
    const documents = yaml?.map(({ value }) => value) ?? [json];
    const templates = documents.filter(isTemplate);
    if (templates.length > 0) return templates.map((body) => resourceModel(readTemplates([{ file, body }])));
    if (isShown(json)) return resourceModel(readShown(file, json));
    if (isConfig(json)) return resourceModel(readConfigs([{ file, body: json }]));

    const objects = source.text.includes('kops') ? kopsObjects(yaml ?? parseYaml(source)) : [];
    if (objects.length === 0) {
      refuse(
        'unknown-format',
        `${file} is in no known format; give a CloudFormation template, a cdk.out or cdktf.out folder, a cdk.tf.json, ` +
          'the output of `terraform show -json`, or a kOps manifest',
      );
    }
    objects.forEach((object) => kops.push(object));
    return [];
  });
  const files = [...new Set(kops.map(({ file }) => file))].map((file) => ({ file }));
  return [...models, ...(kops.length > 0 ? readClusters(kops, files).map(kopsModel) : [])];
}

/** Undefined if the text is not JSON, and so may be YAML. */
export function parseJson({ file, text }: Source): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    if (!file.endsWith('.json')) return undefined;
    return refuse(
      'invalid-json',
      `${file} is not valid JSON: ${(error as Error).message}; synthesize or export it again`,
    );
  }
}
