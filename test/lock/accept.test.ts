// What an edit destroys is said until the user accepts it, and can be undone until then.
import { readFileSync } from 'node:fs';
import { App, Stack } from 'aws-cdk-lib';
import { InternalLB, UtilitySubnets } from '../../lib/aws';
import { A, B, C, emitted, newNetwork, newStack } from '../support/aws';
import { cli } from '../support/cli';
import * as gce from '../support/gce';
import { refusal, scratch, withEnv } from '../support/scratch';
import { accept, follow, synthOnAws, synthOnGce } from './support/programs';

const tier = (type, name = type) => ({ name, type, prefixLength: 22 });
const [PRIVATE, UTILITY] = [tier('private'), tier('utility')];

let lockFile;
beforeEach(() => (lockFile = scratch('lock.json')));
const lockText = () => readFileSync(lockFile, 'utf8');
const onAws = (network, more = {}) => synthOnAws({ network: { zones: [A, B, C], ...network }, ...more }, lockFile);
const onGce = (network, more = {}) => synthOnGce({ network, ...more }, lockFile);

test('a dropped zone is said by every synth, under CI too, until the command in the warning accepts it', () => {
  onAws({});
  const first = onAws({ zones: [A, B] });
  expect(first.warning('subnet-removed')).toContain(`${C} (10.0.128.0/18) is removed`);
  expect(first.warning('nat-removed')).toContain(`deletes the NAT gateway in ${C}`);
  expect(onAws({ zones: [A, B] }).warnings).toEqual(first.warnings);
  expect(withEnv({ CI: 'true' }, () => onAws({ zones: [A, B] })).warnings).toEqual(first.warnings);
  expect(cli('lock show', [lockFile]).out).toContain(`Not accepted yet: delete the NAT gateway in ${C}`);

  expect(follow(first.warning('nat-removed'), 'accept').out).toContain(`  delete subnet private-${C} (10.0.128.0/18)`);
  expect(withEnv({ CI: 'true' }, () => onAws({ zones: [A, B] })).warnings).toEqual([]);
  expect(cli('lock accept', [lockFile]).out).toContain('has nothing to accept');
});

test.each([
  ['a tier', { nat: 'single' }, undefined],
  ['standalone utility subnets', { tiers: [PRIVATE] }, { nat: 'single' }],
])('an undo restores the templates and the lock exactly, with the only NAT gateway in %s', (_, props, utility) => {
  const before = onAws(props, { utility });
  const lock = lockText();
  expect(onAws({ ...props, zones: [B, C] }, { utility }).ids).toContain('nat-removed');
  const undone = onAws(props, { utility });
  expect([undone.templates, undone.warnings, lockText()]).toEqual([before.templates, [], lock]);
});

test('once an edit is accepted, adding the zone again leaves the gateway where it now is', () => {
  onAws({ nat: 'single' });
  onAws({ nat: 'single', zones: [B, C] });
  accept(lockFile);
  expect(onAws({ nat: 'single' }).ids).not.toContain('nat-removed');
});

test('an undo does not hide the loss of something that was added in between', () => {
  onAws({});
  onAws({ nat: 'none' });
  onAws({ nat: 'none' }, { balancers: { Api: {} } });
  expect(onAws({}).ids).toEqual(['load-balancer-changed']);
});

test('a zone that was added may be deployed, so taking it away again is said', () => {
  onAws({ zones: [A, B] });
  expect(new Set(onAws({}).ids)).toEqual(new Set(['selection-changed']));
  expect(new Set(onAws({ zones: [A, B] }).ids)).toEqual(new Set(['subnet-removed', 'nat-removed']));
});

test('freeing the ranges before accepting leaves only the other warnings', () => {
  onAws({ nodeZones: [A] });
  follow(onAws({ zones: [A, B], nodeZones: [A] }).warning('subnet-removed'), 'release');
  expect(onAws({ zones: [A, B], nodeZones: [A] }).warnings).toEqual([]);
});

test('a waiver ends a warning too', () => {
  onAws({});
  expect(onAws({ nat: 'none', waivers: { 'nat-removed': 'No allow lists' } }).warnings).toEqual([]);
});

