// Utility subnets that are added to a network which has no utility tier.
import { refuseAt, warning } from '../../core/findings';
import type { Plan } from '../../layout/planner';
import type { Tier } from '../../layout/types';
import type { ChoiceRecord } from '../choices';
import { choicesAfter, type History } from '../history';
import { ResourceList } from '../resources';
import type { GcePart, NetworkModel } from './network';
import type { GceResource } from './resources';
import { layOutSubnets } from './subnet-layout';
import { addUtilitySubnets } from './subnets';

/** The props of a utility subnet on GCE. */
export interface UtilityOptions {
  /**
   * Where to find room. Required beside a looked-up network.
   * @default - the network's `cidr`
   * @format ipv4-range
   */
  readonly cidr?: string;
  /**
   * The exact size of the utility subnet.
   * @default - /24, or what fits
   */
  readonly prefixLength?: number;
  /**
   * Makes the proxy-only subnet now, as for load balancers that Kubernetes makes.
   * @default - only when an `InternalLB` needs it
   */
  readonly proxySubnet?: boolean;
  /**
   * Other names for the `utility` and `proxy` subnets.
   * @default - derived names
   * @format gce-name
   */
  readonly subnetNames?: Readonly<Record<string, string>>;
  /**
   * Which of `utility` and `proxy` exist already, to be imported into Terraform state.
   * @default - none
   * @minItems 1 @maxItems 64 @uniqueItems
   */
  readonly adoptSubnets?: readonly string[];
}

/** These subnets have a lock entry of their own, so their layout and choices are kept apart from the network's. */
export interface UtilityPlan {
  readonly part: GcePart;
  readonly layout: Plan;
  readonly choices: ChoiceRecord;
}

export interface UtilityInputs {
  /** The path of the network's construct. */
  readonly networkPath: string;
  /** The network's `reserved`. */
  readonly reserved?: readonly string[];
  readonly history: History;
}

export function planUtilitySubnets(
  network: NetworkModel,
  { cidr = network.layout.cidr, prefixLength, proxySubnet, subnetNames, adoptSubnets }: UtilityOptions,
  { networkPath, reserved, history }: UtilityInputs,
): UtilityPlan {
  if (cidr === undefined) {
    refuseAt(
      ['cidr'],
      'missing-value',
      `is missing: ${networkPath} was looked up, and a GCE network has no range of its own`,
      'say where to find room, such as "10.9.0.0/22"',
    );
  }
  const tiers: Tier[] = [{ name: 'utility', type: 'utility', prefixLength }];
  if (proxySubnet) tiers.push({ name: 'proxy', type: 'proxy' });
  const laidOut = layOutSubnets(network, { cidr, tiers, reserved, subnetNames, adoptSubnets }, history);

  const resources = new ResourceList<GceResource>();
  const choices = choicesAfter(history);
  const tooEarly = Object.values(network.loadBalancers ?? {}).map((path) =>
    warning(
      'load-balancer-before-utility',
      `${path} was made before these subnets, so its address is in the node subnet`,
      'make the UtilitySubnets first',
    ),
  );
  const part = {
    ...addUtilitySubnets(resources, network, laidOut, history, choices),
    resources: resources.byKey,
    firewallRules: [],
    choices: {},
    findings: [...tooEarly, ...laidOut.findings],
  };
  return { part, layout: laidOut.plan, choices: choices.made };
}
