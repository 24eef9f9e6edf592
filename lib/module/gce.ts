// The module of a network on GCE.
import { refuse } from '../core/findings';
import { quote } from '../core/input';
import { Backend } from '../model/gce/backend';
import type { BackendServiceResource } from '../model/gce/resources';
import { attributeOf } from '../terraform/emit';
import { inSnakeCase } from '../terraform/framework';
import { KubernetesSettings } from '../terraform/gce/kubernetes';
import { firewallRulesOf } from '../terraform/gce/network-blocks';
import { ofExistingSubnets, ofKopsManifest, ofNewSubnets } from '../terraform/gce/network-sources';
import type { NetworkState } from '../terraform/gce/network-state';
import type { BackendEntry, GceLoadBalancer, NetworkFile } from './file';
import { nameFor, outputsOf, type Sections } from './sections';
import { expression } from './tokens';
import { blocksIn, type TreeNode } from './tree';
import type { ModuleWriter } from './writer';

export function addNetwork(
  sections: Sections,
  { form, props: file }: NetworkFile<'gce-new' | 'gce-lookup' | 'gce-kops'>,
): void {
  const { writer } = sections;
  const { cloud, id = 'network', stack, utilitySubnets, loadBalancers = {}, kubernetes, ...props } = file;
  const state = sections.add([], id, (scope) => {
    const plan = { 'gce-new': ofNewSubnets, 'gce-lookup': ofExistingSubnets, 'gce-kops': ofKopsManifest }[form];
    const network = plan(writer, scope, props as never);
    const { model } = network;
    network.reporter(scope)(model.findings);
    if (model.utility) network.addUtilitySubnets(writer.childOf(scope, 'utility'), {});
    network.emit(scope, model);
    return network;
  });
  if (utilitySubnets)
    sections.add(['utilitySubnets'], utilitySubnets.id ?? 'utility-subnets', (scope) =>
      state.addUtilitySubnets(scope, utilitySubnets),
    );
  for (const [path, options] of Object.entries(loadBalancers))
    sections.add(['loadBalancers', path], path, (scope) => addLoadBalancer(writer, state, scope, options));

  writer.addOutputs(outputsOf(attributesOf(state)));
  const usual = { kopsManifest: form === 'gce-kops', gceConf: true, serviceAnnotations: true };
  sections.addSettings(new KubernetesSettings(state), { ...usual, ...kubernetes });
}

function attributesOf({ model, emitted }: NetworkState): object {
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
    firewallRules: inSnakeCase(firewallRulesOf(model, emitted)),
  };
}

/** It gets one more backend, which stands for any, and whose entry is repeated over a variable. */
function addLoadBalancer(writer: ModuleWriter, state: NetworkState, scope: TreeNode, options: GceLoadBalancer): void {
  const stated = (options.backends ?? []).map(backendOf);
  // A proxy needs an instance group's named port, which only a stated backend can give.
  const { type = options.kind === 'proxy' ? 'neg' : 'instance-group', portName } = stated.at(0) ?? {};
  const each = expression('backend.value');
  const any = type === 'neg' ? Backend.neg(each) : Backend.instanceGroup(each, { portName });
  const { address } = state.addLoadBalancer(scope, { ...options, backends: [...stated, any] });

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
  writer.addOutputs({ [nameFor(scope.pathInStack, 'address')]: attributeOf(state.emitted, address, 'address') });
}

function backendOf(entry: string | BackendEntry): Backend {
  if (typeof entry === 'string')
    return entry.includes('/networkEndpointGroups/') ? Backend.neg(entry) : Backend.instanceGroup(entry);
  const { instanceGroup, neg, portName } = entry;
  if (instanceGroup && !neg) return Backend.instanceGroup(instanceGroup, { portName });
  if (neg && !instanceGroup && !portName) return Backend.neg(neg);
  return refuse('invalid-backend', `backends entry ${quote(entry)} must be { instanceGroup, portName } or { neg }`);
}
