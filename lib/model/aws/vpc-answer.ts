// What the EC2 API says of a VPC, in the short form that the look-up cache keeps.
import { Cidr } from '../../core/cidr';
import { definedOnly } from '../../core/collections';
import { type LiveSubnet, type LiveVpc, type SubnetKind, TYPE_OF_KIND } from './live';
import { ANY_IPV4 } from './resources';
import { groupOf } from './tags';

export interface VpcAnswer extends Required<Pick<LiveVpc, 'id' | 'cidr' | 'secondaryCidrs' | 'internetGatewayId'>> {
  readonly subnets: readonly (Omit<LiveSubnet, 'zone'> & { readonly zoneId: string })[];
}

interface Tagged {
  readonly Tags?: readonly { readonly Key: string; readonly Value: string }[];
}

interface RouteTable {
  readonly RouteTableId: string;
  readonly Associations?: readonly { readonly SubnetId?: string; readonly Main?: boolean }[];
  readonly Routes?: readonly { readonly DestinationCidrBlock?: string; readonly GatewayId?: string }[];
}

/** The fields that we read of EC2's four lists. */
export interface Ec2Lists {
  readonly Vpcs: readonly {
    readonly VpcId: string;
    readonly CidrBlock: string;
    readonly CidrBlockAssociationSet?: readonly {
      readonly CidrBlock: string;
      readonly CidrBlockState?: { readonly State: string };
    }[];
  }[];
  readonly Subnets: readonly (Tagged & {
    readonly SubnetId: string;
    readonly AvailabilityZone: string;
    readonly AvailabilityZoneId: string;
    readonly CidrBlock?: string;
  })[];
  readonly RouteTables: readonly RouteTable[];
  readonly InternetGateways: readonly { readonly InternetGatewayId: string }[];
}

/** A part that the lists lack is undefined, so check the result with `isWholeVpc`. */
export function answerOf({ Vpcs: [vpc], Subnets, RouteTables, InternetGateways }: Ec2Lists): VpcAnswer {
  const tableOf = (subnetId: string): RouteTable | undefined =>
    RouteTables.find(({ Associations }) => Associations?.some(({ SubnetId }) => SubnetId === subnetId)) ??
    RouteTables.find(({ Associations }) => Associations?.some(({ Main }) => Main));
  const subnets = Subnets.map(({ SubnetId: id, AvailabilityZone, AvailabilityZoneId, CidrBlock, Tags = [] }) => {
    const tags = new Map(Tags.map(({ Key, Value }) => [Key, Value]));
    const { RouteTableId, Routes = [] } = tableOf(id) ?? {};
    const hasDefaultRoute = Routes.some(({ DestinationCidrBlock }) => DestinationCidrBlock === ANY_IPV4);
    const routed = Routes.some(({ GatewayId }) => GatewayId?.startsWith('igw-'))
      ? 'Public'
      : hasDefaultRoute
        ? 'Private'
        : 'Isolated';
    const tagged = tags.get('aws-cdk:subnet-type');
    const kind = isKind(tagged) ? tagged : routed;
    return definedOnly({
      id,
      zoneName: AvailabilityZone,
      zoneId: AvailabilityZoneId,
      cidr: CidrBlock || undefined,
      routeTableId: RouteTableId!,
      hasDefaultRoute,
      kind,
      group: groupOf(Object.fromEntries(tags)) ?? kind,
      tagKeys: [...tags.keys()].filter((key) => key.startsWith('kubernetes.io/')).sort(),
    });
  });
  return {
    id: vpc?.VpcId,
    cidr: vpc?.CidrBlock,
    secondaryCidrs: (vpc?.CidrBlockAssociationSet ?? [])
      .filter(({ CidrBlock, CidrBlockState }) => CidrBlock !== vpc.CidrBlock && CidrBlockState?.State === 'associated')
      .map(({ CidrBlock }) => CidrBlock),
    internetGatewayId: InternetGateways.at(0)?.InternetGatewayId ?? null,
    subnets: subnets.sort((a, b) => (a.id < b.id ? -1 : 1)),
  };
}

function isKind(text?: string): text is SubnetKind {
  return Object.hasOwn(TYPE_OF_KIND, text ?? '');
}

/** For an answer from a file or from a server, either of which can lack anything. */
export function isWholeVpc({ id, cidr, secondaryCidrs, internetGatewayId, subnets }: VpcAnswer): boolean {
  const isWholeSubnet = (subnet: VpcAnswer['subnets'][number]): boolean =>
    [subnet?.id, subnet?.zoneName, subnet?.zoneId, subnet?.routeTableId, subnet?.group].every(
      (text) => typeof text === 'string',
    ) &&
    isKind(subnet.kind) &&
    Array.isArray(subnet.tagKeys) &&
    (subnet.cidr === undefined || Cidr.tryParse(subnet.cidr) !== undefined);
  return (
    typeof id === 'string' &&
    (internetGatewayId === null || typeof internetGatewayId === 'string') &&
    Array.isArray(secondaryCidrs) &&
    [cidr, ...secondaryCidrs].every((range) => Cidr.tryParse(range)) &&
    Array.isArray(subnets) &&
    subnets.every(isWholeSubnet)
  );
}
