// What becomes of the resources in a Terraform state, on either cloud.
import { shellWord } from '../lock/entries';
import type { Identity } from '../model/adoption';
import type { Resource } from '../resources/resource';
import { type Adoption, type AdoptOptions, nameOf } from './adoption';

const READ_THE_PLAN = 'Before you apply, see that the plan creates and destroys nothing.';
const NO_OTHER_STATE =
  'If another Terraform state has any of the adopted resources, take them out of it with `terraform state rm`.';

/** The call in the root module that a resource is in, such as `module.vpc.`. Empty in the root itself. */
export function moduleOf(resource: Resource): string {
  return /^module\.[\w-]+(\[[^\]]*\])?\./.exec(nameOf(resource))?.[0] ?? '';
}

/** `moved` in the same state, and `import` for another. */
export function identityIn(resource: Resource, importId: string, imports?: boolean): Identity {
  return { type: resource.type, ...(imports ? { importId } : { id: nameOf(resource) }) };
}

export interface Leftovers extends Pick<Adoption, 'adopted' | 'yours' | 'notes'> {
  readonly forgotten?: readonly string[];
}

/**
 * `related` are in the network and are not adopted. Those in the root, or in other modules, stay where they are. The rest
 * of the network's own module goes from the configuration with it, so Terraform is told to forget it and not destroy it.
 * So it is for whatever else `isDropped` says will go.
 */
export function leftoversOf(
  all: readonly Resource[],
  network: Resource,
  adopted: readonly Resource[],
  related: readonly Resource[],
  { imports, isLive }: AdoptOptions,
  isDropped: (resource: Resource) => boolean = () => false,
): Leftovers {
  if (isLive) {
    const yours = related.filter((resource) => !adopted.includes(resource) && !isDropped(resource));
    return { adopted: adopted.map(nameOf), yours: yours.map(nameOf), notes: [NO_OTHER_STATE, READ_THE_PLAN] };
  }
  const module = moduleOf(network);
  const others = all.filter((resource) => !adopted.includes(resource));
  const goes = (resource: Resource): boolean =>
    !imports &&
    ((module !== '' && moduleOf(resource) === module) ||
      isDropped(resource) ||
      (resource.type === 'aws_internet_gateway_attachment' && related.includes(resource)));
  const forgotten = [...new Set(others.filter(goes).map((resource) => nameOf(resource).replace(/\[[^\]]*\]/g, '')))];
  const describe = (resource: Resource): string =>
    goes(resource) || isDropped(resource)
      ? `${nameOf(resource)} stays in the cloud, and leaves the state. To manage it again, write it in your root module and import ${importIdOf(resource)}`
      : nameOf(resource);
  const places = [
    ...new Set(adopted.map((resource) => moduleOf(resource).slice(0, -1) || 'the adopted resources')),
  ].join(' and ');
  const leaving = [...adopted, ...others.filter(isDropped)].map(nameOf);
  return {
    adopted: adopted.map(nameOf),
    forgotten: forgotten.length > 0 ? forgotten : undefined,
    yours: others.filter((resource) => goes(resource) || related.includes(resource)).map(describe),
    notes: [
      imports
        ? `Once the new state has imported them, run this in the old one, so that it neither manages nor destroys them: terraform state rm ${leaving.map(shellWord).join(' ')}`
        : `Remove ${places} from your configuration, and point what used them at the new network.`,
      ...(forgotten.length > 0 ? ['This needs Terraform 1.7 or OpenTofu 1.10, for `removed` blocks.'] : []),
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
