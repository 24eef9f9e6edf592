import type { IConstruct } from 'constructs';
import { check } from '../checks/check';
import { resourceInventory } from '../checks/readers';
import type { Resource } from '../checks/readers/resources';
import { RULES } from '../checks/rules';
import type { Finding } from '../core/findings';
import { isWaived } from './waivers';

/** The faults of the constructs in `scope` that are not waived. `resources` may have others that those refer to. */
export function faultsIn(scope: IConstruct, resources: readonly Resource[]): [IConstruct, Finding][] {
  const constructs = new Map(scope.node.findAll().map((construct) => [construct.node.path, construct]));
  return check([resourceInventory(resources)], RULES).findings.flatMap((finding): [IConstruct, Finding][] => {
    const construct = constructs.get(finding.construct!);
    return construct && !isWaived(construct, finding) ? [[construct, finding]] : [];
  });
}
