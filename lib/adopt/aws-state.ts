// Adopts a VPC from a Terraform state, or from a look-up that has been given the form of one.
import { definedOnly, mapRecord } from '../core/collections';
import { regionOf } from '../core/zones';
import { destinationIn } from '../model/aws/connections';
import { markerOf } from '../model/aws/live';
import { CHOICE } from '../model/choices';
import { kindOf } from '../model/resources';
import type { Resource } from '../resources/resource';
import type { Resources } from '../resources/resources';
import { type Adoption, type AdoptOptions, HAND_BACK, hasOutputs, nameOf, toLockEntry } from './adoption';
import { adoptVpc, type AwsSource } from './aws';
import { foreignTo, otherRoutes } from './aws-foreign';
import { madeByKops } from './aws-kops';
import { VpcSurvey } from './aws-survey';
import { identityIn, leftoversOf, moduleOf } from './state';

const ID = 'network';

export function adoptAwsState(resources: Resources, vpc: Resource, options: AdoptOptions): Adoption {
  const { clusterName, isRoot } = options;
  const survey = new VpcSurvey(resources, vpc);
  const kops = madeByKops(survey, clusterName);
  // An optional part in another module stays there.
  const canTake = (resource: Resource): boolean => moduleOf(resource) === moduleOf(vpc);
  const beside = (type: string): Resource[] => survey.inVpc(type).filter(canTake);
  const [flowLog] = beside('aws_flow_log').filter(
    ({ props }) => props.get('log_destination_type').text() !== 'kinesis-data-firehose',
  );
  const [defaultGroup] = beside('aws_default_security_group').filter(
    ({ props }) => props.get('ingress', 'egress').absent,
  );
  const hasOwnTables = (endpoint: Resource): boolean =>
    !resources
      .ofType('aws_vpc_endpoint_route_table_association')
      .some((each) => survey.linked(each, 'vpc_endpoint_id') === endpoint);
  const extras = { 'flow-log': flowLog, 'default-group-restriction': defaultGroup, 'dhcp-options': kops?.dhcpOptions };
  const adoption = adoptVpc({
    survey,
    clusterName,
    ipv6IndexOf: (subnet) => ipv6IndexOf(vpc, subnet),
    extras: new Map(Object.entries(extras).flatMap(([key, resource]) => (resource ? [[key, resource]] : []))),
    extraProps: definedOnly({
      flowLogs: flowLog && flowLogsOf(flowLog),
      restrictDefaultSecurityGroup: defaultGroup !== undefined,
    }),
    endpoints: gatewayEndpointsIn(beside('aws_vpc_endpoint').filter(hasOwnTables)),
    canTake,
    canReorder: true,
  });
  const { props, model, found, routeTables, identities: tagged, changes } = adoption;

  const text = (resource: Resource, name: string): string => resource.props.get(name).text()!;
  const routeId = (key: string): string => `${text(routeTables.get(key)!, 'id')}_${destinationIn(key)}`;
  const importIdOf = (key: string, resource: Resource): string => {
    if (kindOf(key) === 'route') return routeId(key);
    if (kindOf(key) === 'acl-rule')
      return ['network_acl_id', 'rule_number', 'protocol', 'egress'].map((name) => text(resource, name)).join(':');
    return kindOf(key) === 'route-table-association'
      ? `${text(resource, 'subnet_id')}/${text(resource, 'route_table_id')}`
      : text(resource, 'id');
  };
  // Our gateway is attached by an argument of its own.
  const { 'gateway-attachment': _, ...blocks } = tagged;
  const adopted = Object.keys(blocks).map((key) => found.get(key)!);
  const ids = adopted.map((resource) => text(resource, 'id'));
  const related = resources.all.filter(
    ({ type, props: own }) =>
      /^aws_(route|subnet|nat|network_acl|vpc_(?!security)|vpn|flow_log|internet|ec2_transit)/.test(type) &&
      ids.some((id) => JSON.stringify(own.raw).includes(`"${id}"`)),
  );
  const leftovers = leftoversOf(resources.all, vpc, adopted, related, options, kops?.isDropped);
  // A kept ACL gains new subnets through the module's outputs, where there are any.
  const canJoin = (acl: Resource): boolean =>
    Boolean(options.isLive) || (!hasOutputs(options) && (leftovers.kept ?? []).includes(nameOf(acl)));

  const turnedOff = ['enable_dns_hostnames', 'enable_dns_support'].filter(
    (name) => vpc.props.get(name).flag(true) === false,
  );
  const identities = {
    // A route inside a table becomes a block of its own.
    ...Object.fromEntries([...routeTables.keys()].map((key) => [key, { type: 'aws_route', importId: routeId(key) }])),
    ...adoption.imported,
    ...mapRecord(blocks, (identity, key) => ({
      ...identityIn(found.get(key)!, importIdOf(key, found.get(key)!), options),
      ...identity,
      ...foreignTo(key, adoption, survey, canJoin),
      ...(key === 'vpc' && turnedOff.length > 0 && { ignored: turnedOff }),
    })),
  };

  const place = { cloud: 'aws', engine: 'Terraform', path: ID, clusterName, region: regionOf(props.zones[0]) } as const;
  const plan = { ...model.layout, choices: { ...model.choices, [CHOICE.marker]: markerOf(clusterName, ID) } };
  const entry = toLockEntry(place, plan, model.resources, { identities, isRoot });
  const notes = [...leftovers.notes, ...(kops ? [HAND_BACK] : [])];
  return {
    id: ID,
    props,
    entry,
    changes,
    ...leftovers,
    notes,
    yours: [...leftovers.yours, ...otherRoutes(adoption, survey)],
  };
}

/** By service. */
export function gatewayEndpointsIn(endpoints: readonly Resource[]): AwsSource['endpoints'] {
  return new Map(
    endpoints.flatMap((endpoint) => {
      const service = /\.(s3|dynamodb)$/.exec(endpoint.props.get('service_name').text('')!)?.[1] as 's3' | undefined;
      return service && endpoint.props.get('vpc_endpoint_type').text() === 'Gateway' ? [[service, endpoint]] : [];
    }),
  );
}

/** A /64 of the VPC's /56 is told by the last byte of its fourth group. */
export function ipv6IndexOf({ props: vpc }: Resource, { props: subnet }: Resource): number | undefined {
  const range = subnet.get('ipv6_cidr_block').text();
  if (!vpc.get('assign_generated_ipv6_cidr_block').flag(false) || !range?.endsWith('/64')) return undefined;
  return parseInt(range.split('::')[0].split(':')[3] ?? '0', 16) % 256;
}

function flowLogsOf({ props }: Resource): object {
  const [arn, isBucket] = [props.get('log_destination').text(), props.get('log_destination_type').text() === 's3'];
  return definedOnly({
    trafficType: props.get('traffic_type').text(),
    destination: { [isBucket ? 'bucketArn' : 'logGroupArn']: arn },
    roleArn: props.get('iam_role_arn').text(),
  });
}
