// What CloudFormation does to get from one set of templates to another.
import { settingsOf } from '../resources/consumers';
import { EXPORT, OPAQUE, type Resource } from '../resources/resource';
import { Resources } from '../resources/resources';
import { type Change, type Deploy, resourceOf } from './deploy';
import REPLACEMENTS from './replacements.json';
import { comparer, type Sameness } from './sameness';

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

export function templateDeploy(old: readonly Resource[], next: readonly Resource[]): Deploy {
  const [before, after] = [new Resources(old), new Resources(next)];
  const changes = new Map<string, Change | undefined>();
  const unsure = after.ofType(OPAQUE);
  const same = comparer((address) => ['add', 'replace'].includes(changeAt(address)?.action ?? ''));

  // A replacement changes each reference to the resource, and so may replace those that have one.
  function changeAt(address: string): Change | undefined {
    if (!changes.has(address))
      changes.set(address, undefined).set(address, compare(before.at(address), after.at(address)));
    return changes.get(address);
  }

  function compare(from: Resource | undefined, to: Resource | undefined): Change | undefined {
    const sides = { before: from, after: to };
    if (!from && !to) return undefined;
    if ([from, to].some((each) => each?.props.unknown)) {
      if (!from || !to || !same(from.props.raw, to.props.raw)) unsure.push((to ?? from)!);
      return undefined;
    }
    if (!from) return { ...sides, action: 'add', fields: [] };
    const deletion = from.retainedOn?.includes('delete') ? 'forget' : 'delete';
    if (!to) return { ...sides, action: deletion, fields: [], deletesLast: true };

    const answers = fieldAnswers(from, to);
    const having = (answer: Sameness): string[] => [...answers].flatMap(([key, each]) => (each === answer ? key : []));
    const [fields, doubtful] = [having(false), having(undefined)];
    const { yes = [], maybe = [] } = Object.hasOwn(TABLE, to.type) ? TABLE[to.type] : {};
    const replacing = from.type === to.type ? fields.filter((field) => yes.includes(field)) : ['Type'];
    if (replacing.length > 0) {
      const [deletesLast, keepsOld] = [!DELETED_FIRST.includes(to.type), to.retainedOn?.includes('replace')];
      return { ...sides, action: 'replace', fields: replacing, deletesLast, keepsOld };
    }
    if (doubtful.length > 0 || fields.some((field) => maybe.includes(field))) unsure.push(to);
    return fields.length > 0 ? { ...sides, action: 'change', fields } : undefined;
  }

  function fieldAnswers(from: Resource, to: Resource): Map<string, Sameness> {
    const [oldFields, newFields] = [from, to].map((each) => new Map(settingsOf(each).entries()));
    const keys = [...oldFields.keys(), ...newFields.keys()].filter((key) => to.type !== EXPORT || key === 'Value');
    return new Map(keys.map((key) => [key, same(oldFields.get(key)?.raw, newFields.get(key)?.raw)]));
  }

  for (const { address } of [...after.all, ...before.all]) changeAt(address);
  const order = new Map([...after.all, ...before.all].map((resource, index) => [resource, index]));
  const found = [...changes.values()].filter((change) => change !== undefined);
  return {
    engine: 'CloudFormation',
    before: before.all,
    after: after.all,
    changes: found.sort((a, b) => order.get(resourceOf(a))! - order.get(resourceOf(b))!),
    unsure,
  };
}
