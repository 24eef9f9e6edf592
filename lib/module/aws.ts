// The module of a network on AWS.
import { attempt, refuseAt } from '../core/findings';
import { checkEach } from '../core/input';
import { checkRules, type PropRule, within } from '../core/props';
import { utilityRules } from '../layout/prop-rules';
import { rangesOf } from '../lock/estate';
import { planPeering } from '../model/aws/connections';
import type { LoadBalancerModel } from '../model/aws/load-balancer';
import { LOAD_BALANCER_RULES } from '../model/aws/load-balancer-options';
import { multiZoneSubnetsOf } from '../model/aws/multi-zone';
import { checkPlainTags } from '../model/aws/tags';
import { assembleNetwork, rulesOfForm } from '../synth/aws/assemble';
import { KubernetesSettings } from '../synth/aws/kubernetes';
import { addPart, addUtilitySubnets } from '../synth/aws/network';
import type { Form } from '../synth/network';
import { attributesOf, idsOf, loadBalancerAttributesOf } from '../terraform/aws/attributes';
import {
  addBalancerBlocks,
  addTargetBlocks,
  type TerraformNetwork,
  terraformPlatform,
} from '../terraform/aws/platform';
import { checkFlowLogs, describeTarget } from '../terraform/aws/user-values';
import { attributeOf } from '../terraform/emit';
import type { AwsLoadBalancer, AwsPeer, Forms } from './file';
import { findLockedNetwork } from './peers';
import { checkEntries, type Sections } from './sections';
import { expression } from './tokens';
import { blocksIn, type TreeNode } from './tree';
import { type ModuleWriter, nameFor } from './writer';

type File = Forms[`aws-${Form}`];

export function rulesOfFile(form: Form): PropRule<never>[] {
  const ofParts: PropRule<File>[] = [
    ({ utilitySubnets = {} }) => within(['utilitySubnets'], () => checkRules(utilityRules('aws'), utilitySubnets)),
    ({ peers }) => checkEntries('peers', peers, 'peer-name', [checkPeerSide]),
    ({ loadBalancers }) =>
      checkEntries<AwsLoadBalancer>('loadBalancers', loadBalancers, 'construct-path', [
        ...LOAD_BALANCER_RULES,
        checkTargets,
      ]),
    (file) =>
      Object.keys(file.loadBalancers ?? {}).length > 0 &&
      'tags' in file &&
      checkPlainTags(file.tags, 'a load balancer'),
  ];
  return [...rulesOfForm(form, 'Terraform'), checkFlowLogs, ...ofParts];
}

function checkTargets({ targets, targetType = 'instance' }: AwsLoadBalancer): void {
  checkEach(targets, (target, index) => describeTarget(['targets', index], target, targetType));
}

function checkPeerSide({ vpcId, connectionId }: AwsPeer): void {
  if ((vpcId === undefined) === (connectionId === undefined))
    refuseAt([], 'invalid-value', 'needs one of vpcId, to ask for the connection, and connectionId, to accept it');
}

export function addNetwork(sections: Sections, form: Form, file: File): void {
  const { writer } = sections;
  const { cloud, id = 'network', stack, utilitySubnets, peers = {}, loadBalancers = {}, kubernetes, ...props } = file;
  const network = sections.add([], id, (scope) =>
    assembleNetwork(terraformPlatform(writer, scope, props), form, props, (planned) =>
      addUtilitySubnets(planned, sections.utilityScopeIn(scope), {}),
    ),
  );
  if (utilitySubnets)
    sections.add(['utilitySubnets'], utilitySubnets.id ?? 'utility-subnets', (scope) =>
      addUtilitySubnets(network, scope, utilitySubnets),
    );
  for (const [name, peer] of Object.entries(peers))
    sections.add(['peers', name], `${id}/peering-${name}`, (scope) => addPeer(writer, network, scope, name, peer));
  writer.addOutputs({ ...attributesOf(network), ...multiZoneSelections(network) });

  for (const [path, { targets, ...options }] of Object.entries(loadBalancers)) {
    const keys = ['loadBalancers', path];
    sections.add(keys, path, (scope) => {
      const balancer = addBalancerBlocks(network, scope, options);
      checkEach(targets, (target, index) =>
        sections.at([...keys, 'targets', index], () => addTargetBlocks(network, scope, balancer, target, [])),
      );
      addTargetVariables(writer, network, scope, balancer);
      writer.addOutputs(loadBalancerAttributesOf(network, balancer), path);
    });
  }
  const serviceAnnotations = network.model.loadBalancerSubnets.internal.length > 0;
  sections.addSettings(new KubernetesSettings(network), {
    kopsManifest: form === 'kops',
    serviceAnnotations,
    ...kubernetes,
  });
}

function addPeer(writer: ModuleWriter, network: TerraformNetwork, scope: TreeNode, name: string, peer: AwsPeer): void {
  const entry = peer.ranges
    ? undefined
    : findLockedNetwork(network.props.lockFile, 'aws', name, ' without peers. Or give the peer its ranges');
  const ranges = peer.ranges ?? rangesOf(entry!);
  const region = peer.region ?? (entry?.region === network.entry.identity.region ? undefined : entry?.region);
  const part = planPeering(network.model, network.model.clusterName, {
    ...peer,
    name,
    key: name,
    ranges,
    region,
    accepts: true,
  });
  addPart(network, scope, { ...part, tags: network.props.tags });
  if (peer.vpcId) writer.addOutputs({ peeringId: attributeOf(network.emitted, part.connection, 'id') }, name);
}

/** A selection that is not in two zones gets no output, so that whatever needs it fails in the plan and not in the apply. */
function multiZoneSelections(network: TerraformNetwork): object {
  const { model } = network;
  const byTier = [...new Set(model.subnets.map(({ tier }) => tier))].flatMap((tier) => {
    const subnets = attempt(() => multiZoneSubnetsOf(model, tier, ''));
    return subnets ? [[tier, idsOf(network, subnets)]] : [];
  });
  return {
    multiZoneSubnetIds: model.multiZoneSubnets.length > 1 ? idsOf(network, model.multiZoneSubnets) : undefined,
    multiZoneSubnetIdsOf: Object.fromEntries(byTier),
  };
}

/** Adds a placeholder target, and repeats each of its blocks over a variable. Maps let Terraform plan unknown IDs. */
function addTargetVariables(
  writer: ModuleWriter,
  network: TerraformNetwork,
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
  addTargetBlocks(network, scope, balancer, { [isIp ? 'ipAddress' : 'instanceId']: each, securityGroupIds: [each] });
  if (!isIp) addTargetBlocks(network, scope, balancer, { autoScalingGroupName: each });

  for (const block of blocksIn(scope).filter((other) => !before.includes(other))) {
    const [name, what] = variables[block.terraformResourceType];
    const variable = { type: 'map(string)', default: {}, description: `${what}, each under a key of your choice.` };
    block.addOverride('for_each', writer.addVariable(nameFor(scope.pathInStack, name), variable));
  }
}
