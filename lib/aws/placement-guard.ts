// aws-cdk-lib lets an EKS cluster, a DB subnet group or an application load balancer in one zone through synth, and the
// deploy then fails. A network selects only its node zones by default, so it always runs the rules that catch this.
// It also knows its idle zones and its public subnets, and warns of nodes in an idle zone, and of a public load balancer in a private subnet.
import type { aws_elasticloadbalancingv2 as elb, CfnResource } from 'aws-cdk-lib';
import type { IConstruct } from 'constructs';
import { linksOf, type NetworkSubnet } from '../model/aws/network';
import { appState } from '../synth/app-state';
import { withId } from '../synth/framework';
import { report } from '../synth/network';
import type { GuardedNetwork } from '../synth/placement-findings';
import { stageOf } from './cdk';
import type { CdkNetwork } from './platform';
import { resourcesIn, validateTemplates } from './templates';

const GUARDED =
  /(EKS(::|-)Cluster|EKS::Nodegroup|DBSubnetGroup|VPCEndpoint|TransitGateway(Vpc)?Attachment|EC2::Route|RouteTableAssociation|NatGateway|NetworkAclEntry|AutoScalingGroup)$/;

const networksByStage = appState('guarded-networks', () => new Map<IConstruct, CdkNetwork[]>());

/** Each stage has one validation for all its networks, so that its templates are read once. */
export function guardPlacements(network: CdkNetwork): void {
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
      const own = new Set(networks.flatMap(ownResources));
      const services = resourcesIn(stage).filter((resource) => mayBeMisplaced(resource) && !own.has(resource));
      return services.length === 0 ? [] : [...services, ...networks.flatMap(subnetConstructs)];
    },
    (templates) => {
      const {
        placementsInTemplates,
      }: typeof import('../synth/placement-findings') = require('../synth/placement-findings');
      return placementsInTemplates(templates, networks.map(describe)).flatMap((findings, index) => {
        const { scope } = networks[index];
        report(
          networks[index],
          scope,
          findings.filter(({ severity }) => severity === 'warning'),
        );
        return findings.filter(({ severity }) => severity === 'error').map(withId);
      });
    },
  );
}

/** Only a quick filter, which spares most synths from reading any template. The rules decide. */
function mayBeMisplaced(resource: CfnResource): boolean {
  const type = resource.cfnResourceType;
  if (type !== 'AWS::ElasticLoadBalancingV2::LoadBalancer') return GUARDED.test(type);
  const { type: kind, scheme } = resource as elb.CfnLoadBalancer;
  return kind !== 'network' || scheme !== 'internal';
}

/** What an app adds through `vpc` or a subnet is in the network's scope too, and is not among these. */
function ownResources({ emitted }: CdkNetwork): unknown[] {
  const made = emitted.keys().map((key) => emitted.find(key) as IConstruct | undefined);
  return made.flatMap((each) => [each, each?.node?.defaultChild]);
}

function subnetConstructs({ vpc, model }: CdkNetwork): IConstruct[] {
  return vpc.selection(linksOf(model.subnets)).subnets;
}

function describe({ vpc, model }: CdkNetwork): GuardedNetwork {
  const pathOf = ({ link }: NetworkSubnet): string => {
    const { node } = vpc.subnet(link);
    return (node.defaultChild?.node ?? node).path;
  };
  return { model, subnets: new Map(model.subnets.map((subnet) => [pathOf(subnet), subnet])) };
}
