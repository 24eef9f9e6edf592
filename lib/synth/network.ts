// What a network is during a synth, on either cloud: its model so far, and the constructs that have added to it.
import { type Finding, refuse, refuseAt, type Waivers, withoutWaived } from '../core/findings';
import { quote } from '../core/input';
import { checkConstructProps, type PropRule } from '../core/props';
import type { Shape } from '../core/shape';
import type { KopsOrigin } from '../kubernetes/kops-origin';
import { NetworkLayout } from '../layout/network-layout';
import { type LayoutData, withRangesTaken } from '../layout/planner';
import { type LockIdentity, ownerOf } from '../lock/entry';
import type { Outlining } from '../lock/outline';
import type { Terms } from '../model/aws/terms';
import type { History, LockedPlan } from '../model/history';
import type { ResourceBase } from '../model/resources';
import type { Outline } from '../model/outline';
import { reportedIn } from './app-state';
import { Emitted } from './emitted';
import { type EntryPoint, type Framework, locate } from './framework';
import type { LockOptions } from './lock-options';
import { type OpenEntry, openEntry, holderOf } from './open-entry';
import type { Scope } from './scope';
import { takenByOthers } from './taken-ranges';

/** Whether a network's subnets are new, are looked up, or come from a kOps manifest. */
export type Form = 'new' | 'lookup' | 'kops';

/** A construct that the lock keeps an entry for. */
export interface Guarded {
  readonly entry: OpenEntry;
  /** Call it only once the app is complete. */
  plan(): LockedPlan;
}

interface AnyModel {
  readonly layout: LayoutData;
  readonly resources: Readonly<Record<string, ResourceBase>>;
}

export interface Network<Model = AnyModel, Made = Record<string, Scope | undefined>> {
  /** Whose constructs can be added to this network. */
  readonly entryPoint: EntryPoint;
  readonly framework: Framework;
  /** The `ClusterNetwork`. */
  readonly scope: Scope;
  readonly props: LockOptions & { readonly waivers?: Waivers };
  readonly entry: OpenEntry;
  /** Present if the network was made from a kOps manifest. */
  readonly kopsOrigin?: KopsOrigin;
  readonly emitted: Emitted<Made>;
  /** The constructs that later parts were emitted in. */
  readonly partScopes: Set<Scope>;
  /** The network itself, and then its standalone utility subnets, as far as they have a lock. */
  readonly guarded: Guarded[];
  /** The network with every part so far. No model is ever changed: each part makes a new one. */
  model: Model;
  /** Its `UtilitySubnets`, if it has one. */
  utilityScope?: Scope;
  /** On AWS, what its user calls its subnets. */
  readonly terms?: Terms;
  /** What else later synths must know under this engine. */
  rememberMore?(): Outline;
  /** The resources that came with an adoption and are the user's to make, as far as the app has them. */
  usersOwn?(): Outline;
}

/** What the functions here need of any network. */
export type AnyNetwork = Omit<Network, 'emitted'> & { readonly emitted: { find(key: string): unknown } };

/** The fields of a network that nothing has been added to. */
export function noParts<Made>(): Pick<Network<never, Made>, 'emitted' | 'partScopes' | 'guarded'> {
  return { emitted: new Emitted(), partScopes: new Set(), guarded: [] };
}

/** For a construct's `network` prop, which in plain JavaScript could be anything. */
export function requireNetwork<State extends Pick<Network, 'entryPoint'>>(
  entryPoint: EntryPoint,
  construct?: { readonly _state: State },
  name = 'network',
): State {
  if (construct?._state?.entryPoint === entryPoint) return construct._state;
  return refuseAt(
    [name],
    'missing-value',
    `${quote(construct)} must be a ClusterNetwork from cdk-cluster-network/${entryPoint}`,
  );
}

