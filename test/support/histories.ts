// Plays a seeded history of pull requests by the routine of docs/comparing-locks.md, and deploys main after each merge.
import fc from 'fast-check';
import { cli } from './cli';
import { LOCK, Repository, runAccepts, type Synth } from './repository';
import { STOP } from './stops';

/** What a deploy would do, by the word of a tool that is not ours. */
export interface Effects {
  /** For each resource that is lost, words that an acceptance of that must have. */
  readonly losses: readonly { readonly what: string; readonly words: RegExp }[];
  /** Whether it loses, reroutes or opens anything. */
  readonly matters: boolean;
}

export interface World {
  readonly synth: Synth;
  readonly start: object;
  /** The values that an edit can give each prop. */
  readonly choices: Readonly<Record<string, readonly unknown[]>>;
  plan(output): Effects | Promise<Effects>;
  /** Deploys what was last planned, and throws if that fails. */
  deploy(output): unknown;
}

interface PullRequest {
  readonly branch: string;
  /** All that `lock accept` has printed for it. */
  accepted: string;
  /** The pull request that it reverts. */
  readonly reverts?: PullRequest;
  mergeCommit?: string;
}

export const newCounts = () => ({ deploys: 0, losses: 0, reverts: 0, conflicts: 0, synthStops: 0, diffStops: 0 });

const MOVES = ['open', 'open', 'edit', 'revert', 'merge', 'merge', 'merge'] as const;

class History {
  readonly log: string[] = [];
  readonly needless: string[] = [];
  private readonly repo: Repository;
  private readonly numbers: number[];
  private readonly open: PullRequest[] = [];
  private readonly merged: PullRequest[] = [];
  private deployedLock = '';

  constructor(
    private readonly world: World,
    seed: number,
    private readonly counts: ReturnType<typeof newCounts>,
  ) {
    this.repo = new Repository(world.synth);
    this.numbers = fc.sample(fc.noBias(fc.nat()), { seed, numRuns: 5000 });
  }

  async play(deploys: number) {
    this.repo.write(this.world.start);
    this.repo.edit();
    await this.deploy('');
    while (this.merged.length < deploys) {
      const move = this.pick(MOVES);
      if (move === 'open' && this.open.length < 3) await this.edit(this.start());
      if (move === 'revert' && this.open.length < 3 && this.merged.length > 0) await this.revert();
      if (move === 'edit' && this.open.length > 0) await this.edit(this.pick(this.open));
      if (move === 'merge' && this.open.length > 0) await this.merge(this.pick(this.open));
    }
  }

  private pick<T>(some: readonly T[]): T {
    if (this.numbers.length === 0) throw new Error('too few pull requests get through');
    return some[this.numbers.pop()! % some.length];
  }

  private start(reverts?: PullRequest): PullRequest {
    // The revert of a revert is the first pull request again, with its acceptances. The guide states that limit.
    const request = { branch: `pr-${this.log.length}`, accepted: reverts?.reverts?.accepted ?? '', reverts };
    this.log.push(`${request.branch} ${reverts ? `reverts ${reverts.branch}` : 'starts'}`);
    this.repo.branch(request.branch);
    this.open.push(request);
    return request;
  }

  private close(request: PullRequest, why: string) {
    this.log.push(`${request.branch} ${why}`);
    this.open.splice(this.open.indexOf(request), 1);
    this.repo.git('reset', '--hard');
  }

  private async edit(request: PullRequest) {
    this.repo.git('checkout', request.branch);
    const [name, values] = this.pick(Object.entries(this.world.choices));
    const now = JSON.stringify(this.repo.networks().a[name]);
    const value = this.pick(values.filter((each) => JSON.stringify(each) !== now));
    this.log.push(`${request.branch} sets ${name} to ${JSON.stringify(value)}`);
    this.repo.write({ [name]: value });
    if (!(await this.synthesize(request))) this.repo.git('reset', '--hard');
    this.repo.commit();
  }

  /** Synthesizes on the author's machine, and accepts a stop. False if the code is refused. */
  private async synthesize(request: PullRequest): Promise<boolean> {
    // Any other lock has edits that are not deployed, so the cloud cannot tell whether a stop from there is needed.
    const isFromDeployed = this.repo.lockText() === this.deployedLock;
    try {
      this.repo.synth();
    } catch (error: any) {
      this.log.push(error.message);
      if (!error.message.includes(STOP)) {
        // A crash is no refusal.
        if (!error.findings && !/\[(?!internal)[a-z:-]+\]/.test(error.message)) throw error;
        return false;
      }
      request.accepted += runAccepts(error.message);
      const { output } = this.repo.synth();
      if (isFromDeployed) await this.countStop('synthStops', output, error.message);
    }
    return true;
  }

