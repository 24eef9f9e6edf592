// The judge knows no prop of ours. This says which edit of the props answers one of its findings.
import type { Finding } from '../core/findings';
import { listOf } from '../core/input';
import type { Terms } from '../model/aws/terms';
import { REFRESH } from '../model/gce/live';
import { kindOf } from '../model/resources';

const EXPORT_IN_USE =
  'Take two steps: first make those stacks stop using it, as by taking its zone out of nodeZones, and deploy. Then make this edit. ' +
  'If you accept it as it is, deploy ' +
  'those stacks first, with cdk deploy --exclusively, and lock diff will fail';
const REMOVE_OLD = 'remove the InternalLB that has it';

/** By the kind that cannot be made or changed in one deploy, the edit that clears the way. It completes "First …". */
const FIRST_STEPS: Readonly<Record<string, string>> = {
  'vpc-range': 'take the old range out of secondaryCidrs',
  route:
    'remove the old route or peering, or for a default route give those subnets an egress entry of kind "external"',
  'nat-gateway': 'remove the egress entries of kind "elastic-ip" that change, or set nat: "none"',
  'transit-gateway-attachment': 'remove the egress entries and routes of kind "transit-gateway"',
  'vpn-attachment': 'remove the routes of kind "vpn-gateway"',
  'dns-record': 'take hostedZone off the old InternalLB',
  'load-balancer': REMOVE_OLD,
  address: REMOVE_OLD,
  'forwarding-rule': REMOVE_OLD,
  'backend-service': REMOVE_OLD,
  'health-check': REMOVE_OLD,
  nat: 'add the new addresses to natAddresses, or take it out',
  subnet: 'only remove the old subnets',
  subnetwork: 'only remove the old tier',
};

/** By the finding and the key of a resource that it changes, how to do without that change. */
const WAYS_AROUND: readonly (readonly [id: RegExp, key: RegExp, advice: string])[] = [
  [
    /cut|resource/,
    /^default-group-restriction/,
    'To leave that group as it is, set restrictDefaultSecurityGroup as it was',
  ],
  [
    /cut|resource/,
    /^interface-endpoint/,
    'To keep an endpoint as it is, state it in interfaceEndpoints and endpointPrivateDns',
  ],
  [/traffic/, /^firewall-rule\/.*\/others$/, 'Its sources are its allowedSources'],
];

/** The ids of what befalls the app's own resources when the subnets that they were given change. */
const FOR_OTHER_SUBNETS = ['selection-changed', 'consumer-replaced', 'eks-zones-changed', 'still-in-use'];

export interface Concerned {
  /** The model's key of the finding's subject, if that is ours, and of each other resource in it that the deploy changes. */
  readonly keys: readonly (string | undefined)[];
  /** Those of `keys` whose resources are replaced. */
  readonly replacedKeys: readonly (string | undefined)[];
  /** The addresses of the app's own resources that it gives other subnets. */
  readonly movedOccupants: readonly string[];
  /** Under Terraform, the other stacks in which the deploy changes or deletes something. */
  readonly laterStacks: readonly string[];
  /** Whether its subject is deleted, and a Cloud NAT is replaced along with that. */
  readonly replacesNat: boolean;
  readonly terms?: Terms;
}

export function adviceFor(
  { id, severity, message, fix }: Finding,
  { keys, replacedKeys, movedOccupants, laterStacks, replacesNat, terms }: Concerned,
): string | undefined {
  const first = severity === 'error' && keys[0] && FIRST_STEPS[kindOf(keys[0])];
  if (first) {
    const atOnce = keys[0]!.startsWith('load-balancer')
      ? '. Or replace it in one deploy, by giving the InternalLB a new ID and addresses that are not in use'
      : '';
    const besideOwn =
      id === 'would-replace' && kindOf(keys[0]!) === 'subnet'
        ? 'If a subnet of your own has that range, list it in reserved. '
        : '';
    const ifAddedByGke = message.includes('would lose the secondary range')
      ? `If GKE added the range that would be lost, set preflight: true, and ${REFRESH}. `
      : '';
    return `${besideOwn}${ifAddedByGke}Undo the edit, or take two steps. First ${first}, accept that, and deploy it. Then make this edit${atOnce}`;
  }
  if (id === 'export-removed') return EXPORT_IN_USE;
  const moves = FOR_OTHER_SUBNETS.includes(id) && movedOccupants.length > 0;
  const advice = [
    // A stop ends by offering to undo the edit.
    severity === 'error' || !fix?.startsWith('If ') ? fix : undefined,
    moves && terms && `To keep such a resource where it is, ${terms.pin}`,
    moves &&
      movedOccupants.some((address) => address.endsWith('multi_zone_subnet_ids')) &&
      'To keep the zones, set controlPlaneZones',
    id === 'selection-changed' && 'If none of those is on them, accept this',
    id === 'eks-zones-changed' && 'If it is not deployed yet, or you mean to replace it, give it a new ID',
    // cdktf applies the network's stack first, which is the wrong order for deleting what another stack uses.
    id === 'subnet-removed' && laterStacks.length > 0 && `First apply stack ${listOf(laterStacks)}, by itself`,
    id === 'subnet-removed' &&
      replacesNat &&
      'To keep the Cloud NAT, first make that tier "isolated" and deploy, and then remove it',
    id === 'load-balancer-changed' &&
      replacedKeys.some((key) => /^forwarding-rule\/.*\/\d+$/.test(key ?? '')) &&
      "A proxy's rule is replaced when its protocol or its globalAccess changes",
    ...WAYS_AROUND.flatMap(([ids, pattern, way]) =>
      ids.test(id) && keys.some((key) => pattern.test(key ?? '')) ? way : [],
    ),
  ];
  return advice.filter(Boolean).join('. ') || undefined;
}
