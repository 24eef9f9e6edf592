// A program is plain data: the network's props, its standalone utility subnets, its load balancers, and what uses it.
import {
  App,
  aws_autoscaling as autoscaling,
  aws_ec2 as ec2,
  aws_route53 as route53,
  CfnParameter,
  Stack,
} from 'aws-cdk-lib';
import * as onAws from '../../../lib/aws';
import * as onGce from '../../../lib/gce';
import { cli } from '../../support/cli';
import * as gce from '../../support/gce';
import { scratch } from '../../support/scratch';
import { accepting } from '../../support/stops';

export interface Program {
  network?: any;
  utility?: any;
  /** By construct ID. With `apart`, one is in a second stack, as the utility subnets can be. */
  balancers?: Record<string, any>;
  /** On AWS: an Auto Scaling group on the default subnets, in a second stack. */
  nodes?: boolean;
  /** On AWS: whatever else the app does with the network. */
  use?: (network) => void;
}

const idOf = (text) => /cdk-cluster-network:([\w-]+)\]/.exec(text)?.[1];

function outputOf(warnings: string[], rest) {
  const own = warnings.filter(idOf);
  return { ...rest, warnings: own, ids: own.map(idOf), warning: (id) => own.find((text) => idOf(text) === id) };
}

/** An egress `id` such as `$One` stands for a parameter of that name, and so for a token. */
export function synthOnAws({ network: props = {}, utility, balancers = {}, nodes, use }: Program, lockFile) {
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
  });
  if (utility) {
    const { apart, ...rest } = utility;
    new onAws.UtilitySubnets(apart ? other : stack, 'Edge', { network, prefixLength: 24, ...rest });
  }
  for (const [id, { apart, recordName, host, ...rest }] of Object.entries(balancers)) {
    const scope = apart ? other : stack;
    const hostedZone =
      recordName &&
      route53.HostedZone.fromHostedZoneAttributes(scope, `${id}Zone`, {
        hostedZoneId: 'Z1',
        zoneName: 'test.internal',
      });
    // `host` is the last part of a fixed address in the first subnet that load balancers use.
    const { zone, cidr } = network._state.model.loadBalancerSubnets.internal[0] ?? {};
    const addresses = host && cidr && { [zone]: cidr.replace(/\d+\/\d+$/, (last) => parseInt(last) + host) };
    new onAws.InternalLB(scope, id, { network, ports: [443], hostedZone, recordName, addresses, ...rest });
  }
  if (nodes) {
    const launchTemplate = ec2.LaunchTemplate.fromLaunchTemplateAttributes(other, 'Template', {
      launchTemplateId: 'lt-1',
    });
    new autoscaling.AutoScalingGroup(other, 'Nodes', { vpc: network.vpc, launchTemplate });
  }
  use?.(network);
  const { stacks } = app.synth();
  const templates = Object.fromEntries(stacks.map(({ stackName, template }) => [stackName, template]));
  return outputOf(
    stacks.flatMap(({ messages }) => messages.map(({ entry }) => String(entry.data))),
    { network, templates },
  );
}

export function synthOnGce({ network: props = {}, utility, balancers = {} }: Program, lockFile) {
  const { stack, network } = gce.newNetwork({ lockFile, ...props });
  if (utility) new onGce.UtilitySubnets(stack, 'edge', { network, ...utility });
  for (const [id, { host, ...rest }] of Object.entries(balancers)) {
    const { cidr } = network.utilitySubnets?.subnets[0] ?? network.nodeSubnet;
    const address = host && cidr.replace(/\d+\/\d+$/, (last) => parseInt(last) + host);
    new onGce.InternalLB(stack, id, { network, ports: [443], backends: gce.backends, address, ...rest });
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
