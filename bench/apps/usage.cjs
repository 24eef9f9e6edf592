const { mkdirSync, mkdtempSync, rmSync } = require('node:fs');
const { tmpdir } = require('node:os');
const { basename, join } = require('node:path');

/** Prints what the process has used once `synthesize` is done, and the resource types that it says it made. CPU time starts at `startUp`. */
module.exports = (synthesize) => {
  // Each app has a folder of its own for the default lock, which its first run writes and the others find up to date.
  const folder = join(
    __dirname,
    'runs',
    process.argv
      .slice(1)
      .map((word) => basename(word))
      .join('-'),
  );
  mkdirSync(folder, { recursive: true });
  process.chdir(folder);
  const outdir = mkdtempSync(join(tmpdir(), 'bench-'));
  const readTypes = synthesize(outdir);
  const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
  console.log(
    JSON.stringify({
      cpu: (userCPUTime + systemCPUTime) / 1000 - (readTypes.startUp ?? 0),
      memory: maxRSS / 1024,
      types: readTypes().sort(),
    }),
  );
  rmSync(outdir, { recursive: true });
};
