// The route tables of AWS's subnets.
import { memoized } from '../core/collections';
import { type Members, membersBy } from '../resources/members';
import type { Resource } from '../resources/resource';
import type { Resources } from '../resources/resources';
import {
  INTERNET_GATEWAY,
  isA,
  MAIN_TABLE_ASSOCIATION,
  ROUTE,
  ROUTE_TABLE,
  TABLE_ASSOCIATION,
  VPC,
} from '../resources/types';
import type { Value } from '../resources/value';
import { Assignments } from './aws-assignment';
import { EVERYWHERE, INTERNET, toDestination } from './destination';
import type { Side } from './reach';
import { chooseRoute, type Route } from './routing';

export interface Table {
  readonly key: string;
  readonly routes: readonly Route[];
  /** The routes that may be in it, or in another. */
  readonly perhaps: readonly Route[];
  /** Whether it has no further routes, as one that is made elsewhere may. */
  readonly isComplete: boolean;
}

/** The routes that a resource makes: a route's own, or those written in a table. */
export function routesIn(resource: Resource): Route[] {
  const written = isA(resource, ROUTE) ? [resource.props] : resource.props.all('route');
  return written.map((props) => {
    const range = props.get('destination_cidr_block', 'cidr_block', 'destination_ipv6_cidr_block', 'ipv6_cidr_block');
    const destination = range.absent
      ? toDestination(props.get('destination_prefix_list_id'), resource, true)
      : toDestination(range, resource);
    return { resource, props, destination };
  });
}

export function isInternetGateway(id: Value, from: Resource, resources: Resources): boolean {
  const found = resources.candidates(id, from, ...INTERNET_GATEWAY);
  return found.every((gateway) => isA(gateway, INTERNET_GATEWAY)) || /^igw-/.test(id.text() ?? '');
}

export class RouteTables {
  public readonly assignments: Assignments;
  private readonly routes: Members<Route>;
  private readonly mainAssociations: Members<Resource>;
  private readonly tables = memoized<string, Table>();
  private readonly used = new Set<string>();
  private readonly hasPublicTable: boolean;

  constructor(private readonly side: Side) {
    const { resources } = side;
    this.assignments = new Assignments(side, {
      owners: ROUTE_TABLE,
      associations: TABLE_ASSOCIATION,
      key: 'route_table_id',
      defaultKey: 'default_route_table_id',
    });
    this.routes = this.assignments.contents();
    for (const table of resources.ofType(...ROUTE_TABLE))
      for (const route of routesIn(table)) this.routes.addTo(table.address, route);
    for (const route of resources.ofType(...ROUTE).flatMap(routesIn))
      this.routes.add(route.props.get('route_table_id'), route.resource, route);
    this.mainAssociations = membersBy(resources, MAIN_TABLE_ASSOCIATION, 'vpc_id', VPC);
    this.hasPublicTable = this.routes.owners.some((key) => this.isPublic(this.table(key)));
  }

  /** The subnet's table. There are several if it is one of them, and none if it is unknown. */
  public of(subnet: Resource): { tables: Table[]; through: readonly Resource[] } {
    const { keys, isPresumed, through } = this.assignments.of(subnet);
    const [main] = this.mainAssociations.of(keys[0]);
    const own = main ? this.assignments.keysIn(main.props.get('route_table_id'), main) : keys;
    own.forEach((key) => this.used.add(key));
    const tables = own.map((key) => this.table(key));
    // A stack that does no routing of its own may leave its subnets' associations to another.
    const isRouted = main !== undefined || this.hasPublicTable || tables.some(({ routes }) => routes.length > 0);
    const isKnown = !isPresumed || (isRouted && !this.side.resources.mayHaveMore);
    return { tables: isKnown ? tables : [], through: main ? [...through, main] : through };
  }

  /** Undefined too for a route through a firewall, which may pass traffic on to the gateway. */
  public isPublic({ routes, perhaps, isComplete }: Table): boolean | undefined {
    const leadsOut = ({ props, resource }: Route): boolean | undefined => {
      if (isInternetGateway(props.get('gateway_id'), resource, this.side.resources)) return true;
      const target = props.get('nat_gateway_id', 'transit_gateway_id', 'vpc_peering_connection_id', 'instance_id');
      return target.absent || props.unknown ? undefined : false;
    };
    const { best, rivals } = chooseRoute(routes, perhaps, INTERNET);
    if (best?.destination.key === EVERYWHERE.key) return leadsOut(best);
    if (rivals.some((route) => leadsOut(route) !== false)) return undefined;
    return best ? leadsOut(best) : isComplete ? false : undefined;
  }

  /** The routes and associations of subnets that are not here. Call it once `of` has seen those that are. */
  public unplaced(): Resource[] {
    const routes = this.routes.owners.filter((key) => !this.used.has(key)).flatMap((key) => this.routes.of(key));
    return [...routes.map(({ resource }) => resource), ...this.assignments.unplaced()];
  }

  private table(key: string): Table {
    const { resources } = this.side;
    return this.tables(key, () => ({
      key,
      routes: this.routes.of(key),
      perhaps: this.routes.perhapsOf(key),
      isComplete: resources.at(key) !== undefined && !resources.mayHaveMore,
    }));
  }
}
