import { type Finding, refuse, refuseAt, warning, warningAt } from '../../core/findings';
import { listOf, quote } from '../../core/input';
import { checkZoneSubset, isZoneId, zonesIn } from '../../core/zones';
import { refTo, type ResourceList, textOf } from '../resources';
import type { Adopted } from '../adoption';
import { endpointService } from './endpoint-services';
import { linksOf, type NetworkSubnet, type VpcFacts } from './network';
import type { NetworkOptions } from './options';
import type { AwsResource } from './resources';

/**
 * The services that the nodes of a cluster with no NAT must reach. Image layers come from S3, which has a gateway
 * endpoint. The one for EKS's own API is left out, since its private DNS hides the cluster's OIDC host.
 */
const FOR_A_CLUSTER = ['autoscaling', 'ec2', 'ecr.api', 'ecr.dkr', 'eks-auth', 'elasticloadbalancing', 'logs', 'sts'];

const SMTP = 'email-smtp';
const WITHOUT_SMTP = ['use1-az2', 'use1-az3', 'use1-az5', 'usw1-az2', 'usw2-az4', 'apne2-az4', 'cac1-az3', 'cac1-az4'];

export interface Endpoints {
  /** The gateway endpoints, each with the tiers that it serves, unless it serves all. */
  readonly gateways: readonly { readonly service: 's3' | 'dynamodb'; readonly tiers?: readonly string[] }[];
  readonly services: readonly string[];
  readonly privateDns: boolean;
  /** By service, the zones that the user has chosen for it. */
  readonly zones: Readonly<Record<string, readonly string[]>>;
  readonly region?: string;
}

export function chooseEndpoints(props: NetworkOptions, region?: string): Endpoints {
  const services = interfaceServices(props);
  const gateways = [
    ['s3', props.s3Endpoint ?? services.length > 0],
    ['dynamodb', props.dynamoDbEndpoint],
  ] as const;
  return {
    gateways: gateways.flatMap(([service, wanted]) => (wanted ? { service, ...(wanted !== true && wanted) } : [])),
    services,
    region,
    zones: props.endpointZones ?? {},
    privateDns: hasPrivateDns(props),
  };
}

export function interfaceServices({ interfaceEndpoints }: NetworkOptions): readonly string[] {
  return interfaceEndpoints === true ? FOR_A_CLUSTER : interfaceEndpoints || [];
}

/** In someone else's VPC, private DNS would take over their calls too. */
export function hasPrivateDns({ endpointPrivateDns, vpcId }: NetworkOptions): boolean {
  return endpointPrivateDns ?? vpcId === undefined;
}

/** Each interface endpoint has an address in each of `interfaceSubnets`. */
export function addEndpoints(
  resources: ResourceList<AwsResource>,
  { gateways, services, privateDns, zones, region }: Endpoints,
  { link: vpc, ranges }: VpcFacts,
  allSubnets: readonly NetworkSubnet[],
  interfaceSubnets: readonly NetworkSubnet[],
  adopted?: Adopted,
): void {
  for (const { service, tiers } of gateways) {
    const served = allSubnets.filter(({ tier }) => tiers?.includes(tier) ?? true);
    const { order = [] } = adopted?.identities[`gateway-endpoint/${service}`] ?? {};
    served.sort((a, b) => order.indexOf(textOf(a.link)) - order.indexOf(textOf(b.link)));
    resources.add([service], { kind: 'gateway-endpoint', vpc, service, subnets: linksOf(served) });
  }
  if (services.length === 0) return;

  if (interfaceSubnets.length === 0)
    refuseAt(
      ['interfaceEndpoints'],
      'no-subnet',
      `${quote(services)} need a subnet in a node zone`,
      'add a tier of type "private", or remove them',
    );
  const securityGroup = resources.add(['endpoints'], {
    kind: 'security-group',
    purpose: 'endpoints',
    vpc,
    description: 'VPC interface endpoints',
    ingress: ranges.map((peer) => ({ peer, protocol: 'tcp', port: 443 })),
    egress: [],
  });
  for (const service of services) {
    // AWS gives S3's interface endpoint private DNS only beside its gateway endpoint.
    const gateway = service === 's3' && privateDns ? refTo('gateway-endpoint', 's3') : undefined;

    resources.add([service], {
      kind: 'interface-endpoint',
      vpc,
      service,
      ...endpointService(service, region),
      privateDns,
      subnets: linksOf(subnetsFor(service, interfaceSubnets, zones[service])),
      securityGroup,
      dependsOn: gateway && [gateway],
    });
  }
}

