// The tests that need no framework. A test that is listed here and loads one fails.
import base from '../jest.config.mjs';

export default {
  ...base,
  rootDir: '..',
  setupFilesAfterEnv: base.setupFilesAfterEnv.filter((file) => !file.endsWith('quick-stacks.ts')),
  testMatch: [
    'checks/{ci,formats,parameters,rules}',
    'cli/findings',
    'docs/findings',
    'layout/!(utility-subnets)',
    'model/*',
    'review/templates',
    'structure/{api,layers}',
  ].map((name) => `<rootDir>/test/${name}.test.ts`),
  moduleNameMapper: {
    '^(aws-cdk-lib|@?cdktf)(/.*)?$': 'no framework in test:fast',
    ...base.moduleNameMapper,
  },
};
