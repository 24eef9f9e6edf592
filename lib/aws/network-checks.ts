import type { IConstruct } from 'constructs';
import type { Waivers } from '../core/findings';
import { type NetworkChecksOptions, waive, waiversIn } from '../synth/waivers';

/** Finds network faults at synth, in any resources, and reports each on the construct at fault. */
export class NetworkChecks {
  /** Checks an app, a stack or any other construct, with whatever is added to it later. */
  public static addTo(scope: IConstruct, options: NetworkChecksOptions = {}): void {
    waive(scope, waiversIn(options));
    const { checkAtSynth }: typeof import('./check-at-synth') = require('./check-at-synth');
    checkAtSynth(scope);
  }

  /** Leaves out some findings on a construct and what is in it: id → reason. */
  public static waive(scope: IConstruct, waivers: Waivers): void {
    waive(scope, waivers);
  }

  private constructor() {}
}
