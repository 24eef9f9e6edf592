import type { Construct } from 'constructs';
import { Cidr } from '../core/cidr';
import { refuse } from '../core/findings';
import { checkText, isToken, quote } from '../core/input';
import { NetworkLayout } from '../layout/network-layout';
import { planLayout } from '../layout/planner';
import { checkSpec, type HeldBlock, type Spec, withTaken } from '../layout/spec';
import type { AddressOptions, LayoutRecord, Subnet } from '../layout/types';
import { removalWarning } from '../layout/warnings';
import type { LockIdentity } from '../lock/format';
import { activeProxySubnet, peeringFindings } from '../model/gce/live';
import { NAME, subnetName } from '../model/gce/names';
import { type LivePlan, planAround } from '../model/gce/ownership';
import { AddressClaim, type LockOptions } from '../synth/address-claim';
import type { Report } from '../synth/framework';
import { CDKTF } from './cdktf';
import type { Home } from './network-state';

export interface SubnetRequest extends AddressOptions, LockOptions {
  readonly construct: LockIdentity['construct'];
  readonly cidr: string;
  readonly adoptSubnets?: readonly string[];
  /** The network is to be created, so one that exists under its name had better be ours. */
  readonly createsNetwork?: boolean;
  readonly taken?: readonly HeldBlock[];
}

export interface PlannedSubnets extends Omit<LivePlan, 'findings'> {
  readonly layout: NetworkLayout;
  readonly tenancy: AddressClaim;
  /** Turns the room that is set aside into a subnet, which the lock then keeps. */
  readonly claimSetAside: () => Subnet | undefined;
}

/** Plans a construct's new subnets around its lock, the look-up and its neighbours. It emits nothing. */
export function planSubnets(scope: Construct, home: Home, request: SubnetRequest, report: Report): PlannedSubnets {
  const {
    settings: { clusterName, project, hostProject, region, sharedVpc },
    networkName,
    live,
  } = home;
  const tenancy = new AddressClaim(
    CDKTF,
    scope,
    {
      cloud: 'gce',
      construct: request.construct,
      clusterName,
      account: isToken(project) ? undefined : project,
      region,
      network: sharedVpc && !isToken(hostProject) ? `${hostProject}/${networkName}` : networkName,
    },
    request,
  );
  const { locked } = tenancy;
  const spec = specOf(home, request, tenancy);

  if (request.adoptSubnets && !live) {
    refuse(
      'invalid-value',
      `adoptSubnets ${quote(request.adoptSubnets)} needs a look-up to find them; set existingNetwork`,
    );
  }
  const networkClashes =
    request.createsNetwork === true &&
    live !== undefined &&
    live.mode !== 'absent' &&
    live.owner !== clusterName &&
    !(locked && live.owner === undefined);
  const { plan, imports, foreignRanges, findings } = live
    ? planAround(spec, live, { clusterName, region, locked, adopt: request.adoptSubnets, networkClashes })
    : { plan: planLayout(spec, locked), imports: [], foreignRanges: new Map(), findings: [] };
  if (networkClashes) {
    refuse(
      'network-clash',
      `network "${networkName}" exists in project ${hostProject}, and is not this cluster's; use it with ` +
        `existingNetwork: "${networkName}", or choose another networkName`,
    );
  }

  let claimed = false;
  const record = (): LayoutRecord => {
    const { subnets, retired, setAside } = plan;
    if (claimed && setAside) return { subnets: [...subnets, setAside], retired };
    const wasIn = (earlier?: readonly Subnet[]): boolean =>
      earlier?.some(({ cidr }) => cidr === setAside?.cidr) ?? false;
    if (wasIn(locked?.subnets)) report([removalWarning(setAside!, spec)]);
    return { subnets, retired: wasIn(locked?.subnets) || wasIn(locked?.retired) ? [...retired, setAside!] : retired };
  };
  const layout = NetworkLayout.of(plan, request.waivers);
  tenancy.settle(layout, report, record);
  report([...layout.findings, ...findings, ...(live && !request.reserved?.length ? peeringFindings(live) : [])]);

  const claimSetAside = (): Subnet | undefined => {
    claimed = true;
    return plan.setAside;
  };
  return { plan, imports, foreignRanges, layout, tenancy, claimSetAside };
}

/** The range of a proxy-only subnet that the region has, and that this cluster did not make. */
export function existingProxyRange({ settings, live }: Home, adopted: readonly string[] = []): string | undefined {
  const subnet = live && activeProxySubnet(live, settings.region);
  const ours = subnet?.owner === settings.clusterName || adopted.includes('proxy');
  return settings.existingProxyCidr ?? (ours ? undefined : subnet?.cidr);
}

function specOf(home: Home, request: SubnetRequest, tenancy: AddressClaim): Spec {
  const { clusterName, region, existingProxyCidr } = home.settings;
  const existingProxy = existingProxyRange(home, request.adoptSubnets);
  const spec = checkSpec(
    { ...request, cloud: 'gce', region },
    {
      hasProxySubnet: existingProxy !== undefined,
      nameOf: (tier) => subnetName(clusterName, tier),
      howToFree: tenancy.howToFree,
      howToReplace: (names) =>
        tenancy.locked
          ? tenancy.howToReplace(names)
          : 'use the subnet as it is with ClusterNetwork.fromLookup, or have it replaced by giving it another name in subnetNames.',
    },
  );
  Object.values(request.subnetNames ?? {}).forEach((name) => checkText('subnet name', name, NAME));
  const proxyTier = spec.tiers.find(({ type }) => type === 'proxy');
  if (proxyTier && existingProxy !== undefined) {
    refuse(
      'duplicate',
      `tier "${proxyTier.name}" is a proxy-only subnet, but ${region} has one at ${existingProxy}, and GCE allows one; ` +
        'remove the tier, and load balancers will use that subnet',
    );
  }
  const stated: HeldBlock[] = existingProxyCidr
    ? [{ cidr: Cidr.parse(existingProxyCidr), kind: 'taken', reason: 'the proxy-only subnet' }]
    : [];
  return withTaken(spec, [...tenancy.taken, ...(request.taken ?? []), ...stated]);
}
