import { execSync } from 'node:child_process';
import install from './install.mjs';

export default function setup() {
  install();
  // This builds dist/ too, which the tests of the command run.
  execSync('npm pack --silent --pack-destination .tools', { stdio: ['ignore', 'ignore', 'inherit'] });
}
