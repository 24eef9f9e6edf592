// The three ways to get a network. Each reads the look-up and the lock that it needs, and has the model planned.
import { refuse } from '../../core/findings';
import { isToken, quote } from '../../core/input';
import { kopsManifestFindings } from '../../kubernetes/gce-kops';
import { ownEntry } from '../../lock/entries';
import type { LockEntry, LockIdentity } from '../../lock/entry';
import { clusterRangesOf, hiddenRanges, rangesOfPeers, reservedRanges } from '../../model/connections';
import { GCE_LIMITS } from '../../model/gce/limits';
import { planLookedUpNetwork } from '../../model/gce/looked-up-network';
import type { NetworkModel, SharedNetwork, TargetNetwork } from '../../model/gce/network';
import { checkNetworkOptions, planNetwork } from '../../model/gce/planned-network';
import { checkSettings, type Settings } from '../../model/gce/settings';
import { layoutToLock } from '../../model/gce/subnet-layout';
import { limitFindings } from '../../model/limits';
import { AddressClaim } from '../../synth/address-claim';
import { openLock } from '../../synth/app-locks';
import { locate } from '../../synth/framework';
import { lockFileOf } from '../../synth/lock-options';
import { withRange } from '../../synth/pool';
import type { Scope } from '../../synth/scope';
import { attributeOf, inOneStack } from '../emit';
import type { TerraformFramework } from '../framework';
import { fleetAround, fleetOf, sharedNetworkOf } from './fleet';
import { lookUpNetwork } from './lookup';
import { NetworkState } from './network-state';
import {
  type ClusterNetworkKopsProps,
  type ClusterNetworkLookupProps,
  type NewNetworkProps,
  KOPS_PROPS,
  KOPS_PROPS_FOR_NEW_SUBNETS,
} from './props';

/** `shared` gives the network of another cluster, if this one goes in it. */
export function ofNewSubnets(
  framework: TerraformFramework,
  scope: Scope,
  given: NewNetworkProps,
  shared?: (settings: Settings) => SharedNetwork,
): NetworkState {
  const target = targetOf(framework, scope, given, shared);
  const claim = new AddressClaim(framework, scope, identityOf(target.settings, target.networkName), given);
  const plan = (each: NewNetworkProps): NetworkModel => planNetwork(each, target, claim.history);
  const props = withRange(claim, given, plan);
  const model = plan(props);
  const state = inFleet(new NetworkState(framework, scope, props, claim, model));
  scope.node.addValidation({
    validate: () => {
      const reached = [reservedRanges(props.reserved), ...rangesOfPeers(state.model.peers ?? [])];
      state.reporter(scope)(hiddenRanges(clusterRangesOf(props), reached));
      return [];
    },
  });
  claim.take(model.layout, state.reporter(scope), {
    plan: () => ({
      ...model.layout,
      ...layoutToLock(model.layout, state.model, claim.history),
      choices: state.model.choices,
    }),
    snapshot: () => state.snapshot(),
  });
  return state;
}

export function ofExistingSubnets(
  framework: TerraformFramework,
  scope: Scope,
  props: ClusterNetworkLookupProps,
): NetworkState {
  const settings = checkSettings(props);
  const model = planLookedUpNetwork(props, settings, lookUpNetwork(framework, scope, settings, props.network, props));
  const claim = new AddressClaim(framework, scope, identityOf(settings, model.networkName), props);
  return inFleet(new NetworkState(framework, scope, props, claim, model)).guardPartsOnly();
}

export function ofKopsManifest(
  framework: TerraformFramework,
  scope: Scope,
  props: ClusterNetworkKopsProps,
): NetworkState {
  // Most synths read no manifest, and the YAML parser and the checks take long to load.
  const { loadGceManifest, withOrigin }: typeof import('../../synth/kops') = require('../../synth/kops');
  const lockedIn = (stated?: string): LockEntry | undefined => {
    const [file, project] = [lockFileOf(props), props.project ?? stated];
    const place = {
      cloud: 'gce',
      account: isToken(project) ? undefined : project,
      ...locate(framework, scope),
    } as const;
    return file === undefined ? undefined : ownEntry(file, openLock(framework, scope, file).entries, place);
  };
  const { planned, listed, given, findings, origin } = loadGceManifest(
    props,
    KOPS_PROPS,
    KOPS_PROPS_FOR_NEW_SUBNETS,
    lockedIn,
  );
  const project = (props.project ?? (listed ?? planned)!.project)!;
  const state = withOrigin(origin, () =>
    listed
      ? ofExistingSubnets(framework, scope, { ...listed, ...given, project })
      : ofNewSubnets(framework, scope, {
          ...planned!,
          ...given,
          project,
          reserved: planned!.reserved!.concat(props.reserved ?? []),
        }),
  );
  state.reporter(scope)([...findings, ...kopsManifestFindings(state.model, origin)]);
  return state;
}

function inFleet(state: NetworkState): NetworkState {
  fleetAround(state).push(state);
  state.scope.node.addValidation({
    validate: () => {
      state.reporter(state.scope)(limitFindings(GCE_LIMITS, state.model.resources));
      return [];
    },
  });
  return state;
}

function targetOf(
  framework: TerraformFramework,
  scope: Scope,
  props: NewNetworkProps,
  shared?: (settings: Settings) => SharedNetwork,
): TargetNetwork {
  const { settings, networkName, needsLookup } = checkNetworkOptions(props);
  if (shared) {
    const other = (['networkName', 'existingNetwork', 'mtu', 'routingMode', 'preflight'] as const).find(
      (key) => props[key] !== undefined,
    );
    if (other)
      refuse(
        'invalid-value',
        `${other} ${quote(props[other])} does not go with network, which names the network to use; remove it`,
      );
    const sharedNetwork = shared(settings);
    return { settings, networkName: sharedNetwork.name, sharedNetwork };
  }

  const live = needsLookup ? lookUpNetwork(framework, scope, settings, networkName, props) : undefined;
  const maker =
    props.existingNetwork &&
    fleetOf(scope, settings.hostProject, networkName).find(({ model }) => 'network' in model.resources);
  if (!maker) return { settings, networkName, live };
  // The app makes this network itself, so the subnets must wait for it.
  if (live!.mode === 'absent') return { settings, networkName, sharedNetwork: sharedNetworkOf(maker, settings) };
  const { link } = maker.model;
  const selfLink = inOneStack(framework, scope, maker.scope) && attributeOf(maker.emitted, link, 'self_link');
  return {
    settings,
    networkName,
    live,
    sharedNetwork: selfLink
      ? { name: networkName, selfLink, hasPrivateServices: false, members: [], peers: [] }
      : undefined,
  };
}

function identityOf(settings: Settings, networkName: string): Omit<LockIdentity, 'stack' | 'path'> {
  const { clusterName, project, hostProject, region, sharedVpc } = settings;
  return {
    cloud: 'gce',
    construct: 'ClusterNetwork',
    clusterName,
    account: isToken(project) ? undefined : project,
    region,
    network: sharedVpc && !isToken(hostProject) ? `${hostProject}/${networkName}` : networkName,
  };
}
