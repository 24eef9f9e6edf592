import { refuse } from '../../core/findings';
import { countValues, type Source } from '../../core/source';

/** Undefined if the text is not JSON, and so may be YAML. */
export function parseJson({ file, text }: Source): unknown {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    if (!file.endsWith('.json')) return undefined;
    return refuse(
      'invalid-json',
      `${file} is not valid JSON: ${(error as Error).message}; synthesize or export it again`,
    );
  }
  countValues(file, value);
  return value;
}
