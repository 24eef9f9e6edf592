// What no two constructs of an app may both make or use on GCE.
import { refuse } from '../../core/findings';
import { isToken } from '../../core/input';
import type { GcePart, NetworkSubnet } from '../../model/gce/network';
import type { NatAddressResource } from '../../model/gce/resources';
import { appState } from '../../synth/app-state';
import { locate } from '../../synth/framework';
import type { Scope } from '../../synth/scope';
import { fleetAround, type GceNetwork } from './fleet';

const ROUTERS_IN_A_REGION = 5;

/** By `PROJECT/REGION/KIND/NAME`, the path of the construct that has it. */
const names = appState('gce-names', () => new Map<string, string>());

/** Refuses a name that another construct of the app has, since the apply would fail with a 409. */
export function takeNames(network: GceNetwork, scope: Scope, { resources, subnets }: GcePart): void {
  const { stack } = locate(network.framework, scope);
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
        `${other} and ${scope.node.path} would both make the ${kind.replace('-', ' ')} "${name}" in one project`,
        fix,
      );
    }
    names(scope).set(key, scope.node.path);
  }
  takeNatAddresses(scope, resources);
  for (const subnet of subnets) if (subnet.type === 'proxy') takeProxySubnet(network, subnet);
  const { region } = network.model.settings;
  const routers = fleetAround(network).filter(
    ({ model }) => model.settings.region === region && 'router' in model.resources,
  );
  if ('router' in resources && routers.length > ROUTERS_IN_A_REGION)
    refuse(
      'quota',
      `${scope.node.path} would make a sixth Cloud Router of its network in ${region}, and GCE allows five`,
      'use another region or network',
    );
}

/** An address can serve one NAT, whether the app reserves it or it exists. */
function takeNatAddresses(scope: Scope, resources: GcePart['resources']): void {
  const { nat } = resources;
  if (nat?.kind !== 'nat') return;
  for (const link of nat.natIps ?? []) {
    const name = typeof link === 'string' ? link.split('/').at(-1)! : (resources[link.ref] as NatAddressResource).name;
    const key = [nat.project, nat.region, 'use of address', name].join('/');
    const other = names(scope).get(key);
    if (other)
      refuse(
        'duplicate',
        `${other} and ${scope.node.path} would both use the NAT address ${name}`,
        'give each natAddresses of its own',
      );
    names(scope).set(key, scope.node.path);
  }
}

/** Two clusters may share a network, and each one's model knows only its own proxy-only subnet. */
function takeProxySubnet(network: GceNetwork, { name }: NetworkSubnet): void {
  const { settings, networkName } = network.model;
  const other = fleetAround(network)
    .filter((member) => member !== network && member.model.settings.region === settings.region)
    .flatMap(({ model }) => model.subnets)
    .find(({ type }) => type === 'proxy');
  if (!other) return;
  const fault = `${name} would be a second proxy-only subnet of network "${networkName}" in ${settings.region}, and GCE allows one`;
  refuse('duplicate', fault, `share ${other.name} with existingProxyCidr: "${other.cidr}"`);
}
