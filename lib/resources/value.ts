// The value of a resource's property, which may be unknown until the deploy.
import { Cidr } from '../core/cidr';
import { isRecord } from '../core/source';

/** A value that is known only at deploy time. */
export class Unknown {
  constructor(
    /** Within one stack, two unknown values with the same key are equal. */
    public readonly key?: string,
    /** The `address` of the resource that the value stands for. */
    public readonly target?: string,
    /** Without a target: the addresses of some resources, of which the value stands for one or more. */
    public readonly among?: readonly string[],
  ) {}
}

export const UNKNOWN = new Unknown();

/** The name of a `Call` that stands for an expression of Terraform's. */
export const EXPRESSION = 'Expression';

/** The result of a function or an expression that cannot be worked out. Two versions of it are compared by their inputs. */
export class Call extends Unknown {
  constructor(
    public readonly name: string,
    public readonly inputs: () => unknown,
    key?: string,
  ) {
    super(key);
  }
}

/** A property. `CidrBlock` and `cidr_block` are the same key. */
export class Value {
  private fields?: Map<string, Value>;

  constructor(public readonly raw: unknown) {}

  /** Terraform state has empty text and lists for what is not set. */
  public get absent(): boolean {
    return (
      this.raw === undefined ||
      this.raw === null ||
      this.raw === '' ||
      (Array.isArray(this.raw) && this.raw.length === 0)
    );
  }

  public get unknown(): Unknown | undefined {
    return this.raw instanceof Unknown ? this.raw : undefined;
  }

  /** The first of `keys` that is set. A Terraform block may be a list of one. */
  public get(...keys: string[]): Value {
    const raw = Array.isArray(this.raw) ? this.raw[0] : this.raw;
    if (raw instanceof Unknown) return UNKNOWN_VALUE;
    if (!isRecord(raw)) return ABSENT;
    this.fields ??= new Map(Object.entries(raw).map(([key, value]) => [normal(key), new Value(value)]));
    for (const key of keys) {
      const field = this.fields.get(normal(key));
      if (field && !field.absent) return field;
    }
    return ABSENT;
  }

  /** The fields of an object, or the entries of a list, by the keys that they are written with. */
  public entries(): [string, Value][] {
    const isCompound = typeof this.raw === 'object' && this.raw !== null && !this.unknown;
    return Object.entries(isCompound ? this.raw : {}).map(([key, raw]) => [key, new Value(raw)]);
  }

  /** The entries at a path such as `subnet_mapping.subnet_id`, through every list on the way. */
  public all(path: string): Value[] {
    const [key, rest] = path.split(/\.(.*)/);
    const entries = this.get(key).list();
    return rest ? entries.flatMap((entry) => entry.all(rest)) : entries;
  }

  /** A list that is unknown has one unknown entry. */
  public list(): Value[] {
    if (this.absent) return [];
    return Array.isArray(this.raw) ? this.raw.map((entry) => new Value(entry)).filter(({ absent }) => !absent) : [this];
  }

  /** Undefined if it is unknown, and `fallback` if it is absent. */
  public text(fallback?: string): string | undefined {
    if (this.absent) return fallback;
    return typeof this.raw === 'object' ? undefined : String(this.raw);
  }

  public flag(fallback: boolean): boolean | undefined {
    const text = this.text(String(fallback));
    return text === undefined ? undefined : text === 'true';
  }

  public number(fallback?: number): number | undefined {
    const number = this.absent ? fallback : Number(this.text());
    return Number.isNaN(number) ? undefined : number;
  }

  public cidr(): Cidr | undefined {
    return Cidr.tryParse(this.text());
  }
}

const ABSENT = new Value(undefined);
const UNKNOWN_VALUE = new Value(UNKNOWN);
const normalKeys = new Map<string, string>();

export function normal(key: string): string {
  return normalKeys.get(key) ?? normalKeys.set(key, key.replaceAll('_', '').toLowerCase()).get(key)!;
}

/** The address of each resource that a value refers to, also through the inputs of its functions. */
export function linksIn(value: unknown, seen = new Set<Call>()): string[] {
  if (value instanceof Call) return seen.has(value) ? [] : linksIn(value.inputs(), seen.add(value));
  if (value instanceof Unknown) return value.target ? [value.target] : [];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap((each) => linksIn(each, seen)) : [];
}
