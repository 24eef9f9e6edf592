import js from '@eslint/js';
import { createNodeResolver, importX } from 'eslint-plugin-import-x';
import tseslint from 'typescript-eslint';

/** The folders of lib/. Each may import only from the rows above its own. docs/architecture.md says what each is for. */
const LAYERS = [
  ['core'],
  ['layout'],
  ['model'],
  ['model/aws', 'model/gce'],
  ['resources'],
  ['reach'],
  ['judge'],
  ['lock'],
  ['kubernetes'],
  ['kubernetes/kops'],
  ['checks'],
  ['checks/readers', 'checks/rules'],
  ['adopt', 'review', 'synth'],
  ['synth/aws', 'terraform'],
  ['terraform/aws', 'terraform/gce'],
  ['aws/emit', 'cdktf', 'module'],
  ['aws', 'aws-terraform', 'gce', 'cli'],
];
const PURE_FILES = [
  'lib/index.ts',
  'lib/{core,layout,model,resources,reach,judge,lock,kubernetes,checks,adopt,review}/**',
];

const filesIn = (folder) => `lib/${folder}/*.ts`;
const layerZones = LAYERS.flatMap((row, index) =>
  row.map((folder) => ({
    target: filesIn(folder),
    from: [
      'lib/*.ts',
      ...LAYERS.slice(index)
        .flat()
        .filter((other) => other !== folder)
        .map(filesIn),
    ],
    message: 'Imports point up the list of folders in docs/architecture.md.',
  })),
);
const otherZones = [
  { target: 'lib/aws', from: 'lib/cdktf' },
  { target: ['lib/aws-terraform', 'lib/gce'], from: 'lib/aws' },
  { target: ['lib/index.ts', 'lib/cli'], from: ['lib/aws', 'lib/aws-terraform', 'lib/gce', 'lib/cdktf'] },
  { target: 'lib/index.ts', from: ['lib/synth', 'lib/terraform', 'lib/module', 'lib/cli'] },
];

const AWS = ['aws-cdk-lib', 'aws-cdk-lib/*'];
const GCE = ['/cdktf', '@cdktf/*'];
const forbid = (files, ...patterns) => ({ files, rules: { 'no-restricted-imports': ['error', { patterns }] } });
const allowRequireOf = (pattern) => [
  'error',
  {
    selector: `CallExpression[callee.name='require']:not([arguments.0.value=/${pattern}/])`,
    message: 'Use an import: the rules on packages and on circles do not follow this `require`.',
  },
];

export default tseslint.config(
  { ignores: ['dist', 'cdk.out', 'cdktf.out', 'artifacts', 'coverage', '.tools'] },
  js.configs.recommended,
  tseslint.configs.recommended,
  {
    languageOptions: {
      globals: {
        process: 'readonly',
        console: 'readonly',
        require: 'readonly',
        module: 'readonly',
        __dirname: 'readonly',
      },
    },
    rules: {
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }],
      '@typescript-eslint/no-empty-object-type': ['error', { allowInterfaces: 'with-single-extends' }],
    },
  },
  { files: ['test/**'], rules: { '@typescript-eslint/no-explicit-any': 'off' } },
  // What most runs never use is loaded where it is used: see docs/architecture.md.
  { files: ['lib/**', 'bench/**'], rules: { '@typescript-eslint/no-require-imports': 'off' } },

  {
    files: ['lib/**'],
    plugins: { 'import-x': importX },
    settings: {
      'import-x/extensions': ['.ts'],
      'import-x/resolver-next': [createNodeResolver({ extensions: ['.ts', '.js'] })],
    },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      'import-x/no-cycle': ['error', { includeTypes: true, commonjs: true, ignoreExternal: true }],
      'import-x/no-restricted-paths': [
        'error',
        { basePath: import.meta.dirname, zones: [...layerZones, ...otherZones] },
      ],
      // `no-cycle` finds a circle with one `require` in it, but not with two. The layers rule out any circle between
      // folders, so `require` may leave its folder, and within a folder only one file may use it.
      'no-restricted-syntax': allowRequireOf(
        '^((node:child_process|yaml|fastest-levenshtein|jsonc-parser|whatwg-encoding|write-file-atomic|proper-lockfile)$|\\.\\.)',
      ),
    },
  },
  { files: ['lib/cli/run.ts', 'lib/module/input.ts'], rules: { 'no-restricted-syntax': allowRequireOf('^\\.') } },
  { files: ['lib/aws/peers.ts'], rules: { 'no-restricted-syntax': allowRequireOf('^(aws-cdk-lib|constructs)$') } },
  {
    files: ['lib/{gce,aws-terraform}/peers.ts', 'lib/gce/cdktf.ts', 'lib/cdktf/library.ts'],
    rules: { 'no-restricted-syntax': allowRequireOf('^(@?cdkt[fn]|constructs$)') },
  },

  forbid(PURE_FILES, {
    group: [...AWS, ...GCE, 'constructs', 'node:fs', 'node:child_process'],
    message: 'This folder is pure.',
  }),
  forbid(['lib/synth/**'], { group: [...AWS, ...GCE] }, { group: ['constructs'], allowTypeImports: true }),
  forbid(['lib/{terraform,module,cli}/**'], { group: [...AWS, ...GCE, 'constructs'] }),
  forbid(
    ['lib/cdktf/**'],
    { group: [...AWS, '@cdktf/*'] },
    { group: ['cdktf'], allowTypeImports: true, message: 'It may be cdktn.' },
  ),
  forbid(['lib/aws-terraform/**'], { group: [...AWS, ...GCE], message: 'Its types must resolve under cdktn too.' }),
  forbid(['lib/aws/**'], { group: GCE }),
  forbid(
    ['lib/gce/**'],
    { group: AWS },
    {
      regex: '^@cdktf/provider-google$',
      message: 'Import each resource by its deep path: the root loads every binding.',
    },
  ),
);
