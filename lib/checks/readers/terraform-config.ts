// Terraform configuration in JSON, as in cdk.tf.json.
import { fieldsOf, isRecord } from '../../core/source';
import { OPAQUE, type Resource } from '../../resources/resource';
import { Call, EXPRESSION, UNKNOWN, Unknown, Value } from '../../resources/value';
import { nthZone } from '../../resources/zones';
import { AS_WRITTEN, type Reading } from '../assumptions';

const DEPTH_LIMIT = 64;
const REFERENCE = /^\$\{([\w-]+\.[\w-]+)(?:\[0\])?(?:\.(\w+))?\}$/;
const OTHER_STACK = /^\$\{data\.terraform_remote_state\.cross-stack-reference-input-([\w-]+)\.outputs\.([\w-]+)\}$/;
const NTH_ZONE = /^\$\{(?:element\()?data\.aws_availability_zones\.[\w-]+\.names(?:\[(\d)\]|, ?([01])\))\}$/;
/** A name within an expression, such as `aws_vpc.main.ipv6_cidr_block`. */
const NAME = /(?<![\w.-])([a-z][\w-]*\.[\w-]+(?:\[0\])?(?:\.[\w-]+)*)/;
/** The attributes by which one resource names another. */
export const LINK = /^(id|arn|self_link|name|allocation_id)$/;
/** A VPC stands for the route table and the network ACL that AWS makes with it. */
export const VPC_DEFAULTS = /^((main|default)_route_table|default_network_acl)_id$/;

type Fields = Record<string, unknown>;

export interface Config {
  readonly file: string;
  readonly body: Fields;
  /** What the other stacks of a cdktf app call it. */
  readonly stackName?: string;
}

export function isConfig(document: unknown): document is Fields {
  return ['resource', 'terraform', 'module'].some((key) =>
    blocks(fieldsOf(document)[key]).some(([, block]) => typeof block === 'object'),
  );
}

export function readConfigs(configs: readonly Config[], reading = AS_WRITTEN): Resource[] {
  const named = new Map<string | undefined, Stack>();
  const stacks = configs.map((config) => new Stack(config, named, reading));
  stacks.forEach((stack, index) => named.set(configs[index].stackName, stack));
  return stacks.flatMap((stack) => stack.resources());
}

class Stack {
  private readonly bodies: Map<string, Fields>;
  private variables?: Record<string, Fields>;
  private readonly followed = new Map<string, unknown>();

  constructor(
    private readonly config: Config,
    private readonly others: ReadonlyMap<string | undefined, Stack>,
    private readonly reading: Reading,
  ) {
    this.bodies = new Map(
      blocks(config.body.resource).flatMap(([type, named]) =>
        blocks(named).map(([name, body]): [string, Fields] => [`${type}.${name}`, fieldsOf([body].flat()[0])]),
      ),
    );
  }

  public resources(): Resource[] {
    const { file, body: config } = this.config;
    const defaultsOf = providerDefaults(config);
    const resource = (type: string, address: string, body: Fields, props: unknown): Resource => {
      const { path } = fieldsOf(fieldsOf(body['//']).metadata);
      const at = { file, resource: address, ...(typeof path === 'string' && { construct: path }) };
      const dependsOn = (): string[] | undefined => {
        const names = JSON.stringify(body).match(/[\w-]+\.[\w-]+/g) ?? [];
        if (names.some((name) => /^(local|module|data)\./.test(name))) return undefined;
        return names.filter((name) => this.bodies.has(name)).map((name) => `${file} ${name}`);
      };
      return { type, at, address: `${file} ${address}`, stack: file, props: new Value(props), dependsOn };
    };
    return [
      ...[...this.bodies]
        .filter(
          ([address, { count }]) =>
            /^(aws|google_(compute|container|service_networking))_/.test(address) && count !== 0,
        )
        .map(([address, body]) => {
          const [type] = address.split('.');
          const single = (body.count ?? 1) === 1 && body.for_each === undefined;
          return resource(
            type,
            address,
            body,
            single ? this.evaluate({ ...defaultsOf(type, body.provider), ...body }, 0) : UNKNOWN,
          );
        }),
      ...blocks(config.module).map(([name, body]) => resource(OPAQUE, `module.${name}`, fieldsOf(body), UNKNOWN)),
    ];
  }

