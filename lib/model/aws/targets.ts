// The model of one target of a load balancer on AWS.
import { Address6 } from 'ip-address';
import { Cidr } from '../../core/cidr';
import { refuse } from '../../core/findings';
import { isToken, listOf, quote } from '../../core/input';
import { listZones, zonesIn } from '../../core/zones';
import { CARRIER_RANGE, RFC_1918 } from '../../layout/clouds';
import { ResourceList } from '../resources';
import { type LoadBalancerModel, rulesFor } from './load-balancer';
import type { AwsPart, NetworkModel } from './network';
import type { AwsResource } from './resources';

/** The only ranges outside its VPC that a load balancer can send to. */
const REACHABLE = [...RFC_1918, CARRIER_RANGE];

/** What is known of a target at synth. */
export interface TargetFacts {
  /** What to call it in a message. */
  readonly name: string;
  /** Absent if it could be of either type. */
  readonly type?: LoadBalancerModel['targetType'];
  readonly address?: string;
  /** The zones of the subnets that it was put in. */
  readonly zones: readonly string[];
}

function isIPv6(address: string): boolean {
  return !address.includes('/') && Address6.isValid(address);
}

export function addressTarget(address: string): TargetFacts {
  if (!isToken(address) && !Cidr.tryParse(`${address}/32`) && !isIPv6(address))
    refuse(
      'invalid-target',
      `target ${quote(address)} is not an IPv4 address or an IPv6 one`,
      'give one such as "10.0.0.10", or for an instance, { instanceId: "i-0a1b2c3d" }',
    );
  return { name: quote(address), type: 'ip', address, zones: [] };
}

export function planTarget(network: NetworkModel, balancer: LoadBalancerModel, target: TargetFacts): AwsPart {
  const { name, address, type = balancer.targetType } = target;
  if (type !== balancer.targetType) {
    refuse(
      'invalid-target',
      `target ${name} is not of the load balancer's targetType "${balancer.targetType}"`,
      `set targetType: "${type}"`,
    );
  }
  const ipv6 = isIPv6(address ?? '');
  if (!isToken(address)) checkIpVersion(network, balancer, name, ipv6);
  const host = network.pending ? undefined : Cidr.tryParse(`${address}/32`);
  const holdsHost = (range?: string): boolean => host !== undefined && Cidr.tryParse(range)?.contains(host) === true;
  const zones = [...target.zones, ...zonesIn(network.subnets.filter(({ cidr }) => holdsHost(cidr)))];
  const fault = !network.pending && uncoveredFault(balancer.zones, zones);
  if (fault)
    refuse('target-outside-load-balancer', `target ${name} ${fault}`, 'add the zone to nodeZones, or move the target');
  const outsideVpc = host !== undefined && !network.vpc.ranges.some(holdsHost);
  if (outsideVpc && !REACHABLE.some((range) => range.contains(host)))
    refuse(
      'invalid-target',
      `target ${host} is a public address, which AWS refuses`,
      `use one in ${REACHABLE.join(', ')}`,
    );

  // A live subnet may be in a range of the VPC that we were not told of.
  const inLiveSubnet = network.vpc.live?.subnets.some(({ cidr }) => holdsHost(cidr));
  if (outsideVpc && !inLiveSubnet && balancer.targetPorts.some(({ protocol }) => protocol === 'udp')) {
    refuse(
      'invalid-target',
      `target ${host} is outside the VPC's ${listOf(network.vpc.ranges)}, and AWS sends UDP only inside it`,
      'use a target there, or if the VPC has a further range, name it in secondaryCidrs',
    );
  }

  const peers = ipv6 ? [`${address}/128`] : outsideVpc ? [String(host)] : [];
  const resources = new ResourceList<AwsResource>();
  resources.add([balancer.path, address ?? name], {
    kind: 'target',
    targetGroups: balancer.listeners.map(({ targetGroup }) => targetGroup),
    address,
    ipAddressType: ipv6 ? 'ipv6' : undefined,
    availabilityZone: outsideVpc ? 'all' : undefined,
    securityGroup: balancer.securityGroup,
    // The security group already lets traffic out to the VPC's IPv4 ranges.
    egress: rulesFor(balancer.targetPorts, peers, 'Targets'),
    ingress: balancer.targetPorts.map((port) => ({ ...port, description: 'From the load balancer' })),
  });
  return { resources: resources.byKey, choices: {}, findings: [] };
}

/** A target group takes the IP version of its first target, and holds no other. That of a token is not known. */
function checkIpVersion(network: NetworkModel, balancer: LoadBalancerModel, name: string, ipv6: boolean): void {
  if (ipv6 && !balancer.dualStack && !network.pending) {
    refuse(
      'invalid-target',
      `target ${name} is an IPv6 address, and the load balancer is not dual-stack`,
      "give the target's IPv4 address, or set ipv6: true on the network and use another protocol than UDP",
    );
  }
  const ofOtherVersion = Object.values(network.resources).some(
    (other) =>
      other.kind === 'target' &&
      !isToken(other.address) &&
      other.securityGroup.ref === balancer.securityGroup.ref &&
      (other.ipAddressType === 'ipv6') !== ipv6,
  );
  if (ofOtherVersion)
    refuse(
      'invalid-target',
      `target ${name} would mix IPv4 and IPv6 in one target group, which AWS refuses`,
      'use one for every target',
    );
}

/** Why a load balancer in the `covered` zones cannot serve a target in `zones`. AWS would accept it, and send it nothing. */
export function uncoveredFault(covered: readonly string[], zones: readonly string[]): string | undefined {
  const uncovered = zones.filter((zone) => !covered.includes(zone));
  if (uncovered.length === 0) return undefined;
  return `is in ${listZones(uncovered)}, but the load balancer is only in ${listZones(covered)} and would send it nothing`;
}
