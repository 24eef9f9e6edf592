// Gives the constructs of an adopted network the identities that their resources have in the deployed stack.
import { CfnResource, Stack, TagManager, Token } from 'aws-cdk-lib';
import { Construct, type IConstruct } from 'constructs';
import { refuse } from '../../core/findings';
import type { Identity } from '../../model/adoption';

/** Above the `Name` that the CDK adds, and below the tags that the model sets. */
const KEPT_TAGS = 150;

export function cfnResourceOf(construct?: IConstruct): CfnResource | undefined {
  // A flow log calls its resource `FlowLog`.
  return [construct, construct?.node.defaultChild, ...(construct?.node.children ?? [])].find(
    (each): each is CfnResource => each !== undefined && CfnResource.isCfnResource(each),
  );
}

/** `stated` has the tags of the props, which win over those that were found. */
export function keepIdentity(
  construct: IConstruct,
  { id, parts = {}, tags = {}, kept = {} }: Identity,
  stated: object,
): void {
  const resource = cfnResourceOf(construct)!;
  const ownParts = construct.node
    .findAll()
    .filter(CfnResource.isCfnResource)
    .filter(({ cfnResourceType }) => parts[cfnResourceType]);
  resource.overrideLogicalId(id!);
  for (const part of ownParts) part.overrideLogicalId(parts[part.cfnResourceType]);
  for (const [path, value] of Object.entries(kept)) resource.addOverride(path, value ?? undefined);
  for (const [key, value] of Object.entries(tags).filter(([each]) => !(each in stated)))
    [resource, ...ownParts].forEach((each) => TagManager.of(each)?.setTag(key, Token.asString(value), KEPT_TAGS));
}

/**
 * The scope and the ID that put a construct where the `ec2.Vpc` was. Whatever the user adds to it or to its subnets then
 * keeps its logical ID and its description, both of which the CDK makes from paths.
 */
export function parentAndId(network: Construct, path: string): [Construct, string] {
  const stack = Stack.of(network);
  const start = path.startsWith(`${stack.node.path}/`) ? stack.node.path.length : path.indexOf('/');
  const ids = path.slice(start + 1).split('/');
  const scope = ids
    .slice(0, -1)
    .reduce((parent: Construct, id) => parent.node.tryFindChild(id) ?? new Construct(parent, id), stack);
  const other = scope.node.tryFindChild(ids.at(-1)!);
  if (other) {
    refuse(
      'duplicate',
      `the adopted VPC keeps the path ${other.node.path}, which is taken`,
      other === network ? 'give the ClusterNetwork another ID, such as "Network"' : 'remove the ec2.Vpc that is there',
    );
  }
  return [scope, ids.at(-1)!];
}
