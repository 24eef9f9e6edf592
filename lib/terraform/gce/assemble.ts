// Assembles a network on GCE, for cdktf and for a module alike.
import { type Finding, placing } from '../../core/findings';
import { checkText } from '../../core/formats';
import { isToken } from '../../core/input';
import { checkRules, type PropRule } from '../../core/props';
import { kopsFindings } from '../../kubernetes/gce-kops-findings';
import { type KopsOrigin, runningClusterFindings } from '../../kubernetes/kops-origin';
import type { LockEntry } from '../../lock/entry';
import { clusterRangesOf, hiddenRanges, rangesOfPeers, reservedRanges } from '../../model/connections';
import { GCE_LIMITS } from '../../model/gce/limits';
import { planLookedUpNetwork } from '../../model/gce/looked-up-network';
import type { NetworkModel, SharedNetwork, TargetNetwork } from '../../model/gce/network';
import { planNetwork, targetNetwork } from '../../model/gce/planned-network';
import { LOOKUP_RULES, NETWORK_RULES } from '../../model/gce/prop-rules';
import { type Settings, toSettings } from '../../model/gce/settings';
import { limitFindings } from '../../model/limits';
import type { LockOptions } from '../../synth/lock-options';
import { type Form, noParts, report, reportWhenComplete } from '../../synth/network';
import { type OpenEntry, openEntry, peekAtEntry } from '../../synth/open-entry';
import { withRange } from '../../synth/pool';
import type { Scope } from '../../synth/scope';
import { attributeOf, inOneStack } from '../emit';
import type { TerraformFramework } from '../framework';
import { fleetAround, fleetOf, type GceNetwork, sharedNetworkOf } from './fleet';
import { lookUpNetwork } from './lookup';
import { emitPart, guardSubnets } from './network';
import {
  type ClusterNetworkKopsProps,
  type ClusterNetworkLookupProps,
  KOPS_PROPS_FOR_NEW_SUBNETS,
  type NewNetworkProps,
} from './props';

/** Where one `ClusterNetwork` is being made. */
export interface Platform {
  readonly framework: TerraformFramework;
  readonly scope: Scope;
  /** Gives the network of another cluster, if this one goes in it. */
  readonly shared?: (settings: Settings) => SharedNetwork;
}

export const RULES_OF_FORM: Readonly<Record<Form, readonly PropRule<never>[]>> = {
  new: NETWORK_RULES,
  lookup: LOOKUP_RULES,
  kops: [],
};

/** `given` have passed `RULES_OF_FORM`. `addUtility` makes the construct for the subnets of a utility tier. */
export function assembleNetwork(
  platform: Platform,
  form: Form,
  given: object,
  addUtility: (network: GceNetwork) => void,
): GceNetwork {
  const { framework, scope } = platform;
  const planner = { new: planNewSubnets, lookup: planExistingSubnets, kops: planManifest }[form];
  const { findings = [], ...plan } = planner(platform, given as never);
  const network: GceNetwork = { ...plan, ...noParts(), entryPoint: 'gce', framework, scope };
  const { entry, model, props } = plan;
  fleetAround(network).push(network);

  guardSubnets(network, entry, model.layout.cidr === undefined ? undefined : model.layout, () => network.model.choices);
  report(network, scope, [...findings, ...model.findings]);
  if (model.utility) addUtility(network);
  emitPart(network, scope, model);
  reportWhenComplete(network, () => [
    ...hiddenRanges(clusterRangesOf(props), [
      reservedRanges(props.reserved),
      ...rangesOfPeers(network.model.peers ?? []),
    ]),
    ...limitFindings(GCE_LIMITS, network.model.resources),
  ]);
  return network;
}

interface Plan {
  readonly props: Partial<NewNetworkProps>;
  readonly entry: OpenEntry;
  readonly model: NetworkModel;
  readonly kopsOrigin?: KopsOrigin;
  readonly findings?: readonly Finding[];
}

