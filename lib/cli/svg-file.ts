import { refuse } from '../core/findings';
import { readText, STDIN, writeAtomically } from '../synth/files';
import { usageError } from './command';

/** It overwrites only an earlier picture, since `--svg` is easily given the name of an input. */
export function writeSvg(file: string, svg: string): void {
  if (file === STDIN) usageError('--svg needs the path of a file, such as map.svg');
  const current = readText(file)?.trim();
  if (current && !/^(<\?xml.*?\?>\s*)?<svg\b/.test(current))
    refuse(
      'unwritable-file',
      `${file} is not a picture, and would be lost`,
      'give --svg another path, such as map.svg',
    );
  writeAtomically(file, svg);
}
