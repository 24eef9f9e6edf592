// The networks of an app, and what a synth has emitted for each.
import type { Placed } from '../lock/stored';
import { appState } from './app-state';
import { EmittedApp, type Maker, type Output } from './output';
import type { Scope } from './scope';

/** With or without a lock, since the resources of one network are never the app's own additions to another. */
const networksIn = appState('networks', () => new Map<Scope, () => Maker>());

export interface Reading {
  /** The names of the top-level stacks that were read. */
  readonly stacks: ReadonlySet<string>;
  /** `network` is its `ClusterNetwork`. */
  storedOf(network: Scope): Placed[];
  /** The same for the last output, where that is kept. */
  earlierOf(network: Scope): Placed[] | undefined;
}

export function registerNetwork(network: Scope, maker: () => Maker): void {
  networksIn(network).set(network, maker);
}

/** Call it only once the app is complete. */
export function readOutput(app: Scope, output: Output, earlier?: () => Output | undefined): Reading {
  const makers = new Map([...networksIn(app)].map(([network, maker]) => [network, maker()]));
  const emitted = new EmittedApp(output, [...makers.values()]);
  return {
    stacks: emitted.stacks,
    storedOf: (network) => emitted.storedOf(makers.get(network)!),
    earlierOf(network) {
      const last = earlier?.();
      return last && new EmittedApp(last, [makers.get(network)!]).storedOf(makers.get(network)!);
    },
  };
}
