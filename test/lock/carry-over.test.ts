// Edits that only rename or reorder something, and locks that two branches or two runs have written.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fullDiff, ResourceImpact } from '@aws-cdk/cloudformation-diff';
import { App, CfnParameter, aws_ec2 as ec2, Fn, Names, Stack, Stage } from 'aws-cdk-lib';
import { TerraformVariable } from 'cdktf';
import fc from 'fast-check';
import { NetworkLayout } from '../../lib';
import { attempt } from '../../lib/core/findings';
import { adopt, withNetwork, withVpc } from '../adopt/support';
import { A, B, C, emitted, ENV, newNetwork, newStack } from '../support/aws';
import { deployed, synthIn, VPC } from '../support/aws-account';
import { cli, saved } from '../support/cli';
import * as gce from '../support/gce';
import { refusal, scratch, withEnv } from '../support/scratch';
import { acceptAll, accepting, readStop, STOP } from '../support/stops';
import * as terraform from '../support/terraform';
import { anyEdit } from './support/any-layouts';
import { follow, synthOnAws, synthOnGce } from './support/programs';

let lockFile;
let file;
beforeEach(() => {
  file = scratch('network.yaml');
  lockFile = join(dirname(file), 'network.lock.json');
});

const inCi = (action) => withEnv({ CI: 'true' }, action);
const tier = (name, type, prefixLength = 22) => ({ name, type, prefixLength });
const without = (names, value) =>
  JSON.parse(JSON.stringify(value, (key, field) => (names.includes(key) ? undefined : field)));
const templatesOf = (app) =>
  Object.fromEntries(app.synth().stacks.map(({ stackName, template }) => [stackName, template]));

/** What CloudFormation does between two versions of some stacks, other than to change tags. */
function changes(before, after) {
  expect(Object.keys(after).sort()).toEqual(Object.keys(before).sort());
  return Object.keys(before).flatMap((stack) =>
    Object.entries(fullDiff(before[stack], after[stack]).resources.changes)
      .filter(
        ([, { changeImpact, propertyUpdates, otherChanges }]) =>
          changeImpact !== ResourceImpact.WILL_UPDATE ||
          Object.keys({ ...propertyUpdates, ...otherChanges }).some((name) => name !== 'Tags'),
      )
      .map(([, change]) => `${change.changeImpact} ${change.newResourceType ?? change.oldResourceType}`),
  );
}

/** Writes a module, and throws what the command says if it fails. */
function moduleOf(props, at = file) {
  const result = terraform.writeModule({ clusterName: 'test', lockFile, ...props }, { file: at });
  if (result.status !== 0) throw new Error(cli('terraform', ['-f', at, '--out', dirname(result.module)]).err);
  return result;
}
const ON_AWS = { cloud: 'aws', cidr: '10.0.0.0/16', zones: [A, B] };
const ON_GCE = { cloud: 'gce', cidr: '10.0.0.0/16', ...gce.BASE };

/** Runs every command of this action that a message gives. */
function followAll(message, action) {
  const lines = message.split('\n').filter((line) => line.includes(`cluster-network lock ${action} `));
  expect(lines).not.toEqual([]);
  lines.forEach((line) => follow(line, action));
}

