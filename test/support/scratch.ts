import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const root = mkdtempSync(join(tmpdir(), 'cluster-network-'));
afterAll(() => rmSync(root, { recursive: true, force: true }));

/** A path in a new, empty folder that is removed when the test file ends. */
export function scratch(name = '') {
  return join(mkdtempSync(join(root, 't')), name);
}

/** The message that `action` throws. */
export function refusal(action): string {
  try {
    action();
  } catch (error: any) {
    return error.message;
  }
  throw new Error('expected a refusal');
}

/** The faults that an action is refused for. */
export function findingsOf(action): any[] {
  try {
    action();
  } catch (error: any) {
    if (!error.findings) throw error;
    return error.findings;
  }
  throw new Error('expected a refusal');
}

export function withEnv(values, action) {
  const before = { ...process.env };
  Object.assign(process.env, values);
  try {
    return action();
  } finally {
    for (const name of Object.keys(values)) {
      if (before[name] === undefined) delete process.env[name];
      else process.env[name] = before[name];
    }
  }
}
