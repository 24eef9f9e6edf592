// Edits that the cloud would fail on. Each is emitted so that it deploys, or refused with steps that a test follows.
import { readFileSync, writeFileSync } from 'node:fs';
import { App, aws_ec2 as ec2, NestedStack, Stack } from 'aws-cdk-lib';
import { ClusterNetwork, InternalLB, UtilitySubnets } from '../../lib/gce';
import { A, B, C, emitted, newNetwork } from '../support/aws';
import { cli, saved } from '../support/cli';
import * as gce from '../support/gce';
import { refusal, scratch, withEnv } from '../support/scratch';
import { accepting, stopOf } from '../support/stops';
import { failuresBetween } from './support/deploys';
import { acceptOnAws, acceptOnGce, follow, synthOnAws, synthOnGce } from './support/programs';

const tier = (type, name = type, prefixLength = 22) => ({ name, type, prefixLength });
const [PRIVATE, UTILITY] = [tier('private'), tier('utility')];
const eip = (id, zone) => ({ kind: 'elastic-ip', id, zones: [zone] });
const TGW = [{ kind: 'transit-gateway', id: 'tgw-1' }];

let lockFile;
beforeEach(() => (lockFile = scratch('lock.json')));
const synth = (program) => synthOnAws(program, lockFile);

/** Takes each program in turn, and checks that its deploy would not fail. Returns the outputs. */
function deployAll(programs, deployed?, synthesize: any = synthOnAws) {
  return programs.map((program) => {
    const out = accepting(() => synthesize(program, lockFile));
    if (deployed) expect(failuresBetween(deployed, out)).toEqual([]);
    return (deployed = out);
  });
}
const idsOf = ({ templates }, type) =>
  Object.keys(templates.Stack.Resources)
    .filter((id) => templates.Stack.Resources[id].Type === type)
    .sort();

describe('a default route that passes between the network and its standalone utility subnets', () => {
  const withEgress = (egress, utility = {}) => ({ network: { tiers: [PRIVATE], egress }, utility });

  test.each([[[undefined, TGW, undefined]], [[TGW, undefined, TGW]]])('stays one route: %#', (steps) => {
    const [first, ...others] = deployAll(steps.map((egress) => withEgress(egress)));
    expect(others.map((out) => idsOf(out, 'AWS::EC2::Route'))).toEqual(
      others.map(() => idsOf(first, 'AWS::EC2::Route')),
    );
  });

  test('would be made twice without the lock, which review sees', () => {
    const [before, after] = [undefined, TGW].map((egress) => synthOnAws(withEgress(egress), false));
    expect(failuresBetween(before, after)).toEqual([
      expect.stringMatching(/(cannot get the route to 0\.0\.0\.0\/0.*){2}/),
    ]);
  });
});

const withTiers = (tiers, more = {}) => ({ network: { tiers, ...more } });
const withApi = (Api, network = {}) => ({
  network: { tiers: [PRIVATE, UTILITY], ...network },
  balancers: Api ? { Api } : {},
});
const [ONE_TWO, TWO_ONE] = [
  [eip('$One', A), eip('$Two', B)],
  [eip('$Two', A), eip('$One', B)],
];
const GIVEN = { egress: [eip('eipalloc-1', A)] };
const APART = { tiers: [PRIVATE] };

