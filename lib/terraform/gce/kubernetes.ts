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
import { type KopsNetworking, kopsNetworking } from '../../kubernetes/gce-kops';
import { kopsFindings } from '../../kubernetes/gce-kops-findings';
import { type KopsOrigin, requireManifest } from '../../kubernetes/kops-origin';
import { type Annotations, type Setting, makeSetting } from '../../kubernetes/setting';
import type { KopsManifestOptions } from '../../synth/kops';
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
    return this.setting(this.forKops(this.network.kopsOrigin));
  }

  /**
   * A whole manifest, with the network's fields filled in. `value` has those fields. With no options, it is the one that the
   * network was made from. Then save it as another file, since `fromKopsManifest` does not make subnets that have IDs.
   */
  public kopsManifest(options?: KopsManifestOptions): Setting<KopsNetworking> {
    const { kopsOrigin, scope } = this.network;
    const origin = options ? this.match(options) : requireManifest(kopsOrigin, scope.node.path);
    const value = this.forKops(origin);
    return this.setting(value, origin.filledIn(value));
  }

  /** The `ipAllocationPolicy` of a GKE cluster, with every pod range. */
  public gkeIpAllocation(): Setting<GkeIpAllocation> {
    return this.setting(gkeIpAllocation(this.network.model));
  }

  /** Annotations that make a Service's load balancer internal and name its subnet. Use them to put its address in the utility subnet. */
  public serviceAnnotations(options: AnnotationOptions = {}): Setting<Annotations> {
    return this.setting(serviceAnnotations(this.network.model, checkProps(SHAPES.GceAnnotationOptions, options)));
  }

  private match(options: KopsManifestOptions): KopsOrigin {
    const { model, scope } = this.network;
    // Most synths read no manifest, and the YAML parser takes long to load.
    const { matchGceManifest }: typeof import('../../synth/kops') = require('../../synth/kops');
    const { origin, findings } = matchGceManifest(checkProps(SHAPES.KopsManifestOptions, options), model);
    report(this.network, scope, findings);
    return origin;
  }

  private forKops(origin?: KopsOrigin): KopsNetworking {
    const { model, scope, entry } = this.network;
    const isAdopted = entry.history.adopted !== undefined;
    const value = kopsNetworking(model, isAdopted, origin);
    // A network from a manifest has reported these when it was made.
    if (!origin?.madeNetwork) report(this.network, scope, kopsFindings(model, isAdopted, origin));
    return value;
  }

  private setting<T extends object>(value: T, text?: string): Setting<T> {
    const { framework, scope } = this.network;
    return makeSetting(value, (id, output) => framework.addOutput(scope, id, output), text);
  }
}
