// The resources of one VPC and how they are joined, from a template or from a Terraform state.
import { Cidr } from '../core/cidr';
import { groupBy } from '../core/collections';
import { fieldsOf } from '../core/source';
import type { Resource } from '../resources/resource';
import type { Resources } from '../resources/resources';
import type { Value } from '../resources/value';
import { hasPlaceholder } from '../resources/zones';
import { cannotAdopt, nameOf } from './adoption';

const TARGETS = ['nat_gateway_id', 'egress_only_internet_gateway_id', 'egress_only_gateway_id', 'gateway_id'];

export interface FoundRoute {
  readonly destination: string;
  readonly transitGatewayId?: string;
  /** Undefined if it leads to anything but a gateway of the source. */
  readonly target?: Resource;
  /** Undefined for a route that Terraform has inside its table. */
  readonly resource?: Resource;
}

export interface FoundSubnet {
  readonly resource: Resource;
  readonly cidr: Cidr;
  /** Both are undefined if it uses the VPC's main table. */
  readonly association?: Resource;
  readonly table?: Resource;
  readonly routes: readonly FoundRoute[];
}

export class VpcSurvey {
  public readonly subnets: readonly FoundSubnet[];
  public readonly internetGateway?: Resource;
  public readonly attachment?: Resource;

  constructor(
    public readonly resources: Resources,
    public readonly vpc: Resource,
  ) {
    const undecided = resources.all.find(
      ({ type, props }) => props.unknown && /::EC2::(VPC|Subnet|Route|Nat|EIP|Internet)/.test(type),
    );
    if (undecided)
      cannotAdopt(
        undecided,
        'has a condition that cannot be worked out',
        'give the deployed values with --parameter KEY=VALUE and --region',
      );

    this.attachment = this.inVpc('AWS::EC2::VPCGatewayAttachment', 'aws_internet_gateway_attachment').find(
      ({ props }) => !props.get('internet_gateway_id').absent,
    );
    this.internetGateway = this.attachment
      ? this.linked(this.attachment, 'internet_gateway_id')
      : this.inVpc('aws_internet_gateway')[0];
    // The subnets' ranges may come from the VPC's, so a missing one is refused first.
    rangeOf(vpc);
    // An IPv6-only subnet stays the user's.
    this.subnets = this.inVpc('AWS::EC2::Subnet', 'aws_subnet')
      .filter(({ props }) => props.get('ipv6_native').flag(false) === false)
      .map((subnet) => this.subnetOf(subnet));
    if (this.subnets.length === 0) cannotAdopt(vpc, 'has no subnet here', 'give the stack or the state that has both');
  }

  public inVpc(...types: string[]): Resource[] {
    return this.resources
      .ofType(...types)
      .filter((resource) => this.linked(resource, 'vpc_id', 'resource_id') === this.vpc);
  }

  /** The resource that one of these properties refers to. */
  public linked(from: Resource, ...keys: string[]): Resource | undefined {
    return this.resources.find(from.props.get(...keys), from);
  }

  /** The same, for a list. */
  public allLinked(from: Resource, key: string): (Resource | undefined)[] {
    return from.props.all(key).map((value) => this.resources.find(value, from));
  }

  private subnetOf(resource: Resource): FoundSubnet {
    const cidr = rangeOf(resource);
    const association = this.resources
      .ofType('AWS::EC2::SubnetRouteTableAssociation', 'aws_route_table_association')
      .find((each) => this.linked(each, 'subnet_id') === resource);
    const table = association && this.linked(association, 'route_table_id');
    const isPlain = table
      ? /::RouteTable$|^aws_route_table$/.test(table.type)
      : !association && !this.mainTableHasRoutes();
    if (!isPlain) {
      cannotAdopt(
        resource,
        "routes through the VPC's main table, or through one that is made elsewhere",
        'give it a route table of its own beside it, deploy, and adopt again',
      );
    }
    return { resource, cidr, association, table, routes: table ? this.routesOf(table) : [] };
  }

  private mainTableHasRoutes(): boolean {
    const main = this.vpc.props.get('main_route_table_id').text();
    return (
      this.inVpc('aws_main_route_table_association').length > 0 ||
      this.inVpc('aws_default_route_table').some(({ props }) => !props.get('route').absent) ||
      this.resources.ofType('aws_route').some(({ props }) => props.get('route_table_id').text() === main)
    );
  }

  private routesOf(table: Resource): FoundRoute[] {
    const own = this.resources
      .ofType('AWS::EC2::Route', 'aws_route')
      .filter((route) => this.linked(route, 'route_table_id') === table);
    const all = [
      ...own.map((resource) => ({ resource, props: resource.props })),
      ...table.props
        .get('route')
        .list()
        .map((props) => ({ resource: undefined, props })),
    ];
    // In a state, a table also lists the routes that are resources of their own.
    return [...groupBy(all, ({ props }) => destinationOf(props))].flatMap(([destination, [{ resource, props }]]) =>
      destination === undefined
        ? []
        : {
            destination,
            resource,
            target: this.resources.find(props.get(...TARGETS), table),
            transitGatewayId: props.get('transit_gateway_id').text(),
          },
    );
  }
}

export function destinationOf(route: Value): string | undefined {
  return route
    .get(
      'destination_cidr_block',
      'destination_ipv6_cidr_block',
      'destination_prefix_list_id',
      'cidr_block',
      'ipv6_cidr_block',
    )
    .text();
}

export function rangeOf(resource: Resource): Cidr {
  const value = resource.props.get('cidr_block');
  if (value.absent) refusePicked(resource, 'CidrBlock', 'range', '10.0.0.0/16');
  return (
    value.cidr() ??
    (value.text()
      ? cannotAdopt(resource, `has the invalid range "${value.text()}"`)
      : refuseUnknown(resource, 'a range', value))
  );
}

/** Refuses a value that a template leaves to AWS. To write it there would replace the resource. */
export function refusePicked(resource: Resource, property: string, what: string, example: string): never {
  return cannotAdopt(
    resource,
    `names no ${what}, so AWS picked one`,
    `give the one that it has, as in --deployed ${nameOf(resource)}.${property}=${example}`,
  );
}

/** Refuses a value that is known only at deploy time. */
export function refuseUnknown(resource: Resource, what: string, { unknown }: Value): never {
  const parameter = /"Ref":"([\w:]+)"|^Ref "([\w:]+)"/
    .exec(unknown?.key ?? '')
    ?.slice(1)
    .find(Boolean);
  if (parameter === 'AWS::Region')
    return cannotAdopt(resource, `has ${what} that depends on the region`, 'give --region');
  return cannotAdopt(
    resource,
    `has ${what} with no value${parameter ? `, from the parameter ${parameter}` : ''}`,
    `give what is deployed with --parameter ${parameter ?? 'KEY'}=VALUE, or write it in the template`,
  );
}

/** A value is undefined if it is known only at deploy time. */
export function tagsOf(resource: Resource): Record<string, string | undefined> {
  const tags = resource.props.get('tags');
  if (!Array.isArray(tags.raw) && !tags.unknown) return fieldsOf(tags.raw) as Record<string, string>;
  return Object.fromEntries(
    tags
      .list()
      .map((tag) => [
        tag.get('key').text() ?? refuseUnknown(resource, 'a tag', tag.get('key')),
        hasPlaceholder(tag.get('value').text('') ?? '') ? undefined : tag.get('value').text(''),
      ]),
  );
}
