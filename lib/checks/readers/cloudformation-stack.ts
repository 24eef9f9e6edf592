// Works out the values of a CloudFormation template that can be known before a deploy.
import { groupBy } from '../../core/collections';
import { fieldsOf, isRecord } from '../../core/source';
import type { Condition } from '../../resources/resource';
import { Call, Unknown, UNKNOWN } from '../../resources/value';
import { letteredZone } from '../../resources/zones';
import type { Reading } from '../assumptions';
import { FUNCTIONS, isText, joined, split, Zones } from './cloudformation-functions';
import type { Template } from './template';
import { valuesOfInterest } from './template-references';

/** A dynamic reference, or what the CDK writes while a look-up is pending. */
const NOT_LITERAL = /\{\{resolve:|^dummy-value-for-|^1\.2\.3\.4\/5$/;
/** The attributes that stand for their resource, and those that repeat one of its properties. */
const IDENTIFIES =
  /^(Id|Arn|(Subnet|Instance|TargetGroup|LoadBalancer|Allocation|RouteTable|Group|(Nat|Internet|VPN)Gateway)(Id|Arn))$/;
const STATED = /^(CidrBlock|AvailabilityZone(Id)?|VpcId)$/;
const FUNCTION = /^(Ref$|Fn::|!)/;
const DEPTH_LIMIT = 64;

/** A nested stack must come after its parent. */
export function stacksOf(templates: readonly Template[], reading: Reading): Stack[] {
  const deployment = new Deployment(reading);
  for (const template of templates) deployment.stacks.set(template, new Stack(template, deployment));
  return [...deployment.stacks.values()];
}

/** What the stacks that are read together share. */
class Deployment {
  public readonly stacks = new Map<Template | undefined, Stack>();
  /** The parameters that the condition which is being worked out has read. */
  public inputs = new Set<string>();
  public depth = 0;
  private outputs?: Map<string, { value(): unknown }[]>;

  constructor(public readonly reading: Reading) {}

  /** `name` is that of an export, or a stack's name and an output's ID. */
  public output(environment: string | undefined, name: unknown): unknown {
    if (!this.outputs) {
      // Set first, since the name of an export may itself be imported.
      this.outputs = new Map();
      const all = [...this.stacks.values()].flatMap((stack) => stack.outputs());
      this.outputs = groupBy(all, ({ key }) => key);
    }
    const found = isText(name) ? this.outputs.get(`${environment} ${name}`) : undefined;
    return found?.length === 1 ? found[0].value() : undefined;
  }
}

export class Stack {
  private readonly parent?: Stack;
  public readonly nested = new Map<string, Stack>();
  /** The logical IDs that lead to a nested stack. One file can be deployed as several. */
  public readonly path?: string;
  public readonly id: string;
  private readonly remembered = new Map<string, { value?: unknown; inputs: string[] }>();

  constructor(
    public readonly template: Template,
    private readonly deployment: Deployment,
  ) {
    const { parent, file } = template;
    this.parent = deployment.stacks.get(parent?.template);
    this.parent?.nested.set(parent!.logicalId, this);
    this.path = this.parent && [this.parent.path ?? [], parent!.logicalId].flat().join('/');
    this.id = this.parent ? `${this.parent.id}/${parent!.logicalId}` : (template.id ?? file);
  }

  public outputs(): { key: string; value(): unknown }[] {
    const { environment, stackName } = this.template;
    return Object.entries(this.section('Outputs')).flatMap(([id, output]) =>
      [this.evaluate(fieldsOf(fieldsOf(output).Export).Name), `${stackName} ${id}`]
        .filter(isText)
        .map((name) => ({ key: `${environment} ${name}`, value: () => this.output(id) })),
    );
  }

  public section(name: string): Record<string, unknown> {
    return fieldsOf(this.template.body[name]);
  }

  public definition(id: string): Record<string, unknown> {
    return fieldsOf(this.section('Resources')[id]);
  }

  /** A resource's own condition, after those of the nested stacks around it. */
  public conditionsOf(id: string): (Condition & { holds?: boolean })[] {
    const around = this.parent?.conditionsOf(this.template.parent!.logicalId) ?? [];
    const name = this.definition(id).Condition;
    if (name === undefined) return around;
    const holds = this.condition(name);
    const { inputs = [] } = this.remembered.get(`condition ${name}`) ?? {};
    const own = `${this.id} parameter `;
    const switches: Condition['switches'] = () =>
      inputs
        .flatMap((key) => (key.startsWith(own) ? key.slice(own.length) : []))
        .flatMap((input) => valuesOfInterest(this.template.body, input).map((value) => [input, value] as const));
    const key = `${this.id} condition ${name}`;
    return [...around, { kind: 'condition', key, name: String(name), inputs, holds, switches }];
  }

  /** Works a value out once. One that refers to itself is undefined. */
  private remember(key: string, workOut: () => unknown): unknown {
    const { deployment, remembered } = this;
    if (!remembered.has(key)) {
      remembered.set(key, { inputs: [] });
      const outer = deployment.inputs;
      deployment.inputs = new Set();
      remembered.set(key, { value: workOut(), inputs: [...deployment.inputs] });
      deployment.inputs = outer;
    }
    const { value, inputs } = remembered.get(key)!;
    inputs.forEach((input) => deployment.inputs.add(input));
    return value;
  }

  public evaluate(value: unknown): unknown {
    if (typeof value === 'string') return NOT_LITERAL.test(value) ? new Unknown(value) : value;
    if (typeof value !== 'object' || value === null) return value;
    const { deployment } = this;
    if (deployment.depth > DEPTH_LIMIT) return UNKNOWN;
    deployment.depth++;
    const result = Array.isArray(value) ? value.map((entry) => this.evaluate(entry)) : this.evaluateObject(value);
    deployment.depth--;
    return result;
  }

  private evaluateObject(value: object): unknown {
    const entries = Object.entries(value);
    const call = entries.find(([key]) => FUNCTION.test(key) || (key === 'Condition' && entries.length === 1));
    if (!call) return Object.fromEntries(entries.map(([key, field]) => [key, this.evaluate(field)]));
    const [name, argument] = [call[0].replace(/^(Fn::|!)/, ''), call[1]];
    if (name === 'Ref' && argument === 'AWS::NoValue') return undefined;
    const chosen = name === 'If' && Array.isArray(argument) ? this.condition(argument[0]) : undefined;
    if (chosen !== undefined) return this.evaluate((argument as unknown[])[chosen ? 1 : 2]);
    const operands = [this.evaluate(argument)].flat();
    const inputs = (): unknown => this.inputsOf(name, operands);
    return this.call(name, operands) ?? new Call(name, inputs, `${name} ${JSON.stringify(argument)}`);
  }

  /** All that the result of a function depends on. */
  private inputsOf(name: string, operands: readonly unknown[]): unknown {
    const [first, second] = operands;
    switch (name) {
      case 'Ref':
        return [
          first,
          this.section('Parameters')[String(first)],
          this.deployment.reading.parameters?.get(String(first)),
        ];
      case 'GetAtt': {
        const [id, attribute] = second === undefined ? String(first).split(/\.(.*)/s) : operands;
        return [this.refer(id), attribute];
      }
      case 'Sub':
        return typeof first === 'string' ? this.piecesOf(first, fieldsOf(second)) : operands;
      case 'FindInMap':
        return [operands, isText(first) ? this.section('Mappings')[first] : this.section('Mappings')];
      case 'If':
      case 'Condition':
        return [this.statedCondition(first), operands.slice(1)];
      default:
        return operands;
    }
  }

  public statedCondition(name: unknown): unknown {
    return this.remember(`stated ${name}`, () => this.evaluate(this.section('Conditions')[String(name)]));
  }

  /** Undefined if the result cannot be worked out. */
  private call(name: string, operands: readonly unknown[]): unknown {
    const [first, second, third] = operands;
    const { environment } = this.template;
    switch (name) {
      case 'Ref':
        return this.refer(first);
      case 'GetAtt':
        return second === undefined ? this.referByText(String(first)) : this.refer(first, second);
      case 'ImportValue':
        return this.deployment.output(environment, first);
      case 'GetStackOutput': {
        const { StackName: stack, OutputName: id, Region: region, RoleArn: role } = fieldsOf(first);
        const elsewhere = role || (isText(region) && !environment?.endsWith(`/${region}`));
        return elsewhere ? undefined : this.deployment.output(environment, `${stack} ${id}`);
      }
      case 'Sub':
        return typeof first === 'string' ? this.substitute(first, fieldsOf(second)) : undefined;
      case 'FindInMap':
        return [first, second, third].reduce(
          (map, key) => (isText(key) ? fieldsOf(map)[key] : undefined),
          this.section('Mappings'),
        );
      case 'Condition':
        return this.condition(first);
      default:
        return Object.hasOwn(FUNCTIONS, name) ? FUNCTIONS[name](operands) : undefined;
    }
  }

  /** Undefined if it cannot be worked out. */
  public condition(name: unknown): boolean | undefined {
    const value = this.remember(`condition ${name}`, () => {
      const stated = this.statedCondition(name);
      const assumption = { kind: 'condition', key: `${this.id} condition ${name}`, name: String(name) } as const;
      return typeof stated === 'boolean' ? stated : this.deployment.reading.assume(assumption) || undefined;
    });
    return value as boolean | undefined;
  }

  /** `Vpc`, `Vpc.CidrBlock` or `Inner.Outputs.Name`. */
  private referByText(text: string): unknown {
    const [id, attribute] = text.split(/\.(.*)/s);
    return this.refer(id, attribute);
  }

  private refer(id: unknown, attribute?: unknown): unknown {
    if (!isText(id)) return undefined;
    const { Type: type, Properties: properties } = this.definition(String(id));
    if (type === undefined) return this.remember(`parameter ${id}`, () => this.parameter(String(id)));
    const name = String(attribute);
    if (name.startsWith('Outputs.')) return this.nested.get(String(id))?.output(name.slice('Outputs.'.length));
    if (attribute === undefined || IDENTIFIES.test(name) || (name === 'VpcId' && type === 'AWS::EC2::VPC'))
      return new Unknown(`${this.id} ${id}`, `${this.id} ${id}`);
    if (!isRecord(properties) || !STATED.test(name)) return undefined;
    return this.remember(`attribute ${id}.${name}`, () => this.evaluate(properties[name]));
  }

  public output(id: string): unknown {
    const { Value: value, Condition: condition } = fieldsOf(this.section('Outputs')[id]);
    return this.remember(`output ${id}`, () =>
      condition === undefined || this.condition(condition) ? this.evaluate(value) : undefined,
    );
  }

  private parameter(name: string): unknown {
    const { Type: type, Default: written } = fieldsOf(this.section('Parameters')[name]);
    const fallback = Array.isArray(written) ? written.join() : (written ?? undefined);
    // What is given for a parameter from Systems Manager is only the name of its value.
    const isStored = String(type).startsWith('AWS::SSM');
    const value = this.given(name, typeof fallback === 'object' || isStored ? undefined : fallback);
    if (isStored) return undefined;
    if (!/^(CommaDelimitedList|List<)/.test(String(type)))
      return value === undefined || typeof value === 'object' ? value : this.evaluate(String(value));
    const entries = split(value, ',')?.map((entry) => (isText(entry) ? String(entry).trim() : entry));
    return entries ?? (String(type).includes('AvailabilityZone') ? new Zones(name) : undefined);
  }

  /** What the parent passes, or the user gives, or else `fallback` if it may be assumed. */
  private given(name: string, fallback: unknown): unknown {
    const { parent, deployment } = this;
    const { parameters } = deployment.reading;
    const isPseudo = name.startsWith('AWS::');
    if (parent && !isPseudo) {
      const passed = fieldsOf(parent.definition(this.template.parent!.logicalId).Properties).Parameters;
      if (Object.keys(fieldsOf(passed)).some((key) => FUNCTION.test(key))) return undefined;
      // Nobody else can set the parameter of a nested stack, so its default is certain.
      return parent.evaluate(fieldsOf(passed)[name]) ?? fallback;
    }
    if (parameters?.has(name)) return parameters.get(name);
    const key = isPseudo ? name : `${this.id} parameter ${name}`;
    deployment.inputs.add(key);
    return fallback !== undefined && deployment.reading.assume({ kind: 'default', key, name }) ? fallback : undefined;
  }

  /** The text of a `Fn::Sub`, with the value of a variable at each odd index. */
  private piecesOf(text: string, variables: Record<string, unknown>): unknown[] {
    return text.split(/\$\{([^!}][^}]*)\}/).map((part, index) => {
      if (index % 2 === 0) return part;
      if (Object.hasOwn(variables, part)) return variables[part];
      const name = part.includes('.') ? 'GetAtt' : 'Ref';
      return this.referByText(part) ?? new Call(name, () => this.inputsOf(name, [part]), `${name} "${part}"`);
    });
  }

  private substitute(text: string, variables: Record<string, unknown>): unknown {
    const parts = this.piecesOf(text, variables);
    if (text.startsWith('${AWS::Region}') && !isText(parts[1]))
      return letteredZone(text.slice('${AWS::Region}'.length));
    if (parts.length === 3 && parts[0] === '' && parts[2] === '') return parts[1];
    if (/^\$\{[^}]+\}(,\$\{[^}]+\})+$/.test(text))
      return FUNCTIONS.Join([',', parts.filter((_, index) => index % 2 === 1)]);
    return parts.every(isText) ? joined(parts) : undefined;
  }
}
