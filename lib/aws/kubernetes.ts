import { CfnOutput, Stack } from 'aws-cdk-lib';
import * as settings from '../kubernetes/aws-settings';
import { refuse } from '../core/findings';
import { checkChoice, checkKeys, checkSet, checkTextOrToken } from '../core/input';
import { type Annotations, type Setting, settingOf } from '../kubernetes/setting';
import type { Subnet } from '../layout/types';
import { awsId } from '../model/aws/ids';
import { applicationSubnets } from '../model/aws/load-balancer';
import type { ClusterNetwork } from './cluster-network';
import { spareFor } from './network-state';

export interface AnnotationOptions {
  /** @default 'internal' */
  readonly scheme?: settings.LoadBalancerScheme;
}

export interface EniConfigOptions {
  /** @default - those of each node's primary interface */
  readonly securityGroupIds?: readonly string[];
}

/** A network as Kubernetes tools want it. Each setting has the subnets that exist when it is asked for. */
export class KubernetesSettings {
  /** @internal */
  constructor(private readonly network: ClusterNetwork) {}

  /** The network's fields of a kOps Cluster's `spec`, with the node zones only. */
  public kops(): Setting<settings.KopsNetworking> {
    return this.setting(settings.kopsNetworking(this.built()));
  }

  /** The `vpc` block of an eksctl ClusterConfig. It has the control plane's zones too, so name each node group's subnets. */
  public eksctl(): Setting<settings.EksctlConfig> {
    const network = this.built();
    const ids = this.network.multiZoneSubnets.subnets!.map(({ subnetId }) => subnetId);
    return this.setting(
      settings.eksctlConfig(
        network,
        network.subnets.filter(({ id }) => ids.includes(id)),
      ),
    );
  }

  /** Pins a Service's load balancer to the node zones, under either controller. */
  public serviceAnnotations(options: AnnotationOptions = {}): Setting<Annotations> {
    const { scheme, subnets } = this.placement(options);
    return this.setting(settings.serviceAnnotations(scheme, this.idsOf(subnets)));
  }

  /** Pins an Ingress's application load balancer to the node zones, and to an idle zone if that makes two. */
  public ingressAnnotations(options: AnnotationOptions = {}): Setting<Annotations> {
    const { scheme, subnets, spare } = this.placement(options);
    const chosen = applicationSubnets(subnets, spare, this.network._state.pending);
    return this.setting(settings.ingressAnnotations(scheme, this.idsOf(chosen)));
  }

  /** The objects that make the VPC CNI put pods in the pod subnets. */
  public eniConfigs(options: EniConfigOptions = {}): Setting<settings.EniConfig[]> {
    const { securityGroupIds: ids } = checkKeys('options', options, ['securityGroupIds']);
    const groups =
      ids &&
      checkSet('securityGroupIds', ids, 16, '["sg-0a1b2c3d"]').map((id) =>
        checkTextOrToken('securityGroupIds entry', id, awsId('sg')),
      );
    return this.setting(this.network._state.pending ? [] : settings.eniConfigs(this.built(), groups));
  }

  private placement(options: AnnotationOptions): {
    scheme: settings.LoadBalancerScheme;
    subnets: readonly Subnet[];
    spare: Subnet[];
  } {
    const stated = checkKeys('options', options, ['scheme']).scheme;
    const scheme = checkChoice('scheme', stated ?? 'internal', ['internal', 'internet-facing'] as const);
    const role = scheme === 'internal' ? scheme : 'external';
    const subnets = this.network._state.loadBalancers[role];
    if (subnets.length === 0) {
      const fix = role === 'internal' ? 'a tier of type "private"' : 'a utility tier or UtilitySubnets first';
      refuse('no-subnet', `${this.network.node.path} has no subnet in a node zone for scheme "${scheme}"; add ${fix}`);
    }
    return { scheme, subnets, spare: spareFor(role, this.network._state) };
  }

  private idsOf(subnets: readonly Subnet[]): string[] {
    return this.network._state.vpc.subnetsOf(subnets).map(({ subnetId }) => subnetId);
  }

  private built(): settings.BuiltNetwork {
    const { vpcId, ranges, nodeZones, members } = this.network._state.vpc;
    const subnets = [...members].map(([plan, { subnetId, availabilityZone }]) => ({
      ...plan,
      id: subnetId,
      zoneName: availabilityZone,
    }));
    const isUtility = ({ type }: Subnet): number => Number(type === 'utility');
    return { vpcId, ranges, nodeZones, subnets: subnets.sort((a, b) => isUtility(a) - isUtility(b)) };
  }

  private setting<T extends object>(value: T): Setting<T> {
    // CloudFormation refuses an empty output, which a pending look-up could leave.
    return settingOf(value, (id, text) => new CfnOutput(Stack.of(this.network), id, { value: text || '-' }));
  }
}
