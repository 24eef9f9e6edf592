// What a network needs of aws-cdk-lib.
import { cx_api, FeatureFlags } from 'aws-cdk-lib';
import type { Construct } from 'constructs';
import type { PlannedNetwork, Platform } from '../synth/aws/assemble';
import type { AwsNetwork } from '../synth/aws/network';
import type { Emitted } from '../synth/emitted';
import { locate } from '../synth/framework';
import { noParts, ownerName, wholeHistory } from '../synth/network';
import { CDK, environmentOf } from './cdk';
import { emitPart } from './emit';
import { parentAndId } from './emit/adopted';
import { ClusterVpc } from './emit/cluster-vpc';
import type { AwsConstructs, UserObjects } from './emit/context';
import { emitUnusedExports, exportsOf } from './exports';
import { lookUp, lookUpAllocation } from './lookup';
import type { ClusterNetworkProps } from './props';
import { type EmittedNetwork, keepRouteIds, routesWithIds } from './route-ids';
import { usersOwnIn } from './users-own';

export interface CdkNetwork extends AwsNetwork<UserObjects> {
  readonly scope: Construct;
  readonly emitted: Emitted<AwsConstructs>;
  readonly vpc: ClusterVpc;
}

export function cdkPlatform(scope: Construct): Platform<CdkNetwork> {
  // It refuses a construct that is in no stack, before the CDK can.
  locate(CDK, scope);
  return {
    framework: CDK,
    scope,
    environment: environmentOf(scope),
    restrictsDefaultGroups: FeatureFlags.of(scope).isEnabled(cx_api.EC2_RESTRICT_DEFAULT_SECURITY_GROUP),
    lookUp: (query) => lookUp(scope, query),
    withEmitter: (planned) => withEmitter(scope, planned),
  };
}

function withEmitter(scope: Construct, planned: PlannedNetwork): CdkNetwork {
  const { flowLogs, internetGatewayId } = planned.props as Partial<ClusterNetworkProps>;
  const { adopted } = planned.entry.history;
  const parts = noParts<AwsConstructs>();
  const { emitted } = parts;
  const identity = adopted?.identities.vpc;
  const [parent, id] = identity?.path ? parentAndId(scope, identity.path) : [scope, 'Vpc'];
  const find = (key: string): unknown => emitted.find(key);
  const vpc = new ClusterVpc(parent, id, planned.model, {
    find,
    internetGatewayId,
    identity,
  });
  const besideLock = (): EmittedNetwork => ({
    emitted,
    deployed: wholeHistory(network).deployed ?? {},
    ownerName: (construct) => ownerName(network, construct),
  });

  const network: CdkNetwork = {
    ...planned,
    ...parts,
    entryPoint: 'aws',
    framework: CDK,
    scope,
    vpc,
    ids: vpc,
    environmentOf,
    emit(at: Construct, part, objects = { flowLogOptions: typeof flowLogs === 'object' ? flowLogs : undefined }) {
      const utilityScope = network.utilityScope as Construct | undefined;
      emitPart({
        scope: at,
        part,
        objects,
        vpc,
        emitted,
        utilityScope,
        adopted: at === scope ? adopted : undefined,
        lookUpAllocation: (address) => lookUpAllocation(at, address),
      });
      keepRouteIds(besideLock(), part);
    },
    rememberMore: () => ({ ...routesWithIds(besideLock(), network.model), ...exportsOf(besideLock()) }),
    usersOwn: () => usersOwnIn(scope, besideLock().deployed),
  };
  // The CDK makes its own exports after all aspects have run, so a validation is the only hook that can see them.
  CDK.addValidation(scope, () => {
    if (wholeHistory(network).deployed) emitUnusedExports(besideLock());
    return [];
  });
  return network;
}
