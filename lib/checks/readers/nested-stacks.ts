// Finds the templates that hand-written stacks deploy as nested stacks.
import { dirname, join, resolve } from 'node:path';
import { refuse } from '../../core/findings';
import { quote } from '../../core/input';
import { fieldsOf } from '../../core/source';
import { isWithin, NESTED_STACK, type Template } from './template';

/** CloudFormation's own limit for the resources of a hierarchy, of which each nested stack is one. */
const STACK_LIMIT = 2500;

/** The template at a path, or undefined if there is none. */
export type LoadTemplate = (file: string) => Template | undefined;

/** Each template that no other one deploys, followed by its nested stacks. `notes` says which of those were not found. */
export function familiesOf(
  given: readonly Template[],
  load: LoadTemplate,
): { families: Template[][]; notes: string[] } {
  const notes = new Set<string>();
  const loaded = new Map<string, Template | undefined>(given.map((template) => [resolve(template.file), template]));
  const local = (file: string): Template | undefined => {
    if (!loaded.has(resolve(file))) loaded.set(resolve(file), load(file));
    return loaded.get(resolve(file));
  };
  // A path is what `aws cloudformation package` takes. A URL can stand only for a file that the user gave.
  const childOf = (parent: Template, url: unknown): Template | undefined =>
    isPath(url)
      ? local(join(dirname(parent.file), url))
      : endingLike(textsIn(url).findLast((text) => /\.\w+$/.test(text)) ?? '', given);

  const families = given.map((root) => {
    const family = [root];
    for (const template of family) {
      for (const [logicalId, definition] of Object.entries(fieldsOf(template.body.Resources))) {
        const { Type: type, Properties: properties } = fieldsOf(definition);
        if (type !== NESTED_STACK) continue;
        const url = fieldsOf(properties).TemplateURL;
        const child = childOf(template, url);
        const why = isPath(url)
          ? `there is no template at ${quote(url)}`
          : 'give its template, and no other file with that name';
        if (!child) notes.add(`${template.file}: the nested stack ${logicalId} is not checked; ${why}`);
        else if (!isWithin(template, child.file)) family.push({ ...child, parent: { template, logicalId } });
      }
      if (family.length > STACK_LIMIT)
        refuse('limit', `${root.file} has more than ${STACK_LIMIT} nested stacks`, 'check a part of it');
    }
    return family;
  });
  // Of templates that name each other in a circle, the first is taken for the parent.
  const deployed = new Set<unknown>();
  const roots = families
    .toSorted((a, b) => b.length - a.length)
    .filter(([root, ...nested]) => !deployed.has(root.body) && nested.every(({ body }) => deployed.add(body)))
    .sort(([a], [b]) => given.indexOf(a) - given.indexOf(b));
  return { families: roots, notes: [...notes] };
}

function isPath(url: unknown): url is string {
  return typeof url === 'string' && !url.includes('://');
}

/** The text in a `Fn::Sub` or a `Fn::Join`, without the values of a `Fn::Sub`'s own variables. */
function textsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  if (Array.isArray(value)) return value.flatMap(textsIn);
  return Object.entries(fieldsOf(value)).flatMap(([key, argument]) =>
    /Sub$/.test(key) ? textsIn([argument].flat()[0]) : /Join$/.test(key) ? textsIn(argument) : [],
  );
}

/** The one template whose path shares the most folders with the end of a URL, and at least the file's name. */
function endingLike(url: string, templates: readonly Template[]): Template | undefined {
  const wanted = url.split(/[/}]/).reverse();
  const scores = templates.map(({ file }) => {
    const parts = resolve(file).split(/[\\/]/).reverse();
    return [...parts, undefined].findIndex((part, index) => part === undefined || part !== wanted[index]);
  });
  const best = Math.max(1, ...scores);
  return scores.indexOf(best) === scores.lastIndexOf(best) ? templates[scores.indexOf(best)] : undefined;
}
