// Constructors are synchronous and Node's HTTP is not, so each call runs in a short child process.
// Credentials travel over its standard streams, never on its command line.

export interface Outcome<T> {
  readonly value?: T;
  /** Why there is no value. */
  readonly error?: string;
  /** The error's name, and the status of the answer that caused it. */
  readonly name?: string;
  readonly status?: number;
}

/** Terraform's providers reach these with no proxy, whatever the environment says. */
const NEVER_PROXIED = 'localhost,127.0.0.1,169.254.169.254,metadata.google.internal.';

/** Runs an async function, given as source text. `settings` are further environment variables. */
export function run<T>(
  source: string,
  argument: object,
  timeout: number,
  settings: NodeJS.ProcessEnv = {},
): Outcome<T> {
  const script = `(${source})(JSON.parse(require('node:fs').readFileSync(0, 'utf8')))
    .then((value) => ({ value }), (error) => ({ error: error.message || error.code, name: error.name, status: error.$metadata?.httpStatusCode }))
    .then((result) => process.stdout.write(JSON.stringify(result), () => process.exit()))`;
  const env = { ...process.env, ...settings };
  const direct = [env.NO_PROXY ?? env.no_proxy, NEVER_PROXIED].filter(Boolean).join();
  const { spawnSync }: typeof import('node:child_process') = require('node:child_process');
  const child = spawnSync(process.execPath, ['--input-type=commonjs', '-e', script], {
    input: JSON.stringify(argument),
    encoding: 'utf8',
    env: { ...env, NO_PROXY: direct, no_proxy: direct },
    timeout: Math.max(1, Math.round(timeout)),
    maxBuffer: 256 * 2 ** 20,
  });
  if (child.status === 0) return JSON.parse(child.stdout);
  const timedOut = (child.error as NodeJS.ErrnoException | undefined)?.code === 'ETIMEDOUT';
  return {
    error: timedOut
      ? `it timed out, with a limit of ${timeout / 1000} s`
      : (child.error?.message ?? `the request's process ended with ${child.status ?? child.signal}`),
  };
}
