// Which zones of a network on AWS kOps is told of. kOps puts its load balancers in every zone that the manifest lists, and
// refuses to take one out of a subnet. So an idle zone is left out while it can be, and once listed, it stays listed.
import { zonesIn } from '../core/zones';
import type { NetworkModel } from '../model/aws/network';
import { CHOICE, type ChoiceKey, type ChoiceRecord } from '../model/choices';
import type { History } from '../model/history';
import { findEntry, type KopsEntry, type KopsOrigin } from './kops-origin';

export interface KopsZones {
  /** The zones whose subnets the manifest lists. A bastion's load balancer is in all of them. */
  readonly listed: readonly string[];
  /** The manifest's names for the subnets that the API's load balancer must keep out of. */
  readonly notForApi: readonly string[];
  readonly choices: ChoiceRecord;
}

export function chooseKopsZones(
  { subnets, nodeZones }: NetworkModel,
  { locked }: History,
  origin?: KopsOrigin,
): KopsZones {
  const zonesWhere = (test: (entry?: KopsEntry) => unknown): string[] =>
    zonesIn(subnets.filter((subnet) => test(findEntry(subnet, origin))));
  const named = zonesWhere((entry) => entry?.named);
  const earlier: Partial<ChoiceRecord> = locked?.choices ?? {};
  // Where the lock has no record, as after an adoption, kOps is taken to be wherever there were nodes or instance groups.
  const unrecorded = zonesIn(locked?.subnets ?? []).filter(
    (zone) => CHOICE.loadBalancerTier('internal', zone) in earlier || named.includes(zone),
  );
  // A looked-up network may have no lock entry at all.
  const running = origin?.isFromStore ? zonesIn(subnets.filter(({ existing }) => existing)) : [];
  const choose = (key: ChoiceKey, needed: readonly string[]): string[] => {
    const wanted = [...nodeZones, ...needed, ...running, ...(earlier[key]?.split(',') ?? unrecorded)];
    return zonesIn(subnets).filter((zone) => wanted.includes(zone));
  };

  const listed = choose(CHOICE.kopsZones, named);
  const forApi = choose(
    CHOICE.kopsApiZones,
    zonesWhere((entry) => entry?.hasControlPlane),
  );
  return {
    listed,
    notForApi: subnets
      .filter(({ zone }) => !forApi.includes(zone))
      .map((subnet) => findEntry(subnet, origin)?.name ?? subnet.name),
    // With no idle zone, the node zones say it all.
    choices: subnets.every(({ zone }) => nodeZones.includes(zone))
      ? {}
      : { [CHOICE.kopsZones]: listed.toSorted().join(), [CHOICE.kopsApiZones]: forApi.toSorted().join() },
  };
}
