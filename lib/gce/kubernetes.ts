import { TerraformOutput, TerraformStack } from 'cdktf';
import * as settings from '../kubernetes/gce-settings';
import { definedOnly } from '../core/collections';
import { checkFlag, checkKeys } from '../core/input';
import { type Annotations, type Setting, settingOf } from '../kubernetes/setting';
import type { ClusterNetwork } from './cluster-network';
import { allSubnets } from './network-state';

export interface AnnotationOptions {
  /**
   * Admits clients in other regions.
   * @default false
   */
  readonly globalAccess?: boolean;
}

/** A network as Kubernetes tools want it. Each setting has the subnets that exist when it is asked for. */
export class KubernetesSettings {
  /** @internal */
  constructor(private readonly network: ClusterNetwork) {}

  /** gce.conf, which lets the cloud controller make internal load balancers on this network. */
  public gceConf(): Setting<settings.GceConfig> {
    const { networkName, nodeSubnet, nodeTags, _state: state } = this.network;
    const { project, hostProject, sharedVpc } = state.settings;
    const config = definedOnly<settings.GceConfig>({
      'project-id': project,
      'network-project-id': sharedVpc ? hostProject : undefined,
      'network-name': networkName,
      'subnetwork-name': nodeSubnet.name,
      'node-tags': nodeTags,
      multizone: true,
      'stack-type': state.dualStack ? 'IPV4_IPV6' : undefined,
    });
    return this.setting(config, settings.formatGceConfig(config));
  }

  /** The network's fields of a kOps Cluster's `spec`. */
  public kops(): Setting<settings.KopsNetworking> {
    const { clusterName, networkName, layout, _state: state } = this.network;
    const { hostProject, sharedVpc, region } = state.settings;
    return this.setting(
      settings.kopsNetworking({
        clusterName,
        networkID: sharedVpc ? `${hostProject}/${networkName}` : networkName,
        region,
        subnets: allSubnets(state),
        alias: layout.podNetworking === 'alias',
      }),
    );
  }

  /** Makes a Service's load balancer internal, and names its subnet. kOps writes its own gce.conf, so its users need these. */
  public serviceAnnotations(options: AnnotationOptions = {}): Setting<Annotations> {
    const globalAccess = checkFlag('globalAccess', checkKeys('options', options, ['globalAccess']).globalAccess);
    return this.setting(settings.serviceAnnotations(this.network._addressSubnet.name, globalAccess));
  }

  private setting<T extends object>(value: T, text?: string): Setting<T> {
    return settingOf(
      value,
      (id, output) => new TerraformOutput(TerraformStack.of(this.network), id, { value: output }),
      text,
    );
  }
}
