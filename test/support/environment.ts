// A test gives the same result on a laptop and in CI. Tests that are about these variables set them.
for (const name of ['CI', 'CLUSTER_NETWORK_LOOKUPS', 'GOOGLE_APPLICATION_CREDENTIALS', 'GOOGLE_OAUTH_ACCESS_TOKEN']) {
  delete process.env[name];
}
