// What `review` prints, and what it says of input that it cannot use.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import MarkdownIt from 'markdown-it';
import { parse, stringify } from 'yaml';
import { blocksOf, ROOT } from '../docs/pages';
import { cli, saved } from '../support/cli';
import { routed } from '../support/routed';
import { scratch } from '../support/scratch';
import { config, ref, resource } from '../support/templates';
import { expectSaid, printed, reviewed } from './support';

const CUT = [routed(), routed({ ViaNat: undefined })];

/** A plan that deletes a subnet in a VPC of its own for each key. */
function deleting(keys, more = {}) {
  const resource_changes = keys.map((key, index) => ({
    address: `aws_subnet.this[${JSON.stringify(key)}]`,
    mode: 'managed',
    type: 'aws_subnet',
    change: {
      actions: ['delete'],
      before: { id: `subnet-${index}`, vpc_id: `vpc-${index}`, cidr_block: '10.7.7.0/24' },
      ...more,
    },
  }));
  return { format_version: '1.2', planned_values: { root_module: {} }, resource_changes };
}

test('consequences come first, then the reach of each subnet that changes, and then the totals', () => {
  expect(printed(CUT).out.split('\n')).toEqual([
    expect.stringMatching(/^warning: B can no longer reach the internet\. The same goes for C\..*\[traffic-cut\]$/),
    '',
    'Subnet  Public  Internet           Other networks  Endpoints',
    'B       no      from Address → no  none            none',
    'C       no      from Address → no  none            none',
    '',
    '0 errors, 1 warning. In the network: 1 to delete.',
  ]);
});

test('the JSON has the four fields, and a finding has those of check', () => {
  const { json } = cli(
    'review --json',
    CUT.map((each) => saved(each, 'stack.json')),
  );
  expect(Object.keys(json)).toEqual(['changes', 'findings', 'unchecked', 'waived']);
  expect(json.changes).toEqual([
    { action: 'delete', type: 'AWS::EC2::Route', file: expect.any(String), resource: 'ViaNat', fields: [] },
  ]);
  expect(Object.keys(json.findings[0]).sort()).toEqual([
    'fault',
    'file',
    'fix',
    'id',
    'message',
    'path',
    'resource',
    'severity',
  ]);
});

test('SARIF has the line of the subnet, and describes the id', () => {
  const [run] = JSON.parse(
    printed(
      CUT.map((each) => saved(stringify(each))),
      '--sarif',
    ).out,
  ).runs;
  const [{ ruleIndex, locations }] = run.results;
  expect(run.tool.driver.rules[ruleIndex].id).toBe('traffic-cut');
  expect(stringify(CUT[1]).split('\n')[locations[0].physicalLocation.region.startLine - 1]).toBe('  B:');
});

test('the summary says when silence is no proof of safety', () => {
  const far = routed({ Far: resource('EC2::TransitGatewayRoute', {}) });
  for (const flags of [[], ['--markdown']]) {
    const { out } = printed([far, routed()], ...flags);
    expect(out).toContain('1 resource could not be checked in full, so the change may do more than this says: Far.');
    expect(out).not.toContain('Every subnet reaches');
  }
});

test('one file of waivers serves review and check, and each notes only its own that match nothing', () => {
  const waivers = saved(
    ['traffic-cut', 'subnet-removed', 'overlap'].map((id) => ({ id, resource: 'B', reason: 'Known' })),
  );
  const result = reviewed(CUT, '--strict', '--waivers', waivers);
  expect(result).toMatchObject({
    status: 0,
    findings: [],
    waived: 1,
    err: expect.stringMatching(/^note: [^\n]*B has no finding subnet-removed to waive$/),
  });
  expect(cli('check', [saved(CUT[0], 'stack.json'), '--waivers', waivers]).err).toMatch(
    /^note: [^\n]*no finding overlap to waive$/,
  );
});

