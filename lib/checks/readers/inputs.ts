// Files that have been parsed, as inputs for the rules.
import { countValues } from '../../core/source';
import { awsReach } from '../../reach/aws';
import { OPAQUE, type Resource } from '../../resources/resource';
import { Resources } from '../../resources/resources';
import { type Inventory, inventoryOf } from '../inventory';
import type { Input } from '../scenarios';
import { awsInventory } from './aws';
import { readTemplates } from './cloudformation';
import { googleInventory } from './google';
import { withoutSecrets } from './plan-secrets';
import type { Template } from './template';
import { type Config, readConfigs } from './terraform-config';
import { readShown } from './terraform-show';

/** Stacks that may refer to each other. */
export interface Stacks {
  readonly templates?: readonly Template[];
  readonly configs?: readonly Config[];
}

export function resourceInventory(written: readonly Resource[]): Inventory {
  const resources = new Resources(written);
  const reach = awsReach({ resources, other: new Resources([]) });
  return inventoryOf(awsInventory(resources, reach), googleInventory(resources), {
    stacks: [{ resources, awsSubnets: reach.subnets }],
    opaque: resources.ofType(OPAQUE),
    conditional: written.flatMap(({ at, made }) => (made ? { at, ...made } : [])),
  });
}

export function stacksInput({ templates = [], configs = [] }: Stacks): Input {
  return {
    read: (reading) => resourceInventory([...readConfigs(configs, reading), ...readTemplates(templates, reading)]),
    size: () => [...templates, ...configs].reduce((sum, { body }) => sum + countValues(body), 0),
  };
}

export function shownInput(file: string, shown: Record<string, unknown>): Input {
  return {
    read: (reading) => resourceInventory(withoutSecrets(readShown(file, shown, reading), shown)),
    size: () => countValues(shown),
  };
}
