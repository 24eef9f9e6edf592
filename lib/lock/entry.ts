// What a lock file keeps. format.ts says how it is written.
import type { Finding } from '../core/findings';
import type { Cloud, LayoutRecord } from '../layout/types';
import type { Adopted } from '../model/adoption';
import type { ChoiceRecord } from '../model/choices';
import type { Outline } from '../model/outline';
import { type Engine, kindOf } from '../model/resources';
import { listStored, type StoredResources } from './stored';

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
   * What was emitted for the network as it was last accepted, with its utility subnets, its load balancers and what stands
   * in it. It is empty in the entry of standalone utility subnets, if the network has an entry. It is absent until the first
   * synth after `adopt`, or after an upgrade from version 1 or 2.
   */
  readonly resources?: StoredResources;
  /** See outline.ts. It is absent in an entry from version 1. */
  readonly outline?: Outline;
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

/** One use of `lock accept`. */
export interface Acceptance {
  /** It is higher than any before it, so that an acceptance which a revert brings back does not count again. */
  readonly number: number;
  /** For a reviewer: the ids of the findings. */
  readonly of: string;
  /** The digest of each consequence. */
  readonly harms: readonly string[];
}

export type EntryName = Pick<LockIdentity, 'cloud' | 'stack' | 'account' | 'region' | 'path'>;

/** The latest acceptances of one network. They outlast its entry. */
export interface Accepted extends EntryName {
  readonly accepted: readonly Acceptance[];
}

export interface Lock {
  readonly entries: readonly LockEntry[];
  readonly pending: readonly PendingEdit[];
  readonly accepted: readonly Accepted[];
}

export const EMPTY_LOCK: Lock = { entries: [], pending: [], accepted: [] };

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
export function hasResources({ subnets, resources, outline = {} }: LockEntry): boolean {
  if (subnets.length > 0) return true;
  return resources
    ? listStored(resources).some(({ key }) => key)
    : Object.keys(outline).some((key) => kindOf(key) !== 'selection');
}

/** The key of each resource of our model that the entry has. */
export function keysOf({ resources, outline = {} }: LockEntry): string[] {
  return resources ? listStored(resources).flatMap(({ key }) => key ?? []) : Object.keys(outline);
}

export function engineOf({ cloud, engine }: Pick<LockIdentity, 'cloud' | 'engine'>): Engine {
  return cloud === 'gce' ? 'Terraform' : (engine ?? 'CloudFormation');
}

export function entryKey({ cloud, stack, account, region, path }: EntryName): string {
  return JSON.stringify([stack, path, cloud, account, region]);
}

/** The `owner` of the resources that a construct makes. */
export function ownerOf({ stack, path, nestedStack }: EntryPlace & Pick<LockIdentity, 'nestedStack'>): string {
  return nestedStack ? `${stack}/${nestedStack}:${path.slice(nestedStack.length + 1)}` : `${stack}:${path}`;
}
