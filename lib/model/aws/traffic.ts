// Which edits on AWS cut traffic or let more in. change-rules.ts lists each function in the row of its kind.
import type { Finding } from '../../core/findings';
import { listOf } from '../../core/input';
import type { Change, Edit } from '../change-rules';
import { namesIn } from '../resources';
import { keysIn, kindOf } from '../snapshot';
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
  return cuts(
    updates(change, 'target'),
    `${title} moves from ${from} to ${to}, so its open connections are cut, and allow lists may need a new address`,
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
  if (change.action !== 'change') return [];
  const [[from], [to]] = listsOf(change, 'protocol');
  const [had, has] = listsOf(change, 'certificates');
  if (had.length > 0 && has.length === 0)
    return opens(true, `${title} loses its certificates, so it speaks ${to} in place of ${from}, with no encryption`);
  if (from !== to) return cuts(true, `${title} speaks ${to} in place of ${from}, so its clients must change too`);
  // A certificate that takes the place of another is a renewal.
  return cuts(has.length < had.length, `${title} loses a certificate, so clients of its names are refused`);
}

export function endpointServiceTraffic(change: Change, title: string, { before }: Edit): Finding[] {
  const isOnALiveLoadBalancer = change.after && keysIn(change.after.fields.loadBalancer)[0] in before;
  if (!isOnALiveLoadBalancer) return [];
  return [
    ...whenListChanges(change, 'allowedPrincipals', title, (from, to) => [
      ...opens(without(to, from).length > 0, `${title} now admits ${listOf(without(to, from))}, past allowedSources`),
      ...cuts(without(from, to).length > 0, `${title} no longer admits ${listOf(without(from, to))}`),
    ]),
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

export function privateDnsTraffic(change: Change, title: string): Finding[] {
  const [service] = namesIn({ ref: change.key });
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
