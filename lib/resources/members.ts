import type { Resource } from './resource';
import type { Resources } from './resources';
import type { Value } from './value';

/** Items by what they belong to, such as routes by their table. An item's owner may be unknown, or one of several. */
export class Members<T> {
  private readonly certain = new Map<string, T[]>();
  private readonly uncertain = new Map<unknown, { owners?: ReadonlySet<string>; items: T[] }>();

  /** `canonical` gives one key for an owner that has several. */
  constructor(
    private readonly resources: Resources,
    private readonly ownerTypes: readonly string[] = [],
    private readonly canonical = (key: string): string => key,
  ) {}

  /** `owner` is a property of `from`. */
  public add(owner: Value, from: Resource, item: T): void {
    const key = this.resources.keyOf(owner, from, ...this.ownerTypes);
    if (key !== undefined) return this.addTo(key, item);
    const among = owner.unknown?.among;
    if (!this.uncertain.get(among)?.items.push(item))
      this.uncertain.set(among, { owners: among && new Set(among.map(this.canonical)), items: [item] });
  }

  public addTo(owner: string, item: T): void {
    const key = this.canonical(owner);
    if (!this.certain.get(key)?.push(item)) this.certain.set(key, [item]);
  }

  public of(owner: string | undefined): readonly T[] {
    return this.certain.get(owner!) ?? [];
  }

  /** The further items that may be the owner's. */
  public perhapsOf(owner: string | undefined): T[] {
    return [...this.uncertain.values()].flatMap(({ owners, items }) => ((owners?.has(owner!) ?? true) ? items : []));
  }

  public get owners(): string[] {
    return [...this.certain.keys()];
  }
}

/** The resources of some types, by what one of their properties refers to. Those that do not set it are left out. */
export function membersBy(
  resources: Resources,
  types: readonly string[],
  key: string,
  ownerTypes: readonly string[] = [],
): Members<Resource> {
  const members = new Members<Resource>(resources, ownerTypes);
  for (const member of resources.ofType(...types))
    for (const owner of member.props.all(key)) members.add(owner, member, member);
  return members;
}
