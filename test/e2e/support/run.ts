import { execFile } from 'node:child_process';
import { join, resolve } from 'node:path';

export const ROOT = resolve(__dirname, '../../..');
export const tool = (...path) => join(ROOT, '.tools', ...path);
export const TSX = join(ROOT, 'node_modules/.bin/tsx');
export const CLI = join(ROOT, 'dist/cli/main.js');

/** Runs a command with only the given environment, so that no credential of the machine's reaches it. */
export function run(
  command,
  args,
  { env = {}, cwd = ROOT, input = '' }: any = {},
): Promise<{ code: any; stdout: string; output: string }> {
  const options = {
    cwd,
    env: { PATH: process.env.PATH, NO_COLOR: '1', CI: 'true', ...env },
    maxBuffer: 2 ** 28,
    timeout: 280_000,
  };
  return new Promise((done) => {
    execFile(command, args, options, (error, stdout, stderr) =>
      done({ code: error ? (error.code ?? error.signal) : 0, stdout, output: stdout + stderr }),
    )
      .stdin!.on('error', () => {})
      .end(input);
  });
}

/** The standard output of a run that must succeed. */
export async function ok(running: ReturnType<typeof run>) {
  const { code, stdout, output } = await running;
  if (code !== 0) throw new Error(`exit ${code}\n${output.slice(-6000)}`);
  return stdout;
}

/** The output of a run that must fail, on one line, since tools wrap and frame their errors. */
export async function failure(running: ReturnType<typeof run>) {
  const { code, output } = await running;
  if (code === 0) throw new Error(`expected a failure\n${output.slice(-6000)}`);
  return output.replace(/[\s│]+/g, ' ');
}
