import type { HeldBlock, PlanContext } from '../layout/spec';
import type { LayoutRecord } from '../layout/types';
import type { ChoiceRecord } from './choices';

/** What the lock records of one construct. */
export interface LockedPlan extends LayoutRecord {
  readonly choices: ChoiceRecord;
}

/** What was decided before this plan: by the construct's last synth, and by the other constructs in its network. */
export interface History extends Pick<PlanContext, 'howToReplace' | 'howToFree'> {
  /** Absent without a lock, and in the first synth. */
  readonly locked?: LockedPlan;
  /** The ranges that other constructs have. */
  readonly taken: readonly HeldBlock[];
}
