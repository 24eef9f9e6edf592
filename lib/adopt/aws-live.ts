// A VPC as the EC2 API describes it, in the form that it would have in a Terraform state.
import { isOwnerTag } from '../model/aws/tags';
import type { Resource } from '../resources/resource';
import { Value } from '../resources/value';
import { cannotAdopt } from './adoption';

/** EC2's answers, each list under the name that its call gives it. */
export type WholeVpc = Readonly<Record<'EnableDnsSupport' | 'EnableDnsHostnames', boolean>> &
  Readonly<Record<'Vpcs' | 'Subnets' | 'RouteTables' | 'InternetGateways', unknown>> &
  Readonly<
    Record<
      | 'NatGateways'
      | 'Addresses'
      | 'EgressOnlyInternetGateways'
      | 'VpcEndpoints'
      | 'DhcpOptions'
      | 'NetworkAcls'
      | 'TransitGatewayVpcAttachments',
      unknown
    >
  >;

/** Makes a resource with this ID. It has the fields of `described`, since `CidrBlock` is read as `cidr_block`. */
type Make = (type: string, id: string | undefined, described?: Value, more?: object) => Resource;

const STACK_TAG = 'aws:cloudformation:stack-name';

/** The VPC comes first. */
export function resourcesOfVpc(answer: WholeVpc, region: string): Resource[] {
  const lists = new Value(answer);
  const vpc = lists.get('Vpcs').list()[0];
  const vpcId = vpc.get('VpcId').text();
  const make: Make = (type, id, described = new Value({}), more = {}) => ({
    type,
    at: { file: region, resource: id! },
    address: `${type} ${id}`,
    stack: region,
    props: new Value({ ...(described.raw as object), Tags: tagsIn(described), id, vpc_id: vpcId, ...more }),
  });
  const tables = lists.all('RouteTables');
  const main = tables.find((table) => table.all('Associations.Main').some((flag) => flag.flag(false)));

  const made = make('aws_vpc', vpcId, vpc, {
    enable_dns_support: answer.EnableDnsSupport,
    enable_dns_hostnames: answer.EnableDnsHostnames,
    assign_generated_ipv6_cidr_block: associated(vpc, 'Ipv6CidrBlock').some(
      (range) => range.get('Ipv6Pool').text('Amazon') === 'Amazon',
    ),
    ipv6_association_id: associated(vpc, 'Ipv6CidrBlock').at(0)?.get('AssociationId').text(),
    main_route_table_id: main?.get('RouteTableId').text(),
  });
  const stack = vpc
    .get('Tags')
    .list()
    .find((tag) => tag.get('Key').text() === STACK_TAG);
  if (stack)
    cannotAdopt(
      made,
      `belongs to the CloudFormation stack ${stack.get('Value').text()}, which would go on managing it`,
      "adopt that stack's template or cdk.out. If the stack is gone, AWS keeps the tag, so use ClusterNetwork.fromLookup",
    );
  const furtherRanges = associated(vpc, 'CidrBlock').filter(
    (range) => range.get('CidrBlock').text() !== vpc.get('CidrBlock').text(),
  );
  return [
    made,
    ...furtherRanges.map((range) =>
      make('aws_vpc_ipv4_cidr_block_association', range.get('AssociationId').text(), range),
    ),
    ...subnetsIn(lists, make),
    ...tables.flatMap((table) => tableOf(table, table === main, make)),
    ...gatewaysIn(lists, vpc, make),
    ...aclsIn(lists, make),
    ...dhcpOptionsOf(lists, vpc.get('DhcpOptionsId').text(), make),
  ];
}

/** Nobody can set a tag that starts with `aws:`, and Terraform does not see one. */
function tagsIn(described: Value): Record<string, string> {
  const tags = described
    .all('Tags')
    .map((tag): [string, string] => [tag.get('Key').text()!, tag.get('Value').text('')!]);
  return Object.fromEntries(tags.filter(([key]) => !key.startsWith('aws:')));
}

function isOwnedByCluster(described: Value): boolean {
  return Object.entries(tagsIn(described)).some((tag) => isOwnerTag(...tag));
}

/** A VPC or a subnet also lists the ranges that it has had. */
function associated(described: Value, kind: 'CidrBlock' | 'Ipv6CidrBlock'): Value[] {
  return described
    .all(`${kind}AssociationSet`)
    .filter((range) => range.get(`${kind}State`).get('State').text() === 'associated');
}

