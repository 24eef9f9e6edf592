// aws-cdk-lib lets an EKS cluster, a DB subnet group or an ALB in one zone through synth, and the deploy then fails.
import { CfnResource } from 'aws-cdk-lib';
import { ZONES_WITHOUT_EKS } from '../plan/aws/multi-zone';
import { NEEDS_TWO_ZONES } from '../checks/rules/needs-two-zones';
import { perApp } from '../synth/framework';
import type { NetworkState } from './network-state';

const EKS = 'an EKS cluster';
const ALB = 'an application load balancer';
const CONSUMERS: Readonly<Record<string, string>> = {
  'AWS::EKS::Cluster': EKS,
  'Custom::AWSCDK-EKS-Cluster': EKS,
  'AWS::ElasticLoadBalancingV2::LoadBalancer': ALB,
  'AWS::RDS::DBSubnetGroup': 'a DB subnet group',
  'AWS::DocDB::DBSubnetGroup': 'a DB subnet group',
  'AWS::Neptune::DBSubnetGroup': 'a DB subnet group',
};

const consumersIn = perApp((root) =>
  root.node
    .findAll()
    .filter(CfnResource.isCfnResource)
    .flatMap((resource) => {
      const type = resource.cfnResourceType;
      if (!(type in CONSUMERS)) return [];
      const properties = (resource as unknown as { cfnProperties: Record<string, unknown> }).cfnProperties;
      return CONSUMERS[type] === ALB && properties.type !== 'application'
        ? []
        : [{ resource, what: CONSUMERS[type], properties }];
    }),
);

/** Call it once the app is complete. */
export function twoZoneErrors({ vpc, pending, multiZone }: NetworkState): string[] {
  if (pending) return [];
  const fix =
    multiZone.length > 1
      ? 'give it network.multiZoneSubnets, which leaves nodes and load balancers where they are'
      : `add a second zone to zones, keep nodeZones: ${JSON.stringify(vpc.nodeZones)}, and give it network.multiZoneSubnets`;

  return consumersIn(vpc).flatMap(({ resource, what, properties }) => {
    const zones = subnetIdsIn(properties).map((id) => vpc.planOf(id)?.zone);
    const refused = what === EKS && zones.find((zone) => ZONES_WITHOUT_EKS.includes(zone!));
    if (refused) return `${resource.node.path} is ${what} with a subnet in ${refused}, where EKS does not run; ${fix}`;
    const fault = NEEDS_TWO_ZONES.fault(what, zones);
    return fault ? `${resource.node.path} ${fault}; ${fix}` : [];
  });
}

function subnetIdsIn(properties: unknown): unknown[] {
  if (typeof properties !== 'object' || properties === null || Object.getPrototypeOf(properties) !== Object.prototype)
    return [];
  return Object.entries(properties).flatMap(([key, value]) =>
    /^subnet(Id)?s$/i.test(key) ? value : subnetIdsIn(value),
  );
}
