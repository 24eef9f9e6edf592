// What `check` and `review` share: their files, parameters and waivers, and how they sum up.
import { existsSync } from 'node:fs';
import type { Parameters } from '../checks/assumptions';
import type { CheckFinding, CheckResult } from '../checks/check';
import { readParameters } from '../checks/readers/parameters';
import { RULES } from '../checks/rules';
import { covers, readWaivers, type Waiver } from '../checks/waivers';
import type { FindingId } from '../core/catalogue';
import { listSome, quote } from '../core/input';
import { JSON_LIMIT, type Source } from '../core/source';
import { JUDGE_IDS } from '../judge/consequence';
import { qualifiedName } from '../resources/resource';
import { readSource } from '../synth/files';
import { count, FLAG, LIST, parsePairs, parseWaivers, usageError } from './command';

export const INSPECTION_FLAGS = {
  parameter: LIST,
  parameters: LIST,
  strict: FLAG,
  waive: LIST,
  waivers: LIST,
  json: FLAG,
  sarif: FLAG,
} as const;

export const RULE_IDS: readonly FindingId[] = RULES.map(({ id }) => id);
/** One file of waivers can serve both commands. */
export const ALL_IDS = [...RULE_IDS, ...JUDGE_IDS];

const NAMES_SHOWN = 3;

export interface Summary extends CheckResult {
  readonly waived: number;
}

/** Reads files, and keeps each by its name, so that SARIF can have the line of a finding. */
export class Files {
  public readonly sources = new Map<string, Source>();

  public readonly read = (file: string): Source => {
    const source = readSource(file, JSON_LIMIT);
    this.sources.set(source.file, source);
    return source;
  };

  public readonly readIfThere = (file: string): Source | undefined => (existsSync(file) ? this.read(file) : undefined);

  /** The values of `flag` win over those in the files. */
  public parameters(flag: string, pairs: readonly string[] | undefined, files: readonly string[] = []): Parameters {
    return new Map([
      ...files.flatMap((file) => [...readParameters(this.read(file))]),
      ...Object.entries(parsePairs(flag, pairs)),
    ]);
  }

  /** `ids` are those that `--waive` takes. */
  public waivers({ waive, waivers = [] }: { waive?: string[]; waivers?: string[] }, ids: readonly string[]): Waiver[] {
    const ofRule = (id: string): Waiver =>
      ids.includes(id) ? { id } : usageError(`--waive ${quote(id)} is not a rule; the rules are ${ids.join(', ')}`);
    return [
      ...Object.keys(parseWaivers(waive)).map(ofRule),
      ...waivers.flatMap((file) => readWaivers(this.read(file), ALL_IDS)),
    ];
  }
}

/** `notes` names each waiver in a file that has one of `ownIds`, and covers nothing. */
export function applyWaivers(
  all: readonly CheckFinding[],
  waivers: readonly Waiver[],
  ownIds: readonly string[],
): { findings: CheckFinding[]; waived: number; notes: string[] } {
  const findings = all.filter((finding) => !waivers.some((waiver) => covers(waiver, finding)));
  const notes = waivers
    .filter((waiver) => waiver.field && ownIds.includes(waiver.id) && !all.some((finding) => covers(waiver, finding)))
    .map(({ field, id, resource }) => `${field!.file}:${field!.line}: ${resource} has no finding ${id} to waive`);
  return { findings, waived: all.length - findings.length, notes };
}

export function totalsOf({ findings, waived }: Summary): string {
  const errors = findings.filter(({ severity }) => severity === 'error').length;
  return [
    count(errors, 'error'),
    count(findings.length - errors, 'warning'),
    ...(waived ? [`${waived} waived`] : []),
  ].join(', ');
}

/** How many resources are unchecked, and the first few. Undefined if none is. */
export function uncheckedIn({ unchecked }: Summary): { total: string; names: string } | undefined {
  const names = [...new Map(unchecked.map((at) => [`${at.file} ${qualifiedName(at)}`, qualifiedName(at)])).values()];
  return names.length > 0 ? { total: count(names.length, 'resource'), names: listSome(names, NAMES_SHOWN) } : undefined;
}

export function exitStatus(findings: readonly CheckFinding[], strict?: boolean): number {
  return findings.some(({ severity }) => severity === 'error' || strict) ? 1 : 0;
}
