// Reads from the Compute API with google-auth-library, which finds the credentials, impersonates, proxies and retries.
import { refuse } from '../../core/findings';
import { run } from '../child-process';
import type { Identity } from './identity';

/** A request that hangs is repeated after this share of the time. */
const SHARE_PER_TRY = 0.25;

/** Compute's rate limits can be a 403, and the library does not read `Retry-After`, so it is told of both. */
const READ = `async ({ library, identity, project, urls, seconds, timeout, deadline }) => {
  const { GoogleAuth, Impersonated, OAuth2Client } = require(library);
  const { accessToken, credentials, impersonate, universeDomain, quotaProject } = identity;
  const scopeOf = (name) => ['https://www.googleapis.com/auth/' + name];
  const waitOf = ({ response }) => {
    const asked = response?.headers.get('retry-after');
    return asked * 1000 || Date.parse(asked) - Date.now() || 0;
  };
  const isTransient = ({ status, response }) =>
    !status || status === 429 || status >= 500 || (status === 403 && /rate_?limit_?exceeded/i.test(JSON.stringify(response.data)));
  const retryConfig = () => ({
    shouldRetry(error) {
      const tries = error.config.retryConfig.currentRetryAttempt;
      return isTransient(error) && tries < 5 && Date.now() + Math.max(waitOf(error), 500 * 2 ** tries) < deadline;
    },
    retryBackoff: (error, delay) => new Promise((done) => setTimeout(done, Math.max(delay, waitOf(error)))),
  });

  let stage = 'credentials';
  let token = accessToken;
  try {
    const scopes = scopeOf(impersonate ? 'cloud-platform' : 'compute.readonly');
    // Given the project, the library does not ask gcloud or the metadata server for it.
    let client = accessToken
      ? new OAuth2Client({ universeDomain, credentials: { access_token: accessToken } })
      : await new GoogleAuth({ projectId: project, scopes, credentials, universeDomain }).getClient();
    await client.getRequestHeaders(urls[0]);
    if (impersonate) {
      stage = 'impersonation';
      const delegates = identity.delegates.map((account) => 'projects/-/serviceAccounts/' + account);
      const target = { targetPrincipal: impersonate, targetScopes: scopeOf('compute.readonly'), delegates };
      client = new Impersonated({ sourceClient: client, endpoint: identity.iamEndpoint, ...target });
      token = (await client.getAccessToken()).token;
    }
    token ??= client.credentials.access_token;
    if (quotaProject) client.quotaProjectId = quotaProject === true ? project : quotaProject;

    const answers = [];
    for (const url of urls) {
      stage = 'GET ' + url;
      const pages = [];
      for (let pageToken; pages.length === 0 || pageToken; pageToken = pages.at(-1)?.nextPageToken) {
        const validateStatus = (status) => status === 200 || status === 404;
        const options = { url, params: pageToken && { pageToken }, timeout, validateStatus, redirect: 'manual' };
        const { status, data } = await client.request({ ...options, retryConfig: retryConfig() });
        pages.push(status === 404 ? null : data);
      }
      answers.push(pages);
    }
    return { answers };
  } catch (error) {
    const timedOut = error.config?.signal?.aborted && 'it timed out, with a limit of ' + seconds + ' s';
    const detail = error.response?.data?.error?.message ?? (timedOut || error.message);
    // An error quotes a malformed header, and a proxy may echo the request.
    const why = [accessToken, token].filter(Boolean).reduce((text, secret) => text.replaceAll(secret, '[token]'), detail);
    return { failure: { stage, why: [error.status, why.slice(0, 300)].filter(Boolean).join(' '), isTransient: isTransient(error) } };
  }
}`;

interface Result {
  readonly answers?: unknown[][];
  readonly failure?: { readonly stage: string; readonly why: string; readonly isTransient: boolean };
}

/** The pages of each path in the project. A page that is not found is null. */
export function readPages(project: string, paths: readonly string[], identity: Identity, seconds: number): unknown[][] {
  const urls = paths.map((path) => `${identity.computeEndpoint}projects/${project}/${path}`);
  const limit = seconds * 1000;
  const times = { seconds, timeout: limit * SHARE_PER_TRY, deadline: Date.now() + limit };
  const { value, error } = run<Result>(READ, { library: authLibrary(), identity, project, urls, ...times }, limit);
  if (value?.answers) return value.answers;
  if (!value) return lookupFailed(project, error!, 'try again, or raise lookupTimeout');

  const { stage, why, isTransient } = value.failure!;
  if (stage === 'credentials') {
    const fix = identity.credentials
      ? "Check GOOGLE_CREDENTIALS and the provider's credentials"
      : 'Run `gcloud auth application-default login`';
    refuse('no-credentials', `no Google credentials for a look-up: ${why}`, `${fix}, or set GOOGLE_OAUTH_ACCESS_TOKEN`);
  }
  const later = 'Try again later, or raise lookupTimeout. If it keeps failing, check the endpoint and HTTPS_PROXY';
  if (stage === 'impersonation') {
    const fix = isTransient ? later : 'It needs roles/iam.serviceAccountTokenCreator on that account';
    refuse('no-credentials', `a look-up cannot run as "${identity.impersonate}": ${why}`, fix);
  }
  const fix = isTransient ? later : 'The look-up needs valid credentials with roles/compute.networkViewer';
  return lookupFailed(project, `${stage}: ${why}`, fix);
}

export function lookupFailed(project: string, why: string, fix?: string): never {
  return refuse('lookup-failed', `the look-up in project ${project} failed, and nothing was cached: ${why}`, fix);
}

/** It is one of our dependencies, but a bundler leaves it out, since only the child process loads it. */
function authLibrary(): string {
  try {
    return require.resolve('google-auth-library');
  } catch {
    return refuse(
      'missing-peer',
      'a look-up on GCE needs google-auth-library',
      'run: npm install google-auth-library@10',
    );
  }
}
