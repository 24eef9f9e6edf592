// The resources that are read together, and how one refers to another.
import { groupBy } from '../core/collections';
import { OPAQUE, type Resource } from './resource';
import { Call, Value } from './value';

/** Resources by type, and by what other resources call them. */
export class Resources {
  /** Without those whose condition is false. */
  public readonly all: readonly Resource[];
  private readonly byType: Map<string, Resource[]>;
  private readonly byAddress: Map<string, Resource>;
  private readonly byId = new Map<string, Resource[]>();
  private byName?: Map<string, Resource[]>;

  constructor(written: readonly Resource[]) {
    const all = (this.all = written.filter(({ made }) => made?.exists !== false));
    this.byType = groupBy(all, ({ type }) => type);
    this.byAddress = new Map(all.map((resource) => [resource.address, resource]));
    for (const resource of all) {
      for (const id of ['id', 'arn', 'self_link'].map((key) => resource.props.get(key).text())) {
        const key = `${resource.stack} ${id}`;
        if (id && !this.byId.get(key)?.push(resource)) this.byId.set(key, [resource]);
      }
    }
  }

  /** Whether something that we cannot see into may make further resources. */
  public get mayHaveMore(): boolean {
    return this.byType.has(OPAQUE);
  }

  public ofType(...types: string[]): Resource[] {
    return types.flatMap((type) => this.byType.get(type) ?? []);
  }

  public at(address: string | undefined): Resource | undefined {
    return this.byAddress.get(address!);
  }

  /**
   * The resource that a property of `from` refers to, if it is here. Two types can share an ID, as a peering and its
   * accepter do, so `types` says which are meant. Those of Google are also found by name.
   */
  public find(value: Value, from: Resource, ...types: string[]): Resource | undefined {
    const text = value.text();
    if (text === undefined) return this.at(value.unknown?.target);
    const withId = this.byId.get(`${from.stack} ${text}`);
    if (types.length === 0) return withId?.at(-1);
    return withId?.find(({ type }) => types.includes(type)) ?? this.named(text, from, types);
  }

  /** The same for two values that refer to one thing, whether it is here or made elsewhere. Undefined if that is unknown. */
  public keyOf(value: Value, from: Resource, ...types: string[]): string | undefined {
    const { unknown } = value;
    const key = unknown?.target ?? this.find(value, from, ...types)?.address;
    // A parameter or an import cannot stand for a resource of the stack that it is given to.
    const isGiven = unknown instanceof Call && ['Ref', 'ImportValue'].includes(unknown.name);
    const id = isGiven ? unknown.key : value.text()?.replace(/^.*\/networks\//, '');
    return key ?? (id && `${from.stack} ${id}`);
  }

  /** Each resource that a value may refer to. Undefined stands for one that is not here. */
  public candidates(value: Value, from: Resource, ...types: string[]): (Resource | undefined)[] {
    return value.unknown?.among?.map((address) => this.at(address)) ?? [this.find(value, from, ...types)];
  }

  /** What `factOf` says of the resource that a value refers to, or of all that it may refer to, if they agree. */
  public agreed<T>(value: Value, from: Resource, factOf: (resource: Resource | undefined) => T): T | undefined {
    const candidates = this.candidates(value, from);
    const fact = factOf(candidates[0]);
    return candidates.every((candidate) => factOf(candidate) === fact) ? fact : undefined;
  }

  /** Each resource here that one of its properties refers to. */
  public usedBy(user: Resource): Resource[] {
    const walk = (value: Value): Resource[] => {
      if (value.unknown || typeof value.raw !== 'object') return [this.find(value, user) ?? []].flat();
      return value.entries().flatMap(([key, entry]) => (/^(tags|labels)/i.test(key) ? [] : walk(entry)));
    };
    return [...new Set(walk(user.props))].filter((used) => used !== user);
  }

  /** Each resource that a value of `from` refers to or is worked out from, as an alias is from a load balancer. */
  public mentionedIn(value: Value, from: Resource): Resource[] {
    const calls = new Set<Call>();
    const walk = (part: Value): Resource[] => {
      const { raw } = part;
      if (raw instanceof Call && !calls.has(raw)) {
        calls.add(raw);
        return walk(new Value(raw.inputs()));
      }
      if (part.unknown || typeof raw !== 'object') return [this.find(part, from) ?? []].flat();
      return part.entries().flatMap(([key, entry]) => (/^(tags|labels|lifecycle)/i.test(key) ? [] : walk(entry)));
    };
    return [...new Set(walk(value))].filter((used) => used !== from);
  }

  /** `text` is a bare name, or a link that may also have a project and a region. */
  private named(text: string, from: Resource, types: readonly string[]): Resource | undefined {
    const byName = (this.byName ??= groupBy(
      this.all.filter(({ type }) => type.startsWith('google_')),
      ({ stack, type, props }) => `${stack} ${type} ${props.get('name').text()}`,
    ));
    const agrees = (candidate: Resource, key: string, fallback?: string): boolean => {
      const wanted = new RegExp(`${key}s/([^/]+)/`).exec(text)?.[1] ?? fallback;
      return wanted === undefined || candidate.props.get(key).text(wanted) === wanted;
    };
    const namesakes = types
      .flatMap((type) => byName.get(`${from.stack} ${type} ${text.split('/').at(-1)}`) ?? [])
      .filter((each) => agrees(each, 'project', from.props.get('project').text()) && agrees(each, 'region'));
    const region = namesakes.length > 1 ? from.props.get('region').text() : undefined;
    const found = namesakes.filter((each) => agrees(each, 'region', region));
    return found.length === 1 ? found[0] : undefined;
  }
}
