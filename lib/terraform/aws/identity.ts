// Who a look-up runs as, and where it asks: what Terraform's AWS provider would take.
import { definedOnly } from '../../core/collections';
import { isToken } from '../../core/input';
import { cannotFollow, knownSettings, withHome } from '../provider-settings';

interface AssumeRole {
  readonly roleArn?: string;
  readonly sessionName?: string;
  readonly externalId?: string;
  readonly sourceIdentity?: string;
  readonly policy?: string;
  readonly policyArns?: readonly string[];
  readonly tags?: Readonly<Record<string, string>>;
  readonly transitiveTagKeys?: readonly string[];
}

/** The settings that the SDK reads from the environment, each with its variable. */
const VARIABLES = {
  accessKey: 'AWS_ACCESS_KEY_ID',
  secretKey: 'AWS_SECRET_ACCESS_KEY',
  token: 'AWS_SESSION_TOKEN',
  profile: 'AWS_PROFILE',
  sharedConfigFiles: 'AWS_CONFIG_FILE',
  sharedCredentialsFiles: 'AWS_SHARED_CREDENTIALS_FILE',
  useFipsEndpoint: 'AWS_USE_FIPS_ENDPOINT',
  useDualstackEndpoint: 'AWS_USE_DUALSTACK_ENDPOINT',
  customCaBundle: 'NODE_EXTRA_CA_CERTS',
  httpsProxy: 'https_proxy',
  noProxy: 'NO_PROXY',
} as const;

type ProviderSettings = Record<keyof typeof VARIABLES, string | boolean | readonly string[]> & {
  readonly assumeRole: readonly AssumeRole[];
  readonly assumeRoleWithWebIdentity: readonly object[];
};

export interface Identity {
  /** Environment variables for the SDK. */
  readonly env: NodeJS.ProcessEnv;
  /** Whether the keys in the environment win over a profile. The SDK alone would always take the profile. */
  readonly usesKeys: boolean;
  /** The input of each call to STS, in the order in which the roles are assumed. */
  readonly roles: readonly object[];
}

export function identityOf(provider?: object): Identity {
  const names = Object.keys(VARIABLES) as (keyof typeof VARIABLES)[];
  if (isToken(Reflect.get(provider ?? {}, 'endpoints'))) cannotFollow('endpoints is known only to Terraform');
  const own = knownSettings<ProviderSettings>(provider, [...names, 'assumeRole', 'assumeRoleWithWebIdentity']);
  if (own.assumeRoleWithWebIdentity?.length) cannotFollow('assumeRoleWithWebIdentity cannot be used at synth');
  const stated = names.flatMap((name) => {
    const values = [own[name] ?? []].flat();
    if (values.length > 1) cannotFollow(`${name} has several files, and the SDK reads one`);
    return values.map((value) => [VARIABLES[name], withHome(String(value))]);
  });
  const endpoints = Object.assign({}, ...[Reflect.get(provider ?? {}, 'endpoints')].flat());
  const { ec2, sts } = knownSettings<Record<'ec2' | 'sts', string>>(endpoints, ['ec2', 'sts']);
  return {
    env: {
      ...definedOnly({
        AWS_ENDPOINT_URL_EC2: ec2,
        AWS_ENDPOINT_URL_STS: sts,
        NODE_EXTRA_CA_CERTS: process.env.AWS_CA_BUNDLE,
      }),
      // A session token belongs to the keys beside it.
      ...(own.accessKey && { AWS_SESSION_TOKEN: undefined }),
      ...Object.fromEntries(stated),
    },
    usesKeys: Boolean(own.accessKey ?? (!own.profile && process.env.AWS_ACCESS_KEY_ID)),
    roles: (own.assumeRole ?? []).filter(({ roleArn }) => roleArn).map(stsInputOf),
  };
}

function stsInputOf(role: AssumeRole): object {
  return {
    RoleArn: role.roleArn,
    RoleSessionName: role.sessionName,
    ExternalId: role.externalId,
    SourceIdentity: role.sourceIdentity,
    Policy: role.policy,
    PolicyArns: role.policyArns?.map((arn) => ({ arn })),
    Tags: role.tags && Object.entries(role.tags).map(([Key, Value]) => ({ Key, Value })),
    TransitiveTagKeys: role.transitiveTagKeys,
  };
}
