// Everything an emitter needs to know about each new subnet, beyond its range.
import { type Finding, refuse, warning } from '../../core/findings';
import { isToken, quote } from '../../core/input';
import type { Subnet } from '../../layout/types';
import type { Choices } from '../choices';
import {
  CLUSTER_TAG_PREFIX,
  coverageFindings,
  type DiscoveryOptions,
  discoveryTags,
  isPublic,
  type LoadBalancerSubnets,
  loadBalancerSubnets,
  subnetsIn,
  type SubnetTags,
} from './discovery';
import { type EgressOptions, type EgressPlan, planEgress } from './egress';
import { groupName, subnetKind } from './live';

const ELASTIC_IP_QUOTA = 5;
const TAG_KEY_LIMIT = 128;

export interface Wiring extends EgressPlan {
  readonly subnets: readonly Subnet[];
  readonly tags: ReadonlyMap<Subnet, SubnetTags>;
  readonly loadBalancers: LoadBalancerSubnets;
  readonly attachments: readonly TransitAttachment[];
  readonly findings: readonly Finding[];
}

export interface TransitAttachment {
  readonly id: string;
  /** Stable from one synth to the next, which a token is not. */
  readonly key: string;
  readonly subnets: readonly Subnet[];
}

export interface WiringOptions extends DiscoveryOptions, EgressOptions {
  readonly nodeZones: readonly string[];
  /** Tells this construct's subnets from all others in a later look-up. */
  readonly marker: string;
  /** The VPC is someone else's. */
  readonly shared: boolean;
  readonly internetGatewayId?: string;
  /** Subnets of the network that are to leave through these ones. */
  readonly alsoRoute?: readonly Subnet[];
  /** Zones where another subnet of ours has the internet-facing role. */
  readonly servedZones?: readonly string[];
}

export function planWiring(subnets: readonly Subnet[], options: WiringOptions, choices: Choices): Wiring {
  const { nodeZones, marker, clusterName } = options;
  if (options.clusterTag && CLUSTER_TAG_PREFIX.length + clusterName.length > TAG_KEY_LIMIT) {
    refuse(
      'invalid-value',
      `clusterName "${clusterName}" is too long for the cluster tag, whose key AWS limits to ` +
        `${TAG_KEY_LIMIT} characters; shorten it, or set clusterTag: false`,
    );
  }
  const egress = planEgress(subnets, options.alsoRoute ?? [], nodeZones, options, choices);
  checkGateways(egress, options);

  const loadBalancers = loadBalancerSubnets(
    subnets,
    nodeZones.filter((zone) => !options.servedZones?.includes(zone)),
    choices,
  );
  const tags = new Map(
    subnets.map((subnet) => {
      const { set, barred } = discoveryTags(subnet, nodeZones, loadBalancers, options);
      const forLookups = {
        'aws-cdk:subnet-name': groupName(subnet.tier, marker),
        'aws-cdk:subnet-type': subnetKind(subnet),
      };
      return [subnet, { set: { ...set, ...forLookups }, barred }];
    }),
  );
  const coverage = options.servedZones?.length ? [] : coverageFindings(subnets, nodeZones);
  // Someone else's VPC is attached already, and AWS allows one attachment for each VPC and gateway.
  const attachments = options.shared ? [] : transitAttachments(egress, choices);
  return {
    subnets,
    tags,
    loadBalancers,
    ...egress,
    attachments,
    findings: [...coverage, ...addressQuota(egress), ...lostGateways(egress, choices)],
  };
}

/** A transit gateway takes traffic only from the zones where it has a subnet. */
function transitAttachments({ routes }: EgressPlan, choices: Choices): TransitAttachment[] {
  const users = [...routes].flatMap(([subnet, route]) =>
    route.via === 'transit-gateway' ? [{ subnet, id: route.id }] : [],
  );
  const ids = [...new Set(users.map(({ id }) => id))];
  return ids.map((id) => {
    const key = isToken(id) ? String(ids.filter(isToken).indexOf(id)) : id;
    const routed = users.filter((user) => user.id === id).map(({ subnet }) => subnet);
    const subnets = [...new Set(routed.map(({ zone }) => zone!))].map((zone) =>
      choices.pick(
        `transit gateway ${key} in ${zone}`,
        subnetsIn(routed, zone, ['private', 'pods']),
        ({ tier }) => tier,
      )!,
    );
    return { id, key, subnets };
  });
}

