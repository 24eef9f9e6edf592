// Findings that a user has looked at and accepts.
import { dirname, resolve } from 'node:path';
import { quote } from '../core/input';
import { fieldsOf, type Source } from '../core/source';
import { type Field, parseYaml } from '../core/yaml';
import { qualifiedName } from '../resources/resource';
import type { CheckFinding } from './check';

const KEYS = ['id', 'resource', 'reason', 'file'];
const INVALID = 'invalid-waiver';

export interface Waiver {
  readonly id: string;
  /** A logical ID, a Terraform address, a manifest's field or a construct's path. Without it, every resource is meant. */
  readonly resource?: string;
  /** An absolute path. */
  readonly file?: string;
  /** Where it is written, if that is in a file. */
  readonly field?: Field;
}

/** `ids` are those of the rules. */
export function readWaivers(source: Source, ids: readonly string[]): Waiver[] {
  return parseYaml(source).flatMap((document) => {
    if (!Array.isArray(document.value))
      document.refuse(INVALID, 'must be a list of waivers, each with an id, a resource and a reason');
    return document.items().map((field) => waiverOf(field, ids));
  });
}

function waiverOf(field: Field, ids: readonly string[]): Waiver {
  if (!field.isMap())
    field.refuse(INVALID, `is ${quote(field.value)}`, 'write { id: RULE, resource: NAME, reason: WHY }');
  const unknown = Object.keys(fieldsOf(field.value)).find((key) => !KEYS.includes(key));
  if (unknown !== undefined) field.get(unknown).refuse(INVALID, 'is not a field of a waiver', `use ${KEYS.join(', ')}`);
  const textOf = (key: string, fix: string): string => {
    const { value } = field.get(key);
    const text = typeof value === 'object' ? '' : String(value ?? '').trim();
    return text || field.get(key).refuse(INVALID, value === undefined ? 'is missing' : `is ${quote(value)}`, fix);
  };
  const id = textOf('id', 'give the id that ends the finding');
  if (!ids.includes(id))
    field.get('id').refuse(INVALID, `is ${quote(id)}, which is no rule`, `use one of ${ids.join(', ')}`);
  const resource = textOf('resource', 'give the name that starts the finding, as text');
  textOf('reason', 'say why the finding does not apply');
  const file = field.get('file').value === undefined ? undefined : textOf('file', 'give a path');
  return { id, resource, file: file && resolve(dirname(field.file), file), field };
}

export function covers({ id, resource, file }: Waiver, finding: CheckFinding): boolean {
  const names = [
    finding.resource,
    finding.resource.replace(/\[[^[]*\]$/, ''),
    finding.construct,
    qualifiedName(finding),
  ];
  return (
    id === finding.id &&
    (resource === undefined || names.includes(resource)) &&
    (!file || file === resolve(finding.file))
  );
}
