import { Validations } from 'aws-cdk-lib';
import type { Construct } from 'constructs';
import { isZoneId, regionOf } from '../core/zones';
import { NetworkLayout } from '../layout/network-layout';
import { planLayout } from '../layout/planner';
import { checkSpec, type PlanContext, withTaken } from '../layout/spec';
import type { NetworkLayoutProps } from '../layout/types';
import type { LockIdentity } from '../lock/format';
import { type LiveVpc, markerOf, recognise } from '../model/aws/live';
import { planWiring, type Wiring, type WiringOptions } from '../model/aws/wiring';
import { AddressClaim, type LockOptions } from '../synth/address-claim';
import type { Report } from '../synth/framework';
import { CDK, environmentOf } from './cdk';

export interface SubnetRequest {
  readonly identity: Pick<LockIdentity, 'construct' | 'clusterName' | 'network'>;
  readonly layout: Omit<NetworkLayoutProps, 'cloud'> & LockOptions & { readonly zones: readonly string[] };
  readonly context: PlanContext;
  readonly live?: LiveVpc;
  readonly wiring: (layout: NetworkLayout, marker: string) => Omit<WiringOptions, 'clusterName' | 'marker' | 'shared'>;
  readonly report: Report;
}

export interface PlannedSubnets {
  readonly layout: NetworkLayout;
  readonly wiring: Wiring;
  readonly tenancy: AddressClaim;
  readonly marker: string;
}

/** Plans a construct's new subnets around its lock, the look-up and its neighbours. It emits nothing. */
export function planSubnets(scope: Construct, request: SubnetRequest): PlannedSubnets {
  const { identity, layout: props, live, report } = request;
  const { account, region } = environmentOf(scope);
  const zonesRegion = isZoneId(props.zones[0]) ? undefined : regionOf(props.zones[0]);
  const tenancy = new AddressClaim(
    CDK,
    scope,
    { ...identity, cloud: 'aws', account, region: region ?? zonesRegion },
    props,
  );
  const marker = markerOf(tenancy.identity.stack, tenancy.identity.path);

  const spec = checkSpec(
    { ...props, cloud: 'aws', region },
    { ...request.context, howToReplace: tenancy.howToReplace, howToFree: tenancy.howToFree },
  );
  const { previous, taken } = live
    ? recognise(live, marker, spec, tenancy.locked)
    : { previous: tenancy.locked, taken: [] };
  const layout = NetworkLayout.of(planLayout(withTaken(spec, [...taken, ...tenancy.taken]), previous), props.waivers);
  const options = {
    ...request.wiring(layout, marker),
    clusterName: identity.clusterName,
    marker,
    shared: live !== undefined,
  };
  const wiring = planWiring(layout.subnets, options, tenancy.choices);

  // Older releases of aws-cdk-lib have no validator.
  Validations?.of(scope).acknowledge({
    id: 'CloudFormation-Validate::W3010',
    reason: 'Zones are named so that subnets never move.',
  });
  tenancy.settle(layout, report);
  report([...layout.findings, ...wiring.findings]);
  return { layout, wiring, tenancy, marker };
}
