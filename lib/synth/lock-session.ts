import { resolve } from 'node:path';
import type { IConstruct } from 'constructs';
import { type Finding, warning } from '../core/findings';
import type { Subnet } from '../layout/types';
import {
  areNeighbours,
  entryName,
  environmentLabel,
  isInSharedVpc,
  mayHaveMoved,
  releaseCommand,
  sameEnvironment,
  whatToRelease,
  wouldReplace,
} from '../lock/entries';
import { entryKey, formatLock, type LockEntry } from '../lock/format';
import { afterSynth } from './after-synth';
import { appState } from './app-state';
import { readLock, updateLock } from './files';
import type { Framework } from './framework';

/** A construct's entry as the file has it, and as it should be once the app is complete. */
export interface EntryUpdate {
  readonly before?: LockEntry;
  readonly after: () => LockEntry;
}

const namesOf = (subnets: readonly Subnet[]): string[] => subnets.map(({ name }) => name);
const utilityOf = (entry?: LockEntry): Subnet[] => entry?.subnets.filter(({ type }) => type === 'utility') ?? [];

const sessions = appState('lock-sessions', () => new Map<string, LockSession>());

/** One lock file, for the length of one app's synth. */
export class LockSession {
  public static of(framework: Framework, scope: IConstruct, file: string): LockSession {
    const open = sessions(scope);
    if (!open.has(resolve(file))) open.set(resolve(file), new LockSession(framework, scope.node.root, file));
    return open.get(resolve(file))!;
  }

  public readonly entries: readonly LockEntry[];
  public readonly updates: EntryUpdate[] = [];

  private constructor(
    private readonly framework: Framework,
    private readonly root: IConstruct,
    public readonly file: string,
  ) {
    this.entries = readLock(file);
    const path = resolve(file);
    afterSynth(root, (result) => {
      if (framework.isDeployable(root, result)) this.write(path);
    });
  }

  /** Why the synth must stop. Call it once the app is complete: only then is it known which entries have no construct. */
  public errors(update: EntryUpdate, frozen: boolean): string[] {
    const after = update.after();
    const moved = update.before
      ? undefined
      : this.entriesWithoutConstruct().find(
          (entry) =>
            mayHaveMoved(entry, after, after.cidr) &&
            this.root.node.findAll().some((node) => this.framework.stackName(node) === entry.stack),
        );
    if (moved) {
      const why = `${entryName(moved)} in lock file ${this.file} seems to have been renamed or moved to ${entryName(after)}`;
      return [
        wouldReplace(
          moved.subnets,
          why,
          this.release(moved, whatToRelease(isInSharedVpc(moved) ? namesOf(moved.subnets) : undefined)),
        ),
      ];
    }
    const oldOwner =
      utilityOf(update.before).length === 0 && utilityOf(after).length > 0 && this.formerUtilityOwner(after);
    if (oldOwner) {
      const why = `the utility subnets pass from ${entryName(oldOwner)} to ${entryName(after)}`;
      return [
        wouldReplace(utilityOf(oldOwner), why, this.release(oldOwner, whatToRelease(namesOf(utilityOf(oldOwner))))),
      ];
    }
    if (!frozen || (update.before && formatLock([update.before]) === formatLock([after]))) return [];
    const state = update.before ? 'is out of date for' : 'is missing, or has no entry for';
    return [
      `lock file ${this.file} ${state} ${entryName(after)}, and is not written under CI=true or frozenLock; ` +
        'synthesize on your machine and commit the file, or set frozenLock: false',
    ];
  }

  public warnings(update: EntryUpdate): Finding[] {
    const after = update.after();
    return this.entriesWithoutConstruct().flatMap((entry) => {
      if (entry.stack === after.stack && sameEnvironment(entry, after)) {
        return warning(
          'network-removed',
          `${entryName(entry)} is in lock file ${this.file} but not in the stack, so the next deploy ` +
            `deletes its subnets. Once it has, run: ${this.release(entry, '--all')}`,
        );
      }
      // Unlike a CloudFormation stack, a Terraform state can follow its code into another project.
      if (
        !update.before &&
        after.cloud === 'gce' &&
        entryName(entry) === entryName(after) &&
        entry.clusterName === after.clusterName
      ) {
        return warning(
          'project-changed',
          `${entryName(after)} is locked in ${environmentLabel(entry)} and new in ${environmentLabel(after)}; ` +
            'if both use one Terraform state, the next apply replaces the network, so give each project a state of its own',
        );
      }
      return [];
    });
  }

  public release(entry: LockEntry, what: string): string {
    return releaseCommand(this.file, entry, this.entries, what);
  }

  /** Another construct of the same cluster that had the utility subnets, and loses them in this synth. */
  private formerUtilityOwner(newOwner: LockEntry): LockEntry | undefined {
    return this.entries.find((entry) => {
      if (
        entry.clusterName !== newOwner.clusterName ||
        !areNeighbours(entry, newOwner) ||
        utilityOf(entry).length === 0
      )
        return false;
      const update = this.updates.find(({ before }) => before === entry);
      return update ? utilityOf(update.after()).length === 0 : entry.stack === newOwner.stack;
    });
  }

  private entriesWithoutConstruct(): LockEntry[] {
    return this.entries.filter((entry) => !this.updates.some(({ before }) => before === entry));
  }

  /** Reads the file again, to keep what another app has written since. */
  private write(path: string): void {
    const ours = this.updates.map((update) => update.after());
    const replaced = new Set([...ours, ...this.updates.flatMap(({ before }) => before ?? [])].map(entryKey));
    updateLock(path, (entries) => [...entries.filter((entry) => !replaced.has(entryKey(entry))), ...ours]);
  }
}
