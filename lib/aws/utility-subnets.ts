import type { aws_ec2 as ec2 } from 'aws-cdk-lib';
import { Construct } from 'constructs';
import { refuse, type Waivers } from '../core/findings';
import { checkChoice, checkPropNames, checkSet, checkTextOrToken } from '../core/input';
import { checkZoneSubset } from '../core/zones';
import type { NetworkLayout } from '../layout/network-layout';
import type { Subnet } from '../layout/types';
import type { Nat } from '../model/aws/egress';
import { awsId } from '../model/aws/ids';
import { isMarked, type LiveVpc, roomIn } from '../model/aws/live';
import { reporter } from '../synth/framework';
import { SubnetBuilder } from './build-subnets';
import { addTags, CDK } from './cdk';
import type { ClusterNetwork } from './cluster-network';
import { ExistingVpc } from './existing-vpc';
import type { NetworkState } from './network-state';
import { planSubnets } from './plan-subnets';
import { PROP_NAMES } from './prop-names';

export interface UtilitySubnetsProps {
  readonly network: ClusterNetwork;
  /**
   * Where in the VPC to find room.
   * @default - anywhere that is free; in someone else's VPC, up to a /24 a zone
   */
  readonly cidr?: string;
  /**
   * The exact size of each subnet.
   * @default - as large as fits
   */
  readonly prefixLength?: number;
  /** @default - the network's zones */
  readonly zones?: readonly string[];
  /**
   * Required in someone else's VPC.
   * @default - the network's
   */
  readonly internetGatewayId?: string;
  /**
   * Looked-up subnets whose route tables are to get a default route through new NAT gateways here.
   * @default - none. Private subnets that the network made, and left with no way out, are always routed
   */
  readonly routeSubnetIds?: readonly string[];
  /**
   * The NAT gateways for the subnets that are routed.
   * @default 'per-zone'
   */
  readonly nat?: Nat;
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
  return type === 'utility' && id === undefined;
}

/** The small public subnets that hold NAT gateways, bastions and internet-facing load balancers. */
export class UtilitySubnets extends Construct {
  public readonly subnets: ec2.ISubnet[];
  /** The layout that these subnets are in: their own if they stand alone, otherwise the network's. */
  public readonly layout: NetworkLayout;

  constructor(scope: Construct, id: string, props: UtilitySubnetsProps) {
    super(scope, id);
    const network = props?.network;
    const state =
      network?._state ?? refuse('missing-value', 'network must be a ClusterNetwork from cdk-cluster-network/aws');
    reporter(CDK, this, { ...state.props.waivers, ...props.waivers })(
      checkPropNames(props, PROP_NAMES.UtilitySubnetsProps),
    );
    const planned = state.layout.subnets.filter(isNewUtility);
    if (network._utility) {
      refuse(
        'duplicate',
        `${network.node.path} has utility subnets already, at ${network._utility.node.path}; ` +
          'use network.utilitySubnets, or take the utility tier out of its tiers',
      );
    }
    network._utility = this;

    this.layout = state.layout;
    if (state.pending) {
      this.subnets = state.vpc.publicSubnets;
    } else if (planned.length > 0) {
      this.subnets = state.own!.builder.build(this, planned);
    } else {
      ({ layout: this.layout, subnets: this.subnets } = this.standAlone(network.clusterName, state, props));
    }
  }

  private standAlone(
    clusterName: string,
    state: NetworkState,
    props: UtilitySubnetsProps,
  ): Pick<UtilitySubnets, 'layout' | 'subnets'> {
    const { vpc, layout: host, props: inherited } = state;
    const live = vpc instanceof ExistingVpc ? vpc.live : undefined;
    const zones = props.zones ? checkZoneSubset('zones', props.zones, host.zones) : host.zones;
    const internetGatewayId = props.internetGatewayId ?? inherited.internetGatewayId;
    if (internetGatewayId !== undefined) checkTextOrToken('internetGatewayId', internetGatewayId, awsId('igw'));
    const waivers = { ...inherited.waivers, ...props.waivers };

    const { layout, wiring } = planSubnets(this, {
      identity: { construct: 'UtilitySubnets', clusterName, network: state.own?.tenancy.identity.network ?? vpc.vpcId },
      layout: {
        cidr: roomIn(vpc.ranges, live?.id ?? 'the VPC', props.cidr).cidr,
        zones,
        tiers: [{ name: 'utility', type: 'utility', prefixLength: props.prefixLength }],
        reserved: inherited.reserved,
        ipv6: inherited.ipv6,
        lockFile: props.lockFile ?? inherited.lockFile,
        frozenLock: props.frozenLock ?? inherited.frozenLock,
        waivers,
      },
      context: { shared: true, capDefaultSizes: live !== undefined && props.cidr === undefined },
      live,
      wiring: (_, marker) => ({
        nodeZones: vpc.nodeZones,
        nat: props.nat,
        internetGatewayId,
        clusterTag: inherited.clusterTag ?? live !== undefined,
        karpenterDiscovery: false,
        alsoRoute: [...state.stranded, ...listedForRouting(props.routeSubnetIds, state, marker, live)],
        servedZones: state.own ? state.loadBalancers.external.map(({ zone }) => zone!) : [],
      }),
      report: reporter(CDK, this, waivers),
    });

    const builder = new SubnetBuilder(vpc, wiring, internetGatewayId);
    const subnets = builder.build(this, layout.subnets);
    builder.routeOthers(this);
    addTags(this, inherited.tags);

    const { external } = wiring.loadBalancers;
    const elsewhere = state.loadBalancers.external.filter(
      (subnet) => !external.some(({ zone }) => zone === subnet.zone),
    );
    state.loadBalancers.external = [...elsewhere, ...external];
    state.stranded = [];
    return { layout, subnets };
  }
}

function listedForRouting(
  ids: readonly string[] | undefined,
  { layout }: NetworkState,
  marker: string,
  live?: LiveVpc,
): Subnet[] {
  if (ids === undefined) return [];
  const listed = layout.subnets.flatMap(({ id }) => id ?? []);
  // Once these subnets are deployed, the default route that a fresh look-up sees is theirs.
  const deployed = live?.subnets.some((subnet) => isMarked(subnet, marker));
  return checkSet('routeSubnetIds', ids, 1000, '["subnet-0a1b2c3d"]').map((id) => {
    checkChoice('routeSubnetIds entry', id, listed);
    const { kind, routeTableId } = live!.subnets.find((subnet) => subnet.id === id)!;
    if (kind === 'Public' || (kind === 'Private' && !deployed)) {
      refuse(
        'route-exists',
        `routeSubnetIds has "${id}", whose route table ${routeTableId} has a default route already, and AWS ` +
          'refuses a second; leave it out, or delete that route first',
      );
    }
    return layout.subnets.find((subnet) => subnet.id === id)!;
  });
}
