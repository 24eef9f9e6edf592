// The module of a network on GCE.
import { placing, refuse, worded } from '../core/findings';
import { checkEach, quote } from '../core/input';
import { checkRules, type PropRule, within } from '../core/props';
import { utilityRules } from '../layout/prop-rules';
import { Backend } from '../model/gce/backend';
import { planPeering } from '../model/gce/connections';
import { LOAD_BALANCER_RULES } from '../model/gce/load-balancer-options';
import type { SharedNetwork } from '../model/gce/network';
import type { BackendServiceResource } from '../model/gce/resources';
import type { Settings } from '../model/gce/settings';
import { readLock } from '../synth/lock-file';
import type { Form } from '../synth/network';
import { attributeOf } from '../terraform/emit';
import { inSnakeCase, literal } from '../terraform/framework';
import { assembleNetwork, RULES_OF_FORM } from '../terraform/gce/assemble';
import { rangesInFleet } from '../terraform/gce/fleet';
import { KubernetesSettings } from '../terraform/gce/kubernetes';
import {
  addLoadBalancer,
  addPart,
  addUtilitySubnets,
  rangeAttributes,
  type GceNetwork,
} from '../terraform/gce/network';
import { firewallRulesOf } from '../terraform/gce/network-blocks';
import type { BackendEntry, Forms, GceLoadBalancer, GcePeer } from './file';
import { findLockedNetwork } from './peers';
import { checkEntries, type Sections } from './sections';
import { expression } from './tokens';
import { blocksIn, type TreeNode } from './tree';
import { type ModuleWriter, nameFor } from './writer';

type File = Forms[`gce-${Form}`];

export function rulesOfFile(form: Form): PropRule<never>[] {
  const ofParts: PropRule<File>[] = [
    ({ utilitySubnets = {} }) => within(['utilitySubnets'], () => checkRules(utilityRules('gce'), utilitySubnets)),
    ({ peers }) => checkEntries('peers', peers, 'peer-name'),
    ({ loadBalancers }) =>
      checkEntries<GceLoadBalancer>('loadBalancers', loadBalancers, 'construct-path', [
        ...LOAD_BALANCER_RULES,
        ({ backends }) => checkEach(backends, checkBackend),
      ]),
  ];
  return [...RULES_OF_FORM[form], ...ofParts];
}

export function addNetwork(sections: Sections, form: Form, file: File): void {
  const { writer } = sections;
  const { cloud, id = 'network', stack, utilitySubnets, peers = {}, loadBalancers = {}, kubernetes, ...props } = file;
  const host = form === 'new' && 'network' in props ? props.network : undefined;
  const shared = host ? (settings: Settings) => findSharedNetwork(writer, props.lockFile, host, settings) : undefined;
  const network = sections.add([], id, (scope) =>
    assembleNetwork({ framework: writer, scope, shared }, form, props, (planned) =>
      addUtilitySubnets(planned, sections.utilityScopeIn(scope), {}),
    ),
  );
  if (utilitySubnets)
    sections.add(['utilitySubnets'], utilitySubnets.id ?? 'utility-subnets', (scope) =>
      addUtilitySubnets(network, scope, utilitySubnets),
    );
  for (const [name, peer] of Object.entries(peers))
    sections.add(['peers', name], `${id}/peering-${name}`, (scope) => addPeer(network, scope, name, peer));
  for (const [path, options] of Object.entries(loadBalancers))
    sections.add(['loadBalancers', path], path, (scope) => addBalancerWithVariable(writer, network, scope, options));

  writer.addOutputs({ ...attributesOf(network), ...rangeAttributes(network) });
  const usual = { kopsManifest: form === 'kops', gceConf: true, serviceAnnotations: true };
  sections.addSettings(new KubernetesSettings(network), { ...usual, ...kubernetes });
}

function findSharedNetwork(
  writer: ModuleWriter,
  lockFile: string | false | undefined,
  name: string,
  { region, clusterName }: Settings,
): SharedNetwork {
  const host = findLockedNetwork(lockFile, 'gce', name, '. For a network that is in no lock, give existingNetwork');
  if (host.clusterName === clusterName)
    refuse('duplicate', `cluster "${clusterName}" is in that network already`, 'give this one another clusterName');
  const others = readLock(lockFile as string).entries.filter(
    (entry) => entry.network === host.network && entry.account === host.account && entry.clusterName !== clusterName,
  );
  const proxy = others
    .flatMap((entry) => (entry.region === region ? entry.subnets : []))
    .find(({ type }) => type === 'proxy');
  return {
    name: host.network.split('/').at(-1)!,
    selfLink: writer.addVariable('network_self_link', {
      type: 'string',
      description: `The network_self_link of the module of ${name}.`,
    }),
    proxySubnet: proxy && { cidr: proxy.cidr! },
    hasPrivateServices: others.some(({ outline = {} }) => 'services-connection' in outline),
    members: others.map(({ stack, subnets }) => ({ name: stack, ranges: subnets.map(({ cidr }) => cidr!) })),
    peers: [],
  };
}

