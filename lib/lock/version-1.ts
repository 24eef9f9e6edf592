// A version 1 entry has no outline. It does have the subnets, and among its choices the NAT gateways and a few fields of
// load balancers, so an edit of those can still be seen.
import { definedOnly, filterRecord, mapRecord } from '../core/collections';
import { fieldsOf } from '../core/source';
import { zonesIn } from '../core/zones';
import type { Subnet } from '../layout/types';
import { awsId } from '../core/formats';
import { STANDALONE_GROUP } from '../model/aws/utility-subnets';
import { CHOICE, natAddressValue } from '../model/choices';
import { deriveName } from '../model/gce/names';
import { kindOf, namesIn, type Ref, refTo } from '../model/resources';
import { type Fields, keysIn, type Outlined, type Outline } from '../model/outline';
import { type LockEntry, ownerOf } from './entry';

/** The kinds of resource that version 1 entries list in full. */
const LISTED_KINDS = ['subnet', 'nat-gateway', 'elastic-ip', 'subnetwork', 'secondary-range'];

/** What the entries of one network say is deployed. Whatever they do not say is taken to be as in `assumed`. */
export function outlineOfVersion1(entries: readonly LockEntry[], assumed: Outline): Outline {
  const outline = withFirstDefaults(filterRecord(assumed, (_, key) => !LISTED_KINDS.includes(kindOf(key))));
  for (const entry of entries) {
    const put = ({ ref: key }: Ref, fields: Fields): void => {
      outline[key] = {
        owner: assumed[key]?.owner ?? ownerOf(entry),
        fields: definedOnly({ ...assumed[key]?.fields, ...fields }),
      };
    };
    (entry.cloud === 'aws' ? putAws : putGce)(entry, assumed, put);
  }
  return outline;
}

/** The resources as the release that wrote version 1 made them, where today's defaults differ. */
function withFirstDefaults(today: Outline): Record<string, Outlined> {
  const existed = filterRecord(today, ({ fields }) => fields.action !== 'deny' && !fields.byDefault);
  const eksAuth = today['interface-endpoint/eks-auth'];
  return mapRecord({ ...(eksAuth && { 'interface-endpoint/eks': eksAuth }), ...existed }, ({ owner, fields }) => ({
    owner,
    fields: definedOnly({ ...fields, destination: undefined, privateDns: undefined }),
  }));
}

type Put = (resource: Ref, fields: Fields) => void;

function putAws({ construct, subnets, retired, choices }: LockEntry, assumed: Outline, put: Put): void {
  const putSubnet = ({ name, tier, zone, cidr, ipv6Index }: Subnet): Ref => {
    const subnet = refTo('subnet', construct === 'UtilitySubnets' ? STANDALONE_GROUP : tier, zone!);
    put(subnet, { name, cidr, ipv6Index });
    return subnet;
  };
  subnets.forEach(putSubnet);

  for (const zone of zonesIn([...subnets, ...retired])) {
    const [tier, value] = [choices[CHOICE.natTier(zone)], choices[CHOICE.natAddress(zone)]];
    // A subnet that has just been released is retired, and its gateway is still deployed.
    const host = [...retired, ...subnets].findLast((subnet) => subnet.zone === zone && subnet.tier === tier);
    if (!host || value === undefined) continue;
    const subnet = `@${putSubnet(host).ref}`;
    const [gateway, ownAddress] = [refTo('nat-gateway', zone), refTo('elastic-ip', zone)];
    let address = value;
    if (value === natAddressValue(tier)) {
      put(ownAddress, { subnet, generation: undefined });
      address = `@${ownAddress.ref}`;
    } else if (!awsId('eipalloc').pattern.test(value)) {
      // The entry says only that the ID was a token.
      const now = String(assumed[gateway.ref]?.fields.address);
      address = now.includes('${') ? now : `\${the address in ${zone}}`;
    }
    put(gateway, { subnet, address });
  }

  for (const [key, { fields }] of Object.entries(assumed).filter(([each]) => kindOf(each) === 'load-balancer')) {
    const path = namesIn({ ref: key }).join('/');
    const stated = Object.keys(fieldsOf(fields.subnets)).flatMap((zone) => {
      const address = choices[CHOICE.loadBalancerAddress(path, zone)];
      return address ? [[zone, address]] : [];
    });
    if (stated.length > 0)
      put({ ref: key }, { addresses: { ...fieldsOf(fields.addresses), ...Object.fromEntries(stated) } });
  }
}

function putGce(entry: LockEntry, assumed: Outline, put: Put): void {
  const { subnets, choices } = entry;
  const refOf = (name: string): Ref => refTo('subnetwork', name);
  for (const { name, tier, cidr, parent } of subnets) {
    if (parent) put(refTo('secondary-range', name), { name, subnetwork: `@${refOf(parent).ref}`, cidr });
    else put(refOf(name), { name, tier, cidr });
  }

  const behindNat = subnets.filter(({ type }) => type === 'private').map(({ name }) => `@${refOf(name).ref}`);
  // The entry does not have the order in which the NAT lists them.
  const listed = keysIn(assumed.nat?.fields.subnets).map((key) => `@${key}`);
  const inOrder = behindNat.toSorted((a, b) => listed.indexOf(a) - listed.indexOf(b));
  if (assumed.nat && behindNat.length > 0)
    put(refTo('nat'), { name: deriveName(entry.clusterName, 'nat'), subnets: inOrder, generation: undefined });

  for (const [key, { owner }] of Object.entries(assumed).filter(([each]) => kindOf(each) === 'forwarding-rule')) {
    const access = choices[CHOICE.globalAccess(owner.replace(':', '/'))];
    if (access) put({ ref: key }, { allowGlobalAccess: access === 'true' || undefined });
  }
}
