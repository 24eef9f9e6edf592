import type { IConstruct } from 'constructs';
import { check } from '../checks/check';
import { resourceModel } from '../checks/readers';
import type { Resource } from '../checks/readers/resources';
import { type Finding, type Waivers, withoutWaived } from '../plan/findings';
import { checkKeys } from '../plan/input';

const WAIVERS = 'cdk-cluster-network:waivers';

export interface NetworkChecksOptions {
  /**
   * Findings to leave out: id → reason.
   * @default - none
   */
  readonly waivers?: Waivers;
}

export function waive(scope: IConstruct, waivers: Waivers | undefined): void {
  withoutWaived([], waivers);
  scope.node.addMetadata(WAIVERS, waivers ?? {});
}

/**
 * What to call once the app is complete. It gives the faults in `scope`, the first time.
 * `read` gives the whole app's resources, since one stack refers to another.
 */
export function checker(
  scope: IConstruct,
  options: NetworkChecksOptions,
  read: () => Resource[],
): () => [IConstruct, Finding][] {
  waive(scope, checkKeys('options', options, ['waivers']).waivers);
  let done = false;
  return () => {
    if (done) return [];
    done = true;
    const constructs = new Map(scope.node.findAll().map((construct) => [construct.node.path, construct]));
    return check([resourceModel(read())]).findings.flatMap((finding): [IConstruct, Finding][] => {
      const construct = constructs.get(finding.construct!);
      return construct && !isWaived(construct, finding) ? [[construct, finding]] : [];
    });
  };
}

function isWaived({ node: { scopes } }: IConstruct, { id }: Finding): boolean {
  return scopes.some(({ node }) => node.metadata.some(({ type, data }) => type === WAIVERS && Object.hasOwn(data, id)));
}
