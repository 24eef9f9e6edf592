// `npm run api` writes what is generated from the source. With --check, it fails if one of those files is out of date.
// Either way it fails if a public member has no description.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { findingsPage } from './findings';
import { replacementTable } from './replacements';
import { apiReport } from './report';
import { shapeFiles } from './shapes';

/** The folder of each. */
const ENTRY_POINTS = {
  'cdk-cluster-network': '',
  'cdk-cluster-network/aws': 'aws',
  'cdk-cluster-network/aws-terraform': 'aws-terraform',
  'cdk-cluster-network/gce': 'gce',
};

function fail(message: string): void {
  console.error(message);
  process.exitCode = 1;
}

async function main(scratch: string): Promise<void> {
  const { apiReference } = await import('./reference.mjs');
  const { page, undescribed } = await apiReference(ENTRY_POINTS, 'dist');
  const files = {
    ...shapeFiles(),
    'lib/judge/replacements.json': replacementTable(),
    'api-report.txt': apiReport(ENTRY_POINTS, scratch),
    'docs/api.md': page,
    'docs/findings.md': findingsPage(readFileSync('docs/findings.md', 'utf8')),
  };
  for (const [file, text] of Object.entries(files)) {
    if (!process.argv.includes('--check')) writeFileSync(file, text);
    else if (readFileSync(file, 'utf8') !== text)
      fail(
        `${file} is out of date. Run \`npm run api\`, and read the diff: a line that goes from the report is a break.`,
      );
  }
  for (const name of undescribed) fail(`${name} has no description. Give it a doc comment.`);
}

const scratch = mkdtempSync(join(tmpdir(), 'api-'));
void main(scratch).finally(() => rmSync(scratch, { recursive: true }));
