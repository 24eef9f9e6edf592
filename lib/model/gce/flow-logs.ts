import { refuse } from '../../core/findings';
import { checkChoice, checkKeys, checkText, quote } from '../../core/input';

const INTERVALS = [
  'INTERVAL_5_SEC',
  'INTERVAL_30_SEC',
  'INTERVAL_1_MIN',
  'INTERVAL_5_MIN',
  'INTERVAL_10_MIN',
  'INTERVAL_15_MIN',
] as const;
const METADATA = ['INCLUDE_ALL_METADATA', 'EXCLUDE_ALL_METADATA'] as const;

/** What a subnet's flow logs record. */
export interface FlowLogOptions {
  /**
   * The share of flows to log, from 0 to 1.
   * @default 0.5
   */
  readonly flowSampling?: number;
  /**
   * The time over which the packets of one connection are summed into one entry.
   * @default 'INTERVAL_5_SEC'
   */
  readonly aggregationInterval?: (typeof INTERVALS)[number];
  /**
   * Whether entries name the VMs and networks at each end.
   * @default 'INCLUDE_ALL_METADATA'
   */
  readonly metadata?: (typeof METADATA)[number];
  /**
   * A CEL expression that chooses the flows to log.
   * @default - all flows
   */
  readonly filterExpr?: string;
}

export function checkFlowLogs(value: boolean | FlowLogOptions = false): FlowLogOptions | undefined {
  if (value === false) return undefined;
  const options = checkKeys('flowLogs', value === true ? {} : value, [
    'flowSampling',
    'aggregationInterval',
    'metadata',
    'filterExpr',
  ]);
  const { flowSampling = 0.5, aggregationInterval = INTERVALS[0], metadata = METADATA[0], filterExpr } = options;
  if (!(typeof flowSampling === 'number' && flowSampling >= 0 && flowSampling <= 1)) {
    refuse('invalid-value', `flowLogs.flowSampling ${quote(flowSampling)} must be a number from 0 to 1`);
  }
  if (filterExpr !== undefined) {
    const rule = 'a CEL expression with no ${ or %{, which Terraform would evaluate';
    checkText('flowLogs.filterExpr', filterExpr, {
      pattern: /^(?!.*[$%]\{).+$/s,
      rule,
      example: 'connection.dest_port == 443',
    });
  }
  return {
    flowSampling,
    aggregationInterval: checkChoice('flowLogs.aggregationInterval', aggregationInterval, INTERVALS),
    metadata: checkChoice('flowLogs.metadata', metadata, METADATA),
    filterExpr,
  };
}
