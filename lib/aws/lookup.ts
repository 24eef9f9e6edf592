// Look-ups through the CDK CLI's own context providers. Each returns undefined until the CLI has the answer.
// Their props make up the keys of users' cdk.context.json files, so a change to one discards those answers.
import { ContextProvider, type cx_api, Stack } from 'aws-cdk-lib';
import type { Construct } from 'constructs';
import { refuse } from '../core/findings';
import { checkOneVpc } from '../model/aws/listed-subnets';
import type { LiveSubnet, LiveVpc } from '../model/aws/live';
import type { VpcQuery } from '../synth/aws/assemble';
import { environmentOf } from './cdk';

export function lookUp(scope: Construct, query: VpcQuery): LiveVpc | undefined {
  const vpcId = query.vpcId ?? lookUpVpcOf(scope, query.subnetIds!);
  return vpcId === undefined ? undefined : lookUpVpc(scope, vpcId, query.byZoneId);
}

/** It is a placeholder until the CLI has the answer, and until then nothing is judged or locked. */
export function lookUpAllocation(scope: Construct, address: string): string {
  const props = {
    typeName: 'AWS::EC2::EIP',
    propertyMatch: { PublicIp: address },
    propertiesToReturn: ['AllocationId'],
  };
  const query = { provider: 'cc-api-provider', props };
  const answer = ask<{ AllocationId: string }[]>(scope, query);
  if (answer?.length === 0)
    refuse(
      'lookup-failed',
      `there is no Elastic IP with the address ${address}`,
      `check the address, the account and the region. If it is new, run: cdk context --reset '${ContextProvider.getKey(scope, query).key}'`,
    );
  return answer?.[0].AllocationId ?? 'eipalloc-pending';
}

function lookUpVpcOf(scope: Construct, subnetIds: readonly string[]): string | undefined {
  const vpcIds = lookUpSubnets(scope, subnetIds, 'VpcId');
  checkOneVpc(vpcIds);
  return vpcIds.size === subnetIds.length ? vpcIds.get(subnetIds[0]) : undefined;
}

function lookUpVpc(scope: Construct, vpcId: string, byZoneId: boolean): LiveVpc | undefined {
  const query = { provider: 'vpc-provider', props: { filter: { 'vpc-id': vpcId }, returnAsymmetricSubnets: true } };
  const answer = ask<cx_api.VpcContextResponse>(scope, query);
  if (!answer) return undefined;

  const subnets = (answer.subnetGroups ?? []).flatMap((group) =>
    group.subnets.map((subnet): LiveSubnet => ({
      id: subnet.subnetId,
      zone: subnet.availabilityZone,
      zoneName: subnet.availabilityZone,
      cidr: subnet.cidr ?? undefined,
      routeTableId: subnet.routeTableId,
      kind: group.type,
      group: group.name,
    })),
  );
  const refresh = `cdk context --reset '${ContextProvider.getKey(scope, query).key}'`;
  const cidr =
    answer.vpcCidrBlock ?? refuse('stale-lookup', `the cached look-up of ${vpcId} has no range`, `run: ${refresh}`);
  const located = byZoneId ? withZoneIds(scope, subnets) : subnets;
  return located && { id: vpcId, cidr, subnets: located, vpnGatewayId: answer.vpnGatewayId, refresh };
}

/** The VPC look-up has only zone names. One subnet of each zone tells its ID. */
function withZoneIds(scope: Construct, subnets: readonly LiveSubnet[]): LiveSubnet[] | undefined {
  const samples = new Map(subnets.map(({ zoneName, id }) => [zoneName, id]));
  const zoneIds = lookUpSubnets(scope, [...samples.values()], 'AvailabilityZoneId');
  if (zoneIds.size < samples.size) return undefined;
  return subnets.map((subnet) => ({ ...subnet, zone: zoneIds.get(samples.get(subnet.zoneName)!)! }));
}

/** Subnet ID → the property, for those that are answered. */
function lookUpSubnets(scope: Construct, ids: readonly string[], property: string): Map<string, string> {
  return new Map(
    ids.flatMap((id) => {
      const props = { typeName: 'AWS::EC2::Subnet', exactIdentifier: id, propertiesToReturn: [property] };
      const answer = ask<Record<string, string>[]>(scope, { provider: 'cc-api-provider', props });
      if (answer?.length === 0)
        refuse('unknown-subnet', `subnet "${id}" was not found`, 'check the ID, the account and the region');
      return answer ? [[id, answer[0][property]]] : [];
    }),
  );
}

function ask<T>(scope: Construct, query: { provider: string; props: Record<string, unknown> }): T | undefined {
  const { account, region } = environmentOf(scope);
  if (account === undefined || region === undefined) {
    refuse(
      'no-environment',
      `stack "${Stack.of(scope).node.path}" has no account or region, and a look-up needs both`,
      'give it env: { account: process.env.CDK_DEFAULT_ACCOUNT, region: process.env.CDK_DEFAULT_REGION }',
    );
  }
  return ContextProvider.getValue(scope, { ...query, dummyValue: undefined }).value;
}
