// A seam: neither framework says whether an app was given its output folder, so this knows a temporary one by its name.
// test/structure/seams.test.ts fails if a framework names it differently.
import { realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Whether `mkdtemp` made the folder from this prefix. A CLI or a toolkit may deploy from such a folder, and then names it. */
export function isTemporary(outdir: string, prefix: string): boolean {
  if ([process.env.CDK_OUTDIR, process.env.CDKTF_OUTDIR].includes(outdir)) return false;
  return [tmpdir(), realpathSync(tmpdir())].some(
    (folder) => outdir.slice(0, -'XXXXXX'.length) === join(folder, prefix),
  );
}
