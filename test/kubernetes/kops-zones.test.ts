// Which zones and tags kOps is told of on AWS, as a cluster changes.
import { cli, saved } from '../support/cli';
import { A, B, C, emitted, newNetwork, ZONES } from '../support/aws';
import { cloudControllerManager } from '../support/controllers';
import { cluster, group, yaml } from '../support/kops';
import { named, NAME, PRIVATE_TOPOLOGY } from '../support/kops-made';
import { balancerSubnets } from '../support/kops-validation';
import { scratch } from '../support/scratch';
import { accepting } from '../support/stops';
import { newCluster } from './support';

const API = { loadBalancer: { class: 'Network', type: 'Public' } };
const manifest = (groups, spec = {}) => yaml(cluster({ api: API, subnets: PRIVATE_TOPOLOGY, ...spec }), ...groups);
const bastion = (...subnets) => named('bastions', group(subnets, { role: 'Bastion' }));
const controlPlane = (...subnets) => named('control-plane', group(subnets, { role: 'Master' }));
/** The zones of the API's load balancer, and then of a bastion's. */
const zonesOf = ({ filled }) =>
  Object.values(balancerSubnets(filled)).map((names) => names.map((name) => name.slice(-10)));

test('an idle zone that nothing names is left out, and the API needs no list', () => {
  const { spec } = newCluster('aws')(manifest([group([A])]));
  expect([spec.subnets.map(({ zone }) => zone), spec.api]).toEqual([[A, A], API]);
});

test.each([
  ['a group with no nodes', group([B], { maxSize: 0 })],
  ['a bastion, which its load balancer must reach', bastion(B)],
])('the whole zone of %s is listed, and the API keeps out of it', (_, other) => {
  expect(zonesOf(newCluster('aws')(manifest([group([A]), other])))).toEqual([[A], [A, B]]);
});

test("no edit takes a subnet from kOps's load balancers", () => {
  const write = newCluster('aws');
  const steps = [
    [[group([A])], [A], [A]],
    [[group([A]), bastion(B)], [A], [A, B]],
    [[group([A]), bastion(A)], [A], [A, B]],
    [[group([A, C]), bastion(A)], [A, C], ZONES],
    [[group([C]), bastion(C)], [A, C], ZONES],
    [[group(ZONES)], ZONES, ZONES],
    [[group([B])], ZONES, ZONES],
    [[group([B])], ZONES, ZONES],
  ];
  expect(steps.map(([groups]) => zonesOf(write(manifest(groups))))).toEqual(steps.map(([, ...zones]) => zones));
});

test('an internal API gets private subnets, and a list of your own stays', () => {
  const api = (loadBalancer) =>
    newCluster('aws')(manifest([group([A]), bastion(B)], { api: { loadBalancer } })).spec.api.loadBalancer;
  expect(api({ type: 'Internal' })).toEqual({ type: 'Internal', subnets: [{ name: A }] });
  expect(api({})).toEqual({ subnets: [{ name: `utility-${A}` }] });
  const own = { subnets: [{ name: `utility-${C}`, allocationID: 'eipalloc-1' }] };
  expect(api(own)).toEqual(own);
});

test('a zone that has only the control plane keeps its NAT and the API, and is hidden from Services', () => {
  const made = newCluster('aws')(manifest([controlPlane(...ZONES), group([A])]));
  expect([made.all('nat_gateway').length, zonesOf(made)[0]]).toEqual([3, ZONES]);
  expect(cloudControllerManager(made.subnets, NAME, 'external')).toEqual([A]);
  expect(made.config.output.service_annotations.value.match(/aws_subnet/g)).toHaveLength(1);
});

test('v1alpha3 is told in its own words', () => {
  const spec = { cloudProvider: { aws: {} }, api: API, networking: { subnets: PRIVATE_TOPOLOGY, tagSubnets: true } };
  const filled = newCluster('aws')(
    yaml({ ...cluster(spec), apiVersion: 'kops.k8s.io/v1alpha3' }, group([A]), bastion(B)),
  ).spec;
  expect(filled).toMatchObject({
    networking: { tagSubnets: false },
    api: { loadBalancer: { subnets: [{ name: `utility-${A}` }] } },
  });
  expect(Object.keys(filled)).toEqual(Object.keys(spec));
});

