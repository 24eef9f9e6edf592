// What a network on AWS needs of Terraform, under cdktf or in a module.
import type { Path } from '../../core/findings';
import { checkText } from '../../core/formats';
import { isToken } from '../../core/input';
import { isZoneId } from '../../core/zones';
import type { LoadBalancerModel } from '../../model/aws/load-balancer';
import { planTarget } from '../../model/aws/targets';
import { textOf } from '../../model/resources';
import type { PlannedNetwork, Platform } from '../../synth/aws/assemble';
import { addLoadBalancer, addPart, type AwsNetwork, type Environment, withRegionOf } from '../../synth/aws/network';
import { locate } from '../../synth/framework';
import { noParts } from '../../synth/network';
import type { Scope } from '../../synth/scope';
import { takeOver } from '../adopted';
import { attributeOf, type Elements, emitBlocks, inOneStack } from '../emit';
import type { TerraformFramework } from '../framework';
import type { UserValues } from './blocks';
import { CONNECTION_BLOCKS } from './connection-blocks';
import { FLOW_LOG_BLOCKS } from './flow-log-blocks';
import { LOAD_BALANCER_BLOCKS } from './load-balancer-blocks';
import { lookUpVpc } from './lookup';
import type { ClusterNetworkProps, InternalLBTarget, LoadBalancerOptions, ProviderOptions } from './props';
import { SECURITY_GROUP_BLOCKS } from './security-group-blocks';
import { SUBNET_BLOCKS } from './subnet-blocks';
import { TIER_BLOCKS } from './tier-blocks';
import { describeTarget } from './user-values';
import { VPC_BLOCKS } from './vpc-blocks';

const BLOCKS = {
  ...VPC_BLOCKS,
  ...SUBNET_BLOCKS,
  ...TIER_BLOCKS,
  ...CONNECTION_BLOCKS,
  ...SECURITY_GROUP_BLOCKS,
  ...FLOW_LOG_BLOCKS,
  ...LOAD_BALANCER_BLOCKS,
};

export interface TerraformNetwork extends AwsNetwork<UserValues> {
  readonly framework: TerraformFramework;
  readonly emitted: Elements;
  /** Such as `aws.west`. Absent for the default provider. */
  readonly provider?: string;
}

export function terraformPlatform(
  framework: TerraformFramework,
  scope: Scope,
  options: ProviderOptions,
): Platform<TerraformNetwork> {
  const alias = typeof options.provider === 'object' ? options.provider.alias : options.provider;
  const provider = alias?.replace(/^(aws\.)?/, 'aws.');
  const settings: { region?: string } = framework.providerOf(scope, provider ?? 'aws') ?? {};
  const ofProvider =
    settings.region && !isToken(settings.region)
      ? checkText(['provider', 'region'], settings.region, 'aws-region')
      : undefined;
  const environment = { region: options.region ?? ofProvider };
  return {
    framework,
    scope,
    environment,
    restrictsDefaultGroups: true,
    lookUp: (query) => lookUpVpc(scope, options, query, withRegionOf(query.zones, environment).region, settings),
    withEmitter: (planned) => withEmitter(framework, planned, environment, provider),
  };
}

function withEmitter(
  framework: TerraformFramework,
  planned: PlannedNetwork,
  environment: Environment,
  provider?: string,
): TerraformNetwork {
  const { scope: networkScope, entry } = planned;
  const { flowLogs } = planned.props as Partial<ClusterNetworkProps>;
  const network: TerraformNetwork = {
    ...planned,
    ...noParts(),
    entryPoint: 'aws-terraform',
    framework,
    provider,
    environmentOf: () => environment,
    ids: {
      get vpcId() {
        return attributeOf(network.emitted, network.model.vpc.link, 'id');
      },
      subnet(link) {
        const { model, emitted } = network;
        const { zone, existing } = model.subnets.find((subnet) => textOf(subnet.link) === textOf(link))!;
        const availabilityZone =
          existing?.zoneName ?? (isZoneId(zone) ? attributeOf(emitted, link, 'availability_zone') : zone);
        return { subnetId: attributeOf(emitted, link, 'id'), availabilityZone };
      },
    },
    emit(scope, part, values = { flowLogs: typeof flowLogs === 'object' ? flowLogs : undefined }) {
      const { model, emitted } = network;
      const adopted = scope === networkScope ? entry.history.adopted : undefined;
      const { region } = entry.identity;
      emitBlocks(BLOCKS, part, {
        framework,
        provider,
        scope,
        emitted,
        model,
        networkScope,
        region,
        adopted,
        tags: part.tags,
        ...values,
      });
      if (adopted) takeOver(framework, entry, part, emitted);
    },
  };
  return network;
}

export function addBalancerBlocks(
  network: TerraformNetwork,
  scope: Scope,
  props: LoadBalancerOptions,
): LoadBalancerModel {
  const { framework } = network;
  // Its keys leave out the network's own stack, which can be renamed.
  const path = inOneStack(framework, scope, network.scope) ? locate(framework, scope).path : scope.node.path;
  return addLoadBalancer(network, scope, path, {
    ...props,
    certificateArns: props.certificates,
    hostedZoneId: props.hostedZone,
  });
}

export function addTargetBlocks(
  network: TerraformNetwork,
  scope: Scope,
  balancer: LoadBalancerModel,
  given: InternalLBTarget,
  path: Path = ['target'],
): void {
  const { facts, target } = describeTarget(path, given, balancer.targetType);
  addPart(network, scope, planTarget(network.model, balancer, facts), { target });
}
