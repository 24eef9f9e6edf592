// What the lock must be told of a network, beside the output that it reads.
import { distinct } from '../core/collections';
import type { Placed } from '../lock/stored';
import { subnetKind } from '../model/aws/live';
import type { NetworkModel } from '../model/aws/network';
import { textOf } from '../model/resources';
import type { AnyNetwork } from './network';
import type { Maker } from './output';
import type { Scope } from './scope';

/** A template has only the ID of a subnet that was looked up. The judge needs its zone, for the stacks that have `resources`. */
export function lookedUpSubnets(network: AnyNetwork, resources: readonly Placed[]): Placed[] {
  const stacks = distinct(resources.flatMap(({ key, stack }) => (key ? [] : stack)));
  return awsSubnetsOf(network).flatMap(({ link: id, zone }) =>
    typeof id === 'string'
      ? stacks.map((stack) => ({ stack, id, type: 'AWS::EC2::Subnet', props: { Id: id, AvailabilityZone: zone } }))
      : [],
  );
}

function awsSubnetsOf({ entry, model }: AnyNetwork): NetworkModel['subnets'] {
  return entry.identity.cloud === 'aws' ? (model as NetworkModel).subnets : [];
}

/** Call it only once the app is complete. */
export function makerOf(network: AnyNetwork): Maker {
  const { scope, partScopes, model, emitted } = network;
  return {
    scopes: [scope, ...partScopes],
    constructs: Object.keys(model.resources).flatMap((key) => {
      const construct = emitted.find(key) as Scope | undefined;
      return construct?.node ? [[key, construct] as const] : [];
    }),
    subnets: awsSubnetsOf(network).map((subnet) => ({
      key: textOf(subnet.link),
      isIsolated: subnetKind(subnet) === 'Isolated',
    })),
  };
}
