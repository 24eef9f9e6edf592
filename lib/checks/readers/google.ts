// The GCE part of the inventory.
import { Cidr } from '../../core/cidr';
import type { Resource } from '../../resources/resource';
import type { Resources } from '../../resources/resources';
import type { Value } from '../../resources/value';
import {
  type BackendService,
  type Frontend,
  type Inventory,
  known,
  type NamedResource,
  type Network,
  type Subnet,
} from '../inventory';
import { gkeInventory } from './gke';
import { regionOf } from '../../reach/gce-ranges';
import { GoogleNetwork } from './google-network';

const PROBES = ['tcp', 'http', 'https', 'http2', 'ssl', 'grpc'].map((protocol) => `${protocol}_health_check`);
/** The purposes of an address that is taken from a subnet. An address with another purpose is a range of the network. */
const IN_A_SUBNET = ['GCE_ENDPOINT', 'SHARED_LOADBALANCER_VIP'];
/** A version constraint. Provider 6 changed the default balancing mode. */
const BEFORE_PROVIDER_6 = /^(~>|=)? *[1-5]\./;

const HAS_UNIQUE_NAME =
  /^google_(container_cluster|compute_(global_|region_)?(network|subnetwork|firewall|router|route|address|forwarding_rule|backend_service|health_check|url_map|target_\w+_proxy|instance_group|network_endpoint_group))$/;

export function googleInventory(resources: Resources): Partial<Inventory> {
  const google = new GoogleNetwork(resources);
  const linked = (from: Resource | undefined, key: string, ...types: string[]): Resource | undefined =>
    from && google.find(from.props.get(key).list()[0] ?? from.props.get(key), from, ...types);
  const subnetOf = (resource: Resource): Subnet | undefined =>
    google.subnets.get(linked(resource, 'subnetwork', 'subnetwork'));
  const groupOf = (backend: Value, service: Resource): Resource | undefined =>
    google.find(backend.get('group'), service, 'instance_group', 'network_endpoint_group');
  const networkBehind = (service: Resource | undefined): Network | undefined =>
    service &&
    known(
      [
        service,
        ...service.props
          .get('backend')
          .list()
          .map((backend) => groupOf(backend, service)),
      ].map((each) => google.networkOf(each)),
    )[0];

  const frontend = (
    resource: Resource,
    addressKey: string,
    hint?: Network,
  ): Omit<Frontend, 'kind' | 'internal' | 'proxied'> => {
    const unnamed = resource.props.get('subnetwork').absent;
    const network = google.networkOf(resource) ?? subnetOf(resource)?.network ?? hint;
    return {
      at: resource.at,
      network: network ?? (unnamed ? 'unnamed' : { cloud: 'gce', blocks: [] }),
      subnet: unnamed ? 'unnamed' : subnetOf(resource),
      region: regionOf(resource),
      address: Cidr.tryParse(`${resource.props.get(addressKey).text()}/32`),
    };
  };

  // An address or a backend service often names no network. It is then in the network of the rule that uses it.
  const usedIn = new Map<Resource | undefined, Network>();
  const crossRegion = resources
    .ofType('google_compute_global_forwarding_rule')
    .filter(({ props }) => props.get('load_balancing_scheme').text() === 'INTERNAL_MANAGED');
  const rules = [...resources.ofType('google_compute_forwarding_rule'), ...crossRegion].map((rule): Frontend => {
    const scheme = rule.props.get('load_balancing_scheme').text('EXTERNAL') ?? '';
    const proxy = linked(
      rule,
      'target',
      'region_target_tcp_proxy',
      'region_target_http_proxy',
      'region_target_https_proxy',
    );
    const service =
      linked(rule, 'backend_service', 'region_backend_service') ??
      linked(proxy, 'backend_service', 'region_backend_service') ??
      linked(linked(proxy, 'url_map', 'region_url_map'), 'default_service', 'region_backend_service');
    const place = frontend(rule, 'ip_address', networkBehind(service));
    for (const used of known([service, linked(rule, 'ip_address', 'address')])) {
      if (place.network !== 'unnamed') usedIn.set(used, place.network);
    }
    return {
      ...place,
      kind: 'forwarding rule',
      internal: scheme.startsWith('INTERNAL'),
      proxied: scheme.endsWith('L_MANAGED'),
    };
  });
  const addresses = resources
    .ofType('google_compute_address')
    .filter(
      ({ props }) =>
        props.get('address_type').text() === 'INTERNAL' &&
        IN_A_SUBNET.includes(props.get('purpose').text(IN_A_SUBNET[0])!),
    )
    .map((address): Frontend => ({
      ...frontend(address, 'address', usedIn.get(address)),
      kind: 'address',
      internal: true,
      proxied: false,
    }));

  const backendServices = resources
    .ofType('google_compute_region_backend_service', 'google_compute_backend_service')
    .map((service): BackendService => {
      const { at, props } = service;
      const check = linked(service, 'health_checks', 'region_health_check', 'health_check');
      const regional = service.type.includes('_region_');
      const scheme = props.get('load_balancing_scheme').text(regional ? 'INTERNAL' : 'EXTERNAL');
      const fallback =
        regional && BEFORE_PROVIDER_6.test(props.get('provider_version').text() ?? '') ? 'CONNECTION' : 'UTILIZATION';
      return {
        at,
        scheme,
        passthrough: regional && (scheme === 'INTERNAL' || scheme === 'EXTERNAL'),
        protocol: props.get('protocol').text('HTTP'),
        network: networkBehind(service) ?? usedIn.get(service),
        probe: props.get('health_checks').absent
          ? undefined
          : {
              port:
                Number(
                  check?.props
                    .get(...PROBES)
                    .get('port')
                    .text(),
                ) || undefined,
            },
        backends: props
          .get('backend')
          .list()
          .map((backend) => ({
            mode: backend.get('balancing_mode').text(fallback),
            defaulted: backend.get('balancing_mode').absent,
            isNeg: groupOf(backend, service)?.type === 'google_compute_network_endpoint_group',
          })),
      };
    });

  const { gkeClusters, ranges } = gkeInventory(resources, google);
  return {
    gkeClusters,
    peerings: google.peerings(),
    names: resources.all.filter(({ type }) => HAS_UNIQUE_NAME.test(type)).map(nameOf),
    networks: [...google.networks.values()],
    ranges: [...google.ranges, ...ranges],
    subnets: [...google.subnets.values()],
    firewalls: google.firewalls(),
    frontends: [...rules, ...addresses],
    backendServices,
  };
}

function nameOf({ at, type, props, stack }: Resource): NamedResource {
  // What a resource does not state comes from its provider, and so is the same only within one stack.
  const partOf = (...keys: string[]): string | undefined => {
    const value = props.get(...keys);
    if (value.absent) return `${stack} ${props.get('provider').text()}`;
    return value.text()?.split('/').at(-1) ?? (value.unknown?.key && `${stack} ${value.unknown.key}`);
  };
  const isGlobal =
    /_global_|^google_compute_(network|firewall|route|backend_service|health_check|url_map|target_\w+)$/.test(type);
  const parts = [type, partOf('project'), isGlobal ? 'global' : partOf('location', 'zone', 'region')];
  return {
    at,
    name: props.get('name').text(),
    scope: parts.includes(undefined) ? undefined : parts.join(' '),
    deployed: props.get('self_link').text() !== undefined,
  };
}
