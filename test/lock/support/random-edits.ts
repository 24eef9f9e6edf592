// Random edits of a program. Each is plain data, so that a failing sequence prints in a form that can be read.
import fc from 'fast-check';
import type { Program } from './programs';

const [A, B, C] = [...'abc'].map((letter) => `us-east-2${letter}`);
const tier = (type, name = type, prefixLength = 22) => ({ name, type, prefixLength });
const [PRIVATE, UTILITY, PODS] = [tier('private'), tier('utility', 'utility', 24), tier('pods', 'pods', 20)];
const eip = (id, ...zones) => ({ kind: 'elastic-ip', id, zones });
const tgw = (id, ...zones) => ({ kind: 'transit-gateway', id, zones: zones.length > 0 ? zones : undefined });
const ON_OFF = [true, undefined];

/** For each prop, the values that an edit may give it. */
const PROPS = {
  aws: {
    network: {
      zones: [[A], [A, B], [B, A], [B, C], [A, B, C], [C, B, A]],
      nodeZones: [undefined, [A], [B], [A, B], [B, C]],
      controlPlaneZones: [undefined, [A, B], [B, C]],
      nat: [undefined, 'single', 'none'],
      egress: [
        undefined,
        [eip('eipalloc-1', A)],
        [eip('eipalloc-1', B)],
        [eip('$One', A), eip('$Two', B)],
        [eip('$Two', A), eip('$One', B)],
        [tgw('tgw-1')],
        [tgw('tgw-2', A)],
        [tgw('$One', A), tgw('$Two', B)],
        [tgw('$Two', A), tgw('$One', B)],
        [{ kind: 'external' }],
      ],
      secondaryCidrs: [undefined, ['100.64.0.0/16'], ['100.64.0.0/17']],
      reserved: [undefined, ['10.0.128.0/18']],
      capacity: [undefined, { nodes: 10 }],
      podNetworking: [undefined, 'overlay'],
      maxZones: [undefined, 4],
      interfaceEndpoints: [undefined, ['sts'], ['sts', 'logs']],
      subnetNames: [undefined, { [`private-${B}`]: 'nodes' }],
      clusterName: ['test', 'renamed'],
      tags: [undefined, { team: 'platform' }],
      ...Object.fromEntries(
        ['ipv6', 's3Endpoint', 'flowLogs', 'clusterTag', 'karpenterDiscovery'].map((name) => [name, ON_OFF]),
      ),
    },
    tiers: [PRIVATE, UTILITY, PODS, tier('private', 'batch'), tier('public'), tier('isolated')],
    utility: [undefined, {}, { nat: 'single' }, { nat: 'none' }, { prefixLength: 25 }, { zones: [B] }, { apart: true }],
    balancer: {
      kind: [undefined, 'application'],
      ports: [[443], [80, 443], [6443]],
      protocol: [undefined, 'udp', 'https'],
      targetPorts: [undefined, { 443: 8443 }],
      targetType: [undefined, 'ip'],
      host: [undefined, 8, 9],
      recordName: [undefined, 'api', 'web'],
      healthCheck: [undefined, { path: '/readyz' }],
      allowedSources: [undefined, ['10.0.0.0/8'], ['10.0.0.0/9', '10.128.0.0/9'], []],
      certificates: [undefined, [{ certificateArn: 'arn:aws:acm:us-east-2:111111111111:certificate/1' }]],
      preserveClientIp: ON_OFF,
      apart: ON_OFF,
    },
  },
  gce: {
    network: {
      nat: [undefined, 'none'],
      cidr: ['10.0.0.0/16', '10.0.0.0/15'],
      secondaryCidrs: [undefined, ['100.64.0.0/16']],
      reserved: [undefined, ['10.0.128.0/18']],
      capacity: [undefined, { nodes: 10 }],
      podNetworking: [undefined, 'overlay'],
      subnetNames: [undefined, { private: 'nodes' }, { utility: 'edge' }],
      existingProxyCidr: [undefined, '10.9.0.0/23'],
      nodeTags: [undefined, ['nodes']],
      labels: [undefined, { team: 'platform' }],
      firewall: [undefined, false],
      ...Object.fromEntries(['ipv6', 'flowLogs', 'iapSsh'].map((name) => [name, ON_OFF])),
    },
    tiers: [
      PRIVATE,
      UTILITY,
      PODS,
      tier('private', 'batch'),
      tier('public'),
      tier('isolated'),
      tier('pods', 'more', 20),
      tier('services'),
      tier('proxy', 'envoy', 24),
    ],
    utility: [undefined, {}, { proxySubnet: true }, { prefixLength: 25 }],
    balancer: {
      kind: [undefined, 'proxy'],
      ports: [[443], [80, 443], [1, 2, 3, 4, 5, 443]],
      protocol: [undefined, 'udp', 'http'],
      targetPorts: [undefined, { 443: 8443 }],
      host: [undefined, 8, 9],
      name: [undefined, 'api', 'front'],
      healthCheck: [undefined, { path: '/readyz', port: 8080 }],
      allowedSources: [undefined, [], ['10.0.0.0/8']],
      targetTags: [undefined, ['control-plane']],
      globalAccess: ON_OFF,
    },
  },
};

