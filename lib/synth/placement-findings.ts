// What is wrong with whatever an app has put in the subnets of our networks.
import {
  type InSubnets,
  type Inventory,
  inventoryOf,
  type LoadBalancer,
  type MultiZoneService,
} from '../checks/inventory';
import { resourceInventory } from '../checks/readers';
import { readTemplates, type Template } from '../checks/readers/cloudformation';
import { type Config, readConfigs } from '../checks/readers/terraform-config';
import { type Resource, Value } from '../checks/readers/resources';
import type { Rule } from '../checks/rule';
import { needsTwoZones } from '../checks/rules/needs-two-zones';
import { zoneWithoutEks } from '../checks/rules/zone-without-eks';
import { failure, type Finding, warning } from '../core/findings';
import { listZones, zonesIn } from '../core/zones';
import { multiZoneAdvice } from '../model/aws/multi-zone';
import type { NetworkModel, NetworkSubnet } from '../model/aws/network';
import { isPublic } from '../model/aws/subnet-selection';
import { type Terms, TERMS } from '../model/aws/terms';

export interface GuardedNetwork {
  readonly model: NetworkModel;
  /** By the path of each one's construct. */
  readonly subnets: ReadonlyMap<string, NetworkSubnet>;
}

/** The findings of each network, in the order of `networks`. */
export function placementsInTemplates(
  templates: readonly Template[],
  networks: readonly GuardedNetwork[],
): Finding[][] {
  return placementFindings(readTemplates(templates), networks, TERMS.CloudFormation);
}

export function placementsInConfigs(configs: readonly Config[], network: GuardedNetwork): Finding[] {
  return placementFindings(readConfigs(configs), [network], TERMS.Terraform)[0];
}

function placementFindings(
  resources: readonly Resource[],
  networks: readonly GuardedNetwork[],
  terms: Terms,
): Finding[][] {
  const files = [...new Set(resources.map(({ stack }) => stack))];
  const lookedUp = files.flatMap((file) => networks.flatMap((network) => lookedUpSubnets(file, network)));
  const { loadBalancers, multiZoneServices } = resourceInventory([...resources, ...lookedUp]);
  return networks.map(({ model, subnets }) => {
    const judge = <T extends InSubnets>(
      service: T,
      about: (model: NetworkModel, service: T, own: NetworkSubnet[], terms: Terms) => Finding[],
    ): Finding[] => {
      const own = service.subnets.flatMap((subnet) => subnets.get(subnet?.at.construct ?? '') ?? []);
      const findings = own.length > 0 ? about(model, service, own, terms) : [];
      return findings.map((finding) => ({ ...finding, message: `${service.at.construct} ${finding.message}` }));
    };
    return [
      ...multiZoneServices.flatMap((service) => judge(service, aboutService)),
      ...loadBalancers.flatMap((balancer) => judge(balancer, aboutLoadBalancer)),
    ];
  });
}

function aboutService(network: NetworkModel, service: MultiZoneService, own: NetworkSubnet[], terms: Terms): Finding[] {
  const advice = multiZoneAdvice(network, terms, service.kind === 'eks' ? undefined : own[0].tier);
  const errors = errorsOf([zoneWithoutEks(advice), needsTwoZones(advice)], { multiZoneServices: [service] });
  const idle = zonesIn(own).filter((zone) => !network.nodeZones.includes(zone));
  if (!service.builtInNodePools || idle.length === 0) return errors;
  return [
    ...errors,
    warning(
      'auto-mode-in-idle-zone',
      `is in Auto Mode, whose built-in node pools start nodes in all of its subnets, and so in the idle ${listZones(idle)}; ` +
        `set ${terms.noNodePools}, and make a NodePool and a NodeClass with network.kubernetes.subnetSelectorTerms(). ` +
        'That NodeClass needs a node role of your own, with an access entry',
    ),
  ];
}

function aboutLoadBalancer(
  network: NetworkModel,
  balancer: LoadBalancer,
  own: NetworkSubnet[],
  terms: Terms,
): Finding[] {
  const closed =
    balancer.internal === false && balancer.kind !== 'gateway' ? own.filter((subnet) => !isPublic(subnet)) : [];
  const publicTier = network.loadBalancerSubnets.external.at(0)?.tier;
  const advice = multiZoneAdvice(network, terms, closed.length > 0 ? publicTier : own[0].tier);
  const errors = errorsOf([needsTwoZones(advice)], { loadBalancers: [balancer] });
  if (closed.length === 0) return errors;
  const fix = balancer.kind === 'application' ? advice : `give it ${terms.publicTier(publicTier!)}`;
  return [
    ...errors,
    warning(
      'public-load-balancer-in-private-subnet',
      `faces the internet, which cannot reach it in ${closed.map(({ name }) => name).join(' and ')}; ` +
        (publicTier ? fix : 'make it internal, or add a utility tier and put it there'),
    ),
  ];
}

function errorsOf(rules: readonly Rule[], part: Partial<Inventory>): Finding[] {
  return rules.flatMap((rule) =>
    [...rule.check(inventoryOf(part))].flatMap(({ message }) => (message ? failure(rule.id, message) : [])),
  );
}

/** A template has only the ID of a subnet that was looked up, so the rules are told its zone as if it were a resource. */
function lookedUpSubnets(file: string, { subnets }: GuardedNetwork): Resource[] {
  return [...subnets]
    .filter(([, { id }]) => id !== undefined)
    .map(([path, { zone, id }]) => ({
      type: 'AWS::EC2::Subnet',
      at: { file, resource: id!, construct: path },
      address: `${file} ${id}`,
      stack: file,
      props: new Value({ Id: id, AvailabilityZone: zone }),
    }));
}
