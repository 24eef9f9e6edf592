// What the lock must keep of a resource in a template, because no prop states it.
import { definedOnly, filterRecord, mapRecord } from '../core/collections';
import { fieldsOf } from '../core/source';
import type { Identity } from '../model/adoption';
import { kindOf } from '../model/resources';
import type { Resource } from '../resources/resource';
import { cannotAdopt } from './adoption';
import { refuseUnknown } from './aws-survey';
import type { TemplateSource } from './template';

/** The properties that come from the model, on whichever kind has them. */
const FROM_MODEL = [
  ...[
    'VpcId',
    'Tags',
    'MapPublicIpOnLaunch',
    'SubnetId',
    'AllocationId',
    'Domain',
    'InternetGatewayId',
    'RouteTableIds',
    'SubnetIds',
    'TransitGatewayId',
    'Options',
  ],
  ...[
    'ResourceId',
    'ResourceType',
    'TrafficType',
    'DeliverLogsPermissionArn',
    'LogGroupName',
    'LogDestinationType',
    'AmazonProvidedIpv6CidrBlock',
  ],
];
/** These do too. But where a function gives the same value, it stays, so that no diff shows a change. */
const SAME_VALUE = ['CidrBlock', 'AvailabilityZone', 'AvailabilityZoneId'];
const WHOLLY_FROM_MODEL = [
  'route',
  'route-table-association',
  'acl-rule',
  'acl-association',
  'default-group-restriction',
];
/** What we write, and a template can leave out. Null leaves it out again. */
const IF_ABSENT: Readonly<Record<string, object>> = {
  vpc: { EnableDnsHostnames: false },
  'gateway-endpoint': { VpcEndpointType: null },
};

export function keptOf(
  source: TemplateSource,
  key: string,
  resource: Resource,
  identity: Identity,
  dualStack?: boolean,
): Identity {
  const written = source.propertiesOf(resource);
  const isKept = (value: unknown, name: string): boolean => {
    if (FROM_MODEL.includes(name) || WHOLLY_FROM_MODEL.includes(kindOf(key))) return false;
    if (name.startsWith('EnableDns') && key === 'vpc') return String(value) !== 'true';
    if (name === 'AssignIpv6AddressOnCreation') return !dualStack;
    return !SAME_VALUE.includes(name) || (typeof value === 'object' && !source.needsInputs(value));
  };
  const withoutInputs = (value: unknown, name: string): unknown => {
    if (!source.needsInputs(value)) return value;
    const known = resource.props.get(name);
    return known.absent ? null : known.text() === undefined ? refuseUnknown(resource, name, known) : known.raw;
  };
  const properties = mapRecord(filterRecord({ ...IF_ABSENT[kindOf(key)], ...written }, isKept), withoutInputs);
  const { DeletionPolicy, UpdateReplacePolicy } =
    key === 'default-group-restriction' ? fieldsOf({}) : source.definitionOf(resource);
  const kept = {
    ...Object.fromEntries(source.pickedOf(resource).map((name) => [`Properties.${name}`, null])),
    ...Object.fromEntries(Object.entries(properties).map(([name, value]) => [`Properties.${name}`, value])),
    ...definedOnly({ DeletionPolicy, UpdateReplacePolicy }),
  };

  const writtenTag = (name: string): unknown => {
    const { Value: value } = fieldsOf([written.Tags].flat().find((tag) => fieldsOf(tag).Key === name));
    return value === undefined || source.needsInputs(value)
      ? cannotAdopt(resource, `has the tag ${name} with no value`, 'give its parameters with --parameter KEY=VALUE')
      : value;
  };
  return {
    ...identity,
    tags: identity.tags && mapRecord(identity.tags, (value, name) => value ?? writtenTag(name)),
    kept: Object.keys(kept).length > 0 ? kept : undefined,
  };
}
