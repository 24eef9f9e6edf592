// An adopted network may have resources that we do not make, such as a network ACL. They stay the user's to make, and the
// lock lists them, so that a synth which would lose one stops.
import { CfnResource, Stack } from 'aws-cdk-lib';
import type { IConstruct } from 'constructs';
import { filterRecord } from '../core/collections';
import { kindOf } from '../model/resources';
import type { Outline } from '../model/outline';

/** Those that the lock lists, and that the network's template still has. */
export function usersOwnIn(network: IConstruct, deployed: Outline): Outline {
  const listed = filterRecord(deployed, (_, key) => kindOf(key) === 'users-own');
  if (Object.keys(listed).length === 0) return {};
  const stack = Stack.of(network);
  const keys = stack.node
    .findAll()
    .filter((each) => CfnResource.isCfnResource(each) && each.stack === stack)
    .map((each) => `users-own/${stack.resolve((each as CfnResource).logicalId)}`);
  return filterRecord(listed, (_, key) => keys.includes(key));
}
