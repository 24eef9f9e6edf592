import { columns } from '../core/columns';
import { diffLocks, type NetworkDiff, type ResourceDiff } from '../lock/diff';
import { matchingEntries } from '../lock/release';
import { destroys, isSame } from '../model/changes';
import { STDIN } from '../synth/files';
import { findingLine, usageError } from './command';
import { type LockAction, readLockFile } from './lock-action';

const NO_CHANGES = 'The deploy changes no resource that the lock records.';
const INCOMPLETE =
  'A version 1 lock records only subnets, NAT gateways and fixed addresses, so other changes are not shown.';

export const DIFF: LockAction = {
  flags: ['markdown'],
  files: 2,
  run(flags, oldFile, newFile) {
    if (newFile === undefined) usageError('give two lock files, the old and the new');
    if (oldFile === STDIN && newFile === STDIN) usageError('only one of the two can be standard input');
    if (flags.json && flags.markdown) usageError('give --json or --markdown, not both');
    const [older, newer] = [oldFile, newFile].map(readLockFile);
    // It refuses a network or an environment that neither file has.
    if (flags.network || flags.env) matchingEntries(newFile, [...older, ...newer], flags);
    const networks = diffLocks(older, newer).filter(
      ({ network, environment }) =>
        (flags.network ?? network) === network && (flags.env ?? environment) === environment,
    );
    return {
      json: { networks },
      text: networks.map(flags.markdown ? markdownOf : textOfDiff).join('\n\n') || NO_CHANGES,
      status: networks.some(({ findings }) => findings.some(({ severity }) => severity === 'error')) ? 1 : 0,
    };
  },
};

function summaryOf({ changes }: NetworkDiff): string {
  return ['add', 'change', 'replace', 'delete']
    .map((action) => `${changes.filter((change) => change.action === action).length} to ${action}`)
    .join(', ');
}

function detailsOf({ fields }: ResourceDiff): string {
  const show = (value: unknown): string =>
    JSON.stringify(value ?? 'none')
      .replaceAll('","', ', ')
      .replace(/"@?/g, '');
  const isDigest = (value: unknown): boolean => /^#\w{8}$/.test(String(value));
  return fields
    .map(({ name, from, to }) => {
      if (isDigest(from) || isDigest(to)) return name;
      return isSame(from, to) ? `${name} is replaced` : `${name}: ${show(from)} → ${show(to)}`;
    })
    .join('; ');
}

function textOfDiff(diff: NetworkDiff): string {
  const rows = diff.changes.map((change) => [
    `  ${change.action}`,
    [change.title, detailsOf(change)].filter(Boolean).join(': '),
  ]);
  return [
    `${diff.network} in ${diff.environment}: ${summaryOf(diff)}`,
    columns(rows),
    ...diff.findings.map((finding) => findingLine(finding, { colour: false })),
    ...(diff.complete ? [] : [INCOMPLETE]),
  ].join('\n\n');
}

function markdownOf(diff: NetworkDiff): string {
  // Names come from the user's code, and must not be read as Markdown or HTML.
  const escape = (text: string): string => text.replace(/[\\`*_[\]<>|~&$@#]/g, '\\$&').replace(/\s+/g, ' ');
  const rows = diff.changes.map((change) => {
    const action = destroys(change) ? `**${change.action}**` : change.action;
    return `| ${action} | ${escape(change.title)} | ${escape(detailsOf(change))} |`;
  });
  const notes = diff.findings.map(({ id, severity, message }) => `- **${severity}** \`${id}\`: ${escape(message)}`);
  return [
    `### ${escape(diff.network)} in ${escape(diff.environment)}`,
    `${summaryOf(diff)}.`,
    ['| Action | Resource | Details |', '|---|---|---|', ...rows].join('\n'),
    notes.join('\n'),
    diff.complete ? '' : INCOMPLETE,
  ]
    .filter(Boolean)
    .join('\n\n');
}
