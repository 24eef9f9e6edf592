import { Construct } from 'constructs';
import { refuse, type Waivers, warning } from '../core/findings';
import { checkPropNames } from '../core/input';
import type { NetworkLayout } from '../layout/network-layout';
import type { Subnet, Tier } from '../layout/types';
import { reporter } from '../synth/framework';
import { CDKTF } from './cdktf';
import type { ClusterNetwork } from './cluster-network';
import type { NetworkState, Subnetwork } from './network-state';
import { type PlannedSubnets, planSubnets } from './plan-subnets';
import { PROP_NAMES } from './prop-names';
import { addSubnetwork } from './resources';

export interface UtilitySubnetsProps {
  readonly network: ClusterNetwork;
  /**
   * Where to find room. Required beside a looked-up network.
   * @default - the network's `cidr`
   */
  readonly cidr?: string;
  /**
   * The exact size of the utility subnet.
   * @default - /24, or what fits
   */
  readonly prefixLength?: number;
  /**
   * Makes the proxy-only subnet now, as for load balancers that Kubernetes makes.
   * @default - only when an `InternalLB` needs it
   */
  readonly proxySubnet?: boolean;
  /**
   * Other names for the `utility` and `proxy` subnets.
   * @default - derived names
   */
  readonly subnetNames?: Readonly<Record<string, string>>;
  /**
   * Which of `utility` and `proxy` exist already, to be imported into Terraform state.
   * @default - none
   */
  readonly adoptSubnets?: readonly string[];
  /**
   * The lock of these subnets, beside a looked-up network, which has none.
   * @default - the network's
   */
  readonly lockFile?: string;
  /** @default - the network's; otherwise true if the environment has `CI=true` */
  readonly frozenLock?: boolean;
  /**
   * Warnings to leave out: id → reason.
   * @default - the network's
   */
  readonly waivers?: Waivers;
}

export function isNewUtility({ type, id }: Subnet): boolean {
  return (type === 'utility' || type === 'proxy') && id === undefined;
}

/** The subnet that load balancer addresses come from, and the proxy-only subnet. */
export class UtilitySubnets extends Construct {
  /** The ordinary ones, not the proxy-only subnet. */
  public readonly subnets: Subnetwork[];
  /** The layout that these subnets are in: their own if they stand alone, otherwise the network's. */
  public readonly layout: NetworkLayout;

  /** @internal */
  public readonly _addressSubnet?: Subnet;

  private readonly state: NetworkState;
  private readonly planned: PlannedSubnets;
  private proxy?: Subnetwork;

  constructor(scope: Construct, id: string, props: UtilitySubnetsProps) {
    super(scope, id);
    const network = props?.network;
    const state = (this.state =
      network?._state ?? refuse('missing-value', 'network must be a ClusterNetwork from cdk-cluster-network/gce'));
    reporter(CDKTF, this, { ...state.props.waivers, ...props.waivers })(
      checkPropNames(props, PROP_NAMES.UtilitySubnetsProps),
    );
    const hasTier = state.layout.subnets.some(isNewUtility);
    if (network._utility) {
      refuse(
        'duplicate',
        `${network.node.path} has utility subnets already, at ${network._utility.node.path}; ` +
          'use network.utilitySubnets, or take the utility and proxy tiers out of its tiers',
      );
    }
    network._utility = this;

    this.planned = hasTier ? state.own! : this.planAlone(props);
    this.layout = this.planned.layout;
    const ofType = (type: Subnet['type']): Subnet[] => this.layout.subnets.filter((subnet) => subnet.type === type);
    this.subnets = ofType('utility').map((subnet) => addSubnetwork(this, state, this.planned, subnet));
    [this.proxy] = ofType('proxy').map((subnet) => addSubnetwork(this, state, this.planned, subnet));
    this._addressSubnet = this.planned.tenancy.choices.pick(
      'load balancer subnet',
      ofType('utility'),
      ({ tier }) => tier,
    );
  }

  /** The proxy-only subnet, if one has been made. */
  public get proxySubnet(): Subnetwork | undefined {
    return this.proxy;
  }

  /**
   * Makes the proxy-only subnet in the room that is set aside, if there is such room.
   * @internal
   */
  public _needProxySubnet(): Subnetwork | undefined {
    const room = this.proxy ? undefined : this.planned.claimSetAside();
    if (room) this.proxy = addSubnetwork(this, this.state, this.planned, room);
    return this.proxy;
  }

  private planAlone({ network, cidr, prefixLength, proxySubnet, ...options }: UtilitySubnetsProps): PlannedSubnets {
    const { props: inherited, layout, own } = this.state;
    const waivers = { ...inherited.waivers, ...options.waivers };
    const report = reporter(CDKTF, this, waivers);
    report(
      [...this.state.loadBalancers.values()].map((path) =>
        warning(
          'load-balancer-before-utility',
          `${path} was made before these subnets, so its address is in the node subnet; make the UtilitySubnets first`,
        ),
      ),
    );
    const tiers: Tier[] = [{ name: 'utility', type: 'utility', prefixLength }];
    return planSubnets(
      this,
      this.state,
      {
        ...options,
        construct: 'UtilitySubnets',
        cidr:
          cidr ??
          layout.cidr ??
          refuse(
            'missing-value',
            `cidr is missing: ${network.node.path} was looked up, and a GCE network has no ` +
              'range of its own; say where to find room, such as "10.9.0.0/22"',
          ),
        tiers: proxySubnet ? [...tiers, { name: 'proxy', type: 'proxy' }] : tiers,
        reserved: inherited.reserved,
        taken: own?.tenancy.ranges,
        lockFile: options.lockFile ?? inherited.lockFile,
        frozenLock: options.frozenLock ?? inherited.frozenLock,
        waivers,
      },
      report,
    );
  }
}
