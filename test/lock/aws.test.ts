import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { Annotations, aws_ec2 as ec2, Stack } from 'aws-cdk-lib';
import { InternalLB, UtilitySubnets } from '../../lib/aws';
import { A, B, C, emitted, ENV, newNetwork, newStack } from '../support/aws';
import { refusal, scratch, withEnv } from '../support/scratch';
import { accepting, stopOf } from '../support/stops';

const D = 'us-east-2d';
const PRIVATE = { name: 'private', type: 'private' };
const UTILITY = { name: 'utility', type: 'utility' };

let lockFile;
beforeEach(() => {
  lockFile = scratch('network.lock.json');
});
const synth = (props = {}, stack?, id?) => emitted(newNetwork({ lockFile, ...props }, stack, id).stack);
const lockText = () => readFileSync(lockFile, 'utf8');
const entries = () => JSON.parse(lockText()).networks;

const FORMAT_1 = `{
  "version": 1,
  "networks": [
    {
      "cloud": "aws",
      "stack": "Stack",
      "account": "111111111111",
      "region": "us-east-2",
      "path": "Network",
      "construct": "ClusterNetwork",
      "clusterName": "test",
      "network": "Stack/Network",
      "cidr": "10.0.0.0/16",
      "subnets": [
        { "name": "private-us-east-2a", "tier": "private", "type": "private", "zone": "us-east-2a", "cidr": "10.0.0.0/18", "ipv6Index": 0 },
        { "name": "utility-us-east-2a", "tier": "utility", "type": "utility", "zone": "us-east-2a", "cidr": "10.0.192.0/20", "ipv6Index": 1 }
      ],
      "retired": [],
      "choices": {
        "NAT address in us-east-2a": "of utility",
        "NAT in us-east-2a": "utility",
        "external load balancers in us-east-2a": "utility",
        "internal load balancers in us-east-2a": "private"
      }
    }
  ]
}
`;