function planNewSubnets(platform: Platform, given: NewNetworkProps): Plan {
  const target = findTarget(platform, given);
  const entry = open(platform, given, target);
  const plan = (each: NewNetworkProps): NetworkModel => planNetwork(each, target, entry.history);
  const props = withRange(entry, given, plan);
  return { props, entry, model: plan(props) };
}

function planExistingSubnets(platform: Platform, props: ClusterNetworkLookupProps): Plan {
  const settings = toSettings(props);
  const model = planLookedUpNetwork(
    props,
    settings,
    lookUpNetwork(platform.framework, platform.scope, settings, props.network, props),
  );
  return { props, entry: open(platform, props, model), model };
}

function planManifest(platform: Platform, props: ClusterNetworkKopsProps): Plan {
  const { framework, scope } = platform;
  // Most synths read no manifest, and the YAML parser and the checks take long to load.
  const { loadGceManifest }: typeof import('../../synth/kops') = require('../../synth/kops');
  const lockedIn = (stated?: string): LockEntry | undefined => {
    const account = props.project ?? stated;
    return peekAtEntry(framework, scope, props, { cloud: 'gce', account: isToken(account) ? undefined : account });
  };
  const { planned, listed, given, findings, origin } = loadGceManifest(
    props,
    [...KOPS_PROPS_FOR_NEW_SUBNETS, 'kopsNames'],
    lockedIn,
  );
  const project = props.project ?? (listed ?? planned)!.project ?? checkText(['project'], undefined, 'gce-project');
  const reserved = [...(planned?.reserved ?? []), ...(props.reserved ?? [])];
  const plan = placing(origin.place, () =>
    listed
      ? planExistingSubnets(platform, checkRules(LOOKUP_RULES, { ...listed, ...given, project }))
      : planNewSubnets(platform, checkRules(NETWORK_RULES, { ...planned!, ...given, project, reserved })),
  );
  const running = plan.entry.locked || props.adoptSubnets ? [] : runningClusterFindings(origin);
  return {
    ...plan,
    kopsOrigin: origin,
    findings: [...findings, ...running, ...kopsFindings(plan.model, false, origin)],
  };
}

/** The network that the subnets go in, with the answer of its look-up if it needs one. */
function findTarget({ framework, scope, shared }: Platform, props: NewNetworkProps): TargetNetwork {
  const { settings, networkName } = targetNetwork(props);
  const stated = shared?.(settings);
  if (stated) return { settings, networkName: stated.name, sharedNetwork: stated };

  const live =
    props.existingNetwork || props.preflight
      ? lookUpNetwork(framework, scope, settings, networkName, props)
      : undefined;
  const maker =
    props.existingNetwork &&
    fleetOf(scope, settings.hostProject, networkName).find(({ model }) => 'network' in model.resources);
  if (!maker) return { settings, networkName, live };
  // The app makes this network itself, so the subnets must wait for it.
  if (live!.mode === 'absent') return { settings, networkName, sharedNetwork: sharedNetworkOf(maker, settings) };
  if (!inOneStack(framework, scope, maker.scope)) return { settings, networkName, live };
  const selfLink = attributeOf(maker.emitted, maker.model.link, 'self_link');
  return {
    settings,
    networkName,
    live,
    sharedNetwork: { name: networkName, selfLink, hasPrivateServices: false, members: [], peers: [] },
  };
}

function open({ framework, scope }: Platform, props: LockOptions, { settings, networkName }: TargetNetwork): OpenEntry {
  const { clusterName, project, hostProject, region, sharedVpc } = settings;
  const account = isToken(project) ? undefined : project;
  const network = sharedVpc && !isToken(hostProject) ? `${hostProject}/${networkName}` : networkName;
  return openEntry(
    framework,
    scope,
    { cloud: 'gce', construct: 'ClusterNetwork', clusterName, account, region, network },
    props,
  );
}
