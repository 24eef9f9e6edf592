// The `egress`, `publicIP` and `additionalRoutes` of a manifest's subnet on AWS, as props.
import { awsId, checkText } from '../../core/formats';
import { listOf, quote } from '../../core/input';
import type { Field } from '../../core/yaml';
import { type Route, ROUTE_PREFIXES } from '../../model/aws/connections';
import { type Egress, ID_PREFIXES } from '../../model/aws/egress';
import { checked, type KopsSubnet } from './manifest';
import { TIER_TYPES } from './network';

/** An entry of a prop, with the field that it came from. */
export interface Derived<Entry> {
  readonly entry: Entry;
  readonly field: Field;
}

export function readEgress(subnet: KopsSubnet, tier: string): Derived<Egress>[] {
  const { type, zone } = subnet;
  const place = { zones: [zone!], tiers: [tier] };
  const address = natAddressField(subnet);
  if (address?.keys.at(-1) === 'publicIP') {
    const id = checked(address, (path, text) => checkText(path, text, 'ipv4-address'));
    return [{ entry: { kind: 'elastic-ip', id, ...place }, field: address }];
  }

  const field = subnet.field.get('egress');
  const id = field.text();
  if (id === undefined) return [];
  if (id === 'External') return [{ entry: { kind: 'external', ...place }, field }];
  const kind = kindOfId(field, ID_PREFIXES, 'External, or ');
  if (TIER_TYPES[type] !== 'private')
    field.refuse('invalid-manifest', `is "${id}", but a ${type} subnet can only have External`, 'remove it');
  return [{ entry: { kind, id, ...place }, field }];
}

/** The field that gives the subnet's NAT gateway an address. kOps reads `publicIP` only on a private subnet with no `egress`. */
export function natAddressField({ field, type }: KopsSubnet): Field | undefined {
  const [egress, publicIP] = [field.get('egress'), field.get('publicIP')];
  if (egress.text() !== undefined) return egress.text()!.startsWith('eipalloc-') ? egress : undefined;
  return publicIP.text() !== undefined && TIER_TYPES[type] === 'private' ? publicIP : undefined;
}

export function readRoutes({ field: own, zone }: KopsSubnet, tier: string): Derived<Route>[] {
  return own
    .get('additionalRoutes')
    .items()
    .map((field) => {
      const destination = checked(field.get('cidr'), (path, text) => checkText(path, text, 'ipv4-range'));
      const target = field.get('target');
      const kind = kindOfId(target, ROUTE_PREFIXES);
      return { entry: { destination, kind, id: target.text()!, tiers: [tier], zones: [zone!] }, field };
    });
}

function kindOfId<Kind extends string>(field: Field, prefixes: Readonly<Record<Kind, string>>, besides = ''): Kind {
  const id = field.text();
  const kinds = Object.keys(prefixes) as Kind[];
  const starts = kinds.map((kind) => `${prefixes[kind]}-`);
  return (
    kinds.find((kind) => awsId(prefixes[kind]).pattern.test(id ?? '')) ??
    field.refuse(
      'invalid-manifest',
      id === undefined ? 'is missing' : `is ${quote(id)}`,
      `use ${besides}an ID that starts with ${listOf(starts).replace(' and ', ' or ')}`,
    )
  );
}
