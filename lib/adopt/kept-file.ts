// The HCL that keeps in the state whatever the old module made and the network does not.
import { recordsIn } from '../checks/readers/plan-references';
import { filterRecord, groupBy, mapRecord } from '../core/collections';
import { Code, hclBlock, movedBlock, removedBlock } from '../core/hcl';
import { fieldsOf, isRecord } from '../core/source';
import type { Identities } from '../model/adoption';
import { kindOf, namesIn } from '../model/resources';
import { argumentsIn, isSet } from './state-arguments';

const KEPT_HEADER = '# The old module made these, and the network does not. They are yours to edit.';

/** One resource, as `terraform show -json` has it. */
export interface StateRecord {
  readonly address: string;
  readonly type: string;
  readonly provider_name?: string;
  readonly values: Readonly<Record<string, unknown>>;
  readonly sensitive_values?: Readonly<Record<string, unknown>>;
}

export function stateRecords(module: unknown): StateRecord[] {
  const { resources, child_modules: children } = fieldsOf(module);
  const own = recordsIn(resources).filter(({ mode, deposed_key: deposed }) => mode === 'managed' && !deposed);
  return [...(own as unknown as StateRecord[]), ...recordsIn(children).flatMap(stateRecords)];
}

export function isOfBeta({ provider_name: provider }: StateRecord): boolean {
  return provider?.endsWith('/google-beta') ?? false;
}

export interface KeptOptions {
  /** These get a block in the root module. */
  readonly kept: readonly StateRecord[];
  /** These are imported under another provider, so their old entries are forgotten. */
  readonly imported: readonly StateRecord[];
  /** An alias, as in `aws.east`. */
  readonly provider?: string;
  /** What the network has adopted. */
  readonly identities: Identities;
  /** Whether the blocks can refer to that by the module's outputs. */
  readonly hasOutputs: boolean;
}

export function keptFile(state: readonly StateRecord[], options: KeptOptions): string {
  const { kept, imported, provider, identities, hasOutputs } = options;
  const asOutput = outputsFor(hasOutputs ? identities : {}, state);
  const joinedAcls = new Set<unknown>(Object.values(identities).flatMap(({ foreignAcl }) => foreignAcl ?? []));
  const addresses = rootAddresses(state, [...kept, ...imported]);
  const moved = (record: StateRecord): string[] => {
    const [from, to] = [record.address, addresses.get(record)!];
    return from === to ? [] : [movedBlock(from, to)];
  };
  const blockOf = (record: StateRecord): string => {
    const asReference = (value: unknown, name: string): unknown => {
      const other =
        name.endsWith('_id') && value !== record.values.id && kept.find(({ values }) => values.id === value);
      return other ? new Code(`${addresses.get(other)}.id`) : asOutput(value, name);
    };
    const alias = isOfBeta(record) ? 'google-beta' : record.type.split('_')[0] === provider?.split('.')[0] && provider;
    const { stated, ignored } = argumentsOf(record, state);
    return hclBlock(`resource "${addresses.get(record)!.replace('.', '" "')}"`, {
      provider: alias ? new Code(alias) : undefined,
      ...mapRecord(stated, asReference),
      // The network associates each new subnet with this ACL, and a list here would undo that.
      ...(record.type === 'aws_network_acl' && joinedAcls.has(record.values.id) && { subnet_ids: undefined }),
      lifecycle: ignored.length > 0 ? [{ ignore_changes: ignored.map((name) => new Code(name)) }] : undefined,
    });
  };
  const blocks = [
    ...kept.flatMap((record) => [blockOf(record), ...moved(record)]),
    // A `removed` block cannot name one instance of a resource or of a module, so each gets a plain address first.
    ...imported.flatMap((record) => [...moved(record), removedBlock(addresses.get(record)!)]),
  ];
  return `${[KEPT_HEADER, ...blocks].join('\n\n')}\n`;
}

/** An ACL or a subnet group that has whole tiers names them by the module's output, so that it gains the subnets of a new zone. */
function outputsFor(identities: Identities, state: readonly StateRecord[]): (value: unknown, name: string) => unknown {
  const idOf = (key: string): unknown => state.find(({ address }) => address === identities[key]?.id)?.values.id;
  const subnets = Object.keys(identities).filter((key) => kindOf(key) === 'subnet');
  const tiers = [...groupBy(subnets, (ref) => namesIn({ ref })[0])];
  return (value, name) => {
    if (name === 'vpc_id' && value === idOf('vpc')) return new Code('module.network.vpc_id');
    if (name !== 'subnet_ids' || !Array.isArray(value)) return value;
    const whole = tiers.filter(([, keys]) => keys.every((key) => value.includes(idOf(key))));
    if (whole.flatMap(([, keys]) => keys).length < value.length) return value;
    const lists = whole.map(([tier]) => `values(module.network.subnet_ids["${tier}"])`);
    return new Code(lists.length === 1 ? lists[0] : `concat(${lists.join(', ')})`);
  };
}

/** `module.vpc.aws_network_acl.database[0]` becomes `aws_network_acl.vpc_database_0`. */
function rootAddresses(state: readonly StateRecord[], records: readonly StateRecord[]): Map<StateRecord, string> {
  const taken = new Set(state.map(({ address }) => address.replace(/\[.*/s, '')));
  const addressOf = ({ address, type }: StateRecord): string => {
    if (/^[\w-]+\.[\w-]+$/.test(address)) return address;
    const words = address.split(/[^\w-]+/).filter((word) => word && word !== 'module' && word !== type);
    const plain = `${type}.${words.join('_')}`;
    let unique = plain;
    for (let number = 2; taken.has(unique); number++) unique = `${plain}_${number}`;
    taken.add(unique);
    return unique;
  };
  return new Map(records.map((record) => [record, addressOf(record)]));
}

function argumentsOf(
  { type, values, sensitive_values: sensitive }: StateRecord,
  state: readonly StateRecord[],
): { stated: Record<string, unknown>; ignored: string[] } {
  const all = argumentsIn(type, values);
  // A secret is never written. AWS itself puts each new subnet in the default ACL.
  const ignored = [
    ...Object.keys(all).filter((name) => isMarked(sensitive?.[name])),
    ...(type === 'aws_default_network_acl' ? ['subnet_ids'] : []),
  ];
  // A table, an ACL or a group also lists the routes and rules that are resources of their own.
  const hasSeparateRules = state.some(
    (other) =>
      /_rule$|^aws_route$/.test(other.type) &&
      !type.startsWith('aws_default_') &&
      ['route_table_id', 'network_acl_id', 'security_group_id'].some((name) => other.values[name] === values.id),
  );
  const leftOut = [...ignored, ...(hasSeparateRules ? ['route', 'ingress', 'egress'] : [])];
  const stated = filterRecord(all, (_, name) => !leftOut.includes(name));
  return { stated: mapRecord(stated, withoutUnset), ignored };
}

function isMarked(marks: unknown): boolean {
  return marks === true || (typeof marks === 'object' && Object.values(marks ?? {}).some(isMarked));
}

/** Only in nested blocks, since a tag can have an empty value. */
function withoutUnset(value: unknown): unknown {
  if (!Array.isArray(value)) return value;
  return value.map((each) => (isRecord(each) ? mapRecord(filterRecord(each, isSet), withoutUnset) : each));
}
