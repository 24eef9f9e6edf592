// Reduces a resource to what the judge reads. Nothing else of it may reach a lock, since it could be a secret.
import { filterRecord, mapRecord } from '../core/collections';
import { fieldsOf, isRecord } from '../core/source';
import { isJudged, isListed, kindOf } from '../judge/kinds';
import { digestOf } from '../model/outline';
import { settingsOf, SUBNET_PATHS } from '../resources/consumers';
import { EXPORT, linkTo, type Resource } from '../resources/resource';
import { linksIn, normal, Unknown } from '../resources/value';
import { isOccupant } from './members';
import { storeValue, withoutNumber } from './stored';

/** The name of what stands in a network. With another name it is another resource, by its owner's choice. */
export const NAME_FIELDS = [
  ...['name', 'nodegroup_name', 'node_group_name', 'fargate_profile_name', 'auto_scaling_group_name'],
  ...['load_balancer_name', 'db_subnet_group_name', 'cache_subnet_group_name', 'subnet_group_name'],
];

/** Where it stands, and what the cloud's refusals to move it depend on. */
const PLACEMENT = [
  ...SUBNET_PATHS,
  ...NAME_FIELDS,
  ...['cluster', 'availability_zone', 'multi_az', 'load_balancer_type', 'type', 'can_grow'],
  'ip_allocation_policy.cluster_secondary_range_name',
  'ip_allocation_policy.services_secondary_range_name',
  'ip_allocation_policy.additional_pod_ranges_config.pod_range_names',
  'network_config.pod_range',
  'network_config.create_pod_range',
  'lifecycle.create_before_destroy',
  'lifecycle.ignore_changes',
].map((path) => path.split('.').map(normal));

const LIFECYCLE = ['create_before_destroy', 'ignore_changes', 'replace_triggered_by'].map((name) => [normal(name)]);

/** The arguments that say which part of a network a block is, and where it leads. */
const IDENTIFYING = new RegExp(
  '_(ids?|arns?|range|type|mode|ports?)$|cidr|^next_hop_|^availability_zone|^(' +
    'name|project|region|(sub|peer_)?network|router|service(_name)?|type|domain|lifecycle|priority|ports?|protocol|egress|self|rule_number)$',
);

/** The judge reads only what these refer to, and a listener's action can have a client's secret in it. */
const ONLY_REFERENCES = /^default_?actions?$/i;

/** `isOwn` tells whether our model has the resource. */
export function reducedProps(resource: Resource, isOwn: boolean): unknown {
  const { type, props } = resource;
  if (props.unknown) return new Unknown('conditional');
  // The value of an export can be any text around its references.
  if (type === EXPORT)
    return {
      Value: referencesIn(props.get('Value').raw),
      ImportedBy: props.all('ImportedBy').map((stack) => withoutNumber(stack.text()!)),
    };
  if (!isOwn && isOccupant(resource)) return pick(settingsOf(resource).raw, PLACEMENT);
  // Any argument that Terraform's table does not list counts as replacing, and so could be anything, such as a BGP key.
  const isKnown = (field: string): boolean =>
    type.includes('::') || isListed(kindOf(type)?.reads, field) || IDENTIFYING.test(field);
  const judged = filterRecord(fieldsOf(props.raw), (_, field) => isJudged(type, field) && (isOwn || isKnown(field)));
  return mapRecord(judged, (value, field) => {
    if (field === 'lifecycle') return pick(value, LIFECYCLE);
    if (!isKnown(field) && typeof value === 'object' && !(value instanceof Unknown))
      return `#${digestOf(JSON.stringify(storeValue(value, String)))}`;
    return ONLY_REFERENCES.test(field) ? referencesIn(value) : withoutComments(value);
  });
}

function referencesIn(value: unknown): Unknown[] {
  return linksIn(value).map((address) => linkTo({ address }));
}

/** A rule in a list can have a description, which decides nothing. */
function withoutComments(value: unknown): unknown {
  if (!Array.isArray(value)) return value;
  const isPlain = (entry: unknown): entry is Record<string, unknown> => isRecord(entry) && !(entry instanceof Unknown);
  return value.map((entry) =>
    isPlain(entry) ? filterRecord(entry, (_, key) => normal(key) !== 'description') : entry,
  );
}

function pick(value: unknown, paths: readonly (readonly string[])[]): unknown {
  if (paths.some((path) => path.length === 0)) return value;
  // A block that is unknown as a whole is an expression, which can have any of its fields in it.
  if (value instanceof Unknown) return new Unknown('computed');
  if (Array.isArray(value)) return value.map((entry) => pick(entry, paths));
  if (!isRecord(value)) return undefined;
  const fields = Object.entries(value).flatMap(([key, field]) => {
    const rest = paths.filter(([first]) => first === normal(key)).map((path) => path.slice(1));
    return rest.length > 0 ? [[key, pick(field, rest)]] : [];
  });
  return Object.fromEntries(fields);
}
