import { join, relative } from 'node:path';

/** Every example shares this lock, wherever it is run from. In CI, a synth fails if it is out of date. */
export const lockFile = relative(process.cwd(), join(__dirname, 'network.lock.json'));
