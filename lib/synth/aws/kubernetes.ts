import { checkProps } from '../../core/props';
import {
  type AnnotationOptions,
  type EksctlConfig,
  eksctlConfig,
  type EniConfig,
  type EniConfigOptions,
  eniConfigs,
  ingressAnnotations,
  serviceAnnotations,
  type SubnetSelector,
  subnetSelector,
  type SubnetSelectorOptions,
} from '../../kubernetes/aws-settings';
import { kopsFindings, type KopsNetworking, kopsNetworking } from '../../kubernetes/aws-kops';
import { type Annotations, requireManifest, type Setting, makeSetting } from '../../kubernetes/setting';
import { report } from '../network';
import SHAPES from '../shapes.json';
import type { AwsNetwork } from './network';

/** The network's settings for Kubernetes tools. Each has the subnets that exist at the moment when it is asked for. */
export class KubernetesSettings {
  /** @internal */
  constructor(private readonly network: AwsNetwork) {}

  /** The network's fields of a kOps Cluster's `spec`, with the node zones only. */
  public kops(): Setting<KopsNetworking> {
    const { model, ids, scope, kopsOrigin } = this.network;
    if (!kopsOrigin) report(this.network, scope, kopsFindings(model));
    return this.setting(kopsNetworking(model, ids, kopsOrigin));
  }

  /**
   * The whole manifest that the network was made from, with the network's fields filled in. `value` has those fields.
   * Save it as another file than the one that `fromKopsManifest` reads, since subnets with IDs are no longer made.
   */
  public kopsManifest(): Setting<KopsNetworking> {
    const { model, scope, kopsOrigin, framework } = this.network;
    const origin = requireManifest(kopsOrigin, scope.node.path);
    const { value } = this.kops();
    const text = model.pending ? '' : origin.filledIn(value);
    if (framework.engine === 'Terraform') return this.setting(value, text);
    const {
      withoutDynamicReferences,
    }: typeof import('../../kubernetes/kops/dynamic-references') = require('../../kubernetes/kops/dynamic-references');
    return this.setting(value, withoutDynamicReferences(text));
  }

  /** The `vpc` block of an eksctl ClusterConfig. It has the control plane's zones too, so name each node group's subnets. */
  public eksctl(): Setting<EksctlConfig> {
    const { model, ids, scope } = this.network;
    return this.setting(eksctlConfig(model, ids, scope.node.path));
  }

  /** Annotations that pin a Service's load balancer to the node zones, under either controller. */
  public serviceAnnotations(options: AnnotationOptions = {}): Setting<Annotations> {
    const { model, ids, scope } = this.network;
    return this.setting(
      serviceAnnotations(model, ids, checkProps(SHAPES.AwsAnnotationOptions, options), scope.node.path),
    );
  }

  /** Annotations that pin an Ingress's load balancer to the node zones. With one node zone, they add an idle zone. */
  public ingressAnnotations(options: AnnotationOptions = {}): Setting<Annotations> {
    const { model, ids, scope } = this.network;
    return this.setting(
      ingressAnnotations(model, ids, checkProps(SHAPES.AwsAnnotationOptions, options), scope.node.path),
    );
  }

  /** The objects that make the VPC CNI put pods in the pod subnets: one for each pod subnet of a node zone. */
  public eniConfigs(options: EniConfigOptions = {}): Setting<EniConfig[]> {
    return this.setting(eniConfigs(this.network.model, this.network.ids, checkProps(SHAPES.EniConfigOptions, options)));
  }

  /** The subnets of the node zones, by ID, for Karpenter and Auto Mode. It needs no tags, which a shared subnet hides. */
  public subnetSelectorTerms(options: SubnetSelectorOptions = {}): Setting<SubnetSelector> {
    return this.setting(
      subnetSelector(this.network.model, this.network.ids, checkProps(SHAPES.SubnetSelectorOptions, options)),
    );
  }

  private setting<T extends object>(value: T, text?: string): Setting<T> {
    const { framework, scope } = this.network;
    return makeSetting(value, (id, output) => framework.addOutput(scope, id, output), text);
  }
}
