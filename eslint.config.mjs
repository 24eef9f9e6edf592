import js from '@eslint/js';
import tseslint from 'typescript-eslint';

const AWS = ['aws-cdk-lib', 'aws-cdk-lib/*'];
const GCE = ['cdktf', '@cdktf/*'];
const PURE = {
  group: [...AWS, ...GCE, 'constructs', 'node:fs', 'node:child_process'],
  message: 'This folder is pure.',
};
const outside = (lib, folders) => ({ regex: `^${lib}/(${folders})(/|$)`, message: 'See docs/architecture.md.' });
const forbid = (files, ...patterns) => ({ files, rules: { 'no-restricted-imports': ['error', { patterns }] } });

export default tseslint.config(
  { ignores: ['dist', 'cdk.out', 'cdktf.out', 'artifacts', 'coverage', '.tools'] },
  js.configs.recommended,
  tseslint.configs.recommended,
  {
    languageOptions: { globals: { process: 'readonly', console: 'readonly', require: 'readonly', module: 'readonly' } },
    rules: {
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }],
    },
  },
  {
    files: ['lib/**'],
    rules: { '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }] },
  },
  // What most runs never use is loaded where it is used: see docs/architecture.md.
  { files: ['lib/**', 'bench/**'], rules: { '@typescript-eslint/no-require-imports': 'off' } },
  // The rules on imports below do not see `require`, so it may reach only what crosses no layer.
  {
    files: ['lib/**'],
    rules: {
      'no-restricted-syntax': [
        'error',
        {
          selector:
            "CallExpression[callee.name='require']:not([arguments.0.value=/^(yaml|\\..[\\w-]+|\\.\\..kubernetes.+)$/])",
          message: 'Use an import, which is checked against the layers.',
        },
      ],
    },
  },
  { files: ['test/**'], rules: { '@typescript-eslint/no-explicit-any': 'off' } },

  forbid(['lib/index.ts'], PURE, outside('\\.', 'aws|gce|synth|cli')),
  forbid(['lib/{plan,kubernetes,checks}/*.ts'], PURE, outside('\\.\\.', 'aws|gce|synth|cli')),
  forbid(['lib/{plan,kubernetes,checks}/*/*.ts'], PURE, outside('\\.\\./\\.\\.', 'aws|gce|synth|cli')),
  forbid(['lib/{synth,cli}/*.ts'], { group: [...AWS, ...GCE] }, outside('\\.\\.', 'aws|gce')),
  forbid(['lib/aws/*.ts'], { group: GCE }, outside('\\.\\.', 'gce|cli')),
  forbid(['lib/gce/*.ts'], { group: AWS }, outside('\\.\\.', 'aws|cli'), {
    regex: '^@cdktf/provider-google$',
    message: 'Import each resource by its deep path: the root loads every binding.',
  }),
);
