/** What a subnet's flow logs record. */
export interface FlowLogOptions {
  /**
   * The share of flows to log, from 0 to 1.
   * @default 0.5
   * @format decimal @minimum 0 @maximum 1
   */
  readonly flowSampling?: number;
  /**
   * The time over which the packets of one connection are summed into one entry.
   * @default 'INTERVAL_5_SEC'
   */
  readonly aggregationInterval?:
    'INTERVAL_5_SEC' | 'INTERVAL_30_SEC' | 'INTERVAL_1_MIN' | 'INTERVAL_5_MIN' | 'INTERVAL_10_MIN' | 'INTERVAL_15_MIN';
  /**
   * Whether entries name the VMs and networks at each end.
   * @default 'INCLUDE_ALL_METADATA'
   */
  readonly metadata?: 'INCLUDE_ALL_METADATA' | 'EXCLUDE_ALL_METADATA';
  /**
   * A CEL expression that chooses the flows to log.
   * @default - all flows
   * @format cel-expression
   */
  readonly filterExpr?: string;
}

export function fullFlowLogs(wanted?: boolean | FlowLogOptions): FlowLogOptions | undefined {
  if (!wanted) return undefined;
  return {
    flowSampling: 0.5,
    aggregationInterval: 'INTERVAL_5_SEC',
    metadata: 'INCLUDE_ALL_METADATA',
    ...(wanted !== true && wanted),
  };
}
