import { checkText, isToken } from '../../core/input';
import { isZoneId } from '../../core/zones';
import type { EmittedIds } from '../../kubernetes/aws-settings';
import type { PeeringOptions } from '../../model/aws/connections';
import { type LoadBalancerModel, planLoadBalancer } from '../../model/aws/load-balancer';
import { type AwsPart, findingsOfWhole, type NetworkModel } from '../../model/aws/network';
import { planTarget } from '../../model/aws/targets';
import { textOf } from '../../model/resources';
import type { AddressClaim } from '../../synth/address-claim';
import type { Platform } from '../../synth/aws/network-sources';
import { AwsNetworkState, type Environment, withRegionOf } from '../../synth/aws/network-state';
import { addPeering, peerKey } from '../../synth/aws/peering';
import { Emitted } from '../../synth/emitted';
import { locate } from '../../synth/framework';
import type { Scope } from '../../synth/scope';
import { takeOver } from '../adopted';
import { attributeOf, type Elements, emitBlocks, inOneStack } from '../emit';
import type { Element, TerraformFramework } from '../framework';
import type { UserValues } from './blocks';
import { CONNECTION_BLOCKS } from './connection-blocks';
import { FLOW_LOG_BLOCKS } from './flow-log-blocks';
import { LOAD_BALANCER_BLOCKS } from './load-balancer-blocks';
import { lookUpVpc } from './lookup';
import {
  type ClusterNetworkProps,
  type InternalLBTarget,
  type LoadBalancerOptions,
  PROVIDER_PROPS,
  type ProviderOptions,
} from './props';
import { SECURITY_GROUP_BLOCKS } from './security-group-blocks';
import { SUBNET_BLOCKS } from './subnet-blocks';
import { checkFlowLogs, describeTarget, frontOf } from './user-values';
import { VPC_BLOCKS } from './vpc-blocks';

const BLOCKS = {
  ...VPC_BLOCKS,
  ...SUBNET_BLOCKS,
  ...CONNECTION_BLOCKS,
  ...SECURITY_GROUP_BLOCKS,
  ...FLOW_LOG_BLOCKS,
  ...LOAD_BALANCER_BLOCKS,
};
const ALIAS = { pattern: /^(aws\.)?[A-Za-z_][\w-]*$/, rule: "a provider's alias", example: 'west' };
const REGION = { pattern: /^[a-z]{2,}(-[a-z]+)+-\d+$/, rule: 'an AWS region', example: 'us-east-2' };

export function platformOf(
  framework: TerraformFramework,
  scope: Scope,
  options: ProviderOptions = {},
): Platform<NetworkState> {
  const alias = typeof options.provider === 'object' ? options.provider?.alias : options.provider;
  const provider = alias === undefined ? undefined : checkText('provider', alias, ALIAS).replace(/^(aws\.)?/, 'aws.');
  const settings: { region?: string } = framework.providerOf(scope, provider ?? 'aws') ?? {};
  const stated = options.region ?? (isToken(settings.region) ? undefined : settings.region);
  const environment = { region: stated === undefined ? undefined : checkText('region', stated, REGION) };
  return {
    framework,
    scope,
    environment,
    propNames: PROVIDER_PROPS,
    restrictsDefaultGroups: true,
    lookUp: (query) => lookUpVpc(scope, options, query, withRegionOf(query.zones, environment).region, settings),
    newState: (props, claim, model) =>
      new NetworkState({ framework, environment, provider }, props as Partial<ClusterNetworkProps>, claim, model),
  };
}

interface Target {
  readonly framework: TerraformFramework;
  readonly environment: Environment;
  readonly provider?: string;
}

/** A network's parts, and the Terraform blocks made from them. */
export class NetworkState extends AwsNetworkState<Partial<ClusterNetworkProps>> {
  declare public readonly framework: TerraformFramework;
  public readonly entryPoint = 'aws-terraform';
  public readonly emitted: Elements = new Emitted();

