// Programs written against the first release, on GCE. Never edit one: its fixture is what that release emitted.
import { ComputeNetwork } from '@cdktf/provider-google/lib/compute-network';
import { Backend, ClusterNetwork, InternalLB, NetworkChecks, UtilitySubnets } from 'cdk-cluster-network/gce';
import { type TerraformStack, TerraformVariable } from 'cdktf';
import { backends, newStack } from '../support/gce';
import { cluster, yaml } from '../support/kops';

const lockFile = 'network.lock.json';
const BASE = { clusterName: 'shop', project: 'demo-project', region: 'us-east4' };
const tier = (type, more = {}) => ({ name: type, type, ...more });
const [PRIVATE, PODS, UTILITY] = [tier('private'), tier('pods'), tier('utility')];
const NEG = 'projects/demo-project/zones/us-east4-a/networkEndpointGroups/web';

/** Makes what the look-ups find. */
export async function fillProject(compute) {
  const secondary = (rangeName, ipCidrRange) => ({ rangeName, ipCidrRange });
  await compute.network('shared');
  await compute.subnet('shared', 'nodes', '10.0.0.0/22', {
    secondaryIpRanges: [secondary('pods-shop', '10.4.0.0/16'), secondary('services-shop', '10.5.0.0/20')],
  });
  await compute.subnet('shared', 'private-old', '10.6.0.0/20', {
    secondaryIpRanges: [secondary('theirs', '10.7.0.0/20')],
  });
  await compute.subnet('shared', 'far', '10.0.128.0/24', { region: 'us-west1' });
  await compute.network('proxied');
  await compute.subnet('proxied', 'envoy', '10.0.0.0/23', { purpose: 'REGIONAL_MANAGED_PROXY', role: 'ACTIVE' });
}

const planned = (scope, props = {}, id = 'network') =>
  new ClusterNetwork(scope, id, { ...BASE, cidr: '10.0.0.0/16', lockFile, ...props });
const lookedUp = (scope, props = {}) =>
  ClusterNetwork.fromLookup(scope, 'network', { ...BASE, network: 'shared', subnetwork: 'nodes', ...props });
const balancer = (stack, network, id, props = {}) =>
  new InternalLB(stack, id, { network, ports: [443], backends, ...props });
const fromManifest = (stack, spec, name?) =>
  ClusterNetwork.fromKopsManifest(stack, 'network', {
    manifest: yaml(cluster({ cloudProvider: 'gce', project: 'demo-project', ...spec }, name)),
    lockFile,
  });

/** What a program can read from a network. */
function read(network) {
  const { layout, networkName, networkSelfLink, podsRangeName, servicesRangeName, nodeTags, kubernetes } = network;
  const brief = ({ name, cidr, selfLink, resource }: any = {}) => [name, cidr, selfLink, resource?.node.path];
  return {
    layout,
    names: [networkName, networkSelfLink, podsRangeName, servicesRangeName, nodeTags],
    nodeSubnet: brief(network.nodeSubnet),
    subnets: Object.entries(network.subnets).map(([name, subnet]) => [name, ...brief(subnet)]),
    utility: [network.utilitySubnets?.subnets.map(brief), brief(network.utilitySubnets?.proxySubnet)],
    firewallRules: network.firewallRules,
    gceConf: network.cloudProviderConfig,
    service: kubernetes.serviceAnnotations({ globalAccess: true }).text,
  };
}

