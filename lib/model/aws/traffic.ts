// Which edits on AWS cut traffic or let more in. change-rules.ts lists each function in the row of its kind.
import { Cidr } from '../../core/cidr';
import type { Finding } from '../../core/findings';
import { listOf } from '../../core/input';
import { NON_PUBLIC } from '../../layout/clouds';
import type { Change, Edit } from '../change-rules';
import { namesIn } from '../resources';
import { keysIn, kindOf, type Snapshot } from '../snapshot';
import { cuts, listsOf, opens, sourcesChange, updates, whenListChanges, without } from '../traffic';
import { ANY_IPV4 } from './resources';

export function subnetTraffic(change: Change, title: string): Finding[] {
  if (!updates(change, 'mapPublicIpOnLaunch')) return [];
  return change.after!.fields.mapPublicIpOnLaunch
    ? opens(true, `new instances in ${title} get a public address`)
    : cuts(
        true,
        `new instances in ${title} get no public address, and without one an internet gateway gives no egress`,
      );
}

export function routeTraffic(change: Change, title: string, edit: Edit): Finding[] {
  const { key, before, after } = change;
  const [from, to] = [before, after].map((side) => String(side?.fields.target).replace(/^@/, ''));
  if (!after || from === to) return [];
  const subnet = edit.before[keysIn(after.fields.subnet)[0]];
  // A public subnet's IPv6 route only follows its IPv4 one.
  if (after.fields.toInternetGateway && !before?.fields.toInternetGateway) {
    return opens(
      subnet && key.endsWith(ANY_IPV4),
      `subnet ${subnet?.fields.name} becomes public: it gets a route to the internet gateway, so whatever has a public ` +
        'address in it can be reached from the internet',
    );
  }
  const effect = 'so its open connections are cut, and allow lists may need a new address';
  if (before) return cuts(updates(change, 'target'), `${title} moves from ${from} to ${to}, ${effect}`);
  const carrier = carrierOf(key, edit.before)?.replace(/^@/, '');
  return cuts(carrier && carrier !== to, `${title} takes that traffic from ${carrier} to ${to}, ${effect}`);
}

/** The target of the route that carries a new route's traffic so far. A default route carries none to a private range. */
function carrierOf(route: string, deployed: Snapshot): string | undefined {
  const partsOf = (key: string): string[] => /^(.*)\/([^/]+\/\d+)$/.exec(key)?.slice(1) ?? [];
  const [table, destination] = partsOf(route);
  const range = Cidr.tryParse(destination);
  if (!range) return undefined;
  const isPrivate = NON_PUBLIC.some((block) => block.contains(range));
  const [longestMatch] = Object.keys(deployed)
    .filter((key) => partsOf(key)[0] === table && !(isPrivate && key.endsWith(`/${ANY_IPV4}`)))
    .flatMap((key) => Cidr.tryParse(partsOf(key)[1]) ?? [])
    .filter((wider) => wider.contains(range))
    .sort((a, b) => b.prefix - a.prefix);
  return longestMatch && String(deployed[`${table}/${longestMatch}`].fields.target);
}

export function targetGroupTraffic(change: Change, title: string): Finding[] {
  return cuts(
    updates(change, 'preserveClientIp') && change.after!.fields.preserveClientIp,
    `${title} now keeps its clients' addresses, so a target that calls its own load balancer times out`,
  );
}

/** What follows for the subnets that stay, when the NAT gateway that they route through goes. */
export function egressLoss({ key }: Change, { before, after }: Edit): string {
  const subnets = Object.entries(before)
    .filter(([route, { fields }]) => kindOf(route) === 'route' && fields.target === `@${key}` && !(route in after))
    .flatMap(([, { fields }]) => after[keysIn(fields.subnet)[0]] ?? [])
    .map(({ fields }) => fields);
  if (subnets.length === 0) return '';
  const overIpv6 = subnets[0].ipv6Index === undefined ? '' : ', except over IPv6';
  return `. With that, all egress to the internet is lost in ${listOf(subnets.map(({ name }) => name))}${overIpv6}`;
}

export function securityGroupTraffic(change: Change, title: string, edit: Edit): Finding[] {
  if (change.action !== 'change') return [];
  const sourceOf = (rule: string): string => rule.split(' ').slice(2).join(' ');
  return whenListChanges(change, 'ingress', title, (from, to) =>
    sourcesChange(title, from.map(sourceOf), to.map(sourceOf), edit),
  );
}

export function listenerTraffic(change: Change, title: string): Finding[] {
  if (!change.before || !change.after) return [];
  const [[from], [to]] = listsOf(change, 'protocol');
  const [had, has] = listsOf(change, 'certificates');
  if (had.length > 0 && has.length === 0)
    return opens(true, `${title} loses its certificates, so it speaks ${to} in place of ${from}, with no encryption`);
  // The loss of a load balancer that is replaced has a finding already.
  if (change.action === 'replace') return [];
  if (from !== to) return cuts(true, `${title} speaks ${to} in place of ${from}, so its clients must change too`);
  // A certificate that takes the place of another is a renewal.
  return cuts(has.length < had.length, `${title} loses a certificate, so clients of its names are refused`);
}

export function endpointServiceTraffic(change: Change, title: string, { before }: Edit): Finding[] {
  const isOnALiveLoadBalancer = change.after && keysIn(change.after.fields.loadBalancer)[0] in before;
  if (!isOnALiveLoadBalancer) return [];
  return [
    ...whenListChanges(change, 'allowedPrincipals', title, (from, to) => {
      const [gained, lost] = [from.includes('*') ? [] : without(to, from), to.includes('*') ? [] : without(from, to)];
      return [
        ...opens(gained.length > 0, `${title} now admits ${listOf(gained)}, past allowedSources`),
        ...cuts(lost.length > 0, `${title} no longer admits ${listOf(lost)}`),
      ];
    }),
    ...opens(
      updates(change, 'acceptanceRequired') && !change.after.fields.acceptanceRequired,
      `${title} now takes each new endpoint without asking you`,
    ),
  ];
}

export function gatewayEndpointTraffic(change: Change, title: string, { after }: Edit): Finding[] {
  if (change.action !== 'change') return [];
  return whenListChanges(change, 'subnets', title, (from, to) => {
    const names = without(from, to).flatMap((key) => after[key]?.fields.name ?? []);
    return cuts(names.length > 0, `${title} no longer serves ${listOf(names)}, whose traffic then needs a NAT gateway`);
  });
}

export function privateDnsTraffic(change: Change, title: string, { before }: Edit): Finding[] {
  const [service] = namesIn({ ref: change.key });
  if (change.action === 'add') {
    return cuts(
      service === 'eks' && change.after!.fields.privateDns !== false && Object.keys(before).length > 0,
      `${title} stops the cluster's OIDC host from resolving in the VPC`,
    );
  }
  return cuts(
    updates(change, 'privateDns'),
    change.after?.fields.privateDns === false
      ? `${title} loses its private DNS, so calls to ${service} need a NAT gateway. To keep it, set endpointPrivateDns: true`
      : `${title} gets private DNS, which takes over every call to ${service} from the whole VPC`,
  );
}

export function defaultGroupTraffic({ action }: Change, _: string, { before }: Edit): Finding[] {
  return cuts(
    action === 'add' && 'vpc' in before,
    "the next deploy takes every rule out of the VPC's default security group, which cuts off whatever uses that group. " +
      'To leave it as it is, set restrictDefaultSecurityGroup: false',
  );
}
