// On moto, applying A and then B leaves the cloud as applying B alone does.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { A, B } from '../support/aws';
import { awsWorkspace, rootOf } from './support/aws-terraform';
import { randomPairs, testEachPropIsGenerated } from './support/convergence';
import { useMoto } from './support/moto';
import { ok } from './support/run';
import { acceptModuleIn } from './support/terraform';

const moto = useMoto();

/** What the props name as `@NAME`. */
const existing: Record<string, string> = {};
beforeAll(async () => {
  const call = (service, operation, parameters?) => moto.call('us-east-2', service, operation, parameters);
  existing.certificate = (await call('acm', 'request_certificate', { DomainName: 'api.test' })).CertificateArn;
  existing.gateway = (await call('ec2', 'create_transit_gateway')).TransitGateway.TransitGatewayId;
  existing.peer = (await call('ec2', 'create_vpc', { CidrBlock: '10.9.0.0/16' })).Vpc.VpcId;
});

async function apply(terraform, loadBalancers, more = {}) {
  const tiers = [{ name: 'private', type: 'private' }];
  const props = {
    cloud: 'aws',
    clusterName: 'test',
    cidr: '10.0.0.0/16',
    zones: [A],
    tiers,
    nat: 'none',
    ipv6: true,
    loadBalancers,
    ...more,
  };
  writeFileSync(
    join(terraform.cwd, 'network.yaml'),
    JSON.stringify(props).replace(/@(\w+)/g, (_, name) => existing[name]),
  );
  terraform.useHcl(rootOf());
  const stop = await acceptModuleIn(terraform);
  await ok(terraform.apply());
  return stop;
}

/** Each port of each load balancer, as the provider reads it back. */
async function settings(terraform) {
  const { resources } = JSON.parse(await ok(terraform.exec('show', '-json'))).values.root_module.child_modules[0];
  const FIELDS = {
    aws_lb: ['enforce_security_group_inbound_rules_on_private_link_traffic', 'ip_address_type'],
    aws_lb_listener: ['port', 'protocol', 'ssl_policy', 'certificate_arn'],
    aws_lb_target_group: ['port', 'health_check', 'ip_address_type', 'preserve_client_ip'],
  };
  return resources
    .filter(({ type }) => type in FIELDS)
    .map(({ type, name, values }) =>
      JSON.stringify([name.split('_')[0], ...FIELDS[type].map((field) => values[field] || null)]),
    )
    .sort();
}

test.concurrent('certificates, an HTTP health check, IPv6 targets and an endpoint service', async () => {
  const plain = { tls: { ports: [443] }, http: { ports: [80] }, six: { ports: [81], targetType: 'ip' } };
  const [edited, fresh] = [awsWorkspace('terraform', moto), awsWorkspace('terraform', moto)];
  await Promise.all([
    apply(fresh, plain),
    apply(edited, {
      tls: { ...plain.tls, certificates: ['@certificate'] },
      http: { ...plain.http, healthCheck: { path: '/readyz' }, endpointService: { allowedPrincipals: ['*'] } },
      six: { ...plain.six, targets: ['2001:db8::1'] },
    }),
  ]);
  expect(await settings(edited)).not.toEqual(await settings(fresh));
  expect((await apply(edited, plain)).ids).toContain('load-balancer-changed');
  expect([await edited.changes(), await settings(edited)]).toEqual([[], await settings(fresh)]);
});