/** EC2 lists them in no order, and theirs becomes that of the zones and the tiers. */
function subnetsIn(lists: Value, make: Make): Resource[] {
  const place = (subnet: Value): string => subnet.get('AvailabilityZone').text()!;
  const start = (subnet: Value): number => subnet.get('CidrBlock').cidr()?.start ?? 0;
  return lists
    .all('Subnets')
    .sort((a, b) => place(a).localeCompare(place(b)) || start(a) - start(b))
    .map((subnet) =>
      make('aws_subnet', subnet.get('SubnetId').text(), subnet, {
        ipv6_cidr_block: associated(subnet, 'Ipv6CidrBlock').at(0)?.get('Ipv6CidrBlock').text(),
      }),
    );
}

/** The table, with its routes inside it, and then its associations with subnets. */
function tableOf(table: Value, isMain: boolean, make: Make): Resource[] {
  const route = table
    .all('Routes')
    .filter(
      (each) => each.get('GatewayId').text() !== 'local' && each.get('Origin').text() !== 'EnableVgwRoutePropagation',
    )
    .map(({ raw }) => raw);
  const associations = table.all('Associations').filter((each) => !each.get('SubnetId').absent);
  return [
    make(isMain ? 'aws_default_route_table' : 'aws_route_table', table.get('RouteTableId').text(), table, { route }),
    ...associations.map((each) =>
      make('aws_route_table_association', each.get('RouteTableAssociationId').text(), each),
    ),
  ];
}

function gatewaysIn(lists: Value, vpc: Value, make: Make): Resource[] {
  const vpcId = vpc.get('VpcId').text();
  // An address that a kOps manifest names is the user's own, and kOps does not tag it as the cluster's.
  const isOfNetwork = (address: Value): boolean => !isOwnedByCluster(vpc) || isOwnedByCluster(address);
  const isAvailable = (described: Value): boolean => described.get('State').text()?.toLowerCase() === 'available';
  const nats = lists.all('NatGateways').filter(isAvailable);
  const addressOf = (nat: Value): string | undefined =>
    nat
      .all('NatGatewayAddresses')
      .find((each) => each.get('IsPrimary').flag(true))
      ?.get('AllocationId')
      .text();
  const byId = (type: string, idField: string) => (each: Value) => make(type, each.get(idField).text(), each);
  return [
    ...lists.all('InternetGateways').map(byId('aws_internet_gateway', 'InternetGatewayId')),
    ...lists
      .all('EgressOnlyInternetGateways')
      .filter((gateway) => gateway.all('Attachments.VpcId').some((id) => id.text() === vpcId))
      .map(byId('aws_egress_only_internet_gateway', 'EgressOnlyInternetGatewayId')),
    ...nats.map((nat) =>
      make('aws_nat_gateway', nat.get('NatGatewayId').text(), nat, { allocation_id: addressOf(nat) }),
    ),
    ...lists
      .all('Addresses')
      .filter((address) => nats.some((nat) => addressOf(nat) === address.get('AllocationId').text('')))
      .filter(isOfNetwork)
      .map(byId('aws_eip', 'AllocationId')),
    ...lists
      .all('TransitGatewayVpcAttachments')
      .filter(isAvailable)
      .map(byId('aws_ec2_transit_gateway_vpc_attachment', 'TransitGatewayAttachmentId')),
    ...lists.all('VpcEndpoints').filter(isAvailable).map(byId('aws_vpc_endpoint', 'VpcEndpointId')),
  ];
}

/** The last entry of each list, which denies the rest, is AWS's own. */
function aclsIn(lists: Value, make: Make): Resource[] {
  const entriesOf = (acl: Value, isOutbound: boolean): unknown[] =>
    acl
      .all('Entries')
      .filter((entry) => entry.get('Egress').flag(false) === isOutbound && entry.get('RuleNumber').number()! < 32_767)
      .map(({ raw }) => raw);
  return lists
    .all('NetworkAcls')
    .filter((acl) => !acl.get('IsDefault').flag(false))
    .map((acl) =>
      make('aws_network_acl', acl.get('NetworkAclId').text(), acl, {
        ingress: entriesOf(acl, false),
        egress: entriesOf(acl, true),
        subnet_ids: acl.all('Associations.SubnetId').map(({ raw }) => raw),
      }),
    );
}

function dhcpOptionsOf(lists: Value, id: string | undefined, make: Make): Resource[] {
  const options = lists.all('DhcpOptions').find((each) => each.get('DhcpOptionsId').text() === id);
  if (!options) return [];
  return [
    make('aws_vpc_dhcp_options', id, options),
    make('aws_vpc_dhcp_options_association', `${id}-association`, undefined, { dhcp_options_id: id }),
  ];
}
