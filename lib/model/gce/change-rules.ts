// What Terraform does when a resource changes. `replacedBy` follows the provider's ForceNew arguments.
import { Cidr } from '../../core/cidr';
import { failure, type Finding } from '../../core/findings';
import type { LayoutRecord } from '../../layout/types';
import {
  type Change,
  type ChangeOfExisting,
  type ChangeRule,
  type ChangeRules,
  lossOf,
  lossText,
  rangeHolding,
  type RulesFor,
  SUBNET_LOSS,
} from '../change-rules';
import { destroys } from '../changes';
import { twoSteps } from '../failures';
import { namesIn, type Ref, refTo, type ResourceBase, textOf } from '../resources';
import { keysIn, kindOf } from '../snapshot';
import type { GceResource } from './resources';
import {
  backendTraffic,
  firewallTraffic,
  globalAccessTraffic,
  natTraffic,
  networkTraffic,
  subnetTraffic,
} from './traffic';

const LOAD_BALANCER = 'load-balancer-changed';
const REMOVE_OLD = 'remove the InternalLB that has it';

/** A secondary range is a field of its subnet, but the lock records it apart, since it can be lost by itself. */
export interface SecondaryRange extends ResourceBase {
  readonly kind: 'secondary-range';
  readonly name: string;
  readonly subnetwork: Ref<'subnetwork'>;
  /** The tier of that subnet. */
  readonly tier: string;
  readonly cidr: string;
}

/** The row of a resource that GCE knows by its name, which no other of its kind may have. */
function named<Resource>(what: string, row: Partial<ChangeRule<Resource>> = {}): ChangeRule<Resource> {
  return {
    title: ({ name }) => `${what} ${name}`,
    ...row,
    replacedBy: ['name', ...(row.replacedBy ?? [])],
    holds: (fields, ...rest) => [
      { what: `the name ${fields.name}`, within: what, release: `remove the old ${what}` },
      ...(row.holds?.(fields, ...rest) ?? []),
    ],
  };
}

const KINDS: RulesFor<GceResource | SecondaryRange> = {
  network: named('network', {
    record: ({ name, mtu, routingMode }) => ({ name, mtu, routingMode }),
    traffic: networkTraffic,
  }),
  subnetwork: named('subnet', {
    title: ({ name, cidr }) => `subnet ${name} (${cidr})`,
    record: ({ name, tier, ipCidrRange, purpose, stackType, logConfig, privateIpGoogleAccess }) => ({
      name,
      tier,
      cidr: ipCidrRange,
      purpose,
      stackType,
      logConfig,
      privateIpGoogleAccess: privateIpGoogleAccess === false ? false : undefined,
    }),
    replacedBy: ['tier', 'cidr'],
    inPlace: { cidr: (from, to) => Cidr.parse(to).contains(Cidr.parse(from)) },
    holds: ({ name, cidr, purpose }) => [
      rangeHolding(cidr, `remove subnet ${name}`),
      ...(purpose
        ? [
            {
              what: 'the proxy-only subnet, of which a region can have only one,',
              release: `remove subnet ${name} and the proxy load balancers`,
            },
          ]
        : []),
    ],
    loss: SUBNET_LOSS,
    traffic: subnetTraffic,
  }),
  'secondary-range': {
    title: ({ name, cidr }) => `secondary range ${name} (${cidr})`,
    replacedBy: ['name', 'subnetwork', 'cidr'],
    refusal: addedBesideARemoval,
    holds: ({ name, cidr }) => [rangeHolding(cidr, `remove the tier of ${name}`)],
    loss: SUBNET_LOSS,
  },
  // It is read, and not created.
  'ipv6-range': { title: () => '', record: () => undefined },
  router: named('router'),
  nat: named('Cloud NAT', {
    record: ({ name, router, subnetwork, generation, natIps, logConfig, ...nat }) => ({
      name,
      router,
      subnets: subnetwork.map((each) => each.name),
      generation,
      // As text, since Terraform updates the NAT before it deletes one of them.
      addresses: natIps?.length ? natIps.map(textOf) : undefined,
      minPortsPerVm: nat.minPortsPerVm,
      maxPortsPerVm: nat.maxPortsPerVm,
      enableDynamicPortAllocation: nat.enableDynamicPortAllocation,
      enableEndpointIndependentMapping: nat.enableEndpointIndependentMapping,
      logging: logConfig?.filter,
    }),
    reads: ['addresses'],
    replacedBy: ['router'],
    loss: { id: 'nat-removed', message: natLoss },
    traffic: natTraffic,
  }),
  'nat-address': named('NAT address', {
    loss: lossOf('nat-removed', 'traffic no longer leaves from it, and others may have it on an allow list'),
  }),
  peering: named('peering', {
    record: ({ name }) => ({ name }),
    loss: lossOf('resource-removed', 'the two networks no longer reach each other'),
  }),
  'services-range': named('private services range', {
    replacedBy: ['cidr', 'tier'],
    holds: ({ name, cidr }) => [rangeHolding(cidr, `remove the tier of ${name}`)],
    loss: SUBNET_LOSS,
  }),
  'services-connection': {
    title: () => 'the connection to private services',
    loss: lossOf(
      'resource-removed',
      'Cloud SQL and the like cannot be reached. GCE refuses that while an instance uses it',
    ),
  },
  'firewall-rule': named('firewall rule', {
    record: ({ name, action, sourceRanges, destination, targetTags, protocol, ports }) => ({
      name,
      action,
      sourceRanges: sourceRanges.map(textOf),
      // As text, since the rule need not be replaced along with the address.
      destination: destination && textOf(destination),
      targetTags,
      protocol,
      ports,
    }),
    reads: ['sourceRanges', 'targetTags', 'ports'],
    traffic: firewallTraffic,
    loss: {
      id: 'resource-removed',
      // A load balancer's rules, which have its name in their key, come and go with it.
      message: (change, title) =>
        namesIn({ ref: change.key }).length > 1
          ? undefined
          : lossText('the traffic that it allows is dropped', change, title),
    },
  }),

  address: named('address', {
    title: ({ name }) => `load balancer ${name}`,
    record: ({ name, subnetwork, address, keptAddress }) => ({ name, subnetwork, address: address ?? keptAddress }),
    replacedBy: ['subnetwork', 'address'],
    holds: ({ address }) => (address ? [{ what: `the address ${address}`, release: REMOVE_OLD }] : []),
    loss: lossOf(LOAD_BALANCER, 'its address stops working'),
  }),
  'health-check': named('health check'),
  'backend-service': named('backend service', { replacedBy: ['loadBalancingScheme'], traffic: backendTraffic }),
  'url-map': named('URL map'),
  'http-proxy': named('HTTP proxy'),
  'tcp-proxy': named('TCP proxy', { replacedBy: ['backendService'] }),
  'forwarding-rule': named('forwarding rule', {
    replacedBy: [
      'description',
      'loadBalancingScheme',
      'subnetwork',
      'ipAddress',
      'ipProtocol',
      'ports',
      'allPorts',
      'portRange',
      'backendService',
    ],
    refusal: changedAccess,
    traffic: globalAccessTraffic,
    loss: {
      id: LOAD_BALANCER,
      partOf: ['ipAddress'],
      message: (change, title) => {
        const access =
          change.fields.includes('allowGlobalAccess') &&
          `globalAccess changes to ${change.after!.fields.allowGlobalAccess ?? false}, and `;
        const loss = lossText('connections through it are cut', change, title);
        return loss && (access || '') + loss;
      },
    },
  }),
};

