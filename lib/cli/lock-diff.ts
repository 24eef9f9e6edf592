import { existsSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { columns } from '../core/columns';
import { failure, type Finding, refuse, warning } from '../core/findings';
import { lossesId, unacceptedIn, wouldFail } from '../lock/accept';
import type { ResourceDiff } from '../lock/differences';
import type { NetworkDiff } from '../lock/diff';
import { entryName, environmentLabel, shellWord } from '../lock/entries';
import { EMPTY_LOCK, type Lock } from '../lock/entry';
import { acceptCommand, entriesAfter } from '../lock/pending';
import { STDIN } from '../synth/files';
import { DEFAULT_LOCK } from '../synth/lock-file';
import { plainLine, printable, usageError } from './command';
import { type LockAction, matchingDiffs, matchingEdits, readLockFile, readOldLock } from './lock-action';
import { asText } from './markdown';

const LONGEST_SHOWN = 100;
const NO_CHANGES = 'The deploy changes no resource that the lock records.';
const EMPTY = [
  'the old lock is empty, so everything counts as new',
  'Unless this is the first lock, the command that should have printed it has failed, and this comparison says nothing',
] as const;
const RESTORE = 'put the old lock back and synthesize, which keeps its ranges and stops for each loss';
const INCOMPLETE =
  'One of the locks has only an outline of this network, from adopt or from an older release, so not every change is shown.';

export const DIFF: LockAction = {
  flags: ['markdown'],
  files: 2,
  run(flags, oldFile, newFile) {
    if (newFile === undefined) usageError('give two lock files, the old and the new');
    if (oldFile === STDIN && newFile === STDIN) usageError('only one of the two can be standard input');
    if (flags.json && flags.markdown) usageError('give --json or --markdown, not both');
    const old = readOldLock(oldFile);
    if (newFile !== STDIN && !existsSync(newFile))
      refuse(
        'unreadable-file',
        `${newFile} does not exist`,
        'Check the path. If it was deleted, put the old lock back: without it, a synth can move every subnet',
      );
    const lock = readLockFile(newFile);
    const pending = matchingEdits(lock, flags);
    const networks = matchingDiffs(newFile, old?.entries ?? [], lock.pending.reduce(entriesAfter, lock.entries), flags);
    const settled = networks.filter((diff) => !pending.some(({ network }) => network === diff.network));
    const findings = [
      ...(old ? [] : [warning('empty-lock', ...EMPTY)]),
      ...pending.map((edit) =>
        failure(
          'not-accepted',
          `${edit.network} has an edit that nobody has accepted, so no synth passes with it`,
          `Undo it and synthesize, or run:\n  ${acceptCommand(newFile, edit)}`,
        ),
      ),
      ...settled.flatMap((diff) => unaccepted(diff, [oldFile, old ?? EMPTY_LOCK], [newFile, lock])),
    ];
    const notes = (severity: Finding['severity']): string[] =>
      findings.filter((each) => each.severity === severity).map((each) => noteWithCommand(each, flags.markdown));
    const all = [...findings, ...networks.flatMap((network) => network.findings)];
    return {
      json: { networks: networks.map(toJson), findings },
      text: [
        ...notes('warning'),
        networks.map(flags.markdown ? markdownOf : textOfDiff).join('\n\n') || NO_CHANGES,
        ...notes('error'),
      ].join('\n\n'),
      status: all.some(({ severity }) => severity === 'error') ? 1 : 0,
    };
  },
};

function unaccepted(diff: NetworkDiff, [oldFile, old]: [string, Lock], [newFile, next]: [string, Lock]): Finding[] {
  const losses = unacceptedIn(diff, old, next);
  if (losses.length === 0) return [];
  const namesakes = [...old.entries, ...next.entries].filter((entry) => entryName(entry) === diff.network);
  const environment = namesakes.some((entry) => environmentLabel(entry) !== diff.environment)
    ? ` --env ${shellWord(diff.environment)}`
    : '';
  const accept =
    `npx cluster-network lock accept ${shellWord(newFile === STDIN ? DEFAULT_LOCK : newFile)} --since ${shellWord(oldFile)} ` +
    `--network ${shellWord(diff.network)}${environment} --edit ${lossesId(losses)}`;
  return [
    failure(
      'not-accepted',
      `${diff.network} has a loss that nobody has accepted since the old lock, as after a revert, a merge or a release:` +
        losses.map(({ id, fault }) => `\n  - ${fault} [${id}]`).join(''),
      wouldFail(diff)
        ? `The deploy would fail, so this cannot be accepted. First ${RESTORE}`
        : `The safest way is to ${RESTORE}. Or accept exactly ` +
            `this${oldFile === STDIN ? ', with the old lock on standard input again' : ''}, and commit the lock:\n  ${accept}`,
    ),
  ];
}

/** A command that ends the message has a line to itself, with no id and no markup in it, so that it can be copied. */
function noteWithCommand(finding: Finding, isMarkdown = false): string {
  const [message, command] = finding.message.split(/\n {2}(?=npx cluster-network .*$)/);
  const note = (isMarkdown ? markdownNote : plainLine)({ ...finding, message });
  if (command === undefined) return note;
  return [note, ...(isMarkdown ? ['```sh', command, '```'] : [command]).map(printable)].join('\n  ');
}

function toJson({ name, formerNames, findings, ...diff }: NetworkDiff): object {
  return { ...diff, findings: findings.map(({ harms, ...finding }) => finding) };
}

function summaryOf({ changes }: NetworkDiff): string {
  return ['add', 'change', 'replace', 'delete']
    .map((action) => `${changes.filter((change) => change.action === action).length} to ${action}`)
    .join(', ');
}

function detailsOf({ fields }: ResourceDiff): string {
  const show = (value: unknown): string =>
    JSON.stringify(value ?? 'none')
      .replaceAll('","', '", "')
      .replace(/"@?/g, '');
  return fields
    .map(({ name, from, to }) => {
      if (isDeepStrictEqual(from, to)) return `${name} is replaced`;
      const values = [from, to].map(show);
      return values.some((text) => text.length > LONGEST_SHOWN || text.startsWith('#'))
        ? name
        : `${name}: ${values.join(' → ')}`;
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

function markdownNote({ id, severity, message }: Finding): string {
  return `- **${severity}** \`${id}\`: ${asText(message)}`;
}

function markdownOf(diff: NetworkDiff): string {
  const cell = (text: string): string => asText(text).replaceAll('|', '\\|');
  const rows = diff.changes.map((change) => {
    const action = ['delete', 'replace'].includes(change.action) ? `**${change.action}**` : change.action;
    return `| ${action} | ${cell(change.title)} | ${cell(detailsOf(change))} |`;
  });
  const notes = diff.findings.map(markdownNote);
  return [
    `### ${asText(diff.network)} in ${asText(diff.environment)}`,
    `${summaryOf(diff)}.`,
    ['| Action | Resource | Details |', '|---|---|---|', ...rows].join('\n'),
    notes.join('\n'),
    diff.complete ? '' : INCOMPLETE,
  ]
    .filter(Boolean)
    .join('\n\n');
}
