// How good the layouts are: addresses for nodes, and resources that survive an edit.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fullDiff } from '@aws-cdk/cloudformation-diff';
import cdk from 'aws-cdk-lib';
import { NetworkLayout } from 'cdk-cluster-network';
import { ClusterNetwork } from 'cdk-cluster-network/aws';

const { App, Stack, aws_ec2: ec2 } = cdk;
const zonesOf = (letters) => [...letters].map((letter) => `us-east-1${letter}`);
const sizeOf = (cidr) => 2 ** (32 - cidr.split('/')[1]);
const sum = (values) => values.reduce((total, value) => total + value, 0);

/** The largest equal private subnets that leave a /28 in each zone for a public one. */
function optimum(prefix, zones) {
  let size = 2 ** (32 - prefix);
  while (size >= 16 && zones * (size + 16) > 2 ** (32 - prefix)) size /= 2;
  return size >= 16 ? zones * size : undefined;
}

function ofPlanner(cidr, zones) {
  const { subnets } = NetworkLayout.plan({ cloud: 'aws', cidr, zones, maxZones: zones.length });
  return sum(subnets.filter(({ type }) => type === 'private').map((subnet) => sizeOf(subnet.cidr)));
}

/** Nothing, if it throws or makes a subnet that AWS refuses. */
function ofVpc(cidr, availabilityZones) {
  try {
    const vpc = new ec2.Vpc(new Stack(), 'Vpc', { ipAddresses: ec2.IpAddresses.cidr(cidr), availabilityZones });
    const sizes = vpc.privateSubnets.map(({ ipv4CidrBlock }) => sizeOf(ipv4CidrBlock));
    return sizes.some((size) => size < 16) ? 0 : sum(sizes);
  } catch {
    return 0;
  }
}

export function nodeAddresses() {
  const cells = [];
  for (let prefix = 16; prefix <= 26; prefix++) {
    for (let count = 1; count <= 6; count++) {
      const [cidr, zones, best] = [`10.0.0.0/${prefix}`, zonesOf('abcdef'.slice(0, count)), optimum(prefix, count)];
      if (best) cells.push({ ours: ofPlanner(cidr, zones) === best, theirs: ofVpc(cidr, zones) >= best });
    }
  }
  const [ours, theirs] = ['ours', 'theirs'].map((key) => cells.filter((cell) => cell[key]).length);
  const work = 'Cells with the most node addresses, beside ec2.Vpc';
  return [
    { work, ours, beside: theirs, result: `${ours} of ${cells.length}`, target: 'all', met: ours === cells.length },
  ];
}

const TYPES = { private: 'PRIVATE_WITH_EGRESS', utility: 'PUBLIC', data: 'PRIVATE_ISOLATED' };
const [BASE, WITH_DATA] = [
  ['private', 'utility'],
  ['private', 'utility', 'data'],
];
/** Zones and tiers before, then after. */
const EDITS = [
  ['ab', BASE, 'abc', BASE],
  ['ac', BASE, 'abc', BASE],
  ['abc', BASE, 'ab', BASE],
  ['abc', BASE, 'bc', BASE],
  ['abc', BASE, 'cba', BASE],
  ['abc', BASE, 'abc', WITH_DATA],
  ['abc', BASE, 'abc', ['data', ...BASE]],
  ['abc', ['data', ...BASE], 'abc', BASE],
  ['abc', WITH_DATA, 'abc', WITH_DATA.toReversed()],
];

/** An edit that takes something away stops our synth, so this accepts it as a user would. */
function templateOf(outdir, build) {
  const app = new App({ outdir });
  build(new Stack(app, 'Stack'));
  try {
    return app.synth().stacks[0].template;
  } catch (error) {
    const accept = /npx cluster-network (lock accept .*)/.exec(error.message)?.[1];
    if (!accept) throw error;
    execFileSync(process.execPath, ['dist/cli/main.js', ...accept.split(' ')]);
    return templateOf(outdir, build);
  }
}

/** The types of the resources that a deploy replaces or deletes, less as many of each type as the edit takes away on purpose. */
function disrupted(before, after) {
  const countOf = ({ Resources }, type) => Object.values(Resources).filter(({ Type }) => Type === type).length;
  const lost = Object.values(fullDiff(before, after).resources.changes)
    .filter(({ changeImpact }) => /REPLACE|DESTROY/.test(changeImpact))
    .map(({ oldResourceType }) => oldResourceType);
  return [...new Set(lost)].flatMap((type) =>
    lost.filter((each) => each === type).slice(Math.max(0, countOf(before, type) - countOf(after, type))),
  );
}

export function disruptedResources() {
  const folder = mkdtempSync(join(tmpdir(), 'bench-'));
  const ours = (index) => (letters, tiers) => (stack) =>
    new ClusterNetwork(stack, 'Network', {
      clusterName: 'bench',
      cidr: '10.0.0.0/16',
      zones: zonesOf(letters),
      tiers: tiers.map((name) =>
        name === 'data' ? { name, type: 'isolated', prefixLength: 24 } : { name, type: name },
      ),
      lockFile: join(folder, `${index}.json`),
      frozenLock: false,
    });
  const theirs = () => (letters, tiers) => (stack) =>
    new ec2.Vpc(stack, 'Network', {
      availabilityZones: zonesOf(letters),
      reservedAzs: 3 - letters.length,
      subnetConfiguration: tiers.map((name) => ({
        name,
        subnetType: ec2.SubnetType[TYPES[name]],
        cidrMask: name === 'data' ? 24 : undefined,
      })),
    });
  const disruptedBy = (maker) =>
    EDITS.flatMap(([zones, tiers, ...edited], index) =>
      disrupted(...[[zones, tiers], edited].map((state) => templateOf(folder, maker(index)(...state)))),
    );
  try {
    const both = [ours, theirs].map(disruptedBy);
    return Object.entries({
      Resources: /./,
      'Of those, subnets': /::Subnet$/,
      'Of those, NAT gateways': /NatGateway$/,
    }).map(([what, type], index) => {
      const [mine, beside] = both.map((types) => types.filter((each) => type.test(each)).length);
      const work = index === 0 ? `${what} disrupted by ${EDITS.length} edits, beside ec2.Vpc` : what;
      return { work, ours: mine, beside, result: mine, target: 0, met: mine === 0 };
    });
  } finally {
    rmSync(folder, { recursive: true });
  }
}
