// A real git repository with a network in it, and what its authors and its CI do there.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cli, saved } from './cli';
import { scratch, withEnv } from './scratch';
import { accepting } from './stops';

export const LOCK = 'network.lock.json';

/** No setting of the machine's reaches git. */
export const GIT_ENV = {
  GIT_CONFIG_GLOBAL: '/dev/null',
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_AUTHOR_NAME: 'Author',
  GIT_AUTHOR_EMAIL: 'author@example.com',
  GIT_COMMITTER_NAME: 'Author',
  GIT_COMMITTER_EMAIL: 'author@example.com',
};

/** Synthesizes the networks, which are props by name, with the lock in `folder`. */
export type Synth = (networks: Record<string, any>, folder: string) => any;

export class Repository {
  readonly folder = scratch();
  readonly lock = join(this.folder, LOCK);

  constructor(private readonly synthesize: Synth) {
    mkdirSync(join(this.folder, 'code'));
    this.git('init', '--initial-branch=main');
  }

  tryGit(...args: string[]) {
    const env = { PATH: process.env.PATH, ...GIT_ENV };
    return spawnSync('git', args, { cwd: this.folder, env, encoding: 'utf8' });
  }

  git(...args: string[]): string {
    const { status, stdout, stderr } = this.tryGit(...args);
    if (status !== 0) throw new Error(`git ${args.join(' ')}: ${stdout}${stderr}`);
    return stdout;
  }

  /** Each prop has a file, so that git merges edits of different props. `undefined` takes a prop out. */
  write(props: object, network = 'a') {
    for (const [name, value] of Object.entries(props)) {
      const file = join(this.folder, 'code', `${network}.${name}`);
      if (value === undefined) rmSync(file, { force: true });
      else writeFileSync(file, `${JSON.stringify(value)}\n`);
    }
  }

  networks(): Record<string, any> {
    const networks = {};
    for (const file of readdirSync(join(this.folder, 'code'))) {
      const [network, name] = file.split('.');
      (networks[network] ??= {})[name] = JSON.parse(readFileSync(join(this.folder, 'code', file), 'utf8'));
    }
    return networks;
  }

  synth = () => this.synthesize(this.networks(), this.folder);
  synthInCi = () => withEnv({ CI: 'true' }, this.synth);
  lockText = () => (existsSync(this.lock) ? readFileSync(this.lock, 'utf8') : '');

  commit(): string {
    this.git('add', '--all');
    this.git('commit', '--allow-empty', '--message=Edit');
    return this.git('rev-parse', 'HEAD').trim();
  }

  /** Edits the code, accepts what that stops for, and commits. */
  edit(props: object = {}, network = 'a') {
    this.write(props, network);
    const { stop } = accepting(this.synth);
    return { stop, commit: this.commit() };
  }

  branch(name: string, start = 'main') {
    this.git('checkout', '-B', name, start);
  }

  /** Makes main what is checked out, and goes on from there in a new branch. */
  land() {
    this.branch('main', 'HEAD');
    this.branch('work');
  }

  oldLock = () => saved(this.git('show', `main:${LOCK}`), 'old.lock.json');
  diff = (...flags: string[]) => cli('lock diff', [this.oldLock(), this.lock], ...flags);
}

/** Runs each `lock accept` command of a message, word for word, and returns what they print. */
export function runAccepts(message: string): string {
  const lines = [...message.matchAll(/^ +npx cluster-network (lock accept .*)$/gm)].map(([, line]) => line);
  expect(lines).not.toEqual([]);
  const results = lines.map((line) => cli(line));
  expect(results.map(({ status, err }) => ({ status, err }))).toEqual(lines.map(() => ({ status: 0, err: '' })));
  return results.map(({ out }) => out).join('\n');
}
