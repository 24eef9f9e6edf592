// aws-cdk-lib lets an EKS cluster, a DB subnet group or an application load balancer in one zone through synth, and the
// deploy then fails. A network selects only its node zones by default, so it always runs the rules that catch this.
import type { aws_elasticloadbalancingv2 as elb, CfnResource } from 'aws-cdk-lib';
import type { IConstruct } from 'constructs';
import { multiZoneAdvice } from '../model/aws/multi-zone';
import { linksOf } from '../model/aws/network';
import { appState } from '../synth/app-state';
import type { GuardedNetwork } from '../synth/two-zone-errors';
import { stageOf } from './cdk';
import type { NetworkState } from './network-state';
import { resourcesIn, validateTemplates } from './templates';

const networksByStage = appState('guarded-networks', () => new Map<IConstruct, NetworkState[]>());

/** Each stage has one validation for all its networks, so that its templates are read once. */
export function guardTwoZones(network: NetworkState): void {
  if (network.model.pending) return;
  const stage = stageOf(network.scope);
  const others = networksByStage(stage).get(stage);
  if (others) {
    others.push(network);
    return;
  }
  const networks = [network];
  networksByStage(stage).set(stage, networks);
  validateTemplates(
    stage,
    () => {
      const services = resourcesIn(stage).filter(mayNeedTwoZones);
      return services.length === 0 ? [] : [...services, ...networks.flatMap(subnetConstructs)];
    },
    (templates) => {
      const { twoZoneErrors }: typeof import('../synth/two-zone-errors') = require('../synth/two-zone-errors');
      return twoZoneErrors(templates, networks.map(describe));
    },
  );
}

/** Only a quick filter, which spares most synths from reading any template. The rules decide. */
function mayNeedTwoZones(resource: CfnResource): boolean {
  const type = resource.cfnResourceType;
  const isBalancer = type === 'AWS::ElasticLoadBalancingV2::LoadBalancer';
  return isBalancer
    ? (resource as elb.CfnLoadBalancer).type !== 'network'
    : /EKS(::|-)Cluster$|DBSubnetGroup$/.test(type);
}

function subnetConstructs({ vpc, model }: NetworkState): IConstruct[] {
  return vpc.selection(linksOf(model.subnets)).subnets;
}

function describe({ vpc, model }: NetworkState): GuardedNetwork {
  return {
    advice: multiZoneAdvice(model),
    subnets: model.subnets.map(({ link, zone, id }) => {
      const { node } = vpc.subnet(link);
      return { path: (node.defaultChild?.node ?? node).path, zone, id };
    }),
  };
}
