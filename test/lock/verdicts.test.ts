// What a stop says of each kind of edit, and which edits pass.
import { A, B, C } from '../support/aws';
import { scratch } from '../support/scratch';
import { accepting, stopOf } from '../support/stops';
import { synthOnAws, synthOnGce } from './support/programs';

const tier = (type, name = type) => ({ name, type, prefixLength: 22 });
const [PRIVATE, UTILITY] = [tier('private'), tier('utility')];
const CERTIFICATE = 'arn:aws:acm:us-east-2:111111111111:certificate/one';

let lockFile;
beforeEach(() => (lockFile = scratch('lock.json')));

function edit(synth, before, after) {
  synth(before, lockFile);
  return accepting(() => synth(after, lockFile)).stop;
}
const api = (props) => ({ balancers: { api: props } });
const admitting = (...allowedSources) => api({ allowedSources });

describe.each([
  ['AWS', synthOnAws],
  ['GCE', synthOnGce],
])('on %s, allowedSources', (_, synth) => {
  test.each([
    [['10.9.0.0/24'], ['10.9.0.0/16'], 'traffic-opened', 'now admits 10.9.0.0/16'],
    [['10.9.0.0/24'], ['10.9.0.0/24', '10.8.0.0/24'], 'traffic-opened', 'now admits 10.8.0.0/24'],
    [['10.9.0.0/16'], ['10.9.0.0/24'], 'traffic-cut', 'no longer admits all of 10.9.0.0/16'],
  ])('%j to %j stops', (from, to, id, message) => {
    const stop = edit(synth, admitting(...from), admitting(...to));
    expect([stop.ids, stop.loss(id)]).toEqual([[id], expect.stringContaining(message)]);
  });

  test('stops when it is taken out', () => {
    expect(edit(synth, admitting('10.9.0.0/24'), api({})).loss('traffic-opened')).toContain('now admits');
  });

  test('can be reordered, or split into halves', () => {
    const after = admitting('10.8.0.0/24', '10.9.0.128/25', '10.9.0.0/25');
    expect(edit(synth, admitting('10.9.0.0/24', '10.8.0.0/24'), after).losses).toEqual([]);
  });
});

describe('on AWS', () => {
  const OFFICE = ['172.16.0.0/16', 'tgw-1'];
  const routes = (...all) => ({
    network: { routes: all.map(([destination, id]) => ({ destination, kind: 'transit-gateway', id })) },
  });
  const endpoints = (...interfaceEndpoints) => ({ network: { interfaceEndpoints } });
  const withData = (type) => ({ network: { tiers: [PRIVATE, UTILITY, tier(type, 'data')] } });
  const secure = (...ids) =>
    api({ kind: 'application', certificates: ids.map((id) => ({ certificateArn: CERTIFICATE + id })) });

  test.each([
    [
      {},
      { network: { nat: 'none' } },
      'nat-removed',
      `private-${A} has no other way out, so all egress to the internet is lost`,
    ],
    [withData('isolated'), withData('public'), 'traffic-opened', `subnet data-${A} becomes public`],
    [secure(1), api({ kind: 'application' }), 'traffic-opened', 'speaks HTTP in place of HTTPS, with no encryption'],
    [secure(1, 2), secure(1), 'traffic-cut', 'loses a certificate'],
    [api({}), api({ preserveClientIp: true }), 'traffic-cut', 'a target that calls its own load balancer times out'],
    [endpoints('sts'), endpoints('sts', 'eks'), 'traffic-cut', "stops the cluster's OIDC host from resolving"],
    [
      routes(OFFICE),
      routes(OFFICE, ['172.16.0.0/17', 'tgw-2']),
      'traffic-cut',
      'takes that traffic from tgw-1 to tgw-2',
    ],
    [
      routes(),
      routes(['128.0.0.0/1', 'tgw-1']),
      'traffic-cut',
      `takes that traffic from the Elastic IP in ${A} to tgw-1`,
    ],
  ])('%j to %j stops', (before, after, id, message) => {
    expect(edit(synthOnAws, before, after).message).toMatch(new RegExp(`${message}.*:${id}]`));
  });

  test.each([
    ['a zone', {}, { network: { zones: [A, B, C] } }],
    ['an endpoint, flow logs and tags', {}, { network: { s3Endpoint: true, flowLogs: true, tags: { team: 'a' } } }],
    ['a load balancer', {}, api({})],
    ['a route to a private range', routes(), routes(OFFICE)],
    ['a narrower route to the same gateway', routes(OFFICE), routes(OFFICE, ['172.16.0.0/17', 'tgw-1'])],
    ['an interface endpoint', endpoints('sts'), endpoints('sts', 'logs')],
    ['a renewed certificate', secure(1), secure(2)],
    ['another order of zones', { nodes: true }, { nodes: true, network: { zones: [B, A] } }],
    ['an idle zone', { nodes: true }, { nodes: true, network: { zones: [A, B, C], nodeZones: [A, B] } }],
  ])('%s needs no accepting', (_, before, after) => {
    expect(edit(synthOnAws, before, after).losses).toEqual([]);
  });
});

describe('on GCE', () => {
  const at = (network, more = {}) => ({ network, ...api({ host: 8, ...more }) });

  test.each([
    [{ nat: 'none' }, {}, 'nat-removed', 'Cloud NAT nat-test is deleted'],
    [{}, { name: 'front' }, 'load-balancer-changed', 'is replaced for its new name, so its address stops working'],
    [{}, { host: 9 }, 'load-balancer-changed', 'address api-test is replaced'],
    [{}, { ports: [80] }, 'load-balancer-changed', 'forwarding rule api-test is replaced'],
    [
      { firewall: false },
      {},
      'resource-removed',
      'is deleted, so the traffic that it allows is dropped.*firewall rule internal-test',
    ],
    [{}, { backends: [] }, 'traffic-cut', 'loses its last backend'],
    [{ natMinPortsPerVm: 32 }, {}, 'traffic-cut', 'at most 32 ports in place of 64'],
  ])('%j %j stops', (network, more, id, message) => {
    expect(edit(synthOnGce, at({}), at(network, more)).message).toMatch(new RegExp(`${message}.*:${id}]`));
  });

  test('allowedSources that shut out nodes and pods stop, and the ranges in the message end that', () => {
    const { subnets } = synthOnGce(api({}), lockFile).network.layout;
    const utility = subnets.find(({ type }) => type === 'utility').cidr;
    const message = stopOf(() => synthOnGce(admitting(utility), lockFile)).message;
    const ranges = /To keep those, add (.*) to its sources. Its sources are its allowedSources/
      .exec(message)![1]
      .split(/, | and /);
    expect(accepting(() => synthOnGce(admitting(utility, ...ranges), lockFile)).stop.message).not.toMatch(
      /nodes and pods|now admits/,
    );
  });

  test('other nodeTags stop, since running nodes lose their rules', () => {
    const stop = edit(synthOnGce, at({ nodeTags: ['old'] }), at({ nodeTags: ['new'] }));
    expect(stop.message).toMatch(/running VMs with the tag old lose/);
  });

  test('flow logs and a second load balancer need no accepting', () => {
    const after = {
      network: { flowLogs: true },
      balancers: { api: { host: 8 }, web: { allowedSources: ['10.9.0.0/24'] } },
    };
    expect(edit(synthOnGce, at({}), after).losses).toEqual([]);
  });
});