describe('a renamed tier', () => {
  const awsProps = ([nodes, edge, pods]) => ({
    tiers: [tier(nodes, 'private'), tier(edge, 'utility'), tier(pods, 'pods')],
    routes: [{ destination: '192.168.0.0/16', kind: 'transit-gateway', id: 'tgw-0abc' }],
    interfaceEndpoints: ['sts'],
    ipv6: true,
  });
  const gceProps = ([nodes, edge, pods]) => ({
    tiers: [
      tier(nodes, 'private'),
      tier(edge, 'utility'),
      tier(pods, 'pods'),
      tier(`${pods}-sql`, 'private-services'),
      tier(`${edge}-proxy`, 'proxy', 24),
    ],
    ipv6: true,
  });
  const NAMES = [
    ['private', 'utility', 'pods'],
    ['nodes', 'edge', 'cni'],
    ['workers', 'edge', 'alias'],
    ['private', 'utility', 'pods'],
  ];
  const balancers = { api: {} };
  const resourcesOf = ({ config }) => without(['tags'], [terraform.resourcesOf(config), config.moved]);
  /** Goes through `NAMES` by the commands of each refusal, and returns each output. */
  function renameInTurn(synth, afterMove = inCi) {
    const outputs = [synth(NAMES[0])];
    for (const names of NAMES.slice(1)) {
      const message = refusal(() => synth(names));
      expect(/cluster-network lock (\w+)/.exec(message)![1]).toBe('move');
      followAll(message, 'move');
      outputs.push(afterMove(() => synth(names)));
    }
    return outputs;
  }

  test('changes only tags in a template, through a second rename and back', () => {
    const [first, ...later] = renameInTurn((names) => synthOnAws({ network: awsProps(names), balancers }, lockFile));
    for (const { templates } of later) expect(changes(first.templates, templates)).toEqual([]);
    expect(later.at(-1).templates).toEqual(first.templates);
    expect(readFileSync(lockFile, 'utf8')).not.toContain('first name');
  });

  test.each([
    ['cdktf on AWS', (names) => terraform.emitted(terraform.newNetwork({ lockFile, ...awsProps(names) }).stack), inCi],
    ['cdktf on GCE', (names) => synthOnGce({ network: gceProps(names), balancers }, lockFile), inCi],
    ['a module on AWS', (names) => moduleOf({ ...ON_AWS, ...awsProps(names) }), inCi],
    ['a module on GCE', (names) => moduleOf({ ...ON_GCE, ...gceProps(names) }), inCi],
  ])('keeps every address and argument under %s', (_, synth, afterMove) => {
    const [first, ...later] = renameInTurn(synth, afterMove);
    for (const output of later) expect(resourcesOf(output)).toEqual(resourcesOf(first));
  });

  const synthTiers = (tiers, more = {}, program = {}) =>
    synthOnAws({ network: { tiers, ...more }, ...program }, lockFile);
  const move = (from, to, network = 'Stack/Network') =>
    expect(cli('lock move', [lockFile], `--network ${network} --tier ${from} --to ${to}`)).toMatchObject({
      status: 0,
      err: '',
    });
  const [PRIVATE, NODES, UTILITY] = [tier('private', 'private'), tier('nodes', 'private'), tier('utility', 'utility')];

  test('has its new name in tags, selections and outputs', () => {
    synthTiers([PRIVATE, UTILITY]);
    move('private', 'nodes');
    const { stack, network } = newNetwork({ lockFile, zones: [A, B], tiers: [NODES, UTILITY] });
    expect(emitted(stack).subnet(`nodes-${A}`).tags.Name).toBe(`Stack/Network/${A}/nodes`);
    expect(network.vpc.selectSubnets({ subnetGroupName: 'nodes' }).subnets).toHaveLength(2);
    expect(refusal(() => network.vpc.selectSubnets({ subnetGroupName: 'private' }))).toContain(
      'is the old name of tier "nodes"',
    );

    moduleOf({ ...ON_AWS, tiers: [PRIVATE] });
    move('private', 'nodes', 'network/network');
    const { config, all } = inCi(() => moduleOf({ ...ON_AWS, tiers: [NODES] }));
    expect(Object.keys(config.output.subnet_ids.value)).toEqual(['nodes']);
    expect(all('subnet')[0].tags.Name).toBe(`test-nodes-${A}`);
  });

  test('stays chosen for NAT, load balancers and attachments, beside a tier that is listed before it', () => {
    const { routes } = awsProps(NAMES[0]);
    const earlier = [tier('more', 'private'), tier('front', 'utility')];
    synthTiers([PRIVATE, UTILITY], { routes }, { balancers });
    const before = synthTiers([...earlier, PRIVATE, UTILITY], { routes }, { balancers });
    move('private', 'nodes');
    move('utility', 'edge');
    const after = inCi(() => synthTiers([...earlier, NODES, tier('edge', 'utility')], { routes }, { balancers }));
    expect(changes(before.templates, after.templates)).toEqual([]);
  });

  test('is paired with the tier of its own size, if two of one type are renamed at once', () => {
    const before = synthTiers([tier('a', 'private', 20), tier('b', 'private', 24)]);
    const synth = () => synthTiers([tier('small', 'private', 24), tier('large', 'private', 20)]);
    followAll(refusal(synth), 'move');
    expect(changes(before.templates, inCi(synth).templates)).toEqual([]);
  });

  test('leaves its old name to a new tier, which can be renamed too, and takes a new zone', () => {
    const first = synthTiers([PRIVATE, UTILITY]);
    move('private', 'nodes');
    const second = synthTiers([NODES, tier('private', 'isolated'), UTILITY], { zones: [A, B, C] });
    const isHarmless = (change) => change.startsWith('WILL_CREATE') || change === 'WILL_UPDATE AWS::EC2::VPCEndpoint';
    expect(changes(first.templates, second.templates).filter((change) => !isHarmless(change))).toEqual([]);
    const rangesIn = (subnetGroupName) =>
      second.network.vpc.selectSubnets({ subnetGroupName }).subnets.map(({ ipv4CidrBlock }) => ipv4CidrBlock);
    expect(new Set([...rangesIn('private'), ...rangesIn('nodes')]).size).toBe(6);

    move('private', 'data');
    move('nodes', 'private');
    const third = inCi(() => synthTiers([PRIVATE, tier('data', 'isolated'), UTILITY], { zones: [A, B, C] }));
    expect(changes(second.templates, third.templates)).toEqual([]);
  });

  test.each([
    ['AWS', (tiers) => terraform.emitted(terraform.newNetwork({ lockFile, tiers }).stack)],
    ['GCE', (tiers) => synthOnGce({ network: { tiers } }, lockFile)],
  ])('leaves its old name to a new tier under Terraform on %s', (_, synth) => {
    const [before] = resourcesOf(synth([PRIVATE]));
    move('private', 'nodes', 'stack/network');
    const [after] = resourcesOf(synth([NODES, tier('private', 'isolated')]));
    const subnetsIn = (resources) =>
      Object.entries<any>(resources).filter(([address]) => /_subnet(work)?\./.test(address));
    expect(subnetsIn(after)).toEqual(expect.arrayContaining(subnetsIn(before)));
    expect(new Set(subnetsIn(after).map(([address, { name }]) => name ?? address)).size).toBe(
      2 * subnetsIn(before).length,
    );
  });

  test('takes its retired ranges along, so a zone that comes back is as it was', () => {
    const before = synthTiers([PRIVATE, UTILITY]);
    accepting(() => synthTiers([PRIVATE, UTILITY], { zones: [A] }));
    move('private', 'nodes');
    expect(changes(before.templates, accepting(() => synthTiers([NODES, UTILITY])).templates)).toEqual([]);
  });

  test('keeps its routes through standalone utility subnets', () => {
    const synth = (own) => synthTiers([own], {}, { utility: { apart: true } });
    const before = synth(PRIVATE);
    follow(
      refusal(() => synth(NODES)),
      'move',
    );
    const { templates } = inCi(() => synth(NODES));
    expect([changes(before.templates, templates), templates.Stack.Outputs]).toEqual([
      [],
      before.templates.Stack.Outputs,
    ]);
  });

  test('is still known as ours by a look-up that has its old name', () => {
    const props = { lockFile, cidr: undefined, vpcId: VPC, zones: [A, B] };
    const before = synthIn([], (stack) => newNetwork({ ...props, tiers: [PRIVATE] }, stack));
    const synth = () => synthIn(deployed(before), (stack) => newNetwork({ ...props, tiers: [NODES] }, stack));
    follow(refusal(synth), 'move');
    expect(changes({ Stack: { Resources: before.resources } }, { Stack: { Resources: synth().resources } })).toEqual(
      [],
    );
  });

  test('keeps the identities and the NAT gateway of an adopted network', () => {
    const adoption = adopt(withVpc({ natGateways: 2 }).directory);
    const before = withNetwork(adoption);
    const tiers = adoption.props.tiers.map((each) => ({ ...each, name: `new-${each.name}` }));
    const synth = () => withNetwork(adoption, {}, { tiers });
    followAll(refusal(synth), 'move');
    expect(inCi(synth).template).toEqual(before.template);
  });

  test('is moved in a version 1 lock only once a synth has upgraded that', () => {
    const before = synthTiers([PRIVATE, UTILITY]);
    const { networks } = without(['resources'], JSON.parse(readFileSync(lockFile, 'utf8')));
    writeFileSync(lockFile, JSON.stringify({ version: 1, networks }));
    expect(cli('lock move', [lockFile], '--tier private --to nodes').err).toContain(
      'synthesize once with the tier still called "private"',
    );
    synthTiers([PRIVATE, UTILITY]);
    move('private', 'nodes');
    expect(changes(before.templates, inCi(() => synthTiers([NODES, UTILITY])).templates)).toEqual([]);
  });

  test.each([
    ['--network Stack/Network --tier privat --to nodes', 1, '"privat" is not one of "private", "data"'],
    ['--network Stack/Network --tier private --to data', 1, '"data" is a tier of Stack/Network already'],
    ['--network Stack/Network --tier private --to private', 1, '"private" is a tier of Stack/Network already'],
    ['--network Stack/Network --tier private --to utility', 1, '"utility" is a tier of Stack/Edge already'],
    ['--network Stack/Network --tier private --to My_Nodes', 1, '--to "My_Nodes" must be'],
    ['--network Stack/Edge --tier utility --to edge', 1, 'is a UtilitySubnets, whose tiers have fixed names'],
    ['--tier private --to nodes', 1, 'has 2 networks'],
    ['--stack Stack --tier private --to nodes', 2, 'give --stack or --tier, not both'],
    ['--network Stack/Network --tier private', 2, 'give the new name with --to'],
  ])('lock move %s leaves the file alone', (flags, status, message) => {
    synthTiers([PRIVATE, tier('data', 'isolated')], {}, { utility: {} });
    const lock = readFileSync(lockFile, 'utf8');
    expect(cli('lock move', [lockFile], flags)).toMatchObject({ status, err: expect.stringContaining(message) });
    expect(readFileSync(lockFile, 'utf8')).toBe(lock);
  });

  test("takes a removed tier's name only once its ranges are released", () => {
    synthTiers([PRIVATE, tier('nodes', 'isolated')]);
    const before = accepting(() => synthTiers([PRIVATE]));
    follow(cli('lock move', [lockFile], '--tier private --to nodes').err, 'release');
    move('private', 'nodes');
    expect(changes(before.templates, inCi(() => synthTiers([NODES])).templates)).toEqual([]);
  });
});

