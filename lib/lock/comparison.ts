// Asks the judge what a deploy does between two versions of a network's stored resources. Most synths never load this.
import { distinct, groupBy } from '../core/collections';
import { warning, worded } from '../core/findings';
import { fieldsOf } from '../core/source';
import { judge } from '../judge';
import { configDeploy } from '../judge/config-changes';
import type { Doubt, Verdict } from '../judge/consequence';
import { type Change, type Deploy, resourceOf } from '../judge/deploy';
import { templateDeploy } from '../judge/template-changes';
import type { Subnet } from '../layout/types';
import type { Adopted } from '../model/adoption';
import type { Terms } from '../model/aws/terms';
import type { Engine } from '../model/resources';
import { consumerKind } from '../resources/consumers';
import { EXPORT, listNames, type Origin, type Resource } from '../resources/resource';
import { adviceFor } from './advice';
import type { Harm, ResourceDiff } from './differences';
import { harmsToForeignRoutes } from './foreign-routes';
import { isOccupant } from './members';
import { NAME_FIELDS } from './reduce';
import { addressIn, addressOf, mapReferences, type Placed, restore } from './stored';
import { titleOf } from './titles';

export interface Versions {
  readonly engine: Engine;
  readonly before: readonly Placed[];
  readonly after: readonly Placed[];
  /** Those of the layouts before and after, which have their names. */
  readonly subnets: readonly Subnet[];
  /** Subnets that were looked up. No deploy changes them, but what stands in them has their zones. */
  readonly existing?: readonly Placed[];
  readonly adopted?: Adopted;
  readonly terms?: Terms;
}

export interface Comparison {
  readonly changes: readonly ResourceDiff[];
  /** An error if the deploy would fail, and a warning for what it destroys, cuts or opens. */
  readonly findings: readonly Harm[];
  /** The address of each resource that is replaced. */
  readonly replaced: readonly string[];
  /** False if the old version serves as well as the new one to judge later edits by. */
  readonly mustBeStored: boolean;
}

export function compareVersions(versions: Versions): Comparison {
  const { engine, subnets, existing = [], terms } = versions;
  const moves = new Map(
    versions.after.flatMap(({ stack, moved = [] }) =>
      moved.map(([from, to]) => [addressIn(stack, from), addressIn(stack, to)]),
    ),
  );
  const moved = (address: string): string => moves.get(address) ?? address;
  // A resource's origin is the same object in each copy that the judge makes of it.
  const stored = new Map<Origin | undefined, Placed>();
  const restoreAll = (some: readonly Placed[], rename?: typeof moved): Resource[] =>
    [...some, ...existing].map((each) => {
      const resource = restore(each, nameOf(each, subnets) + exported(each, some, subnets), rename);
      stored.set(resource.at, each);
      return resource;
    });
  const isUsers = (resource: Resource): boolean => !stored.get(resource.at)!.key && isOccupant(resource);

  const after = restoreAll(versions.after);
  const present = new Set(after.map(identityOf));
  const all = restoreAll(versions.before, moved);
  // To remove or to rename a resource of one's own is no change to the network.
  const before = all.filter((each) => !isUsers(each) || present.has(identityOf(each)));
  const deploy = (engine === 'Terraform' ? configDeploy : templateDeploy)(before, after);
  const { findings, unchecked } = judge(deploy, { isStrict: true });

  const keys = new Map([...before, ...after].map((each) => [each.address, stored.get(each.at)!.key]));
  const movedUsers = new Set(
    deploy.changes.flatMap((each) => (each.before && isUsers(each.before) ? each.before.address : [])),
  );
  const losingStacks = distinct(deploy.changes.flatMap((each) => each.before?.stack ?? []));
  const actions = new Map(deploy.changes.map((each) => [resourceOf(each).address, each.action]));
  const advised = (verdict: Verdict): Harm => {
    const { id, severity, subject, fault, harms, affects } = verdict;
    const fix = adviceFor(verdict, {
      keys: affects.filter((address, index) => index === 0 || actions.has(address)).map((address) => keys.get(address)),
      replacedKeys: affects.filter((address) => actions.get(address) === 'replace').map((address) => keys.get(address)),
      movedOccupants: affects.filter((each) => movedUsers.has(each)),
      laterStacks: engine === 'Terraform' ? losingStacks.filter((stack) => stack !== verdict.file) : [],
      replacesNat:
        actions.get(affects[0]) === 'delete' &&
        affects.some((each) => keys.get(each) === 'nat' && actions.get(each) === 'replace'),
      terms,
    });
    return { ...worded({ id, severity, fault: `${subject} ${fault}`, fix }), harms };
  };

  const told = new Set(findings.flatMap(({ affects }) => affects));
  const doubts = [...unchecked.filter(mayDoHarm), ...madeConditional(deploy)].filter(
    ({ about }) => !told.has(about.address),
  );
  const movesIt = ({ fields }: Change): boolean => fields.some((field) => !/^multi_?az$/i.test(field));
  const isFunction = (resource: Resource): boolean => consumerKind(resource)?.noun === 'function';
  const changes = deploy.changes.map((change) => describe(change, stored, keys));
  return {
    changes,
    findings: [
      ...findings.map(advised),
      ...[...groupBy(doubts, ({ id, reason }) => id + reason).values()].map(toHarm),
      ...harmsToForeignRoutes(changes, versions.adopted?.identities),
    ],
    replaced: deploy.changes.flatMap(({ action, after: next }) => (action === 'replace' ? next!.address : [])),
    // The CDK puts functions of its own in a VPC, and they come and go with its releases.
    mustBeStored: deploy.changes.some(
      (change) =>
        !isFunction(resourceOf(change)) &&
        (change.action !== 'change' || (isUsers(resourceOf(change)) && movesIt(change))),
    ),
  };
}

