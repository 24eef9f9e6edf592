// An eksctl ClusterConfig as the network that eksctl would make, or that it is told to use.
import { Cidr } from '../../core/cidr';
import { attempt } from '../../core/findings';
import { fieldsOf } from '../../core/source';
import type { Field } from '../../core/yaml';
import { isZoneId, regionOf } from '../../core/zones';
import {
  type Inventory,
  inventoryOf,
  type Network,
  type NodeGroup,
  type PartlyKnown,
  type Range,
  type Subnet,
} from '../inventory';
import { originOf } from './kops';

const DEFAULT_VPC = '192.168.0.0/16';

interface ListedSubnet extends Subnet {
  /** What a node group may call it: its key, and its ID. */
  readonly names: PartlyKnown<string>;
  readonly range?: Field;
}

export function isClusterConfig({ value }: Field): boolean {
  const { apiVersion, kind } = fieldsOf(value);
  return String(apiVersion).startsWith('eksctl.io/') && kind === 'ClusterConfig';
}

/** These files are often filled in by envsubst, so a placeholder is unknown, and no fault. */
const textOf = (field: Field): string | undefined =>
  typeof field.value === 'string' ? attempt(() => field.text()) : field.text();
const isSet = ({ value }: Field): boolean => value !== undefined;

export function eksctlInventory(config: Field): Inventory {
  const vpc = config.get('vpc');
  const listed = (['public', 'private'] as const).flatMap((tier) => {
    const map = vpc.get('subnets').get(tier);
    if (isSet(map) && !map.isMap())
      map.refuse('invalid-manifest', 'must map zones or names to subnets, as in us-east-2a: { id: subnet-0abc }');
    return Object.keys(fieldsOf(map.value)).map((key) => ({ tier, key, field: map.get(key) }));
  });
  const exists = isSet(vpc.get('id')) || listed.some(({ field }) => isSet(field.get('id')));
  const block = isSet(vpc.get('cidr')) || exists || listed.length > 0 ? textOf(vpc.get('cidr')) : DEFAULT_VPC;
  // A VPC that exists may have further ranges. `extraCIDRs` may be those, or those of other networks.
  const mayHaveMore = exists || isSet(vpc.get('extraCIDRs'));
  const network: Network = {
    cloud: 'aws',
    tool: 'eksctl',
    at: originOf(vpc),
    blocks: [Cidr.tryParse(block), ...(mayHaveMore ? [undefined] : [])],
  };

  const given = listed.map(({ tier, key, field }): ListedSubnet => {
    const range = field.get('cidr');
    return {
      at: originOf(field),
      network,
      names: [key, textOf(field.get('id'))],
      range,
      cidr: Cidr.tryParse(textOf(range)),
      zone: isSet(field.get('az')) ? textOf(field.get('az')) : regionOf(key) || isZoneId(key) ? key : undefined,
      isPublic: tier === 'public',
      tagKeys: [undefined],
    };
  });
  // eksctl makes a public and a private subnet in each zone, and tags both for load balancers.
  const made = config
    .get('availabilityZones')
    .items()
    .flatMap((zone) =>
      [true, false].map((isPublic): ListedSubnet => ({
        at: originOf(zone),
        network,
        names: [],
        zone: textOf(zone),
        isPublic,
        assignsPublicIp: isPublic,
        tagKeys: [],
      })),
    );
  const subnets = given.length > 0 ? given : made;

  const range = (kind: Range['kind'], field: Field): Range[] => {
    const text = textOf(field);
    return isSet(field) ? [{ at: originOf(field), network, kind, text, cidr: Cidr.tryParse(text) }] : [];
  };
  const named = (list: Field): PartlyKnown<Subnet> =>
    list
      .items()
      .map(textOf)
      .map((text) => subnets.find(({ names }) => text !== undefined && names.includes(text)));
  const orUnknown = (some: PartlyKnown<Subnet>): PartlyKnown<Subnet> => (some.length > 0 ? some : [undefined]);
  const privateSubnets = subnets.filter(({ isPublic }) => !isPublic);
  const name = textOf(config.get('metadata').get('name'));

  const nodeGroup = (field: Field, tier: readonly Subnet[]): NodeGroup => {
    const zones = [...field.get('availabilityZones').items(), ...field.get('localZones').items()].map(textOf);
    const inZones = zones.map((zone) => tier.find((subnet) => zone !== undefined && subnet.zone === zone));
    const own = [named(field.get('subnets')), inZones, tier].find((some) => some.length > 0) ?? [undefined];
    return { at: originOf(field), subnets: own, runsKubernetes: true, cluster: name, publicIpFrom: 'none' };
  };
  const autoMode = config.get('autoModeConfig');
  const isAutoMode = autoMode.get('enabled').value === true;
  const services = config.get('kubernetesNetworkConfig').get('serviceIPv4CIDR');
  const pinned = named(vpc.get('controlPlaneSubnetIDs'));

  return inventoryOf({
    ranges: [
      ...range('block', vpc.get('cidr')),
      ...given.flatMap((subnet) => (subnet.range ? range('subnet', subnet.range) : [])),
    ],
    subnets,
    nodeGroups: [
      ...[...config.get('nodeGroups').items(), ...config.get('managedNodeGroups').items()]
        .filter((group) => group.get('maxSize').value !== 0)
        .map((group) =>
          nodeGroup(
            group,
            group.get('privateNetworking').value === true ? privateSubnets : subnets.filter(({ isPublic }) => isPublic),
          ),
        ),
      ...[
        ...config.get('fargateProfiles').items(),
        ...[config.get('karpenter')].filter(isSet),
        ...(isAutoMode ? [autoMode] : []),
      ].map((field) => nodeGroup(field, privateSubnets)),
    ],
    // A control plane on an Outpost needs only one subnet.
    multiZoneServices: isSet(config.get('outpost'))
      ? []
      : [
          {
            at: { ...originOf(config.get('metadata')), resource: `cluster ${name ?? ''}`.trim() },
            kind: 'eks',
            name,
            // With none, eksctl picks zones that EKS takes, and makes and tags the subnets itself.
            subnets: pinned.length > 0 ? pinned : exists ? orUnknown(subnets) : subnets,
            network,
            serviceRange: range('cluster', services).at(0),
          },
        ],
  });
}
