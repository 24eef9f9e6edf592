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
