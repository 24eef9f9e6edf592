// What is wrong with whatever an app has put in the subnets of our networks. The rules are those of `check`. The network
// adds what a template does not say, and advice in its own terms.
import { type InSubnets, type Inventory, inventoryOf, known, type Subnet } from '../checks/inventory';
import { readTemplates } from '../checks/readers/cloudformation';
import { resourceInventory } from '../checks/readers/inputs';
import type { Template } from '../checks/readers/template';
import { type Config, readConfigs } from '../checks/readers/terraform-config';
import type { Rule } from '../checks/rule';
import { ACL_DROPS_REPLIES } from '../checks/rules/acl-drops-replies';
import { autoModeInIdleZone } from '../checks/rules/auto-mode-in-idle-zone';
import { CONFLICT } from '../checks/rules/conflict';
import { DEAD_ROUTE } from '../checks/rules/dead-route';
import { DNS_HOSTNAMES_OFF } from '../checks/rules/dns-hostnames-off';
import { DNS64_WITHOUT_NAT64 } from '../checks/rules/dns64-without-nat64';
import { EKS_SERVICE_RANGE } from '../checks/rules/eks-service-range';
import { ENDPOINT_SHUTS_OUT_PODS } from '../checks/rules/endpoint-shuts-out-pods';
import { KARPENTER_IN_PUBLIC_SUBNET } from '../checks/rules/karpenter-in-public-subnet';
import { NAT_WITHOUT_INTERNET } from '../checks/rules/nat-without-internet';
import { needsTwoZones } from '../checks/rules/needs-two-zones';
import { nodesWithoutEgress } from '../checks/rules/nodes-without-egress';
import { nodesWithoutPublicAddress } from '../checks/rules/nodes-without-public-address';
import { publicLoadBalancerInPrivateSubnet } from '../checks/rules/public-load-balancer-in-private-subnet';
import { subnetsOfAnotherCluster } from '../checks/rules/subnets-of-another-cluster';
import { twoSubnetsInZone } from '../checks/rules/two-subnets-in-zone';
import { zoneWithoutEks } from '../checks/rules/zone-without-eks';
import { type Finding, worded } from '../core/findings';
import { multiZoneAdvice } from '../model/aws/multi-zone';
import type { NetworkModel, NetworkSubnet } from '../model/aws/network';
import { isPublic } from '../model/aws/subnet-selection';
import { IDLE_TAG } from '../model/aws/tags';
import { type Terms, TERMS } from '../model/aws/terms';
import type { Resource } from '../resources/resource';
import { Unknown, UNKNOWN, Value } from '../resources/value';
import { memberFaults } from './member-faults';

export interface GuardedNetwork {
  readonly model: NetworkModel;
  /** By the path of each one's construct. */
  readonly subnets: ReadonlyMap<string, NetworkSubnet>;
}

const MEMBER_RULES = [
  CONFLICT,
  nodesWithoutEgress('put them in a private tier with a NAT, or give the network interfaceEndpoints: true'),
  NAT_WITHOUT_INTERNET,
  DEAD_ROUTE,
  ACL_DROPS_REPLIES,
  DNS_HOSTNAMES_OFF,
  ENDPOINT_SHUTS_OUT_PODS,
  DNS64_WITHOUT_NAT64,
  KARPENTER_IN_PUBLIC_SUBNET,
];

/** One item for each of `networks`. */
export function placementsInTemplates(
  templates: readonly Template[],
  networks: readonly GuardedNetwork[],
): Finding[][] {
  return placementFindings(readTemplates(templates), networks, TERMS.CloudFormation);
}

export function placementsInConfigs(configs: readonly Config[], networks: readonly GuardedNetwork[]): Finding[][] {
  return placementFindings(readConfigs(configs), networks, TERMS.Terraform);
}

function placementFindings(
  resources: readonly Resource[],
  networks: readonly GuardedNetwork[],
  terms: Terms,
): Finding[][] {
  const stacks = [...new Set(resources.map(({ stack }) => stack))];
  const lookedUp = stacks.flatMap((stack) => networks.flatMap((network) => lookedUpSubnets(stack, network)));
  const inventory = resourceInventory([...resources, ...lookedUp]);
  const faults = memberFaults(
    inventory,
    MEMBER_RULES,
    networks.map(({ subnets }) => [...subnets.keys()]),
  );
  const isNew = ({ id }: Finding, { model }: GuardedNetwork): boolean => !model.findings.some((told) => told.id === id);
  return networks.map((network, index) => [
    ...findingsOf(network, inventory, terms),
    ...faults[index].filter((fault) => isNew(fault, network)),
  ]);
}

