// Runs the check rules inside an app, and finds the construct that each finding is about.
import type { IConstruct } from 'constructs';
import { check } from '../checks/check';
import { type Stacks, stacksInput } from '../checks/readers/inputs';
import { RULES } from '../checks/rules';
import type { Finding } from '../core/findings';
import { isWaived } from './waivers';

export { isRelevant } from '../checks/readers/cloudformation';

export interface Fault {
  readonly construct: IConstruct;
  readonly finding: Finding;
}

/** The faults that are not waived, in the app that `root` is the root of. */
export function faultsIn(root: IConstruct, stacks: Stacks): Fault[] {
  return check([stacksInput(stacks)], RULES).findings.flatMap((finding) => {
    const construct = finding.construct
      ?.split('/')
      .reduce((scope: IConstruct | undefined, id) => scope?.node.tryFindChild(id), root);
    return construct && !isWaived(construct, finding) ? { construct, finding } : [];
  });
}