test.each([
  [
    'Elastic IPs that are tokens swap zones',
    withApi(undefined, { egress: ONE_TWO }),
    withApi(undefined, { egress: TWO_ONE }),
    'First remove the egress entries of kind "elastic-ip"',
    withApi(undefined),
  ],
  [
    'the tier of a gateway with a given address goes',
    withTiers([PRIVATE, UTILITY, tier('public')], GIVEN),
    withTiers([PRIVATE, tier('public')], GIVEN),
    `the NAT gateway in ${A} cannot get the address eipalloc-1, which is still held by the one that it replaces`,
    withTiers([PRIVATE, UTILITY, tier('public')]),
  ],
  [
    'an NLB gains an address',
    withApi({}),
    withApi({ host: 8 }),
    `its address in ${A} from one that AWS picks to 10.0.0.8`,
    withApi(undefined),
  ],
  ['an NLB loses its address', withApi({ host: 8 }), withApi({}), 'First remove the InternalLB', withApi(undefined)],
  [
    "an NLB's tier goes",
    withApi({}, { tiers: [PRIVATE, tier('private', 'more'), UTILITY] }),
    withApi({}, { tiers: [tier('private', 'more'), UTILITY] }),
    `would get another subnet in ${A}`,
    withApi(undefined, { tiers: [PRIVATE, tier('private', 'more'), UTILITY] }),
  ],
  [
    'a load balancer with a record is renamed',
    withApi({ recordName: 'api' }),
    { ...withApi(undefined), balancers: { Web: { recordName: 'api' } } },
    'First take hostedZone off the old InternalLB',
    withApi({}),
  ],
  [
    'a route leaves the stack of the utility subnets',
    { network: APART, utility: { apart: true } },
    { network: { ...APART, egress: TGW }, utility: { apart: true } },
    'give those subnets an egress entry of kind "external"',
    { network: { ...APART, egress: [{ kind: 'external' }] }, utility: { apart: true } },
  ],
])('when %s, it is refused, and the two steps deploy', (_, original, edited, advice, firstStep) => {
  const before = synth(original);
  const lock = readFileSync(lockFile, 'utf8');
  expect(refusal(() => synth(edited))).toContain(advice);
  expect(readFileSync(lockFile, 'utf8')).toBe(lock);

  // The first step does not count until it is accepted.
  stopOf(() => synth(firstStep));
  expect(refusal(() => synth(edited))).toContain(advice);
  deployAll([firstStep, edited], before);
});

test('an NLB with a new ID and a new address replaces the old one in one deploy, and a new kind is said', () => {
  const outputs = deployAll([
    withApi({ host: 8 }),
    { ...withApi(undefined), balancers: { Api2: { host: 9 } } },
    { ...withApi(undefined), balancers: { Api2: { kind: 'application' } } },
  ]);
  expect(outputs.map(({ stop }) => stop.losses)).toEqual([
    [],
    [expect.stringContaining('load balancer Stack/Api is deleted')],
    [expect.stringContaining('load balancer Stack/Api2 is deleted')],
  ]);
});

describe('a utility tier that is resized on purpose', () => {
  const sized = (prefixLength, more = {}) => withTiers([PRIVATE, tier('utility', 'utility', prefixLength)], more);

  test('gets new addresses of its own, and until that is accepted, an undo gives the old ones back', () => {
    const before = synth(sized(24));
    follow(
      refusal(() => synth(sized(25))),
      'release',
    );
    const released = readFileSync(lockFile, 'utf8');
    expect(stopOf(() => synth(sized(25))).loss('subnet-removed')).toContain(
      `The NAT gateway in ${A} is replaced for its new AllocationId and SubnetId`,
    );
    expect(synth(sized(24))).toMatchObject({ templates: before.templates, warnings: [] });

    writeFileSync(lockFile, released);
    expect(failuresBetween(before, acceptOnAws(sized(25), lockFile))).toEqual([]);
  });

  test('is refused with a given address, and the two steps deploy', () => {
    const before = synth(sized(24, GIVEN));
    follow(
      refusal(() => synth(sized(25, GIVEN))),
      'release',
    );
    expect(refusal(() => synth(sized(25, GIVEN)))).toContain('First remove the egress entries of kind "elastic-ip"');
    deployAll([sized(25), sized(25, GIVEN)], before);
  });
});

describe('an export that another stack uses', () => {
  const withNodes = (network) => ({ network: { zones: [A, B, C], ...network }, nodes: true });
  const exportsOf = ({ templates }) => Object.keys(templates.Stack.Outputs).length;

  test('stays when its zone becomes idle, until it is released', () => {
    const [before, after] = deployAll([withNodes({}), withNodes({ nodeZones: [A, B] })]);
    expect(after.templates.Stack.Outputs).toEqual(before.templates.Stack.Outputs);
    expect(JSON.stringify(after.templates.Other)).not.toContain('useast2c');
    expect(cli('lock release --retired', [lockFile]).out).toContain(
      'export/Stack:ExportsOutputRefNetworkuseast2cprivate',
    );
    expect(exportsOf(deployAll([withNodes({ nodeZones: [A, B] })], after)[0])).toBe(exportsOf(before) - 1);
  });

  test('goes with its subnet, with steps that work', () => {
    const before = synth(withNodes({}));
    const after = acceptOnAws(withNodes({ zones: [A, B] }), lockFile);
    expect(after.stop.loss('export-removed')).toMatch(
      /useast2cprivateSubnet.* is imported by Other.* deploy those stacks first, with cdk deploy --exclusively/,
    );
    expect(failuresBetween(before, after)).toEqual([expect.stringContaining('imported by Other')]);
    const otherFirst = { templates: { ...before.templates, Other: after.templates.Other } };
    expect([failuresBetween(before, otherFirst), failuresBetween(otherFirst, after)]).toEqual([[], []]);
  });

  test('of a network in a nested stack is said', () => {
    const nested = (nodeZones) => {
      const stack = new Stack(new App({ outdir: scratch() }), 'Stack');
      const { network } = newNetwork({ lockFile, nodeZones }, new NestedStack(stack, 'Inner'));
      new ec2.InterfaceVpcEndpoint(new Stack(stack.node.root, 'Other'), 'It', {
        vpc: network.vpc,
        service: ec2.InterfaceVpcEndpointAwsService.STS,
      });
      return emitted(stack);
    };
    nested([A, B]);
    expect(stopOf(() => nested([A])).loss('export-removed')).toMatch(/useast2bprivateSubnet.* is imported by Other/);
  });
});

