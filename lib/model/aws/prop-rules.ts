// The rules for the props of a network on AWS that their types cannot state. None needs a look-up or a lock.
import { type Path, refuseAt } from '../../core/findings';
import { awsId, checkText } from '../../core/formats';
import { checkChoice, checkDistinct, checkEach, checkKeys, checkSubset, isToken, quote } from '../../core/input';
import type { PropRule } from '../../core/props';
import { checkRealZone, positionOf, regionOf } from '../../core/zones';
import { CLOUDS } from '../../layout/clouds';
import { checkPool } from '../../layout/pool';
import { clusterRules, knownZones, layoutRules } from '../../layout/prop-rules';
import { defaultTiers } from '../../layout/tiers';
import type { Tier } from '../../layout/types';
import type { Engine } from '../resources';
import { checkAcl, checkRange, isIpv6 } from './acl-rules';
import { isPrefixList, type Route, ROUTE_PREFIXES } from './connections';
import { type Egress, ID_PREFIXES, isAddress, needsEgress } from './egress';
import { hasPrivateDns, interfaceServices } from './endpoints';
import type { LookupNetworkOptions, NetworkOptions } from './options';
import { ANY_IPV4, ANY_IPV6 } from './resources';
import { isPublic } from './subnet-selection';
import { checkTagKeys } from './tags';

/** What each prop that is only for a new VPC does, to complete the sentence "PROP …". */
const ONLY_FOR_A_NEW_VPC = {
  pool: 'gives a new VPC its range',
  ipamPoolId: 'gives a new VPC its range',
  restrictDefaultSecurityGroup: "would change a VPC that is not this stack's",
  ipv6: "needs to know which of the VPC's /64s are free, and no look-up tells that",
} as const;

/** The only ones that CloudWatch Logs allows. */
const RETENTION_DAYS = [
  1, 3, 5, 7, 14, 30, 60, 90, 120, 150, 180, 365, 400, 545, 731, 1096, 1827, 2192, 2557, 2922, 3288, 3653,
];

export function networkRules(engine?: Engine): PropRule<NetworkOptions>[] {
  return [
    ...layoutRules('aws'),
    (props) =>
      checkEach(knownZones(props), (zone, index) => {
        const isByPosition = engine === 'CloudFormation' && props.vpcId === undefined && positionOf(zone) !== undefined;
        if (!isByPosition) checkRealZone(['zones', index], zone);
      }),
    (props) => props.vpcId ?? checkPool('aws', props.cidr, props.pool),
    (props) =>
      checkEach(Object.entries(ONLY_FOR_A_NEW_VPC), ([key, fault]) => {
        const fix =
          key === 'ipv6'
            ? 'remove it, or make dual-stack subnets there yourself and use ClusterNetwork.fromLookup'
            : 'remove either';
        if (props.vpcId && Reflect.get(props, key))
          refuseAt([key], 'invalid-value', `is not possible with vpcId "${props.vpcId}", since it ${fault}`, fix);
      }),
    ({ tags }) => checkTagKeys(['tags'], tags),
    ({ tiers }) => checkEach(tiers, ({ tags }, index) => checkTagKeys(['tiers', index, 'tags'], tags)),
    ({ nat, natZones }) =>
      nat &&
      natZones &&
      refuseAt(
        ['natZones'],
        'invalid-value',
        `${quote(natZones)} and nat "${nat}" both say where gateways go`,
        'keep one',
      ),
    (props) => checkEach(props.egress, (entry, index) => checkEgress(['egress', index], entry, props)),
    (props) =>
      checkEach(
        props.tiers,
        ({ networkAcl }, index) => networkAcl && checkAcl(['tiers', index, 'networkAcl'], networkAcl, tierNames(props)),
      ),
    (props) =>
      props.loadBalancerTiers?.external &&
      checkChoice(['loadBalancerTiers', 'external'], props.loadBalancerTiers.external, tierNames(props, isPublic)),
    ({ ipamPoolCidrs, ipamPoolId }) =>
      ipamPoolCidrs &&
      !ipamPoolId &&
      refuseAt(
        ['ipamPoolCidrs'],
        'missing-value',
        `${quote(ipamPoolCidrs)} are of no pool`,
        'give ipamPoolId, or remove them',
      ),
    (props) => checkEach(Object.keys(props.transitGateways ?? {}), (id) => checkTransitGateway(id, props)),
    checkLogGroup,
    ...ROUTE_RULES,
    ...ENDPOINT_RULES,
  ];
}

function tierNames({ tiers }: NetworkOptions, keep: (tier: Tier) => boolean = () => true): string[] {
  return (tiers ?? defaultTiers(false)).filter(keep).map(({ name }) => name);
}

function checkId(path: Path, id: string | undefined, prefix: string): void {
  if (!isToken(id)) checkText([...path, 'id'], id, awsId(prefix));
}

function checkEgress(path: Path, { kind, id, zones, tiers }: Egress, props: NetworkOptions): void {
  if (kind !== 'external' && !(kind === 'elastic-ip' && isAddress(id ?? ''))) checkId(path, id, ID_PREFIXES[kind]);
  const isRouted = (tier: Tier): boolean => needsEgress(tier) || (kind === 'external' && isPublic(tier));
  checkSubset([...path, 'tiers'], tiers, tierNames(props, isRouted));
  checkSubset([...path, 'zones'], zones, knownZones(props));
}

