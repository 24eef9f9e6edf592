// A cdk.out or cdktf.out folder, as the argument of a command.
import { existsSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { refuse } from '../core/findings';

const MANIFEST = 'manifest.json';

export function isManifest(file: string): boolean {
  return basename(file) === MANIFEST;
}

/** For a folder, the file that says what is in it. */
export function fileOf(path: string): string {
  if (!existsSync(path) || !statSync(path).isDirectory()) return path;
  return (
    [MANIFEST, 'cdk.tf.json'].map((name) => join(path, name)).find(existsSync) ??
    refuse(
      'unknown-format',
      `${path} has no ${MANIFEST}, so it is not a cdk.out or cdktf.out folder`,
      'synthesize first, or name the files',
    )
  );
}
