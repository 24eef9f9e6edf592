// Tells the formats apart, and reads each into an inventory.
import { refuse } from '../../core/findings';
import { countValues, type Source } from '../../core/source';
import { type Field, parseYaml } from '../../core/yaml';
import { kopsObjects, readClusters } from '../../kubernetes/kops/manifest';
import { type Inventory, inventoryOf } from '../inventory';
import { awsInventory } from './aws';
import { isTemplate, readTemplates } from './cloudformation';
import { googleInventory } from './google';
import { kopsInventory } from './kops';
import { OPAQUE, type Resource, Resources } from './resources';
import { isConfig, readConfigs } from './terraform-config';
import { isShown, readShown } from './terraform-show';

export function resourceInventory(all: readonly Resource[]): Inventory {
  const resources = new Resources(all);
  return inventoryOf(awsInventory(resources), googleInventory(resources), { opaque: resources.ofType(OPAQUE) });
}

/** An inventory for each file. kOps files are read together, since a Cluster and its groups may be in several. */
export function readFiles(sources: readonly Source[]): Inventory[] {
  const kops: Field[] = [];
  const inventories = sources.flatMap((source) => {
    const { file } = source;
    const json = parseJson(source);
    const yaml = json === undefined ? parseYaml(source) : undefined;
    const documents = yaml?.map(({ value }) => value) ?? [json];
    const templates = documents.filter(isTemplate);
    if (templates.length > 0) return templates.map((body) => resourceInventory(readTemplates([{ file, body }])));
    if (isShown(json)) return resourceInventory(readShown(file, json));
    if (isConfig(json)) return resourceInventory(readConfigs([{ file, body: json }]));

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
  return [...inventories, ...(kops.length > 0 ? readClusters(kops, files).map(kopsInventory) : [])];
}

/** Undefined if the text is not JSON, and so may be YAML. */
export function parseJson({ file, text }: Source): unknown {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    if (!file.endsWith('.json')) return undefined;
    return refuse(
      'invalid-json',
      `${file} is not valid JSON: ${(error as Error).message}; synthesize or export it again`,
    );
  }
  countValues(file, value);
  return value;
}
