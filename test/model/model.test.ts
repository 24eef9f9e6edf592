// The models, with no framework: this file fails if it loads one.
import * as awsBalancer from '../../lib/model/aws/load-balancer';
import * as aws from '../../lib/model/aws/network';
import * as awsPlan from '../../lib/model/aws/planned-network';
import * as awsUtility from '../../lib/model/aws/utility-subnets';
import { Backend } from '../../lib/model/gce/backend';
import * as gceBalancer from '../../lib/model/gce/load-balancer';
import * as gce from '../../lib/model/gce/network';
import * as gcePlan from '../../lib/model/gce/planned-network';
import * as gceUtility from '../../lib/model/gce/utility-subnets';

// Both frameworks need this package.
jest.mock('constructs', () => {
  throw new Error('A model must load no framework');
});

const [A, B] = ['us-east-2a', 'us-east-2b'];
const PRIVATE = { name: 'private', type: 'private' };
const history = { taken: [] };
const inputs = { path: 'Stack/Network', marker: 'abc', history };

const onAws = (props: any = {}) =>
  awsPlan.planNetwork({ clusterName: 'test', cidr: '10.0.0.0/16', zones: [A, B], ...props }, inputs);
const balancerOnAws = (network, props: any = {}) =>
  awsBalancer.planLoadBalancer(network, { ports: [443], ...props }, { path: 'Api' });

function onGce(props: any = {}) {
  const options = { clusterName: 'test', project: 'demo-project', region: 'us-east4', cidr: '10.0.0.0/16', ...props };
  return gcePlan.planNetwork(options, gcePlan.targetNetwork(options), history);
}
const backends = [Backend.neg('projects/demo-project/zones/us-east4-a/networkEndpointGroups/nodes')];
const balancerOnGce = (network, props: any = {}) =>
  gceBalancer.planLoadBalancer(
    network,
    { ports: [443], backends, ...props },
    { path: 'stack/api', pathInStack: 'api', networkPath: 'stack/network' },
  );

function frozen(value) {
  if (typeof value === 'object' && value !== null) Object.values(Object.freeze(value)).forEach(frozen);
  return value;
}
const referencesIn = (value) => [...JSON.stringify(value).matchAll(/"ref":"(.*?)"/g)].map(([, key]) => key);

// Each network is frozen, so a part that changed it would throw.
const MODELS = {
  'AWS, with every option': () => {
    const network = frozen(
      onAws({
        ipv6: true,
        secondaryCidrs: ['100.64.0.0/16'],
        tiers: [PRIVATE, { name: 'pods', type: 'pods' }, { name: 'utility', type: 'utility' }],
        egress: [{ kind: 'transit-gateway', id: 'tgw-1', zones: [B] }],
        interfaceEndpoints: true,
        flowLogs: true,
      }),
    );
    return aws.withPart(network, balancerOnAws(network, { hostedZoneId: 'Z1' }));
  },
  'AWS, with utility subnets added later': () => {
    const network = frozen(onAws({ tiers: [PRIVATE] }));
    return aws.withPart(network, awsUtility.planUtilitySubnets(network, {}, {}, inputs).part);
  },
  'GCE, with every option': () => {
    const network = frozen(onGce({ ipv6: true, flowLogs: true, iapSsh: true }));
    return gce.withPart(network, balancerOnGce(network, { kind: 'proxy', protocol: 'http', ports: [80, 81] }));
  },
  'GCE, with utility subnets added later': () => {
    const own = frozen(onGce({ tiers: [PRIVATE] }));
    const network = frozen(
      gce.withPart(own, gceUtility.planUtilitySubnets(own, {}, { networkPath: 'network', history }).part),
    );
    return gce.withPart(network, balancerOnGce(network));
  },
};

describe.each(Object.entries(MODELS))('%s', (_, plan) => {
  test('is plain JSON', () => {
    expect(JSON.parse(JSON.stringify(plan()))).toEqual(plan());
  });

  test('keys each resource by its kind, after the resources that it refers to', () => {
    const seen: string[] = [];
    for (const [key, resource] of Object.entries<any>(plan().resources)) {
      expect(key.split('/')[0]).toBe(resource.kind);
      expect(seen).toEqual(expect.arrayContaining(referencesIn(resource)));
      seen.push(key);
    }
    expect(seen.length).toBeGreaterThan(10);
  });
});

test('a later part can be planned from the JSON of a network', () => {
  const copy = (model) => JSON.parse(JSON.stringify(model));
  expect(balancerOnAws(copy(onAws()), { kind: 'application' })).toEqual(
    balancerOnAws(onAws(), { kind: 'application' }),
  );
  expect(balancerOnGce(copy(onGce()), { kind: 'proxy' })).toEqual(balancerOnGce(onGce(), { kind: 'proxy' }));
});

test('on AWS, the model has the routes of both address families', () => {
  const { resources } = onAws({ nodeZones: [A], ipv6: true }) as any;
  const routes = Object.keys(resources).filter((key) => key.startsWith('route/'));
  expect(Object.fromEntries(routes.map((key) => [key, resources[key].target.id.ref]))).toEqual({
    [`route/utility/${A}/0.0.0.0/0`]: 'internet-gateway',
    [`route/utility/${A}/::/0`]: 'internet-gateway',
    [`route/utility/${B}/0.0.0.0/0`]: 'internet-gateway',
    [`route/utility/${B}/::/0`]: 'internet-gateway',
    [`route/private/${A}/0.0.0.0/0`]: `nat-gateway/${A}`,
    [`route/private/${A}/::/0`]: 'egress-only-gateway',
    [`route/private/${B}/0.0.0.0/0`]: `nat-gateway/${A}`,
    [`route/private/${B}/::/0`]: 'egress-only-gateway',
  });
});

test("on AWS, the model has a load balancer's subnets and rules", () => {
  const props = { targetPorts: { 443: 30443 }, healthCheck: { port: 10256 }, allowedSources: ['10.9.0.0/16'] };
  expect(balancerOnAws(onAws({ nodeZones: [B] }), props).resources).toMatchObject({
    'load-balancer/Api': { subnets: [{ ref: `subnet/private/${B}` }] },
    'security-group/load-balancer/Api': {
      ingress: [{ peer: '10.9.0.0/16', port: 443 }],
      egress: [
        { peer: '10.0.0.0/16', port: 30443 },
        { peer: '10.0.0.0/16', port: 10256 },
      ],
    },
  });
});

test('on GCE, the first proxy load balancer adds the proxy-only subnet, and the second waits for it', () => {
  const network = onGce();
  const first = balancerOnGce(network, { kind: 'proxy' });
  const second = gceBalancer.planLoadBalancer(
    gce.withPart(network, first),
    { ports: [80], backends, kind: 'proxy' },
    { path: 'stack/web', pathInStack: 'web', networkPath: 'stack/network' },
  );
  expect([network, first, second].map(({ resources }) => 'subnetwork/proxy-test' in resources)).toEqual([
    false,
    true,
    false,
  ]);
  expect(second.resources['forwarding-rule/web-test/80'].dependsOn).toEqual([{ ref: 'subnetwork/proxy-test' }]);
});
