// What a VPC may have beside its subnets and their egress. Each such part is adopted only if props can state all of it.
import { distinct } from '../core/collections';
import type { Identities } from '../model/adoption';
import type { AwsTier, NetworkOptions } from '../model/aws/options';
import type { ChoiceRecord } from '../model/choices';
import type { Resource } from '../resources/resource';
import type { FoundRoute, VpcSurvey } from './aws-survey';
import type { SortedSubnet } from './aws-tiers';

/** A VPC whose subnets are sorted into tiers. */
export interface FoundVpc {
  readonly survey: VpcSurvey;
  readonly subnets: readonly SortedSubnet[];
  /** False for a resource that other code goes on making. */
  canTake(resource: Resource): boolean;
  /** The tiers that these subnets make up. Undefined if one is not ours, or if they are only a part of a tier. */
  wholeTiers(some: readonly (Resource | undefined)[]): string[] | undefined;
}

export interface Part {
  /** By key. */
  readonly found: readonly (readonly [string, Resource | undefined])[];
  readonly props?: Pick<NetworkOptions, 'routes' | 'transitGateways'>;
  readonly tiers?: Readonly<Record<string, Partial<AwsTier>>>;
  readonly routes?: readonly (readonly [SortedSubnet, FoundRoute])[];
  /** What Terraform needs to know beyond the resources that are found. */
  readonly identities?: Identities;
  readonly choices?: ChoiceRecord;
}

export function toFoundVpc(
  survey: VpcSurvey,
  subnets: readonly SortedSubnet[],
  canTake: FoundVpc['canTake'],
): FoundVpc {
  const wholeTiers: FoundVpc['wholeTiers'] = (some) => {
    const tiers = distinct(some.map((each) => subnets.find(({ resource }) => resource === each)?.tier));
    const isWhole = subnets.every(({ tier, resource }) => !tiers.includes(tier) || some.includes(resource));
    return isWhole && !tiers.includes(undefined) ? (tiers as string[]) : undefined;
  };
  return { survey, subnets, canTake, wholeTiers };
}

export function dbSubnetGroupsIn({ survey, canTake, wholeTiers }: FoundVpc): Part[] {
  const groups = survey.resources.ofType('AWS::RDS::DBSubnetGroup', 'aws_db_subnet_group').filter(canTake);
  const byTier = new Map(
    groups.map((group) => [wholeTiers(survey.allLinked(group, 'subnet_ids'))?.join() ?? '', group]),
  );
  return [...byTier]
    .filter(([tier]) => tier && !tier.includes(','))
    .map(([tier, group]) => ({
      found: [[`db-subnet-group/${tier}`, group]],
      tiers: { [tier]: { dbSubnetGroup: true } },
    }));
}
