// What an unknown value in a Terraform plan refers to. A plan lists the references of each expression, but neither the
// expression nor any local, so the answer is often only "some of these".
import { groupBy, memoized } from '../../core/collections';
import { fieldsOf } from '../../core/source';
import { LINK, VPC_DEFAULTS } from './terraform-config';

type Fields = Record<string, unknown>;

const STEP = /(?:^|\.)([\w-]+)|\[("(?:[^"\\]|\\.)*"|\d+)\]/g;
/** The one kind of resource that a field can refer to. A local that such a field uses must lead to one of those. */
const NETWORK_TYPES: Readonly<Record<string, readonly string[]>> = {
  vpc_id: ['aws_vpc', 'aws_default_vpc'],
  network: ['google_compute_network'],
};

/** One instance of a resource or of a module: where an expression is written. */
interface Place {
  /** Its `count.index` or `each.key`, and how many instances its block has. */
  readonly key?: unknown;
  readonly siblings: number;
  readonly block: Fields;
  /** The module that the block is in. The root module's own is undefined. */
  readonly module?: Module;
}

interface Module extends Place {
  /** Starts the address of everything in it. */
  readonly prefix: string;
  readonly config: Fields;
}

export interface Instance extends Place {
  readonly module: Module;
  readonly address: string;
  readonly type: string;
  readonly isManaged: boolean;
  readonly values: Fields;
}

export interface Match {
  readonly instances: readonly Instance[];
  /** The value has just these; or all of them, unless a function leaves some out; or one or more of them. */
  readonly fit: 'exact' | 'whole' | 'some';
  /** The expression also has a value that is known, and so is no reference to a new resource. */
  readonly hasConstant?: boolean;
}

const NOTHING: Match = { instances: [], fit: 'exact' };
const CONSTANT: Match = { ...NOTHING, hasConstant: true };

export const recordsIn = (value: unknown): Fields[] => (Array.isArray(value) ? value.map(fieldsOf) : []);

export class Plan {
  public readonly instances: Instance[] = [];
  private readonly resources = new Map<string, Instance[]>();
  private readonly modules = new Map<string, Module[]>();
  private readonly followed = new Map<string, Match | undefined>();
  private readonly indexed = memoized<readonly Instance[], Map<unknown, Instance>>();
  private readonly networks = memoized<string, Instance[]>();

  constructor(private readonly shown: Fields) {
    const config = fieldsOf(fieldsOf(shown.configuration).root_module);
    const values = fieldsOf(fieldsOf(shown.planned_values ?? shown.values).root_module);
    this.add({ prefix: '', config, block: {}, siblings: 1 }, values);
  }

  /** Undefined if it may refer to something that cannot be seen. `field` is the name of what the expression sets. */
  public match(expression: unknown, place: Place, field: string): Match | undefined {
    const { references, constant_value: constant } = fieldsOf(expression);
    if (!Array.isArray(references)) return constantOf(constant);
    // Each reference is followed by its own beginnings, as in a.b.id and then a.b.
    const leaves = references
      .map(String)
      .filter((each, index, all) => !['.', '['].some((next) => all[index - 1]?.startsWith(each + next)));
    const used = leaves.filter((leaf) => leaf !== 'count.index' && leaf !== 'each.key');
    const parts = used.map((leaf) => this.follow(leaf, place, field));
    if (!parts.every((part) => part !== undefined)) return undefined;

    const linked = parts.filter(({ instances }) => instances.length > 0);
    const instances =
      linked.length === 1 ? linked[0].instances : [...new Set(linked.flatMap((part) => part.instances))];
    const hasConstant = parts.some((part) => part.hasConstant);
    if (linked.length === 0) return { ...NOTHING, hasConstant };
    if (used.length < leaves.length) return this.ownIn(instances, place);
    // Variables are what a module chooses between, or chooses by.
    const mayChoose = hasConstant || (linked.length > 1 && used.some((leaf) => leaf.startsWith('var.')));
    const fit = (['some', 'whole'] as const).find((each) => linked.some((part) => part.fit === each)) ?? 'exact';
    return { instances, fit: mayChoose ? 'some' : fit };
  }

