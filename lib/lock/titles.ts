// What messages call the resources of our model.
import { destinationIn } from '../model/aws/connections';
import { kindOf, namesIn } from '../model/resources';

const ABBREVIATION = /\b(acl|db|vpc|vpn|nat|ip|dns|url|http|tcp)\b/g;

const portOf = (names: readonly string[]): string => `port ${names.at(-1)} of ${names.slice(0, -1).join('/')}`;

/** By kind, where its own words and the names in its key do not read well. */
const TITLES: Readonly<Record<string, (names: readonly string[]) => string>> = {
  subnet: (names) => `subnet ${names.join('-')}`,
  route(names) {
    const destination = destinationIn(names.join('/'));
    return `the route to ${destination} of ${names.slice(0, -destination.split('/').length).join('-')}`;
  },
  'acl-rule': ([tier, direction, number]) => `${direction} rule ${number} of the ACL of ${tier}`,
  'elastic-ip': ([zone]) => `the Elastic IP in ${zone}`,
  'nat-gateway': ([zone]) => `the NAT gateway in ${zone}`,
  'gateway-endpoint': ([service]) => `the ${service} gateway endpoint`,
  'interface-endpoint': ([service]) => `the ${service} endpoint`,
  'security-group': ([purpose, ...path]) => `the security group of ${path.join('/') || `the ${purpose}`}`,
  'default-group-restriction': () => 'the restriction of the default security group',
  'services-connection': () => 'the connection to private services',
  peering: ([peer]) => `the peering with ${peer}`,
  'target-group': (names) => `the target group for ${portOf(names)}`,
  listener: (names) => `the listener for ${portOf(names)}`,
  'dns-record': (names) => `the ${names.at(-1)} record of ${names.slice(0, -1).join('/')}`,
};

const NOUNS: Readonly<Record<string, string>> = { subnetwork: 'subnet', nat: 'Cloud NAT', 'ipv6-range': 'IPv6 range' };

/** `name` is the one that it has in the cloud or in the layout, if it has one. */
export function titleOf(key: string, name?: unknown): string {
  const [kind, names] = [kindOf(key), namesIn({ ref: key })];
  const noun = NOUNS[kind] ?? kind.replaceAll('-', ' ').replace(ABBREVIATION, (word) => word.toUpperCase());
  if (typeof name === 'string') return `${noun} ${name}`;
  return TITLES[kind]?.(names) ?? (names.length > 0 ? `${noun} ${names.join('/')}` : `the ${noun}`);
}
