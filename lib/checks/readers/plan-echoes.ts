// A provider reports some resources twice: by themselves, and in a list of their parent, as a table lists its routes.
// A plan does not update that list, so it would still show a route that the plan deletes.
import { mapRecord } from '../../core/collections';
import { fieldsOf } from '../../core/source';

type Fields = Record<string, unknown>;

interface Echo {
  readonly parent: RegExp;
  /** The field of the child that has its parent's ID. */
  readonly by: string;
  /** The parent's list. */
  list(child: Fields): string;
  /** The same for the child and for its entry in that list. */
  identify(values: unknown): unknown;
}

const firstOf =
  (...keys: string[]) =>
  (values: unknown): unknown =>
    typeof values === 'string' ? values : keys.map((key) => fieldsOf(values)[key]).find(Boolean);
const ACL = /^aws_(default_)?network_acl$/;
const ENDPOINT = { parent: /^aws_vpc_endpoint$/, by: 'vpc_endpoint_id' };

/** By the type of the child. */
const ECHOES: Readonly<Record<string, Echo>> = {
  aws_route: {
    parent: /^aws_(default_)?route_table$/,
    by: 'route_table_id',
    list: () => 'route',
    identify: firstOf(
      ...['cidr_block', 'ipv6_cidr_block', 'prefix_list_id'].flatMap((key) => [key, `destination_${key}`]),
    ),
  },
  aws_network_acl_rule: {
    parent: ACL,
    by: 'network_acl_id',
    list: ({ egress }) => (egress ? 'egress' : 'ingress'),
    identify: firstOf('rule_number', 'rule_no'),
  },
  aws_network_acl_association: {
    parent: ACL,
    by: 'network_acl_id',
    list: () => 'subnet_ids',
    identify: firstOf('subnet_id'),
  },
  aws_vpc_endpoint_subnet_association: { ...ENDPOINT, list: () => 'subnet_ids', identify: firstOf('subnet_id') },
  aws_vpc_endpoint_route_table_association: {
    ...ENDPOINT,
    list: () => 'route_table_ids',
    identify: firstOf('route_table_id'),
  },
};

/** Returns a function that takes the echoes of `deployed` out of a resource's values. */
export function echoRemover(
  deployed: readonly { type: string; values: Fields }[],
): (type: string, values: Fields) => Fields {
  const echoes = new Set(
    deployed.flatMap(({ type, values }) => {
      const echo = Object.hasOwn(ECHOES, type) && ECHOES[type];
      return echo ? `${values[echo.by]} ${echo.list(values)} ${echo.identify(values)}` : [];
    }),
  );
  return (type, values) => {
    const kinds = Object.values(ECHOES).filter(({ parent }) => parent.test(type));
    if (kinds.length === 0 || !values.id) return values;
    const isEcho = (key: string, entry: unknown): boolean =>
      kinds.some(({ identify }) => echoes.has(`${values.id} ${key} ${identify(entry)}`));
    return mapRecord(values, (value, key) =>
      Array.isArray(value) ? value.filter((entry) => !isEcho(key, entry)) : value,
    );
  };
}

/**
 * The children that their parent's update deletes, each with that parent's address. A parent whose list is written in its
 * own block removes every entry that is not written there.
 */
export function overwritten(
  changes: readonly { address: string; type: string; change: Fields }[],
): Map<string, string> {
  const updated = new Map(
    changes.flatMap((each) =>
      String(each.change.actions) === 'update' ? [[fieldsOf(each.change.before).id, each]] : [],
    ),
  );
  return new Map(
    changes.flatMap(({ address, type, change }) => {
      const child = fieldsOf(change.before);
      const echo = Object.hasOwn(ECHOES, type) && String(change.actions) === 'no-op' && ECHOES[type];
      const parent = echo && updated.get(child[echo.by]);
      if (!parent) return [];
      const [had, has] = [parent.change.before, parent.change.after].map((values) => {
        const list = fieldsOf(values)[echo.list(child)];
        return Array.isArray(list) ? list.some((entry) => echo.identify(entry) === echo.identify(child)) : undefined;
      });
      return had && has === false ? [[address, parent.address]] : [];
    }),
  );
}
