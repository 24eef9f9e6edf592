import { type Finding, refuse, warning } from '../../core/findings';
import { checkFlag, checkSet, checkText, quote } from '../../core/input';
import type { ResourceList } from '../resources';
import { linksOf, type NetworkSubnet, type VpcFacts } from './network';
import type { AwsResource } from './resources';

/** The services that a cluster with no NAT must reach. Image layers come from S3, which has a gateway endpoint. */
const FOR_A_CLUSTER = [
  'autoscaling',
  'ec2',
  'ecr.api',
  'ecr.dkr',
  'eks',
  'eks-auth',
  'elasticloadbalancing',
  'logs',
  'sts',
];

export interface Endpoints {
  readonly s3: boolean;
  readonly services: readonly string[];
  readonly privateDns: boolean;
}

export function checkEndpoints(props: {
  s3Endpoint?: boolean;
  interfaceEndpoints?: boolean | readonly string[];
  endpointPrivateDns?: boolean;
}): Endpoints {
  const { interfaceEndpoints: wanted = false } = props;
  const format = { pattern: /^[a-z0-9][a-z0-9.-]*$/, rule: 'the short name of a service', example: 'ecr.api' };
  const services =
    typeof wanted === 'boolean'
      ? wanted
        ? FOR_A_CLUSTER
        : []
      : checkSet('interfaceEndpoints', wanted, 50, '["sts"]').map((service) =>
          checkText('interfaceEndpoints entry', service, format),
        );
  return {
    s3: checkFlag('s3Endpoint', props.s3Endpoint, services.length > 0),
    services,
    privateDns: checkFlag('endpointPrivateDns', props.endpointPrivateDns, true),
  };
}

/** The S3 endpoint serves every subnet. Each interface endpoint has an address in each of `interfaceSubnets`. */
export function addEndpoints(
  resources: ResourceList<AwsResource>,
  { s3, services, privateDns }: Endpoints,
  { link: vpc, ranges }: VpcFacts,
  allSubnets: readonly NetworkSubnet[],
  interfaceSubnets: readonly NetworkSubnet[],
): void {
  if (s3) resources.add(['s3'], { kind: 'gateway-endpoint', vpc, service: 's3', subnets: linksOf(allSubnets) });
  if (services.length === 0) return;

  if (interfaceSubnets.length === 0)
    refuse(
      'no-subnet',
      `interfaceEndpoints ${quote(services)} need a subnet in a node zone; add a tier of type "private", or remove them`,
    );
  const securityGroup = resources.add(['endpoints'], {
    kind: 'security-group',
    purpose: 'endpoints',
    vpc,
    description: 'VPC interface endpoints',
    ingress: ranges.map((peer) => ({ peer, protocol: 'tcp', port: 443 })),
    egress: [],
  });
  const subnets = linksOf(interfaceSubnets);
  for (const service of services)
    resources.add([service], { kind: 'interface-endpoint', vpc, service, privateDns, subnets, securityGroup });
}

/** Private DNS changes what a name means for the whole VPC. */
export function endpointFindings({ services, privateDns }: Endpoints, { live }: VpcFacts): Finding[] {
  if (!privateDns || services.length === 0) return [];
  const others = services.filter((service) => service !== 'eks');
  const hidesOidc = warning(
    'endpoint-hides-oidc',
    'the "eks" endpoint stops oidc.eks.REGION.amazonaws.com from resolving in the VPC, so nothing there can set up or verify ' +
      `IAM roles for service accounts; set interfaceEndpoints: ${others.length > 0 ? JSON.stringify(others) : false}, or waive this if that is done elsewhere`,
  );
  const shared = warning(
    'endpoint-dns-shared',
    `the endpoints' private DNS covers all of ${live?.id}: others' calls to ${services.join(', ')} would go through these ` +
      'endpoints, and the deploy fails if the VPC has one for the same service; leave out those that it has, or set endpointPrivateDns: false',
  );
  return [...(services.includes('eks') ? [hidesOidc] : []), ...(live ? [shared] : [])];
}