describe('the subnets that others get', () => {
  test.each([
    [
      { nodeZones: [B, C] },
      `isolated subnets that network.vpc selects change from data-${A}, data-${B} to data-${B}, data-${C}. AWS refuses to take a subnet out of a DB subnet group`,
    ],
    [
      { controlPlaneZones: [A, C] },
      `network.multiZoneSubnets change from private-${A}, private-${B} to private-${A}, private-${C}. An EKS cluster cannot leave`,
    ],
    [
      { tiers: [PRIVATE, UTILITY, tier('isolated', 'data'), tier('private', 'more')] },
      `to more-${A}, more-${B}, private-${A}, private-${B}. Any EKS node group or Fargate profile on them is replaced`,
    ],
  ])('%j says what it does to them', (edit, message) => {
    const props = { nodeZones: [A, B], tiers: [PRIVATE, UTILITY, tier('isolated', 'data')] };
    onAws(props);
    expect(onAws({ ...props, ...edit }).warnings.join('\n')).toContain(message);
  });

  test('a selection by tier and zone, as the warning advises, stays as it is', () => {
    const selected = (props) => {
      const { network } = onAws(props);
      return network.vpc
        .selectSubnets({ subnetGroupName: 'private', availabilityZones: [A, B] })
        .subnets.map(({ node }) => node.path);
    };
    const before = selected({ nodeZones: [A, B], tiers: [PRIVATE, UTILITY] });
    expect(selected({ nodeZones: [B, C], tiers: [PRIVATE, UTILITY, tier('private', 'more')] })).toEqual(before);
  });

  test('another order of zones, or an idle zone, says nothing', () => {
    onAws({ zones: [A, B], nodeZones: [A, B] });
    expect(onAws({ zones: [C, B, A], nodeZones: [B, A] }).warnings).toEqual([]);
  });
});

test.each([
  [{ nat: 'none' }, {}, 'nat-removed', 'deletes Cloud NAT nat-test'],
  [{}, { name: 'front' }, 'load-balancer-changed', 'deletes load balancer api-test, so its address stops working'],
  [{}, { host: 9 }, 'load-balancer-changed', 'replaces load balancer api-test'],
  [{}, { ports: [80] }, 'load-balancer-changed', 'replaces forwarding rule api-test'],
  [{ firewall: false }, {}, 'resource-removed', 'deletes firewall rule internal-test'],
])('on GCE, %j %j is said', (network, api, id, message) => {
  onGce({}, { balancers: { api: { host: 8 } } });
  expect(onGce(network, { balancers: { api: { host: 8, ...api } } }).warnings).toContainEqual(
    expect.stringMatching(new RegExp(`${message}.*:${id}]`, 's')),
  );
});

describe('a network that leaves its stack', () => {
  function synth(...withNetwork) {
    const app = new App({ outdir: scratch() });
    const stacks = ['One', 'Two'].map((id) => new Stack(app, id));
    for (const stack of stacks.filter(({ node }) => withNetwork.includes(node.id)))
      newNetwork({ lockFile, clusterName: stack.node.id }, stack);
    return stacks.map(emitted);
  }

  test("is said on that stack, though it was the stack's only one, until it is accepted", () => {
    synth('One', 'Two');
    synth('Two');
    const message = withEnv({ CI: 'true' }, () => synth('Two'))[0].warning('network-removed');
    expect(message).toContain('One/Network is in lock file');
    follow(message, 'accept');
    expect(synth('Two').flatMap(({ warnings }) => warnings)).toEqual([]);
    expect(JSON.parse(lockText()).networks).toMatchObject([{ stack: 'Two' }]);
  });

  test('can be put back', () => {
    synth('One', 'Two');
    const lock = lockText();
    synth('Two');
    synth('One', 'Two');
    expect(lockText()).toBe(lock);
  });

  test('is said under cdktf too', () => {
    const synthGce = (both) => {
      const one = gce.newStack('one');
      if (both) gce.newNetwork({ lockFile, clusterName: 'one' }, one);
      return gce.emitted(gce.newNetwork({ lockFile }, gce.newStack('two', one.node.root as any)).stack);
    };
    synthGce(true);
    expect(synthGce(false).warning('network-removed')).toContain('one/network is in lock file');
  });

  test('has its ranges retired if its VPC stays', () => {
    const synthWith = (id?) => {
      const { stack, network } = newNetwork({ lockFile, tiers: [PRIVATE], nat: 'none' }, newStack());
      if (id) new UtilitySubnets(stack, id, { network, prefixLength: 24 });
      return emitted(stack);
    };
    const before = synthWith('Old');
    follow(synthWith().warning('network-removed'), 'accept');
    expect(synthWith().warnings).toEqual([]);
    expect(synthWith('New').cidrs[`utility-${A}`]).not.toBe(before.cidrs[`utility-${A}`]);
  });
});

test('a stack that this run of the app does not make keeps its load balancer in the lock', () => {
  onAws({}, { balancers: { Api: { apart: true } } });
  expect(emitted(newNetwork({ lockFile }).stack).warnings).toEqual([]);
  expect(onAws({}).warning('load-balancer-changed')).toContain('deletes load balancer Other/Api');
});

test('a renamed stack cannot take the address that the old one has, until that is released', () => {
  const inStack = (name) => {
    const { stack, network } = newNetwork({ lockFile });
    new InternalLB(new Stack(stack.node.root, name), 'Api', { network, ports: [1], addresses: { [A]: '10.0.0.8' } });
    return emitted(stack);
  };
  inStack('Old');
  expect(cli('lock show', [lockFile]).out).toContain('Stack Old has resources in this network');
  const message = refusal(() => inStack('New'));
  expect(message).toContain('10.0.0.8 moves from load balancer Old/Api to load balancer New/Api');
  follow(message, 'release');
  expect(inStack('New').warnings).toEqual([]);
  expect(cli('lock release --stack Old', [lockFile]).err).toContain('it has those of New');
});
