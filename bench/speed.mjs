// What a synth, the command and large inputs cost.
import { deepStrictEqual, strictEqual } from 'node:assert';
import { execFileSync } from 'node:child_process';
import { cpSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { NetworkLayout } from 'cdk-cluster-network';
import { require as requireSource } from 'tsx/cjs/api';
import { alternating, median, milliseconds, node, ratioRow } from './measure.mjs';

/** The library as installed: the CDK keeps a stack trace for each resource, and shortens only what is in node_modules. */
const PROJECT = '.tools/bench';
rmSync(PROJECT, { recursive: true, force: true });
cpSync('bench/apps', PROJECT, { recursive: true });
writeFileSync(`${PROJECT}/package.json`, '{}');
for (const part of ['dist', 'package.json', 'network.schema.json'])
  cpSync(part, `${PROJECT}/node_modules/cdk-cluster-network/${part}`, { recursive: true });

/** `others` are the arguments of each app to compare with, and the target beside it. */
function synthRows(app, ours, others) {
  const runs = [ours, ...others.map(({ args }) => args)].map(
    (args) => () => JSON.parse(node(`${PROJECT}/${app}.cjs`, ...args)),
  );
  const [mine, ...rest] = alternating(15, ...runs);
  return others.flatMap(({ title, target }, index) => {
    deepStrictEqual(mine[0].types, rest[index][0].types, 'both apps must make the same resources');
    return Object.entries({ cpu: ['CPU', 'ms'], memory: ['peak memory', 'MB'] }).map(([key, [name, unit]]) =>
      ratioRow(
        `${title}: ${name}`,
        ...[mine, rest[index]].map((results) => median(results.map((result) => result[key]))),
        unit,
        target,
      ),
    );
  });
}

export function awsSynth() {
  return ['1', '10', '100'].flatMap((count) =>
    synthRows(
      'aws',
      ['ours', count],
      [{ args: ['vpc', count], title: `AWS synth of ${count}, beside ec2.Vpc`, target: 1.1 }],
    ),
  );
}

export function awsTerraformSynth() {
  // The bindings are 392 MB, so they are no dependency of ours. They take cdktf from this project.
  const bindings = ['@cdktf/provider-aws@21.22.1', '--legacy-peer-deps', '--silent'];
  execFileSync('npm', ['install', '--prefix', '.tools/bench-bindings', ...bindings]);
  symlinkSync('../../bench-bindings/node_modules/@cdktf', `${PROJECT}/node_modules/@cdktf`);
  return synthRows(
    'aws-terraform',
    ['ours'],
    [{ args: ['deep'], title: 'AWS synth under cdktf, beside deep imports', target: 1 }],
  );
}

export function gceSynth() {
  return synthRows(
    'gce',
    ['ours'],
    [
      { args: ['deep'], title: 'GCE synth, beside deep imports', target: 1.15 },
      { args: ['root'], title: 'GCE synth, beside the root import', target: 0.25 },
    ],
  );
}

function timeRow(work, rounds, ours, theirs, target) {
  const times = alternating(rounds, ...[ours, theirs].map((action) => () => milliseconds(action)));
  return ratioRow(work, ...times.map(median), 'ms', target);
}

export function command() {
  const plan = () => node('dist/cli/main.js', ...'plan --cloud aws --cidr 10.0.0.0/16 --zones a,b,c'.split(' '));
  const terraform = () =>
    node('dist/cli/main.js', 'terraform', '-f', 'examples/module/staging.yaml', '--out', `${PROJECT}/module`);
  return [
    timeRow('`cluster-network plan`, beside `node -e 0`', 31, plan, () => node('-e', '0'), 3),
    timeRow('`cluster-network terraform`, beside `node -e 0`', 31, terraform, () => node('-e', '0'), 4),
  ];
}

function planning(count) {
  // Scattered /28s, in no order, so that each splits a free block.
  const reserved = Array.from({ length: count }, (_, index) => (index * 7919) % 32_768).map(
    (slot) => `10.${slot >> 8}.${slot & 255}.16/28`,
  );
  return () => NetworkLayout.plan({ cloud: 'gce', region: 'us-east4', cidr: '10.0.0.0/8', reserved });
}

/** Ten resources to each VPC, with one fault. */
function checking(count) {
  const Resources = {};
  for (let index = 0; index < count / 10; index++) {
    const ref = (name) => ({ Ref: `${name}x${index}` });
    const add = (name, type, Properties) => (Resources[ref(name).Ref] = { Type: `AWS::${type}`, Properties });
    add('Vpc', 'EC2::VPC', { CidrBlock: '10.0.0.0/16' });
    [...'abcde'].forEach((zone, third) =>
      add(zone, 'EC2::Subnet', {
        VpcId: ref('Vpc'),
        CidrBlock: `10.0.${third}.0/24`,
        AvailabilityZone: `us-east-1${zone}`,
      }),
    );
    add('Lb', 'ElasticLoadBalancingV2::LoadBalancer', { Type: 'network', Subnets: [ref('a'), ref('b')] });
    add('Group', 'ElasticLoadBalancingV2::TargetGroup', { Protocol: 'TCP' });
    add('Listener', 'ElasticLoadBalancingV2::Listener', {
      LoadBalancerArn: ref('Lb'),
      DefaultActions: [{ TargetGroupArn: ref('Group') }],
    });
    add('Nodes', 'AutoScaling::AutoScalingGroup', { VPCZoneIdentifier: [ref('a')], TargetGroupARNs: [ref('Group')] });
  }
  const text = JSON.stringify({ Resources });
  // The package exports none of these.
  const [{ check }, { readFiles }, { RULES }] = ['check', 'readers', 'rules'].map((name) =>
    requireSource(`../lib/checks/${name}`, import.meta.url),
  );
  return () => strictEqual(check(readFiles([{ file: 'stack.json', text }]).inputs, RULES).findings.length, count / 10);
}

/** Synthesizes `count` small networks from one pool, in a process of its own. */
const fromPool = (count, lock) => node(`${PROJECT}/pool.cjs`, String(count), lock);
const inProcess = (work, rounds, ours, theirs) =>
  ratioRow(work, ...alternating(rounds, ours, theirs).map(median), 'ms', 12);

export function estate() {
  const planning = (count) => () => {
    rmSync(`${PROJECT}/pool.json`, { force: true });
    return Number(fromPool(count, `${PROJECT}/pool.json`));
  };
  const beside = (count) => {
    const lock = `${PROJECT}/pool-${count}.json`;
    fromPool(count, lock);
    return () => Number(fromPool(1, lock));
  };
  return [
    inProcess('Planning 1,000 networks from one pool, beside 100', 3, planning(1000), planning(100)),
    inProcess('A synth against a lock of 3,000 entries, beside 300', 7, beside(3000), beside(300)),
  ];
}

export function checks() {
  return Object.entries({ cdk: 'the CDK', cdktf: 'cdktf', ours: 'our own networks' }).map(([framework, title]) => {
    const runs = ['checked', 'plain'].map(
      (mode) => () => JSON.parse(node(`${PROJECT}/checks.cjs`, framework, mode)).cpu,
    );
    const work = `100 stacks of ${title}, each with the checks, beside none: CPU`;
    return ratioRow(work, ...alternating(11, ...runs).map(median), 'ms', 1.5);
  });
}

export function growth() {
  return [
    ['load-balancers', 50, 'GCE load balancers, with the checks'],
    ['gce-subnets', 400, 'subnets in a GCE look-up'],
    ['aws-subnets', 100, 'subnets in an AWS look-up'],
  ].map(([what, count, title]) => {
    const runs = [count * 10, count].map((each) => () => Number(node(`${PROJECT}/growth.cjs`, what, String(each))));
    return inProcess(`${(count * 10).toLocaleString('en')} ${title}, beside ${count}`, 5, ...runs);
  });
}

export function judged() {
  return [
    ['networks', 10, 'networks'],
    ['zones', 3, 'zones'],
    ['aws-load-balancers', 10, 'AWS load balancers'],
    ['gce-load-balancers', 20, 'GCE load balancers'],
  ].map(([what, count, title]) => {
    const runs = [count * 10, count].map((each) => () => Number(node(`${PROJECT}/judged.cjs`, what, String(each))));
    return inProcess(`Judging an edit of ${count * 10} ${title}, beside ${count}`, 3, ...runs);
  });
}

export function scaling() {
  return [
    timeRow('Planning around 10,000 reserved ranges, beside 1,000', 21, planning(10_000), planning(1000), 15),
    timeRow('Checking 5,000 resources, beside 500', 21, checking(5000), checking(500), 15),
  ];
}
