// aws-cdk-lib's template validator costs seconds in each process. The end-to-end suite runs it.
process.env.CDK_VALIDATION = 'false';
// Tests that are about these set them.
for (const name of ['CI', 'CLUSTER_NETWORK_LOOKUPS', 'GOOGLE_APPLICATION_CREDENTIALS', 'GOOGLE_OAUTH_ACCESS_TOKEN']) {
  delete process.env[name];
}