  private evaluate(value: unknown, depth: number): unknown {
    if (depth > DEPTH_LIMIT) return UNKNOWN;
    if (typeof value === 'string' && /[$%]\{/.test(value)) {
      // Set first, since references can go in circles.
      if (!this.followed.has(value))
        this.followed
          .set(value, UNKNOWN)
          .set(value, this.follow(value, depth + 1) ?? this.expression(value, depth + 1));
      return this.followed.get(value);
    }
    if (Array.isArray(value)) return value.map((entry) => this.evaluate(entry, depth + 1));
    if (!isRecord(value)) return value;
    const { dynamic, ...fields } = value;
    return Object.fromEntries([
      ...Object.entries(fields).map(([key, field]) => [key, this.evaluate(field, depth + 1)]),
      ...blocks(dynamic).map(([key]) => [key, UNKNOWN]),
    ]);
  }

  /** Undefined if what an expression stands for cannot be worked out. */
  private follow(text: string, depth: number): unknown {
    const { body } = this.config;
    const zone = NTH_ZONE.exec(text);
    if (zone)
      return blocks(entry(body.data, 'aws_availability_zones')).length === 1
        ? nthZone(Number(zone[1] ?? zone[2]))
        : undefined;

    const [, stackName, output] = OTHER_STACK.exec(text) ?? [];
    const other = stackName && this.others.get(stackName);
    if (other) return other.evaluate(fieldsOf(entry(other.config.body.output, output)).value, depth);

    const [, address = '', attribute] = REFERENCE.exec(text) ?? [];
    if (address.startsWith('local.') && !attribute)
      return this.evaluate(entry(body.locals, address.slice('local.'.length)), depth);
    if (address.startsWith('var.') && !attribute) return this.variable(address.slice('var.'.length));
    // A reserved address is the same one whether its number is stated or not.
    const isReserved = attribute === 'address' && /^google_compute_(global_)?address\./.test(address);
    if (this.bodies.has(address) && (LINK.test(attribute) || VPC_DEFAULTS.test(attribute) || isReserved))
      return this.link(address);
    return this.evaluate(this.bodies.get(address)?.[attribute], depth);
  }

  private link(address: string): Unknown {
    return new Unknown(address, `${this.config.file} ${address}`);
  }

  /** An expression that mentions resources keeps links to them, since it gets a new value when one is replaced. */
  private expression(text: string, depth: number): Unknown {
    let mentionsOne = false;
    const pieces = text.split(NAME).map((piece, index) => {
      if (index % 2 === 0) return piece;
      const [, address, rest] = /^([\w-]+\.[\w-]+)(.*)$/.exec(piece)!;
      const value = this.follow(`\${${piece}}`, depth);
      const isResource = this.bodies.has(address);
      mentionsOne ||= isResource || value instanceof Call || (value instanceof Unknown && value.target !== undefined);
      return value ?? (isResource ? [this.link(address), rest] : new Unknown(piece));
    });
    return mentionsOne ? new Call(EXPRESSION, () => pieces, text) : new Unknown(text);
  }

  private variable(name: string): unknown {
    const { config, reading } = this;
    if (reading.parameters?.has(name)) return reading.parameters.get(name);
    const fallback = (this.variables ??= variablesOf(config))[name]?.default ?? undefined;
    const assumption = { kind: 'default', key: `${config.file} var.${name}`, name } as const;
    return fallback !== undefined && reading.assume(assumption) ? fallback : undefined;
  }
}

export function variablesOf({ body }: Config): Record<string, Fields> {
  return Object.fromEntries(blocks(body.variable).map(([name, block]) => [name, fieldsOf([block].flat()[0])]));
}

/** The entries of a block, which JSON may write as an object or as a list of them. */
function blocks(value: unknown): [string, unknown][] {
  return [value].flat().flatMap((block) => Object.entries(fieldsOf(block)).filter(([key]) => key !== '//'));
}

function entry(block: unknown, key: string): unknown {
  return [block]
    .flat()
    .map(fieldsOf)
    .find((each) => Object.hasOwn(each, key))?.[key];
}

/** What a Google resource takes from its provider. */
function providerDefaults(config: Fields): (type: string, provider: unknown) => object {
  const providers = new Map(
    blocks(config.provider).flatMap(([name, bodies]) =>
      [bodies].flat().map((body) => {
        const { alias, project, region } = fieldsOf(body);
        return [alias ? `${name}.${alias}` : name, { project, region }] as const;
      }),
    ),
  );
  const { version } = fieldsOf(entry(entry(config.terraform, 'required_providers'), 'google'));
  return (type, provider) =>
    type.startsWith('google_') ? { ...providers.get(String(provider ?? 'google')), provider_version: version } : {};
}
