import { refuse, type Waivers } from '../../core/findings';
import { NetworkLayout } from '../../layout/network-layout';
import { secondaryRangesOf } from '../../model/gce/change-rules';
import { type LoadBalancerModel, planLoadBalancer } from '../../model/gce/load-balancer';
import type { GceLoadBalancerOptions } from '../../model/gce/load-balancer-options';
import { type GcePart, type NetworkModel, type NetworkSubnet, withPart } from '../../model/gce/network';
import { layoutToLock } from '../../model/gce/subnet-layout';
import { planUtilitySubnets, type UtilityOptions } from '../../model/gce/utility-subnets';
import type { ResourceBase } from '../../model/resources';
import { appState } from '../../synth/app-state';
import { Emitted } from '../../synth/emitted';
import { locate } from '../../synth/framework';
import { type InheritedProps, NetworkParts, type UtilityLockOptions } from '../../synth/network-parts';
import type { Scope } from '../../synth/scope';
import { takeOver } from '../adopted';
import { type Elements, emitBlocks } from '../emit';
import type { TerraformFramework } from '../framework';
import { LOAD_BALANCER_BLOCKS } from './load-balancer-blocks';
import { NETWORK_BLOCKS } from './network-blocks';

/** By `PROJECT/NETWORK/REGION`. */
const proxySubnetsInApp = appState('proxy-subnets', () => new Map<string, { name: string; cidr: string }>());

/** What a network shares with its `UtilitySubnets` and its load balancers: its parts, and the blocks made from them. */
export class NetworkState extends NetworkParts<NetworkModel, GcePart, InheritedProps> {
  declare public readonly framework: TerraformFramework;
  public readonly entryPoint = 'gce';
  public readonly emitted: Elements = new Emitted();

  /** Plans and emits the `UtilitySubnets` at `scope`, and returns the layout that its subnets are in. */
  public addUtilitySubnets(scope: Scope, props: UtilityOptions & UtilityLockOptions): NetworkLayout {
    this.registerUtility(scope, 'the utility and proxy tiers');
    // A network with a utility tier has planned these subnets itself, and emits them in this construct.
    if (this.model.utility) return this.layout;

    const claim = this.claimBeside(scope, props);
    const site = { networkPath: this.scope.node.path, reserved: this.props.reserved, history: claim.history };
    const { part, layout, choices } = planUtilitySubnets(this.model, props, site);
    claim.take(layout, this.reporter(scope, props.waivers), {
      plan: () => ({ ...layout, ...layoutToLock(layout, this.model, claim.history), choices }),
      snapshot: () => this.snapshot(),
    });
    this.add(scope, part, props.waivers);
    return NetworkLayout.of(layout, { ...this.props.waivers, ...props.waivers });
  }

  public addLoadBalancer(scope: Scope, props: GceLoadBalancerOptions): LoadBalancerModel {
    const balancer = planLoadBalancer(this.model, props, {
      path: scope.node.path,
      pathInStack: locate(this.framework, scope).path,
      networkPath: this.scope.node.path,
      history: this.claim.recorder.history,
    });
    this.add(scope, balancer, props.waivers);
    return balancer;
  }

  public emit(scope: Scope, part: GcePart): void {
    part.subnets.filter(({ type }) => type === 'proxy').forEach((subnet) => this.claimProxySubnet(subnet));
    const { framework, emitted, utilityScope, claim } = this;
    const adopted = scope === this.scope ? claim.history.adopted : undefined;
    emitBlocks({ ...NETWORK_BLOCKS, ...LOAD_BALANCER_BLOCKS }, part, {
      framework,
      scope,
      emitted,
      utilityScope,
      adopted,
    });
    if (adopted) takeOver(framework, claim, part, emitted);
  }

  private add(scope: Scope, part: GcePart, waivers?: Waivers): void {
    this.reporter(scope, waivers)(part.findings);
    this.append(scope, part);
    this.emit(scope, part);
  }

  protected recordable(): Readonly<Record<string, ResourceBase>> {
    const { resources, layout } = this.model;
    return { ...resources, ...secondaryRangesOf(layout) };
  }

  protected constructAt(key: string): Scope | undefined {
    return this.emitted.find(key);
  }

  protected combine(model: NetworkModel, part: GcePart): NetworkModel {
    return withPart(model, part);
  }

  /** Two clusters of one app may share a network, and each one's model knows only its own proxy-only subnet. */
  private claimProxySubnet({ name, cidr }: NetworkSubnet): void {
    const { settings, networkName } = this.model;
    const key = `${settings.hostProject}/${networkName}/${settings.region}`;
    const other = proxySubnetsInApp(this.scope).get(key);
    if (other) {
      refuse(
        'duplicate',
        `${name} would be a second proxy-only subnet of network "${networkName}" in ${settings.region}, and GCE allows one; ` +
          `share ${other.name} with existingProxyCidr: "${other.cidr}"`,
      );
    }
    proxySubnetsInApp(this.scope).set(key, { name, cidr });
  }
}