function addPeer(
  network: GceNetwork,
  scope: TreeNode,
  name: string,
  { network: selfLink, ranges: stated }: GcePeer,
): void {
  const locked = (): string[] =>
    findLockedNetwork(network.props.lockFile, 'gce', name, ' without peers. Or give the peer its ranges').subnets.map(
      ({ cidr }) => cidr!,
    );
  const ranges = stated ?? locked();
  const self = { name: network.model.settings.clusterName, ranges: rangesInFleet(network) };
  addPart(network, scope, planPeering(network.model, self, { name, key: name, ranges, selfLink: literal(selfLink) }));
}

function attributesOf({ model, emitted }: GceNetwork): object {
  const { networkName, link, nodeSubnet, subnets, podsRangeNames, servicesRangeName, settings } = model;
  const describe = ({ name, cidr, link: own }: typeof nodeSubnet): object => ({
    name,
    cidr,
    self_link: attributeOf(emitted, own, 'self_link'),
  });
  return {
    networkName,
    networkSelfLink: attributeOf(emitted, link, 'self_link'),
    nodeSubnet: describe(nodeSubnet),
    subnets: Object.fromEntries(subnets.map((subnet) => [subnet.tier, describe(subnet)])),
    podsRangeName: podsRangeNames.at(0),
    podsRangeNames,
    servicesRangeName,
    nodeTags: settings.nodeTags,
    firewallRules: inSnakeCase(firewallRulesOf(model, emitted, 'allow')),
    firewallDenyRules: inSnakeCase(firewallRulesOf(model, emitted, 'deny')),
  };
}

/** The load balancer gets a placeholder backend, whose entry is repeated over a variable. */
function addBalancerWithVariable(
  writer: ModuleWriter,
  network: GceNetwork,
  scope: TreeNode,
  options: GceLoadBalancer,
): void {
  const stated = (options.backends ?? []).map(toBackend);
  // A proxy needs an instance group's named port, which only a stated backend can give.
  const { type = options.kind === 'proxy' ? 'neg' : 'instance-group', portName } = stated.at(0) ?? {};
  const each = expression('backend.value');
  const any = type === 'neg' ? Backend.neg(each) : Backend.instanceGroup(each, { portName });
  const { address } = addLoadBalancer(network, scope, { ...options, backends: [...stated, any] });

  const variable = writer.addVariable(nameFor(scope.pathInStack, 'backends'), {
    type: 'list(string)',
    default: [],
    description: `The self links of ${type === 'neg' ? 'network endpoint' : 'instance'} groups to send traffic to.`,
  });
  for (const node of blocksIn(scope)) {
    const { backend } = node.block.arguments as Partial<BackendServiceResource>;
    if (!backend) continue;
    node.addOverride('backend', stated.length > 0 ? inSnakeCase(backend.slice(0, -1)) : undefined);
    node.addOverride('dynamic', { backend: { for_each: variable, content: inSnakeCase(backend.at(-1)) } });
  }
  writer.addOutputs({ address: attributeOf(network.emitted, address, 'address') }, scope.pathInStack);
}

/** `Backend` names its own parameters, which a file does not have, so the whole entry is blamed. */
function checkBackend(entry: string | BackendEntry, index: number): void {
  placing(
    (finding) => worded({ ...finding, path: ['backends', index] }),
    () => toBackend(entry),
  );
}

function toBackend(entry: string | BackendEntry): Backend {
  if (typeof entry === 'string')
    return entry.includes('/networkEndpointGroups/') ? Backend.neg(entry) : Backend.instanceGroup(entry);
  const { instanceGroup, neg, portName } = entry;
  if (instanceGroup && !neg) return Backend.instanceGroup(instanceGroup, { portName });
  if (neg && !instanceGroup && !portName) return Backend.neg(neg);
  return refuse('invalid-backend', `${quote(entry)} must be { instanceGroup, portName } or { neg }`);
}
