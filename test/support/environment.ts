import vendors from 'ci-info/vendors.json';

// A test gives the same result on a laptop and in CI. Tests that are about these variables set them.
const OF_CI = ['CI', ...vendors.flatMap(({ env }) => env).filter((name) => typeof name === 'string')];
for (const name of [
  ...OF_CI,
  'CLUSTER_NETWORK_LOOKUPS',
  'GOOGLE_APPLICATION_CREDENTIALS',
  'GOOGLE_OAUTH_ACCESS_TOKEN',
]) {
  delete process.env[name];
}
