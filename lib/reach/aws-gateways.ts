// Whether a gateway that a route names takes the traffic: it must exist, and be attached to the VPC and in the zone.
import { groupBy } from '../core/collections';
import { findSubnets } from '../resources/consumers';
import { nameOf, type Resource } from '../resources/resource';
import type { Resources } from '../resources/resources';
import { GATEWAY_ATTACHMENT, INTERNET_GATEWAY, isA, TRANSIT_ATTACHMENT, VPC, VPN_GATEWAY } from '../resources/types';
import { areComparable, zoneOf } from '../resources/zones';
import { behind, nowhere, type NetworkPath, type Side, udpPorts, udpThroughGateway, unknown } from './reach';

/** The gateway that a resource attaches to its VPC. Terraform's own gateways can name their VPC. */
export function attachedGateway(attachment: Resource, resources: Resources): string | undefined {
  const id = attachment.props.get('transit_gateway_id', 'internet_gateway_id', 'vpn_gateway_id');
  return isA(attachment, INTERNET_GATEWAY, VPN_GATEWAY) ? attachment.address : resources.keyOf(id, attachment);
}

export class Attachments {
  private readonly here: Map<string, Resource[]>;
  private readonly otherSide: Map<string, Resource[]>;

  /** `inside` gives the path from `host`, the subnet that has an attachment, to one in its VPC. */
  constructor(
    private readonly side: Side,
    private readonly inside: (host: Resource, subnet: Resource) => NetworkPath,
  ) {
    [this.here, this.otherSide] = [side.resources, side.other].map((resources) =>
      groupBy(
        resources.ofType(...TRANSIT_ATTACHMENT, ...GATEWAY_ATTACHMENT, ...INTERNET_GATEWAY, ...VPN_GATEWAY),
        (each) => `${resources.keyOf(each.props.get('vpc_id'), each, ...VPC)} ${attachedGateway(each, resources)}`,
      ),
    );
  }

  /** What is left of `path`, on which `subnet` sends to a gateway. `vpc` and `gateway` are keys. */
  public onto(path: NetworkPath, subnet: Resource, vpc: string | undefined, gateway: string | undefined): NetworkPath {
    if (vpc === undefined || gateway === undefined) return path;
    const [attachment] = this.here.get(`${vpc} ${gateway}`) ?? [];
    if (!attachment) {
      const [missing] = this.otherSide.get(`${vpc} ${gateway}`) ?? [];
      if (!missing) return path;
      // An attachment whose gateway is unknown may have taken its place.
      const perhaps = [...(this.here.get(`${vpc} undefined`) ?? []), ...(this.here.get(`undefined ${gateway}`) ?? [])];
      const through = [...path.through, missing, ...perhaps.filter(({ props }) => !props.get('vpc_id').absent)];
      return through.at(-1) === missing
        ? nowhere(through, 'the gateway of the route is not attached to the VPC')
        : unknown(through);
    }
    const attached = behind([attachment], path);
    if (!isA(attachment, TRANSIT_ATTACHMENT)) return attached;

    const subnets = findSubnets(attachment, this.side.resources);
    const [zone, zones] = [zoneOf(subnet), subnets.map(zoneOf)];
    if (subnets.includes(subnet)) {
      const direct = this.across(attached, subnet, subnet);
      const bypass = { ports: direct.inbound, udpPorts: udpPorts(direct).inbound, isOnlyWay: subnets.length === 1 };
      return { ...direct, bypass };
    }
    const host = zone === undefined ? undefined : subnets[zones.indexOf(zone)];
    if (host) return this.across(attached, host, subnet);
    if (zones.length === 0 || !areComparable([zone, ...zones])) return unknown(attached.through);
    return nowhere(attached.through, `${nameOf(attachment)} has no subnet in ${zone}`);
  }

  /** The ACL of the attachment's subnet sees only the VPC's end of the traffic. */
  private across(path: NetworkPath, host: Resource, subnet: Resource): NetworkPath {
    const inside = this.inside(host, subnet);
    const { end, inbound, outbound, through } = inside;
    if (end === 'unknown') return unknown([...path.through, ...through]);
    return {
      ...behind(through, path),
      outbound: path.outbound.and(inbound),
      inbound: path.inbound.and(outbound),
      udp: udpThroughGateway(path, inside),
      obstacle:
        inbound.size < path.outbound.size
          ? `the attachment is behind the network ACL of ${nameOf(host)}`
          : path.obstacle,
    };
  }
}
