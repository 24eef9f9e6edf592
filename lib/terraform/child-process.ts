// Constructors are synchronous and Node's HTTP is not, so each call runs in a short child process.
// Credentials travel over its standard streams, never on its command line.
import { spawnSync } from 'node:child_process';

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
