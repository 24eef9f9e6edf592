import { refuse, type Waivers } from '../../core/findings';
import { NetworkLayout } from '../../layout/network-layout';
import { secondaryRangesOf } from '../../model/gce/change-rules';
import { planPeering } from '../../model/gce/connections';
import { type LoadBalancerModel, planLoadBalancer } from '../../model/gce/load-balancer';
import type { GceLoadBalancerOptions } from '../../model/gce/load-balancer-options';
import { type GcePart, type NetworkModel, type NetworkSubnet, withPart } from '../../model/gce/network';
import { layoutToLock } from '../../model/gce/subnet-layout';
import { planUtilitySubnets, type UtilityOptions } from '../../model/gce/utility-subnets';
import { refTo, type ResourceBase } from '../../model/resources';
import { kindOf } from '../../model/snapshot';
import { appState } from '../../synth/app-state';
import { Emitted } from '../../synth/emitted';
import { locate } from '../../synth/framework';
import { type InheritedProps, NetworkParts, type UtilityLockOptions } from '../../synth/network-parts';
import type { Scope } from '../../synth/scope';
import { takeOver } from '../adopted';
import { attributeOf, type Elements, emitBlocks } from '../emit';
import type { TerraformFramework } from '../framework';
import { CONNECTION_BLOCKS } from './connection-blocks';
import { claimNames, fleetAround, proxyOwnerIn, rangesInFleet } from './fleet';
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
    if (props?.kind === 'proxy') this.borrowProxySubnet();
    const balancer = planLoadBalancer(this.modelWithAllPeers(), props, {
      path: scope.node.path,
      pathInStack: locate(this.framework, scope).path,
      networkPath: this.scope.node.path,
      history: this.claim.recorder.history,
    });
    this.add(scope, balancer, props.waivers);
    return balancer;
  }

  /** Makes both sides of a peering, in this network's stack. */
  public peerWith(other: NetworkState): void {
    if (fleetAround(this).includes(other))
      refuse(
        'invalid-value',
        `${this.scope.node.path} and ${other.scope.node.path} are in one network, so they need no peering`,
      );
    const [mine, theirs] = [this, other].map((state) => ({
      name: state.scope.node.path,
      ranges: rangesInFleet(state),
      networkName: state.model.networkName,
      selfLink: attributeOf(state.emitted, state.model.link, 'self_link'),
    }));
    // Networks in two projects can have one name.
    const keyOf = ({ model }: NetworkState): string =>
      mine.networkName === theirs.networkName
        ? `${model.networkName}-${model.settings.clusterName}`
        : model.networkName;
    const parts = [
      planPeering(this.modelWithAllPeers(), mine, { ...theirs, key: keyOf(other) }),
      planPeering(other.modelWithAllPeers(), theirs, { ...mine, key: keyOf(this) }),
    ];
    const scope = this.framework.childOf(this.scope, `peering-${keyOf(other)}`);
    this.add(scope, parts[0]);
    other.add(this.framework.childOf(scope, 'peer'), parts[1]);
  }

  /** What other resources ask of the ranges and addresses that face other networks. */
  public get connections(): { controlPlaneCidr?: string; natAddresses: string[]; privateServicesPeering?: string } {
    const { layout, resources } = this.model;
    const attributes = (kind: string, name: string): string[] =>
      Object.keys(resources).flatMap((ref) => (kindOf(ref) === kind ? attributeOf(this.emitted, { ref }, name) : []));
    return {
      controlPlaneCidr: layout.subnets.find(({ type }) => type === 'control-plane')?.cidr,
      natAddresses: attributes('nat-address', 'address'),
      privateServicesPeering: attributes('services-connection', 'peering').at(0),
    };
  }

  /** The proxy-only subnet that this cluster makes, or holds the room for. */
  public get proxySubnet(): NetworkSubnet | undefined {
    const { subnets, utility } = this.model;
    return subnets.find(({ type }) => type === 'proxy') ?? utility?.spareProxySubnet?.subnet;
  }

  /** A peering is the whole network's, whichever of its clusters made it. */
  private modelWithAllPeers(): NetworkModel {
    const models = fleetAround(this).map(({ model }) => model);
    const peers = new Map(models.flatMap((model) => model.peers ?? []).map((peer) => [peer.name, peer]));
    return {
      ...this.model,
      peers: [...peers.values()],
      admitsPeers: models.find((model) => model.admitsPeers)?.admitsPeers,
    };
  }

  /** Has the cluster that holds the room for the region's proxy-only subnet make it, so that our load balancer can wait for it. */
  private borrowProxySubnet(): void {
    const { sharedNetwork, settings } = this.model;
    const owner = sharedNetwork?.proxySubnet && proxyOwnerIn(fleetAround(this), settings.region);
    if (!owner) return;
    const { ref } = refTo('subnetwork', owner.proxySubnet!.name);
    if (!owner.emitted.find(ref)) {
      const { subnet, resource } = owner.model.utility!.spareProxySubnet!;
      owner.add(owner.utilityScope!, {
        resources: { [ref]: resource },
        subnets: [subnet],
        firewallRules: [],
        choices: {},
        findings: [],
      });
    }
    this.emitted.set(ref, owner.emitted.find(ref)!);
  }

  public emit(scope: Scope, part: GcePart): void {
    claimNames(this, scope, part);
    part.subnets.filter(({ type }) => type === 'proxy').forEach((subnet) => this.claimProxySubnet(subnet));
    const { framework, emitted, utilityScope, claim } = this;
    const adopted = scope === this.scope ? claim.history.adopted : undefined;
    emitBlocks({ ...NETWORK_BLOCKS, ...CONNECTION_BLOCKS, ...LOAD_BALANCER_BLOCKS }, part, {
      framework,
      scope,
      emitted,
      utilityScope,
      adopted,
    });
    if (adopted) takeOver(framework, claim, part, emitted);
  }

  public add(scope: Scope, part: GcePart, waivers?: Waivers): void {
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
