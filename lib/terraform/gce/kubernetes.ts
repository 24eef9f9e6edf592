import { checkProps } from '../../core/props';
import {
  type AnnotationOptions,
  formatGceConfig,
  type GceConfig,
  gceConfig,
  type GkeIpAllocation,
  gkeIpAllocation,
  serviceAnnotations,
} from '../../kubernetes/gce-settings';
import { kopsFindings, type KopsNetworking, kopsNetworking } from '../../kubernetes/gce-kops';
import { type Annotations, requireManifest, type Setting, makeSetting } from '../../kubernetes/setting';
import { report } from '../../synth/network';
import SHAPES from '../../synth/shapes.json';
import type { GceNetwork } from './fleet';

/** The network's settings for Kubernetes tools. Each has the subnets that exist at the moment when it is asked for. */
export class KubernetesSettings {
  /** @internal */
  constructor(private readonly network: GceNetwork) {}

  /** gce.conf, which lets the cloud controller make internal load balancers on this network. */
  public gceConf(): Setting<GceConfig> {
    const config = gceConfig(this.network.model);
    return this.setting(config, formatGceConfig(config));
  }

  /** The network's fields of a kOps Cluster's `spec`. */
  public kops(): Setting<KopsNetworking> {
    const { model, scope, kopsOrigin } = this.network;
    const setting = this.setting(kopsNetworking(model, kopsOrigin));
    if (!kopsOrigin) report(this.network, scope, kopsFindings(model));
    return setting;
  }

  /**
   * The whole manifest that the network was made from, with the network's fields filled in. `value` has those fields.
   * Save it as another file than the one that `fromKopsManifest` reads, since subnets with IDs are no longer made.
   */
  public kopsManifest(): Setting<KopsNetworking> {
    const origin = requireManifest(this.network.kopsOrigin, this.network.scope.node.path);
    const { value } = this.kops();
    return this.setting(value, origin.filledIn(value));
  }

  /** The `ipAllocationPolicy` of a GKE cluster, with every pod range. */
  public gkeIpAllocation(): Setting<GkeIpAllocation> {
    return this.setting(gkeIpAllocation(this.network.model));
  }

  /** Annotations that make a Service's load balancer internal and name its subnet. kOps users need them, as kOps writes its own gce.conf. */
  public serviceAnnotations(options: AnnotationOptions = {}): Setting<Annotations> {
    return this.setting(serviceAnnotations(this.network.model, checkProps(SHAPES.GceAnnotationOptions, options)));
  }

  private setting<T extends object>(value: T, text?: string): Setting<T> {
    const { framework, scope } = this.network;
    return makeSetting(value, (id, output) => framework.addOutput(scope, id, output), text);
  }
}
