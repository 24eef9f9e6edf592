// One CloudFormation template, both as it is written and with its values worked out.
import type { Assumption } from '../checks/assumptions';
import { readTemplates } from '../checks/readers/cloudformation';
import type { Template } from '../checks/readers/template';
import { checkChoice } from '../core/input';
import { fieldsOf, isRecord } from '../core/source';
import type { Resource } from '../resources/resource';
import { Resources } from '../resources/resources';
import type { AdoptOptions } from './adoption';

type Fields = Record<string, unknown>;

export class TemplateSource {
  public readonly resources: Resources;
  public readonly region?: string;
  /** The parameters that were taken at their defaults, with those. */
  public readonly defaults = new Map<string, string>();
  private readonly body: Fields;

  constructor(
    public readonly template: Template,
    { parameters = {}, region }: AdoptOptions,
  ) {
    this.body = longForm(template.body) as Fields;
    this.region = region ?? /\/([a-z]+(-[a-z]+)+-\d+)$/.exec(template.environment ?? '')?.[1];
    const given = new Map<string, string | undefined>([['AWS::Region', this.region], ...Object.entries(parameters)]);
    const assume = ({ kind, name }: Assumption): boolean => {
      if (kind === 'default') this.defaults.set(name, String(this.section('Parameters')[name].Default));
      return kind === 'default';
    };
    this.resources = new Resources(readTemplates([{ ...template, body: this.body }], { parameters: given, assume }));
  }

  public checkParameters(names: readonly string[]): void {
    for (const name of names) checkChoice(['--parameter'], name, Object.keys(this.section('Parameters')));
  }

  public section(name: string): Record<string, Fields> {
    return fieldsOf(this.body[name]) as Record<string, Fields>;
  }

  /** As it is written. */
  public definitionOf({ at }: Resource): Fields {
    return this.section('Resources')[at.resource];
  }

  public propertiesOf(resource: Resource): Fields {
    return fieldsOf(this.definitionOf(resource).Properties);
  }

  /** Whether a value needs a parameter, a mapping or a condition, which the new stack may not have. */
  public needsInputs(value: unknown): boolean {
    return (
      /"Fn::(FindInMap|If)"/.test(JSON.stringify(value ?? null)) ||
      namesIn(value).some((name) => name in this.section('Parameters'))
    );
  }
}

/** The resources and parameters that a value refers to. */
export function namesIn(value: unknown): string[] {
  if (!isRecord(value)) return Array.isArray(value) ? value.flatMap(namesIn) : [];
  const [text] = [value['Fn::Sub']].flat();
  const substituted = typeof text === 'string' ? [...text.matchAll(/\$\{([\w:]+)/g)].map(([, name]) => name) : [];
  const direct = [value.Ref, [value['Fn::GetAtt']].flat()[0]].filter((name) => typeof name === 'string');
  return [...direct, ...substituted, ...Object.values(value).flatMap(namesIn)].filter(
    (name) => !name.startsWith('AWS::'),
  );
}

/** With YAML's short tags, such as `!Ref`, as JSON has them. */
function longForm(value: unknown): unknown {
  if (!isRecord(value)) return Array.isArray(value) ? value.map(longForm) : value;
  return Object.fromEntries(
    Object.entries(value).map(([key, field]) => {
      const name = key.replace(/^!(?=Ref$|Condition$)/, '').replace(/^!/, 'Fn::');
      return [name, name === 'Fn::GetAtt' && typeof field === 'string' ? field.split(/\.(.*)/, 2) : longForm(field)];
    }),
  );
}