describe('on GCE', () => {
  const applyAll = (programs, before?) => deployAll(programs, before, synthOnGce);
  const PODS = tier('pods');

  test.each([
    [
      'a named load balancer gets a new ID',
      { balancers: { api: { name: 'api' } } },
      { balancers: { front: { name: 'api' } } },
      'address api-test may fail, since it needs the name "api-test"',
      {},
    ],
    [
      'another takes its address',
      { balancers: { api: { host: 8 } } },
      { balancers: { web: { host: 8 } } },
      'First remove the InternalLB that has it',
      {},
    ],
    [
      "its proxy-only subnet gives way to the region's",
      { balancers: { api: { kind: 'proxy' } } },
      { network: { existingProxyCidr: '10.9.0.0/23' }, balancers: { api: { kind: 'proxy' } } },
      'still uses subnet proxy-test as the deploy deletes it',
      {},
    ],
  ])('when %s, it is refused, and the two steps apply', (_, original, edited, advice, firstStep) => {
    const before = synthOnGce(original, lockFile);
    expect(refusal(() => synthOnGce(edited, lockFile))).toContain(advice);
    applyAll([firstStep, edited], before);
  });

  test('an address that is no longer stated is still held', () => {
    applyAll([{ balancers: { api: { host: 8 } } }, { balancers: { api: {} } }, { balancers: { api: {} } }]);
    expect(refusal(() => synthOnGce({ balancers: { api: {}, web: { host: 8 } } }, lockFile))).toContain(
      'cannot get the address 10.0.154.8, which is still held by address api-test',
    );
  });

  test('pod ranges stay with their tier when its subnet is renamed on purpose', () => {
    synthOnGce(withTiers([PRIVATE, PODS]), lockFile);
    const renamed = () =>
      synthOnGce(withTiers([tier('public'), PRIVATE, PODS], { subnetNames: { private: 'nodes' } }), lockFile);
    follow(refusal(renamed), 'release');
    const { named, stop } = accepting(renamed);
    expect(named('subnetwork', 'nodes').secondary_ip_range).toHaveLength(1);
    expect(stop.loss('subnet-removed')).not.toContain('isolated');
  });

  test('the loss of one of two private tiers says how to keep the Cloud NAT', () => {
    synthOnGce(withTiers([PRIVATE, tier('private', 'batch')]), lockFile);
    expect(stopOf(() => synthOnGce(withTiers([PRIVATE]), lockFile)).loss('subnet-removed')).toMatch(
      /Cloud NAT \S+ is replaced.*first make that tier "isolated"/,
    );
  });

  test('a secondary range cannot be added until the removal of another is accepted', () => {
    const before = synthOnGce(withTiers([PRIVATE, PODS, tier('services')]), lockFile);
    const [removed, added] = [withTiers([PRIVATE, PODS]), withTiers([PRIVATE, PODS, tier('pods', 'more')])];
    stopOf(() => synthOnGce(removed, lockFile));
    expect(refusal(() => synthOnGce(added, lockFile))).toContain(
      'GCE cannot add and remove secondary ranges in one update',
    );
    applyAll([removed, added], before);
  });

  test('the loss of a subnet that another stack uses says which to apply first', () => {
    const build = (kind) => {
      const { stack, network } = gce.newNetwork({ lockFile });
      new InternalLB(gce.newStack('apps', stack.node.root as any), 'api', {
        network,
        kind,
        ports: [1],
        backends: gce.backends,
      });
      return gce.emitted(stack);
    };
    build('proxy');
    expect(stopOf(() => build('passthrough')).loss('subnet-removed')).toContain('First apply stack apps, by itself');
  });

  describe('utility subnets that join a looked-up network', () => {
    const nodes = {
      name: 'nodes',
      region: 'us-east4',
      network: 'shared',
      purpose: 'PRIVATE',
      cidr: '10.8.0.0/20',
      secondaryRanges: [],
    };
    const contextFile = saved({
      version: 1,
      networks: { 'demo-project/us-east4/shared': { name: 'shared', mode: 'custom', peerings: [], subnets: [nodes] } },
    });
    function build(networkProps, utilityProps?) {
      const stack = gce.newStack();
      const network = ClusterNetwork.fromLookup(stack, 'network', {
        ...gce.BASE,
        network: 'shared',
        contextFile,
        lookups: 'forbid',
        ...networkProps,
      });
      if (utilityProps) new UtilitySubnets(stack, 'edge', { network, cidr: '10.9.0.0/22', ...utilityProps });
      new InternalLB(stack, 'api', { network, ports: [1], backends: gce.backends });
      return gce.emitted(stack);
    }

    test('leave an address where it is, if the network has a lock', () => {
      const before = build({ lockFile });
      expect(build({ lockFile }, {})).toMatchObject({
        warnings: [],
        config: { resource: { google_compute_address: before.config.resource.google_compute_address } },
      });
    });

    test('go on guarding the load balancer if only they had a lock, once the network has one too', () => {
      const before = build({ lockFile: false }, { lockFile });
      const later = { lockFile: scratch('network.lock.json') };
      for (const CI of ['true', '', 'true'])
        expect(withEnv({ CI }, () => build(later, { lockFile })).config.resource).toEqual(before.config.resource);
      expect(stopOf(() => build({ ...later, nodeTags: ['other'] }, { lockFile })).loss('traffic-opened')).toContain(
        'no longer',
      );
    });
  });
});

