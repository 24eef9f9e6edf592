// The one reader of JSON, for inputs and for our own files.
import { refuse } from './findings';
import { DEPTH_LIMIT, type Source, tooDeep, VALUE_LIMIT } from './source';

/** `onError` is told why the text is not JSON. */
export function parseJson<T = never>({ file, text }: Source, onError: (why: string) => T): unknown {
  if (/^\s*[[{]/.test(text)) checkShape(file, text);
  try {
    return JSON.parse(text);
  } catch (error) {
    return onError((error as Error).message);
  }
}

/** Undefined if the text is not JSON, and so may be YAML. */
export function parseIfJson(source: Source): unknown {
  return parseJson(source, (why) =>
    source.file.endsWith('.json')
      ? refuse('invalid-json', `${source.file} is not valid JSON: ${why}`, 'synthesize or export it again')
      : undefined,
  );
}

/** `JSON.parse` has no limits, and takes gigabytes for a file of brackets, so they are counted first. */
function checkShape(file: string, text: string): void {
  let [depth, values, inString] = [0, 0, false];
  for (let index = 0; index < text.length; index++) {
    const char = text[index];
    if (inString) {
      if (char === '\\') index++;
      else if (char === '"') inString = false;
    } else if (char === '"') inString = true;
    else if (char === ']' || char === '}') depth--;
    else if (char === '[' || char === '{' || char === ',') {
      if (char !== ',' && ++depth > DEPTH_LIMIT) tooDeep(file);
      if (++values > VALUE_LIMIT)
        refuse(
          'limit',
          `${file} has more than the limit of five million values`,
          'give only the part that has the network',
        );
    }
  }
}
