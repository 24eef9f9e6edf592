// The value of a resource's property, which may be unknown until the deploy.
import { Cidr } from '../core/cidr';
import { memoized } from '../core/collections';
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

/** The result of a template's function that cannot be worked out. Two versions of it are compared by their inputs. */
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
  private fields?: Map<string, unknown>;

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
    if (raw instanceof Unknown) return new Value(UNKNOWN);
    this.fields ??= new Map(Object.entries(isRecord(raw) ? raw : {}).map(([key, value]) => [normal(key), value]));
    return (
      keys.map((key) => new Value(this.fields!.get(normal(key)))).find(({ absent }) => !absent) ?? new Value(undefined)
    );
  }

  /** The fields of an object, or the entries of a list, by the keys that they are written with. */
  public entries(): [string, Value][] {
    const isCompound = typeof this.raw === 'object' && this.raw !== null && !this.unknown;
    return Object.entries(isCompound ? this.raw : {}).map(([key, raw]) => [key, new Value(raw)]);
  }

  /** The entries at a path such as `subnet_mapping.subnet_id`, through every list on the way. */
  public all(path: string): Value[] {
    return path.split('.').reduce((found: Value[], key) => found.flatMap((each) => each.get(key).list()), [this]);
  }

  /** A list that is unknown has one unknown entry. */
  public list(): Value[] {
    return this.absent
      ? []
      : [this.raw]
          .flat()
          .map((entry) => new Value(entry))
          .filter(({ absent }) => !absent);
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

const normalKeys = memoized<string, string>();

export function normal(key: string): string {
  return normalKeys(key, () => key.replaceAll('_', '').toLowerCase());
}
