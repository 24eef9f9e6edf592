// What is particular to a VPC that kOps made.
import { CLUSTER_TAG_PREFIX, isOwnerTag, LEGACY_CLUSTER_TAG } from '../model/aws/tags';
import type { Resource } from '../resources/resource';
import { cannotAdopt, nameOf } from './adoption';
import { tagsOf, type VpcSurvey } from './aws-survey';

export interface MadeByKops {
  /** The options that kOps gave the VPC. */
  readonly dhcpOptions?: Resource;
  /** Whether kOps's Terraform target stops writing this resource once the manifest has the network's IDs. */
  isDropped(resource: Resource): boolean;
}

/** Undefined if something else made it. */
export function madeByKops(survey: VpcSurvey, clusterName: string): MadeByKops | undefined {
  const owner = ownerOf(survey.vpc);
  if (owner === undefined) return undefined;
  if (owner !== clusterName)
    cannotAdopt(
      survey.vpc,
      `is of the kOps cluster "${owner}", whose tags go by that name`,
      `give --cluster-name ${owner}`,
    );

  const [association] = survey.inVpc('aws_vpc_dhcp_options_association');
  const options = association && survey.linked(association, 'dhcp_options_id');
  const dhcpOptions = options && ownerOf(options) === owner ? options : undefined;
  const tables = survey.subnets.map(({ table }) => table);
  const isItsRoute = (resource: Resource): boolean =>
    nameOf(resource).includes('aws_route.route-') && tables.includes(survey.linked(resource, 'route_table_id'));
  return { dhcpOptions, isDropped: (resource) => isItsRoute(resource) || (resource === association && !!dhcpOptions) };
}

function ownerOf(resource: Resource): string | undefined {
  const tags = tagsOf(resource);
  const name = tags[LEGACY_CLUSTER_TAG];
  const key = CLUSTER_TAG_PREFIX + name;
  return isOwnerTag(key, tags[key]) ? name : undefined;
}
