import type { Finding } from '../core/findings';
import type { LayoutData } from '../layout/planner';
import type { HeldBlock, PlanContext } from '../layout/spec';
import type { LayoutRecord } from '../layout/types';
import type { Adopted } from './adoption';
import { type ChoiceRecord, Choices } from './choices';
import type { Outline } from './outline';

/** What the lock records of one construct's plan. */
export interface LockedPlan extends LayoutRecord {
  readonly choices: ChoiceRecord;
}

/** What was decided before this plan: by the construct's earlier synths, and by the other constructs in its network. */
export interface History extends Pick<PlanContext, 'howToReplace' | 'howToRename' | 'howToFree'> {
  /** False with `lockFile: false`. */
  readonly hasLock?: boolean;
  /** The last plan. Absent without a lock, and in the first synth. */
  readonly locked?: LockedPlan;
  /** What the lock remembers of the whole network, which is taken to be what is deployed. lock/outline.ts lists the fields. */
  readonly deployed?: Outline;
  /** Present if something else made the network. */
  readonly adopted?: Adopted;
  /** The ranges that other constructs have. */
  readonly taken: readonly HeldBlock[];
}

/** Starts the choices of a plan. */
export function choicesAfter({ locked }: Partial<History> = {}): Choices {
  return new Choices(locked?.choices);
}

/** The planner warns of a subnet that it removes. Where the lock has that subnet, the judge stops the synth instead. */
export function layoutFindings({ findings }: LayoutData, { locked }: History): Finding[] {
  return findings.filter(({ id }) => !locked || id !== 'subnet-removed');
}
