// The module of a network on AWS.
import { Cidr } from '../core/cidr';
import { attempt, refuse } from '../core/findings';
import { rangesOf } from '../lock/estate';
import { planPeering } from '../model/aws/connections';
import type { LoadBalancerModel } from '../model/aws/load-balancer';
import { multiZoneSubnetsOf } from '../model/aws/multi-zone';
import { hasUtilityTier } from '../model/aws/utility-subnets';
import { KubernetesSettings } from '../synth/aws/kubernetes';
import { ofExistingSubnets, ofKopsManifest, ofNewSubnets } from '../synth/aws/network-sources';
import { attributesOf, idsOf, loadBalancerAttributesOf } from '../terraform/aws/attributes';
import { type NetworkState, platformOf } from '../terraform/aws/network-state';
import { attributeOf } from '../terraform/emit';
import type { AwsPeer, NetworkFile } from './file';
import { neighbourIn } from './peers';
import { nameFor, outputsOf, type Sections } from './sections';
import { expression } from './tokens';
import { blocksIn, type TreeNode } from './tree';
import type { ModuleWriter } from './writer';

export function addNetwork(
  sections: Sections,
  { form, props: file }: NetworkFile<'aws-new' | 'aws-lookup' | 'aws-kops'>,
): void {
  const { writer } = sections;
  const { cloud, id = 'network', stack, utilitySubnets, peers = {}, loadBalancers = {}, kubernetes, ...props } = file;
  const state = sections.add([], id, (scope) => {
    const plan = { 'aws-new': ofNewSubnets, 'aws-lookup': ofExistingSubnets, 'aws-kops': ofKopsManifest }[form];
    const network = plan(platformOf(writer, scope, props), props as never);
    network.reporter(scope)(network.model.findings);
    if (hasUtilityTier(network.model)) network.addUtilitySubnets(writer.childOf(scope, 'utility'), {});
    return network;
  });
  if (utilitySubnets)
    sections.add(['utilitySubnets'], utilitySubnets.id ?? 'utility-subnets', (scope) =>
      state.addUtilitySubnets(scope, utilitySubnets),
    );
  for (const [name, peer] of Object.entries(peers))
    sections.add(['peers', name], `${id}/peering-${name}`, (scope) => addPeer(writer, state, scope, name, peer));
  writer.addOutputs(outputsOf({ ...attributesOf(state), ...multiZoneSelections(state) }));

  for (const [path, { targets = [], ...options }] of Object.entries(loadBalancers)) {
    sections.add(['loadBalancers', path], path, (scope) => {
      const balancer = state.addLoadBalancer(scope, options);
      for (const target of targets) state.addTarget(scope, balancer, target);
      addTargetVariables(writer, state, scope, balancer);
      writer.addOutputs(outputsOf(loadBalancerAttributesOf(state, balancer), (name) => nameFor(path, name)));
    });
  }
  const serviceAnnotations = state.model.loadBalancerSubnets.internal.length > 0;
  sections.addSettings(new KubernetesSettings(state), {
    kopsManifest: form === 'aws-kops',
    serviceAnnotations,
    ...kubernetes,
  });
}

function addPeer(writer: ModuleWriter, state: NetworkState, scope: TreeNode, name: string, peer: AwsPeer): void {
  if ((peer.vpcId === undefined) === (peer.connectionId === undefined))
    refuse(
      'invalid-value',
      `peer "${name}" needs one of vpcId, to ask for the connection, and connectionId, to accept it`,
    );
  const entry = peer.ranges
    ? undefined
    : neighbourIn(state.props.lockFile, 'aws', name, ' without peers. Or give the peer its ranges');
  const ranges = (peer.ranges ?? rangesOf(entry!)).map((range) => String(Cidr.parse(range, 'ranges entry')));
  const region = peer.region ?? (entry?.region === state.claim.identity.region ? undefined : entry?.region);
  const part = planPeering(state.model, state.model.clusterName, {
    ...peer,
    name,
    key: name,
    ranges,
    region,
    accepts: true,
  });
  state.add(scope, { ...part, tags: state.props.tags });
  if (peer.vpcId)
    writer.addOutputs({ [nameFor(name, 'peering_id')]: attributeOf(state.emitted, part.connection, 'id') });
}

/** What is not in two zones is left out, so that whatever needs it fails in the plan and not in the apply. */
function multiZoneSelections(state: NetworkState): object {
  const { model } = state;
  const byTier = [...new Set(model.subnets.map(({ tier }) => tier))].flatMap((tier) => {
    const subnets = attempt(() => multiZoneSubnetsOf(model, tier, ''));
    return subnets ? [[tier, idsOf(state, subnets)]] : [];
  });
  return {
    multiZoneSubnetIds: model.multiZoneSubnets.length > 1 ? idsOf(state, model.multiZoneSubnets) : undefined,
    multiZoneSubnetIdsOf: Object.fromEntries(byTier),
  };
}

/** Adds a target that stands for any, and repeats each of its blocks over a variable. Maps let Terraform plan unknown IDs. */
function addTargetVariables(
  writer: ModuleWriter,
  state: NetworkState,
  scope: TreeNode,
  balancer: LoadBalancerModel,
): void {
  const isIp = balancer.targetType === 'ip';
  const variables: Readonly<Record<string, readonly [name: string, what: string]>> = {
    aws_lb_target_group_attachment: [
      'targets',
      isIp ? 'Addresses in the VPC to send traffic to' : 'The IDs of instances to send traffic to',
    ],
    aws_autoscaling_attachment: ['autoscaling_groups', 'The names of Auto Scaling groups to send traffic to'],
    aws_vpc_security_group_ingress_rule: [
      'target_security_groups',
      "The IDs of the targets' security groups, which are opened to the load balancer",
    ],
  };
  const before = blocksIn(scope);
  const each = expression('each.value');
  state.addTarget(scope, balancer, { [isIp ? 'ipAddress' : 'instanceId']: each, securityGroupIds: [each] });
  if (!isIp) state.addTarget(scope, balancer, { autoScalingGroupName: each });

  for (const block of blocksIn(scope).filter((other) => !before.includes(other))) {
    const [name, what] = variables[block.terraformResourceType];
    const variable = { type: 'map(string)', default: {}, description: `${what}, each under a key of your choice.` };
    block.addOverride('for_each', writer.addVariable(nameFor(scope.pathInStack, name), variable));
  }
}
