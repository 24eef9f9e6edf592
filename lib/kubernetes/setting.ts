import { type Finding, refuse } from '../core/findings';
import type { TierType } from '../layout/types';

/** Configuration for a Kubernetes tool. Values that are known only after the deploy are tokens in it. */
export interface Setting<T> {
  /** The settings, as an object. */
  readonly value: T;
  /** `value`, as the tool reads it. */
  readonly text: string;
  /** Makes `text` an output of the stack, under this ID, to be read once the deploy has filled it in. */
  addOutput(id: string): void;
}

/** Annotations for a Kubernetes object, by key. */
export type Annotations = Readonly<Record<string, string>>;

/** The type of a subnet in a kOps manifest. */
export type KopsSubnetType = 'Private' | 'Public' | 'Utility' | 'DualStack';

/** What the settings for kOps must keep of the manifest that a network was made from. */
export interface KopsOrigin {
  readonly subnets: readonly {
    readonly name: string;
    readonly type: KopsSubnetType;
    readonly tier: string;
    readonly id?: string;
    readonly ipv6CIDR?: string;
    /** An instance group or the API's load balancer refers to it. */
    readonly named: boolean;
  }[];
  readonly nonMasqueradeCIDR?: string;
  /** Points a finding about the props that we derived at the field of the manifest that they came from. */
  place(finding: Finding): Finding;
  /** The whole manifest, with these fields in its Cluster. */
  filledIn(fields: { readonly subnets: readonly { readonly name: string }[] }): string;
}

export function requireManifest(origin: KopsOrigin | undefined, path: string): KopsOrigin {
  return (
    origin ??
    refuse(
      'missing-value',
      `${path} has no manifest to fill in`,
      'make it with fromKopsManifest, or use kubernetes.kops()',
    )
  );
}

/** Several documents if `value` is a list. Kubernetes tools read YAML 1.1, where `no` and `1_0` need quotes. */
function toYaml(value: object): string {
  const { stringify }: typeof import('yaml') = require('yaml');
  return [value]
    .flat()
    .map((document) => stringify(document, { version: '1.1', lineWidth: 0, aliasDuplicateObjects: false }))
    .join('---\n');
}

/** `output` emits a stack output. */
export function makeSetting<T extends object>(
  value: T,
  output: (id: string, text: string) => void,
  text = toYaml(value),
): Setting<T> {
  return { value, text, addOutput: (id) => output(id, text) };
}

export function kopsTypeOf(type: TierType): KopsSubnetType {
  return type === 'public' ? 'Public' : type === 'utility' ? 'Utility' : 'Private';
}