export const GCE_CHANGE_RULES: ChangeRules = {
  engine: 'Terraform',
  deletesFirst: true,
  unrecorded: ['project', 'region', 'network', 'networkTier', 'labels'],
  kinds: KINDS,
};

/** Those of the network's own subnets. Ranges that others have added to a subnet are theirs to change. */
export function secondaryRangesOf({ subnets }: LayoutRecord): Record<string, SecondaryRange> {
  const ranges = subnets.flatMap(({ name, parent, cidr, id }): [string, SecondaryRange][] =>
    parent && !id
      ? [
          [
            `secondary-range/${name}`,
            {
              kind: 'secondary-range',
              name,
              subnetwork: refTo('subnetwork', parent),
              tier: subnets.find((each) => each.name === parent)!.tier,
              cidr: cidr!,
            },
          ],
        ]
      : [],
  );
  return Object.fromEntries(ranges);
}

function natLoss(change: ChangeOfExisting, title: string): string | undefined {
  const [had, has] = [change.before, change.after].map((each) => each?.fields.addresses as string[] | undefined);
  // An address of our own has a warning of its own.
  const lost = had?.filter((address) => !has?.includes(address) && kindOf(address) !== 'nat-address');
  if (change.action === 'change' && (had ? lost!.length > 0 : has))
    return `the next deploy changes the addresses of ${title}, so open connections are cut, and allow lists need the new ones`;
  if (change.action !== 'replace')
    return lossText('private nodes and pods lose all egress to the internet', change, title);
  const loss = lossText('egress stops for a moment, and its addresses change', change, title);
  const [before, after] = [change.before, change.after!].map(({ fields }) => keysIn(fields.subnets));
  const dropped = before.filter((key) => !after.includes(key));
  if (dropped.length === 0 || dropped.length === before.length) return loss;
  return (
    `${loss}. That is because GCE cannot delete a subnet that a NAT lists. To avoid it, undo the edit, make the tier of ` +
    `${namesIn({ ref: dropped[0] })} "isolated" and deploy, and then remove it`
  );
}

/** One update of a subnet cannot both add and remove secondary ranges. */
function addedBesideARemoval({ action, after }: Change, all: ReadonlyMap<string, Change>): Finding | undefined {
  const [subnet] = keysIn(after?.fields.subnetwork);
  if (!after || action === 'change' || destroys(all.get(subnet))) return undefined;
  const removed = [...all.values()].find(
    (other) =>
      kindOf(other.key) === 'secondary-range' && destroys(other) && keysIn(other.before!.fields).includes(subnet),
  )?.before!.fields.name;
  if (!removed) return undefined;
  return failure(
    'would-replace',
    `secondary range ${after.fields.name} is added while ${removed} is removed, and GCE cannot do both in one update`,
    twoSteps(`only remove the tier of ${removed}`),
  );
}

/** A new generation of the rule avoids this, but a version 1 lock does not have the rule to compare with. */
function changedAccess({ action, fields, after }: Change): Finding | undefined {
  if (action !== 'change' || !after!.fields.target || !fields.includes('allowGlobalAccess')) return undefined;
  return failure(
    LOAD_BALANCER,
    `globalAccess changes to ${after!.fields.allowGlobalAccess ?? false} on ${after!.fields.name}, which GCE refuses once it is deployed`,
  );
}
