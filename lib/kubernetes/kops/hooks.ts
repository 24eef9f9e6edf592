// The hooks of a manifest on GCE, as far as they concern gce.conf.
import { fieldsOf } from '../../core/source';
import type { Field } from '../../core/yaml';
import { type KopsHook, keysWrittenBy } from '../gce-kops-hook';
import { isControlPlane, isVersion3, type KopsCluster } from './manifest';

/** Whether every machine of the control plane runs hooks that write all that `wanted` does. A hook called `except` does not count. */
export function hasHookLike({ spec, groups }: KopsCluster, wanted: KopsHook, except?: string): boolean {
  const runs = (hook: Field): boolean => {
    const { name, disabled, enabled } = fieldsOf(hook.value);
    const roles = hook.get('roles').items();
    const isOn = disabled !== true && enabled !== false && (!except || name !== except);
    return isOn && (roles.length === 0 || roles.some(({ value }) => isControlPlane(value)));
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
  return own.toSpliced(index < 0 ? own.length : index, 1, inVersionOf(cluster, hook));
}
