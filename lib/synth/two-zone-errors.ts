// The check rules about zones, applied to whatever an app has put in the subnets of our networks.
import { type InSubnets, inventoryOf } from '../checks/inventory';
import { resourceInventory } from '../checks/readers';
import { readTemplates, type Template } from '../checks/readers/cloudformation';
import { type Resource, Value } from '../checks/readers/resources';
import { needsTwoZones } from '../checks/rules/needs-two-zones';
import { zoneWithoutEks } from '../checks/rules/zone-without-eks';
import { withId } from './framework';

export interface GuardedNetwork {
  /** The construct path of each subnet. One that was looked up has an ID too. */
  readonly subnets: readonly { readonly path: string; readonly zone: string; readonly id?: string }[];
  /** The fix to offer, in place of the rules' general one. */
  readonly advice: string;
}

export function twoZoneErrors(templates: readonly Template[], networks: readonly GuardedNetwork[]): string[] {
  const lookedUp = templates.flatMap(({ file }) => networks.flatMap((network) => lookedUpSubnets(file, network)));
  const inventory = resourceInventory([...readTemplates(templates), ...lookedUp]);
  return networks.flatMap(({ subnets, advice }) => {
    const paths = new Set<string | undefined>(subnets.map(({ path }) => path));
    const isInNetwork = (service: InSubnets): boolean =>
      service.subnets.some((subnet) => paths.has(subnet?.at.construct));
    const services = inventoryOf({
      loadBalancers: inventory.loadBalancers.filter(isInNetwork),
      multiZoneServices: inventory.multiZoneServices.filter(isInNetwork),
    });
    return [zoneWithoutEks(advice), needsTwoZones(advice)].flatMap((rule) =>
      [...rule.check(services)].flatMap(({ at, message }) =>
        message ? withId({ id: rule.id, message: `${at.construct} ${message}` }) : [],
      ),
    );
  });
}

/** A template has only the ID of a subnet that was looked up, so the rules are told its zone as if it were a resource. */
function lookedUpSubnets(file: string, { subnets }: GuardedNetwork): Resource[] {
  return subnets
    .filter(({ id }) => id !== undefined)
    .map(({ path, zone, id }) => ({
      type: 'AWS::EC2::Subnet',
      at: { file, resource: id!, construct: path },
      address: `${file} ${id}`,
      stack: file,
      props: new Value({ Id: id, AvailabilityZone: zone }),
    }));
}
