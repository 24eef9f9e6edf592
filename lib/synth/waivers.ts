// Waivers of the in-app checks, kept on the construct that they cover.
import type { IConstruct } from 'constructs';
import type { Finding, Waivers } from '../core/findings';
import { checkProps } from '../core/props';
import SHAPES from './shapes.json';

const METADATA = 'cdk-cluster-network:waivers';

/** The options of `NetworkChecks.addTo`. */
export interface NetworkChecksOptions {
  /**
   * Findings to leave out: id → reason.
   * @default - none
   * @format reason @deferred
   */
  readonly waivers?: Waivers;
}

export function waive(scope: IConstruct, options: NetworkChecksOptions): void {
  const { waivers = {} } = checkProps<NetworkChecksOptions>(SHAPES.NetworkChecksOptions, options);
  scope.node.addMetadata(METADATA, waivers);
}

export function isWaived({ node: { scopes } }: IConstruct, { id }: Finding): boolean {
  return scopes.some(({ node }) =>
    node.metadata.some(({ type, data }) => type === METADATA && Object.hasOwn(data, id)),
  );
}
