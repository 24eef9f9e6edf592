const { mkdtempSync, rmSync } = require('node:fs');
const { tmpdir } = require('node:os');
const { join } = require('node:path');

/** Prints what the process has used once `synthesize` is done, and the resource types that it says it made. */
module.exports = (synthesize) => {
  const outdir = mkdtempSync(join(tmpdir(), 'bench-'));
  const readTypes = synthesize(outdir);
  const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
  console.log(
    JSON.stringify({ cpu: (userCPUTime + systemCPUTime) / 1000, memory: maxRSS / 1024, types: readTypes().sort() }),
  );
  rmSync(outdir, { recursive: true });
};
