// Runs the check rules inside an app, and finds the construct that each finding is about.
import type { IConstruct } from 'constructs';
import { check } from '../checks/check';
import { resourceInventory } from '../checks/readers';
import { readTemplates, type Template } from '../checks/readers/cloudformation';
import type { Resource } from '../checks/readers/resources';
import { type Config, readConfigs } from '../checks/readers/terraform-config';
import { RULES } from '../checks/rules';
import type { Finding } from '../core/findings';
import { isWaived } from './waivers';

export { isRelevant } from '../checks/readers/cloudformation';

export interface Fault {
  readonly construct: IConstruct;
  readonly finding: Finding;
}

export function faultsInTemplates(scope: IConstruct, templates: readonly Template[]): Fault[] {
  return faultsIn(scope, readTemplates(templates));
}

export function faultsInConfigs(scope: IConstruct, configs: readonly Config[]): Fault[] {
  return faultsIn(scope, readConfigs(configs));
}

/** The faults inside `scope` that are not waived. `resources` may include some outside it, which those refer to. */
function faultsIn(scope: IConstruct, resources: readonly Resource[]): Fault[] {
  const constructs = new Map(scope.node.findAll().map((construct) => [construct.node.path, construct]));
  return check([resourceInventory(resources)], RULES).findings.flatMap((finding) => {
    const construct = constructs.get(finding.construct!);
    return construct && !isWaived(construct, finding) ? { construct, finding } : [];
  });
}