/** Where a sequence starts. */
export const STARTS: Record<string, Program[]> = {
  aws: [
    { network: { zones: [A, B], tiers: [PRIVATE, UTILITY] }, balancers: { api: {} }, nodes: true },
    { network: { zones: [A, B], tiers: [PRIVATE] }, utility: {}, balancers: { api: { host: 8, recordName: 'api' } } },
    { network: { zones: [A, B], tiers: [PRIVATE, UTILITY], egress: [eip('$One', A), eip('$Two', B)] } },
    {
      network: { zones: [A, B], tiers: [PRIVATE, PODS] },
      utility: { apart: true },
      balancers: { api: { apart: true } },
    },
  ],
  gce: [
    { network: { tiers: [PRIVATE, PODS, UTILITY] }, balancers: { api: { host: 8 } } },
    { network: { tiers: [PRIVATE, tier('private', 'batch'), UTILITY] }, balancers: { api: { kind: 'proxy' } } },
    { network: { tiers: [PRIVATE, PODS] }, utility: {}, balancers: { api: { kind: 'proxy', protocol: 'http' } } },
  ],
};

/** An edit makes one or two changes, since some faults need a removal and an addition at once. */
export function randomEdits(cloud, length) {
  const { network, tiers, utility, balancer } = PROPS[cloud];
  const setting = (values) =>
    fc.constantFrom(...Object.entries<any>(values).flatMap(([name, options]) => options.map((value) => [name, value])));
  const id = fc.constantFrom('api', 'web');
  const change = fc.oneof(
    { weight: 6, arbitrary: fc.record({ network: setting(network) }) },
    { weight: 2, arbitrary: fc.record({ toggleTier: fc.constantFrom(...tiers), first: fc.boolean() }) },
    { weight: 1, arbitrary: fc.record({ resizeTier: fc.nat(2), by: fc.constantFrom(-1, 1) }) },
    {
      weight: 1,
      arbitrary: fc.record({ retypeTier: fc.nat(2), type: fc.constantFrom('private', 'public', 'isolated') }),
    },
    { weight: 1, arbitrary: fc.record({ utility: fc.constantFrom(...utility) }) },
    { weight: 4, arbitrary: fc.record({ balancer: id, prop: setting(balancer) }) },
    { weight: 1, arbitrary: fc.record({ toggleBalancer: id }) },
    { weight: 1, arbitrary: fc.constant({ swapBalancers: true }) },
  );
  return fc.array(fc.array(change, { minLength: 1, maxLength: 2 }), { minLength: length, maxLength: length });
}

export function applyEdit(program: Program, edit): Program {
  return edit.reduce((current, change) => {
    const next = JSON.parse(JSON.stringify({ balancers: {}, ...current }));
    const { network, balancers } = next;
    if (change.network) network[change.network[0]] = change.network[1];
    if (change.toggleTier) {
      const others = network.tiers.filter(({ name }) => name !== change.toggleTier.name);
      network.tiers =
        others.length < network.tiers.length
          ? others
          : others.toSpliced(change.first ? 0 : others.length, 0, change.toggleTier);
    }
    if (network.tiers[change.resizeTier])
      network.tiers[change.resizeTier] = {
        ...network.tiers[change.resizeTier],
        prefixLength: network.tiers[change.resizeTier].prefixLength + change.by,
      };
    if (network.tiers[change.retypeTier])
      network.tiers[change.retypeTier] = { ...network.tiers[change.retypeTier], type: change.type };
    if ('utility' in change) next.utility = change.utility;
    if (change.balancer)
      balancers[change.balancer] = { ...balancers[change.balancer], [change.prop[0]]: change.prop[1] };
    if (change.toggleBalancer in balancers) delete balancers[change.toggleBalancer];
    else if (change.toggleBalancer) balancers[change.toggleBalancer] = {};
    if (change.swapBalancers)
      next.balancers = Object.fromEntries(
        Object.entries(balancers).map(([id, props]) => [id === 'api' ? 'web' : 'api', props]),
      );
    return next;
  }, program);
}
