// What `check` takes for files just under its limits, and how soon it refuses those past them.
import { strictEqual } from 'node:assert';
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { milliseconds } from './measure.mjs';

const repeat = (count, entry, separator = '') =>
  Array.from({ length: count }, (_, index) => entry(index)).join(separator);
const HEAD = 'AWSTemplateFormatVersion: 2010-09-09\n';
const range = (index) => `10.0.${index & 255}.0/24`;
const subnet = (index, CidrBlock = range(index), Condition) =>
  `"S${index}":${JSON.stringify({ Type: 'AWS::EC2::Subnet', Condition, Properties: { VpcId: `vpc-${index >> 8}`, CidrBlock } })}`;

/** Title, file name, exit status, the most seconds, and the text. */
const FILES = [
  [
    'JSON nested 20,000 deep, refused',
    'deep.json',
    1,
    2,
    () => `{"Resources":${'['.repeat(20_000)}${']'.repeat(20_000)}}`,
  ],
  ['A dense 4 MB of YAML, refused', 'dense.yaml', 1, 2, () => `${HEAD}Metadata: [${'1,'.repeat(2_000_000)}]`],
  ['YAML just under a million tokens', 'tokens.yaml', 0, 15, () => `${HEAD}Metadata: [${'1,'.repeat(499_000)}]`],
  ['YAML with 400,000 aliases', 'aliases.yaml', 0, 15, () => `${HEAD}Metadata:\n- &a 1\n${'- *a\n'.repeat(400_000)}`],
  [
    'A 5 MB template in YAML',
    'large.yaml',
    0,
    15,
    () =>
      `Resources:\n${repeat(46_000, (index) => `  S${index}:\n    Type: AWS::EC2::Subnet\n    Properties:\n      VpcId: vpc-${index >> 8}\n      CidrBlock: ${range(index)}\n`)}`,
  ],
  [
    '2,000 subnets, each with a condition and a default',
    'conditions.json',
    0,
    15,
    () =>
      `{"Parameters":{${repeat(2000, (index) => `"R${index}":{"Default":"${range(index & 254)}"},"P${index}":{}`, ',')}},` +
      `"Conditions":{${repeat(2000, (index) => `"C${index}":{"Fn::Equals":[{"Ref":"P${index}"},"yes"]}`, ',')}},` +
      `"Resources":{${repeat(2000, (index) => subnet(index, { Ref: `R${index}` }, `C${index}`), ',')}}}`,
  ],
  [
    'A 48 MB template in JSON',
    'large.json',
    0,
    15,
    () =>
      `{"Resources":{${repeat(50_000, (index) => subnet(index), ',')},` +
      `${repeat(320_000, (index) => `"Q${index}":{"Type":"AWS::SQS::Queue","Properties":{"QueueName":"queue-${index}","Tags":[{"Key":"team","Value":"platform-networks"}]}}`, ',')}}}`,
  ],
];

/** Runs the command, and has it print its peak memory as it exits. */
const RUN = `process.on('exit', () => require('node:fs').writeSync(2, String(process.resourceUsage().maxRSS)));
process.stdout.write = process.stderr.write = () => true;
process.argv.splice(1, 0, 'cluster-network', 'check');
require('./dist/cli/main.js');`;

export function limits() {
  const folder = mkdtempSync(join(tmpdir(), 'bench-'));
  try {
    return FILES.map(([title, name, status, most, text]) => {
      writeFileSync(join(folder, name), text());
      let result;
      const seconds =
        milliseconds(() => (result = spawnSync(process.execPath, ['-e', RUN, join(folder, name)]))) / 1000;
      strictEqual(result.status, status, title);
      const megabytes = Number(result.stderr) / 1024;
      const ours = `${seconds.toFixed(1)} s, ${megabytes.toFixed(0)} MB`;
      return {
        work: title,
        ours,
        beside: '',
        result: '',
        target: `${most} s, 1 GB`,
        met: seconds <= most && megabytes <= 1024,
      };
    });
  } finally {
    rmSync(folder, { recursive: true });
  }
}