function nameOf({ type, key, path, id, props }: Placed, subnets: readonly Subnet[]): string {
  if (type === EXPORT) return id.slice('export '.length);
  if (!key) return path ?? id;
  const { name, CidrBlock, cidr_block: cidr = CidrBlock } = fieldsOf(props);
  if (key.startsWith('subnet/')) {
    // After a bad merge, one range can be that of two subnets. The key of a renamed tier has its first name.
    const withRange = subnets.filter((subnet) => subnet.cidr === cidr);
    return titleOf(
      key,
      (withRange.find(({ tier, zone }) => key === `subnet/${tier}/${zone}`) ?? withRange.at(0))?.name,
    );
  }
  return titleOf(key, id.startsWith('google_') ? name : undefined);
}

/** The name that the CDK gives an export says little. */
function exported({ type, stack, props }: Placed, all: readonly Placed[], subnets: readonly Subnet[]): string {
  const [reference] = type === EXPORT ? [fieldsOf(props).Value].flat() : [];
  const value = typeof reference === 'string' && all.find((each) => addressOf(each) === addressIn(stack, reference));
  return value ? ` (${nameOf(value, subnets)})` : '';
}

function identityOf({ address, type, props }: Resource): string {
  return [address, type, ...NAME_FIELDS.map((field) => props.get(field).text())].join('\n');
}

/** The CDK makes an export only for a stack of the same app, so none that we cannot see imports it. */
function mayDoHarm({ id, about }: Doubt): boolean {
  return id !== 'all' && !(about.type === EXPORT && about.address.includes(':ExportsOutput'));
}

function madeConditional({ before, after }: Deploy): Doubt[] {
  const certain = new Set(before.flatMap(({ props, address }) => (props.unknown ? [] : address)));
  return after
    .filter(({ props, address }) => props.unknown && certain.has(address))
    .map((about) => ({
      id: 'unchecked-edit',
      about,
      reason: 'whether it is made now depends on a value at the deploy',
    }));
}

function toHarm(doubts: readonly Doubt[]): Harm {
  const [{ id, reason }] = doubts;
  const names = listNames(doubts.map(({ about }) => about));
  const causes = doubts.flatMap(({ about, causes = [] }) =>
    causes.map(resourceOf).filter(({ address }) => address !== about.address),
  );
  const edited = causes.length > 0 ? `. The edit is to ${listNames(causes)}` : '';
  return {
    ...warning(
      id as Exclude<Doubt['id'], 'all'>,
      `the lock cannot tell whether this does harm to ${names}, as ${reason}${edited}`,
    ),
    harms: distinct(doubts.map(({ about }) => `${id} ${about.address}`)),
  };
}

function describe(
  change: Change,
  stored: ReadonlyMap<Origin | undefined, Placed>,
  keys: ReadonlyMap<string, string | undefined>,
): ResourceDiff {
  const { key, id } = stored.get(resourceOf(change).at)!;
  const [from, to] = [change.before, change.after].map((side) => fieldsOf(stored.get(side?.at)?.props));
  const toKey = (reference: string): string => `@${keys.get(`${resourceOf(change).stack} ${reference}`) ?? reference}`;
  return {
    action: change.action,
    key: key ?? id,
    title: resourceOf(change).at.resource,
    fields: change.fields.map((name) => ({
      name,
      from: mapReferences(from[name], toKey),
      to: mapReferences(to[name], toKey),
    })),
  };
}
