// The three ways to get a network. Each reads the look-up and the lock that it needs, and has the model planned.
import type { Construct } from 'constructs';
import { isToken } from '../core/input';
import { manifestFindings } from '../kubernetes/gce-kops';
import type { LockIdentity } from '../lock/entry';
import { planLookedUpNetwork } from '../model/gce/looked-up-network';
import { checkNetworkOptions, planNetwork } from '../model/gce/planned-network';
import { checkSettings, type Settings } from '../model/gce/settings';
import { layoutToLock } from '../model/gce/subnet-layout';
import { AddressClaim } from '../synth/address-claim';
import { CDKTF } from './cdktf';
import { lookUpNetwork } from './lookup';
import { NetworkState } from './network-state';
import {
  type ClusterNetworkKopsProps,
  type ClusterNetworkLookupProps,
  type ClusterNetworkProps,
  KOPS_PROPS,
  KOPS_PROPS_FOR_NEW_SUBNETS,
} from './props';

/** Plans the network of a `ClusterNetwork`, which is passed as `scope`. */
export type NetworkSource = (scope: Construct) => NetworkState;

export function ofNewSubnets(props: ClusterNetworkProps): NetworkSource {
  return (scope) => {
    const { settings, networkName, needsLookup } = checkNetworkOptions(props);
    const live = needsLookup ? lookUpNetwork(scope, settings, networkName, props) : undefined;
    const claim = new AddressClaim(CDKTF, scope, identityOf(settings, networkName), props);
    const model = planNetwork(props, { settings, networkName, live }, claim.history);
    const state = new NetworkState(scope, props, claim, model);
    claim.take(model.layout, state.reporter(scope), {
      plan: () => ({
        ...model.layout,
        ...layoutToLock(model.layout, state.model, claim.history),
        choices: state.model.choices,
      }),
      snapshot: () => state.snapshot(),
    });
    return state;
  };
}

export function ofExistingSubnets(props: ClusterNetworkLookupProps): NetworkSource {
  return (scope) => {
    const settings = checkSettings(props);
    const model = planLookedUpNetwork(props, settings, lookUpNetwork(scope, settings, props.network, props));
    const claim = new AddressClaim(CDKTF, scope, identityOf(settings, model.networkName), props);
    return new NetworkState(scope, props, claim, model).guardPartsOnly();
  };
}

export function ofKopsManifest(props: ClusterNetworkKopsProps): NetworkSource {
  // Most synths read no manifest, and the YAML parser and the checks take long to load.
  const { loadGceManifest, withOrigin }: typeof import('../synth/kops') = require('../synth/kops');
  const { planned, listed, given, findings, origin } = loadGceManifest(props, KOPS_PROPS, KOPS_PROPS_FOR_NEW_SUBNETS);
  const project = (props.project ?? (listed ?? planned)!.project)!;
  const source = listed
    ? ofExistingSubnets({ ...listed, ...given, project })
    : ofNewSubnets({ ...planned!, ...given, project, reserved: planned!.reserved!.concat(props.reserved ?? []) });
  return (scope) => {
    const state = withOrigin(origin, () => source(scope));
    state.reporter(scope)([...findings, ...manifestFindings(state.model, origin)]);
    return state;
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
