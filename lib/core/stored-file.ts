import { refuse } from './findings';
import { countValues } from './source';

/** Parses a lock file or a look-up cache. It refuses one that is corrupt, has a merge conflict, or has a newer format. */
export function parseStoredFile(title: string, text: string, version: number, advice: string): Record<string, unknown> {
  const conflict = text.split('\n').findIndex((line) => /^(<{7}|={7}|>{7})/.test(line));
  if (conflict >= 0) {
    refuse(
      'merge-conflict',
      `${title} has a merge conflict at line ${conflict + 1}; do not merge it by hand. Take the whole file from the branch that is deployed, and synthesize again`,
    );
  }
  let content: Record<string, unknown> | null;
  try {
    content = JSON.parse(text);
  } catch (error) {
    return refuse('corrupt-file', `${title} is corrupt: ${(error as Error).message}. ${advice}`);
  }
  countValues(title, content);
  if (typeof content?.version === 'number' && content.version > version) {
    refuse(
      'newer-format',
      `${title} has format ${content.version}, and this release reads up to ${version}; ` +
        'upgrade cdk-cluster-network',
    );
  }
  return Number.isInteger(content?.version) && Number(content!.version) >= 1
    ? content!
    : refuse('corrupt-file', `${title} is corrupt: it has no valid version. ${advice}`);
}
