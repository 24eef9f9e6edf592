// What an unknown ID in a plan stands for. It belongs to a resource that the plan creates, and so to none that exists.
import { memoized } from '../../core/collections';
import { Unknown, UNKNOWN } from '../../resources/value';
import type { Reading } from '../assumptions';
import type { Instance, Match, Plan } from './plan-references';

/** The types that a field can refer to. They settle what a reference through a local does not. */
const TYPES_BY_FIELD: Readonly<Record<string, RegExp>> = {
  subnet_id: /^aws_(default_)?subnet$/,
  route_table_id: /^aws_(vpc|(default_)?route_table)$/,
  network_acl_id: /^aws_(vpc|(default_)?network_acl)$/,
  nat_gateway_id: /^aws_nat_gateway$/,
  allocation_id: /^aws_eip$/,
  gateway_id: /^aws_(internet|vpn)_gateway$/,
  transit_gateway_id: /^aws_ec2_transit_gateway$/,
  vpc_peering_connection_id: /^aws_vpc_peering_connection$/,
  subnetwork: /^google_compute_subnetwork$/,
};

const patternOf = (field: string): RegExp | undefined =>
  Object.hasOwn(TYPES_BY_FIELD, field) ? TYPES_BY_FIELD[field] : undefined;
const isNew = ({ values }: Instance): boolean => values.id === undefined;

/**
 * Makes the value of a field from the resources that it refers to. `deployedIds` has the ID of each resource that exists,
 * by address, and `earlier` is what the field holds today.
 */
export function linker(
  file: string,
  plan: Plan,
  deployedIds: ReadonlyMap<string, unknown>,
  reading: Reading,
): (field: string, match: Match | undefined, earlier: unknown) => unknown {
  const link = ({ address }: Instance): Unknown => new Unknown(address, `${file} ${address}`);
  const groups = memoized<readonly Instance[], Unknown>();
  const oneOf = (instances: readonly Instance[]): Unknown =>
    instances.length === 1
      ? link(instances[0])
      : groups(
          instances,
          () =>
            new Unknown(
              undefined,
              undefined,
              instances.map(({ address }) => `${file} ${address}`),
            ),
        );
  const narrowed = memoized<readonly Instance[], ReturnType<typeof memoized<string, Instance[]>>>();
  const created = memoized<string, Instance[]>();
  const createdFor = (field: string): Instance[] =>
    created(field, () => {
      const pattern = patternOf(field);
      // A data source that is read during the apply, in the singular or the plural, may give an ID that exists.
      const found = plan.instances.filter((each) => pattern?.test(each.type.replace(/s$/, '')) && isNew(each));
      return found.every(({ isManaged }) => isManaged) ? found : [];
    });
  const managedIds = new Set(deployedIds.values());

  return (field, match, earlier) => {
    const { instances = [], fit } = match ?? {};
    if (!/(s|identifier)$/.test(field) || field === 'ip_address') {
      const pattern = patternOf(field);
      const named = narrowed(instances, () => memoized())(field, () =>
        instances.filter((each) => isNew(each) && (pattern?.test(each.type) ?? true)),
      );
      const candidates = named.length > 0 ? named : createdFor(field);
      return candidates.length > 0 ? oneOf(candidates) : UNKNOWN;
    }
    if (instances.length === 0) return UNKNOWN;
    // What a list holds today shows how its expression works: whether it takes every instance, and has literal IDs too.
    const today = Array.isArray(earlier) ? earlier : [];
    const ids = instances.flatMap(({ address }) => deployedIds.get(address) ?? []);
    const tookAll = ids.length > 0 && ids.every((id) => today.includes(id));
    const name = [...new Set(instances.map(({ address }) => address.replace(/\[[^\]]*\]$/, '')))].join(' and ');
    const isWhole =
      instances.length === 1 ||
      fit === 'exact' ||
      (fit === 'whole' &&
        (tookAll || (isOneTier(instances) && reading.assume({ kind: 'list', key: `${file} ${name}`, name }))));
    const entries = isWhole ? instances.map(link) : [oneOf(instances)];
    // In a VPC that exists, the list may also have literal IDs, which the plan does not show.
    const hasNoLiterals = today.length > 0 && today.every((id) => managedIds.has(id));
    return instances.some(({ values }) => values.vpc_id) && !hasNoLiterals ? [...entries, UNKNOWN] : entries;
  };
}

/** One `for_each` often makes the subnets of every tier, and then a list is sure to take only some of them. */
function isOneTier(instances: readonly Instance[]): boolean {
  const keyed = instances.filter(({ key }) => typeof key === 'string');
  return new Set(keyed.map(({ values, address }) => values.availability_zone ?? address)).size === keyed.length;
}