describe('--markdown', () => {
  test("keeps a user's names as text", () => {
    const names = [
      '<img src=x>',
      '[a](https://example.com)',
      '@octocat #12',
      'a|b\\|c',
      '`` `x` **b** _i_ ~~s~~',
      'www.example.com :tada: $x$',
      'a\n# b &lt;',
    ];
    const html = new MarkdownIt({ html: true, linkify: true }).render(printed([deleting(names)], '--markdown').out);
    const tags = new Set([...html.matchAll(/<(\w+)/g)].map(([, tag]) => tag));
    expect([...tags].sort()).toEqual([
      'code',
      'h3',
      'li',
      'p',
      'strong',
      'table',
      'tbody',
      'td',
      'th',
      'thead',
      'tr',
      'ul',
    ]);
    expect(html.replace(/<code>.*?<\/code>/g, '')).not.toMatch(/[@#$]|www|:tada/);
    const text = html
      .replace(/<[^>]+>/g, '')
      .replaceAll('&quot;', '"')
      .replaceAll('&lt;', '<')
      .replaceAll('&gt;', '>')
      .replaceAll('&amp;', '&');
    for (const name of names) expect(text.split(JSON.stringify(name))).toHaveLength(3);
  });

  test('says so when the files cannot be used, so that the last review does not stand', () => {
    expect(printed([saved('a: ['), routed()], '--markdown')).toMatchObject({
      status: 1,
      out: expect.stringContaining('This change was not reviewed'),
    });
  });

  test("stays under GitHub's limit, and says what it leaves out", () => {
    const { out } = printed(
      [deleting(Array.from({ length: 900 }, (_, index) => `${'é_'.repeat(index < 9 ? 9000 : 9)}${index}`))],
      '--markdown',
    );
    expect(Buffer.byteLength(out)).toBeLessThan(65_536);
    expect(out).toMatch(
      /\d+ more findings did not fit here.*The table leaves out 880 more subnets.*0 errors, 900 warnings/s,
    );
  });
});

test('a value that only resource_changes marks sensitive is not printed', () => {
  expect(printed([deleting(['a'])]).out).toContain('10.7.7.0');
  const { out } = printed([deleting(['a'], { before_sensitive: { cidr_block: true } })]);
  expect(out).toContain('aws_subnet.this["a"] is deleted');
  expect(out).not.toContain('10.7.7.0');
});

describe('nested templates', () => {
  const parent = { Resources: { Net: resource('CloudFormation::Stack', { TemplateURL: 'net.json' }) } };
  function checkout(nested, names = ['root.json']) {
    const folder = scratch();
    writeFileSync(join(folder, 'net.json'), JSON.stringify(nested));
    names.forEach((name) => writeFileSync(join(folder, name), JSON.stringify(parent)));
    return names.map((name) => join(folder, name));
  }

  test('are compared when each version has its own', () => {
    expectSaid(
      reviewed(CUT.flatMap((each) => checkout(each))),
      'warning traffic-cut: Net/B can no longer reach the internet',
    );
  });

  test('are unchecked when both versions lead to one file', () => {
    const result = reviewed(checkout(CUT[1], ['old.json', 'root.json']));
    expect(result).toMatchObject({
      doubts: ['all Net'],
      err: expect.stringContaining('only the new version of the nested template'),
    });
  });
});

describe('says what to give in place of', () => {
  const HOW = 'terraform show -json plan.out > plan.json';
  const plan = deleting(['a']);
  const folder = (manifest, files = {}) => {
    const path = scratch();
    for (const [name, body] of Object.entries({ 'manifest.json': manifest, ...files }))
      writeFileSync(join(path, name), JSON.stringify(body));
    return path;
  };
  // prettier-ignore
  test.each<[string, () => unknown[], string]>([
    ['a state', () => [{ format_version: '1.0', values: { root_module: {} } }], `is a Terraform state, which has no changes in it; run \`terraform plan -out plan.out\`, then \`${HOW}`],
    ['a raw state', () => [{ version: 4, lineage: 'x', resources: [] }], 'is a Terraform state'],
    ['a saved plan', () => [saved(Buffer.from('504b0304140008000800fffe', 'hex'), 'plan.out')], HOW],
    ['the log of a plan', () => [saved('{"@level":"info"}\n{"@level":"info"}\n', 'plan.json')], HOW],
    ['HCL', () => [saved('resource "aws_vpc" "a" {}', 'main.tf')], HOW],
    ['a configuration', () => [config(), config()], HOW],
    ['cdktf.out', () => [folder({ stacks: { a: { synthesizedStackPath: 'a.json' } } }, { 'a.json': config() })], HOW],
    ['a plan that failed', () => [{ ...plan, errored: true }], 'is from a plan that failed'],
    ['one template', () => [routed()], 'is a template, with nothing to compare it to; give the old version, and then the new one'],
    ['a plan and a template', () => [plan, routed()], 'is a template; give one plan alone'],
    ['two plans', () => [plan, plan], 'give one plan alone, which has both versions'],
    ['cdk.out and then a template', () => [folder({ artifacts: {} }), routed()], 'or a deployed template and then a cdk.out folder'],
    ['two locks', () => [1, 2].map(() => join(ROOT, 'examples/network.lock.json')), 'cluster-network lock diff OLD NEW'],
    ['an empty file', () => [saved(''), routed()], 'Give two templates'],
  ])('%s', (_, versions, advice) => {
    expect(printed(versions())).toMatchObject({ status: 1, out: '', err: expect.stringContaining(advice) });
  });

  test.each([
    ['review', 'give a Terraform plan as JSON'],
    ['review a b c', 'give a Terraform plan as JSON'],
    ['review - -', 'only one of the two can be standard input'],
    ['review a --json --markdown', 'give only one of'],
  ])('%s', (line, advice) => {
    expect(cli(line)).toMatchObject({ status: 2, err: expect.stringContaining(advice) });
  });

  test('a parameter for a plan', () => {
    expect(printed([plan], '--parameter', 'a=b')).toMatchObject({
      status: 2,
      err: expect.stringContaining('give its variables to terraform plan'),
    });
  });
});

test('check reads what get-template prints too', () => {
  const TemplateBody = routed({ E: resource('EC2::Subnet', { VpcId: ref('Vpc'), CidrBlock: '10.0.0.0/25' }) });
  expect(cli('check', [saved({ TemplateBody }, 'deployed.json')]).out).toContain('[overlap]');
});

test("the guide's workflow posts the comment, and then fails if the review does", () => {
  const workflow = parse(
    blocksOf('docs/reviewing-a-change.md').find(({ title }) => title === 'network-review.yml')!.text,
  );
  const { run } = workflow.jobs.review.steps.at(-1);
  const outcome = (script) => {
    const cwd = scratch();
    mkdirSync(join(cwd, 'bin'));
    const tsx = execFileSync(process.execPath, ['-p', 'require.resolve("tsx/cli")'], { encoding: 'utf8' }).trim();
    const tools = { npx: `shift; exec node "${tsx}" "${ROOT}/lib/cli/main.ts" "$@"`, gh: 'cp "$5" "comment-$3.md"' };
    for (const [name, line] of Object.entries(tools))
      writeFileSync(join(cwd, 'bin', name), `#!/bin/sh\n${line}\n`, { mode: 0o755 });
    writeFileSync(join(cwd, 'plan.json'), JSON.stringify(deleting(['a'])));
    const { status } = spawnSync('bash', ['-e', '-c', script], {
      cwd,
      env: { PATH: `${cwd}/bin:${process.env.PATH}`, PR: '7' },
    });
    return [status, existsSync(join(cwd, 'comment-7.md')) && readFileSync(join(cwd, 'comment-7.md'), 'utf8')];
  };
  const comment = expect.stringMatching(/^### Network review\n\n- \*\*warning\*\*/);
  expect(outcome(run)).toEqual([0, comment]);
  expect(outcome(run.replace('--markdown', '--markdown --strict'))).toEqual([1, comment]);
});