describe('a peering with another account stays, after lock move of', () => {
  const MOVES = [
    ['the network that asks', [['moved', 'b']]],
    ['the network that accepts', [['a', 'moved']]],
    [
      'both, and back',
      [
        ['x', 'b'],
        ['x', 'y'],
        ['a', 'y'],
      ],
    ],
  ] as const;
  const PEER = { clusterName: 'peer', cidr: '10.1.0.0/16' };

  /** Calls `check` with the first output and each later one. */
  function moveInTurn(synth, steps, check) {
    let before = synth(['a', 'b']);
    for (const ids of steps) {
      follow(
        refusal(() => synth(ids)),
        'move',
      );
      const after = inCi(() => synth(ids));
      check(before, after);
      before = after;
    }
  }

  /** The new resources are the old ones, once the `moved` blocks have renamed those. */
  function expectMoved({ config: before }, { config: after }) {
    let text = JSON.stringify(terraform.resourcesOf(before));
    for (const { from, to } of after.moved ?? []) text = text.replaceAll(from, to);
    expect(terraform.resourcesOf(after)).toEqual(JSON.parse(text));
  }

  describe.each(MOVES)('%s', (_, steps) => {
    test.each(['us-east-2', 'eu-west-1'])('under the CDK, with the peer in %s', (region) => {
      const synth = ([asks, accepts]) => {
        const app = new App({ outdir: scratch(), analyticsReporting: false });
        const stackIn = (id, env) => new Stack(app, id, { env, crossRegionReferences: true });
        const there = stackIn('There', { account: '222222222222', region });
        const peer = newNetwork({ lockFile, ...PEER, zones: [`${region}a`] }, there, accepts).network;
        newNetwork({ lockFile, zones: [A] }, stackIn('Here', ENV), asks).network.peerWith(peer);
        return templatesOf(app);
      };
      const outputsOf = (templates) => Object.values<any>(templates).map(({ Outputs }) => Outputs);
      moveInTurn(synth, steps, (before, after) =>
        expect([changes(before, after), outputsOf(after)]).toEqual([[], outputsOf(before)]),
      );
    });

    test('under cdktf on AWS', () => {
      const synth = ([asks, accepts]) => {
        const { stack, network } = terraform.newNetwork({ lockFile }, undefined, asks);
        new terraform.Provider(stack, 'us-east-2', 'other');
        network.peerWith(terraform.newNetwork({ lockFile, ...PEER, provider: 'other' }, stack, accepts).network);
        return terraform.emitted(stack);
      };
      moveInTurn(synth, steps, expectMoved);
    });

    test('under cdktf on GCE', () => {
      const synth = ([asks, accepts]) => {
        const { stack, network } = gce.newNetwork({ lockFile }, undefined, asks);
        network.peerWith(gce.newNetwork({ lockFile, ...PEER, project: 'other-project' }, stack, accepts).network);
        return gce.emitted(stack);
      };
      moveInTurn(synth, steps, expectMoved);
    });
  });

  describe.each([
    ['AWS', ON_AWS, { vpcId: 'vpc-0abc', ownerId: '222222222222' }],
    ['AWS, which accepts', ON_AWS, { connectionId: 'pcx-0abc' }],
    ['GCE', ON_GCE, { network: 'projects/other-project/global/networks/peer' }],
  ])('a module on %s', (_, base, peer) => {
    const synth = (id?) => moduleOf({ ...base, id, peers: { theirs: peer } });
    beforeEach(() => moduleOf({ ...base, ...PEER, stack: 'theirs' }, scratch('theirs.yaml')));

    test('itself', () => {
      const before = synth();
      follow(
        refusal(() => synth('vpc')),
        'move',
      );
      expectMoved(
        before,
        inCi(() => synth('vpc')),
      );
    });

    test("its peer's file", () => {
      const before = synth();
      expect(cli('lock move', [lockFile], '--stack theirs --to renamed').status).toBe(0);
      expect(inCi(synth).text).toBe(before.text);
    });
  });
});

