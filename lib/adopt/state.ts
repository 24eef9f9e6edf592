// What becomes of the resources in a Terraform state, on either cloud.
import { distinct } from '../core/collections';
import { listOf } from '../core/input';
import { fieldsOf } from '../core/source';
import { isListed, kindOf } from '../judge/kinds';
import { shellWord } from '../lock/entries';
import type { Identity } from '../model/adoption';
import type { Resource } from '../resources/resource';
import { type Adoption, type AdoptOptions, nameOf } from './adoption';
import { argumentsIn } from './state-arguments';

const PLACE_AND_TAGS = ['region', 'project', 'provider', 'tags'];
const READ_THE_PLAN = 'Before you apply, see that the plan destroys nothing, and creates only what is listed here.';
export const NEEDS_REMOVED = 'This needs Terraform 1.7 or OpenTofu 1.10, for `removed` blocks.';
const NO_OTHER_STATE =
  'If another Terraform state has any of the adopted resources, take them out of it with `terraform state rm`.';

/** Each call that leads to a resource, such as `module.platform.` and then `module.vpc["a"].`. */
export function callsOf(resource: Resource): string[] {
  return nameOf(resource).match(/module\.[\w-]+(\[(\d+|"([^"\\]|\\.)*")\])?\./gy) ?? [];
}

/** The innermost module that has all of these, as in `module.platform.module.vpc.`. Empty if only the root does. */
export function moduleOf(...resources: Resource[]): string {
  const [first, ...others] = resources.map(callsOf);
  const end = first.findIndex((call, index) => others.some((calls) => calls[index] !== call));
  return first.slice(0, end < 0 ? undefined : end).join('');
}

/** `moved` in the same state, and `import` for another state or provider. */
export function identityIn(resource: Resource, importId: string, { imports, ofBeta, isLive }: AdoptOptions): Identity {
  const { type, props } = resource;
  const isImported = imports || ofBeta?.includes(nameOf(resource));
  // Any argument that the judge does not know to change in place may replace the resource, if a block leaves it out.
  const settings = Object.entries(isLive ? {} : argumentsIn(type, fieldsOf(props.raw)))
    .filter(([name, value]) => value && !PLACE_AND_TAGS.includes(name) && !isListed(kindOf(type)?.inPlace, name))
    .map(([name]) => name);
  return { type, ...(isImported ? { importId } : { id: nameOf(resource) }), ...(settings.length > 0 && { settings }) };
}

type Leftovers = Pick<Adoption, 'adopted' | 'yours' | 'notes' | 'kept'>;

/**
 * `related` are in the network and are not adopted. Those in the root, or in other modules, stay where they are. The rest
 * of the network's own module goes from the configuration with it, and so does whatever `isDropped` says. Those move to the
 * root module.
 */
export function leftoversOf(
  all: readonly Resource[],
  network: Resource,
  adopted: readonly Resource[],
  related: readonly Resource[],
  { imports, isLive, isRoot, provider }: AdoptOptions,
  isDropped: (resource: Resource) => boolean = () => false,
): Leftovers {
  if (isLive) {
    const yours = related.filter((resource) => !adopted.includes(resource) && !isDropped(resource));
    return { adopted: adopted.map(nameOf), yours: yours.map(nameOf), notes: [NO_OTHER_STATE, READ_THE_PLAN] };
  }
  // A module can make its subnets in one that it calls. Subnets that are outside it altogether do not count.
  const isBeside = (resource: Resource): boolean => /_subnet/.test(resource.type) && moduleOf(network, resource) !== '';
  const module = moduleOf(network, ...adopted.filter(isBeside));
  const isInModule = (resource: Resource): boolean => module !== '' && nameOf(resource).startsWith(module);
  const others = all.filter((resource) => !adopted.includes(resource));
  const kept = others.filter(
    (resource) =>
      !imports &&
      (isRoot ||
        isInModule(resource) ||
        isDropped(resource) ||
        (resource.type === 'aws_internet_gateway_attachment' && related.includes(resource))),
  );
  const describe = (resource: Resource): string => {
    if (kept.includes(resource)) return `${nameOf(resource)} moves to the root module`;
    return isDropped(resource)
      ? `${nameOf(resource)} stays in the cloud, and leaves the state. To manage it again, import ${importIdOf(resource)}`
      : nameOf(resource);
  };
  const placeOf = (resource: Resource): string =>
    isInModule(resource)
      ? module.slice(0, -1)
      : `the adopted resources of ${moduleOf(resource).slice(0, -1) || 'the root module'}`;
  const leaving = [...adopted, ...others.filter(isDropped)].map(nameOf);
  const handOver = isRoot
    ? "Make the new module's folder the root module, in place of the old one."
    : `Remove ${listOf(distinct(adopted.map(placeOf)))} from your configuration, and point what used them at the new network.`;
  return {
    adopted: adopted.map(nameOf),
    kept: kept.map(nameOf),
    yours: others.filter((resource) => kept.includes(resource) || related.includes(resource)).map(describe),
    notes: [
      imports
        ? `Once the new state has imported them, run this in the old one, so that it neither manages nor destroys them: terraform state rm ${leaving.map(shellWord).join(' ')}`
        : handOver,
      ...(provider ? [`Call the new module with providers = { ${provider.split('.')[0]} = ${provider} }.`] : []),
      READ_THE_PLAN,
    ],
  };
}

function importIdOf({ type, props }: Resource): string | undefined {
  const text = (...keys: string[]): string | undefined => props.get(...keys).text();
  if (type === 'aws_route')
    return `${text('route_table_id')}_${text('destination_cidr_block', 'destination_ipv6_cidr_block', 'destination_prefix_list_id')}`;
  return text(type === 'aws_vpc_dhcp_options_association' ? 'vpc_id' : 'id');
}
