import base from '../jest.config.mjs';

export default {
  ...base,
  rootDir: '../../..',
  testMatch: ['**/*.controller.ts'],
  globalSetup: undefined,
  setupFiles: ['<rootDir>/test/support/setup.ts'],
};
