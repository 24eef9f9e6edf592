import { existsSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import ts from 'typescript';
import { A, B } from '../support/aws';
import { synthIn } from '../support/aws-account';
import { useCompute } from '../support/compute';
import { accountOf, useEc2 } from '../support/ec2';
import * as gce from '../support/gce';
import { scratch, withEnv } from '../support/scratch';
import * as terraform from '../support/terraform';
import { blocksOf, PAGES, ROOT, textOf } from './pages';

/** A block that imports nothing from the library continues the one before it, if there is one. Each has a `stack` at hand. */
const programs = PAGES.flatMap((page) => {
  const sources: string[] = [];
  for (const { text } of blocksOf(page).filter(({ language }) => language === 'ts')) {
    sources.push(text.includes("from 'cdk-cluster-network") ? text : (sources.pop() ?? '') + text);
  }
  return sources.map((source, index) => ({
    page,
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

  // leaving.test.ts runs the block of that page, on real templates.
  test.each(programs.filter(({ page }) => page !== 'docs/leaving.md'))('$name', async ({ page, source, cloud }) => {
    await compute.network('shared');
    await compute.subnet('shared', 'nodes', '10.8.0.0/20');
    process.chdir(scratch());
    for (const { title, text } of blocksOf(page)) if (title) writeFileSync(title, text);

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
        /\/aws'|CfnInclude/.test(source),
      );
    }
  });
});

test('every network.yaml that no command uses makes a module', () => {
  const files = PAGES.flatMap((page) =>
    [...textOf(page).matchAll(/^```yaml\n(cloud:.*?)^```/gms)].map(([, text]) => text),
  );
  expect(files.length).toBeGreaterThan(0);
  for (const text of files) expect(terraform.writeModule(text)).toMatchObject({ status: 0, err: '' });
});

/** As GitHub makes them: a heading that comes again gets a number. */
function anchorsOf(page) {
  const names = [...textOf(page).matchAll(/^#+ (.*)$/gm)].map(([, text]) =>
    text
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );
  return names.map((name, index) => {
    const earlier = names.slice(0, index).filter((other) => other === name).length;
    return earlier ? `${name}-${earlier}` : name;
  });
}

test.each(PAGES)('the links of %s lead somewhere', (page) => {
  const broken = [...textOf(page).matchAll(/\]\((?!https:)([^)#]*)(?:#([^)]+))?\)/g)].filter(([, path, anchor]) => {
    const target = path ? join(dirname(page), path) : page;
    return !existsSync(join(ROOT, target)) || (anchor && !anchorsOf(target).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});