test("the accepter's role has the name that the CDK derives from the paths of networks that never moved", () => {
  const stage = new Stage(new App({ outdir: scratch() }), 'Prod');
  const there = new Stack(stage, 'There', { env: { ...ENV, account: '222222222222' }, stackName: 'shared' });
  const peer = newNetwork({ cidr: '10.1.0.0/16' }, there).network;
  const { network } = newNetwork({}, new Stack(stage, 'Here', { env: ENV }));
  network.peerWith(peer);
  const holder = peer.node.findChild(`Accepter-${Names.uniqueId(network)}`);
  const role: any = holder.node.findChild('Role').node.defaultChild;
  expect(there.resolve(role.roleName)).toBe(Names.uniqueResourceName(holder, { maxLength: 64 }));
});

describe('routes', () => {
  const RANGES = { one: '192.168.0.0/24', two: '192.168.1.0/24', three: '192.168.2.0/24' };
  const routesTo = (names, idOf) =>
    names.map((name) => ({ destination: RANGES[name], kind: 'transit-gateway', id: idOf(name) }));
  const underCdk = (idOf) => (names) => {
    const stack = newStack();
    const hub = new Stack(stack.node.root, 'Hub');
    const ids = Object.fromEntries(Object.keys(RANGES).map((name) => [name, idOf(name, stack, hub)]));
    newNetwork({ lockFile, zones: [A], routes: routesTo(names, (name) => ids[name]) }, stack);
    return emitted(stack).resources;
  };
  const underCdktf = (idOf) => (names) => {
    const stack = terraform.newStack();
    const hub = terraform.newStack('hub', stack.node.root as any);
    terraform.newNetwork({ lockFile, routes: routesTo(names, (name) => idOf(name, stack, hub)) }, stack);
    return terraform.emitted(stack).resources;
  };

  describe.each([
    ['imports', underCdk((name) => Fn.importValue(`hub-${name}`))],
    ['parameters', underCdk((name, stack) => new CfnParameter(stack, name).valueAsString)],
    ['resources of another stack', underCdk((name, _, hub) => new ec2.CfnTransitGateway(hub, name).attrId)],
    ['cdktf variables', underCdktf((name, stack) => new TerraformVariable(stack, name, {}).stringValue)],
    [
      'resources of another cdktf stack',
      underCdktf((name, _, hub) =>
        terraform.resource(hub, 'aws_ec2_transit_gateway', {}, name).getStringAttribute('id'),
      ),
    ],
    [
      'variables of a module',
      (names) => moduleOf({ ...ON_AWS, routes: routesTo(names, (name) => `\${var.${name}}`) }).resources,
    ],
  ])('to transit gateways whose IDs are %s', (_, synth) => {
    test('change places, and nothing changes', () => {
      const before = synth(['one', 'two']);
      expect(inCi(() => synth(['two', 'one']))).toEqual(before);
    });

    test('stay as they are while one before them comes and goes', () => {
      const before = synth(['one']);
      const all = synth(['three', 'two', 'one']);
      expect(all).toMatchObject(before);
      const { stop, ...rest } = accepting(() => synth(['two']));
      expect(all).toMatchObject(rest);
    });
  });

  const toVpn = (id) => ({ lockFile: false, routes: [{ destination: RANGES.one, kind: 'vpn-gateway', id }] });

  test('to another VPN gateway are updates in place under CloudFormation, the attachment first', () => {
    const [before, after] = ['vgw-0a', 'vgw-0b'].map((id) => emitted(newNetwork({ zones: [A], ...toVpn(id) }).stack));
    const [old, next] = [before, after].map(({ resources }) => ({ Resources: resources }));
    expect(changes({ old }, { old: next }).sort()).toEqual([
      'WILL_UPDATE AWS::EC2::Route',
      'WILL_UPDATE AWS::EC2::VPCGatewayAttachment',
    ]);
    expect(after.all('EC2::Route').find(({ GatewayId }) => GatewayId === 'vgw-0b').dependsOn).toEqual([
      after.all('EC2::VPCGatewayAttachment').find(({ VpnGatewayId }) => VpnGatewayId).id,
    ]);
    const { findings } = cli('review --json', [saved(old, 'old.json'), saved(next, 'new.json')]).json;
    expect(findings.filter(({ severity }) => severity === 'error')).toEqual([]);
  });

  test('to another VPN gateway let Terraform detach the old one first', () => {
    const [before, after] = ['vgw-0a', 'vgw-0b'].map((id) => terraform.emitted(terraform.newNetwork(toVpn(id)).stack));
    expect(Object.keys(after.resources)).toEqual(Object.keys(before.resources));
    // Terraform creates a resource first if anything that depends on it asks for that order.
    const usersOf = (address) =>
      Object.keys(after.resources).filter((other) => JSON.stringify(after.resources[other]).includes(address));
    const withUsers = (address) => [address, ...usersOf(address).flatMap(withUsers)];
    const affected = withUsers(after.all('vpn_gateway_attachment')[0].address);
    expect(affected.map((address) => after.resources[address].lifecycle)).toEqual([undefined, undefined, undefined]);
  });
});

