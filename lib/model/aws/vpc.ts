// A new VPC, with its ranges and its gateways to the internet.
import { Cidr } from '../../core/cidr';
import { type Finding, refuseAt, warning } from '../../core/findings';
import { listOf, quote } from '../../core/input';
import { RFC_1918 } from '../../layout/clouds';
import type { LayoutData } from '../../layout/planner';
import { CHOICE, type Choices } from '../choices';
import type { PoolOptions } from '../connections';
import type { History } from '../history';
import { type Ref, refTo, type ResourceList } from '../resources';
import type { LiveVpc } from './live';
import type { NetworkSubnet, VpcFacts } from './network';
import type { AwsResource, RouteResource } from './resources';

interface IpamOptions extends PoolOptions {
  readonly ipamPoolId?: string;
  readonly ipamPoolCidrs?: readonly string[];
}

export function addVpc(
  resources: ResourceList<AwsResource>,
  name: string,
  layout: LayoutData,
  options: IpamOptions,
  { locked }: History,
  choices: Choices,
): VpcFacts {
  const { ipamPoolId } = options;
  const cidr = layout.cidr!;
  // EKS and kOps both need the two DNS settings.
  const vpc = resources.add([], {
    kind: 'vpc',
    cidr,
    ipamPoolId,
    enableDnsHostnames: true,
    enableDnsSupport: true,
    tags: { Name: name },
  });
  for (const range of layout.secondaryCidrs) {
    // To claim a range that the VPC has already would replace it, or fail.
    const isClaimed =
      ipamPoolId !== undefined &&
      (locked?.secondaryCidrs?.includes(range)
        ? CHOICE.claimedRange(range) in choices.earlier
        : isInIpamPool(range, cidr, options));
    if (isClaimed) choices.record(CHOICE.claimedRange(range), 'true');
    resources.add([range], { kind: 'vpc-range', vpc, cidr: range, ipamPoolId: isClaimed ? ipamPoolId : undefined });
  }
  const dualStack = layout.subnets.some(({ ipv6Index }) => ipv6Index !== undefined);
  return {
    link: vpc,
    ranges: [cidr, ...layout.secondaryCidrs],
    ipv6Range: dualStack ? resources.add([], { kind: 'ipv6-range', vpc }) : undefined,
  };
}

function isInIpamPool(range: string, primary: string, { ipamPoolCidrs, pool }: IpamOptions): boolean {
  const stated = (ipamPoolCidrs ?? (pool && [pool.cidr]))?.map((each) => Cidr.parse(each));
  const blocks = stated ?? RFC_1918.filter((block) => block.contains(Cidr.parse(primary)));
  return blocks.some((block) => block.contains(Cidr.parse(range)));
}

/** `stated` are the further ranges that the user names, for a look-up that returns only the primary one. */
export function existingVpc(live: LiveVpc, stated: readonly string[] = []): VpcFacts {
  const { id, cidr, secondaryCidrs = stated } = live;
  const absent = stated.find((range) => !secondaryCidrs.includes(range));
  if (absent) {
    refuseAt(
      ['secondaryCidrs', stated.indexOf(absent)],
      'contradicted',
      `is ${quote(absent)}, but ${id} has ${listOf([cidr, ...secondaryCidrs])}`,
      `remove it, since the look-up finds them all. If the range is new, run: ${live.refresh}`,
    );
  }
  return { link: id, ranges: [cidr, ...secondaryCidrs], live };
}

/** Warns of looked-up subnets in a range of the VPC that we were not told of. */
export function unknownRanges({ ranges, live }: VpcFacts, subnets: readonly NetworkSubnet[]): Finding[] {
  const outside = subnets.filter(({ cidr }) => !ranges.some((range) => Cidr.parse(range).contains(Cidr.parse(cidr))));
  if (outside.length === 0) return [];
  return [
    warning(
      'unknown-vpc-range',
      `the VPC has a range that no look-up returns, since ${listOf(ranges)} cannot hold ` +
        `${outside.map(({ id, cidr }) => `${id} (${cidr})`).join(', ')}`,
      "Load balancers' security groups and the settings for " +
        "Kubernetes leave it out; name it in secondaryCidrs, or in a kOps manifest's additionalNetworkCIDRs. Find it with: " +
        `aws ec2 describe-vpcs --vpc-ids ${live!.id} --query Vpcs[].CidrBlockAssociationSet[].CidrBlock`,
    ),
  ];
}

/** `byDefault` is what the app asks of every new VPC. */
export function addDefaultGroupRestriction(
  resources: ResourceList<AwsResource>,
  { link, live }: VpcFacts,
  wanted: boolean | undefined,
  byDefault = false,
): void {
  if (!(wanted ?? (byDefault && !live))) return;
  resources.add([], { kind: 'default-group-restriction', vpc: link, byDefault: wanted === undefined || undefined });
}

/** A subnet in a secondary range must depend on that range explicitly, since it refers only to the VPC. */
export function rangesHolding(vpc: VpcFacts, cidr: string): Ref[] {
  const ours = vpc.live ? [] : vpc.ranges.slice(1);
  return ours.filter((range) => Cidr.parse(range).contains(Cidr.parse(cidr))).map((range) => refTo('vpc-range', range));
}

/** A route's target, and what the route must wait for. */
export type NextHop = Pick<RouteResource, 'target' | 'dependsOn'>;

/** The gateway of a VPC that exists has the ID that was stated or looked up. A new VPC gets one when a route first needs it. */
export function viaInternetGateway(resources: ResourceList<AwsResource>, vpc: VpcFacts, statedId?: string): NextHop {
  if (vpc.live) return { target: { type: 'internet-gateway', id: statedId! } };
  const gateway = resources.addOnce([], { kind: 'internet-gateway' });
  const attachment = resources.addOnce([], { kind: 'gateway-attachment', vpc: vpc.link, gateway });
  return { target: { type: 'internet-gateway', id: gateway }, dependsOn: [attachment] };
}

export function viaEgressOnlyGateway(resources: ResourceList<AwsResource>, vpc: VpcFacts): NextHop {
  const gateway = resources.addOnce([], { kind: 'egress-only-gateway', vpc: vpc.link });
  return { target: { type: 'egress-only-gateway', id: gateway } };
}

/** Where new subnets may go in a VPC that has its ranges: in `cidr` or else the primary range, and in the further ones. */
export function rangesToPlanIn(
  { ranges, live }: VpcFacts,
  cidr: string | undefined,
): { cidr: string; secondaryCidrs: string[] } {
  const wanted = Cidr.parse(cidr ?? ranges[0]);
  const holder = ranges.find((range) => Cidr.parse(range).contains(wanted));
  if (!holder) {
    refuseAt(
      ['cidr'],
      'outside-network',
      `${wanted} is outside ${live?.id ?? 'the VPC'}, which has ${listOf(ranges)}`,
      'choose a range inside it' +
        (live?.secondaryCidrs
          ? ''
          : '. If the VPC has a further range, which no look-up returns, name it in secondaryCidrs'),
    );
  }
  return { cidr: String(wanted), secondaryCidrs: ranges.slice(1).filter((range) => range !== holder) };
}
