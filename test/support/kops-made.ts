// Clusters that are running in a network which kOps made: the manifest, and the resources as kOps's Terraform target has them.
import { cluster, group, subnet, yaml } from './kops';

export const NAME = 'shop.example.com';
export const DASHED = 'shop-example-com';

/** As `kops get all` gives it. */
const fromStore = (spec, name = NAME) => ({
  ...cluster(spec),
  metadata: { name, creationTimestamp: '2026-01-05T09:00:00Z' },
});
export const named = (name, document) => ({ ...document, metadata: { name } });

export const PRIVATE_TOPOLOGY = ['us-east-2a', 'us-east-2b', 'us-east-2c'].flatMap((zone, index) => [
  subnet('Private', zone, { cidr: `172.20.${64 * (index + 1)}.0/18` }),
  subnet('Utility', zone, { cidr: `172.20.${8 * index}.0/21` }),
]);

/** The control plane is in the first zone, and the bastion in all of them. `workers` are the zones whose groups have nodes. */
export function awsManifest({
  subnets = PRIVATE_TOPOLOGY,
  workers = undefined as any,
  spec = {},
  isRunning = true,
} = {}) {
  const zones = subnets.filter(({ type }) => type !== 'Utility').map(({ name }) => name);
  const all = {
    networkCIDR: '172.20.0.0/16',
    api: { loadBalancer: { class: 'Network', type: 'Public' } },
    networking: { cilium: {} },
    subnets,
    ...spec,
  };
  return yaml(
    isRunning ? fromStore(all) : cluster(all),
    named('control-plane', group(zones.slice(0, 1), { role: 'Master' })),
    ...zones.map((zone) =>
      named(`nodes-${zone}`, group([zone], { maxSize: Number((workers ?? zones).includes(zone)) })),
    ),
    named('bastions', group(zones, { role: 'Bastion' })),
  );
}

/** By address, each resource's arguments. `ref` gives the value that refers to another resource's ID. */
export function awsResources(ref, { subnets = PRIVATE_TOPOLOGY as any[], cidr = '172.20.0.0/16' } = {}) {
  const tags = (Name, more = {}) => ({
    Name,
    KubernetesCluster: NAME,
    [`kubernetes.io/cluster/${NAME}`]: 'owned',
    ...more,
  });
  const [vpc_id, gateway_id, open] = ['vpc', 'internet_gateway', 'route_table'].map((type) =>
    ref(`aws_${type}.${DASHED}`),
  );
  const resources = {
    [`aws_vpc.${DASHED}`]: {
      cidr_block: cidr,
      assign_generated_ipv6_cidr_block: true,
      enable_dns_hostnames: true,
      tags: tags(NAME),
    },
    [`aws_vpc_dhcp_options.${DASHED}`]: {
      domain_name: 'us-east-2.compute.internal',
      domain_name_servers: ['AmazonProvidedDNS'],
      tags: tags(NAME),
    },
    [`aws_vpc_dhcp_options_association.${DASHED}`]: { vpc_id, dhcp_options_id: ref(`aws_vpc_dhcp_options.${DASHED}`) },
    [`aws_internet_gateway.${DASHED}`]: { vpc_id, tags: tags(NAME) },
    [`aws_route_table.${DASHED}`]: { vpc_id, tags: tags(NAME, { 'kubernetes.io/kops/role': 'public' }) },
    'aws_route.route-0-0-0-0--0': { route_table_id: open, destination_cidr_block: '0.0.0.0/0', gateway_id },
    'aws_route.route-__--0': { route_table_id: open, destination_ipv6_cidr_block: '::/0', gateway_id },
  };
  for (const { name, type, zone, cidr: cidr_block } of subnets) {
    const [own, isPrivate] = [`${name}-${DASHED}`, type === 'Private'];
    const role = `kubernetes.io/role/${isPrivate ? 'internal-elb' : 'elb'}`;
    const route_table_id = isPrivate ? ref(`aws_route_table.private-${own}`) : open;
    Object.assign(resources, {
      [`aws_subnet.${own}`]: {
        vpc_id,
        availability_zone: zone,
        cidr_block,
        tags: tags(`${name}.${NAME}`, { SubnetType: type, [role]: '1' }),
      },
      [`aws_route_table_association.${own}`]: { subnet_id: ref(`aws_subnet.${own}`), route_table_id },
      ...(isPrivate && {
        [`aws_route_table.private-${own}`]: { vpc_id, tags: tags(`private-${zone}.${NAME}`) },
        [`aws_eip.${own}`]: { domain: 'vpc', tags: tags(`${zone}.${NAME}`) },
        [`aws_nat_gateway.${own}`]: {
          allocation_id: ref(`aws_eip.${own}`),
          subnet_id: ref(`aws_subnet.utility-${own}`),
          tags: tags(`${zone}.${NAME}`),
        },
        [`aws_route.route-private-${zone}-0-0-0-0--0`]: {
          route_table_id,
          destination_cidr_block: '0.0.0.0/0',
          nat_gateway_id: ref(`aws_nat_gateway.${own}`),
        },
      }),
    });
  }
  return resources;
}

