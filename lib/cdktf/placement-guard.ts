// Judges what the app puts in a network, such as a cluster, a database or a route, with no `NetworkChecks`.
import type { IConstruct } from 'constructs';
import type { Config } from '../checks/readers/terraform-config';
import type { Finding } from '../core/findings';
import { appState, PerSynth } from '../synth/app-state';
import { withId } from '../synth/framework';
import { type AnyNetwork, report } from '../synth/network';
import type { Element } from '../terraform/framework';
import { configOf } from './configs';
import type { Library } from './library';
import { stacksIn } from './stack-validation';

/**
 * Makes the guard for one cloud. `types` is only a quick filter, which spares most synths from reading any stack.
 * `judge` is given all the networks together, so that the stacks are read once, and returns the findings of each.
 */
export function placementGuard<Network extends AnyNetwork & { readonly emitted: { keys(): string[] } }>(
  cloud: string,
  types: RegExp,
  judge: (configs: Config[], networks: readonly Network[]) => (readonly Finding[])[],
): (library: Library, scope: IConstruct, network: Network) => void {
  const networksInApp = appState(`guarded-${cloud}-networks`, (): Network[] => []);
  const findingsInApp = appState(`${cloud}-placement-findings`, () => new PerSynth<(readonly Finding[])[]>());

  const judgeAll = (library: Library, root: IConstruct): (readonly Finding[])[] => {
    const networks = networksInApp(root);
    const own = new Set<unknown>(networks.flatMap(({ emitted }) => emitted.keys().map((key) => emitted.find(key))));
    const elements = root.node.findAll() as unknown as Element[];
    const isNeeded = elements.some((each) => types.test(each.terraformResourceType) && !own.has(each));
    return isNeeded ? judge(stacksIn(library, root).map(configOf), networks) : [];
  };

  return (library, scope, network) => {
    const index = networksInApp(scope).push(network) - 1;
    scope.node.addValidation({
      validate() {
        const findings = findingsInApp(scope).get(scope, () => judgeAll(library, scope.node.root))[index] ?? [];
        report(
          network,
          scope,
          findings.filter(({ severity }) => severity === 'warning'),
        );
        return findings.filter(({ severity }) => severity === 'error').map(withId);
      },
    });
  };
}
