import { TerraformStack } from 'cdktf';
import type { IConstruct } from 'constructs';
import { readConfig } from '../checks/readers/terraform-config';
import type { Waivers } from '../plan/findings';
import { checker, type NetworkChecksOptions, waive } from '../synth/network-checks';
import { CDKTF } from './cdktf';

/** Finds network faults at synth, in any resources, and reports each on the construct at fault. */
export class NetworkChecks {
  /** Checks an app, a stack or any other construct, with whatever is added to it later. */
  public static addTo(scope: IConstruct, options: NetworkChecksOptions = {}): void {
    const app = scope.node.root as IConstruct & { synth(): void };
    const stacks = (): TerraformStack[] => app.node.findAll().filter(TerraformStack.isStack);
    const faults = checker(scope, options, () =>
      stacks().flatMap((stack) => readConfig(stack.node.path, stack.toTerraform())),
    );

    // cdktf collects a stack's annotations before it validates the app, and stacks do not inherit the app's aspects.
    const { synth } = app;
    app.synth = () => {
      stacks()[0]?.node.addValidation({
        validate: () => {
          faults().forEach(([construct, finding]) => CDKTF.annotate(construct, finding));
          return [];
        },
      });
      synth.call(app);
    };
  }

  /** Leaves out some findings on a construct and what is in it: id → reason. */
  public static waive(scope: IConstruct, waivers: Waivers): void {
    waive(scope, waivers);
  }

  private constructor() {}
}
