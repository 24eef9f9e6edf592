// The three ways to get a network. Each reads the look-ups and the lock that it needs, and has the model planned.
import { cx_api, FeatureFlags } from 'aws-cdk-lib';
import type { Construct } from 'constructs';
import { checkClusterName } from '../core/input';
import { isZoneId } from '../core/zones';
import type { LockIdentity } from '../lock/entry';
import { checkListed } from '../model/aws/listed-subnets';
import { planLookedUpNetwork, planPendingNetwork, statedZones } from '../model/aws/looked-up-network';
import type { NetworkModel } from '../model/aws/network';
import type { CommonNetworkOptions } from '../model/aws/options';
import { checkNetworkOptions, planNetwork, zonesArePending } from '../model/aws/planned-network';
import { checkTags } from '../model/aws/tags';
import { textOf } from '../model/resources';
import { AddressClaim } from '../synth/address-claim';
import { locate } from '../synth/framework';
import { CDK, environmentOf, lockEnvironmentOf } from './cdk';
import { lookUpVpc, lookUpVpcOf } from './lookup';
import { NetworkState, siteOf } from './network-state';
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
    checkNetworkOptions(props, environmentOf(scope).region);
    const { zones, vpcId } = props;
    const live = vpcId === undefined ? undefined : lookUpVpc(scope, vpcId, isZoneId(zones[0]));
    if (zonesArePending(props) || (vpcId !== undefined && !live))
      return withoutSubnetsOfItsOwn(scope, props, planPendingNetwork(props));

    const { stack, path } = locate(CDK, scope);
    const identity = { ...identityOf(props, live?.id ?? `${stack}/${path}`), ...lockEnvironmentOf(scope, zones) };
    const claim = new AddressClaim(CDK, scope, identity, props);
    const restrictsDefaultGroups = FeatureFlags.of(scope).isEnabled(cx_api.EC2_RESTRICT_DEFAULT_SECURITY_GROUP);
    const model = planNetwork(props, { ...siteOf(scope, claim, live), restrictsDefaultGroups });
    const state = new NetworkState(scope, props, claim, model);
    claim.take(model.layout, state.reporter(scope), {
      plan: () => ({ ...model.layout, choices: state.model.choices }),
      snapshot: () => state.snapshot(),
    });
    return state;
  };
}

export function ofExistingSubnets(props: ClusterNetworkLookupProps & Partial<ClusterNetworkProps>): NetworkSource {
  return (scope) => {
    checkClusterName(props?.clusterName);
    checkTags(props.tags);
    checkListed(props);
    const vpcId = props.vpcId ?? lookUpVpcOf(scope, props.subnetIds);
    const live = vpcId === undefined ? undefined : lookUpVpc(scope, vpcId, statedZones(props).some(isZoneId));
    return withoutSubnetsOfItsOwn(scope, props, planLookedUpNetwork(props, live));
  };
}

export function ofKopsManifest(props: ClusterNetworkKopsProps): NetworkSource {
  // Most synths read no manifest, and the YAML parser and the checks take long to load.
  const { loadAwsManifest, withOrigin }: typeof import('../synth/kops') = require('../synth/kops');
  const { planned, listed, given, findings, origin } = loadAwsManifest(props, KOPS_PROPS, KOPS_PROPS_FOR_NEW_SUBNETS);
  const source = listed ? ofExistingSubnets({ ...listed, ...given }) : ofNewSubnets({ ...planned!, ...given });
  return (scope) => {
    const state = withOrigin(origin, () => source(scope));
    state.reporter(scope)(findings);
    return state;
  };
}

function identityOf({ clusterName }: CommonNetworkOptions, network: string): Omit<LockIdentity, 'stack' | 'path'> {
  return { cloud: 'aws', construct: 'ClusterNetwork', clusterName, network };
}

/** A network that makes no subnets takes no ranges. While a look-up is pending, it does not use its lock either. */
function withoutSubnetsOfItsOwn(
  scope: Construct,
  props: Partial<ClusterNetworkProps>,
  model: NetworkModel,
): NetworkState {
  const identity = { ...identityOf(model, textOf(model.vpc.link)), ...environmentOf(scope) };
  const claim = new AddressClaim(CDK, scope, identity, model.pending ? {} : props);
  return new NetworkState(scope, props, claim, model).guardPartsOnly();
}
