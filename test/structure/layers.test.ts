// The lint rules that keep lib/ in layers. Each case adds one line to a real file, in memory.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';

const CASES = [
  ['lib/core/cidr.ts', '', undefined],
  ['lib/core/findings.ts', "import './input';", 'import-x/no-cycle'],
  ['lib/layout/types.ts', "export type { Spec } from './spec';", 'import-x/no-cycle'],
  ['lib/cli/command.ts', "import './plan';", 'import-x/no-cycle'],
  ['lib/cli/run.ts', "require('./main');", 'import-x/no-cycle'],
  ['lib/cli/command.ts', "require('./run');", 'no-restricted-syntax'],
  ['lib/core/columns.ts', "export type { Tier } from '../layout/types';", 'import-x/no-restricted-paths'],
  ['lib/core/columns.ts', "require('../lock/format');", 'import-x/no-restricted-paths'],
  ['lib/model/aws/terms.ts', "import '../gce/names';", 'import-x/no-restricted-paths'],
  ['lib/aws/cdk.ts', "import '../cdktf/hcl';", 'import-x/no-restricted-paths'],
  ['lib/model/aws/terms.ts', "import 'aws-cdk-lib';", 'no-restricted-imports'],
  ['lib/model/aws/terms.ts', "require('node:fs');", 'no-restricted-syntax'],
];

// ESLint loads its configuration with `import()`, which jest does not allow, so it runs in a process of its own.
const LINT = `
  const eslint = new (require('eslint').ESLint)();
  (async () => {
    for (const [filePath, line] of JSON.parse(process.argv[1])) {
      const [{ messages }] = await eslint.lintText(require('fs').readFileSync(filePath, 'utf8') + line, { filePath });
      console.log(JSON.stringify(messages.map(({ ruleId }) => ruleId)));
    }
  })();`;

test('a circle, an import that points down, and a framework in a pure folder each fail the lint', () => {
  const lines = execFileSync(process.execPath, ['-e', LINT, JSON.stringify(CASES)], { encoding: 'utf8' });
  const found = lines
    .trim()
    .split('\n')
    .map((line, index) => [CASES[index][1], JSON.parse(line)]);
  expect(found).toEqual(CASES.map(([, line, rule]) => [line, rule ? expect.arrayContaining([rule]) : []]));
});

test('every folder of lib/ has a place in the layers, and in the architecture', () => {
  const folders = readdirSync('lib', { recursive: true, encoding: 'utf8' }).filter(
    (name) => !/\.(ts|json)$/.test(name),
  );
  const [config, page] = ['eslint.config.mjs', 'docs/architecture.md'].map((file) => readFileSync(file, 'utf8'));
  expect(folders.filter((folder) => !config.includes(`'${folder}'`) || !page.includes(`\`${folder}\``))).toEqual([]);
});
