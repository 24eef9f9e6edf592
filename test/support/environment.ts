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

// A test that starts a look-up by mistake must not ask a metadata server for credentials.
process.env.AWS_EC2_METADATA_DISABLED = 'true';
process.env.GCE_METADATA_HOST = '127.0.0.1:1';
