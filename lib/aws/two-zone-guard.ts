// aws-cdk-lib lets an EKS cluster, a DB subnet group or an ALB in one zone through synth, and the deploy then fails.
import { CfnResource } from 'aws-cdk-lib';
import { oneZoneFault, type TWO_ZONE_SERVICES } from '../checks/rules/needs-two-zones';
import { eksZoneFault } from '../checks/rules/zone-without-eks';
import { perApp } from '../synth/framework';
import type { NetworkState } from './network-state';

const CONSUMERS: Readonly<Record<string, keyof typeof TWO_ZONE_SERVICES>> = {
  'AWS::EKS::Cluster': 'eks',
  'Custom::AWSCDK-EKS-Cluster': 'eks',
  'AWS::ElasticLoadBalancingV2::LoadBalancer': 'application',
  'AWS::RDS::DBSubnetGroup': 'database',
  'AWS::DocDB::DBSubnetGroup': 'database',
  'AWS::Neptune::DBSubnetGroup': 'database',
};

const consumersIn = perApp((root) =>
  root.node
    .findAll()
    .filter(CfnResource.isCfnResource)
    .flatMap((resource) => {
      const type = resource.cfnResourceType;
      if (!(type in CONSUMERS)) return [];
      const properties = (resource as unknown as { cfnProperties: Record<string, unknown> }).cfnProperties;
      return CONSUMERS[type] === 'application' && properties.type !== 'application'
        ? []
        : [{ resource, kind: CONSUMERS[type], properties }];
    }),
);

/** Call it once the app is complete. */
export function twoZoneErrors({ vpc, pending, multiZone }: NetworkState): string[] {
  if (pending) return [];
  const fix =
    multiZone.length > 1
      ? 'give it network.multiZoneSubnets, which leaves nodes and load balancers where they are'
      : `add a second zone to zones, keep nodeZones: ${JSON.stringify(vpc.nodeZones)}, and give it network.multiZoneSubnets`;

  return consumersIn(vpc).flatMap(({ resource, kind, properties }) => {
    const zones = subnetIdsIn(properties).map((id) => vpc.planOf(id)?.zone);
    const fault = (kind === 'eks' && eksZoneFault(zones)) || oneZoneFault(kind, zones);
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