describe('two branches that each add a network from one pool', () => {
  const POOLED = { cidr: undefined, pool: { cidr: '10.0.0.0/8' } };
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args], {
      cwd: dirname(lockFile),
      env: { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1' },
      stdio: 'pipe',
    });
  const commit = () => (git('add', lockFile), git('commit', '-m', 'Add a network'));

  /** The lock is sorted, so with `middle` between them the two new entries merge with no conflict. */
  function merge(add) {
    git('init', '-b', 'main');
    add([]);
    commit();
    git('checkout', '-b', 'other');
    add(['zulu']);
    commit();
    git('checkout', 'main');
    add(['alpha']);
    commit();
    git('merge', '--no-edit', 'other');
  }

  const inOneApp = (names, props = {}) => {
    const stack = newStack();
    const made = ['middle', ...names].map((name) => [
      name,
      newNetwork({ clusterName: name, zones: [A], lockFile, ...POOLED, ...props[name] }, stack, name).network.layout
        .cidr,
    ]);
    emitted(stack);
    return Object.fromEntries(made);
  };
  const lineOf = (message, name) => message.split('\n').find((line) => line.includes(`--network ${name}`));

  test.each([
    ['alpha', 'zulu'],
    ['zulu', 'alpha'],
  ])('are refused, until %s is released, and %s keeps its range', (released, kept) => {
    merge(inOneApp);
    const message = refusal(() => inCi(() => inOneApp(['alpha', 'zulu'])));
    expect(message).toContain('Stack/alpha has 10.1.0.0/16');
    follow(lineOf(message, `Stack/${released}`), 'release');
    expect(inOneApp(['alpha', 'zulu'])).toMatchObject({ [kept]: '10.1.0.0/16', [released]: '10.2.0.0/16' });
  });

  test('both keep their range if they state it, as the message says, and cannot both join the pool again', () => {
    merge(inOneApp);
    const stated = (message) =>
      Object.fromEntries(
        [...message.matchAll(/Stack\/(\w+) cidr: "(.*?)"/g)].map(([, name, cidr]) => [name, { cidr, pool: undefined }]),
      );
    for (let round = 0; round < 2; round++) {
      const props = stated(refusal(() => inOneApp(['alpha', 'zulu'])));
      expect(inOneApp(['alpha', 'zulu'], props)).toMatchObject({ alpha: '10.1.0.0/16', zulu: '10.1.0.0/16' });
    }
  });

  test.each([
    ['AWS', ON_AWS],
    ['GCE', ON_GCE],
    ['one GCE network', { ...ON_GCE, network: 'middle' }],
  ])('are each refused as modules on %s, and the advice frees one', (_, base) => {
    const files = Object.fromEntries(['middle', 'alpha', 'zulu'].map((name) => [name, scratch(`${name}.yaml`)]));
    const write = (name) =>
      moduleOf(
        { ...base, ...POOLED, stack: name, clusterName: name, ...(name === 'middle' && { network: undefined }) },
        files[name],
      );
    merge(([name = 'middle']) => write(name));
    expect(refusal(() => write('alpha'))).toContain('networks from a pool must not overlap');
    follow(
      lineOf(
        refusal(() => write('zulu')),
        'zulu/network',
      ),
      'release',
    );
    expect(accepting(() => write('zulu')).text).toContain('"10.2.');
    expect(inCi(() => write('alpha')).text).toContain('"10.1.');
  });
});

