// Which edits on GCE cut traffic or let more in. change-rules.ts lists each function in the row of its kind.
import type { Finding } from '../../core/findings';
import { listOf } from '../../core/input';
import type { Change, Edit } from '../change-rules';
import { namesIn, refTo } from '../resources';
import { keysIn, kindOf, type Recorded, type Snapshot } from '../snapshot';
import { cuts, listIn, listsOf, opens, outside, sourcesChange, updates, whenListChanges, without } from '../traffic';
import { DEFAULT_MTU, DEFAULT_NAT_PORTS } from './resources';

const INTERNAL_RULE = refTo('firewall-rule', 'internal').ref;

export function networkTraffic(change: Change, title: string): Finding[] {
  const [from, to] = [change.before?.fields.mtu ?? DEFAULT_MTU, change.after?.fields.mtu];
  return [
    ...cuts(
      updates(change, 'routingMode') && change.before!.fields.routingMode === 'GLOBAL',
      `${title} is no longer routed globally, so routes from a VPN or an Interconnect serve only their own region`,
    ),
    ...cuts(
      updates(change, 'mtu') && to !== undefined && from !== to,
      `the MTU of ${title} changes from ${from} to ${to}, and a VM that runs keeps the old one. Stop every VM in it before the apply`,
    ),
  ];
}

export function subnetTraffic(change: Change, title: string): Finding[] {
  return cuts(
    updates(change, 'privateIpGoogleAccess') && change.after!.fields.privateIpGoogleAccess === false,
    `${title} loses Private Google Access, so its VMs reach Google's APIs only with a NAT or a public address`,
  );
}

export function natTraffic(change: Change, title: string, { after }: Edit): Finding[] {
  const [from, to] = listsOf(change, 'subnets').map(keysIn);
  const names = without(from, to).flatMap((key) => after[key]?.fields.name ?? []);
  const [had, has] = [change.before, change.after].map((side) =>
    Number(side?.fields.maxPortsPerVm ?? side?.fields.minPortsPerVm ?? DEFAULT_NAT_PORTS),
  );
  return [
    ...cuts(
      change.after && names.length > 0,
      `${title} no longer serves ${listOf(names)}, whose VMs with no public address lose the internet`,
    ),
    ...cuts(
      change.action === 'change' && has < had,
      `${title} gives each VM at most ${has} ports in place of ${had}, so connections past that are dropped`,
    ),
  ];
}

export function backendTraffic(change: Change, title: string): Finding[] {
  return cuts(
    updates(change, 'backend') && listsOf(change, 'backend')[1].length === 0,
    `${title} loses its last backend, so its load balancer drops all traffic`,
  );
}

export function globalAccessTraffic(change: Change, title: string): Finding[] {
  if (!updates(change, 'allowGlobalAccess')) return [];
  return change.after!.fields.allowGlobalAccess
    ? opens(true, `${title} now admits clients in every region`)
    : cuts(true, `${title} no longer admits clients in other regions`);
}

export function firewallTraffic(change: Change, title: string, edit: Edit): Finding[] {
  const { key, action, before, after } = change;
  const names = namesIn({ ref: key });
  const loadBalancer = names.length > 1 ? names[0] : undefined;
  const hasTarget = (snapshot: Snapshot): boolean =>
    loadBalancer ? refTo('address', loadBalancer).ref in snapshot : Object.keys(snapshot).length > 0;
  // A rule that comes or goes with its load balancer or its network changes nothing that is there.
  if (!hasTarget(edit.before) || !hasTarget(edit.after)) return [];
  const ruleOf = (label: string): string => refTo('firewall-rule', ...names.slice(0, -1), label).ref;
  if ((before ?? after)!.fields.action === 'deny') {
    const allowed = listIn(edit.after[ruleOf('clients')], 'sourceRanges');
    const shutOut = outside(listIn(edit.before[INTERNAL_RULE], 'sourceRanges'), allowed);
    return [
      ...opens(
        action === 'delete',
        `load balancer ${loadBalancer} now admits whatever another rule does, such as nodes and pods`,
      ),
      ...cuts(
        action === 'add' && (shutOut.length > 0 || !(INTERNAL_RULE in edit.before)),
        `load balancer ${loadBalancer} now admits only its allowedSources, and no longer whatever another rule does, such as ` +
          `nodes and pods. To keep those, add ${listOf(shutOut) || 'their ranges'} to allowedSources`,
      ),
    ];
  }
  // The loss of one of the network's own rules has a finding already.
  if (!after && !loadBalancer) return [];
  const portsChange = (from: string[], to: string[]): Finding[] =>
    cuts(without(from, to).length > 0, `${title} no longer admits port ${listOf(without(from, to))}`);
  // A subnet's IPv6 range comes and goes with its IPv4 one.
  const inIpv4 = (sources: string[]): string[] => sources.filter((source) => kindOf(source) !== 'ipv6-range');
  const anyway =
    key === ruleOf('clients') && !(ruleOf('others') in edit.before) ? admittedAnyway(edit.before, after) : [];
  return [
    ...whenListChanges(change, 'sourceRanges', title, (from, to) =>
      sourcesChange(title, inIpv4(from), inIpv4(to), edit, anyway),
    ),
    ...(before && after ? whenListChanges(change, 'targetTags', title, (from, to) => tagsChange(title, from, to)) : []),
    // The probes' rule follows the health check, which can change freely.
    ...(action === 'change' && names.at(-1) === 'clients' ? whenListChanges(change, 'ports', title, portsChange) : []),
    ...cuts(
      updates(change, 'destination') && after!.fields.destination,
      `${title} now admits traffic only to the address of its load balancer. If anything reaches the backends' own ` +
        'addresses through it, first give that a firewall rule of your own',
    ),
  ];
}

/** The sources that the cluster's internal rule lets in to every VM that `rule` is for. */
function admittedAnyway(snapshot: Snapshot, rule?: Recorded): string[] {
  const internal = snapshot[INTERNAL_RULE];
  const isCovered = without(listIn(rule, 'targetTags'), listIn(internal, 'targetTags')).length === 0;
  return isCovered ? listIn(internal, 'sourceRanges') : [];
}

function tagsChange(title: string, from: string[], to: string[]): Finding[] {
  const [lost, gained] = [without(from, to), without(to, from)];
  return [
    ...cuts(lost.length > 0, `running VMs with the tag ${listOf(lost)} lose ${title}, and the traffic that it allows`),
    ...opens(gained.length > 0, `${title} now lets its traffic in to VMs with the tag ${listOf(gained)}`),
  ];
}
