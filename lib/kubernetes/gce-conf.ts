/** The `[global]` section of gce.conf. */
export interface GceConfig {
  readonly 'project-id': string;
  readonly 'network-project-id'?: string;
  readonly 'network-name': string;
  /** Without it, the cloud controller cannot make an internal load balancer on a custom-mode network. */
  readonly 'subnetwork-name': string;
  readonly 'node-tags': readonly string[];
  readonly multizone: boolean;
  readonly 'stack-type'?: 'IPV4_IPV6';
}

/** Every value is a checked name or a Terraform reference to one, so none needs quotes. */
export function formatGceConfig(config: GceConfig): string {
  const lines = Object.entries(config).flatMap(([key, value]) =>
    [value ?? []].flat().map((each) => `${key} = ${each}`),
  );
  return ['[global]', ...lines, ''].join('\n');
}
