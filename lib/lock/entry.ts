// What a lock file keeps of one construct. format.ts says how it is written.
import type { Cloud, LayoutRecord } from '../layout/types';
import type { Adopted } from '../model/adoption';
import { AWS_CHANGE_RULES, AWS_TERRAFORM_CHANGE_RULES } from '../model/aws/change-rules';
import type { ChangeRules } from '../model/change-rules';
import type { ChoiceRecord } from '../model/choices';
import { GCE_CHANGE_RULES } from '../model/gce/change-rules';
import type { Snapshot } from '../model/snapshot';

/** Which construct an entry belongs to. */
export interface LockIdentity {
  readonly cloud: Cloud;
  /** Only on AWS, where it is otherwise CloudFormation. */
  readonly engine?: 'Terraform';
  readonly stack: string;
  /** The AWS account or the Google project. Absent if it is known only at deploy time, as is `region`. */
  readonly account?: string;
  readonly region?: string;
  /** From the stack to the construct. */
  readonly path: string;
  /** From the stack to the nested stack that the construct is in, if any. */
  readonly nestedStack?: string;
  readonly construct: 'ClusterNetwork' | 'UtilitySubnets';
  readonly clusterName: string;
  /** The VPC or GCE network. Entries that share one keep out of each other's ranges. */
  readonly network: string;
}

export type EntryPlace = Pick<LockIdentity, 'stack' | 'path'>;

export interface LockEntry extends LockIdentity, LayoutRecord {
  /** The pool that `cidr` is from, if any. */
  readonly pool?: string;
  /** Its `pool.reserved`, which holds for every network of the file. */
  readonly reservedInPool?: readonly string[];
  /** `CHOICE`, in model/choices.ts, has every key. */
  readonly choices: ChoiceRecord;
  /**
   * The last model of the network, with its utility subnets and load balancers. It is empty in the entry of standalone
   * utility subnets, if the network has an entry. It is absent in an entry from a version 1 lock.
   */
  readonly resources?: Snapshot;
  readonly unaccepted?: Unaccepted;
  /** Where the construct was before each `lock move`, the oldest first. Its resources keep their IDs from there. */
  readonly formerly?: readonly EntryPlace[];
  /** Present if `cluster-network adopt` wrote the entry. */
  readonly adopted?: Adopted;
  /** Its stack no longer has the construct, and the user has not accepted that yet. */
  readonly removed?: true;
}

/** How the network was before the edits that delete or replace something. `lock accept` forgets it. */
export interface Unaccepted {
  /** The earlier version of each resource that those edits changed, replaced or deleted. */
  readonly resources: Snapshot;
  /** The keys of the resources that they added. */
  readonly added: readonly string[];
  /** The earlier value of each choice that they changed. */
  readonly choices: ChoiceRecord;
}

export function rulesOf({ cloud, engine }: Pick<LockIdentity, 'cloud' | 'engine'>): ChangeRules {
  if (cloud === 'gce') return GCE_CHANGE_RULES;
  return engine ? AWS_TERRAFORM_CHANGE_RULES : AWS_CHANGE_RULES;
}

export function entryKey({ cloud, stack, account, region, path }: LockIdentity): string {
  return JSON.stringify([stack, path, cloud, account, region]);
}

/** The `owner` of the resources that a construct makes. */
export function ownerOf({ stack, path, nestedStack }: EntryPlace & Pick<LockIdentity, 'nestedStack'>): string {
  return nestedStack ? `${stack}/${nestedStack}:${path.slice(nestedStack.length + 1)}` : `${stack}:${path}`;
}
