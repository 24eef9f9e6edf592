// Runs the check rules inside an app, and finds the construct that each finding is about.
import type { IConstruct } from 'constructs';
import { check } from '../checks/check';
import { type Stacks, stacksInput } from '../checks/readers/inputs';
import { RULES } from '../checks/rules';
import type { Finding } from '../core/findings';
import { reportedIn } from './app-state';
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
    return construct && !isWaived(construct, finding) && !isReported(construct, finding) ? { construct, finding } : [];
  });
}

/** Some rules repeat a warning that our own constructs give, in their own terms and under their own waivers. */
function isReported(construct: IConstruct, { id, severity }: Finding): boolean {
  const reported = reportedIn(construct);
  return severity === 'warning' && construct.node.scopes.some(({ node }) => reported.has(`${node.path} ${id}`));
}
