import { refuse } from './findings';
import { parseJson } from './json';
import { lineOf } from './source';

/** Parses a lock file or a look-up cache. It refuses one that is corrupt, has a merge conflict, or has a newer format. */
export function parseStoredFile(title: string, text: string, version: number, advice: string): Record<string, unknown> {
  const conflict = text.search(/^(<{7}|={7}|>{7})/m);
  if (conflict >= 0) {
    refuse(
      'merge-conflict',
      `${title} has a merge conflict at line ${lineOf(text, conflict)}`,
      'do not merge it by hand. Take the whole file from the branch that is deployed, and synthesize again',
    );
  }
  const content = parseJson({ file: title, text }, (why) =>
    refuse('corrupt-file', `${title} is corrupt: ${why}`, advice),
  ) as Record<string, unknown> | null;
  if (typeof content?.version === 'number' && content.version > version) {
    refuse(
      'newer-format',
      `${title} has format ${content.version}, and this release reads up to ${version}`,
      'upgrade cdk-cluster-network',
    );
  }
  return Number.isInteger(content?.version) && Number(content!.version) >= 1
    ? content!
    : refuse('corrupt-file', `${title} is corrupt: it has no valid version`, advice);
}