const toOffice = { destination: '192.168.0.0/16', kind: 'transit-gateway', id: '@gateway' };
const NETWORK = [
  [{ nodeZones: [A] }],
  [{ nat: 'none' }, { nat: 'regional' }, { natZones: [A] }, { egress: [{ kind: 'transit-gateway', id: '@gateway' }] }],
  [{ routes: [toOffice] }, { routes: [{ ...toOffice, tiers: ['utility'] }] }],
  [{ peers: { hub: { vpcId: '@peer', ranges: ['10.9.0.0/16'] } } }],
  [{ cidr: undefined, pool: { cidr: '10.0.0.0/8' } }],
  [{ s3Endpoint: true }, { s3Endpoint: { tiers: ['private'] } }],
  [{ dynamoDbEndpoint: true }],
  [
    { interfaceEndpoints: ['sts'] },
    { interfaceEndpoints: ['sts'], endpointPrivateDns: false, endpointZones: { sts: [A] } },
  ],
  [{ flowLogs: true }, { flowLogs: { trafficType: 'REJECT' } }],
  [{ tags: { team: 'platform' } }],
  [{ clusterTag: true }],
  [{ karpenterDiscovery: true, cdkTags: false }],
];
const BALANCER = [
  [
    { protocol: 'udp' },
    { kind: 'application' },
    { certificates: ['@certificate'] },
    { healthCheck: { path: '/readyz' } },
    { preserveClientIp: true },
    { endpointService: { allowedPrincipals: ['*'] } },
  ],
  [{ ports: [80, 443] }],
  [{ targetPorts: { 443: 8443 } }],
  [{ targetType: 'ip' }, { targetType: 'ip', targets: ['10.0.0.10'] }],
  [{ allowedSources: ['10.9.0.0/24'] }, { allowPeers: true }],
];

testEachPropIsGenerated('aws-new', [...NETWORK, ...BALANCER], {
  'It changes no resource':
    '$schema extends format kubernetes waivers lockFile frozenLock lookups contextFile lookupTimeout serviceCidr podCidr controlPlaneZones',
  'It says which network this is, or names something':
    'cloud id stack clusterName region vpcId internetGatewayId ipamPoolId ipamPoolCidrs adopted subnetNames hostedZone recordName',
  'The lock keeps ranges and addresses on purpose':
    'zones maxZones tiers secondaryCidrs reserved capacity podNetworking ipv6 utilitySubnets addresses',
  'The lock keeps a load balancer and an attachment in their tiers on purpose':
    'loadBalancerTiers tier transitGateways',
  'Terraform never gives the default security group its rules back': 'restrictDefaultSecurityGroup',
});

/** Every resource as the provider reads it back, with the name of its block for each ID, and without what AWS picks. */
async function cloud(terraform) {
  const { resources } = JSON.parse(await terraform.plan()).prior_state.values.root_module.child_modules[0];
  // A target group that was replaced has its generation in the name of its block.
  const stable = (name) => name.replace(/target-group\d*_\w{8}/, 'target-group');
  const names = new Map<string, string>(resources.map(({ name, values }) => [values.id, stable(name)]));
  const isPicked = (key) =>
    /^(arn|arn_suffix|name|name_prefix|unique_id|create_date|dns_name|base_endpoint_dns_names|load_balancer_arns|subnet_configuration|dns_entry|public_dns|(public|private)_ip|private_dns|ipv6_.*|cidr_blocks|network_interface_ids?|association_id|route|ingress|egress)$/.test(
      key,
    );
  const textOf = (item) => names.get(item?.subnet_id) ?? String(item);
  const text = JSON.stringify(
    Object.fromEntries(resources.map(({ address, values }) => [stable(address), values])),
    (key, value) => {
      if (isPicked(key) || value === null || value === '') return undefined;
      if (Array.isArray(value))
        return value.map((item) => names.get(item) ?? item).sort((a, b) => textOf(a).localeCompare(textOf(b)));
      return names.get(value) ?? (typeof value === 'string' ? value.replace(/-[0-9a-f]{8,}\b/g, '') : value);
    },
  );
  return JSON.parse(text);
}

test.concurrent.each(randomPairs(NETWORK, BALANCER, 1))('%j, and then %j', async (first, second) => {
  const base = { zones: [A, B], tiers: undefined, nat: undefined, ipv6: undefined };
  const applySet = (terraform, [network, api]) =>
    apply(terraform, { api: { ports: [443], ...api } }, { ...base, ...network });
  const [edited, fresh] = [awsWorkspace('terraform', moto), awsWorkspace('terraform', moto)];
  await Promise.all([applySet(edited, first), applySet(fresh, second)]);
  await applySet(edited, second);
  expect([await edited.changes(), await cloud(edited)]).toEqual([[], await cloud(fresh)]);
});
