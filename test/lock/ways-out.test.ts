// Edits that would replace something other than a plain subnet, and whether the way out that is offered works.
import * as onAws from '../../lib/aws';
import * as onGce from '../../lib/gce';
import { Cidr } from '../../lib/core/cidr';
import { A, B, emitted, newNetwork } from '../support/aws';
import { deployed, synthIn, VPC } from '../support/aws-account';
import { cli, saved } from '../support/cli';
import * as gce from '../support/gce';
import { refusal, scratch } from '../support/scratch';
import { accepting, stopOf } from '../support/stops';

const PRIVATE = { name: 'private', type: 'private', prefixLength: 20 };
const UTILITY = { name: 'utility', type: 'utility', prefixLength: 24 };

let lockFile;
beforeEach(() => (lockFile = scratch('lock.json')));

function follow(message) {
  expect(cli(/npx cluster-network (lock release .*?)(?: \[|$)/m.exec(message)![1])).toMatchObject({ status: 0 });
}

describe('on AWS', () => {
  function synth(props = {}, more: any = () => {}) {
    const { stack, network } = newNetwork({ zones: [A, B], tiers: [PRIVATE, UTILITY], lockFile, ...props });
    more(stack, network);
    return emitted(stack);
  }
  const standAlone = (id) => () =>
    synth({ tiers: [PRIVATE] }, (stack, network) => new onAws.UtilitySubnets(stack, id, { network, prefixLength: 24 }));

  /** CloudFormation creates before it deletes, so a new subnet must be clear of every old one. */
  function conflicts(before, after) {
    const isNew = ({ id, cidr }) => !before.subnets.some((old) => old.id === id && old.cidr === cidr);
    expect(after.subnets.filter(isNew)).not.toEqual([]);
    return after.subnets
      .filter(isNew)
      .filter(({ cidr }) => before.subnets.some((old) => Cidr.parse(old.cidr).overlaps(Cidr.parse(cidr))));
  }

  test.each([
    ['turning IPv6 off', () => synth({ ipv6: true }), () => synth(), 'it would lose its IPv6 range'],
    [
      'writing zones as IDs',
      () => synth(),
      () => synth({ zones: ['use2-az1', 'use2-az2'] }),
      'zones change between names and IDs',
    ],
    ['renaming utility subnets', standAlone('Old'), standAlone('New'), 'seems to have been renamed'],
    ['making the utility tier stand alone', () => synth(), standAlone('Edge'), 'pass from Stack/Network to Stack/Edge'],
    ['making it a tier again', standAlone('Edge'), () => synth(), 'pass from Stack/Edge to Stack/Network'],
  ])('%s is refused, and once released, is clear of the live subnets', (_, original, edited, why) => {
    const before = original();
    const message = refusal(edited);
    expect(message).toContain(why);
    follow(message);
    expect(conflicts(before, accepting(edited))).toEqual([]);
  });

  test("so is a new cidr in someone else's VPC", () => {
    const build = (live, cidr) =>
      synthIn(
        live,
        (stack) =>
          new onAws.ClusterNetwork(stack, 'Network', {
            clusterName: 'test',
            vpcId: VPC,
            internetGatewayId: 'igw-0a',
            zones: [A, B],
            cidr,
            lockFile,
          }),
      );
    const before = build([], '10.0.0.0/20');
    const edited = () => build(deployed(before), '10.0.64.0/20');
    follow(refusal(edited));
    expect(conflicts(before, accepting(edited))).toEqual([]);
  });

  test('the command that `lock accept` gives after a removal frees the range', () => {
    synth();
    follow(cli(stopOf(() => synth({ zones: [A] })).commands[0]).out);
    expect(cli('lock show', [lockFile]).out).not.toContain('retired');
  });

  test('resizing a secondary range is refused', () => {
    synth({ secondaryCidrs: ['100.64.0.0/16'] });
    expect(refusal(() => synth({ secondaryCidrs: ['100.64.0.0/17'] }))).toContain(
      'secondaryCidrs[0] changes from 100.64.0.0/16 to 100.64.0.0/17',
    );
  });

  const elasticIp = [{ kind: 'elastic-ip', id: 'eipalloc-0a' }];
  test.each([{ nodeZones: [B] }, { nodeZones: [A], egress: elasticIp }, { nodeZones: [A], nat: 'none' }])(
    '%j stops, since a NAT address goes',
    (edit) => {
      synth({ nodeZones: [A] });
      expect(stopOf(() => synth({ nodeZones: [A, B] })).ids).toEqual(['address-changed']);
      expect(stopOf(() => synth(edit)).message).toMatch(new RegExp(`the NAT gateway in ${A} is (deleted|replaced)`));
    },
  );

  test('an Elastic IP cannot move between gateways in one deploy', () => {
    synth({ nodeZones: [A], egress: elasticIp });
    expect(refusal(() => synth({ nodeZones: [B], egress: elasticIp }))).toContain(
      `eipalloc-0a, which is still held by the NAT gateway in ${A}`,
    );
  });

  test("a change of a load balancer's fixed address is refused", () => {
    const at = (address) =>
      synth(
        {},
        (stack, network) => new onAws.InternalLB(stack, 'Api', { network, ports: [1], addresses: { [A]: address } }),
      );
    expect(['10.0.0.8', '10.0.0.8'].flatMap((address) => at(address).warnings)).toEqual([]);
    expect(refusal(() => at('10.0.0.9'))).toMatch(/from 10.0.0.8 to 10.0.0.9.*load-balancer-changed/);
  });
});

describe('on GCE', () => {
  function synth(props = {}, balancers = {}) {
    const { stack, network } = gce.newNetwork({ lockFile, ...props });
    for (const [id, more] of Object.entries<any>(balancers))
      new onGce.InternalLB(stack, id, { network, ports: [1], backends: gce.backends, ...more });
    return gce.emitted(stack);
  }

  test('a utility tier that comes later takes new load balancers, and moves no address', () => {
    synth({ tiers: [PRIVATE] }, { old: {} });
    const { named } = synth({ tiers: [PRIVATE, UTILITY] }, { old: {}, new: {} });
    expect(['old-test', 'new-test'].map((name) => named('address', name).subnetwork)).toEqual(
      ['private-test', 'utility-test'].map((name) => gce.linkOf(named('subnetwork', name))),
    );
  });

  test('a renamed node subnet is released with its secondary ranges', () => {
    synth();
    const edited = () => synth({ subnetNames: { private: 'nodes' } });
    follow(refusal(edited));
    expect(accepting(edited).named('subnetwork', 'nodes').secondary_ip_range).toHaveLength(2);
  });

  describe('with a cached look-up', () => {
    const cached = (answer) => {
      const networks = {
        'demo-project/us-east4/shared': { name: 'shared', mode: 'custom', peerings: [], subnets: [], ...answer },
      };
      return () =>
        synth({
          existingNetwork: 'shared',
          tiers: [{ name: 'private', type: 'private' }],
          podNetworking: 'overlay',
          lookups: 'forbid',
          contextFile: saved({ version: 1, networks }),
        });
    };

    test('a subnet that was grown by hand keeps its live range once it is released', () => {
      expect(cached({})().ranges).toEqual({ 'private-test': '10.0.0.0/17' });
      const live = { name: 'private-test', region: 'us-east4', network: 'shared', purpose: 'PRIVATE', owner: 'test' };
      const grown = cached({ subnets: [{ ...live, cidr: '10.0.0.0/16', secondaryRanges: [] }] });
      follow(refusal(grown));
      expect([grown().ranges, grown().ranges]).toEqual(new Array(2).fill({ 'private-test': '10.0.0.0/16' }));
    });

    test('an answer for another network is refused', () => {
      expect(refusal(cached({ name: 'other' }))).toContain('the answer for demo-project/us-east4/shared is not whole');
    });
  });

  test('for a secondary range, only the route that GCE can take is offered', () => {
    const withPods = (prefixLength) => synth({ tiers: [PRIVATE, { name: 'pods', type: 'pods', prefixLength }] });
    withPods(19);
    const message = refusal(() => withPods(18));
    expect(message).toContain('take two steps');
    expect(message).not.toContain('lock release');
  });

  test("a change of a proxy load balancer's global access stops", () => {
    const warned = (globalAccess) =>
      accepting(() => synth({}, { api: { kind: 'proxy', globalAccess } })).stop.loss('load-balancer-changed');
    expect([false, true].map(warned)).toEqual([undefined, expect.stringContaining('its globalAccess changes')]);
  });
});
