import { TerraformOutput, TerraformStack } from 'cdktf';
import {
  type AnnotationOptions,
  formatGceConfig,
  type GceConfig,
  gceConfig,
  type GkeIpAllocation,
  gkeIpAllocation,
  type KopsNetworking,
  kopsNetworking,
  serviceAnnotations,
} from '../kubernetes/gce-settings';
import { type Annotations, type Setting, settingOf } from '../kubernetes/setting';
import type { NetworkState } from './network-state';

/** The network's settings for Kubernetes tools. Each has the subnets that exist at the moment when it is asked for. */
export class KubernetesSettings {
  /** @internal */
  constructor(private readonly state: NetworkState) {}

  /** gce.conf, which lets the cloud controller make internal load balancers on this network. */
  public gceConf(): Setting<GceConfig> {
    const config = gceConfig(this.state.model);
    return this.setting(config, formatGceConfig(config));
  }

  /** The network's fields of a kOps Cluster's `spec`. */
  public kops(): Setting<KopsNetworking> {
    return this.setting(kopsNetworking(this.state.model));
  }

  /** The `ipAllocationPolicy` of a GKE cluster, with every pod range. */
  public gkeIpAllocation(): Setting<GkeIpAllocation> {
    return this.setting(gkeIpAllocation(this.state.model));
  }

  /** Annotations that make a Service's load balancer internal and name its subnet. kOps users need them, as kOps writes its own gce.conf. */
  public serviceAnnotations(options: AnnotationOptions = {}): Setting<Annotations> {
    return this.setting(serviceAnnotations(this.state.model, options));
  }

  private setting<T extends object>(value: T, text?: string): Setting<T> {
    return settingOf(
      value,
      (id, output) => new TerraformOutput(TerraformStack.of(this.state.scope), id, { value: output }),
      text,
    );
  }
}
