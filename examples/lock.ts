import { join, relative } from 'node:path';

/** Every example shares this lock. Under CI=true, a synth fails if it is out of date. */
export const lockFile = relative(process.cwd(), join(__dirname, 'network.lock.json'));
