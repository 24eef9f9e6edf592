// What a lock file keeps. format.ts says how it is written.
import type { Finding } from '../core/findings';
import type { Cloud, LayoutRecord } from '../layout/types';
import type { Adopted } from '../model/adoption';
import { AWS_CHANGE_RULES, AWS_TERRAFORM_CHANGE_RULES } from '../model/aws/change-rules';
import type { ChangeRules, Engine } from '../model/change-rules';
import type { ChoiceRecord } from '../model/choices';
import { GCE_CHANGE_RULES } from '../model/gce/change-rules';
import { kindOf, type Snapshot } from '../model/snapshot';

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
   * The network as it was last accepted, with its utility subnets and load balancers. It is empty in the entry of standalone
   * utility subnets, if the network has an entry. It is absent in an entry from a version 1 lock.
   */
  readonly resources?: Snapshot;
  /** Where the construct was before each `lock move`, the oldest first. Its resources keep their IDs from there. */
  readonly formerly?: readonly EntryPlace[];
  /** Present if `cluster-network adopt` wrote the entry. */
  readonly adopted?: Adopted;
}

/** An edit that stopped a synth. No synth plans on it: it is there so that `lock accept` accepts exactly what was shown. */
export interface PendingEdit {
  /** The network's name and its environment, as the command takes them. */
  readonly network: string;
  readonly environment: string;
  /** What the synth said that the edit destroys, cuts or opens. */
  readonly losses: readonly Pick<Finding, 'id' | 'message'>[];
  /** The digest of each entry that the edit starts from. If one of them changes, the edit is dropped. */
  readonly replaces: readonly string[];
  /** What takes the place of those entries. */
  readonly entries: readonly LockEntry[];
}

export interface Lock {
  readonly entries: readonly LockEntry[];
  readonly pending: readonly PendingEdit[];
}

/** A construct's entry as the file has it, and as its plan would write it. */
export interface EntryPair {
  readonly before?: LockEntry;
  readonly after: LockEntry;
}

/** A lock file, beside the app that uses it. */
export interface LockInApp {
  readonly file: string;
  readonly entries: readonly LockEntry[];
  readonly pairs: readonly EntryPair[];
  /** The entries that no construct of the app has. */
  readonly others: readonly LockEntry[];
  readonly stacks: readonly StackIdentity[];
}

export interface StackIdentity extends Pick<LockIdentity, 'stack' | 'account' | 'region'> {
  readonly engine: Engine;
}

/** False for a looked-up network that nothing has been added to, and for what is left of a removed one. */
export function hasResources({ subnets, resources = {} }: LockEntry): boolean {
  return subnets.length > 0 || Object.keys(resources).some((key) => kindOf(key) !== 'selection');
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
