// What every source of an adoption gives, and the lock entry that is made from it.
import { refuse, refuseAll, worded } from '../core/findings';
import { quote } from '../core/input';
import { shellWord } from '../lock/entries';
import { type LockEntry, type LockIdentity, ownerOf } from '../lock/entry';
import type { Adopted } from '../model/adoption';
import { wholeOutline } from '../lock/outline';
import type { LockedPlan } from '../model/history';
import type { ResourceBase } from '../model/resources';
import type { Resource } from '../resources/resource';

export interface AdoptOptions {
  readonly clusterName: string;
  /** Which network, if the source has several. */
  readonly network?: string;
  readonly region?: string;
  /** The network goes into another Terraform state than the one that it is in. */
  readonly imports?: boolean;
  /** Our module is to be the root module, as under Terragrunt. */
  readonly isRoot?: boolean;
  /** The network becomes a cdktf construct. */
  readonly isConstruct?: boolean;
  /** The aliased provider that the old module is called with, as in `aws.east`. */
  readonly provider?: string;
  /** The addresses of the resources that google-beta manages. Terraform cannot move one to another provider. */
  readonly ofBeta?: readonly string[];
  /** It was looked up, so no state has it. */
  readonly isLive?: boolean;
  /** The entries that the lock has already. */
  readonly locked?: readonly LockEntry[];
  /** By `LOGICAL_ID.Property`, the values that a template leaves to AWS. */
  readonly deployed?: Readonly<Record<string, string>>;
  /** A VPC that is looked up goes into an AWS CDK stack. */
  readonly isCdk?: boolean;
  /** The values of a template's parameters. */
  readonly parameters?: Readonly<Record<string, string>>;
}

export interface Adoption {
  /** The construct's ID and its props, without `lockFile`. */
  readonly id: string;
  readonly props: object;
  readonly entry: LockEntry;
  /** The resources that the network now makes, and the user's code must not. */
  readonly adopted: readonly string[];
  /** What the next deploy does change. */
  readonly changes: readonly string[];
  /** What the network does not make, with what to do about it. */
  readonly yours: readonly string[];
  /** The addresses of those that would go with the old module, and so move to the root module. */
  readonly kept?: readonly string[];
  /** The HCL for the root module that does so. */
  readonly keptFile?: string;
  /** For `cdk import`: by logical ID, what identifies each resource in AWS. */
  readonly resourceMapping?: Readonly<Record<string, object>>;
  /** What else the user must know. */
  readonly notes: readonly string[];
}

/** The note for a network that kOps made. */
export const HAND_BACK =
  'kOps made this network, so its manifest must get the IDs. For an output that has them, add this to network.yaml: ' +
  'kubernetes: { kopsManifest: { manifestFile: cluster.yaml } }. See docs/kops-running.md.';

/** Whether the root module can refer to the network by a module's outputs. */
export function hasOutputs({ isRoot, isConstruct }: AdoptOptions): boolean {
  return !isRoot && !isConstruct;
}

export function nameOf({ at }: Resource): string {
  return at.resource;
}

export function cannotAdopt(resource: Resource, fault: string, fix?: string): never {
  const { file, resource: name } = resource.at;
  return refuseAll([worded({ id: 'cannot-adopt', severity: 'error', file, path: [name], fault, fix })]);
}

/** The only one of `candidates`, or the one that `--network` names by any of its `names`. */
export function chooseNetwork<T>(
  source: string,
  candidates: readonly T[],
  names: (candidate: T) => readonly (string | undefined)[],
  wanted?: string,
): T {
  if (candidates.length === 0)
    refuse('unknown-network', `${source} has no VPC and no GCE network`, 'give the stack or the state that makes one');
  const matches = candidates.filter((candidate) => wanted === undefined || names(candidate).includes(wanted));
  if (matches.length === 1) return matches[0];
  const listing = (matches.length > 0 ? matches : candidates)
    .map((candidate) => `  --network ${shellWord(names(candidate).find(Boolean)!)}`)
    .join('\n');
  return matches.length > 0
    ? refuse('ambiguous-network', `${source} has ${matches.length} networks`, `choose one:\n${listing}`)
    : refuse('unknown-network', `${source} has no network ${quote(wanted)}`, `choose one:\n${listing}`);
}

/** A name for a tier, from what the source calls its subnets. */
export function tierName(text: string, fallback: string, taken: readonly string[]): string {
  const plain =
    text
      .replace(/([a-z])([A-Z])/g, '$1-$2')
      .toLowerCase()
      .replace(/[^a-z0-9]+/g, '-')
      .slice(0, 50)
      .replace(/^[^a-z]+|-$/g, '') || fallback;
  let name = plain;
  for (let number = 2; taken.includes(name); number++) name = `${plain}-${number}`;
  return name;
}

/** `stack` is undefined if the source does not say. The first synth with this cluster's name then uses the entry. */
export function toLockEntry(
  { stack, ...identity }: Omit<LockIdentity, 'stack' | 'construct' | 'network'> & Partial<LockIdentity>,
  { cidr, secondaryCidrs, subnets, choices }: LockedPlan,
  resources: Readonly<Record<string, ResourceBase>>,
  adopted: Adopted,
): LockEntry {
  const place = {
    ...identity,
    stack: stack ?? `adopted-${identity.clusterName}`,
    construct: 'ClusterNetwork',
  } as const;
  const ownerAt = (key: string): string =>
    ownerOf(place) + (Reflect.get(resources[key] ?? {}, 'inUtilitySubnets') ? '/utility' : '');
  return {
    network: `${place.stack}/${place.path}`,
    ...place,
    cidr,
    secondaryCidrs,
    subnets,
    retired: [],
    choices,
    outline: wholeOutline({ resources, layout: { subnets, retired: [] } }, { ownerOf: ownerAt, nameToken: String }),
    adopted: { ...adopted, unclaimed: stack ? 'in its stack' : 'in any stack' },
  };
}
