import type { Finding } from '../core/findings';
import type { LayoutData } from '../layout/planner';
import type { HeldBlock, PlanContext } from '../layout/spec';
import type { LayoutRecord } from '../layout/types';
import type { Adopted } from './adoption';
import { SUBNET_LOSS } from './change-rules';
import { type ChoiceRecord, Choices } from './choices';
import type { Snapshot } from './snapshot';

/** What the lock records of one construct's plan. */
export interface LockedPlan extends LayoutRecord {
  readonly choices: ChoiceRecord;
}

/** What was decided before this plan: by the construct's earlier synths, and by the other constructs in its network. */
export interface History extends Pick<PlanContext, 'acceptedRanges' | 'howToReplace' | 'howToFree'> {
  /** The last plan. Absent without a lock, and in the first synth. */
  readonly locked?: LockedPlan;
  /** The choices that edits have changed since the user last accepted them. They come first, so that an undo is exact. */
  readonly choicesBefore?: ChoiceRecord;
  /** What may be deployed: the network before the edits that are not accepted yet, if there are any, and then the last model. */
  readonly snapshots?: readonly Snapshot[];
  /** Present if something else made the network. */
  readonly adopted?: Adopted;
  /** The ranges that other constructs have. */
  readonly taken: readonly HeldBlock[];
}

/** Starts the choices of a plan. */
export function choicesAfter({ locked, choicesBefore }: Partial<History> = {}): Choices {
  return new Choices([choicesBefore ?? {}, locked?.choices ?? {}]);
}

/** The planner warns of a removal only once. Under a lock the change rules do, until the user accepts it. */
export function layoutFindings({ findings }: LayoutData, { locked }: History): Finding[] {
  return findings.filter(({ id }) => !locked || id !== SUBNET_LOSS.id);
}
