// What CloudFormation does to get from one set of templates to another.
import { EXPORT, type Resource } from '../resources/resource';
import { isA, SUBNET } from '../resources/types';
import { compareAll, type EngineRules } from './comparison';
import type { Deploy } from './deploy';
import REPLACEMENTS from './replacements.json';

/** The properties whose change replaces a resource, and those for which that depends on the values. */
type Replacements = Readonly<Record<string, { readonly yes: readonly string[]; readonly maybe?: readonly string[] }>>;

/** The CDK's custom resources have no schema. These follow their handlers. */
const CUSTOM: Replacements = {
  'Custom::AWSCDK-EKS-Cluster': { yes: ['name', 'roleArn'], maybe: ['accessConfig', 'bootstrapSelfManagedAddons'] },
  'Custom::AWSCDK-EKS-FargateProfile': {
    yes: ['clusterName', 'fargateProfileName', 'podExecutionRoleArn', 'selectors', 'subnets'],
  },
};
const TABLE: Replacements = { ...REPLACEMENTS, ...CUSTOM };

/** The types whose schemas have the `replacementStrategy` `delete_then_create`. */
export const DELETED_FIRST = [
  'AWS::EC2::SubnetNetworkAclAssociation',
  'AWS::EC2::SubnetRouteTableAssociation',
  'AWS::EC2::VPCGatewayAttachment',
];

const RULES: EngineRules = {
  engine: 'CloudFormation',
  comparable: ({ type }, field, value) => (type !== EXPORT || field === 'Value' ? value?.raw : undefined),
  replaces({ before, after }, field) {
    if (before.type !== after.type) return false;
    // A subnet gains an IPv6 range in place, but cannot change or lose one.
    if (isA(after, SUBNET) && field === 'Ipv6CidrBlock') return !before.props.get(field).absent;
    const { yes = [], maybe = [] } = Object.hasOwn(TABLE, after.type) ? TABLE[after.type] : {};
    return maybe.includes(field) ? undefined : yes.includes(field);
  },
  triggers: ({ before, after }) => (before.type === after.type ? [] : ['Type']),
  replacement: ({ type, retainedOn }) => ({
    deletesLast: !DELETED_FIRST.includes(type),
    keepsOld: retainedOn?.includes('replace'),
  }),
  deletion: ({ retainedOn }) => ({ action: retainedOn?.includes('delete') ? 'forget' : 'delete', deletesLast: true }),
};

export function templateDeploy(before: readonly Resource[], after: readonly Resource[]): Deploy {
  return compareAll(before, after, RULES);
}