function checkGateways({ routes }: EgressPlan, { shared, internetGatewayId }: WiringOptions): void {
  if (!shared && internetGatewayId !== undefined) {
    refuse(
      'invalid-value',
      `internetGatewayId ${quote(internetGatewayId)} is for a VPC that exists, and a new one gets its own; ` +
        'remove it, or give vpcId',
    );
  }
  for (const [subnet, route] of routes) {
    if (shared && isPublic(subnet) && route.via === 'internet' && internetGatewayId === undefined) {
      refuse(
        'missing-value',
        `internetGatewayId is missing: public subnet ${subnet.name} routes through it, and no look-up returns it. ` +
          'Find it with: aws ec2 describe-internet-gateways --filters Name=attachment.vpc-id,Values=VPC_ID',
      );
    }
    if (!shared && (route.via === 'nat-gateway' || route.via === 'instance')) {
      refuse(
        'invalid-egress',
        `${subnet.name} would leave through ${quote(route.id)}, which belongs to another VPC than this new one; ` +
          'give the vpcId that it is in, or remove that egress',
      );
    }
  }
}

/** Others may have the address of a NAT gateway on a list, and a new gateway has another. */
function lostGateways({ gateways }: EgressPlan, choices: Choices): Finding[] {
  const KEY = 'NAT address in ';
  for (const [{ zone, tier }, id] of gateways)
    choices.made[KEY + zone] = id === undefined || isToken(id) ? `${id ? 'given to' : 'of'} ${tier}` : id;
  return Object.entries(choices.earlier)
    .filter(([key, address]) => key.startsWith(KEY) && choices.made[key] !== address)
    .map(([key, address]) => {
      const zone = key.slice(KEY.length);
      const heir = [...gateways].find(([, id]) => id === address)?.[0];
      if (heir) {
        refuse(
          'would-replace',
          `Elastic IP ${address} moves from the NAT gateway in ${zone} to a new one in ${heir.zone}, which is created while ` +
            'the old one still has it; undo the edit, or take two steps: deploy it without that egress entry, then with it',
        );
      }
      return warning(
        'nat-removed',
        `the next deploy deletes the NAT gateway in ${zone}, so traffic no longer leaves from its address; ` +
          'undo the edit if others have that address on an allow list',
      );
    });
}

function addressQuota({ gateways }: EgressPlan): Finding[] {
  const addresses = [...gateways.values()].filter((allocation) => allocation === undefined).length;
  if (addresses <= ELASTIC_IP_QUOTA) return [];
  return [
    warning(
      'quota',
      `the NAT gateways take ${addresses} Elastic IPs, and the default quota is ${ELASTIC_IP_QUOTA} a region; ` +
        'have it raised, or set nat: "single"',
    ),
  ];
}

/** The user's own tags go on everything, so they must not speak for the per-subnet ones. */
export function checkTags(tags: Readonly<Record<string, string>> = {}): void {
  for (const [key, value] of Object.entries(tags)) {
    if (/^(aws:|aws-cdk:|kubernetes\.io\/(role|cluster)\/)/.test(key)) {
      refuse(
        'invalid-tag',
        `tag ${quote(key)} is set subnet by subnet, or kept by AWS; remove it. For the cluster tag, set clusterTag: true`,
      );
    }
    if (key === '' || key.length > TAG_KEY_LIMIT || typeof value !== 'string' || value.length > 256) {
      refuse(
        'invalid-tag',
        `tag ${quote(key)}: ${quote(value)} must be text, with a key of 1 to 128 characters and a value of up to 256`,
      );
    }
  }
}
