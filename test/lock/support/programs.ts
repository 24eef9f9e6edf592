// A program is plain data: the network's props, its standalone utility subnets, its load balancers, and what uses it.
import {
  App,
  aws_autoscaling as autoscaling,
  aws_ec2 as ec2,
  aws_eks as eks,
  aws_route53 as route53,
  CfnParameter,
  Stack,
} from 'aws-cdk-lib';
import * as onAws from '../../../lib/aws';
import * as onTerraform from '../../../lib/aws-terraform';
import * as onGce from '../../../lib/gce';
import { cli } from '../../support/cli';
import * as gce from '../../support/gce';
import { scratch } from '../../support/scratch';
import { accepting } from '../../support/stops';
import * as terraform from '../../support/terraform';
import {
  addPeering,
  addressIn,
  backendOf,
  egressForTerraform,
  flowLogsForCdk,
  flowLogsForTerraform,
} from './user-values';

export interface Program {
  network?: any;
  utility?: any;
  /** By construct ID. With `apart`, one is in a second stack, as the utility subnets can be. */
  balancers?: Record<string, any>;
  /** On AWS: an Auto Scaling group on the default subnets, in a second stack. */
  nodes?: boolean;
  /** On AWS: an EKS node group on the default subnets. */
  nodeGroup?: boolean;
  /** The options of `peerWith`, and in `with` the name of the other network. */
  peering?: any;
  /** On AWS: whatever else the app does with the network. */
  use?: (network) => void;
}

const NODE_ROLE = 'arn:aws:iam::123456789012:role/nodes';

const idOf = (text) => /cdk-cluster-network:([\w-]+)\]/.exec(text)?.[1];

function outputOf(warnings: string[], rest) {
  const own = warnings.filter(idOf);
  return { ...rest, warnings: own, ids: own.map(idOf), warning: (id) => own.find((text) => idOf(text) === id) };
}

/** An egress `id` such as `$One` stands for a parameter of that name, and so for a token. */
export function synthOnAws(program: Program, lockFile) {
  const { network: props = {}, utility, balancers = {}, peering, nodes, nodeGroup, use } = program;
  const app = new App({ outdir: scratch(), analyticsReporting: false, stackTraces: false, treeMetadata: false });
  const [stack, other] = ['Stack', 'Other'].map((id) => new Stack(app, id));
  const parameter = (name) =>
    ((stack.node.tryFindChild(name) as CfnParameter) ?? new CfnParameter(stack, name)).valueAsString;
  const egress = props.egress?.map((rule) =>
    rule.id?.startsWith('$') ? { ...rule, id: parameter(rule.id.slice(1)) } : rule,
  );
  const network = new onAws.ClusterNetwork(stack, 'Network', {
    clusterName: 'test',
    cidr: '10.0.0.0/16',
    zones: ['us-east-2a', 'us-east-2b'],
    lockFile,
    ...props,
    egress,
    flowLogs: flowLogsForCdk(props.flowLogs, stack),
  });
  if (peering) addPeering(onAws, network, peering, { zones: ['us-east-2a'] });
  if (utility) {
    const { apart, ...rest } = utility;
    new onAws.UtilitySubnets(apart ? other : stack, 'Edge', { network, prefixLength: 24, ...rest });
  }
  for (const [id, { apart, recordName, hostedZone: hostedZoneId = 'Z1', host, targets, ...rest }] of Object.entries(
    balancers,
  )) {
    const scope = apart ? other : stack;
    const hostedZone =
      recordName &&
      route53.HostedZone.fromHostedZoneAttributes(scope, `${id}Zone`, {
        hostedZoneId,
        zoneName: 'test.internal',
      });
    // `host` is the last part of a fixed address in the first subnet that load balancers use.
    const { zone, cidr } = network._state.model.loadBalancerSubnets.internal[0] ?? {};
    const addresses = host && cidr && { [zone]: addressIn(cidr, host) };
    const balancer = new onAws.InternalLB(scope, id, {
      network,
      ports: [443],
      hostedZone,
      recordName,
      addresses,
      ...rest,
    });
    targets?.forEach((target) => balancer.addTarget(target));
  }
  if (nodes) {
    const launchTemplate = ec2.LaunchTemplate.fromLaunchTemplateAttributes(other, 'Template', {
      launchTemplateId: 'lt-1',
    });
    new autoscaling.AutoScalingGroup(other, 'Nodes', { vpc: network.vpc, launchTemplate });
  }
  if (nodeGroup) {
    const subnets = network.vpc.selectSubnets().subnetIds;
    new eks.CfnNodegroup(other, 'NodeGroup', { clusterName: 'test', nodeRole: NODE_ROLE, subnets });
  }
  use?.(network);
  const { stacks } = app.synth();
  const templates = Object.fromEntries(stacks.map(({ stackName, template }) => [stackName, template]));
  return outputOf(
    stacks.flatMap(({ messages }) => messages.map(({ entry }) => String(entry.data))),
    { network, templates },
  );
}

