// Who a look-up runs as: the identity that Terraform's Google provider would take.
import { refuse } from '../../core/findings';
import { isToken } from '../../core/input';
import { run } from '../child-process';
import { describe, type Headers, jsonOf, request } from './http';

const SCOPES = 'https://www.googleapis.com/auth/';
const IAM_ENDPOINT = 'https://iamcredentials.googleapis.com/v1/';

// Given the project, the library does not ask gcloud or the metadata server for it.
const AUTHORIZE = `async ({ library, options }) =>
  Object.fromEntries(await new (require(library).GoogleAuth)(options).getRequestHeaders())`;

export interface Identity {
  readonly accessToken?: string;
  /** The text of a key file, or its path. With neither this nor a token, Application Default Credentials apply. */
  readonly credentials?: string;
  readonly impersonate?: string;
  readonly delegates: readonly string[];
}

interface ProviderSettings {
  readonly accessToken?: string;
  readonly credentials?: string;
  readonly impersonateServiceAccount?: string;
  readonly impersonateServiceAccountDelegates?: readonly string[];
}

/** From the stack's default provider, where its values are known at synth, and from the provider's environment variables. */
export function identityOf(provider?: ProviderSettings): Identity {
  const first = (...values: (string | undefined)[]): string | undefined =>
    values.find((value) => value?.trim() && !isToken(value))?.trim();
  const { env } = process;
  return {
    accessToken: first(env.GOOGLE_OAUTH_ACCESS_TOKEN, provider?.accessToken),
    credentials: first(
      provider?.credentials,
      env.GOOGLE_CREDENTIALS,
      env.GOOGLE_CLOUD_KEYFILE_JSON,
      env.GCLOUD_KEYFILE_JSON,
    ),
    impersonate: first(provider?.impersonateServiceAccount, env.GOOGLE_IMPERSONATE_SERVICE_ACCOUNT),
    delegates: provider?.impersonateServiceAccountDelegates ?? [],
  };
}

export function authorize(identity: Identity, projectId: string, timeout: number): Headers {
  const { impersonate, delegates } = identity;
  if (!impersonate) return ownHeaders(identity, { projectId, scopes: `${SCOPES}compute.readonly` }, timeout);

  const own = ownHeaders(identity, { projectId, scopes: `${SCOPES}cloud-platform` }, timeout);
  const endpoint = (process.env.GOOGLE_IAM_CREDENTIALS_CUSTOM_ENDPOINT || IAM_ENDPOINT).replace(/\/?$/, '/');
  const pathOf = (account: string): string => `projects/-/serviceAccounts/${account}`;
  const response = request(`${endpoint}${pathOf(impersonate)}:generateAccessToken`, own, timeout, {
    scope: [`${SCOPES}compute.readonly`],
    delegates: delegates.map(pathOf),
  });
  const token =
    jsonOf<{ accessToken?: string }>(response)?.accessToken ??
    refuse(
      'no-credentials',
      `a look-up cannot run as "${impersonate}": ${describe(response)}. It needs roles/iam.serviceAccountTokenCreator on that account`,
    );
  return { authorization: `Bearer ${token}` };
}

function ownHeaders({ accessToken, credentials }: Identity, options: object, timeout: number): Headers {
  if (accessToken) return { authorization: `Bearer ${accessToken}` };
  const argument = { library: authLibrary(), options: { ...options, ...(credentials && keyOf(credentials)) } };
  const { value, error } = run<Headers>(AUTHORIZE, argument, timeout);
  const fix = credentials
    ? "Check GOOGLE_CREDENTIALS and the provider's credentials"
    : 'Run `gcloud auth application-default login`';
  // The library quotes a path that it cannot open, and a mangled key looks like a path.
  const why = credentials ? error?.replaceAll(credentials, '[credentials]') : error;
  return (
    value ??
    refuse('no-credentials', `no Google credentials for a look-up: ${why}. ${fix}, or set GOOGLE_OAUTH_ACCESS_TOKEN`)
  );
}

function keyOf(credentials: string): object {
  const key = jsonOf({ body: credentials });
  if (key) return { credentials: key };
  if (!/[{"\n]/.test(credentials)) return { keyFilename: credentials };
  return refuse(
    'no-credentials',
    "GOOGLE_CREDENTIALS, or the provider's credentials, is neither JSON nor a path; give the text of a key file, or its path",
  );
}

function authLibrary(): string {
  try {
    return require.resolve('google-auth-library');
  } catch {
    return refuse(
      'missing-peer',
      'a look-up with a key or with Application Default Credentials needs google-auth-library; run ' +
        '`npm install google-auth-library@10`, or set GOOGLE_OAUTH_ACCESS_TOKEN',
    );
  }
}
