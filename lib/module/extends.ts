// A network.yaml, with the files that it extends merged under it. Each value still knows its own file and line.
import { existsSync, realpathSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import { isScalar } from 'yaml';
import { placing, refuse } from '../core/findings';
import { quote } from '../core/input';
import { fieldsOf, YAML_LIMIT } from '../core/source';
import { Field, parseYaml } from '../core/yaml';
import { readText } from '../synth/files';

/** `documents` are those of `file`. `above` has the files that led to it, the first being the command's input. */
export function withBases(file: string, documents: readonly Field[], above: readonly string[] = []): Field {
  const [document, second] = documents;
  if (!document) refuse('missing-value', `${file} is empty`, 'start it with cloud: aws or cloud: gce');
  second?.refuse(
    'invalid-value',
    'is a second one, and a module has one network',
    'give each a file and a module of its own',
  );
  if (above.length > 0 && document.get('stack').value !== undefined)
    document
      .get('stack')
      .refuse(
        'invalid-value',
        'would give every file that extends this one the same entry in the lock',
        `move it to ${above[0]}`,
      );

  const link: Field = document.get('extends');
  if (link.value === undefined) return document;
  if (typeof link.value !== 'string' || link.value === '' || link.value.includes('${'))
    link.refuse('invalid-value', `${quote(link.value)} must be the path of one file`, 'write it out, as in base.yaml');
  const path = beside(file, link.value);
  const text =
    placing(link.place.bind(link), () => readText(path, YAML_LIMIT)) ??
    link.refuse(
      'unreadable-file',
      `is ${quote(link.value)}, and ${path} does not exist`,
      "give a path from this file's folder",
    );
  const chain = [...above, file];
  // Standard input is no file.
  if (chain.some((each) => existsSync(each) && realpathSync(each) === realpathSync(path)))
    link.refuse('invalid-value', `closes a circle: ${[...chain, path].join(' extends ')}`, 'remove one of these');
  return new MergedMapping(document, withBases(path, parseYaml({ file: path, text }), chain));
}

/** A path starts at the folder of the file that has it, so that the command can be run from any other. */
export function beside(file: string, path: string): string {
  return isAbsolute(path) || path === '' ? path : join(dirname(file), path);
}

/** Mappings merge, `null` takes a key away, and any other value replaces that of the base. */
class MergedMapping extends Field {
  private readonly fields: ReadonlyMap<string, Field>;

  constructor(own: Field, base: Field) {
    const fields = new Map(Object.keys(fieldsOf(base.value)).map((key) => [key, base.at([key])]));
    for (const key of Object.keys(fieldsOf(own.value))) {
      const [field, inherited] = [own.at([key]), fields.get(key)];
      if (field.value === undefined && inherited?.value !== undefined) {
        checkWrittenAsNull(field, inherited);
        fields.delete(key);
      } else fields.set(key, field.isMap() && inherited?.isMap() ? new MergedMapping(field, inherited) : field);
    }
    const value = Object.fromEntries([...fields].map(([key, field]) => [key, field.value ?? null]));
    super(own.file, value, own.parsed, own.keys);
    this.fields = fields;
  }

  protected override child(key: string | number, value: unknown): Field {
    return this.fields.get(String(key)) ?? super.child(key, value);
  }
}

/** A key is often left blank when the lines under it are commented out, and that should not take away what the base has. */
function checkWrittenAsNull(field: Field, { file, line }: Field): void {
  const node = field.parsed.document.getIn(field.keys, true);
  if (!isScalar(node) || node.source === '')
    field.refuse(
      'missing-value',
      `is blank, and ${file}:${line} gives it a value`,
      'delete the key to keep that, or write null to take it away',
    );
}
