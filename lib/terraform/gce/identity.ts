// Who a look-up runs as, and where it asks: what Terraform's Google provider would take.
import { existsSync } from 'node:fs';
import { refuse } from '../../core/findings';
import { parseJson } from '../../core/json';
import { readText } from '../../synth/files';
import { cannotFollow, knownSettings, withHome } from '../provider-settings';

export interface Identity {
  readonly accessToken?: string;
  /** A key file's content. With neither this nor a token, Application Default Credentials apply. */
  readonly credentials?: unknown;
  readonly impersonate?: string;
  readonly delegates: readonly string[];
  /** Whose quota the requests use. True stands for the project that is looked in. */
  readonly quotaProject?: string | true;
  readonly universeDomain: string;
  readonly computeEndpoint: string;
  readonly iamEndpoint?: string;
}

interface ProviderSettings {
  readonly accessToken: string;
  readonly credentials: string;
  readonly externalCredentials: readonly object[];
  readonly impersonateServiceAccount: string;
  readonly impersonateServiceAccountDelegates: readonly string[];
  readonly userProjectOverride: boolean;
  readonly billingProject: string;
  readonly universeDomain: string;
  readonly computeCustomEndpoint: string;
  readonly iamCredentialsCustomEndpoint: string;
}

/** A setting of the provider wins over its environment variable. */
export function identityOf(provider?: object): Identity {
  const own = knownSettings<ProviderSettings>(provider, [
    'accessToken',
    'credentials',
    'externalCredentials',
    'impersonateServiceAccount',
    'impersonateServiceAccountDelegates',
    'userProjectOverride',
    'billingProject',
    'universeDomain',
    'computeCustomEndpoint',
    'iamCredentialsCustomEndpoint',
  ]);
  if (own.externalCredentials?.length) cannotFollow('externalCredentials cannot be used at synth');
  // If the provider has either, it reads neither from the environment.
  const { accessToken, credentials } =
    own.accessToken || own.credentials
      ? own
      : {
          accessToken: fromEnv('GOOGLE_OAUTH_ACCESS_TOKEN'),
          credentials: fromEnv('GOOGLE_CREDENTIALS', 'GOOGLE_CLOUD_KEYFILE_JSON', 'GCLOUD_KEYFILE_JSON'),
        };
  const { universeDomain = 'googleapis.com', userProjectOverride = fromEnv('USER_PROJECT_OVERRIDE') === 'true' } = own;
  const endpoint = own.computeCustomEndpoint ?? fromEnv('GOOGLE_COMPUTE_CUSTOM_ENDPOINT');
  const iamEndpoint = own.iamCredentialsCustomEndpoint ?? fromEnv('GOOGLE_IAM_CREDENTIALS_CUSTOM_ENDPOINT');
  return {
    accessToken: accessToken && pathOrText(accessToken),
    credentials: !accessToken && credentials ? keyOf(credentials) : undefined,
    impersonate: own.impersonateServiceAccount ?? fromEnv('GOOGLE_IMPERSONATE_SERVICE_ACCOUNT'),
    delegates: own.impersonateServiceAccountDelegates ?? [],
    quotaProject: userProjectOverride ? (own.billingProject ?? fromEnv('GOOGLE_BILLING_PROJECT') ?? true) : undefined,
    universeDomain,
    computeEndpoint: endpoint?.replace(/\/?$/, '/') ?? `https://compute.${universeDomain}/compute/v1/`,
    // Google's library adds the version itself.
    iamEndpoint: iamEndpoint?.replace(/(\/v1)?\/?$/, ''),
  };
}

function fromEnv(...names: string[]): string | undefined {
  return names.map((name) => process.env[name]?.trim()).find(Boolean);
}

function pathOrText(value: string): string {
  const path = withHome(value.trim());
  return (existsSync(path) ? readText(path)! : value).trim();
}

/** The message never quotes the value, which may be a key that is mangled. */
function keyOf(credentials: string): unknown {
  return parseJson({ file: 'the key', text: pathOrText(credentials) }, () =>
    refuse(
      'no-credentials',
      "GOOGLE_CREDENTIALS, or the provider's credentials, is neither JSON nor a path to it",
      'give the text of a key file, or its path',
    ),
  );
}
