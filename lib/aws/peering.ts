// Places the two sides of a peering so that no two stacks wait for each other.
import { aws_iam as iam, Stack, Stage } from 'aws-cdk-lib';
import { Construct } from 'constructs';
import type { PeeringOptions } from '../model/aws/connections';
import { addPart } from '../synth/aws/network';
import { addPeering, peerKey } from '../synth/aws/peering';
import { environmentOf } from './cdk';
import { resourceNameAt, uniqueIdAt } from './emit/former-ids';
import type { CdkNetwork } from './platform';
import { importInto, readInto } from './stage-imports';

const ROLE_NAME_LIMIT = 64;

/**
 * The connection needs the peer's VPC, and the peer's routes need the connection. So those routes go beside the
 * connection, or if the peer is in another environment, in a stack of their own there.
 */
export function peer(own: CdkNetwork, other: CdkNetwork, options?: PeeringOptions): void {
  const [here, there] = [own, other].map(({ scope }) => Stack.of(scope));
  const isApart = here.environment !== there.environment;
  const { account, region } = environmentOf(there);
  const inOtherAccount = here.account !== there.account;
  let peerRoleArn: string | undefined;
  addPeering(own, other, options, {
    vpcId() {
      peerRoleArn = inOtherAccount ? accepterRole(own, other) : undefined;
      return readInto(here, there, other.ids.vpcId, peerRoleArn);
    },
    region: here.region === there.region ? undefined : region,
    ownerId: inOtherAccount ? account : undefined,
    addOwn(part) {
      const scope = new Construct(own.scope, `Peering-${peerKey(own, other)}`);
      addPart(own, scope, part, { peerRoleArn });
      return { scope, connectionId: own.emitted.get(part.connection as { ref: string & { kind?: 'peering' } }).ref };
    },
    addTheirs(part, connection) {
      const scope = new Construct(isApart ? routesStack(here, there, own) : (connection as Construct), 'PeerRoutes');
      // A reference between accounts does not order the two stacks by itself.
      if (isApart) scope.node.addDependency(connection as Construct);
      addPart(other, scope, part, { importId: (id) => importInto(Stack.of(scope), there, id) });
    },
  });
}

/** It goes in the stage that has the connection. It is named after the network's first ID, since a stack with a new name would add the same routes again. */
function routesStack(here: Stack, there: Stack, { entry }: CdkNetwork): Stack {
  const { node, account, region, stackName } = there;
  const isOneStage = Stage.of(here) === Stage.of(there);
  const suffix =
    `routes-to-${isOneStage ? here.node.id : here.stackName}-${entry.origin.path.split('/').at(-1)}`.replace(
      /[^A-Za-z0-9-]/g,
      '-',
    );
  const [parent, id] = [isOneStage ? node.scope! : Stage.of(here)!, `${isOneStage ? node.id : stackName}-${suffix}`];
  const props = { env: { account, region }, stackName: `${stackName}-${suffix}`, crossRegionReferences: true };
  return (parent.node.tryFindChild(id) as Stack | undefined) ?? new Stack(parent, id, props);
}

/**
 * CloudFormation takes this role to accept the connection. Its name is fixed, so that its ARN needs no reference. Another ARN
 * would replace the connection, so the name comes from where the two networks were before any `lock move`.
 */
function accepterRole(own: CdkNetwork, { scope, vpc, entry }: CdkNetwork): string {
  const stack = Stack.of(scope);
  const asker = own.scope;
  const id = `Accepter-${uniqueIdAt(`${topStack(asker).node.path}/${own.entry.origin.path}`)}`;
  const holder = new Construct(scope, id);
  const roleName = resourceNameAt(topStack(scope).stackName, `${entry.origin.path}/${id}`, ROLE_NAME_LIMIT);
  const role = new iam.Role(holder, 'Role', { roleName, assumedBy: new iam.AccountPrincipal(Stack.of(asker).account) });
  const arnOf = (resource: string, resourceName: string): string =>
    stack.formatArn({ service: 'ec2', resource, resourceName });
  const actions = ['ec2:AcceptVpcPeeringConnection'];
  role.addToPolicy(new iam.PolicyStatement({ actions, resources: [arnOf('vpc', vpc.vpcId)] }));
  role.addToPolicy(
    new iam.PolicyStatement({
      actions,
      resources: [arnOf('vpc-peering-connection', '*')],
      conditions: { ArnEquals: { 'ec2:AccepterVpc': arnOf('vpc', vpc.vpcId) } },
    }),
  );
  // From another stage, it also reads the VPC's ID, and the order of the stages is the user's.
  if (Stage.of(asker) === Stage.of(stack)) asker.node.addDependency(role);
  else
    role.addToPolicy(
      new iam.PolicyStatement({ actions: ['cloudformation:DescribeStacks'], resources: [stack.stackId] }),
    );
  return Stack.of(asker).formatArn({
    service: 'iam',
    region: '',
    account: stack.account,
    resource: 'role',
    resourceName: roleName,
  });
}

function topStack(scope: Construct): Stack {
  const stack = Stack.of(scope);
  return stack.nestedStackParent ? topStack(stack.nestedStackParent) : stack;
}
