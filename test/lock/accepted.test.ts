// What `lock diff` lets through between the main branch and another, in real git repositories.
import { spawnSync } from 'node:child_process';
import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cli, saved } from '../support/cli';
import { asModules, underCdk, underCdktf } from '../support/front-ends';
import { LOCK, Repository, runAccepts } from '../support/repository';
import { refusal, scratch } from '../support/scratch';
import { accepting, stopOf } from '../support/stops';

const tier = (name, type = name, prefixLength = 22) => ({ name, type, prefixLength });
const TIERS = [tier('private'), tier('utility')];
const withTier = (name, prefixLength = 22) => ({ tiers: [...TIERS, tier(name, 'isolated', prefixLength)] });
const [A, B, C] = ['us-east-2a', 'us-east-2b', 'us-east-2c'];
const ON_AWS = { cidr: '10.0.0.0/16', zones: [A, B], tiers: TIERS };
const ON_GCE = { cidr: '10.0.0.0/16', tiers: TIERS };
const API = { loadBalancers: { api: { ports: [443] } } };
const NO_API = { loadBalancers: undefined };

const CDK = { name: 'the CDK', synth: underCdk, props: ON_AWS };
const CDKTF = { name: 'cdktf', synth: underCdktf, props: ON_GCE };
const MODULE = { name: 'a module', synth: asModules, props: { cloud: 'aws', ...ON_AWS } };

/** A repository whose main branch has these networks, with a new branch checked out. */
function started({ synth, props }, more = {}, names = ['a']) {
  const repo = new Repository(synth);
  names.forEach((name, index) => repo.write({ ...props, cidr: `10.${index}.0.0/16`, ...more }, name));
  repo.edit();
  repo.land();
  return repo;
}

function expectPass(repo: Repository) {
  repo.synthInCi();
  const { status, out, err } = repo.diff();
  expect(status === 0 ? '' : out + err).toBe('');
}

/** The synth passes, so only the comparison can tell. Returns its message. */
function expectUnaccepted(repo: Repository, id: string) {
  repo.synthInCi();
  const { status, out } = repo.diff();
  expect({ status, out }).toEqual({ status: 1, out: expect.stringContaining('has a loss that nobody has accepted') });
  expect(out.slice(out.indexOf('nobody has accepted'))).toContain(`[${id}]`);
  return out;
}

function landAndRevert(repo: Repository, props) {
  repo.edit(props);
  expectPass(repo);
  repo.land();
  repo.git('revert', '--no-edit', 'HEAD');
}

function putOldLockBack(repo: Repository, message: string) {
  expect(message).toContain('put the old lock back and synthesize');
  repo.git('checkout', 'main', '--', LOCK);
}

const onLock = (repo: Repository, action, flags) => {
  const result = cli(`lock ${action}`, [repo.lock], flags);
  expect(result).toMatchObject({ status: 0, err: '' });
  return result.out;
};
const networksIn = (repo: Repository) => JSON.parse(repo.lockText()).networks;
const subnetOf = (repo: Repository, name) => networksIn(repo)[0].subnets.find((subnet) => subnet.tier === name);

