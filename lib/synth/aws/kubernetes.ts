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
import { chooseKopsZones, type KopsZones } from '../../kubernetes/aws-kops-zones';
import { type KopsOrigin, requireManifest } from '../../kubernetes/kops-origin';
import { type Annotations, type Setting, makeSetting } from '../../kubernetes/setting';
import { withPart } from '../../model/aws/network';
import type { KopsManifestOptions } from '../kops';
import { report } from '../network';
import SHAPES from '../shapes.json';
import type { AwsNetwork } from './network';

/** The network's settings for Kubernetes tools. Each has the subnets that exist at the moment when it is asked for. */
export class KubernetesSettings {
  /** @internal */
  constructor(private readonly network: AwsNetwork) {}

  /** The network's fields of a kOps Cluster's `spec`. An idle zone is left out, unless the cluster has been in it. */
  public kops(): Setting<KopsNetworking> {
    return this.setting(this.forKops(this.network.kopsOrigin).value);
  }

  /**
   * A whole manifest, with the network's fields filled in. `value` has those fields. With no options, it is the one that the
   * network was made from. Then save it as another file, since `fromKopsManifest` does not make subnets that have IDs.
   */
  public kopsManifest(options?: KopsManifestOptions): Setting<KopsNetworking> {
    const { model, scope, kopsOrigin, framework } = this.network;
    if (model.pending) return this.setting(this.kops().value, '');
    const origin = options ? this.match(options) : requireManifest(kopsOrigin, scope.node.path);
    const { value, notForApi } = this.forKops(origin);
    const text = origin.filledIn(value, notForApi);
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

  private match(options: KopsManifestOptions): KopsOrigin {
    const { model, scope, entry } = this.network;
    // Most synths read no manifest, and the YAML parser takes long to load.
    const { matchAwsManifest }: typeof import('../kops') = require('../kops');
    const { adopted } = entry.history;
    const { origin, findings } = matchAwsManifest(checkProps(SHAPES.KopsManifestOptions, options), model, adopted);
    report(this.network, scope, findings);
    return origin;
  }

  /** It also has the lock record the zones, since kOps can never leave one. */
  private forKops(origin?: KopsOrigin): KopsZones & { value: KopsNetworking } {
    const { model, ids, scope, entry } = this.network;
    const zones = chooseKopsZones(model, entry.history, origin);
    this.network.model = withPart(model, { resources: {}, choices: zones.choices, findings: [] });
    report(this.network, scope, kopsFindings(model, origin));
    return { ...zones, value: kopsNetworking(model, ids, zones.listed, origin) };
  }

  private setting<T extends object>(value: T, text?: string): Setting<T> {
    const { framework, scope } = this.network;
    return makeSetting(value, (id, output) => framework.addOutput(scope, id, output), text);
  }
}