function findingsOf({ model, subnets: byPath }: GuardedNetwork, inventory: Inventory, terms: Terms): Finding[] {
  const ownOf = (subnet: Subnet | undefined): NetworkSubnet | undefined => byPath.get(subnet?.at.construct ?? '');
  const described = new Map<Subnet | undefined, Subnet>(
    inventory.subnets.filter(ownOf).map((subnet) => [subnet, describe(subnet, ownOf(subnet)!, model)]),
  );

  const judge = <K extends 'multiZoneServices' | 'loadBalancers' | 'nodeGroups' | 'attachments'>(
    kind: K,
    rulesFor: (placed: Inventory[K][number], own: NetworkSubnet[]) => Rule[],
  ): Finding[] =>
    (inventory[kind] as readonly (Inventory[K][number] & InSubnets)[]).flatMap((placed) => {
      const own = known(placed.subnets.map(ownOf));
      if (own.length === 0) return [];
      const subnets = placed.subnets.map((subnet) => described.get(subnet) ?? subnet);
      const part = inventoryOf({ [kind]: [{ ...placed, subnets }], subnets: [...described.values()] });
      return rulesFor(placed, own).flatMap((rule) =>
        [...rule.check(part)].flatMap(({ severity, fault, fix }) =>
          severity ? worded({ id: rule.id, severity, fault: `${placed.at.construct} ${fault}`, fix }) : [],
        ),
      );
    });

  return [
    ...judge('multiZoneServices', ({ kind, name }, own) => {
      // A database that was left on the default subnets belongs in an isolated tier, if there is one.
      const dataTier = [...own, ...model.subnets].find(({ type }) => type === 'isolated')?.tier;
      const advice = multiZoneAdvice(model, terms, kind === 'eks' ? undefined : (dataTier ?? own[0].tier));
      return [
        zoneWithoutEks(advice),
        needsTwoZones(advice),
        EKS_SERVICE_RANGE,
        subnetsOfAnotherCluster(`give the network clusterName: "${name}", or give the cluster the network's name`),
        autoModeInIdleZone(
          `set ${terms.noNodePools}, and make a NodePool and a NodeClass with network.kubernetes.subnetSelectorTerms(). ` +
            'That NodeClass needs a node role of your own, with an access entry',
        ),
      ];
    }),
    ...judge('loadBalancers', ({ kind, internal }, own) => {
      const publicTier = model.loadBalancerSubnets.external.at(0)?.tier;
      const isMisplaced = internal === false && !own.every(isPublic);
      const advice = multiZoneAdvice(model, terms, isMisplaced ? publicTier : own[0].tier);
      const move = kind === 'application' ? advice : `give it ${terms.publicTier(publicTier!)}`;
      return [
        needsTwoZones(advice),
        twoSubnetsInZone(terms.pin),
        publicLoadBalancerInPrivateSubnet(
          publicTier ? move : 'make it internal, or add a utility tier and put it there',
        ),
      ];
    }),
    ...judge('nodeGroups', (_, own) => [
      nodesWithoutPublicAddress(
        `give tier "${own.find(isPublic)?.tier}" mapPublicIpOnLaunch: true, or put the nodes in a private tier`,
      ),
    ]),
    ...judge('attachments', () => [twoSubnetsInZone(terms.pin)]),
  ];
}

function describe(subnet: Subnet, own: NetworkSubnet, { nodeZones }: NetworkModel): Subnet {
  return {
    ...subnet,
    at: { ...subnet.at, resource: own.name },
    isPublic: isPublic(own),
    tagKeys: [...(subnet.tagKeys ?? []), ...(nodeZones.includes(own.zone) ? [] : [IDLE_TAG])],
  };
}

/** A template has only the ID of a subnet that was looked up, so the rules are told of it as if it were a resource. */
function lookedUpSubnets(stack: string, { subnets, model }: GuardedNetwork): Resource[] {
  return [...subnets]
    .filter(([, { id }]) => id !== undefined)
    .map(([path, { zone, id, cidr, existing }]) => ({
      type: 'AWS::EC2::Subnet',
      at: { file: stack, resource: id!, construct: path },
      address: `${stack} ${id}`,
      stack,
      props: new Value({
        Id: id,
        VpcId: new Unknown(model.vpc.ranges.join()),
        AvailabilityZone: zone,
        CidrBlock: cidr,
        MapPublicIpOnLaunch: UNKNOWN,
        Tags: existing?.tagKeys?.map((Key) => ({ Key })) ?? UNKNOWN,
      }),
    }));
}
