// Two versions of some templates as a deploy: which stack is which, and what becomes of those that only one version has.
import type { Parameters } from '../checks/assumptions';
import { readWithConsumers, retains } from '../checks/readers/cloudformation';
import type { Template } from '../checks/readers/template';
import { distinct, groupBy } from '../core/collections';
import { refuse } from '../core/findings';
import { listOf } from '../core/input';
import { fieldsOf } from '../core/source';
import type { Deploy } from '../judge/deploy';
import { templateDeploy } from '../judge/template-changes';
import { OPAQUE, type Resource } from '../resources/resource';
import { UNKNOWN, Value } from '../resources/value';

export interface Version {
  /** What the user gave: a file or a folder. */
  readonly path: string;
  /** The stacks of a cdk.out folder, or one template with its nested stacks. */
  readonly templates: readonly Template[];
  readonly isApp: boolean;
  readonly parameters: Parameters;
}

export function deployBetween(old: Version, next: Version): { deploy: Deploy; notes: string[] } {
  const oldTemplates = next.isApp && !old.isApp ? inPlaceIn(next, old) : old.templates;
  const idOf = identifier([...oldTemplates, ...next.templates], next.isApp);
  const [from, to] = [oldTemplates, next.templates].map((templates) => withIds(templates, idOf));
  const read = (templates: readonly Template[], { parameters }: Version): Resource[] =>
    readWithConsumers(templates, { parameters, assume: ({ kind }) => kind === 'default' });

  const kept = new Set(to.map(pathOf));
  const left = from.filter((template) => isLeftBehind(template, kept));
  const leftIds = new Set(left.map(pathOf));
  const before = read(from, old).map((each) =>
    leftIds.has(each.stack) ? { ...each, retainedOn: ['delete' as const] } : each,
  );
  const deploy = templateDeploy(before, read(to, next));

  // The old version of a nested template is not at hand if both parents lead to one file.
  const oldFiles = new Set(from.filter(({ parent }) => parent).map(({ file }) => file));
  const unseen = old.path === next.path ? [] : to.filter(({ parent, file }) => parent && oldFiles.has(file));
  return {
    deploy: { ...deploy, unsure: [...deploy.unsure, ...unseen.map(asOpaque)] },
    notes: [
      ...left
        .filter(({ parent }) => !parent)
        .map(
          ({ stackName }) => `${stackName} is no longer in the app. A deploy leaves it as it is, until you delete it`,
        ),
      ...unseen.map(
        ({ file }) => `only the new version of the nested template ${file} was given, so its changes are not seen`,
      ),
    ],
  };
}

/** The app as it is deployed: one of its stacks has the old template, and the others are taken to be up to date. */
function inPlaceIn(app: Version, { path, templates: [deployed] }: Version): Template[] {
  const idsIn = ({ body }: Template): string[] =>
    Object.keys(fieldsOf(body.Resources)).filter((id) => id !== 'CDKMetadata');
  const wanted = new Set(idsIn(deployed));
  const stacks = app.templates.filter(({ parent }) => !parent);
  const shared = stacks.map((stack) => idsIn(stack).filter((id) => wanted.has(id)).length);
  const best = stacks.filter((_, index) => shared[index] === Math.max(1, ...shared));
  if (best.length !== 1) {
    refuse(
      'ambiguous-network',
      best.length === 0
        ? `${path} has no logical ID in common with a stack of ${app.path}`
        : `${path} could be the template of ${listOf(best.map(({ stackName }) => stackName))}`,
      `give that stack's own template as the new one, such as ${(best[0] ?? stacks[0])?.file ?? 'cdk.out/STACK.template.json'}`,
    );
  }
  return rebuilt(app.templates, (each) =>
    each === best[0] ? { ...each, file: deployed.file, body: deployed.body } : each,
  );
}

/** A stack is known by its name, and by its account and region if both versions state them. */
function identifier(all: readonly Template[], isApp: boolean): (template: Template) => string {
  const places = groupBy(all, ({ stackName }) => stackName);
  return ({ stackName, environment = '' }) => {
    const environments = distinct(places.get(stackName)!.map((each) => each.environment ?? ''));
    const isShared = environments.length > 1 && !environments.some((each) => each.includes('unknown-'));
    return isApp
      ? `${stackName}${isShared ? ` (${environment.slice('aws://'.length).replace('/', ' ')})` : ''}`
      : 'the stack';
  };
}

function withIds(templates: readonly Template[], idOf: (template: Template) => string): Template[] {
  return rebuilt(templates, (each) => (each.parent ? each : { ...each, id: idOf(each) }));
}

/** Edits each template, and points its nested stacks at the result. */
function rebuilt(templates: readonly Template[], edit: (template: Template) => Template): Template[] {
  const edited = new Map<Template, Template>();
  for (const template of templates) {
    const { parent } = template;
    const home = parent && edited.get(parent.template);
    if (parent && !(parent.logicalId in fieldsOf(home?.body.Resources))) continue;
    edited.set(template, { ...edit(template), parent: parent && { ...parent, template: home! } });
  }
  return [...edited.values()];
}

/** The `stack` of its resources. */
function pathOf({ id, parent }: Template): string {
  return parent ? `${pathOf(parent.template)}/${parent.logicalId}` : id!;
}

/** A deploy does not delete a stack that has left the app, nor a nested stack that is retained. */
function isLeftBehind(template: Template, kept: ReadonlySet<string>): boolean {
  const { parent } = template;
  if (kept.has(pathOf(template))) return false;
  if (!parent) return true;
  const { DeletionPolicy: policy } = fieldsOf(fieldsOf(parent.template.body.Resources)[parent.logicalId]);
  return retains(policy) || isLeftBehind(parent.template, kept);
}

function asOpaque(nested: Template): Resource {
  const { template, logicalId } = nested.parent!;
  const at = { file: template.file, resource: logicalId };
  return { type: OPAQUE, at, address: pathOf(nested), stack: pathOf(template), props: new Value(UNKNOWN) };
}
