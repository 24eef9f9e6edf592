// The hooks of a manifest on GCE, as far as they concern gce.conf.
import { fieldsOf } from '../../core/source';
import type { Field } from '../../core/yaml';
import { type KopsHook, keysWrittenBy } from '../gce-kops-hook';
import { isControlPlane, isVersion3, type KopsCluster } from './manifest';

/** Whether every machine of the control plane runs hooks that write all that `wanted` does. A hook called `except` does not count. */
export function hasHookLike({ spec, groups }: KopsCluster, wanted: KopsHook, except?: string): boolean {
  const runs = (hook: Field): boolean => {
    const roles = hook.get('roles').items();
    const counts = isOn(hook.value) && (!except || hook.get('name').value !== except);
    return counts && (roles.length === 0 || roles.some(({ value }) => isControlPlane(value)));
  };
  const keysOf = (holder: Field): string[] =>
    holder
      .get('hooks')
      .items()
      .filter(runs)
      .flatMap(({ value }) => keysWrittenBy(value));
  const machines = groups.filter(({ controlPlane }) => controlPlane).map(({ field }) => keysOf(field.get('spec')));
  return keysWrittenBy(wanted).every(
    (key) => keysOf(spec).includes(key) || (machines.length > 0 && machines.every((keys) => keys.includes(key))),
  );
}

/** The hook, in the manifest's API version. */
export function inVersionOf(cluster: KopsCluster, hook: KopsHook): KopsHook {
  return isVersion3(cluster) ? { ...hook, roles: ['ControlPlane'] } : hook;
}

/** The manifest's hooks with ours, which goes last, since kOps names a hook with no name by its place. Undefined if none is needed. */
export function hooksWith(cluster: KopsCluster, hook?: KopsHook): unknown[] | undefined {
  if (!hook || hasHookLike(cluster, hook, hook.name)) return undefined;
  const own = cluster.spec
    .get('hooks')
    .items()
    .map(({ value }) => value);
  const index = own.findIndex((each) => fieldsOf(each).name === hook.name);
  if (index < 0) return [...own, inVersionOf(cluster, hook)];
  return isOn(own[index]) ? own.with(index, corrected(own[index], inVersionOf(cluster, hook))) : undefined;
}

/** Our hook from an earlier manifest, with today's commands, and with whatever the user has added to it. */
function corrected(earlier: unknown, hook: KopsHook): object {
  const stated = fieldsOf(earlier);
  const ours = hook.manifest.split('\n');
  const theirs = String(stated.manifest ?? '')
    .split('\n')
    .filter((line) => !ours.includes(line) && keysWrittenBy(line).length === 0);
  return { ...hook, ...stated, manifest: hook.manifest + theirs.map((line) => `${line}\n`).join('') };
}

/** v1alpha2 has the first field, and v1alpha3 the second. */
function isOn(hook: unknown): boolean {
  const { disabled, enabled } = fieldsOf(hook);
  return disabled !== true && enabled !== false;
}
