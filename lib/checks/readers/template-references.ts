// What the text of a template refers to, whether or not its values can be worked out.
import { fieldsOf } from '../../core/source';

/** The argument of each `Fn::ImportValue` in a template. */
export function importsIn(value: unknown): unknown[] {
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, part]) => (/^(Fn::|!)ImportValue$/.test(key) ? [part] : importsIn(part)));
}

/** The logical IDs that a resource may depend on: each that appears in it as a word. */
export function logicalIdsIn(definition: unknown, resources: unknown): string[] {
  const words = JSON.stringify(definition).match(/[A-Za-z0-9]+/g) ?? [];
  return [...new Set(words)].filter((word) => Object.hasOwn(fieldsOf(resources), word));
}

/** The values that a parameter allows, and those that a condition compares it with. */
export function valuesOfInterest({ Parameters, Conditions }: Record<string, unknown>, name: string): string[] {
  const comparedIn = (value: unknown): unknown[] => {
    const parts = typeof value === 'object' && value !== null ? Object.values(value) : [];
    const isComparison =
      Array.isArray(value) && parts.some((part) => (fieldsOf(part).Ref ?? fieldsOf(part)['!Ref']) === name);
    return isComparison ? parts : parts.flatMap(comparedIn);
  };
  const values = [fieldsOf(fieldsOf(Parameters)[name]).AllowedValues ?? comparedIn(Conditions)].flat();
  return [...new Set(values.filter((each) => typeof each !== 'object').map(String))];
}
