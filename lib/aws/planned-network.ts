import type { Construct } from 'constructs';
import { refuse } from '../core/findings';
import { checkFlag, checkTextOrToken } from '../core/input';
import { checkRealZones, isZoneId } from '../core/zones';
import { subnetsAnnotation } from '../kubernetes/aws-settings';
import { defaultTiers } from '../layout/tiers';
import { needsEgress } from '../model/aws/egress';
import { awsId } from '../model/aws/ids';
import { isMarked, roomIn, visibleIdleZones } from '../model/aws/live';
import { chooseMultiZoneSubnets } from '../model/aws/multi-zone';
import { locate, type Report } from '../synth/framework';
import { SubnetBuilder } from './build-subnets';
import { CDK, environmentOf } from './cdk';
import { ExistingVpc } from './existing-vpc';
import { placeholderNetwork } from './looked-up-network';
import { lookUpVpc } from './lookup';
import type { NetworkState } from './network-state';
import { OwnVpc } from './own-vpc';
import { planSubnets } from './plan-subnets';
import type { ClusterNetworkProps } from './props';

/** What `stack.availabilityZones` holds until the CLI has looked them up. */
const DUMMY_ZONE = /^dummy\d[a-z]$/;

/** Plans a network of new subnets, and makes or finds the VPC for them. */
export function planNetwork(scope: Construct, props: ClusterNetworkProps, report: Report): NetworkState {
  const { clusterName, zones, vpcId, internetGatewayId } = props;
  const zonesPending = Array.isArray(zones) && zones.some((zone) => DUMMY_ZONE.test(zone));
  if (!zonesPending) checkRealZones('zones', zones, environmentOf(scope).region);
  if (internetGatewayId !== undefined) checkTextOrToken('internetGatewayId', internetGatewayId, awsId('igw'));
  if (vpcId !== undefined && props.ipv6) {
    refuse(
      'invalid-value',
      `ipv6 is not possible with vpcId "${vpcId}", since no look-up tells which of its /64s are free; ` +
        'remove it, or make dual-stack subnets there yourself and use ClusterNetwork.fromLookup',
    );
  }

  const live = vpcId === undefined ? undefined : lookUpVpc(scope, vpcId, isZoneId(zones[0]));
  if (zonesPending || (vpcId !== undefined && !live)) {
    const awaited = (props.tiers ?? defaultTiers(false)).flatMap(({ name, type, zones: own = zones }) =>
      own.map((zone) => ({ name: `${name}-${zone}`, tier: name, type, zone })),
    );
    return placeholderNetwork(scope, props, zones, awaited);
  }

  const { stack, path } = locate(CDK, scope);
  const room = live ? roomIn([live.cidr, ...(props.secondaryCidrs ?? [])], live.id, props.cidr) : { cidr: props.cidr! };
  const { layout, wiring, tenancy, marker } = planSubnets(scope, {
    identity: { construct: 'ClusterNetwork', clusterName, network: live?.id ?? `${stack}/${path}` },
    layout: { ...props, ...room },
    context: { shared: live !== undefined, capDefaultSizes: live !== undefined && props.cidr === undefined },
    live,
    wiring: ({ nodeZones }) => ({
      ...props,
      nodeZones,
      clusterTag: checkFlag('clusterTag', props.clusterTag, live !== undefined),
      karpenterDiscovery: checkFlag('karpenterDiscovery', props.karpenterDiscovery),
    }),
    report,
  });
  const { subnets, nodeZones } = layout;
  const multiZone = chooseMultiZoneSubnets(subnets, nodeZones, props.controlPlaneZones, tenancy.choices);

  if (live) {
    const pin = subnetsAnnotation(wiring.loadBalancers.internal.map(({ name }) => `ID-OF-${name}`));
    report(
      visibleIdleZones(
        live.subnets.filter((subnet) => !isMarked(subnet, marker)),
        nodeZones,
        clusterName,
        pin,
      ),
    );
  }
  const vpc = live
    ? new ExistingVpc(scope, 'Vpc', { live, secondaryCidrs: props.secondaryCidrs, nodeZones })
    : new OwnVpc(scope, 'Vpc', layout);
  return {
    layout,
    vpc,
    props,
    pending: false,
    loadBalancers: { ...wiring.loadBalancers },
    multiZone,
    stranded: props.nat === 'none' ? [] : subnets.filter((subnet) => needsEgress(subnet) && !wiring.routes.has(subnet)),
    own: { builder: new SubnetBuilder(vpc, wiring, internetGatewayId), tenancy },
  };
}
