// The clusters of one app that are in one GCE network, and what they must not have twice.
import { refuse } from '../../core/findings';
import { isToken } from '../../core/input';
import {
  allRanges,
  type GcePart,
  type NetworkModel,
  type NetworkSubnet,
  type SharedNetwork,
} from '../../model/gce/network';
import type { NatAddressResource } from '../../model/gce/resources';
import type { Settings } from '../../model/gce/settings';
import { appState } from '../../synth/app-state';
import { type Framework, locate } from '../../synth/framework';
import type { Scope } from '../../synth/scope';
import { attributeOf, type Elements } from '../emit';

const ROUTERS_IN_A_REGION = 5;

/** One cluster, with what it has emitted so far. */
export interface Member {
  readonly framework: Framework;
  readonly scope: Scope;
  readonly utilityScope?: Scope;
  readonly model: NetworkModel;
  readonly emitted: Elements;
  /** The proxy-only subnet that it makes, or holds the room for. */
  readonly proxySubnet?: NetworkSubnet;
  add(scope: Scope, part: GcePart): void;
}

/** By `PROJECT/NETWORK`. The first of each list makes the network, if any does. */
const fleets = appState('gce-networks', () => new Map<string, Member[]>());
/** By `PROJECT/REGION/KIND/NAME`, the path of the construct that has it. */
const names = appState('gce-names', () => new Map<string, string>());

export function fleetOf(scope: Scope, hostProject: string, networkName: string): Member[] {
  const [all, key] = [fleets(scope), `${hostProject}/${networkName}`];
  if (!all.has(key)) all.set(key, []);
  return all.get(key)!;
}

export function fleetAround({ scope, model }: Member): Member[] {
  return fleetOf(scope, model.settings.hostProject, model.networkName);
}

/** The ranges of every cluster in the network. */
export function rangesInFleet(state: Member): string[] {
  return fleetAround(state).flatMap(rangesOfCluster);
}

function rangesOfCluster({ model }: Member): string[] {
  return allRanges(model).flatMap(({ cidr }) => cidr ?? []);
}

/** The cluster that has the region's proxy-only subnet, or holds the room for it. */
export function proxyOwnerIn(fleet: readonly Member[], region: string): Member | undefined {
  return fleet.find((member) => member.model.settings.region === region && member.proxySubnet);
}

/** What a further cluster needs to know of the network that `host` is in. */
export function sharedNetworkOf(host: Member, { hostProject, region, clusterName }: Settings): SharedNetwork {
  const { model, scope, emitted } = host;
  const fleet = fleetAround(host);
  if (model.settings.hostProject !== hostProject) {
    refuse(
      'invalid-value',
      `the network of ${scope.node.path} is in project ${model.settings.hostProject}, and this cluster's is ${hostProject}; ` +
        'give the same project, or for a Shared VPC, give that one as hostProject',
    );
  }
  const namesake = fleet.find((member) => member.model.settings.clusterName === clusterName);
  if (namesake) {
    refuse(
      'duplicate',
      `cluster "${clusterName}" is in this network already, at ${namesake.scope.node.path}, and the names of its resources come from ` +
        `that; give this one another clusterName, such as "${clusterName}-${region}"`,
    );
  }
  return {
    name: model.networkName,
    selfLink: attributeOf(emitted, model.link, 'self_link'),
    proxySubnet: proxyOwnerIn(fleet, region)?.proxySubnet,
    hasPrivateServices: fleet.some((member) => 'services-connection' in member.model.resources),
    members: fleet.map((member) => ({ name: member.scope.node.path, ranges: rangesOfCluster(member) })),
    peers: fleet.flatMap((member) => member.model.peers ?? []),
  };
}

/** Refuses a name that another construct of the app has, since the apply would fail with a 409. */
export function claimNames(state: Member, scope: Scope, { resources }: GcePart): void {
  const { stack } = locate(state.framework, scope);
  for (const resource of Object.values(resources)) {
    if (!('project' in resource) || resource.kind === 'ipv6-range' || resource.kind === 'nat') continue;
    const { project, kind, name } = resource;
    const region = 'region' in resource ? resource.region : 'global';
    // A project that is known only at apply may differ between stacks.
    const key = [isToken(project) ? stack + project : project, region, kind, name].join('/');
    const other = names(scope).get(key);
    if (other !== undefined && other !== scope.node.path) {
      const fix =
        kind === 'network'
          ? 'to share it, give the second one network: THE_FIRST, or else another networkName'
          : 'give one of them another clusterName';
      refuse(
        'duplicate',
        `${other} and ${scope.node.path} would both make the ${kind.replace('-', ' ')} "${name}" in one project; ${fix}`,
      );
    }
    names(scope).set(key, scope.node.path);
  }
  claimNatAddresses(scope, resources);
  const { region } = state.model.settings;
  const routers = fleetAround(state).filter(
    ({ model }) => model.settings.region === region && 'router' in model.resources,
  );
  if ('router' in resources && routers.length > ROUTERS_IN_A_REGION)
    refuse(
      'quota',
      `${scope.node.path} would make a sixth Cloud Router of its network in ${region}, and GCE allows five; use another region or network`,
    );
}

/** An address can serve one NAT, whether the app reserves it or it exists. */
function claimNatAddresses(scope: Scope, resources: GcePart['resources']): void {
  const { nat } = resources;
  if (nat?.kind !== 'nat') return;
  for (const link of nat.natIps ?? []) {
    const name = typeof link === 'string' ? link.split('/').at(-1)! : (resources[link.ref] as NatAddressResource).name;
    const key = [nat.project, nat.region, 'use of address', name].join('/');
    const other = names(scope).get(key);
    if (other)
      refuse(
        'duplicate',
        `${other} and ${scope.node.path} would both use the NAT address ${name}; give each natAddresses of its own`,
      );
    names(scope).set(key, scope.node.path);
  }
}
