// Waivers of the in-app checks, kept on the construct that they cover.
import type { IConstruct } from 'constructs';
import { checkWaivers, type Finding, type Waivers } from '../core/findings';
import { checkKeys } from '../core/input';

const METADATA = 'cdk-cluster-network:waivers';

/** The options of `NetworkChecks.addTo`. */
export interface NetworkChecksOptions {
  /**
   * Findings to leave out: id → reason.
   * @default - none
   */
  readonly waivers?: Waivers;
}

export function waiversIn(options: NetworkChecksOptions): Waivers {
  return checkKeys('options', options, ['waivers']).waivers ?? {};
}

export function waive(scope: IConstruct, waivers: Waivers): void {
  scope.node.addMetadata(METADATA, checkWaivers(waivers));
}

export function isWaived({ node: { scopes } }: IConstruct, { id }: Finding): boolean {
  return scopes.some(({ node }) =>
    node.metadata.some(({ type, data }) => type === METADATA && Object.hasOwn(data, id)),
  );
}