  /** The resources of its own module that an instance names. Undefined if it may name others through a local or a module. */
  public dependenciesOf({ block, module }: Instance): Instance[] | undefined {
    const lists = JSON.stringify(block).matchAll(/"(?:references|depends_on)":(\[(?:"(?:[^"\\]|\\.)*",?)*\])/g);
    const names = [...lists]
      .flatMap(([, list]) => JSON.parse(list) as string[])
      .map((each) => each.replace(/\[.*/s, ''));
    if (block.address === undefined || names.some((name) => /^(local|module|data)\./.test(name))) return undefined;
    return names.flatMap((name) => this.resources.get(module.prefix + name) ?? []);
  }

  private add(module: Module, values: Fields): void {
    const { prefix, config } = module;
    const blocks = new Map(recordsIn(config.resources).map((block) => [block.address, block]));
    const nameOf = ({ address }: Fields): string => String(address).slice(prefix.length).replace(/\[.*/s, '');
    // A deposed object is what a failed `create_before_destroy` left behind.
    const current = recordsIn(values.resources).filter(({ deposed_key: deposed }) => deposed === undefined);
    for (const [name, group] of groupBy(current, nameOf)) {
      const instances = group.map(({ address, type, mode, index: key, values: own }) => ({
        address: String(address),
        type: String(type),
        isManaged: mode === 'managed',
        values: fieldsOf(own),
        key,
        siblings: group.length,
        block: blocks.get(name) ?? {},
        module,
      }));
      this.resources.set(prefix + name, instances);
      instances.forEach((instance) => this.instances.push(instance));
    }
    for (const [name, group] of groupBy(recordsIn(values.child_modules), nameOf)) {
      const children = group.map(({ address }) => ({
        ...this.child(module, name.slice('module.'.length)),
        prefix: address === undefined ? prefix : `${address}.`,
        key: stepsOf(String(address).slice(prefix.length))[2]?.key,
        siblings: group.length,
      }));
      this.modules.set(prefix + name, children);
      children.forEach((child, index) => this.add(child, group[index]));
    }
  }

  private child(module: Module, name: string): Module {
    const block = fieldsOf(fieldsOf(module.config.module_calls)[name]);
    return { prefix: `${module.prefix}module.${name}.`, config: fieldsOf(block.module), block, siblings: 1, module };
  }

  private follow(reference: string, place: Place, field: string): Match | undefined {
    const module = place.module!;
    if (reference.startsWith('each.value')) {
      const all = this.match(place.block.for_each_expression, place, field);
      const own = all?.instances.length ? this.ownIn(all.instances, place) : all;
      return own && this.into(own, stepsOf(reference).slice(2), field);
    }
    const key = `${module.prefix} ${reference} ${field}`;
    // Set first, since references can go in circles.
    if (!this.followed.has(key))
      this.followed.set(key, undefined).set(key, this.resolve(stepsOf(reference), module, field));
    return this.followed.get(key);
  }

  private resolve(
    [{ name: kind = '' } = {}, { name = '' } = {}, ...rest]: Step[],
    module: Module,
    field: string,
  ): Match | undefined {
    switch (kind) {
      case 'path':
      case 'terraform':
        return CONSTANT;
      case 'local':
        return this.networkIn([module], field);
      case 'var':
        return this.into(this.variable(module, name, field), rest, field);
      case 'module':
        return this.output(module, name, rest, field);
      case 'data':
        // The plan has only the data sources that cannot be read until the apply.
        return this.resources.has(`${module.prefix}data.${name}.${rest[0]?.name}`) ? undefined : CONSTANT;
      default: {
        const all = this.resources.get(`${module.prefix}${kind}.${name}`) ?? [];
        const instances = rest[0]?.key === undefined ? all : [this.byKey(all).get(rest[0].key) ?? []].flat();
        const steps = rest.filter((step) => step.name !== undefined);
        return this.into({ instances, fit: instances.length > 1 ? 'whole' : 'exact' }, steps, field);
      }
    }
  }

  private variable(module: Module, name: string, field: string): Match | undefined {
    if (!module.module) {
      const given = fieldsOf(this.shown.variables)[name];
      return given === undefined ? undefined : constantOf(fieldsOf(given).value);
    }
    const passed = fieldsOf(module.block.expressions)[name];
    const { default: fallback } = fieldsOf(fieldsOf(module.config.variables)[name]);
    return passed === undefined ? constantOf(fallback) : this.match(passed, module, field);
  }

  private output(module: Module, name: string, steps: Step[], field: string): Match | undefined {
    const [key, [output, ...rest]] = steps[0]?.key === undefined ? [undefined, steps] : [steps[0].key, steps.slice(1)];
    // A module that has no resources is not among the planned values.
    const children = (this.modules.get(`${module.prefix}module.${name}`) ?? [this.child(module, name)]).filter(
      (child) => key === undefined || child.key === key,
    );
    if (output?.name === undefined || children.length !== 1) return this.networkIn(children, field);
    const [child] = children;
    const { expression } = fieldsOf(fieldsOf(child.config.outputs)[output.name]);
    const inside = { module: child, block: {}, siblings: 1 };
    return expression === undefined ? undefined : this.into(this.match(expression, inside, field), rest, field);
  }

  /** Takes an entry of a list, or an attribute, of what has been matched. */
  private into(match: Match | undefined, [step, ...rest]: Step[], field: string): Match | undefined {
    if (!match || !step || match.instances.length === 0) return match;
    const { instances, fit } = match;
    if (step.name === undefined) {
      const entry = fit !== 'some' && typeof step.key === 'number' ? instances[step.key] : undefined;
      const picked = entry ?? (fit === 'whole' ? this.byKey(instances).get(step.key) : undefined);
      return this.into(picked ? { instances: [picked], fit: 'exact' } : { instances, fit: 'some' }, rest, field);
    }
    if (LINK.test(step.name) || VPC_DEFAULTS.test(step.name)) return match;
    if (instances.length > 1) return undefined;
    // Another attribute is whatever the resource itself was given, as with a subnet's `vpc_id`.
    const [instance] = instances;
    if (instance.values[step.name] !== undefined) return CONSTANT;
    const given = fieldsOf(instance.block.expressions)[step.name];
    return given === undefined ? undefined : this.match(given, instance, field);
  }

  /** Of the instances of a block, the one with the same key as `place`, if both blocks have the same number. */
  private ownIn(instances: readonly Instance[], { key, siblings }: Place): Match {
    const byKey = this.byKey(instances);
    const own =
      byKey.size === instances.length && (byKey.size === siblings || typeof key === 'string') && byKey.get(key);
    return own ? { instances: [own], fit: 'exact' } : { instances, fit: 'some' };
  }

  private byKey(instances: readonly Instance[]): Map<unknown, Instance> {
    return this.indexed(instances, () => new Map(instances.map((instance) => [instance.key, instance])));
  }

  /** An unknown network is one that the plan makes or reads: in these modules, or passed to them. */
  private networkIn(modules: readonly Module[], field: string): Match | undefined {
    if (!Object.hasOwn(NETWORK_TYPES, field)) return undefined;
    const types = NETWORK_TYPES[field];
    const all = this.networks(field, () =>
      this.instances.filter(({ type, values }) => types.includes(type) && values.id === undefined),
    );
    const own = modules.flatMap((module) => all.filter(({ address }) => address.startsWith(module.prefix)));
    const passed = modules
      .flatMap((module) => Object.keys(fieldsOf(module.block.expressions)).map((name) => ({ module, name })))
      .filter(({ name }) => /vpc|network/.test(name))
      .flatMap(({ module, name }) => this.variable(module, name, field)?.instances ?? [])
      .filter(({ type }) => types.includes(type));
    const instances = own.length + passed.length > 0 ? [...new Set([...own, ...passed])] : all;
    return instances.length > 0 ? { instances, fit: 'some' } : undefined;
  }
}

/** A part of an address: a name, or the key in a pair of brackets. */
interface Step {
  readonly name?: string;
  readonly key?: unknown;
}

function stepsOf(address: string): Step[] {
  return Array.from(address.matchAll(STEP), ([, name, key]) =>
    key === undefined ? { name } : { key: key.startsWith('"') ? key.slice(1, -1) : Number(key) },
  );
}

/** Undefined if it has the ID of a subnet that exists, which a list may hold beside new ones. */
function constantOf(value: unknown): Match | undefined {
  if ([value].flat().some((each) => typeof each === 'string' && each.startsWith('subnet-'))) return undefined;
  return value === undefined || value === null || (Array.isArray(value) && value.length === 0) ? NOTHING : CONSTANT;
}