describe('the file', () => {
  test('in format 1 opens whole: it is not written under CI, even with a BOM and CRLF, and otherwise gains the resources', () => {
    const again = () => synth({ zones: [A], ipv6: true }, newStack({ env: ENV }));
    writeFileSync(lockFile, `\uFEFF${FORMAT_1.replaceAll('\n', '\r\n')}`);
    const { ino, mtimeMs } = statSync(lockFile);
    expect(withEnv({ CI: 'true' }, again).warnings).toEqual([]);
    expect(statSync(lockFile)).toMatchObject({ ino, mtimeMs });

    expect(again().warnings).toEqual([]);
    expect(lockText().replace(/,\n {6}"resources": .*\n {6}}/s, '')).toBe(
      FORMAT_1.replace('"version": 1', '"version": 3'),
    );
    expect(readdirSync(dirname(lockFile))).toEqual(['network.lock.json']);
    const upgraded = statSync(lockFile);
    again();
    expect(statSync(lockFile)).toMatchObject({ ino: upgraded.ino, mtimeMs: upgraded.mtimeMs });
  });

  const asVersion3 = (field) =>
    FORMAT_1.replace('"version": 1', '"version": 3').replace('"retired": [],', `"retired": [], ${field},`);

  test.each([
    ['', 'is corrupt'],
    ['null', 'it has no valid version'],
    [FORMAT_1.slice(0, 200), 'is corrupt'],
    [FORMAT_1.replace('  "networks"', '<<<<<<< HEAD\n  "networks"'), 'has a merge conflict at line 3'],
    [FORMAT_1.replace('"version": 1', '"version": 4'), 'has format 4, and this release reads up to 3'],
    [FORMAT_1.replace('"ipv6Index": 1', '"ipv6Index": 300'), 'its ipv6Index must be from 0 to 255'],
    [FORMAT_1.replace('10.0.192.0/20', '10.0.192.0/30'), 'its range is smaller than /28'],
    [FORMAT_1.replace('10.0.0.0/16', '10.0.0.0/8'), 'has the invalid range "10.0.0.0/8"'],
    [
      FORMAT_1.replace('"retired": [],', '"retired": [], "resources": { "S:N": { "bridge": 1 } },'),
      'has the invalid resource "bridge"',
    ],
    [asVersion3('"resources": { "S": { "Vpc": { "props": {} } } }'), 'has the invalid resource "Vpc"'],
    [
      asVersion3('"resources": { "S": { "Vpc": { "type": "T", "props": {}, "moved": [1] } } }'),
      'has the invalid resource "Vpc"',
    ],
    [asVersion3('"resources": { "S": [] }'), 'has resources that are not listed by stack'],
    [asVersion3('"accepted": [{ "number": "1" }]'), 'has a record of acceptances that is not whole'],
    [
      FORMAT_1.replace('"retired": [],', '"retired": [], "resources": [],'),
      'has resources that are not listed by owner',
    ],
    [
      FORMAT_1.replace('"retired": [],', '"retired": [], "unaccepted": null,'),
      'has an unaccepted part that is not whole',
    ],
    [FORMAT_1.replace('"networks"', '"pending": {}, "networks"'), 'its pending edits are no list'],
    [FORMAT_1.replace('"networks"', '"pending": [null], "networks"'), 'pending[0] is not whole'],
    [FORMAT_1.replace('10.0.192.0/20', '10.0.1.0/24'), 'overlapping utility-us-east-2a'],
    [FORMAT_1.replace('10.0.192.0/20', '10.0.192.1/20'), 'has the invalid subnet'],
    [FORMAT_1.replace('"retired": [],', ''), 'lacks its list'],
  ])('%#: is refused by name when it cannot be read, and left alone', (text, message) => {
    writeFileSync(lockFile, text);
    expect(refusal(synth)).toContain(`lock file ${lockFile} `);
    expect(refusal(synth)).toContain(message);
    expect(lockText()).toBe(text);
  });

  test.each([
    ['a validation in a later stack', (app) => new Stack(app, 'Later').node.addValidation({ validate: () => ['no'] })],
    ['an error annotation', (app) => Annotations.of(new Stack(app, 'Later')).addError('no')],
    [
      'a look-up that is not answered yet',
      (app) => ec2.Vpc.fromLookup(new Stack(app, 'Later', { env: ENV }), 'Vpc', { vpcId: 'vpc-1' }),
    ],
  ])('is not written after %s', (cause, spoil) => {
    const { stack } = newNetwork({ lockFile });
    spoil(stack.node.root);
    if (cause.includes('validation')) refusal(() => emitted(stack));
    else emitted(stack);
    expect(existsSync(lockFile)).toBe(false);
  });

  test('under CI=true is an error if missing or out of date, unless a prop says otherwise', () =>
    withEnv({ CI: 'true' }, () => {
      expect(refusal(synth)).toContain('is missing, or has no entry for Stack/Network');
      synth({ frozenLock: false });
      const before = lockText();
      synth();
      expect(refusal(() => synth({ s3Endpoint: true }))).toContain('is out of date for Stack/Network');
      expect(lockText()).toBe(before);
    }));

  test('is shared by stacks, environments and a UtilitySubnets', () => {
    synth({ clusterName: 'staging' }, newStack({ name: 'Staging' }));
    synth({ cidr: '10.1.0.0/16' }, newStack({ env: ENV }));
    synth({ cidr: '10.2.0.0/16' }, newStack({ env: { ...ENV, account: '222222222222' } }));
    const { stack, network } = newNetwork(
      { lockFile, clusterName: 'split', tiers: [PRIVATE] },
      newStack({ name: 'Split' }),
    );
    new UtilitySubnets(stack, 'Utility', { network });
    emitted(stack);
    expect(entries().map((entry) => `${entry.stack}/${entry.path} ${entry.cidr}`)).toEqual([
      'Split/Network 10.0.0.0/16',
      'Split/Utility 10.0.0.0/16',
      'Stack/Network 10.1.0.0/16',
      'Stack/Network 10.2.0.0/16',
      'Staging/Network 10.0.0.0/16',
    ]);
    expect(refusal(synth)).toContain('give it a literal account and region');
  });

  test('a stack that is given its env keeps its entry', () => {
    const before = synth({ zones: [C, A] });
    expect(synth({ zones: [A, C] }, newStack({ env: ENV })).cidrs).toEqual(before.cidrs);
    expect(entries()).toMatchObject([{ account: ENV.account }]);
  });
});

