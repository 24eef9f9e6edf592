// `npm run bench [NAME...]` prints the table in docs/benchmarks.md. A missed target is reported, and is no failure.
import { cpus } from 'node:os';
import { limits } from './limits.mjs';
import { review } from './review.mjs';
import { awsSynth, awsTerraformSynth, checks, command, estate, gceSynth, growth, judged, scaling } from './speed.mjs';

process.env.CDK_VALIDATION = 'false';
// Loaded last, so that aws-cdk-lib is not in the heap while times are taken.
const layouts = async () => Object.values(await import('./layouts.mjs')).flatMap((measure) => measure());

const chosen = process.argv.slice(2);
console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0].model}\n`);
console.log('| Work | Ours | Beside | Result | Target | Met |\n|---|--:|--:|--:|--:|---|');
for (const [name, measure] of Object.entries({
  awsSynth,
  awsTerraformSynth,
  gceSynth,
  command,
  checks,
  scaling,
  growth,
  judged,
  review,
  limits,
  estate,
  layouts,
})) {
  if (chosen.length > 0 && !chosen.includes(name)) continue;
  for (const { work, ours, beside, result, target, met } of await measure()) {
    console.log(`| ${[work, ours, beside, result, target, met ? 'yes' : 'no'].join(' | ')} |`);
  }
}
