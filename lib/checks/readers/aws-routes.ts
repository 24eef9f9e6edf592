// Which subnets are public, from their route tables.
import { groupBy } from '../../core/collections';
import { OPAQUE, type Resource, type Resources, type Value } from './resources';

const INTERNET_GATEWAYS = ['AWS::EC2::InternetGateway', 'aws_internet_gateway'];

/** Returns, for a subnet, whether its default route leads to an internet gateway, or undefined if that is not known. */
export function publicSubnets(resources: Resources): (subnet: Resource) => boolean | undefined {
  const byTarget = (types: string[], key: string): Map<Resource | undefined, Resource[]> =>
    groupBy(
      resources.ofType(...types).filter(({ props }) => !props.get(key).absent),
      (each) => resources.find(each.props.get(key), each),
    );
  const routesOf = byTarget(['AWS::EC2::Route', 'aws_route'], 'route_table_id');
  const associationsOf = byTarget(
    ['AWS::EC2::SubnetRouteTableAssociation', 'aws_route_table_association'],
    'subnet_id',
  );
  const mayHaveMore = resources.ofType(OPAQUE).length > 0;

  /** Undefined too for a route through a firewall or an instance, which may pass traffic on to the gateway. */
  const leadsOut = (route: Value, from: Resource): boolean | undefined => {
    const destination = route.get('destination_cidr_block', 'cidr_block');
    if (route.unknown || destination.unknown) return undefined;
    if (destination.text() !== '0.0.0.0/0' || !route.get('nat_gateway_id', 'transit_gateway_id').absent) return false;
    const gateway = route.get('gateway_id');
    const isInternet = INTERNET_GATEWAYS.includes(resources.find(gateway, from)?.type ?? '');
    return isInternet || gateway.text()?.startsWith('igw-') || undefined;
  };
  const strays = (routesOf.get(undefined) ?? []).map((route) => leadsOut(route.props, route));

  const tables = new Map<Resource | undefined, boolean | undefined>(
    resources.ofType('AWS::EC2::RouteTable', 'aws_route_table').map((table) => {
      const separate = (routesOf.get(table) ?? []).map((route) => route.props);
      // In a plan, a table's own routes are unknown as a whole until the apply, even when it has none.
      const inline = table.props.get('route').list();
      const routes = [...separate, ...inline.filter((route) => !route.unknown)];
      const answers = routes.map((route) => leadsOut(route, table));
      if (answers.includes(true)) return [table, true];
      const hasDefault = routes.some(
        (route) => route.get('destination_cidr_block', 'cidr_block').text() === '0.0.0.0/0',
      );
      const mayGainOne = mayHaveMore || strays.some((each) => each !== false) || inline.some((route) => route.unknown);
      return [table, answers.includes(undefined) || (!hasDefault && mayGainOne) ? undefined : false];
    }),
  );

  // A subnet with no association uses the main table. That is taken for private only where the file makes a public one itself.
  const mainIsPrivate =
    [...tables.values()].includes(true) &&
    !mayHaveMore &&
    !associationsOf.has(undefined) &&
    strays.length === 0 &&
    resources.ofType('aws_default_route_table', 'aws_main_route_table_association').length === 0;

  return (subnet) => {
    const [association] = associationsOf.get(subnet) ?? [];
    if (association)
      return resources.agreed(association.props.get('route_table_id'), association, (table) => tables.get(table));
    return mainIsPrivate && resources.find(subnet.props.get('vpc_id'), subnet) ? false : undefined;
  };
}
