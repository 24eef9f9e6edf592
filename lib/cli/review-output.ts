// A review for people: consequences first, then what each subnet reaches, and then the totals.
import type { CheckFinding } from '../checks/check';
import { columns } from '../core/columns';
import type { Finding } from '../core/findings';
import type { Review } from '../review';
import { HEADINGS, reachRows } from '../review/reach-table';
import { count, findingLine, printable } from './command';
import { type Summary, totalsOf, uncheckedIn } from './inspection';
import { asText } from './markdown';

type Reviewed = Review & Summary;

const ROWS_SHOWN = 20;
const SAME_REACH = 'Every subnet reaches what it did before.';
/** GitHub refuses a comment of more than 65,536 characters. The rest is room for what a workflow adds. */
const COMMENT_BYTES = 60_000;
const MESSAGE_LENGTH = 3000;
const NOTES_SHOWN = 3;
const HEADING = '### Network review';
const CELL_LENGTH = 200;

export function reviewText(review: Reviewed): string {
  const rows = reachRows(review.reach);
  const table = [columns([HEADINGS, ...rows.slice(0, ROWS_SHOWN)]), ...moreRows(rows)].join('\n');
  return [
    ...review.findings.map((finding) => findingLine({ ...finding, message: messageOf(finding) })),
    ...(rows.length > 0 ? [printable(table)] : sameReach(review)),
    printable(summaryOf(review).join('\n')),
  ].join('\n\n');
}

export function reviewMarkdown(review: Reviewed, notes: readonly string[]): string {
  const rows = reachRows(review.reach);
  const row = (cells: readonly string[]): string => `| ${cells.join(' | ')} |`;
  const cell = (text: string): string => asText(shortened(text, CELL_LENGTH)).replaceAll('|', '\\|');
  const table = fitting(
    rows.slice(0, ROWS_SHOWN).map((cells) => row(cells.map(cell))),
    COMMENT_BYTES / 3,
  );
  const end = [
    ...(rows.length > 0
      ? [[row(HEADINGS), row(HEADINGS.map(() => '---')), ...table].join('\n'), ...moreRows(rows, table.length)]
      : sameReach(review)),
    ...[...notes.slice(0, NOTES_SHOWN).map((note) => `${note}.`), ...summaryOf(review)].map((line) =>
      asText(shortened(line, MESSAGE_LENGTH)),
    ),
  ].join('\n\n');
  const items = fitting(
    review.findings.map(
      (each) => `- **${each.severity}**: ${asText(shortened(messageOf(each), MESSAGE_LENGTH))} (\`${each.id}\`)`,
    ),
    COMMENT_BYTES - Buffer.byteLength(end),
  );
  const left = review.findings.length - items.length;
  if (left > 0) items.push(`- ${count(left, 'more finding')} did not fit here. Run the command to see them all.`);
  return [HEADING, items.join('\n'), end].filter(Boolean).join('\n\n');
}

/** The cause is left out, since it may quote the file. */
export function refusalMarkdown([{ id }]: readonly Finding[]): string {
  return `${HEADING}\n\n**This change was not reviewed**, since its files could not be used (\`${id}\`). The log of the job says why.`;
}

/** A logical ID says little without its construct. */
function messageOf({ message, construct }: CheckFinding): string {
  return construct ? `${construct}: ${message}` : message;
}

function sameReach({ changes, findings, unchecked }: Reviewed): string[] {
  return changes.length > 0 && findings.length + unchecked.length === 0 ? [SAME_REACH] : [];
}

function moreRows(rows: readonly unknown[], shown = ROWS_SHOWN): string[] {
  return rows.length > shown ? [`The table leaves out ${count(rows.length - shown, 'more subnet')}.`] : [];
}

function summaryOf(review: Reviewed): string[] {
  const actions = ['add', 'change', 'replace', 'delete', 'forget'].flatMap((action) => {
    const { length } = review.changes.filter((change) => change.action === action);
    return length > 0 ? `${length} to ${action === 'forget' ? 'leave in the cloud unmanaged' : action}` : [];
  });
  const unchecked = uncheckedIn(review);
  return [
    `${totalsOf(review)}. ${actions.length > 0 ? `In the network: ${actions.join(', ')}` : `No change to the network${unchecked ? ' can be seen' : ''}`}.`,
    ...(unchecked
      ? [
          `${unchecked.total} could not be checked in full, so the change may do more than this says: ${unchecked.names}. --json lists them as unchecked.`,
        ]
      : []),
  ];
}

function shortened(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length)} …` : text;
}

/** The first lines that together have no more than `bytes`. */
function fitting(lines: readonly string[], bytes: number): string[] {
  let total = 0;
  return lines.filter((line) => (total += Buffer.byteLength(line) + 1) <= bytes);
}