function checkTransitGateway(id: string, props: NetworkOptions): void {
  const path = ['transitGateways', id];
  const { tier, applianceMode, attached } = props.transitGateways![id];
  if (!isToken(id)) checkText(path, id, awsId('tgw'));
  if (tier !== undefined) checkChoice([...path, 'tier'], tier, tierNames(props));
  if (attached && (tier ?? applianceMode) !== undefined)
    refuseAt(
      [...path, 'attached'],
      'invalid-value',
      'is true, so tier and applianceMode would have no effect',
      'remove those',
    );
}

function checkLogGroup({ flowLogs, zones }: NetworkOptions): void {
  const { retentionDays, kmsKeyArn, destination } = typeof flowLogs === 'object' ? flowLogs : {};
  if (destination && (retentionDays ?? kmsKeyArn) !== undefined)
    refuseAt(
      ['flowLogs', 'destination'],
      'invalid-value',
      'exists already, so retentionDays and kmsKeyArn would have no effect',
      'set those on the destination itself',
    );
  const [region, regionOfKey] = [regionOf(zones[0]), /^arn:[\w-]+:kms:([\w-]+):/.exec(kmsKeyArn ?? '')?.[1]];
  if (region && regionOfKey && region !== regionOfKey)
    refuseAt(
      ['flowLogs', 'kmsKeyArn'],
      'invalid-value',
      `${quote(kmsKeyArn)} is in ${regionOfKey}, and the log group is in ${region}`,
      'give a key in that region',
    );
  if (retentionDays !== undefined) checkChoice(['flowLogs', 'retentionDays'], retentionDays, RETENTION_DAYS);
}

function checkRoute(path: Path, { destination, kind, privateNat }: Route, { ipv6 }: NetworkOptions): void {
  const at = [...path, 'destination'];
  if (isPrefixList(destination)) checkText(at, destination, awsId('pl'));
  else checkRange(at, destination);
  if (destination === ANY_IPV4 || destination === ANY_IPV6)
    refuseAt(
      at,
      'invalid-route',
      `${destination} is the default route`,
      'give that in egress, or name the ranges to reach',
    );
  if (isIpv6(destination) && !ipv6)
    refuseAt(at, 'invalid-route', `${destination} is an IPv6 range, and the subnets have none`, 'set ipv6: true');
  if (
    privateNat !== undefined &&
    (isIpv6(destination) || !['transit-gateway', 'vpn-gateway', 'peering'].includes(kind))
  )
    refuseAt(
      [...path, 'privateNat'],
      'invalid-route',
      `"${privateNat}" needs an IPv4 route to a transit gateway, a VPN gateway or a peering`,
      'remove it',
    );
}

const ROUTE_RULES: PropRule<NetworkOptions>[] = [
  ({ routes }) => checkEach(routes, ({ kind, id }, index) => checkId(['routes', index], id, ROUTE_PREFIXES[kind])),
  (props) => checkEach(props.routes, (route, index) => checkRoute(['routes', index], route, props)),
  ({ routes = [] }) => {
    const [first, ...others] = routes.filter(({ kind }) => kind === 'vpn-gateway');
    const second = others.find(({ id }) => id !== first.id);
    if (!second) return;
    const fault = `${quote(second.id)} is a VPN gateway beside ${quote(first.id)}, and a VPC can have only one`;
    refuseAt(['routes', routes.indexOf(second), 'id'], 'invalid-route', fault, 'use one, or a transit gateway');
  },
];

const ENDPOINT_RULES: PropRule<NetworkOptions>[] = [
  (props) => checkKeys(['endpointZones'], props.endpointZones, interfaceServices(props)),
  (props) =>
    checkEach(['s3Endpoint', 'dynamoDbEndpoint'] as const, (key) => {
      const wanted = props[key];
      if (typeof wanted === 'object') checkSubset([key, 'tiers'], wanted.tiers, tierNames(props));
    }),
  (props) => {
    if (props.s3Endpoint === false && hasPrivateDns(props) && interfaceServices(props).includes('s3'))
      refuseAt(
        ['s3Endpoint'],
        'invalid-value',
        'is false, and the "s3" interface endpoint needs the gateway endpoint for its private DNS',
        'remove s3Endpoint: false',
      );
  },
];

export const LOOKUP_RULES: PropRule<LookupNetworkOptions>[] = [
  ...clusterRules('aws'),

  ({ subnets, subnetIds }) => checkKeys(['subnets'], subnets, subnetIds),
  ({ subnets = {} }) =>
    checkEach(
      Object.entries(subnets),
      ([id, { type }]) => type && checkChoice(['subnets', id, 'type'], type, CLOUDS.aws.tierTypes),
    ),
  ({ subnets = {}, subnetIds }) =>
    checkDistinct(
      subnetIds.map((id) => subnets[id]?.name ?? id),
      (index) => ['subnets', subnetIds[index], 'name'],
    ),
  ({ nodeSubnetIds, subnetIds }) => checkSubset(['nodeSubnetIds'], nodeSubnetIds, subnetIds),
  ({ nodeSubnetIds, nodeZones }) =>
    nodeSubnetIds &&
    nodeZones &&
    refuseAt(['nodeZones'], 'invalid-value', `${quote(nodeZones)} and nodeSubnetIds say the same thing`, 'keep one'),
];
