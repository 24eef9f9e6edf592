// The three ways to get a network. Each reads the look-up and the lock that it needs, and has the model planned.
import { isToken } from '../../core/input';
import { manifestFindings } from '../../kubernetes/gce-kops';
import type { LockIdentity } from '../../lock/entry';
import { planLookedUpNetwork } from '../../model/gce/looked-up-network';
import { checkNetworkOptions, planNetwork } from '../../model/gce/planned-network';
import { checkSettings, type Settings } from '../../model/gce/settings';
import { layoutToLock } from '../../model/gce/subnet-layout';
import { AddressClaim } from '../../synth/address-claim';
import type { Scope } from '../../synth/scope';
import type { TerraformFramework } from '../framework';
import { lookUpNetwork } from './lookup';
import { NetworkState } from './network-state';
import {
  type ClusterNetworkKopsProps,
  type ClusterNetworkLookupProps,
  type ClusterNetworkProps,
  KOPS_PROPS,
  KOPS_PROPS_FOR_NEW_SUBNETS,
} from './props';

export function ofNewSubnets(framework: TerraformFramework, scope: Scope, props: ClusterNetworkProps): NetworkState {
  const { settings, networkName, needsLookup } = checkNetworkOptions(props);
  const live = needsLookup ? lookUpNetwork(framework, scope, settings, networkName, props) : undefined;
  const claim = new AddressClaim(framework, scope, identityOf(settings, networkName), props);
  const model = planNetwork(props, { settings, networkName, live }, claim.history);
  const state = new NetworkState(framework, scope, props, claim, model);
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
  return new NetworkState(framework, scope, props, claim, model).guardPartsOnly();
}

export function ofKopsManifest(
  framework: TerraformFramework,
  scope: Scope,
  props: ClusterNetworkKopsProps,
): NetworkState {
  // Most synths read no manifest, and the YAML parser and the checks take long to load.
  const { loadGceManifest, withOrigin }: typeof import('../../synth/kops') = require('../../synth/kops');
  const { planned, listed, given, findings, origin } = loadGceManifest(props, KOPS_PROPS, KOPS_PROPS_FOR_NEW_SUBNETS);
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
  state.reporter(scope)([...findings, ...manifestFindings(state.model, origin)]);
  return state;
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