describe('a version 1 lock', () => {
  function downgrade() {
    const networks = JSON.parse(readFileSync(lockFile, 'utf8')).networks.map(
      ({ resources, outline, ...entry }) => entry,
    );
    writeFileSync(lockFile, JSON.stringify({ version: 1, networks }));
  }

  test('stops for an edit, which it lists and cannot judge until it is upgraded', () => {
    synth({});
    downgrade();
    const edited = () => stopOf(() => synth({ network: { zones: [A] } }));
    expect(edited().ids).toEqual(['lock-upgraded']);
    expect(edited().loss('lock-upgraded')).toMatch(
      /deletes .*subnet private-us-east-2b.*the NAT gateway in us-east-2b/,
    );
    expect(edited().message).toBe(edited().message);
    synth({});
    expect(edited().ids).toEqual(['subnet-removed']);
    expect(edited().loss('subnet-removed')).toContain(`NAT gateway in ${B} is deleted`);
  });

  test.each([
    [
      { network: { nodeZones: [A], egress: [eip('eipalloc-1', A)] } },
      { network: { nodeZones: [B], egress: [eip('eipalloc-1', B)] } },
      `deletes the NAT gateway in ${A}; it adds the NAT gateway in ${B}`,
      'cannot get the address eipalloc-1',
    ],
    [
      withApi({ host: 8 }),
      withApi({ host: 9 }),
      'changes the addresses of load balancer Stack/Api',
      'from 10.0.0.8 to 10.0.0.9',
    ],
  ])('lists an edit that would fail, and refuses it once it is upgraded: %#', (original, edited, listed, message) => {
    synth(original);
    downgrade();
    expect(stopOf(() => synth(edited)).loss('lock-upgraded')).toContain(listed);
    synth(original);
    expect(refusal(() => synth(edited))).toContain(message);
  });

  test('lets a private tier on GCE go, and global access change once it is upgraded', () => {
    const program = (tiers, globalAccess) => ({
      network: { tiers },
      balancers: { api: { kind: 'proxy', globalAccess } },
    });
    const original = program([PRIVATE, tier('private', 'more'), UTILITY], false);
    const before = synthOnGce(original, lockFile);
    downgrade();
    expect(failuresBetween(before, acceptOnGce(program([PRIVATE, UTILITY], false), lockFile))).toEqual([]);

    acceptOnGce(original, lockFile);
    downgrade();
    const edited = program(original.network.tiers, true);
    expect(refusal(() => synthOnGce(edited, lockFile))).toContain('undo the edit, synthesize once to upgrade the lock');
    synthOnGce(original, lockFile);
    expect(failuresBetween(before, acceptOnGce(edited, lockFile))).toEqual([]);
  });
});