export const GCE_SUBNET = { name: 'us-east4', type: 'Private', region: 'us-east4', cidr: '10.0.32.0/19' };
const ALIAS_RANGES = { podCIDR: '10.4.0.0/14', serviceClusterIPRange: '10.1.0.0/16' };

export function gceManifest(spec = {}, isRunning = true) {
  const all = {
    cloudProvider: 'gce',
    project: 'demo-project',
    networking: { kindnet: {} },
    nonMasqueradeCIDR: '10.0.0.0/8',
    ...ALIAS_RANGES,
    subnets: [GCE_SUBNET],
    ...spec,
  };
  return yaml(
    isRunning ? fromStore(all) : cluster(all),
    named('control-plane', group(['us-east4'], { role: 'Master' })),
    group(['us-east4']),
  );
}

/** As `awsResources`, but `ref` gives a name. */
export function gceResources(ref, { isPrivate = true } = {}) {
  const place = { project: 'demo-project', region: 'us-east4' };
  const [own, nat, network] = [`us-east4-${DASHED}`, `nat-${DASHED}`, ref(`google_compute_network.${DASHED}`)];
  return {
    [`google_compute_network.${DASHED}`]: { name: DASHED, project: place.project, auto_create_subnetworks: false },
    [`google_compute_subnetwork.${own}`]: {
      ...place,
      name: own,
      network,
      ip_cidr_range: GCE_SUBNET.cidr,
      secondary_ip_range: [
        { range_name: `pods-${DASHED}`, ip_cidr_range: ALIAS_RANGES.podCIDR },
        { range_name: `services-${DASHED}`, ip_cidr_range: ALIAS_RANGES.serviceClusterIPRange },
      ],
    },
    ...(isPrivate && {
      [`google_compute_router.${nat}`]: { ...place, name: nat, network },
      [`google_compute_router_nat.${nat}`]: {
        ...place,
        name: nat,
        router: ref(`google_compute_router.${nat}`),
        nat_ip_allocate_option: 'AUTO_ONLY',
        source_subnetwork_ip_ranges_to_nat: 'LIST_OF_SUBNETWORKS',
        subnetwork: [{ name: ref(`google_compute_subnetwork.${own}`), source_ip_ranges_to_nat: ['ALL_IP_RANGES'] }],
      },
    }),
  };
}

/** What `terraform show -json` prints once they are applied. */
export function stateOf(resourcesWith, options?) {
  const idOf = (address) => (address.startsWith('aws_') ? address.replace('.', '-') : address.split('.')[1]);
  const resources = Object.entries<any>(resourcesWith(idOf, options)).map(([address, values]) => {
    const [type, name] = address.split('.');
    return { address, mode: 'managed', type, name, values: { id: idOf(address), ...values } };
  });
  return { format_version: '1.0', values: { root_module: { resources } } };
}

/** The same resources as a configuration for Terraform. */
export function configOf(resourcesWith, options?) {
  const resource = {};
  const ref = (address) => `\${${address}.${address.startsWith('aws_') ? 'id' : 'name'}}`;
  for (const [address, values] of Object.entries(resourcesWith(ref, options))) {
    const [type, name] = address.split('.');
    resource[type] = { ...resource[type], [name]: values };
  }
  return { resource };
}
