// One CloudFormation template, both as it is written and with its values worked out.
import type { Assumption } from '../checks/assumptions';
import { readTemplates } from '../checks/readers/cloudformation';
import type { Template } from '../checks/readers/template';
import { distinct, filterRecord, mapRecord } from '../core/collections';
import { refuse } from '../core/findings';
import { checkChoice, listOf, quote } from '../core/input';
import { fieldsOf, isRecord } from '../core/source';
import type { Resource } from '../resources/resource';
import { Resources } from '../resources/resources';
import { type AdoptOptions, cannotAdopt } from './adoption';

type Fields = Record<string, unknown>;

const OF_NETWORK = /::EC2::(VPC|Subnet|Route|Nat|EIP|Internet)/;
/** The properties that the props are made from. */
const NEEDED = ['CidrBlock', 'AvailabilityZone', 'AvailabilityZoneId', 'MapPublicIpOnLaunch'];

export class TemplateSource {
  public readonly resources: Resources;
  public readonly region?: string;
  /** The parameters that were taken at their defaults, with those. */
  public readonly defaults = new Map<string, string>();
  private readonly body: Fields;
  /** The logical ID and the property of each value that `--deployed` gives. */
  private readonly picked: readonly string[][];
  /** The parameters that have no value. */
  private readonly unset: readonly string[];

  constructor(
    public readonly template: Template,
    { parameters = {}, deployed = {}, region }: AdoptOptions,
  ) {
    this.body = longForm(template.body) as Fields;
    this.region = region ?? /\/([a-z]+(-[a-z]+)+-\d+)$/.exec(template.environment ?? '')?.[1];
    const given = new Map<string, string | undefined>([['AWS::Region', this.region], ...Object.entries(parameters)]);
    const assume = ({ kind, name }: Assumption): boolean => {
      if (kind === 'default') this.defaults.set(name, String(this.section('Parameters')[name].Default));
      return kind === 'default';
    };
    this.picked = Object.keys(deployed).map((name) => name.split('.'));
    const body = asDeployed(this.body, deployed);
    this.resources = new Resources(readTemplates([{ ...template, body }], { parameters: given, assume }));
    this.unset = Object.keys(this.section('Parameters')).filter(
      (name) => !given.has(name) && fieldsOf(fieldsOf(body.Parameters)[name]).Default === undefined,
    );
  }

  /** Refuses a template that does not show what is deployed, with what would. */
  public checkComplete(): void {
    const { file } = this.template;
    if (this.body.Transform !== undefined)
      refuse(
        'cannot-adopt',
        `${file} has the Transform ${quote(this.body.Transform)}, which can add or change any resource`,
        'adopt what it was turned into: aws cloudformation get-template --stack-name STACK --template-stage Processed --query TemplateBody',
      );
    for (const [id, property] of this.picked) {
      const resource = this.resources.all.find(({ at }) => at.resource === id);
      if (!resource || !property || this.propertiesOf(resource)[property] !== undefined)
        refuse(
          'invalid-value',
          `--deployed ${quote([id, property].join('.'))} must name a property that a resource of the network leaves out`,
          'give one such as Vpc.CidrBlock, or remove it',
        );
    }
    for (const resource of this.resources.all.filter(({ type }) => OF_NETWORK.test(type))) {
      const { Condition: condition, Properties: properties } = this.definitionOf(resource);
      const undecided = resource.props.unknown
        ? { Condition: condition }
        : filterRecord(
            fieldsOf(properties),
            (_, name) => NEEDED.includes(name) && resource.props.get(name).text() === undefined,
          );
      const missing = distinct(this.parametersIn(undecided)).filter((name) => this.unset.includes(name));
      if (missing.length > 0)
        cannotAdopt(
          resource,
          `has a ${listOf(Object.keys(undecided))} with no value, from the parameter ${listOf(missing)}`,
          `give what is deployed with ${missing.map((name) => `--parameter ${name}=VALUE`).join(' ')}`,
        );
    }
  }

  /** The properties that the template leaves to AWS, and must go on leaving out. */
  public pickedOf({ at }: Resource): string[] {
    return this.picked.flatMap(([id, property]) => (id === at.resource ? property : []));
  }

  /** The names that a value refers to, also through conditions. */
  private parametersIn(value: unknown): string[] {
    const values = new Set([value]);
    for (const each of values)
      for (const [, name] of JSON.stringify(each).matchAll(/"(?:Condition":|Fn::If":\[)"(\w+)"/g))
        values.add(this.section('Conditions')[name] ?? {});
    return [...values].flatMap(namesIn);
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

/** With the values that AWS picked written in. A parameter from Systems Manager is given by its value, so its default is of no use. */
function asDeployed(body: Fields, deployed: Readonly<Record<string, string>>): Fields {
  const Parameters = mapRecord(fieldsOf(body.Parameters), (parameter) => {
    const [, Type] = /^AWS::SSM::Parameter::Value<(.*)>$/.exec(String(fieldsOf(parameter).Type)) ?? [];
    return Type ? { Type } : parameter;
  });
  const resources = mapRecord(fieldsOf(body.Resources), (resource, id) => {
    const own = Object.entries(deployed).flatMap(([name, value]) =>
      name.startsWith(`${id}.`) ? [[name.slice(id.length + 1), value]] : [],
    );
    const { Properties: properties, ...rest } = fieldsOf(resource);
    return own.length > 0 ? { ...rest, Properties: { ...fieldsOf(properties), ...Object.fromEntries(own) } } : resource;
  });
  return { ...body, Parameters, Resources: resources };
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
