// Resources as CloudFormation and Terraform both have them: a type, and properties that may be unknown.
import { Cidr } from '../../core/cidr';
import { groupBy } from '../../core/collections';
import { isRecord } from '../../core/source';
import type { Conditional, Origin } from '../inventory';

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
/** The type of a module, a macro or anything else that may make any resource. */
export const OPAQUE = '*';

export interface Resource {
  readonly type: string;
  readonly at: Origin;
  /** Unique among the resources that are read together. */
  readonly address: string;
  /** Literal names and IDs mean something only in their stack. */
  readonly stack: string;
  /** Unknown as a whole if the resource may not exist. */
  readonly props: Value;
  /** Present if it is made only on some conditions. */
  readonly made?: Omit<Conditional, 'at'>;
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

function normal(key: string): string {
  return normalKeys(key, () => key.replaceAll('_', '').toLowerCase());
}

/** Resources by type, and by what other resources call them. */
export class Resources {
  private readonly byType: Map<string, Resource[]>;
  private readonly byAddress: Map<string, Resource>;
  private readonly byId = new Map<string, Resource>();

  /** Without those whose condition is false. */
  public readonly all: readonly Resource[];

  constructor(written: readonly Resource[]) {
    const all = (this.all = written.filter(({ made }) => made?.exists !== false));
    this.byType = groupBy(all, ({ type }) => type);
    this.byAddress = new Map(all.map((resource) => [resource.address, resource]));
    for (const resource of all) {
      for (const id of ['id', 'arn', 'self_link'].map((key) => resource.props.get(key).text())) {
        if (id) this.byId.set(`${resource.stack} ${id}`, resource);
      }
    }
  }

  public ofType(...types: string[]): Resource[] {
    return types.flatMap((type) => this.byType.get(type) ?? []);
  }

  /** The resource that a property of `from` refers to, if it is here. */
  public find(value: Value, from: Resource): Resource | undefined {
    const target = value.unknown?.target;
    return target ? this.byAddress.get(target) : this.byId.get(`${from.stack} ${value.text()}`);
  }

  /** What `factOf` says of the resource that a value refers to, or of all that it may refer to, if they agree. */
  public agreed<T>(value: Value, from: Resource, factOf: (resource: Resource | undefined) => T): T | undefined {
    const candidates = value.unknown?.among?.map((address) => this.byAddress.get(address)) ?? [this.find(value, from)];
    const fact = factOf(candidates[0]);
    return candidates.every((candidate) => factOf(candidate) === fact) ? fact : undefined;
  }
}

/** Remembers what `make` returned for each key. For the key undefined it remembers nothing. */
export function memoized<K, V>(): (key: K | undefined, make: () => V) => V {
  const made = new Map<K, V>();
  return (key, make) => {
    if (key === undefined) return make();
    if (!made.has(key)) made.set(key, make());
    return made.get(key)!;
  };
}
