export default {
  roots: ['<rootDir>/test'],
  testMatch: ['**/*.test.ts'],
  transform: { '\\.ts$': ['ts-jest', { tsconfig: 'test/tsconfig.json', diagnostics: { ignoreCodes: [151002] } }] },
  moduleNameMapper: { '^cdk-cluster-network(/.*)?$': '<rootDir>/lib$1' },
  setupFiles: ['<rootDir>/test/support/setup.ts'],
  setupFilesAfterEnv: [
    '<rootDir>/test/support/quick-stacks.ts',

    '<rootDir>/test/support/announcements.ts',
    '<rootDir>/test/support/no-stray-lock.ts',
  ],
  maxWorkers: '100%',
  testTimeout: 60_000,
};
