import { columns } from '../core/columns';
import { failure, type Finding, warning } from '../core/findings';
import { JSON_LIMIT } from '../core/source';
import { diffLocks, type NetworkDiff, type ResourceDiff } from '../lock/diff';
import { parseLock } from '../lock/parse';
import { acceptCommand, entriesAfter } from '../lock/pending';
import { matchingEntries, meantBy } from '../lock/release';
import { destroys, isSame } from '../model/changes';
import { isDigest } from '../model/snapshot';
import { readSource, STDIN } from '../synth/files';
import { plainLine, usageError } from './command';
import { type LockAction, matchingEdits, readLockFile } from './lock-action';

const NO_CHANGES = 'The deploy changes no resource that the lock records.';
const EMPTY = [
  'the old lock is empty, so everything counts as new',
  'Unless this is the first lock, the command that should have printed it has failed, and this comparison says nothing',
] as const;
const INCOMPLETE =
  'A version 1 lock records only subnets, NAT gateways and fixed addresses, so other changes are not shown.';

export const DIFF: LockAction = {
  flags: ['markdown'],
  files: 2,
  run(flags, oldFile, newFile) {
    if (newFile === undefined) usageError('give two lock files, the old and the new');
    if (oldFile === STDIN && newFile === STDIN) usageError('only one of the two can be standard input');
    if (flags.json && flags.markdown) usageError('give --json or --markdown, not both');
    const oldSource = readSource(oldFile, JSON_LIMIT);
    // `git show` prints nothing for a branch that has no lock yet, and also when it fails.
    const oldIsEmpty = oldFile === STDIN && oldSource.text.trim() === '';
    const older = oldIsEmpty ? [] : parseLock(oldSource.file, oldSource.text).entries;
    const lock = readLockFile(newFile);
    const newer = lock.pending.reduce(entriesAfter, lock.entries);
    // It refuses a network or an environment that neither file has.
    if (flags.network || flags.env) matchingEntries(newFile, [...older, ...newer], flags);
    const isMeant = meantBy(flags.network, [...older, ...newer]);
    const networks = diffLocks(older, newer).filter(
      ({ network, environment }) => isMeant(network) && (flags.env ?? environment) === environment,
    );
    const findings = [
      ...(oldIsEmpty ? [warning('empty-lock', ...EMPTY)] : []),
      ...matchingEdits(lock, flags).map((edit) =>
        failure(
          'not-accepted',
          `${edit.network} has an edit that nobody has accepted, so no synth passes with it`,
          `Undo it and synthesize, or run: ${acceptCommand(newFile, edit)}`,
        ),
      ),
    ];
    const notes = findings.map((finding) => (flags.markdown ? markdownNote(finding) : plainLine(finding)));
    const all = [...findings, ...networks.flatMap((network) => network.findings)];
    return {
      json: { networks, findings },
      text: [...notes, networks.map(flags.markdown ? markdownOf : textOfDiff).join('\n\n') || NO_CHANGES].join('\n\n'),
      status: all.some(({ severity }) => severity === 'error') ? 1 : 0,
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
    ...diff.findings.map((finding) => plainLine(finding)),
    ...(diff.complete ? [] : [INCOMPLETE]),
  ].join('\n\n');
}

/** Names come from the user's code, and must not be read as Markdown or HTML. */
function escape(text: string): string {
  return text.replace(/[\\`*_[\]<>|~&$@#]/g, '\\$&').replace(/\s+/g, ' ');
}

function markdownNote({ id, severity, message }: Finding): string {
  return `- **${severity}** \`${id}\`: ${escape(message)}`;
}

function markdownOf(diff: NetworkDiff): string {
  const rows = diff.changes.map((change) => {
    const action = destroys(change) ? `**${change.action}**` : change.action;
    return `| ${action} | ${escape(change.title)} | ${escape(detailsOf(change))} |`;
  });
  const notes = diff.findings.map(markdownNote);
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