/** For `UtilitySubnets` and `InternalLB`: the network that the construct is added to, and its checked props. */
export function joinNetwork<State extends AnyNetwork, Props extends { readonly waivers?: Waivers }>(
  entryPoint: EntryPoint,
  construct: Scope,
  given: Props & { readonly network: { readonly _state: State } },
  { shape, rules, isSubclass }: { shape: Shape; rules: readonly PropRule<never>[]; isSubclass: boolean },
): [State, Props] {
  const network = requireNetwork(entryPoint, given?.network);
  const [props, warnings] = checkConstructProps(shape, given, rules, isSubclass);
  report(network, construct, warnings, props.waivers);
  return [network, props];
}

/** Ranges that other constructs have taken since the network was planned are no longer free in this. */
export function currentLayout({ model, entry, props }: AnyNetwork): NetworkLayout {
  return NetworkLayout.of(withRangesTaken(model.layout, takenByOthers(entry)), props.waivers);
}

/** Annotates a construct of the network, which follows the network's waivers as well as its own. */
export function report(network: AnyNetwork, scope: Scope, findings: readonly Finding[], waivers?: Waivers): void {
  for (const { id } of findings) reportedIn(scope).add(`${scope.node.path} ${id}`);
  const place = (finding: Finding): Finding =>
    (scope === network.scope && network.kopsOrigin?.place(finding)) || finding;
  for (const finding of withoutWaived(findings, { ...network.props.waivers, ...waivers }))
    network.framework.annotate(scope, place(finding));
}

/** For findings that later constructs can change. */
export function reportWhenComplete(network: AnyNetwork, findings: () => readonly Finding[]): void {
  network.framework.addValidation(network.scope, () => {
    report(network, network.scope, findings());
    return [];
  });
}

/** A network has at most one `UtilitySubnets`. `tiers` names the tiers that make one, for the message. */
export function setUtilityScope(network: AnyNetwork, scope: Scope, tiers: string): void {
  const { utilityScope: other } = network;
  if (other) {
    const fault = `${network.scope.node.path} has utility subnets already, at ${other.node.path}`;
    refuse(
      'duplicate',
      fault,
      `use those, which a construct has as network.utilitySubnets, or give the network tiers without ${tiers}`,
    );
  }
  network.utilityScope = scope;
  network.partScopes.add(scope);
}

/** The entry of a `UtilitySubnets` that stands alone. It shares the network's lock file unless it names its own. */
export function openUtilityEntry(
  { framework, props, entry }: AnyNetwork,
  scope: Scope,
  { lockFile = props.lockFile, frozenLock = props.frozenLock }: LockOptions,
  environment: Pick<LockIdentity, 'account' | 'region'> = {},
): OpenEntry {
  const identity = { ...entry.identity, ...environment, construct: 'UtilitySubnets' } as const;
  return openEntry(framework, scope, identity, { lockFile, frozenLock }, entry);
}

/** The history of the whole network, which has that of its load balancers. */
export function wholeHistory({ guarded, entry }: AnyNetwork): History {
  return (holderOf(guarded.map((each) => each.entry)) ?? entry).history;
}

export function outlining(network: AnyNetwork): Outlining {
  const ownerAt = (key: string): Scope => ownerConstruct(network, network.emitted.find(key) as Scope | undefined);
  return {
    ownerOf: (key) => ownerName(network, ownerAt(key)),
    nameToken(token, key) {
      const resolved = network.framework.resolve(ownerAt(key), token);
      return typeof resolved === 'string' ? resolved : `\${${JSON.stringify(resolved).replaceAll('"', '')}}`;
    },
  };
}

/** The `owner` of a resource that has this construct. */
export function ownerName(network: AnyNetwork, construct: Scope): string {
  return ownerOf(locate(network.framework, ownerConstruct(network, construct)));
}

/** What is adopted from an `ec2.Vpc` stays at its old path, outside the network's construct. */
function ownerConstruct({ scope: own, partScopes }: AnyNetwork, construct = own): Scope {
  return construct.node.scopes.findLast((scope) => scope === own || partScopes.has(scope)) ?? own;
}
