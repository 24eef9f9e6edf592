// Adopts a VPC that was looked up into an AWS CDK stack, through `cdk import`.
import { definedOnly, filterRecord, groupBy, mapRecord } from '../core/collections';
import { shellWord } from '../lock/entries';
import type { Identity } from '../model/adoption';
import { destinationIn } from '../model/aws/connections';
import type { SubnetResource, TagMap } from '../model/aws/resources';
import { DISCOVERY_TAG, isOwnerTag } from '../model/aws/tags';
import { kindOf } from '../model/resources';
import type { Resource } from '../resources/resource';
import type { Resources } from '../resources/resources';
import { type Adoption, type AdoptOptions, nameOf, toLockEntry } from './adoption';
import { adoptVpc, type AwsAdoption } from './aws';
import { foreignTo, otherRoutes } from './aws-foreign';
import { madeByKops } from './aws-kops';
import { gatewayEndpointsIn, ipv6IndexOf } from './aws-state';
import { tagsOf, VpcSurvey } from './aws-survey';

const ID = 'Network';

/** By kind, the property that CloudFormation knows a resource's ID as. For any other kind it is `Id`. */
const ID_PROPERTIES: Readonly<Record<string, string | undefined>> = {
  vpc: 'VpcId',
  subnet: 'SubnetId',
  'route-table': 'RouteTableId',
  'internet-gateway': 'InternetGatewayId',
  'nat-gateway': 'NatGatewayId',
  'private-nat-gateway': 'NatGatewayId',
  'elastic-ip': 'AllocationId',
};

export function adoptIntoStack(resources: Resources, vpc: Resource, { clusterName, region }: AdoptOptions): Adoption {
  const survey = new VpcSurvey(resources, vpc);
  const kops = madeByKops(survey, clusterName);
  const adoption = adoptVpc({
    survey,
    clusterName,
    ipv6IndexOf: (subnet) => ipv6IndexOf(vpc, subnet),
    extras: new Map(),
    extraProps: { restrictDefaultSecurityGroup: false },
    endpoints: gatewayEndpointsIn(survey.inVpc('aws_vpc_endpoint')),
    // CloudFormation cannot import the entries of an ACL.
    canTake: ({ type }) => type !== 'aws_network_acl',
    canReorder: true,
  });
  const { props, model, found } = adoption;
  const identifiers = filterRecord(identifiersOf(adoption, vpc), (_, key) => key in model.resources);
  const subnetTags = (key: string): TagMap => (model.resources[key] as SubnetResource).tags;
  const identities = mapRecord(identifiers, (_, key): Identity =>
    definedOnly({
      ...adoption.identities[key],
      ...foreignTo(key, adoption, survey),
      id: logicalIdOf(key),
      // A new subnet's tags depend on its stack, which is not known yet.
      discoveryTags:
        kindOf(key) === 'subnet' ? filterRecord(subnetTags(key), (_, name) => DISCOVERY_TAG.test(name)) : undefined,
      kept: key === 'vpc' ? dnsSettingsOf(vpc) : undefined,
    }),
  );

  const adopted = [...found.values()];
  const tagging = tagCommands(adoption, kops?.dhcpOptions ? [kops.dhcpOptions] : [], region!);
  const place = { cloud: 'aws', path: ID, clusterName, region } as const;
  return {
    id: ID,
    props,
    entry: toLockEntry(place, { ...model.layout, choices: model.choices }, model.resources, { identities }),
    adopted: adopted.map(nameOf),
    changes: adoption.changes,
    yours: [
      ...resources
        .ofType('aws_nat_gateway', 'aws_vpc_endpoint', 'aws_network_acl', 'aws_ec2_transit_gateway_vpc_attachment')
        .filter((each) => !adopted.includes(each))
        .map(nameOf),
      ...otherRoutes(adoption, survey),
    ],
    resourceMapping: Object.fromEntries(Object.entries(identifiers).map(([key, each]) => [logicalIdOf(key), each])),
    notes: tagging.length > 0 ? ['An import changes no tag, so also run:', ...tagging.map((line) => `  ${line}`)] : [],
  };
}

/** By key. Some parts of a VPC or a table are resources of their own only to CloudFormation. */
function identifiersOf({ found, routeTables }: AwsAdoption, vpc: Resource): Record<string, object> {
  const VpcId = nameOf(vpc);
  const identifierOf = (key: string, resource: Resource): object => ({
    [ID_PROPERTIES[kindOf(key)] ?? 'Id']: nameOf(resource),
    ...(kindOf(key) === 'vpc-range' && { VpcId }),
    ...(kindOf(key) === 'elastic-ip' && { PublicIp: resource.props.get('public_ip').text() }),
  });
  return Object.fromEntries([
    ...[...found].map(([key, resource]) => [key, identifierOf(key, resource)]),
    ...[...routeTables].map(([key, table]) => [key, { RouteTableId: nameOf(table), CidrBlock: destinationIn(key) }]),
    ...(found.has('internet-gateway') ? [['gateway-attachment', { AttachmentType: 'IGW', VpcId }]] : []),
    ['ipv6-range', { Id: vpc.props.get('ipv6_association_id').text(), VpcId }],
  ]);
}

/** `subnet/private/us-east-2a` becomes `SubnetPrivateUsEast2a`. A dot is spelt out, so that two ranges never give one ID. */
function logicalIdOf(key: string): string {
  const words = key
    .replace(/0\.0\.0\.0\/0$/, 'ipv4')
    .replace(/::\/0$/, 'ipv6')
    .replaceAll('.', 'x')
    .split(/[^a-z0-9]+/i);
  return words.map((word) => word[0].toUpperCase() + word.slice(1)).join('');
}

/** Those that are off, and that we would write as on. */
function dnsSettingsOf({ props }: Resource): Identity['kept'] {
  const off = ['EnableDnsHostnames', 'EnableDnsSupport'].filter((name) => !props.get(name).flag(true));
  return off.length > 0 ? Object.fromEntries(off.map((name) => [`Properties.${name}`, false])) : undefined;
}

/** The commands that give each resource the tags that the template has. `others` must outlive the cluster too. */
function tagCommands({ found, model }: AwsAdoption, others: readonly Resource[], region: string): string[] {
  const changes = [...found, ...others.map((each) => ['', each] as const)].flatMap(([key, resource]) => {
    const has = tagsOf(resource);
    const added =
      kindOf(key) === 'subnet'
        ? filterRecord((model.resources[key] as SubnetResource).tags, (_, name) => !(name in has))
        : {};
    const shared = mapRecord(
      filterRecord(has, (value, name) => isOwnerTag(name, value)),
      () => 'shared',
    );
    const tags = Object.entries({ ...added, ...shared }).map(([Key, Value]) => ({ Key, Value }));
    return tags.length > 0 ? { id: nameOf(resource), tags: JSON.stringify(tags) } : [];
  });
  return [...groupBy(changes, ({ tags }) => tags)].map(
    ([tags, same]) =>
      `aws ec2 create-tags --region ${region} --resources ${same.map(({ id }) => id).join(' ')} --tags ${shellWord(tags)}`,
  );
}
