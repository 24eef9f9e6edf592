// kOps writes the cloud controller's gce.conf at every boot, with no subnetwork, and has no field for one. A hook adds it.

/** Where kOps writes gce.conf. A `fileAssets` entry for this path makes nodeup fail. */
export const GCE_CONF = '/etc/kubernetes/cloud.config';

/** An entry of a v1alpha2 Cluster's `hooks`. */
export interface KopsHook {
  /** The name of its systemd unit. */
  readonly name: string;
  /** The roles of the machines that run it. */
  readonly roles: readonly string[];
  /** The units that wait for it. */
  readonly before: readonly string[];
  /** The unit's `[Service]` section. */
  readonly manifest: string;
}

/** What gce.conf lacks. `hostProject` is that of a Shared VPC. */
export function missingSettings(subnetName: string, hostProject?: string): Record<string, string> {
  return { 'subnetwork-name': subnetName, ...(hostProject && { 'network-project-id': hostProject }) };
}

/**
 * nodeup starts a hook after it has written its files, and again at each boot, since this unit does not stay active. It
 * appends, because the controller's pod mounts the file itself and would not see a new one. Each value is a checked name,
 * so it has no quote, and nothing that systemd expands.
 */
export function gceConfHook(settings: Readonly<Record<string, string>>): KopsHook {
  const commands = Object.entries(settings).map(
    ([key, value]) => `ExecStart=/bin/sh -c "grep -q '^${key}' ${GCE_CONF} || echo '${key} = ${value}' >> ${GCE_CONF}"`,
  );
  return {
    name: 'gce-conf-subnetwork.service',
    roles: ['Master'],
    before: ['kubelet.service'],
    manifest: ['Type=oneshot', ...commands, ''].join('\n'),
  };
}

/** The keys that a hook writes to gce.conf, as far as its text tells. */
export function keysWrittenBy(hook: unknown): string[] {
  const text = JSON.stringify(hook);
  return text.includes('cloud.config')
    ? Object.keys(missingSettings('any', 'any')).filter((key) => new RegExp(`${key} *=`).test(text))
    : [];
}