describe('one input that is run twice', () => {
  test('passes again, where utility subnets with a lock of their own are in room that the network holds only then', () => {
    const tiers = [tier('a', 'private', 21), tier('b', 'private', 23), { name: 'c', type: 'private', zones: [A] }];
    const network = { cidr: '10.0.0.0/19', zones: [A], tiers, capacity: { nodes: 98 } };
    const program = { network, utility: { lockFile: scratch('edge.lock.json') } };
    const { templates } = synthOnAws(program, lockFile);
    expect(inCi(() => synthOnAws(program, lockFile)).templates).toEqual(templates);
  });

  const BACKENDS = [{ instanceGroup: gce.GROUP, portName: 'api' }];
  const extras = fc.record({ isPooled: fc.boolean(), hasBalancer: fc.boolean() });

  function fileFor(cloud, { cidr, ...props }, { isPooled, hasBalancer }) {
    const hasUtility = props.tiers.some(({ type }) => type === 'utility' || type === 'proxy');
    return without([], {
      ...(cloud === 'aws' ? ON_AWS : ON_GCE),
      ...props,
      ...(isPooled ? { cidr: undefined, pool: { cidr: '10.0.0.0/8' } } : { cidr }),
      utilitySubnets: hasUtility ? undefined : { prefixLength: 26 },
      loadBalancers: hasBalancer ? { api: { ports: [443], backends: cloud === 'gce' ? BACKENDS : undefined } } : {},
    });
  }

  test.each(['aws', 'gce'])('gives the same module on %s, at first and after an edit', (cloud) => {
    let passed = 0;
    const property = fc.property(anyEdit(cloud), extras, (versions, more) => {
      const at = scratch('network.yaml');
      for (const props of versions) {
        const run = () => terraform.writeModule({ clusterName: 'test', ...fileFor(cloud, props, more) }, { file: at });
        let first = run();
        if (first.err.includes(STOP)) {
          acceptAll(readStop(cli('terraform', ['-f', at, '--out', dirname(first.module)]).err));
          first = run();
          expect(first.status).toBe(0);
        }
        const second = first.status === 0 ? inCi(run) : run();
        expect([second.status, second.text]).toEqual([first.status, first.text]);
        if (first.status === 0) passed++;
      }
    });
    fc.assert(property, { seed: 2026, numRuns: 80 });
    expect(passed).toBeGreaterThan(40);
  });

  test.each(['aws', 'gce'])('gives the same subnets from the planner on %s', (cloud) => {
    const property = fc.property(anyEdit(cloud), (versions) => {
      let previous;
      for (const props of versions) {
        const layout = attempt(() => NetworkLayout.plan({ cloud, ...props, previous }));
        if (!layout) continue;
        const { subnets, retired } = NetworkLayout.plan({ cloud, ...props, previous: layout });
        expect([subnets, retired]).toEqual([layout.subnets, layout.retired]);
        previous = layout;
      }
    });
    fc.assert(property, { seed: 2026, numRuns: 500 });
  });
});
