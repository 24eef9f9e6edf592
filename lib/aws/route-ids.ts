// A default route can pass between a network and its standalone `UtilitySubnets`. With a new logical ID, CloudFormation
// would create it while the old one is still there, and fail. So the lock records its ID, and it keeps that one.
import type { aws_ec2 as ec2 } from 'aws-cdk-lib';
import type { IConstruct } from 'constructs';
import { definedOnly } from '../core/collections';
import type { AwsPart } from '../model/aws/network';
import { kindOf, type Recorded, type Snapshot, templateOf } from '../model/snapshot';
import type { Emitted } from '../synth/emitted';
import type { AwsConstructs } from './emit/context';

/** A network's constructs, and the resources that the lock says are deployed. */
export interface EmittedNetwork {
  readonly emitted: Emitted<AwsConstructs>;
  readonly deployed: Snapshot;
  ownerName(construct: IConstruct): string;
}

export function keepRouteIds(network: EmittedNetwork, { resources }: AwsPart): void {
  for (const key of Object.keys(resources).filter((each) => kindOf(each) === 'route')) {
    const inherited = inheritedId(network, key);
    if (inherited) (network.emitted.find(key) as ec2.CfnRoute).overrideLogicalId(inherited.logicalId);
  }
}

/** The routes that can change owner, each with its ID. `madeBy` is the owner that the ID comes from, if that is another. */
export function routesWithIds(network: EmittedNetwork, snapshot: Snapshot): Snapshot {
  const routes = Object.entries(snapshot).filter(([, { fields }]) => fields.logicalId !== undefined);
  return Object.fromEntries(
    routes.map(([key, { owner, fields }]) => {
      const { stack, logicalId } = network.emitted.find(key) as ec2.CfnRoute;
      const madeBy = inheritedId(network, key)?.madeBy;
      return [key, { owner, fields: definedOnly({ ...fields, logicalId: stack.resolve(logicalId), madeBy }) }];
    }),
  );
}

function inheritedId(
  { emitted, deployed, ownerName }: EmittedNetwork,
  key: string,
): { logicalId: string; madeBy: string } | undefined {
  const recorded: Recorded | undefined = deployed[key];
  const { logicalId, madeBy = recorded?.owner } = recorded?.fields ?? {};
  if (typeof logicalId !== 'string') return undefined;
  const owner = ownerName(emitted.find(key)!);
  const inSameTemplate = templateOf({ owner }) === templateOf(recorded!);
  return inSameTemplate && madeBy !== owner ? { logicalId, madeBy: String(madeBy) } : undefined;
}
