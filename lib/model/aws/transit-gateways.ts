// The attachments of a VPC to transit gateways.
import { distinct } from '../../core/collections';
import { refuse, refuseAt } from '../../core/findings';
import { isToken, listOf, quote } from '../../core/input';
import { isEdgeZone, zonesIn } from '../../core/zones';
import { CHOICE, type Choices } from '../choices';
import type { Outline } from '../outline';
import { kindOf, namesIn, type Ref, refTo, type ResourceList } from '../resources';
import { linksOf, type NetworkSubnet, type VpcFacts } from './network';
import type { AwsResource } from './resources';
import { routableFirst, subnetsIn } from './subnet-selection';

/** How a VPC is attached to one transit gateway. */
export interface TransitGatewayOptions {
  /**
   * The tier that holds the attachment. AWS advises an isolated one of /28 subnets, with nothing else in it.
   * @default - in each zone that routes to the gateway, a subnet that does. It is an error if that has a `networkAcl`
   */
  readonly tier?: string;
  /**
   * Keeps both directions of a flow in one zone, which a VPC with a stateful firewall needs.
   * @default false
   */
  readonly applianceMode?: boolean;
  /**
   * The VPC is attached already, so only the routes are made.
   * @default false
   */
  readonly attached?: boolean;
}

export interface AttachmentOptions {
  readonly vpc: VpcFacts;
  readonly transitGateways?: Readonly<Record<string, TransitGatewayOptions>>;
  readonly tiersWithAcl?: readonly string[];
  readonly deployed?: Outline;
  readonly resolve?: ResolveToken;
}

/** What a token stands for, in the engine's own terms. */
export type ResolveToken = (token: string) => unknown;

/** `senders` are the subnets that route to a gateway, each with its ID. Returns the attachments by that ID. */
export function addTransitAttachments(
  resources: ResourceList<AwsResource>,
  subnets: readonly NetworkSubnet[],
  senders: readonly { readonly subnet: NetworkSubnet; readonly id: string }[],
  { vpc, transitGateways = {}, tiersWithAcl = [], deployed, resolve }: AttachmentOptions,
  choices: Choices,
): Map<string, Ref> {
  // AWS allows one attachment for each VPC and gateway, and someone else's VPC is taken to have it.
  const ids = distinct([...senders.map(({ id }) => id), ...Object.keys(transitGateways)]).filter((id) =>
    transitGateways[id] ? !transitGateways[id].attached : !vpc.live,
  );
  const attach = (id: string, name: string): Ref => {
    const { tier, applianceMode } = transitGateways[id] ?? {};
    const routed = senders.filter((sender) => sender.id === id).map(({ subnet }) => subnet);
    const usable = tier ? tierInZones(id, tier, subnets, zonesIn(routed)) : routed.length > 0 ? routed : subnets;
    // A Local or Wavelength Zone reaches the gateway through the region's zones.
    const zones = zonesIn(usable).filter((zone) => !isEdgeZone(zone));
    if (zones.length === 0) {
      refuse(
        'invalid-egress',
        `transit gateway ${quote(id)} would be attached only in ${listOf(zonesIn(usable))}, and AWS refuses a Local or Wavelength Zone`,
        'route a zone of the region itself through it too',
      );
    }
    const inZone = (zone: string): NetworkSubnet =>
      choices.pickTier(
        CHOICE.transitGatewayTier(name, zone),
        routableFirst(subnetsIn(usable, zone, ['private', 'pods', 'public', 'isolated', 'utility'])),
      )!;
    const hosts = zones.map(inZone);
    // No other tier is chosen for the user, since the attachment's route table decides where arriving traffic goes.
    const bypassed = tier ? undefined : hosts.find((host) => tiersWithAcl.includes(host.tier));
    if (bypassed)
      refuseAt(
        ['transitGateways', id, 'tier'],
        'missing-value',
        `is missing: the attachment would go in "${bypassed.tier}", and AWS would let the gateway's traffic past that tier's networkAcl`,
        'add a tier with no hosts, such as { name: "transit", type: "isolated", prefixLength: 28 }, and give the gateway { tier: "transit" } in transitGateways',
      );
    // CloudFormation keeps an option that is left out.
    const wasStated = deployed?.[refTo('transit-gateway-attachment', name).ref]?.fields.applianceMode !== undefined;
    return resources.add([name], {
      kind: 'transit-gateway-attachment',
      vpc: vpc.link,
      transitGatewayId: id,
      subnets: linksOf(hosts),
      ipv6Support: vpc.ipv6Range !== undefined,
      applianceMode: applianceMode || (wasStated ? false : undefined),
    });
  };
  const names = attachmentNames(ids, deployed, resolve);
  return new Map(ids.map((id) => [id, attach(id, names.get(id)!)]));
}

