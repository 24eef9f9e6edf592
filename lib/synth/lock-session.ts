import { resolve } from 'node:path';
import type { IConstruct } from 'constructs';
import { type Finding, warning } from '../core/findings';
import type { Subnet } from '../layout/types';
import {
  areNeighbours,
  entryName,
  environmentOf,
  isInSharedVpc,
  mayHaveMoved,
  releaseCommand,
  sameEnvironment,
  whatToRelease,
  wouldReplace,
} from '../lock/entries';
import { entryKey, formatLock, type LockEntry } from '../lock/format';
import { readLock, updateLock } from './files';
import { type Framework, perApp } from './framework';

/** A construct's entry as the file has it, and as it should be once the app is complete. */
export interface Claim {
  readonly before?: LockEntry;
  readonly after: () => LockEntry;
}

const namesOf = (subnets: readonly Subnet[]): string[] => subnets.map(({ name }) => name);
const utilityOf = (entry?: LockEntry): Subnet[] => entry?.subnets.filter(({ type }) => type === 'utility') ?? [];

const sessions = perApp(() => new Map<string, LockSession>());

/** One lock file, for the length of one app's synth. */
export class LockSession {
  public static of(framework: Framework, scope: IConstruct, file: string): LockSession {
    const open = sessions(scope);
    if (!open.has(resolve(file))) open.set(resolve(file), new LockSession(framework, scope.node.root, file));
    return open.get(resolve(file))!;
  }

  public readonly entries: readonly LockEntry[];
  public readonly claims: Claim[] = [];

  private constructor(
    private readonly framework: Framework,
    private readonly root: IConstruct,
    public readonly file: string,
  ) {
    this.entries = readLock(file);

    // Neither framework has a hook that runs only once every stack has passed validation.
    const app = root as IConstruct & { synth(...options: unknown[]): unknown };
    const { synth } = app;
    const path = resolve(file);
    app.synth = (...options) => {
      const result = synth.apply(app, options);
      if (framework.accepted(root, result)) this.write(path);
      return result;
    };
  }

  /** Why the synth must stop. Call it once the app is complete, when an unclaimed entry really is one. */
  public errors(claim: Claim, frozen: boolean): string[] {
    const after = claim.after();
    const moved = claim.before
      ? undefined
      : this.unclaimed().find(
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
    const donor = utilityOf(claim.before).length === 0 && utilityOf(after).length > 0 && this.formerUtilityOwner(after);
    if (donor) {
      const why = `the utility subnets pass from ${entryName(donor)} to ${entryName(after)}`;
      return [wouldReplace(utilityOf(donor), why, this.release(donor, whatToRelease(namesOf(utilityOf(donor)))))];
    }
    if (!frozen || (claim.before && formatLock([claim.before]) === formatLock([after]))) return [];
    const state = claim.before ? 'is out of date for' : 'is missing, or has no entry for';
    return [
      `lock file ${this.file} ${state} ${entryName(after)}, and is not written under CI=true or frozenLock; ` +
        'synthesize on your machine and commit the file, or set frozenLock: false',
    ];
  }

  public warnings(claim: Claim): Finding[] {
    const after = claim.after();
    return this.unclaimed().flatMap((entry) => {
      if (entry.stack === after.stack && sameEnvironment(entry, after)) {
        return warning(
          'network-removed',
          `${entryName(entry)} is in lock file ${this.file} but not in the stack, so the next deploy ` +
            `deletes its subnets. Once it has, run: ${this.release(entry, '--all')}`,
        );
      }
      // Unlike a CloudFormation stack, a Terraform state can follow its code into another project.
      if (
        !claim.before &&
        after.cloud === 'gce' &&
        entryName(entry) === entryName(after) &&
        entry.clusterName === after.clusterName
      ) {
        return warning(
          'project-changed',
          `${entryName(after)} is locked in ${environmentOf(entry)} and new in ${environmentOf(after)}; ` +
            'if both use one Terraform state, the next apply replaces the network, so give each project a state of its own',
        );
      }
      return [];
    });
  }

  public release(entry: LockEntry, what: string): string {
    return releaseCommand(this.file, entry, this.entries, what);
  }

  /** Another construct of the cluster, which loses its utility subnets in this synth. */
  private formerUtilityOwner(heir: LockEntry): LockEntry | undefined {
    return this.entries.find((entry) => {
      if (entry.clusterName !== heir.clusterName || !areNeighbours(entry, heir) || utilityOf(entry).length === 0)
        return false;
      const claim = this.claims.find(({ before }) => before === entry);
      return claim ? utilityOf(claim.after()).length === 0 : entry.stack === heir.stack;
    });
  }

  private unclaimed(): LockEntry[] {
    return this.entries.filter((entry) => !this.claims.some(({ before }) => before === entry));
  }

  /** Reads the file again, to keep what another app has written since. */
  private write(path: string): void {
    const ours = this.claims.map((claim) => claim.after());
    const replaced = new Set([...ours, ...this.claims.flatMap(({ before }) => before ?? [])].map(entryKey));
    updateLock(path, (entries) => [...entries.filter((entry) => !replaced.has(entryKey(entry))), ...ours]);
  }
}
