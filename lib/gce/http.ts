// Constructors are synchronous and Node's HTTP is not, so each call runs in a short child process.
// Credentials travel over its standard streams, never on its command line.
import { spawnSync } from 'node:child_process';

export type Headers = Readonly<Record<string, string>>;

/** `status` is absent if no answer came, and `body` then says why. */
export interface Response {
  readonly status?: number;
  readonly body: string;
  /** The header `Retry-After`: seconds, or a date. */
  readonly retryAfter?: string | null;
}

const FETCH = `async ({ url, init }) => {
  const response = await fetch(url, { ...init, redirect: 'manual' });
  return { status: response.status, body: await response.text(), retryAfter: response.headers.get('retry-after') };
}`;

/** A GET, or with `json`, a POST. */
export function request(url: string, headers: Headers, timeout: number, json?: object): Response {
  const init = json
    ? { method: 'POST', headers: { ...headers, 'content-type': 'application/json' }, body: JSON.stringify(json) }
    : { headers };
  const { value, error } = run<Response>(FETCH, { url, init }, timeout);
  const response = value ?? { body: error! };
  // Keep the token out of messages: an error quotes a malformed header, and a proxy may echo the request.
  const secret = headers.authorization.replace(/^Bearer /, '');
  return response.status === 200 ? response : { ...response, body: response.body.replaceAll(secret, '[token]') };
}

export function jsonOf<T>({ body }: Response): T | undefined {
  try {
    const value = JSON.parse(body);
    return typeof value === 'object' && value !== null ? value : undefined;
  } catch {
    return undefined;
  }
}

export function describe(response: Response): string {
  const message = jsonOf<{ error?: { message?: string } }>(response)?.error?.message ?? response.body.slice(0, 200);
  return response.status === undefined ? message : `${response.status} ${message}`;
}

/** Runs an async function, given as source text. */
export function run<T>(source: string, argument: object, timeout: number): { value?: T; error?: string } {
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
