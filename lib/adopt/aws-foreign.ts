// What stays the user's in an adopted VPC, where a later edit of the network has to know of it.
import { distinct } from '../core/collections';
import type { Identity } from '../model/adoption';
import { destinationIn } from '../model/aws/connections';
import type { Resource } from '../resources/resource';
import { nameOf } from './adoption';
import type { AwsAdoption } from './aws';
import { destinationOf, type VpcSurvey } from './aws-survey';

/** For the resource at `key`. `canJoin` is false for an ACL whose own list of subnets would take a new one out again. */
export function foreignTo(
  key: string,
  adoption: AwsAdoption,
  survey: VpcSurvey,
  canJoin: (acl: Resource) => boolean = () => true,
): Identity {
  const resource = adoption.found.get(key);
  if (resource?.type === 'aws_route_table') {
    const { inline, separate } = foreignRoutesIn(resource, adoption, survey);
    return inline.length + separate.length > 0 ? { foreignRoutes: [...inline, ...separate] } : {};
  }
  const acl =
    resource?.type === 'aws_subnet' &&
    survey.inVpc('aws_network_acl').find((each) => survey.allLinked(each, 'subnet_ids').includes(resource));
  const isForeign = acl && ![...adoption.found.values()].includes(acl);
  return isForeign && canJoin(acl) ? { foreignAcl: acl.props.get('id').text() } : {};
}

/** A line for each route that is written inside an adopted table, and that we do not make. */
export function otherRoutes(adoption: AwsAdoption, survey: VpcSurvey): string[] {
  return [...adoption.found.values()]
    .filter(({ type }) => type === 'aws_route_table')
    .flatMap((table) =>
      foreignRoutesIn(table, adoption, survey).inline.map(
        (destination) =>
          `the route to ${destination} inside ${nameOf(table)} stays in the cloud. To manage it, write it as a route of its own and import it`,
      ),
    );
}

/** Their destinations. In a state, a table also lists the routes that are resources of their own. */
function foreignRoutesIn(
  table: Resource,
  { routeTables }: AwsAdoption,
  survey: VpcSurvey,
): Record<'inline' | 'separate', string[]> {
  const taken = [...routeTables].filter(([, each]) => each === table).map(([key]) => destinationIn(key));
  const own = survey.resources.ofType('aws_route').filter((route) => survey.linked(route, 'route_table_id') === table);
  const [listed, separate] = [table.props.get('route').list(), own.map(({ props }) => props)].map((routes) =>
    distinct(routes.flatMap((route) => destinationOf(route) ?? [])).filter((each) => !taken.includes(each)),
  );
  return { inline: listed.filter((each) => !separate.includes(each)), separate };
}
