import base from '../../jest.config.mjs';

export default {
  ...base,
  rootDir: '../..',
  testMatch: ['**/*.e2e.ts'],
  setupFiles: [],
  globalSetup: '<rootDir>/test/e2e/support/setup.mjs',
  maxWorkers: 2,
  testTimeout: 300_000,
};