  private async countStop(kind: 'synthStops' | 'diffStops', output, message: string) {
    this.counts[kind]++;
    if (!(await this.world.plan(output)).matters) this.needless.push(message);
  }

  private async revert() {
    const reverted = this.pick(this.merged.slice(-2));
    const request = this.start(reverted);
    this.counts.reverts++;
    await this.combine(request, 'revert', '--mainline=1', reverted.mergeCommit!);
  }

  /** Runs a merge or a revert. After a conflict in the lock, the author takes that of main. False if the pull request is given up. */
  private async combine(request: PullRequest, ...command: string[]): Promise<boolean> {
    const { repo } = this;
    repo.tryGit(...command, '--no-commit');
    const conflicts = repo.git('diff', '--name-only', '--diff-filter=U').split('\n').filter(Boolean);
    if (conflicts.length > 0) {
      this.counts.conflicts++;
      if (conflicts.some((file) => file !== LOCK) || !(await this.startFromMain(request))) {
        this.close(request, 'is given up for a conflict');
        return false;
      }
    }
    repo.commit();
    return true;
  }

  private startFromMain(request: PullRequest) {
    this.log.push(`${request.branch} takes the lock of main`);
    this.repo.git('checkout', 'main', '--', LOCK);
    request.accepted = '';
    return this.synthesize(request);
  }

  private async merge(request: PullRequest) {
    const { repo } = this;
    repo.git('checkout', request.branch);
    if (!(await this.combine(request, 'merge', 'main'))) return;
    if (!(await this.passChecks(request))) return this.close(request, 'is given up');
    repo.commit();
    repo.git('checkout', 'main');
    repo.git('merge', '--no-ff', '--no-commit', request.branch);
    request.mergeCommit = repo.commit();
    this.merged.push(request);
    this.close(request, 'is merged');
    await this.deploy(request.accepted);
  }

  /** Runs the two checks of CI. If one fails, the author does what it says, and both must then pass. */
  private async passChecks(request: PullRequest): Promise<boolean> {
    const { repo } = this;
    let output;
    try {
      ({ output } = repo.synthInCi());
    } catch (error: any) {
      this.log.push(`CI: ${error.message}`);
      if (!(await this.synthesize(request))) return false;
      ({ output } = repo.synthInCi());
    }
    const { status, out } = repo.diff();
    if (status === 0) return true;

    this.log.push(`CI: ${out}`);
    await this.countStop('diffStops', output, out);
    if (out.includes('lock accept') && this.pick([true, false])) request.accepted += runAccepts(out);
    else if (!(await this.startFromMain(request))) return false;
    repo.synthInCi();
    expect(repo.diff()).toMatchObject({ status: 0 });
    return true;
  }

  private async deploy(accepted: string) {
    const { output } = this.repo.synthInCi();
    const { losses } = await this.world.plan(output);
    expect(losses.filter(({ words }) => !words.test(accepted))).toEqual([]);
    await this.world.deploy(output);
    this.counts.deploys++;
    this.counts.losses += losses.length;
    this.deployedLock = this.repo.lockText();
    // Now and then, someone frees the ranges that deploys have given up.
    if (this.deployedLock.match(/"retired": \[\n/) && this.open.length < 3 && this.pick([true, false])) {
      this.start();
      expect(cli('lock release --retired', [this.repo.lock]).status).toBe(0);
      this.repo.commit();
    }
  }
}

/** Plays until `deploys` pull requests are deployed, and adds to `counts`. Returns each stop that had no consequence. */
export async function playHistory(world: World, seed: number, deploys: number, counts): Promise<string[]> {
  const history = new History(world, seed, counts);
  try {
    await history.play(deploys);
  } catch (error: any) {
    throw new Error(`${history.log.join('\n')}\n\n${error.stack}`);
  }
  return history.needless;
}

/** HISTORY_SEED, HISTORY_RUNS and HISTORY_DEPLOYS widen the search. */
export function searchOf(runs: number, deploys: number) {
  const { HISTORY_SEED = 1, HISTORY_RUNS = runs, HISTORY_DEPLOYS = deploys } = process.env;
  const seeds = Array.from({ length: Number(HISTORY_RUNS) }, (_, index) => Number(HISTORY_SEED) + index);
  return { seeds, deploys: Number(HISTORY_DEPLOYS) };
}

/** A search that never met one of these has proved nothing about it. */
export function expectVariety(counts: ReturnType<typeof newCounts>) {
  if (process.env.HISTORY_RUNS) console.log(counts);
  expect(Object.keys(counts).filter((name) => counts[name] === 0)).toEqual([]);
}