test('the subnets of a Karpenter group get the tags that kOps no longer adds, and outlive the cluster', () => {
  const { subnets } = newCluster('aws')(manifest([group([A, B]), named('spot', group([A], { manager: 'Karpenter' }))]));
  expect(subnets.filter(({ tags }) => tags.KubernetesCluster)).toMatchObject([
    {
      zone: A,
      isPublic: false,
      tags: {
        'kops.k8s.io/instance-group/spot': 'true',
        KubernetesCluster: NAME,
        [`kubernetes.io/cluster/${NAME}`]: 'shared',
      },
    },
  ]);
});

test('kops() on a network with no manifest keeps a zone that has had nodes', () => {
  const lockFile = scratch('lock.json');
  const listed = (nodeZones) =>
    accepting(() => {
      const { stack, network } = newNetwork({ lockFile, nodeZones });
      const zones = new Set(network.kubernetes.kops().value.subnets.map(({ zone }) => zone));
      return { zones: [...zones], ...emitted(stack) };
    }).zones;
  expect([listed([A, B]), listed([A]), listed([A])]).toEqual([
    [A, B],
    [A, B],
    [A, B],
  ]);
});

test("check's advice on the API of a running cluster works", () => {
  const found = (more) => {
    const text = manifest([controlPlane(A), group(ZONES)], { api: { loadBalancer: { ...API.loadBalancer, ...more } } });
    return cli('check --json', [saved(text)]).json.findings.map(({ fix }) => fix);
  };
  expect(found({})).toEqual([expect.stringContaining('so there set crossZoneLoadBalancing: true')]);
  expect(found({ crossZoneLoadBalancing: true })).toEqual([]);
  const withNoDns = manifest([controlPlane(A), group(ZONES)], { topology: { dns: { type: 'None' } } });
  expect(cli('check --json', [saved(withNoDns)]).json.findings).toEqual([]);
});

test.each(['aws', 'gce'])(
  'on %s, an internal API with only public subnets is warned of, even if it lists them',
  (cloud) => {
    const place = cloud === 'aws' ? { zone: A } : { region: 'us-east4' };
    const text = (type, loadBalancer) =>
      yaml(
        cluster({
          cloudProvider: cloud,
          project: 'demo-project',
          api: { loadBalancer },
          subnets: [{ name: 'nodes', type, ...place }],
        }),
      );
    const faulty = saved(text('Public', { type: 'Internal', subnets: [{ name: 'nodes' }] }));
    const said = 'spec.api.loadBalancer is internal, so kOps needs a subnet of type Private, and the manifest has none';
    expect(cli('check', [faulty])).toMatchObject({ status: 1, out: expect.stringContaining(said) });
    expect(cli('plan -f', [faulty]).out).toContain(said);
    expect(cli('terraform -f', [faulty, '--out', scratch('module')])).toMatchObject({
      status: 0,
      err: expect.stringContaining(said),
    });
    for (const mended of [text('Private', { type: 'Internal' }), text('Public', { type: 'Public' })])
      expect(cli('check', [saved(mended)]).out).not.toContain('load-balancer-without-subnet');
  },
);

test('a subnet gets a /64 that its manifest does not state only in an IPv6 cluster, since that rolls its nodes', () => {
  const subnets = [{ ...PRIVATE_TOPOLOGY[0], ipv6CIDR: '/64#a' }, PRIVATE_TOPOLOGY[1]];
  const rangesIn = (more) =>
    newCluster('aws')(manifest([], { subnets, ...more })).spec.subnets.map(({ ipv6CIDR }) => ipv6CIDR);
  expect([rangesIn({}), rangesIn({ nonMasqueradeCIDR: '::/0' })]).toEqual([
    ['/64#a', undefined],
    ['/64#a', '/64#0'],
  ]);
});