  constructor(
    private readonly target: Target,
    props: Partial<ClusterNetworkProps>,
    claim: AddressClaim,
    model: NetworkModel,
  ) {
    super(target.framework, claim.scope, props, claim, model);
    this.emit(this.scope, model, { flowLogs: checkFlowLogs(props.flowLogs) });
    takeOver(target.framework, claim, model, this.emitted);
    this.scope.node.addValidation({
      validate: () => {
        this.reporter(this.scope)(findingsOfWhole(this.model));
        return [];
      },
    });
  }

  public get ids(): EmittedIds {
    const { model, emitted } = this;
    return {
      vpcId: attributeOf(emitted, model.vpc.link, 'id'),
      subnet(link) {
        const { zone, existing } = model.subnets.find((subnet) => textOf(subnet.link) === textOf(link))!;
        const availabilityZone =
          existing?.zoneName ?? (isZoneId(zone) ? attributeOf(emitted, link, 'availability_zone') : zone);
        return { subnetId: attributeOf(emitted, link, 'id'), availabilityZone };
      },
    };
  }

  public add(scope: Scope, part: AwsPart, values: UserValues = {}): void {
    this.append(scope, part);
    this.emit(scope, part, values);
  }

  public addLoadBalancer(scope: Scope, props: LoadBalancerOptions): LoadBalancerModel {
    const { framework, claim } = this;
    // Its keys leave out the network's own stack, which can be renamed.
    const path = inOneStack(framework, scope, this.scope) ? locate(framework, scope).path : scope.node.path;
    const site = { path, tags: this.props.tags, deployed: claim.recorder.history.deployed, engine: framework.engine };
    const balancer = planLoadBalancer(this.model, { ...props, ...frontOf(props) }, site);
    this.reporter(scope, props.waivers)(balancer.findings);
    this.add(scope, balancer);
    return balancer;
  }

  public addTarget(scope: Scope, balancer: LoadBalancerModel, given: InternalLBTarget): void {
    const { facts, target } = describeTarget(given, balancer.targetType);
    this.add(scope, planTarget(this.model, balancer, facts), { target });
  }

  /** The account of the VPC, as a token. The look-up's cache lacks it, so Terraform reads it of a VPC that exists. */
  public ownerId(): string {
    const { link, live } = this.model.vpc;
    if (!live) return attributeOf(this.emitted, link, 'owner_id');
    const block = { type: 'aws_vpc', isData: true, provider: this.target.provider, arguments: { id: live.id } };
    const found = this.scope.node.tryFindChild('vpc') as Element | undefined;
    return (found ?? this.target.framework.addBlock(this.scope, 'vpc', block)).getStringAttribute('owner_id');
  }

  /** Both sides go in this network's stack. The peer's blocks name its region, so only another account needs a provider of its own. */
  public peerWith(other: NetworkState, options?: PeeringOptions): void {
    const { framework, emitted } = this;
    const { region } = other.claim.identity;
    const isElsewhere = region !== this.claim.identity.region;
    const mayBeAnotherAccount = other.target.provider !== this.target.provider;
    addPeering(this, other, options, {
      region: isElsewhere ? region : undefined,
      ownerId: mayBeAnotherAccount ? other.ownerId() : undefined,
      addOwn: (part) => {
        const scope = framework.childOf(this.scope, `peering-${peerKey(this, other)}`);
        this.add(scope, part);
        return { scope, connectionId: attributeOf(emitted, part.connection, 'id') };
      },
      addTheirs: (part, scope) =>
        other.add(framework.childOf(scope, 'peer'), part, { common: isElsewhere ? { region } : undefined }),
    });
  }

  protected environmentOf(): Environment {
    return this.target.environment;
  }

  protected constructAt(key: string): Scope | undefined {
    return this.emitted.find(key);
  }

  private emit(scope: Scope, part: AwsPart, values: UserValues): void {
    const { framework, provider } = this.target;
    const { emitted, model, claim } = this;
    const { region } = claim.identity;
    const adopted = scope === this.scope ? claim.history.adopted : undefined;
    emitBlocks(BLOCKS, part, {
      framework,
      provider,
      scope,
      emitted,
      model,
      networkScope: this.scope,
      region,
      adopted,
      tags: part.tags,
      ...values,
    });
  }
}