/** Everything is in one stack. */
export function synthOnAwsTerraform(
  { network: props = {}, utility, balancers = {}, peering, nodeGroup }: Program,
  lockFile,
) {
  const { stack, network } = terraform.newNetwork({
    lockFile,
    ...props,
    egress: egressForTerraform(props.egress),
    flowLogs: flowLogsForTerraform(props.flowLogs),
  });
  if (peering) addPeering(onTerraform, network, peering, { zones: ['us-east-2a'] });
  if (utility) {
    const { apart, ...rest } = utility;
    new onTerraform.UtilitySubnets(stack, 'edge', { network, prefixLength: 24, ...rest });
  }
  for (const [id, { apart, hostedZone = 'Z1', host, targets, certificates, ...rest }] of Object.entries(balancers)) {
    const { zone, cidr } = network._state.model.loadBalancerSubnets.internal[0] ?? {};
    const balancer = new onTerraform.InternalLB(stack, id, {
      network,
      ports: [443],
      hostedZone: rest.recordName && hostedZone,
      addresses: host && cidr && { [zone]: addressIn(cidr, host) },
      certificates: certificates?.map(({ certificateArn }) => certificateArn),
      ...rest,
    });
    targets?.forEach((target) => balancer.addTarget(target));
  }
  if (nodeGroup)
    terraform.resource(stack, 'aws_eks_node_group', {
      cluster_name: 'test',
      node_role_arn: NODE_ROLE,
      subnet_ids: [network.privateSubnetIds, network.isolatedSubnetIds, network.publicSubnetIds].find(
        (ids) => ids.length > 0,
      ),
      scaling_config: { desired_size: 1, min_size: 1, max_size: 1 },
      // moto makes these up.
      lifecycle: { ignore_changes: ['remote_access', 'launch_template'] },
    });
  const { warnings, ...out } = terraform.emitted(stack);
  return outputOf(warnings, { ...out, network });
}

export function synthOnGce({ network: props = {}, utility, balancers = {}, peering }: Program, lockFile) {
  const { stack, network } = gce.newNetwork({ lockFile, ...props });
  if (peering) addPeering(onGce, network, peering, gce.BASE);
  if (utility) new onGce.UtilitySubnets(stack, 'edge', { network, ...utility });
  for (const [id, { host, backends = gce.backends, ...rest }] of Object.entries(balancers)) {
    const { cidr } = network.utilitySubnets?.subnets[0] ?? network.nodeSubnet;
    const address = host && addressIn(cidr, host);
    new onGce.InternalLB(stack, id, { network, ports: [443], backends: backends.map(backendOf), address, ...rest });
  }
  const { warnings, ...out } = gce.emitted(stack);
  return outputOf(warnings, { ...out, network });
}

/** The output for a program once its edit is accepted. `stop` is what the first synth said, if it stopped. */
export const acceptOnAws = (program, lockFile) => accepting(() => synthOnAws(program, lockFile));
export const acceptOnGce = (program, lockFile) => accepting(() => synthOnGce(program, lockFile));

/** Runs the command of this action that a message gives, word for word. */
export function follow(message, action) {
  const [, line] = new RegExp(`npx cluster-network (lock ${action} .*?)(?: \\[|$)`, 'm').exec(message)!;
  const result = cli(line);
  expect(result).toMatchObject({ status: 0, err: '' });
  return result;
}

export function accept(lockFile) {
  expect(cli('lock accept', [lockFile])).toMatchObject({ status: 0, err: '' });
}
