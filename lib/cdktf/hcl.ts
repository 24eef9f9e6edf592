// Values in the form that cdktf renders as HCL, with SYNTH_HCL_OUTPUT. It escapes nothing itself, and guesses the type
// of any value that does not state one.
import { isMap } from '../terraform/framework';

export function hclAttributes(values: object): Record<string, unknown> {
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [name, hclValue(name, value)]));
}

function hclValue(name: string, value: unknown): unknown {
  if (typeof value === 'string') return { value: escaped(value), type: 'simple', storageClassType: 'string' };
  if (typeof value !== 'object' || value === null) return value;
  if (isMap(name))
    return { value: Object.fromEntries(Object.entries(value).map((entry) => entry.map(escaped))), type: 'map' };
  const entries = [value].flat();
  return typeof entries[0] === 'object'
    ? { value: entries.map(hclAttributes), type: 'list', isBlock: true }
    : { value: entries.map((entry) => escaped(String(entry))), type: 'list', storageClassType: 'stringList' };
}

/** A token's text has nothing that needs escaping, so what it stands for is left as it is. */
function escaped(text: string): string {
  return JSON.stringify(text).slice(1, -1);
}

/** An address, which HCL writes with no quotes. */
export function hclReference(value: string): object {
  return { value, type: 'reference' };
}