describe('edits that keep everything', () => {
  test.each([
    ['a zone inserted', { zones: [A, C, D], maxZones: 4 }, { zones: [A, B, C, D] }],
    [
      'zones reordered under one NAT gateway, with IPv6',
      { nat: 'single', ipv6: true },
      { nat: 'single', ipv6: true, zones: [C, B, A] },
    ],
    [
      'tiers of both types put first',
      {},
      { tiers: [{ name: 'a', type: 'utility' }, { name: 'b', type: 'private' }, UTILITY, PRIVATE] },
    ],
    ['an idle zone put first', { zones: [B, C], nodeZones: [B] }, { zones: [A, B, C], nodeZones: [B] }],
    [
      'pods, endpoints, flow logs and a capacity added',
      {},
      {
        tiers: [PRIVATE, UTILITY, { name: 'pods', type: 'pods' }],
        secondaryCidrs: ['100.64.0.0/16'],
        s3Endpoint: true,
        flowLogs: true,
        capacity: { nodes: 9 },
      },
    ],
  ])('%s', (_, before, after) => {
    const { resources } = synth(before);
    expect(synth(after).resources).toMatchObject(resources);
  });

  test('turning on IPv6, or renaming the cluster, moves nothing', () => {
    const identity = ({ subnets }) => subnets.map(({ id, cidr }) => [id, cidr]);
    const before = identity(synth());
    expect(identity(synth({ ipv6: true, clusterName: 'renamed' }))).toEqual(before);
  });

  test('the control plane and an ALB keep their second zone', () => {
    const zonesAfter = (props) => {
      const { stack, network } = newNetwork({ lockFile, nodeZones: [B], ...props });
      new InternalLB(stack, 'Web', { network, kind: 'application', ports: [80] });
      const out = emitted(stack);
      const controlPlane = stack.resolve(network.multiZoneSubnets.subnets!.map(({ subnetId }) => subnetId));
      return [controlPlane, out.all('ElasticLoadBalancingV2::LoadBalancer')[0].Subnets].map(out.names);
    };
    const before = zonesAfter({ zones: [B, C] });
    expect(zonesAfter({ zones: [A, B, C] })).toEqual(before);
  });

  test('three zones become one: their ranges are retired, and only they may come back', () => {
    const before = synth({ maxZones: 3 });
    const after = accepting(() => synth({ zones: [B], maxZones: 3 }));
    expect(before.resources).toMatchObject(after.resources);
    expect(after.stop.losses.map((text) => text.match(/subnet \S+ \(/g)!.length)).toEqual([4]);
    expect(after.stop.loss('subnet-removed')).toContain(`subnet private-${A} (10.0.0.0/18)`);

    const replaced = synth({ zones: [B, D] });
    expect(replaced.cidrs[`private-${D}`]).toBe('10.0.240.0/21');
    expect(replaced.warning('smaller-subnet')).toContain(
      `private-${D} has 10.0.240.0/21, while tier "private" has a /18`,
    );
    expect(synth({ zones: [B, D] }).warnings).toEqual(replaced.warnings);
    const [, cidrs] = /cidrs: (\{.*?\})/.exec(replaced.warning('smaller-subnet')!)!;
    const pinned = synth({ zones: [B, D], tiers: [{ ...PRIVATE, cidrs: JSON.parse(cidrs) }, UTILITY] });
    expect([pinned.cidrs, pinned.warnings]).toEqual([replaced.cidrs, [expect.stringMatching(/^utility-/)]]);
    expect(refusal(() => synth({ zones: [B, D, 'us-east-2e'] }))).toContain('none of it is free');
    expect(accepting(() => synth({ zones: [A, B] })).cidrs[`private-${A}`]).toBe('10.0.0.0/18');
  });
});

describe('edits that would replace', () => {
  beforeEach(() => {
    synth({ ipv6: true });
  });

  test.each([
    [{ cidr: '10.1.0.0/16' }, 'cidr changes from 10.0.0.0/16 to 10.1.0.0/16, which replaces the VPC', '--all'],
    [
      { tiers: [{ ...PRIVATE, prefixLength: 19 }, UTILITY] },
      `private-${A} (10.0.0.0/18): its size changes to /19`,
      `--subnet private-${A}`,
    ],
    [{ tiers: [{ ...PRIVATE, weight: 2 }, UTILITY] }, 'its weight changes from 1 to 2', `--subnet private-${A}`],
    [
      { tiers: [PRIVATE, { ...UTILITY, cidrs: { [B]: '10.0.240.0/20' } }] },
      'it is now pinned to 10.0.240.0/20',
      `--subnet utility-${B}`,
    ],
    [
      { tiers: [{ ...PRIVATE, name: 'nodes' }, UTILITY] },
      'tier "private" is dropped and "nodes" added in the same step',
      `--subnet private-${A}`,
    ],
    [
      { tiers: [PRIVATE, { ...UTILITY, type: 'public' }] },
      'its type changes from utility to public',
      `--subnet utility-${A}`,
    ],
    [{ reserved: ['10.0.64.0/24'] }, 'overlaps 10.0.64.0/24, which is reserved', `--subnet private-${B}`],
    [{ ipv6: false }, 'it would lose its IPv6 range', `--subnet private-${A}`],
  ])('%j', (props, why, release) => {
    const before = lockText();
    const message = refusal(() => synth({ ipv6: true, ...props }));
    expect(message).toContain(why);
    expect(message).toContain(
      `Undo the edit, or release them on purpose: npx cluster-network lock release ${lockFile} --network Stack/Network ${release}`,
    );
    expect(lockText()).toBe(before);
  });

  test.each([{}, { clusterName: 'renamed' }])('a renamed construct, with %j', (props) => {
    const message = refusal(() => synth(props, undefined, 'Renamed'));
    expect(message).toContain('seems to have been renamed or moved to Stack/Renamed');
    expect(message).toContain(`private-${C} (10.0.128.0/18)`);
    expect(entries()).toHaveLength(1);
  });

  test('a construct moved to another stack', () => {
    expect(refusal(() => synth({}, new Stack(newStack().node.root, 'Other')))).toContain(
      'renamed or moved to Other/Network',
    );
  });

  test('a second network beside the first is new, and a network that is gone stops the synth', () => {
    const { stack } = newNetwork({ lockFile }, undefined, 'Second');
    synth({ ipv6: true }, stack);
    expect(entries()).toHaveLength(2);
    expect(stopOf(() => synth({ ipv6: true })).loss('network-removed')).toContain(
      'Stack/Second is no longer in its stack',
    );
  });
});
