// Waivers of the in-app checks, kept on the construct that they cover.
import type { IConstruct } from 'constructs';
import { type Finding, type Waivers, withoutWaived } from '../core/findings';
import { checkKeys } from '../core/input';

const METADATA = 'cdk-cluster-network:waivers';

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
  withoutWaived([], waivers);
  scope.node.addMetadata(METADATA, waivers);
}

export function isWaived({ node: { scopes } }: IConstruct, { id }: Finding): boolean {
  return scopes.some(({ node }) =>
    node.metadata.some(({ type, data }) => type === METADATA && Object.hasOwn(data, id)),
  );
}
