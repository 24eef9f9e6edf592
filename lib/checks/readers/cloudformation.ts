// CloudFormation templates, with the functions that can be worked out before a deploy.
import { addressesIn, Cidr } from '../../core/cidr';
import { fieldsOf, isRecord } from '../../core/source';
import { letteredZone, nthZone } from '../zones';
import { OPAQUE, type Resource, Unknown, UNKNOWN, Value } from './resources';

/** A dynamic reference, or what the CDK writes while a look-up is pending. */
const NOT_LITERAL = /\{\{resolve:|^dummy-value-for-|^1\.2\.3\.4\/5$/;
const REGION = new Unknown('Ref "AWS::Region"');
const MOST_ZONES = 8;
const DEPTH_LIMIT = 64;
const TEXT_LIMIT = 4096;

export interface Template {
  readonly file: string;
  readonly body: Record<string, unknown>;
  readonly stackName?: string;
  /** Stacks of one environment see each other's exports. */
  readonly environment?: string;
  /** Logical ID → the path of its construct, for a template that does not record that itself. */
  readonly constructPaths?: ReadonlyMap<string, string>;
  /** The value of a parameter, where one is to be taken for known. Conditions are worked out only with this. */
  readonly parameterValue?: (name: string, definition: Record<string, unknown>) => string | undefined;
  /** For a nested stack: the template that deploys it, and its logical ID there. */
  readonly parent?: { readonly file: string; readonly logicalId: string };
}

export function isRelevant(type: string): boolean {
  return /^AWS::(EC2|ElasticLoadBalancing(V2)?|AutoScaling|EKS|ECS)::|^Custom::(AWSCDK-EKS|VpcRestrictDefaultSG)|::(DBSubnetGroup|MODULE)$/.test(
    type,
  );
}

export function isTemplate(document: unknown): document is Template['body'] {
  const { Resources: resources, AWSTemplateFormatVersion: version } = fieldsOf(document);
  return version !== undefined || Object.values(fieldsOf(resources)).some((resource) => 'Type' in fieldsOf(resource));
}

export function readTemplates(templates: readonly Template[]): Resource[] {
  const outputs = new Map<string, () => unknown>();
  const stacks: Stack[] = [];
  for (const template of templates) stacks.push(new Stack(template, outputs, stacks));
  return stacks.flatMap((stack) => stack.resources());
}

class Stack {
  private readonly attributes = new Map<string, unknown>();
  private depth = 0;

  constructor(
    private readonly template: Template,
    /** The outputs of every stack, by environment and then by export name, or by stack name and output ID. */
    private readonly outputs: Map<string, () => unknown>,
    private readonly stacks: readonly Stack[],
  ) {
    for (const [id, output] of Object.entries(this.section('Outputs'))) {
      const { Value: value, Export: exported, Condition: condition } = fieldsOf(output);
      for (const name of [fieldsOf(exported).Name, `${template.stackName} ${id}`].filter(
        (each) => typeof each === 'string',
      )) {
        const key = `${template.environment} ${name}`;
        outputs.set(key, outputs.has(key) || condition ? () => UNKNOWN : () => this.evaluate(value));
      }
    }
  }

  public resources(): Resource[] {
    const { file: stack } = this.template;
    return Object.entries(this.section('Resources')).flatMap(([id, definition]) => {
      const { Type: type, Properties: props, Condition: condition, Metadata: metadata } = fieldsOf(definition);
      // Only templates from a cdk.out folder have an environment. There the nested template is read as a file of its own.
      const nested = type === 'AWS::CloudFormation::Stack' && !this.template.environment;
      const opaque = nested || id.startsWith('Fn::') || String(type).endsWith('::MODULE');
      if (!opaque && !isRelevant(String(type))) return [];
      const exists = condition === undefined || this.condition(condition);
      if (exists === false) return [];
      const path = this.template.constructPaths?.get(id) ?? fieldsOf(metadata)['aws:cdk:path'];
      return {
        type: opaque ? OPAQUE : String(type),
        at: { file: stack, resource: id, ...(typeof path === 'string' && { construct: path }) },
        address: `${stack} ${id}`,
        stack,
        props: new Value(exists ? this.evaluate(props) : UNKNOWN),
      };
    });
  }

  private section(name: string): Record<string, unknown> {
    return fieldsOf(this.template.body[name]);
  }

  private evaluate(value: unknown): unknown {
    if (typeof value === 'string') return NOT_LITERAL.test(value) ? new Unknown(value) : value;
    if (typeof value !== 'object' || value === null) return value;
    // References can go in circles.
    if (this.depth > DEPTH_LIMIT) return UNKNOWN;
    this.depth++;
    const result = Array.isArray(value) ? value.map((entry) => this.evaluate(entry)) : this.evaluateObject(value);
    this.depth--;
    return result;
  }

  private evaluateObject(value: object): unknown {
    const entries = Object.entries(value);
    const call = entries.find(([key]) => /^(Ref$|Fn::|!)/.test(key) || (key === 'Condition' && entries.length === 1));
    if (!call) return Object.fromEntries(entries.map(([key, field]) => [key, this.evaluate(field)]));
    const [name, argument] = [call[0].replace(/^(Fn::|!)/, ''), this.evaluate(call[1])];
    if (name === 'Ref' && argument === 'AWS::NoValue') return undefined;
    const chosen = name === 'If' && Array.isArray(argument) ? this.condition(argument[0]) : undefined;
    if (chosen !== undefined) return (argument as unknown[])[chosen ? 1 : 2];
    return this.call(name, argument) ?? new Unknown(`${name} ${JSON.stringify(call[1])}`);
  }

  /** Undefined if the result cannot be worked out. */
  private call(name: string, argument: unknown): unknown {
    const [first, second, third] = Array.isArray(argument) ? argument : [argument];
    const output = (key: unknown): unknown => this.outputs.get(`${this.template.environment} ${key}`)?.();
    switch (name) {
      case 'Ref':
        return this.refer(first);
      case 'GetAtt':
        return this.refer(
          ...((second === undefined ? String(first).split('.') : [first, second]) as [unknown, unknown]),
        );
      case 'ImportValue':
        return output(first);
      case 'GetStackOutput': {
        const { StackName: stack, OutputName: id, Region: region, RoleArn: role } = fieldsOf(first);
        const elsewhere = role || (isText(region) && !this.template.environment?.endsWith(`/${region}`));
        return elsewhere ? undefined : output(`${stack} ${id}`);
      }
      case 'GetAZs':
        return new Zones();
      case 'Select':
        if (!/^\d+$/.test(first)) return undefined;
        if (second instanceof Zones) return Number(first) < MOST_ZONES ? nthZone(Number(first)) : undefined;
        return Array.isArray(second) ? second[first] : undefined;
      case 'Split':
        return isText(first) && isText(second) ? String(second).split(String(first)) : undefined;
      case 'Join':
        if (first === '' && second?.length === 2 && second[0]?.key === REGION.key) return letteredZone(second[1]);
        return Array.isArray(second) && [first, ...second].every(isText) ? short(second.join(first)) : undefined;
      case 'Sub':
        return typeof first === 'string' ? this.substitute(first, fieldsOf(second)) : undefined;
      case 'FindInMap':
        return [first, second, third].reduce(
          (map, key) => (isText(key) ? fieldsOf(map)[key] : undefined),
          this.section('Mappings'),
        );
      case 'Condition':
        return this.condition(first);
      case 'Equals':
        return [first, second].every((each) => typeof each !== 'object') ? String(first) === String(second) : undefined;
      case 'Not':
        return typeof first === 'boolean' ? !first : undefined;
      case 'And':
      case 'Or':
        return combined([argument].flat(), name === 'Or');
      case 'Cidr':
        return slices(Cidr.tryParse(first), Number(second), 32 - Number(third));
      default:
        return undefined;
    }
  }

  /** Undefined if it cannot be worked out. */
  private condition(name: unknown): boolean | undefined {
    const value =
      this.template.parameterValue && isText(name) ? this.evaluate(this.section('Conditions')[name]) : undefined;
    return typeof value === 'boolean' ? value : undefined;
  }

  private refer(id: unknown, attribute?: unknown): unknown {
    const resource = fieldsOf(this.section('Resources')[String(id)]);
    if (!isText(id)) return undefined;
    if (resource.Type === undefined) return this.parameter(id);
    if (String(attribute).startsWith('Outputs.'))
      return this.nestedOutput(id, String(attribute).slice('Outputs.'.length));
    const address = `${this.template.file} ${id}`;
    if (
      attribute === undefined ||
      /^(Id|Arn|(Subnet|Instance|TargetGroup|LoadBalancer|Allocation|RouteTable|(Nat|Internet)Gateway)(Id|Arn))$/.test(
        String(attribute),
      )
    ) {
      return new Unknown(address, address);
    }
    if (attribute === 'VpcId' && resource.Type === 'AWS::EC2::VPC') return new Unknown(address, address);
    const key = `${id}.${attribute}`;
    if (!this.attributes.has(key)) {
      this.attributes.set(key, undefined);
      const stated =
        isRecord(resource.Properties) && /^(CidrBlock|AvailabilityZone(Id)?|VpcId)$/.test(String(attribute));
      if (stated) this.attributes.set(key, this.evaluate(fieldsOf(resource.Properties)[String(attribute)]));
    }
    return this.attributes.get(key);
  }

  private parameter(name: string | number): unknown {
    const definition = fieldsOf(this.section('Parameters')[name]);
    const value = this.passedByParent(name) ?? this.template.parameterValue?.(String(name), definition);
    const isList = typeof value === 'string' && /^(CommaDelimitedList|List<)/.test(String(definition.Type));
    return isList ? value.split(',').map((entry) => entry.trim()) : value;
  }

  private passedByParent(name: string | number): unknown {
    const { parent } = this.template;
    const owner = parent && this.stacks.find(({ template }) => template.file === parent.file);
    if (!owner) return undefined;
    const { Properties: properties } = fieldsOf(owner.section('Resources')[parent.logicalId]);
    return owner.evaluate(fieldsOf(fieldsOf(properties).Parameters)[name]);
  }

  private nestedOutput(logicalId: string | number, name: string): unknown {
    const nested = this.stacks.find(
      ({ template: { parent } }) => parent?.file === this.template.file && parent.logicalId === logicalId,
    );
    return nested?.evaluate(fieldsOf(nested.section('Outputs')[name]).Value);
  }

  private substitute(text: string, variables: Record<string, unknown>): unknown {
    const parts = text.split(/\$\{([^!}][^}]*)\}/).map((part, index) => {
      if (index % 2 === 0) return part;
      return Object.hasOwn(variables, part) ? variables[part] : this.refer(...(part.split('.') as [string, string]));
    });
    if (text.startsWith('${AWS::Region}') && !isText(parts[1]))
      return letteredZone(text.slice('${AWS::Region}'.length));
    if (parts.length === 3 && parts[0] === '' && parts[2] === '') return parts[1];
    return parts.every(isText) ? short(parts.join('')) : undefined;
  }
}

/** The result of `Fn::GetAZs`. Its entries are unknown, but two different positions in it are two different zones. */
class Zones extends Unknown {}

/** One `decisive` operand settles the result: true for `Or`, and false for `And`. */
function combined(operands: readonly unknown[], decisive: boolean): boolean | undefined {
  if (operands.includes(decisive)) return decisive;
  return operands.every((operand) => operand === !decisive) ? !decisive : undefined;
}

function isText(value: unknown): value is string | number {
  return typeof value === 'string' || typeof value === 'number';
}

function short(text: string): string | undefined {
  return text.length <= TEXT_LIMIT ? text : undefined;
}

function slices(range: Cidr | undefined, count: number, prefix: number): string[] | undefined {
  const fits =
    range && Number.isInteger(prefix) && prefix <= 32 && count <= 256 && count * addressesIn(prefix) <= range.size;
  if (!fits) return undefined;
  return Array.from({ length: count }, (_, index) =>
    String(new Cidr(range.start + index * addressesIn(prefix), prefix)),
  );
}
