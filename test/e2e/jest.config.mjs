import base from '../../jest.config.mjs';

export default {
  ...base,
  rootDir: '../..',
  testMatch: ['**/*.e2e.ts'],
  setupFiles: ['<rootDir>/test/support/environment.ts'],
  globalSetup: '<rootDir>/test/e2e/support/setup.mjs',
  // Most of the time is spent waiting for Terraform's providers, which sleep between polls.
  maxWorkers: 4,
  testTimeout: 600_000,
};