describe.each([CDK, CDKTF, MODULE])('under $name', (front) => {
  test('a revert of code and lock fails, until the command in the message is run', () => {
    const repo = started(front);
    landAndRevert(repo, withTier('data'));
    expect(runAccepts(expectUnaccepted(repo, 'subnet-removed'))).toContain('data-');
    expectPass(repo);
  });

  test('with the old lock put back, the synth stops for what the revert deletes, and retires its range', () => {
    const repo = started(front);
    landAndRevert(repo, withTier('data'));
    putOldLockBack(repo, expectUnaccepted(repo, 'subnet-removed'));
    expect(repo.edit().stop.ids).toEqual(['subnet-removed']);
    expectPass(repo);
    expect(networksIn(repo)[0].retired[0].tier).toBe('data');
  });

  test('after a revert, a tier that takes the range of a subnet that is still there fails, and is offered no accept', () => {
    const repo = started(front);
    landAndRevert(repo, withTier('data'));
    const live = JSON.parse(readFileSync(repo.oldLock(), 'utf8')).networks[0].subnets.map(({ cidr }) => cidr);
    repo.edit(withTier('cache', 23));
    const { status, out } = repo.diff();
    expect({ status, out }).toEqual({ status: 1, out: expect.stringContaining('[would-replace]') });
    expect(out).not.toContain('lock accept');
    expect(cli('lock accept', [repo.lock, '--since', repo.oldLock()])).toMatchObject({
      status: 1,
      err: expect.stringContaining('would fail'),
    });

    putOldLockBack(repo, out);
    // To drop one tier and add another of its type is refused as a rename, unless its subnets are released.
    const [, release] = /npx cluster-network (lock release .*?)(?: \[|$)/m.exec(refusal(repo.synth))!;
    expect(cli(release).status).toBe(0);
    repo.edit();
    expectPass(repo);
    expect(live.map((cidr) => cidr.split('/')[0])).not.toContain(subnetOf(repo, 'cache').cidr.split('/')[0]);
  });

  test('an old acceptance that a revert brings back does not count', () => {
    const repo = started(front, API);
    repo.edit(NO_API);
    repo.land();
    landAndRevert(repo, API);
    expect(networksIn(repo)[0].accepted).toHaveLength(1);
    runAccepts(expectUnaccepted(repo, 'load-balancer-changed'));
    expectPass(repo);
  });

  test('a merge that keeps the lock of the branch fails for what it takes from main', () => {
    const repo = started(front);
    repo.edit(API);
    repo.land();
    repo.branch('behind', 'main~');
    repo.edit(withTier('data'));
    repo.git('merge', '--strategy=ours', '--no-edit', 'main');
    runAccepts(expectUnaccepted(repo, 'load-balancer-changed'));
    expectPass(repo);
  });

  test('a deleted entry fails', () => {
    const repo = started(front, {}, ['a', 'b']);
    repo.git('rm', 'code/b.*');
    writeFileSync(repo.lock, JSON.stringify({ version: 3, networks: networksIn(repo).slice(0, 1) }));
    runAccepts(expectUnaccepted(repo, 'network-removed'));
    expectPass(repo);
  });

  test('a deleted lock fails, and so does a new one that moves subnets', () => {
    const repo = started(front);
    repo.edit({ tiers: [tier('data', 'isolated', 18), ...TIERS] });
    repo.land();
    rmSync(repo.lock);
    const { status, err } = repo.diff();
    expect({ status, err }).toEqual({ status: 1, err: expect.stringContaining(`${LOCK} does not exist`) });
    expect(err).toContain('put the old lock back');

    repo.edit();
    const renewed = repo.diff();
    expect(renewed.status).toBe(1);
    putOldLockBack(repo, renewed.out);
    expectPass(repo);
  });

  test('release --all says what the next deploy may do, and fails until that is accepted', () => {
    const repo = started(front, {}, ['a', 'b']);
    expect(onLock(repo, 'release', '--network b/network --all')).toMatch(
      /the next deploy may replace or delete all of it.*lock diff fails until someone accepts that/,
    );
    repo.git('rm', 'code/b.*');
    runAccepts(expectUnaccepted(repo, 'network-removed'));
    expectPass(repo);
  });

  test('release --all, and then other ranges under the same ID, fails', () => {
    const repo = started(front);
    onLock(repo, 'release', '--all');
    expect(repo.edit({ cidr: '10.9.0.0/16' }).stop.ids).toEqual([]);
    expect(repo.diff()).toMatchObject({ status: 1, out: expect.stringMatching(/subnet private-\S+.* is replaced/) });
  });

  test('release --subnet and release --retired raise no alarm', () => {
    const repo = started(front, withTier('data'));
    const names = networksIn(repo)[0].subnets.flatMap((subnet) => (subnet.tier === 'data' ? subnet.name : []));
    onLock(repo, 'release', names.map((name) => `--subnet ${name}`).join(' '));
    expect(repo.edit(withTier('data', 24)).stop.ids).toEqual(['subnet-removed']);
    expectPass(repo);
    repo.land();
    onLock(repo, 'release', '--retired');
    repo.edit();
    expectPass(repo);
  });

  test.each(['before', 'after'])('lock move raises no alarm, with a loss that is accepted %s it', (when) => {
    const repo = started(front, { ...API, ...withTier('data') });
    repo.edit(NO_API);
    repo.land();
    if (when === 'before') repo.edit({ tiers: TIERS });
    onLock(repo, 'move', '--to a/vpc');
    repo.edit({ id: 'vpc' });
    if (when === 'after') repo.edit({ tiers: TIERS });
    expectPass(repo);
  });

  test('lock move --tier raises no alarm', () => {
    const repo = started(front, withTier('data'));
    onLock(repo, 'move', '--tier data --to store');
    expect(repo.edit(withTier('store')).stop.ids).toEqual([]);
    expectPass(repo);
  });

  test('several acceptances on one branch add up', () => {
    const repo = started(front, { ...API, ...withTier('data') });
    const edits = [NO_API, { tiers: TIERS }, { nat: 'none' }];
    expect(edits.map((props) => repo.edit(props).stop.commands.length)).toEqual([1, 1, 1]);
    expectPass(repo);
  });

  test('two branches that accept on neighbouring networks merge with no conflict', () => {
    const repo = started(front, API, ['a', 'b']);
    for (const props of [NO_API, { nat: 'none' }]) {
      repo.branch('other');
      repo.edit(props, 'b');
      repo.branch('work');
      repo.edit(props, 'a');
      repo.land();
      repo.git('merge', '--no-edit', 'other');
      expectPass(repo);
      repo.land();
    }
    expect(networksIn(repo).map(({ accepted }) => accepted.length)).toEqual([2, 2]);
  });
});

describe.each([CDK, CDKTF])('in an app of $name', (front) => {
  test('the removal of a network passes once it is accepted, and merges with an edit of the next network', () => {
    const repo = started(front, API, ['a', 'b', 'c']);
    repo.edit(NO_API, 'a');
    repo.edit(NO_API, 'c');
    repo.land();
    repo.branch('removal', 'main~2');
    expect(repo.edit({ gone: true }, 'b').stop.ids).toEqual(['network-removed']);
    repo.git('merge', '--no-edit', 'main');
    expectPass(repo);
  });

  test('release --stack raises no alarm', () => {
    const repo = started(front, { apart: true });
    repo.edit({ apart: undefined });
    expectPass(repo);
    onLock(repo, 'release', '--stack apart');
    repo.edit();
    expect(repo.diff().out).toContain('[load-balancer-changed]');
    expectPass(repo);
  });
});

test.each([CDKTF, MODULE])('lock move --stack raises no alarm under $name, after a loss that is accepted', (front) => {
  const repo = started(front, { ...API, ...withTier('data') });
  repo.edit({ ...NO_API, tiers: TIERS });
  onLock(repo, 'move', '--stack a --to staging');
  repo.edit({ stack: 'staging' });
  expectPass(repo);
});

test('a revert of lock move passes under the CDK, which keeps its IDs, and fails for a module, which has no moved blocks then', () => {
  const statuses = [CDK, MODULE].map((front) => {
    const repo = started(front);
    onLock(repo, 'move', '--to a/vpc');
    landAndRevert(repo, { id: 'vpc' });
    return repo.diff().status;
  });
  expect(statuses).toEqual([0, 1]);
});

test('a merge fails if an accepted edit now cuts off a tier that main has added since', () => {
  const repo = started(MODULE);
  repo.edit(withTier('data'));
  repo.edit({ tiers: [...TIERS, tier('data', 'private')] });
  repo.land();
  repo.branch('other', 'main~2');
  repo.edit({ nat: 'none' });
  repo.tryGit('merge', '--no-edit', 'main');
  // The author keeps the branch's lock, which has never had the new tier with a NAT gateway.
  repo.git('checkout', 'other', '--', LOCK);
  repo.edit();
  const message = expectUnaccepted(repo, 'nat-removed');
  expect(message).toContain('data-us-east-2a');
  runAccepts(message);
  expectPass(repo);
});

test('the revert of a harmless revert passes, since its two locks are those of the accepted edit', () => {
  const repo = started(MODULE, API);
  const before = repo.lockText();
  landAndRevert(repo, NO_API);
  expectPass(repo);
  repo.land();
  expect(repo.lockText()).toBe(before);
  repo.git('revert', '--no-edit', 'HEAD');
  expectPass(repo);
});

test('an export that is deleted while it is in use fails, whatever is accepted', () => {
  const repo = started(CDK, { importer: true, zones: [A, B, C] });
  repo.edit({ zones: [A, B] });
  expect(repo.diff()).toMatchObject({ status: 1, out: expect.stringContaining('[export-removed]') });
});

test('the command in the message tells two environments of one stack apart', () => {
  const repo = new Repository(underCdk);
  const inBoth = (props) => ['a', 'b'].forEach((name) => repo.write(props, name));
  inBoth({ ...ON_AWS, stack: 'shop', clusterName: 'shop' });
  repo.write({ env: { account: '111111111111', region: 'us-east-2' } }, 'a');
  repo.edit({ env: { account: '222222222222', region: 'us-east-2' } }, 'b');
  inBoth(withTier('data'));
  repo.edit();
  repo.land();
  repo.git('revert', '--no-edit', 'HEAD');
  runAccepts(expectUnaccepted(repo, 'subnet-removed'));
  expectPass(repo);
});

test('the old lock can be on standard input, for the comparison and for the command that it gives', () => {
  const repo = started(MODULE);
  landAndRevert(repo, withTier('data'));
  const piped = (line, input = repo.git('show', `main:${LOCK}`)) =>
    spawnSync('npx', ['tsx', join(__dirname, '../../lib/cli/main.ts'), ...line.split(' ')], {
      input,
      encoding: 'utf8',
    });
  const { status, stdout } = piped(`lock diff - ${repo.lock} --markdown`);
  expect([status, stdout]).toEqual([1, expect.stringContaining('with the old lock on standard input again')]);
  const [, command] = /^ *npx cluster-network (lock accept .* --since - .*)$/m.exec(stdout)!;
  expect(piped(command, '')).toMatchObject({ status: 1, stderr: expect.stringContaining('the old lock is empty') });
  expect(piped(command).status).toBe(0);
  expectPass(repo);
});

describe.each([
  [1, 'aws'],
  [2, 'aws'],
  [1, 'gce'],
  [2, 'gce'],
])('an old lock of version %i, on %s', (version, cloud) => {
  function upgraded() {
    const folder = scratch();
    cpSync(join(__dirname, '../release/fixtures/be1d35e/modules', cloud), folder, { recursive: true });
    const [lock, file] = [join(folder, LOCK), join(folder, 'network.yaml')];
    const { networks } = JSON.parse(readFileSync(lock, 'utf8'));
    const text = JSON.stringify({
      version,
      networks: networks.map((entry) => (version === 1 ? { ...entry, resources: undefined } : entry)),
    });
    writeFileSync(lock, text);
    const synth = () => {
      const { status, err } = cli('terraform', ['-f', file, '--out', join(folder, 'network')]);
      if (status !== 0) throw new Error(err);
    };
    const old = saved(text, 'old.lock.json');
    return { folder, file, synth, diff: () => cli('lock diff', [old, lock]) };
  }

  test('passes against its upgrade', () => {
    const { synth, diff } = upgraded();
    accepting(synth);
    expect(diff()).toMatchObject({ status: 0 });
  });

  // Version 1 does not record a Cloud NAT or a load balancer, so it cannot show their loss.
  const LOSSES = [
    ['its ranges', (text) => text.replace('10.0.0.0/16', '10.5.0.0/16'), /changes the cidr/],
    ['its NAT', (text) => `${text}nat: none\n`, /deletes .*NAT/],
    ['its load balancers', (text) => text.split('loadBalancers:')[0], /deletes .*(load balancer|forwarding rule)/],
  ] as const;
  const recorded = LOSSES.slice(0, version === 2 ? 3 : cloud === 'aws' ? 2 : 1);

  test.each(recorded)('fails against a new lock that has lost %s, until that is accepted', (_, edit, said) => {
    const { folder, file, synth, diff } = upgraded();
    for (const name of [LOCK, 'network']) rmSync(join(folder, name), { recursive: true });
    writeFileSync(file, edit(readFileSync(file, 'utf8')));
    synth();
    const { status, out } = diff();
    expect({ status, out }).toEqual({ status: 1, out: expect.stringMatching(said) });
    runAccepts(out);
    expect(diff().status).toBe(0);
  });

  test('passes with a loss that is accepted in the synth that upgrades it', () => {
    const { file, synth, diff } = upgraded();
    writeFileSync(file, 'nat: none\n', { flag: 'a' });
    runAccepts(stopOf(synth).message);
    accepting(synth);
    expect(diff()).toMatchObject({ status: 0 });
  });
});

describe('the record', () => {
  test('keeps the last ten acceptances of a network', () => {
    const repo = started(MODULE);
    for (let port = 1; port <= 13; port++) repo.edit({ loadBalancers: { api: { ports: [port] } } });
    expect(networksIn(repo)[0].accepted.map(({ number }) => number)).toEqual([3, 4, 5, 6, 7, 8, 9, 10, 11, 12]);
  });

  test('keeps the last twenty networks that are gone, or all that one branch has removed', () => {
    const names = Array.from({ length: 24 }, (_, index) => `n${index + 10}`);
    const repo = started(MODULE, { zones: [A], nat: 'none' }, names);
    const remove = (some) => {
      for (const name of some) {
        onLock(repo, 'release', `--network ${name}/network --all`);
        repo.git('rm', `code/${name}.*`);
      }
      runAccepts(expectUnaccepted(repo, 'network-removed'));
      expectPass(repo);
      repo.commit();
      repo.land();
      return networksIn(repo).flatMap(({ stack, subnets }) => (subnets ? [] : stack));
    };
    expect(remove(names.slice(0, 22))).toEqual(names.slice(0, 22));
    expect(remove([names[22]])).toEqual(names.slice(3, 23));
  });
});

describe('lock accept --since', () => {
  let repo: Repository;
  beforeAll(() => {
    repo = started(MODULE, {}, ['a', 'b']);
    repo.write(withTier('data'), 'b');
    landAndRevert(repo, withTier('data'));
  });

  test.each([
    ['a file that is not there', () => ['--since', 'missing.json'], 1, 'missing.json does not exist'],
    ['a folder', () => ['--since', repo.folder], 1, 'cannot read'],
    ['an empty name', () => ['--since', ''], 2, '--since'],
    ['no value', () => ['--since'], 2, '--since'],
    ['a branch in place of a file', () => ['--since', 'main'], 1, 'main does not exist'],
    ['an empty file', () => ['--since', saved('', 'old.json')], 1, 'old.json'],
    ['a file that is no lock', () => ['--since', saved({ Resources: {} }, 'old.json')], 1, 'old.json'],
    ['a newer format', () => ['--since', saved({ version: 99, networks: [] }, 'old.json')], 1, '99'],
    ['two networks at once', () => ['--since', repo.oldLock()], 1, '2 networks have losses'],
    ['another edit', () => ['--since', repo.oldLock(), '--edit', '00000000'], 1, 'not those of edit "00000000"'],
    ['an unknown network', () => ['--since', repo.oldLock(), '--network', 'c/network'], 1, 'has no c/network'],
  ])('refuses %s, and writes nothing', (_, flags, status, message) => {
    const before = repo.lockText();
    expect(cli('lock accept', [repo.lock, ...flags()])).toMatchObject({
      status,
      err: expect.stringContaining(message),
    });
    expect(repo.lockText()).toBe(before);
  });

  test('has nothing to accept since the lock itself', () => {
    expect(cli('lock accept', [repo.lock, '--since', repo.lock]).out).toContain('has nothing to accept');
  });
});
