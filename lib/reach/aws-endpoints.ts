// The services that AWS's subnets reach through endpoints.
import { Members } from '../resources/members';
import { nameOf, type Resource } from '../resources/resource';
import type { Resources } from '../resources/resources';
import { ENDPOINT, ENDPOINT_ASSOCIATION, VPC } from '../resources/types';
import type { RouteTables } from './aws-tables';
import { ANY_SERVICE, behind, eitherOf, nowhere, type NetworkPath, reached, unknown } from './reach';

/** What follows the region in the name of a service. The region may be a reference, in which case the rest is still text. */
const AFTER_REGION = /(?:\}(?:,")?|[a-z]-\d)\.([\w.-]+)/;

/** Starts the name of a second service, which an endpoint with private DNS gives. */
export const DNS_NAME_OF = 'the private DNS name of ';

/** As in `ecr.api`. Undefined if it is unknown. */
export function serviceOf({ props }: Resource): string | undefined {
  const name = props.get('service_name');
  return AFTER_REGION.exec(name.text() ?? name.unknown?.key ?? '')?.[1] ?? name.text();
}

/** A gateway endpoint has routes, and the others have addresses in subnets. */
export function isGatewayEndpoint({ props }: Resource): boolean {
  return props.get('vpc_endpoint_type').text('Gateway') === 'Gateway';
}

export function hasPrivateDns(endpoint: Resource): boolean | undefined {
  return !isGatewayEndpoint(endpoint) && endpoint.props.get('private_dns_enabled').flag(false);
}

export function endpointName(service: string): string {
  return `the ${service} endpoint`;
}

interface Use {
  readonly name: string;
  readonly through: readonly Resource[];
}

export class Endpoints {
  private readonly byTable: Members<Use>;
  private readonly byVpc: Members<Use>;

  constructor(
    resources: Resources,
    private readonly tables: RouteTables,
  ) {
    const nameFor = (endpoint: Resource): string => endpointName(serviceOf(endpoint) ?? nameOf(endpoint));
    this.byTable = tables.assignments.contents();
    this.byVpc = new Members(resources, VPC);
    for (const endpoint of resources.ofType(...ENDPOINT)) {
      const [{ props }, name, through] = [endpoint, nameFor(endpoint), [endpoint]];
      const names = hasPrivateDns(endpoint) === false ? [name] : [name, DNS_NAME_OF + name];
      if (isGatewayEndpoint(endpoint))
        for (const table of props.all('route_table_ids')) this.byTable.add(table, endpoint, { name, through });
      else for (const each of names) this.byVpc.add(props.get('vpc_id'), endpoint, { name: each, through });
    }
    for (const association of resources.ofType(...ENDPOINT_ASSOCIATION)) {
      const id = association.props.get('vpc_endpoint_id');
      const endpoint = resources.find(id, association, ...ENDPOINT);
      const name = endpoint ? nameFor(endpoint) : `the endpoint ${id.text() ?? `of ${nameOf(association)}`}`;
      const through = endpoint ? [association, endpoint] : [association];
      this.byTable.add(association.props.get('route_table_id'), association, { name, through });
    }
  }

  /** `ANY_SERVICE` has the path to each service that is not listed. */
  public of(subnet: Resource, vpc: string | undefined): Map<string, NetworkPath> {
    const { tables, through } = this.tables.of(subnet);
    const pathsIn = (uses: Members<Use>, key: string | undefined): [string, NetworkPath][] => [
      ...uses.perhapsOf(key).map((use): [string, NetworkPath] => [use.name, unknown(use.through)]),
      ...uses.of(key).map((use): [string, NetworkPath] => [use.name, reached(undefined, use.through)]),
    ];
    const byTable = tables.map(({ key }) => new Map(pathsIn(this.byTable, key)));
    const names = new Set(byTable.flatMap((paths) => [...paths.keys()]));
    const inTables = (name: string): NetworkPath =>
      behind(through, eitherOf(byTable.map((paths) => paths.get(name) ?? nowhere([]))));
    const all = [
      ...[ANY_SERVICE, ...names].map((name): [string, NetworkPath] => [name, inTables(name)]),
      ...pathsIn(this.byVpc, vpc),
    ];
    return new Map(all);
  }
}