function subnetsFor(service: string, subnets: readonly NetworkSubnet[], stated?: readonly string[]): NetworkSubnet[] {
  const zones = stated
    ? checkZoneSubset(['endpointZones', service], stated, zonesIn(subnets))
    : zonesIn(subnets).filter((zone) => service !== SMTP || !WITHOUT_SMTP.includes(zone));
  if (zones.length === 0)
    refuse(
      'invalid-zone',
      `AWS does not offer ${service} in ${listOf(zonesIn(subnets))}`,
      'add another node zone, or leave it out',
    );
  return subnets.filter(({ zone }) => zones.includes(zone));
}

/** A zone's name does not tell its ID, which differs between accounts. */
export function unknownEndpointZones({ services, zones }: Endpoints, nodeZones: readonly string[]): Finding[] {
  if (!services.includes(SMTP) || zones[SMTP] || nodeZones.every(isZoneId)) return [];
  return [
    warning(
      'endpoint-zones',
      `AWS does not offer ${SMTP} in ${listOf(WITHOUT_SMTP)}, and refuses an endpoint that has such a zone`,
      "Find your zones' IDs " +
        `with aws ec2 describe-availability-zones, and list those that have it: endpointZones: { "${SMTP}": ${JSON.stringify(nodeZones)} }`,
    ),
  ];
}

/** Terraform is told to leave such a VPC's DNS settings as they are, so its blocks do not show that they are off. */
export function adoptedWithoutDns({ services, privateDns }: Endpoints, adopted?: Adopted): Finding[] {
  const off = adopted?.identities.vpc?.ignored?.filter((name) => name.startsWith('enable_dns_')) ?? [];
  if (!privateDns || services.length === 0 || off.length === 0) return [];
  const commands = off.map((name) => `aws ec2 modify-vpc-attribute --vpc-id VPC_ID --${name.replaceAll('_', '-')}`);
  return [
    warningAt(
      ['interfaceEndpoints'],
      'dns-hostnames-off',
      `have private DNS, which AWS refuses in a VPC with ${off.join(' and ')} off, as this one had when it was adopted`,
      `before you apply, run ${commands.join(' and ')}. Then waive this`,
    ),
  ];
}

export function endpointFindings(
  { services, privateDns }: Endpoints,
  { nat, vpcId, endpointPrivateDns }: NetworkOptions,
): Finding[] {
  const others = services.filter((service) => service !== 'eks');
  if (privateDns && services.includes('eks')) {
    return [
      warningAt(
        ['interfaceEndpoints', services.indexOf('eks')],
        'endpoint-hides-oidc',
        '"eks" stops oidc.eks.REGION.amazonaws.com from resolving in the VPC, so nothing there can set up or verify ' +
          'IAM roles for service accounts',
        `set interfaceEndpoints: ${others.length > 0 ? JSON.stringify(others) : false}, or waive this if that is done elsewhere`,
      ),
    ];
  }
  if (privateDns || services.length === 0 || nat !== 'none' || endpointPrivateDns !== undefined) return [];
  return [
    warning(
      'endpoint-without-dns',
      `the endpoints have no private DNS, since it would take over everyone's calls in ${vpcId}, so nodes with no NAT cannot reach ` +
        'these services by their usual names',
      'If the VPC has no such endpoints and its other users agree, set endpointPrivateDns: true',
    ),
  ];
}
