// The values that a user gives for parameters and variables, in the files that they deploy with.
import { refuse } from '../../core/findings';
import { listOf, quote } from '../../core/input';
import { fieldsOf, isRecord, type Source } from '../../core/source';
import { type Field, parseYaml } from '../../core/yaml';
import type { Parameters } from '../assumptions';
import type { Stacks } from './inputs';
import { variablesOf } from './terraform-config';

const INVALID = 'invalid-parameters';

/** It takes the lists that the AWS CLI takes, the files of CodePipeline and of Git sync, and a plain mapping. */
export function readParameters(source: Source): Parameters {
  const [document, second] = parseYaml(source);
  second?.refuse(INVALID, 'is a second one in its file', 'keep one');
  if (!document)
    refuse(
      INVALID,
      `${source.file} is empty, so every parameter would have its default`,
      'give it values, or write {}',
    );
  const inner = ['Parameters', 'parameters'].find((key) => typeof fieldsOf(document.value)[key] === 'object');
  const values = inner ? document.get(inner) : document;
  if (values.value !== undefined && typeof values.value !== 'object')
    values.refuse(INVALID, 'must be a list of { ParameterKey, ParameterValue }, or map names to values');
  return new Map(
    values.isMap()
      ? Object.keys(fieldsOf(values.value)).map((name) => [name, valueOf(values.get(name))])
      : values.items().map(entryOf),
  );
}

function entryOf(entry: Field): [string, string | undefined] {
  const [, key, text] = (typeof entry.value === 'string' && /^([^=]+)=(.*)$/s.exec(entry.value)) || [];
  if (key) return [key, text];
  const { ParameterKey: name, UsePreviousValue: previous } = fieldsOf(entry.value);
  if (typeof name !== 'string')
    entry.refuse(INVALID, `is ${quote(entry.value)}`, 'write { "ParameterKey": "NAME", "ParameterValue": "VALUE" }');
  return [name, String(previous) === 'true' ? undefined : valueOf(entry.get('ParameterValue'))];
}

/** CodePipeline writes a value that it fills in itself as a function, which is unknown here. */
function valueOf({ value = '' }: Field): string | undefined {
  return isRecord(value) ? undefined : [value].flat().join();
}

/** Refuses what CloudFormation would: a name that no stack has, and a value that its parameter does not allow. */
export function checkParameters(parameters: Parameters, stacks: readonly Stacks[]): void {
  const declared = stacks.flatMap(({ templates = [], configs = [] }) => [
    ...templates.filter(({ parent }) => !parent).map(({ body }) => fieldsOf(body.Parameters)),
    ...configs.map(variablesOf),
  ]);
  for (const [name, value] of parameters) {
    if (name.startsWith('AWS::')) continue;
    const definitions = declared.filter((some) => Object.hasOwn(some, name)).map((some) => fieldsOf(some[name]));
    if (definitions.length === 0) {
      const names = [...new Set(declared.flatMap(Object.keys))];
      refuse(
        INVALID,
        `no stack here has the parameter ${quote(name)}`,
        names.length > 0 ? `give one of ${listOf(names)}` : 'leave it out',
      );
    }
    const [{ AllowedValues: allowed }] = definitions;
    const isRefusedBy = ({ AllowedValues: values, Type: type }: Record<string, unknown>): boolean =>
      Array.isArray(values) && !/List|^AWS::SSM/.test(String(type)) && !values.map(String).includes(value!);
    if (value !== undefined && definitions.every(isRefusedBy))
      refuse(INVALID, `the parameter ${name} cannot be ${quote(value)}`, `give one of ${listOf(allowed as string[])}`);
  }
}
