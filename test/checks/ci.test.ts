// What a pipeline needs of `check`: --strict, --sarif and a file of waivers.
import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { stringify } from 'yaml';
import { cli, saved } from '../support/cli';
import { cluster } from '../support/kops';
import { config, subnet, template } from '../support/templates';

const warned = template({ D: subnet('10.0.3.1/24', 'a'), E: subnet('10.0.4.1/24', 'a') });

test('--strict fails on a warning, but not on one that is waived, nor on what is unchecked', () => {
  const unknown = template({ D: subnet({ Ref: 'Given' }, 'a') });
  const runs = [
    ['', warned],
    [' --strict', warned],
    [' --strict --waive host-bits=cleared', warned],
    [' --strict', unknown],
  ];
  expect(runs.map(([flags, stack]) => cli(`check${flags}`, [saved(stack)]).status)).toEqual([0, 1, 0, 0]);
});

describe('--sarif', () => {
  const pretty = (value) => JSON.stringify(value, undefined, 2);
  const tiny = {
    address: 'aws_subnet.tiny["a b"]',
    mode: 'managed',
    type: 'aws_subnet',
    values: { cidr_block: '10.0.0.0/30' },
  };
  const faulty = template({ D: subnet('10.0.3.0/30', 'a') }, { Outputs: { D: { Value: 'D' } } });

  test.each([
    ['my stack.yaml', stringify(faulty), '  D:'],
    ['stack.json', pretty(faulty).replaceAll('\n', '\r\n'), '    "D": {\r'],
    [
      'cdk.tf.json',
      pretty(config({ 'subnetwork.tiny': { name: 'tiny', network: 'net', ip_cidr_range: '10.1.0.0/30' } })),
      '      "tiny": {',
    ],
    [
      'state.json',
      pretty({ format_version: '1.0', values: { root_module: { resources: [tiny] } } }),
      `          "address": ${JSON.stringify(tiny.address)},`,
    ],
    [
      'cluster.yaml',
      stringify(cluster({ subnets: [{ name: 'a', type: 'Public', zone: 'us-east-2a', cidr: '172.20.0.0/30' }] })),
      '      cidr: 172.20.0.0/30',
    ],
  ])('points at the line in %s', (name, text, line) => {
    const { status, out } = cli('check --sarif', [saved(text, name)]);
    const { version, runs } = JSON.parse(out);
    const [{ ruleId, ruleIndex, level, locations }, ...others] = runs[0].results;
    expect([status, version, ruleId, level, others]).toEqual([1, '2.1.0', 'range-too-small', 'error', []]);
    expect(runs[0].tool.driver.rules[ruleIndex].id).toBe(ruleId);
    const { artifactLocation, region } = locations[0].physicalLocation;
    const lines = readFileSync(fileURLToPath(artifactLocation.uri), 'utf8').split('\n');
    expect(region.startLine).toBe(lines.indexOf(line) + 1);
  });

  test('names a file under the working directory by its relative path', () => {
    const [file, before] = [saved(warned, 'my stack.json'), process.cwd()];
    process.chdir(dirname(file));
    const { status, out } = cli('check --sarif', [file]);
    process.chdir(before);
    expect([status, JSON.parse(out).runs[0].results[0].locations[0].physicalLocation.artifactLocation]).toEqual([
      0,
      { uri: 'my%20stack.json' },
    ]);
  });
});

describe('--waivers', () => {
  const waiver = { id: 'host-bits', resource: 'D', reason: 'EC2 clears them' };
  const run = (waivers) => {
    const file = saved(warned, 'stack.json');
    writeFileSync(join(dirname(file), 'waivers.yaml'), stringify(waivers));
    return cli('check --json', [file, '--waivers', join(dirname(file), 'waivers.yaml')]);
  };

  test('each covers one rule on one resource', () => {
    expect(run([waiver])).toMatchObject({ err: '', json: { findings: [{ resource: 'E' }], waived: 1 } });
    expect(run([{ ...waiver, file: 'stack.json' }]).json.waived).toBe(1);
  });

  test('one for a Terraform block covers its instances', () => {
    const resources = [0, 1].map((index) => ({
      address: `aws_subnet.a[${index}]`,
      mode: 'managed',
      type: 'aws_subnet',
      values: { cidr_block: `10.0.${index}.1/24` },
    }));
    const state = saved({ format_version: '1.0', values: { root_module: { resources } } });
    const waived = (resource) =>
      cli('check --json', [state, '--waivers', saved([{ ...waiver, resource }])]).json.waived;
    expect(['aws_subnet.a', 'aws_subnet.a[1]'].map(waived)).toEqual([2, 1]);
  });

  test.each([{ id: 'overlap' }, { resource: 'A' }, { file: 'other.json' }])(
    'one with %j covers nothing, and that is said',
    (edit) => {
      expect(run([{ ...waiver, ...edit }])).toMatchObject({
        err: expect.stringMatching(/waivers.yaml:1: . has no finding/),
        json: { waived: 0 },
      });
    },
  );

  test.each([
    [[{ ...waiver, reason: ' ' }], ':3: [0].reason is " "; say why'],
    [[{ ...waiver, resource: undefined }], ':1: [0].resource is missing'],
    [[{ ...waiver, id: 'hostbits' }], ':1: [0].id is "hostbits", which is no rule'],
    [[{ ...waiver, until: 2030 }], ':4: [0].until is not a field of a waiver'],
    [{ 'host-bits': 'why' }, 'must be a list of waivers'],
  ])('%j is refused', (waivers, message) => {
    expect(run(waivers)).toMatchObject({ status: 1, err: expect.stringContaining(message) });
  });
});
