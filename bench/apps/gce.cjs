// Argument: `ours`, or for the same resources by hand, how the provider is imported: `deep` or `root`.
const [, , mode] = process.argv;
const [project, region] = ['demo-project', 'us-east4'];
const group = `https://www.googleapis.com/compute/v1/projects/${project}/zones/${region}-a/instanceGroups/nodes`;

function binding(name) {
  const file = name === 'GoogleProvider' ? 'provider' : name.replace(/\B[A-Z]/g, '-$&').toLowerCase();
  if (mode !== 'root') return require(`@cdktf/provider-google/lib/${file}`)[name];
  return require('@cdktf/provider-google')[file.replace(/-(.)/g, (_, letter) => letter.toUpperCase())][name];
}

function withLibrary(stack) {
  const { Backend, ClusterNetwork, InternalLB } = require('cdk-cluster-network/gce');
  const network = new ClusterNetwork(stack, 'network', {
    clusterName: 'bench',
    project,
    region,
    cidr: '10.0.0.0/16',
  });
  new InternalLB(stack, 'api', { network, ports: [6443], backends: [Backend.instanceGroup(group)] });
}

function byHand(stack) {
  const make = (type, name, props) => new (binding(`Compute${type}`))(stack, name, { name, project, ...props });
  const network = make('Network', 'network', { autoCreateSubnetworks: false }).selfLink;
  const secondaryIpRange = [
    { rangeName: 'pods', ipCidrRange: '10.0.0.0/17' },
    { rangeName: 'services', ipCidrRange: '10.0.128.0/20' },
  ];
  const subnet = (name, props) =>
    make('Subnetwork', name, { region, network, privateIpGoogleAccess: true, ...props }).selfLink;
  const nodes = subnet('private', { ipCidrRange: '10.0.144.0/22', secondaryIpRange });
  const subnetwork = subnet('utility', { ipCidrRange: '10.0.154.0/24' });
  make('RouterNat', 'nat', {
    region,
    router: make('Router', 'router', { region, network }).name,
    natIpAllocateOption: 'AUTO_ONLY',
    sourceSubnetworkIpRangesToNat: 'LIST_OF_SUBNETWORKS',
    subnetwork: [{ name: nodes, sourceIpRangesToNat: ['ALL_IP_RANGES'] }],
  });
  for (const [name, source] of Object.entries({
    internal: '10.0.0.0/16',
    probes: '35.191.0.0/16',
    clients: '10.0.0.0/16',
  })) {
    make('Firewall', name, { network, sourceRanges: [source], targetTags: ['node'], allow: [{ protocol: 'tcp' }] });
  }
  const healthChecks = [make('RegionHealthCheck', 'check', { region, tcpHealthCheck: { port: 6443 } }).selfLink];
  const backend = [{ group, balancingMode: 'CONNECTION' }];
  make('ForwardingRule', 'rule', {
    region,
    network,
    subnetwork,
    loadBalancingScheme: 'INTERNAL',
    ports: ['6443'],
    ipAddress: make('Address', 'address', { region, addressType: 'INTERNAL', subnetwork }).address,
    backendService: make('RegionBackendService', 'service', { region, network, healthChecks, backend }).selfLink,
  });
}

require('./usage.cjs')((outdir) => {
  const { App, TerraformStack } = require('cdktf');
  const app = new App({ outdir });
  const stack = new TerraformStack(app, 'stack');
  new (binding('GoogleProvider'))(stack, 'google');
  (mode === 'ours' ? withLibrary : byHand)(stack);
  app.synth();
  return () =>
    Object.entries(stack.toTerraform().resource).flatMap(([type, named]) => Object.keys(named).map(() => type));
});