/** Each program is a list of steps: the first version, then edits of it. They share one folder, and so one lock. */
export const GCE_PROGRAMS: Record<string, ((stack: TerraformStack) => unknown)[]> = {
  defaults: [
    (stack) => {
      const network = planned(stack, { lockFile: undefined });
      network.kubernetes.kops().addOutput('kops');
      network.kubernetes.gceConf().addOutput('gce-conf');
      return read(network);
    },
  ],
  edits: [
    { tiers: [PRIVATE, PODS] },
    { tiers: [tier('private', { name: 'batch' }), UTILITY, PODS, tier('private', { prefixLength: 21 })] },
    { tiers: [tier('private', { prefixLength: 21 }), UTILITY], nat: 'none' },
  ].map((props) => (stack) => {
    const network = planned(stack, props);
    balancer(stack, network, 'api');
    return read(network);
  }),
  'every-option': [
    (stack) => {
      const network = planned(stack, {
        clusterName: 'shop.example.com',
        hostProject: 'host-project',
        networkName: 'main',
        secondaryCidrs: ['100.64.0.0/14'],
        tiers: [PRIVATE, tier('public'), PODS, tier('services'), tier('isolated'), UTILITY, tier('proxy')],
        subnetNames: { private: 'nodes' },
        capacity: { nodes: 100, podsPerNode: 64 },
        reserved: ['10.0.0.0/20'],
        nodeTags: ['one', 'two'],
        ipv6: true,
        iapSsh: true,
        flowLogs: { flowSampling: 0.1, filterExpr: 'connection.dest_port == 443' },
        labels: { team: 'platform' },
      });
      balancer(stack, network, 'api', { kind: 'proxy' });
      return { ...read(network), kops: network.kubernetes.kops().text };
    },
  ],
  'no-firewall': [
    (stack) => {
      const project = new TerraformVariable(stack, 'project', {}).stringValue;
      const network = planned(stack, {
        project,
        firewall: false,
        ipv6: true,
        podNetworking: 'overlay',
        flowLogs: true,
      });
      balancer(stack, network, 'api');
      return { ...read(network), kops: network.kubernetes.kops().text };
    },
  ],
  passthrough: [
    (stack) => {
      const network = planned(stack, { cidr: '10.0.0.0/24', podNetworking: 'overlay' });
      const many = { ports: [1, 2, 3, 4, 5, 6], allowedSources: [], backends: [Backend.neg(NEG)], globalAccess: true };
      const api = balancer(stack, network, 'api', { name: 'kube', targetTags: ['api'], healthCheck: { path: '/ok' } });
      balancer(stack, network, 'dns', { protocol: 'udp', ports: [53], backends: [] });
      balancer(stack, network, 'Many Ports', many);
      return [read(network), api.address, api.forwardingRules.map(({ node }) => node.path)];
    },
  ],
  proxy: [
    (stack) => {
      const network = planned(stack);
      balancer(stack, network, 'api', { kind: 'proxy', ports: [443, 6443], targetPorts: { 443: 8443 } });
      balancer(stack, network, 'web', { kind: 'proxy', protocol: 'http', backends: [Backend.neg(NEG)] });
      return read(network);
    },
    (stack) => read(planned(stack)),
  ],
  'across-stacks': [
    (stack) => {
      const network = planned(stack, { tiers: [PRIVATE] });
      const other = newStack('other', stack.node.root as any);
      new UtilitySubnets(stack, 'edge', { network });
      balancer(other, network, 'api', { kind: 'proxy' });
    },
  ],
  'standalone-utility': [
    (stack) => {
      const network = planned(stack, { tiers: [PRIVATE, PODS], ipv6: true, flowLogs: true });
      balancer(stack, network, 'early', { address: '10.0.128.9' });
      const props = { proxySubnet: true, prefixLength: 26, subnetNames: { proxy: 'envoy' } };
      const { layout } = new UtilitySubnets(stack, 'edge', { network, ...props });
      balancer(stack, network, 'late', { kind: 'proxy' });
      // The first release listed the new subnets' ranges as free in `network.layout`, so only their own is pinned.
      return { ...read(network), layout };
    },
  ],
  'stated-proxy-subnet': [
    (stack) => {
      const network = planned(stack, { existingProxyCidr: '10.0.0.0/23', preflight: true });
      balancer(stack, network, 'api', { kind: 'proxy' });
      return read(network);
    },
  ],
  'existing-network': [
    (stack) => {
      planned(
        stack,
        { existingNetwork: 'shared', clusterName: 'first', cidr: '10.0.0.0/15', tiers: [PRIVATE] },
        'first',
      );
      return read(planned(stack, { existingNetwork: 'shared', cidr: '10.0.0.0/14' }));
    },
  ],
  'existing-proxy-subnet': [
    (stack) => {
      const network = planned(stack, { existingNetwork: 'proxied' });
      balancer(stack, network, 'api', { kind: 'proxy' });
      return read(network);
    },
  ],
  adopted: [
    (stack) => read(planned(stack, { clusterName: 'old', existingNetwork: 'shared', adoptSubnets: ['private'] })),
  ],
  'looked-up': [
    (stack) => {
      const network = lookedUp(stack, { iapSsh: true, subnets: { 'private-old': { type: 'utility' } } });
      balancer(stack, network, 'api');
      return { ...read(network), kops: network.kubernetes.kops().text };
    },
  ],
  'utility-beside-looked-up': [
    (stack) => {
      const network = lookedUp(stack, { firewall: true });
      new UtilitySubnets(stack, 'edge', { network, cidr: '10.9.0.0/22', lockFile });
      balancer(stack, network, 'api', { kind: 'proxy' });
      return read(network);
    },
  ],
  kops: [
    (stack) => {
      const subnets = [{ name: 'us-east4', type: 'Private', region: 'us-east4' }];
      const network = fromManifest(stack, { networking: { gce: {} }, subnets });
      return { ...read(network), kops: network.kubernetes.kops().text };
    },
  ],
  'kops-with-ids': [
    (stack) => {
      const subnets = [{ name: 'main', id: 'nodes', type: 'Private', region: 'us-east4' }];
      return read(fromManifest(stack, { networkID: 'shared', networking: { gce: {} }, subnets }, 'shop'));
    },
  ],
  checks: [
    (stack) => {
      NetworkChecks.addTo(stack.node.root);
      new ComputeNetwork(stack, 'auto', { name: 'auto' });
    },
  ],
};
