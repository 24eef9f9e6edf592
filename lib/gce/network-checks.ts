import type { IConstruct } from 'constructs';
import { addChecks } from '../cdktf/checks';
import type { Waivers } from '../core/findings';
import { type NetworkChecksOptions, waive } from '../synth/waivers';
import { checkFramework } from './cdktf';

/** Finds network faults at synth, in any resources, and reports each on the construct at fault. */
export class NetworkChecks {
  /** Checks an app, a stack or any other construct, including whatever is added to it later. */
  public static addTo(scope: IConstruct, options: NetworkChecksOptions = {}): void {
    addChecks(checkFramework(scope, 'NetworkChecks'), scope, options);
  }

  /** Leaves out some findings on a construct and on everything in it: id → reason. */
  public static waive(scope: IConstruct, waivers: Waivers): void {
    waive(scope, { waivers });
  }

  private constructor() {}
}
