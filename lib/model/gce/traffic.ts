// Which edits on GCE cut traffic or let more in. change-rules.ts lists each function in the row of its kind.
import type { Finding } from '../../core/findings';
import { listOf } from '../../core/input';
import type { Change, Edit } from '../change-rules';
import { namesIn, refTo } from '../resources';
import { keysIn, kindOf, type Snapshot } from '../snapshot';
import { cuts, listsOf, opens, sourcesChange, updates, whenListChanges, without } from '../traffic';

export function networkTraffic(change: Change, title: string): Finding[] {
  return cuts(
    updates(change, 'routingMode') && change.before!.fields.routingMode === 'GLOBAL',
    `${title} is no longer routed globally, so routes from a VPN or an Interconnect serve only their own region`,
  );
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
  return cuts(
    change.after && names.length > 0,
    `${title} no longer serves ${listOf(names)}, whose VMs with no public address lose the internet`,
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
  if ((before ?? after)!.fields.action === 'deny') {
    return [
      ...opens(
        action === 'delete',
        `load balancer ${loadBalancer} now admits whatever another rule does, such as nodes and pods`,
      ),
      ...cuts(
        action === 'add',
        `load balancer ${loadBalancer} now admits only its allowedSources, and no longer whatever another rule does, such as ` +
          'nodes and pods. To keep those, add their ranges to allowedSources',
      ),
    ];
  }
  // The loss of one of the network's own rules has a finding already.
  if (!after && !loadBalancer) return [];
  const portsChange = (from: string[], to: string[]): Finding[] =>
    cuts(without(from, to).length > 0, `${title} no longer admits port ${listOf(without(from, to))}`);
  // A subnet's IPv6 range comes and goes with its IPv4 one.
  const inIpv4 = (sources: string[]): string[] => sources.filter((source) => kindOf(source) !== 'ipv6-range');
  return [
    ...whenListChanges(change, 'sourceRanges', title, (from, to) =>
      sourcesChange(title, inIpv4(from), inIpv4(to), edit),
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

function tagsChange(title: string, from: string[], to: string[]): Finding[] {
  const [lost, gained] = [without(from, to), without(to, from)];
  return [
    ...cuts(lost.length > 0, `running VMs with the tag ${listOf(lost)} lose ${title}, and the traffic that it allows`),
    ...opens(gained.length > 0, `${title} now lets its traffic in to VMs with the tag ${listOf(gained)}`),
  ];
}
