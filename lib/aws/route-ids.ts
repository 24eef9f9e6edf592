// A default route can pass between a network and its standalone `UtilitySubnets`. With a new logical ID, CloudFormation
// would create it while the old one is still there, and fail. So the lock records its ID, and it keeps that one.
import type { aws_ec2 as ec2 } from 'aws-cdk-lib';
import type { IConstruct } from 'constructs';
import { definedOnly } from '../core/collections';
import type { AwsPart } from '../model/aws/network';
import { ANY_IPV4, type AwsResource } from '../model/aws/resources';
import { kindOf } from '../model/resources';
import { type Outlined, type Outline, templateOf } from '../model/outline';
import type { Emitted } from '../synth/emitted';
import type { AwsConstructs } from './emit/context';

/** A network's constructs, and the resources that the lock says are deployed. */
export interface EmittedNetwork {
  readonly emitted: Emitted<AwsConstructs>;
  readonly deployed: Outline;
  ownerName(construct: IConstruct): string;
}

export function keepRouteIds(network: EmittedNetwork, { resources }: AwsPart): void {
  for (const key of Object.keys(resources).filter((each) => kindOf(each) === 'route')) {
    const inherited = inheritedId(network, key);
    if (inherited) (network.emitted.find(key) as ec2.CfnRoute).overrideLogicalId(inherited.logicalId);
  }
}

/** The routes that can change owner, each with its ID. `madeBy` is the owner that the ID comes from, if that is another. */
export function routesWithIds(network: EmittedNetwork, { resources }: Pick<AwsPart, 'resources'>): Outline {
  const routes = Object.entries(resources).filter(
    ([key, resource]) => canChangeOwner(resource) || inheritedId(network, key),
  );
  return Object.fromEntries(
    routes.map(([key]) => {
      const route = network.emitted.find(key) as ec2.CfnRoute;
      const fields = { logicalId: route.stack.resolve(route.logicalId), madeBy: inheritedId(network, key)?.madeBy };
      return [key, { owner: network.ownerName(route), fields: definedOnly(fields) }];
    }),
  );
}

function canChangeOwner(resource: AwsResource): boolean {
  return resource.kind === 'route' && resource.destination === ANY_IPV4 && resource.target.type !== 'internet-gateway';
}

function inheritedId(
  { emitted, deployed, ownerName }: EmittedNetwork,
  key: string,
): { logicalId: string; madeBy: string } | undefined {
  const recorded: Outlined | undefined = deployed[key];
  const { logicalId, madeBy = recorded?.owner } = recorded?.fields ?? {};
  if (typeof logicalId !== 'string') return undefined;
  const owner = ownerName(emitted.find(key)!);
  const inSameTemplate = templateOf({ owner }) === templateOf(recorded!);
  return inSameTemplate && madeBy !== owner ? { logicalId, madeBy: String(madeBy) } : undefined;
}
