// The ranges of new subnets, for a network or for a `UtilitySubnets` that stands alone.
import { Cidr } from '../../core/cidr';
import { type Finding, refuse, refuseAt } from '../../core/findings';
import { quote } from '../../core/input';
import { type Plan, planLayout } from '../../layout/planner';
import { type HeldBlock, proxyTierName, type Spec, toSpec, withTaken } from '../../layout/spec';
import type { AddressOptions, LayoutRecord, Subnet } from '../../layout/types';
import { firstName } from '../first-names';
import { type History, layoutFindings } from '../history';
import { adoptionFindings, type ImportOptions } from './adoption';
import { clashAdvice } from './clash-advice';
import { activeProxySubnet, peeringFindings } from './live';
import { subnetName } from './names';
import type { NetworkModel, TargetNetwork } from './network';
import { type LivePlan, planAround } from './ownership';

const WITHOUT_A_LOCK =
  'use the subnet as it is with ClusterNetwork.fromLookup, or have it replaced by giving it another name in subnetNames.';

export interface SubnetRequest extends AddressOptions, ImportOptions {
  readonly cidr: string;
  readonly adoptSubnets?: readonly string[];
  /** The network is to be created, so if one exists under its name, it must be this cluster's. */
  readonly createsNetwork?: boolean;
}

/** Gives each subnet a range, keeping clear of the lock's history and of what the look-up found. */
export function layOutSubnets(
  target: TargetNetwork,
  request: SubnetRequest,
  history: History,
): LivePlan & { readonly findings: readonly Finding[] } {
  const { settings, networkName, live } = target;
  const { clusterName, hostProject, region } = settings;
  const { locked } = history;
  const spec = specOf(target, request, history);
  if (!live) {
    if (request.adoptSubnets) {
      refuseAt(
        ['adoptSubnets'],
        'invalid-value',
        `${quote(request.adoptSubnets)} needs a look-up to find them`,
        'set existingNetwork',
      );
    }
    const plan = planLayout(spec, locked);
    return { plan, imports: [], foreignRanges: {}, findings: layoutFindings(plan, history) };
  }

  const networkIsOurs = live.owner === clusterName || (locked !== undefined && live.owner === undefined);
  const networkClashes = request.createsNetwork === true && live.mode !== 'absent' && !networkIsOurs;
  const advice = clashAdvice(settings);
  // A clashing subnet is refused first, since its message covers the network too.
  const result = planAround(spec, live, {
    clusterName,
    region,
    locked,
    adopt: request.adoptSubnets,
    networkClashes,
    advice,
  });
  if (networkClashes) {
    refuse(
      'network-clash',
      `network "${networkName}" exists in project ${hostProject}, and is not this cluster's`,
      `use it with ${advice.useNetwork(networkName)}, or ${advice.renameNetwork}`,
    );
  }
  return {
    ...result,
    findings: [
      ...layoutFindings(result.plan, history),
      ...adoptionFindings(result, live, request),
      ...peeringFindings(live),
    ],
  };
}

/** The range of a proxy-only subnet that the region has, and that this cluster did not make. */
export function existingProxyRange({ settings, live, sharedNetwork }: TargetNetwork): string | undefined {
  if (sharedNetwork?.proxySubnet) return sharedNetwork.proxySubnet.cidr;
  const subnet = live && activeProxySubnet(live, settings.region);
  return settings.existingProxyCidr ?? (subnet?.owner === settings.clusterName ? undefined : subnet?.cidr);
}

/**
 * What the lock records of a plan, once every load balancer is known. The room that is set aside for a proxy-only subnet
 * counts as a subnet while a load balancer uses it, and is retired when the last one goes.
 */
export function layoutToLock(
  { subnets, retired, setAside }: Plan,
  network: NetworkModel,
  { locked }: History,
): LayoutRecord {
  if (!setAside) return { subnets, retired };
  const isSetAside = ({ cidr }: Subnet): boolean => cidr === setAside.cidr;
  if (network.subnets.some(isSetAside)) return { subnets: [...subnets, setAside], retired };
  const wasUsed = locked && [...locked.subnets, ...locked.retired].some(isSetAside);
  return { subnets, retired: wasUsed ? [...retired, setAside] : retired };
}

function specOf(target: TargetNetwork, request: SubnetRequest, history: History): Spec {
  const { clusterName, region, existingProxyCidr, manifestNames } = target.settings;
  const { locked, howToFree, howToRename, howToReplace = () => WITHOUT_A_LOCK } = history;
  const adoptsProxy = request.adoptSubnets?.includes(proxyTierName(request.tiers ?? []));
  const existingProxy = adoptsProxy ? existingProxyCidr : existingProxyRange(target);
  const spec = toSpec(
    { ...request, cloud: 'gce', region },
    {
      underKops: manifestNames !== undefined,
      hasProxySubnet: existingProxy !== undefined,
      nameOf: ({ name, type }) => subnetName(clusterName, { name: firstName(name, locked?.choices), type }),
      howToFree,
      howToRename,
      howToReplace,
    },
  );

  const proxyTier = spec.tiers.find(({ type }) => type === 'proxy');
  if (proxyTier && existingProxy !== undefined) {
    refuse(
      'duplicate',
      `tier "${proxyTier.name}" is a proxy-only subnet, but ${region} has one at ${existingProxy}, and GCE allows one`,
      'remove the tier, and load balancers will use that subnet',
    );
  }
  const stated: HeldBlock[] = existingProxyCidr
    ? [{ cidr: Cidr.parse(existingProxyCidr), kind: 'taken', reason: 'the proxy-only subnet' }]
    : [];
  const { members = [], peers = [] } = target.sharedNetwork ?? {};
  const ofOthers = [...members, ...peers].flatMap(({ name, ranges }) =>
    ranges.map((range): HeldBlock => ({ cidr: Cidr.parse(range), kind: 'taken', reason: `taken by ${name}` })),
  );
  return withTaken(spec, [...history.taken, ...stated, ...ofOthers]);
}
