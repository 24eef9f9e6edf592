// A peering with a VPC that is no `ClusterNetwork`. Both sides go in the network's stack.
import { aws_ec2 as ec2, Stack, Token } from 'aws-cdk-lib';
import { Construct } from 'constructs';
import { groupBy } from '../core/collections';
import { refuse, refuseAt } from '../core/findings';
import { type PeeringOptions, planPeering } from '../model/aws/connections';
import { addPart } from '../synth/aws/network';
import { checkPeeringOptions } from '../synth/aws/peering';
import { idOf } from './emit/context';
import type { CdkNetwork } from './platform';
import { outputInto } from './stage-imports';

export function isPlainVpc(value: unknown): value is ec2.IVpc {
  return Construct.isConstruct(value) && 'selectSubnets' in value;
}

export function peerWithVpc(own: CdkNetwork, vpc: ec2.IVpc, options: PeeringOptions = {}): void {
  const { tiers, peerTiers, peerCidrs } = checkPeeringOptions(options);
  const [here, there, name] = [Stack.of(own.scope), Stack.of(vpc), vpc.node.path];
  if (vpc === own.vpc)
    refuse('invalid-value', `${own.scope.node.path} cannot peer with itself`, 'give peerWith another network');
  if (here.account !== vpc.env.account || here.region !== vpc.env.region)
    refuse(
      'invalid-value',
      `${name} is in another account or region, or only one of the two stacks has an env`,
      'look its subnets up with ClusterNetwork.fromLookup, in a stack that is there, and peer with that',
    );
  if (own.model.pending || vpc.selectSubnets().isPendingLookup) return;

  // Such a VPC's outputs go with the peering, and its stage is deployed first. So they must not be imported.
  const key = (here === there ? name.slice(here.node.path.length + 1) : name).replace(/[^\w-]/g, '-');
  const peer = { key, name, ranges: peerCidrs ?? [rangeOf(vpc)], tiers, vpcId: outputInto(here, there, vpc.vpcId) };
  const part = planPeering(own.model, own.scope.node.path, peer);
  const scope = new Construct(own.scope, `Peering-${key}`);
  addPart(own, scope, { ...part, tags: own.props.tags });

  const closed = [...vpc.privateSubnets, ...vpc.isolatedSubnets];
  const subnets =
    peerTiers?.flatMap((subnetGroupName) => vpc.selectSubnets({ subnetGroupName }).subnets) ??
    (closed.length > 0 ? closed : vpc.publicSubnets);
  for (const [tableId, [subnet]] of groupBy(subnets, ({ routeTable }) => routeTable.routeTableId)) {
    if (!tableId)
      refuse(
        'missing-value',
        `${subnet.node.path} was imported without its route table, so it can get no route`,
        'give its ID, or use Vpc.fromLookup',
      );
    // A table that exists is named by its ID, which outlasts the order of a look-up's answer.
    const table = Token.isUnresolved(tableId) ? subnet.node.path.slice(name.length + 1) : tableId;
    for (const range of own.model.vpc.ranges)
      new ec2.CfnRoute(scope, `Route-${range}-${table}`.replace(/[^\w-]/g, '-'), {
        routeTableId: outputInto(here, there, tableId),
        destinationCidrBlock: range,
        vpcPeeringConnectionId: idOf(part.connection, own.emitted),
      });
  }
}

/** That of an `ec2.Vpc` is a token, but its resource has the text. */
function rangeOf(vpc: ec2.IVpc): string {
  const range = (vpc.node.defaultChild as ec2.CfnVPC | undefined)?.cidrBlock ?? attemptRange(vpc);
  return range && !Token.isUnresolved(range)
    ? range
    : refuseAt(
        ['peerCidrs'],
        'missing-value',
        `is missing, and the range of ${vpc.node.path} is not known at synth`,
        'give it, as in peerCidrs: ["10.1.0.0/16"]',
      );
}

/** A VPC that was imported with no range throws. */
function attemptRange(vpc: ec2.IVpc): string | undefined {
  try {
    return vpc.vpcCidrBlock;
  } catch {
    return undefined;
  }
}
