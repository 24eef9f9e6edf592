// Constructors are synchronous and Node's HTTP is not, so each call runs in a short child process.
// Credentials travel over its standard streams, never on its command line.
import { spawnSync } from 'node:child_process';
import { refuse } from '../core/findings';

export type Headers = Readonly<Record<string, string>>;

/** `status` is absent if no answer came, and `body` then says why. */
export interface Response {
  readonly status?: number;
  readonly body: string;
}

const GET = `async ({ url, headers }) => {
  const response = await fetch(url, { headers, redirect: 'manual' });
  return { status: response.status, body: await response.text() };
}`;

// Given the project, the library does not ask gcloud or the metadata server for it.
const AUTHORIZE = `async ({ library, projectId }) => {
  const auth = new (require(library).GoogleAuth)({ projectId, scopes: 'https://www.googleapis.com/auth/compute.readonly' });
  return Object.fromEntries(await auth.getRequestHeaders());
}`;

export function get(url: string, headers: Headers, timeout: number): Response {
  const { value, error } = run<Response>(GET, { url, headers }, timeout);
  const { status, body } = value ?? { body: error! };
  // Keep the token out of messages: an error quotes a malformed header, and a proxy may echo the request.
  const secret = headers.authorization.replace(/^Bearer /, '');
  return { status, body: status === 200 ? body : body.replaceAll(secret, '[token]') };
}

export function authorize(projectId: string, timeout: number): Headers {
  const token = process.env.GOOGLE_OAUTH_ACCESS_TOKEN?.trim();
  if (token) return { authorization: `Bearer ${token}` };
  const { value, error } = run<Headers>(AUTHORIZE, { library: authLibrary(), projectId }, timeout);
  return (
    value ??
    refuse(
      'no-credentials',
      `no Google credentials for a look-up: ${error}. Run \`gcloud auth application-default login\`, ` +
        'or set GOOGLE_OAUTH_ACCESS_TOKEN',
    )
  );
}

function authLibrary(): string {
  try {
    return require.resolve('google-auth-library');
  } catch {
    return refuse(
      'missing-peer',
      'a look-up with Application Default Credentials needs google-auth-library; run ' +
        '`npm install google-auth-library@10`, or set GOOGLE_OAUTH_ACCESS_TOKEN',
    );
  }
}

function run<T>(source: string, argument: object, timeout: number): { value?: T; error?: string } {
  const script = `(${source})(JSON.parse(require('node:fs').readFileSync(0, 'utf8')))
    .then((value) => ({ value }), (error) => ({ error: error.cause?.message || error.cause?.code || error.message }))
    .then((result) => process.stdout.write(JSON.stringify(result), () => process.exit()))`;
  const child = spawnSync(process.execPath, ['--input-type=commonjs', '-e', script], {
    input: JSON.stringify(argument),
    encoding: 'utf8',
    env: process.env,
    timeout: Math.max(1, Math.round(timeout)),
    maxBuffer: 256 * 2 ** 20,
  });
  if (child.status === 0) return JSON.parse(child.stdout);
  const timedOut = (child.error as NodeJS.ErrnoException | undefined)?.code === 'ETIMEDOUT';
  return {
    error: timedOut
      ? 'timed out'
      : (child.error?.message ?? `the request's process ended with ${child.status ?? child.signal}`),
  };
}
