// Turns a part of the model into aws-cdk-lib constructs. Every decision has been made by now.
import { Tags, Validations } from 'aws-cdk-lib';
import type { IConstruct } from 'constructs';
import { identityOf } from '../../model/adoption';
import type { AwsResource } from '../../model/aws/resources';
import type { Ref } from '../../model/resources';
import { keepIdentity } from './adopted';
import { CONNECTION_EMITTERS } from './connections';
import type { AwsEmitters, Context } from './context';
import { ENDPOINT_EMITTERS } from './endpoints';
import { LOAD_BALANCER_EMITTERS } from './load-balancer';
import { SECURITY_GROUP_EMITTERS } from './security-groups';
import { SUBNET_EMITTERS } from './subnets';
import { TIER_EMITTERS } from './tiers';
import { VPC_EMITTERS } from './vpc';

const EMITTERS: AwsEmitters<AwsResource['kind']> = {
  ...VPC_EMITTERS,
  ...SUBNET_EMITTERS,
  ...TIER_EMITTERS,
  ...CONNECTION_EMITTERS,
  ...ENDPOINT_EMITTERS,
  ...SECURITY_GROUP_EMITTERS,
  ...LOAD_BALANCER_EMITTERS,
};

export function emitPart(context: Omit<Context, 'self'>): void {
  const { scope, part, emitted, vpc, adopted } = context;
  for (const [key, resource] of Object.entries(part.resources)) {
    const construct = EMITTERS[resource.kind](resource as never, { ...context, self: { ref: key } });
    for (const dependency of resource.dependsOn ?? [])
      construct!.node.addDependency(emitted.get(dependency as Ref<AwsResource['kind']>) as IConstruct);
    const identity = identityOf(adopted, key, resource);
    if (identity) keepIdentity(construct!, identity, part.tags ?? {});
    emitted.set(key, construct);
  }
  // The CDK's validator warns of literal zones. Older releases of aws-cdk-lib have no validator.
  if (Object.values(part.resources).some(({ kind }) => kind === 'subnet'))
    Validations?.of(scope).acknowledge({
      id: 'CloudFormation-Validate::W3010',
      reason: 'Zones are named so that subnets never move.',
    });

  // Only recent CloudFormation schemas give a listener tags, and linters with an older one refuse them.
  const excludeResourceTypes = ['AWS::ElasticLoadBalancingV2::Listener'];
  const scopes = 'vpc' in part.resources && !vpc.node.scopes.includes(scope) ? [scope, vpc] : [scope];
  for (const [key, value] of Object.entries(part.tags ?? {}))
    scopes.forEach((each) => Tags.of(each).add(key, value, { excludeResourceTypes }));
}