/** A transit gateway takes traffic only from zones where its attachment has a subnet. */
function tierInZones(
  id: string,
  tier: string,
  subnets: readonly NetworkSubnet[],
  zones: readonly string[],
): NetworkSubnet[] {
  const own = subnets.filter((subnet) => subnet.tier === tier);
  const missing = zones.filter((zone) => !isEdgeZone(zone) && !zonesIn(own).includes(zone));
  if (missing.length > 0)
    refuseAt(
      ['transitGateways', id, 'tier'],
      'no-subnet',
      `"${tier}" has no subnet in ${listOf(missing)}, so the gateway would drop the traffic from there`,
      'give the tier every zone that routes to the gateway',
    );
  return own;
}

/**
 * By gateway ID. A name goes into a logical ID or an address, so it must outlast a new spelling of the ID. A literal ID is its own name. A token's text differs from one synth to the next, so a new one is named
 * by its position, and a deployed one is found by what it stands for. An ID that takes the place of a token, or the
 * reverse, keeps the name, and the cloud then finds whether it is the same.
 */
function attachmentNames(
  ids: readonly string[],
  deployed: Outline = {},
  resolve: ResolveToken = String,
): Map<string, string> {
  const old = Object.entries(deployed).flatMap(([ref, { fields }]) =>
    kindOf(ref) === 'transit-gateway-attachment'
      ? { name: namesIn({ ref })[0], id: String(fields.transitGatewayId) }
      : [],
  );
  const wasToken = ({ id }: { id: string }): boolean => !id.startsWith('tgw-');
  const usual = (id: string): string => (isToken(id) ? String(ids.filter(isToken).indexOf(id)) : id);
  const names = new Map<string, string>();
  const isFree = (name: string): boolean => ![...names.values()].includes(name);
  const keep = (fits: (id: string, attachment: (typeof old)[number]) => boolean): void => {
    for (const id of ids.filter((each) => !names.has(each))) {
      const found = old.find((attachment) => isFree(attachment.name) && fits(id, attachment));
      if (found) names.set(id, found.name);
    }
  };
  keep((id, attachment) => attachment.id === id);
  // With one gateway there is nothing to tell apart, so its token is not resolved before the app is complete.
  if (ids.length > 1 || old.length > 1) {
    const meaning = (id: string): string => lettersAndDigits(JSON.stringify(resolve(id)) ?? id);
    keep((id, attachment) => isToken(id) && lettersAndDigits(attachment.id) === meaning(id));
    // A reference to another stack becomes an import only later, and the name of that import has the reference in it.
    keep((id, attachment) => isToken(id) && lettersAndDigits(attachment.id).includes(meaning(id)));
  }
  keep((id, attachment) => isToken(id) && attachment.name === usual(id));
  keep((id, attachment) => isToken(id) || wasToken(attachment));
  for (const id of ids.filter((each) => !names.has(each))) {
    let name = usual(id);
    while (!isFree(name)) name += 'x';
    names.set(id, name);
  }
  return names;
}

function lettersAndDigits(text: string): string {
  return text.replace(/[^A-Za-z0-9]/g, '');
}
