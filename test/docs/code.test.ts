import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import ts from 'typescript';
import { A, B } from './support/aws';
import { synthIn } from './support/aws-account';
import { cli } from './support/cli';
import { useCompute } from './support/compute';
import { accountOf, useEc2 } from './support/ec2';
import * as gce from './support/gce';
import { scratch, withEnv } from './support/scratch';
import * as terraform from './support/terraform';

const ROOT = join(__dirname, '..');
const PAGES = ['README.md', ...readdirSync(join(ROOT, 'docs')).map((name) => `docs/${name}`)].filter((name) =>
  name.endsWith('.md'),
);
const textOf = (page) => readFileSync(join(ROOT, page), 'utf8');

/** A block that imports nothing from the library continues the one before it. Each has a `stack` at hand. */
const programs = PAGES.flatMap((page) => {
  const sources: string[] = [];
  for (const [, block] of textOf(page).matchAll(/^```(?:ts|typescript)\n(.*?)^```/gms)) {
    sources.push(block.includes("from 'cdk-cluster-network") ? block : sources.pop() + block);
  }
  return sources.map((source, index) => ({
    name: `${page} ${index + 1}`,
    source,
    cloud: /from 'cdk-cluster-network\/([\w-]+)'/.exec(source)?.[1] ?? 'aws',
  }));
});

test('every TypeScript block compiles', () => {
  const stackOf = (cloud) => (cloud === 'aws' ? "import('aws-cdk-lib').Stack" : "import('cdktf').TerraformStack");
  const files = new Map(
    programs.map(({ name, source, cloud }) => [
      join(ROOT, `${name.replace(/\W/g, '-')}.ts`),
      `declare const stack: ${stackOf(cloud)};\n${source}`,
    ]),
  );
  const paths = { 'cdk-cluster-network': [join(ROOT, 'lib')], 'cdk-cluster-network/*': [join(ROOT, 'lib/*')] };
  const options = {
    strict: true,
    module: ts.ModuleKind.Node16,
    target: ts.ScriptTarget.ES2023,
    types: ['node'],
    paths,
  };
  const host = ts.createCompilerHost(options);
  const { readFile } = host;
  host.readFile = (file) => files.get(file) ?? readFile(file);
  const program = ts.createProgram([...files.keys()], options, host);
  const errors = [...files.keys()]
    .map((file) => program.getSourceFile(file))
    .flatMap((file) => [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)]);
  expect(programs.length).toBeGreaterThan(10);
  expect(ts.formatDiagnostics(errors, host)).toBe('');
}, 180_000);

describe('every TypeScript block synthesizes', () => {
  const compute = useCompute();
  const ec2 = useEc2();
  const live = [A, B].map((zone, index) => ({
    id: `subnet-0${zone.at(-1)}`,
    zone,
    cidr: `10.0.${index}.0/24`,
    kind: 'Private',
  }));
  afterEach(() => process.chdir(ROOT));

  test.each(programs)('$name', async ({ source, cloud }) => {
    await compute.network('shared');
    await compute.subnet('shared', 'nodes', '10.8.0.0/20');
    process.chdir(scratch());
    writeFileSync(
      'cluster.yaml',
      textOf(`examples/${cloud.slice(0, 3)}/cluster.yaml`).replaceAll('eu-north-1', 'us-east-2'),
    );

    // A block may make an app of its own.
    const { outputText } = ts.transpileModule(`${source}\nif (typeof app === 'object') exports.own = app.synth();`, {
      compilerOptions: { module: ts.ModuleKind.CommonJS, target: ts.ScriptTarget.ES2022 },
    });
    const run = (stack) => {
      const exports: any = {};
      new Function('require', 'exports', 'stack', outputText)(require, exports, stack);
      return exports;
    };
    if (cloud === 'gce') {
      const stack = gce.newStack();
      withEnv(compute.env(), () => run(stack));
      expect(gce.emitted(stack).all('subnetwork')).not.toEqual([]);
    } else if (cloud === 'aws-terraform') {
      await ec2.has(accountOf(live));
      const stack = terraform.newStack();
      withEnv(ec2.env(), () => run(stack));
      expect(terraform.emitted(stack).all('subnet')).not.toEqual([]);
    } else {
      const { errors, resources, built } = synthIn(live, run);
      expect(errors).toEqual([]);
      expect(Object.keys(built.own?.stacks[0].template.Resources ?? resources).length > 0).toBe(
        source.includes('/aws'),
      );
    }
  });
});

test('every network.yaml makes a module', () => {
  const files = PAGES.flatMap((page) =>
    [...textOf(page).matchAll(/^```yaml\n(cloud:.*?)^```/gms)].map(([, text]) => text),
  );
  expect(files.length).toBeGreaterThan(1);
  for (const text of files) expect(terraform.writeModule(text)).toMatchObject({ status: 0, err: '' });
});

test('the output that the manual shows is what the command prints', () => {
  const [, line, shown] = /^\$ cluster-network (.*?)\n(.*?)\n```/ms.exec(textOf('docs/command.md'))!;
  expect(cli(line).out).toBe(shown);
});

test.each(PAGES)('the links of %s lead somewhere', (page) => {
  const broken = [...textOf(page).matchAll(/\]\((?!https:)([^)#]+)(?:#([^)]+))?\)/g)].filter(([, path, anchor]) => {
    const target = join(dirname(page), path);
    return (
      !existsSync(join(ROOT, target)) ||
      (anchor && !new RegExp(`^#+ ${anchor.replaceAll('-', '[ -]')}$`, 'im').test(textOf(target)))
    );
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});
