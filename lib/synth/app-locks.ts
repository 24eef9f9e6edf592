// The lock files of one app. Once the app has synthesized, they either stop it or are written, all together.
import { StoppedSynth, worded } from '../core/findings';
import { acceptCommand } from '../lock/pending';
import { afterSynth } from './after-synth';
import { appState } from './app-state';
import { readOutput } from './emitted-networks';
import { targetOf } from './files';
import { type Framework, withId } from './framework';
import { LockSession, type Stop } from './lock-session';
import type { Scope } from './scope';

interface AppLocks {
  /** By the real path of each file. */
  readonly sessions: Map<string, LockSession>;
  /** Whether `app.synth()` is running, and writes something that can be deployed. */
  isForDeploy?: () => boolean;
}

const locksOf = appState('locks', (): AppLocks => ({ sessions: new Map() }));

export function openLock(framework: Framework, scope: Scope, file: string): LockSession {
  const [locks, app, path] = [locksOf(scope), scope.node.root, targetOf(file)];
  locks.isForDeploy ??= watch(framework, app, locks.sessions);
  if (!locks.sessions.has(path)) locks.sessions.set(path, new LockSession(framework, app, file, locks.isForDeploy));
  return locks.sessions.get(path)!;
}

function watch(framework: Framework, app: Scope, sessions: ReadonlyMap<string, LockSession>): () => boolean {
  if (!framework.hasOutputFolder(app)) return () => false;
  // The output is written before it can be judged, and a stage or an earlier stack even before a validation fails.
  return afterSynth(
    app,
    (result) => finish(framework, app, [...sessions.values()], result),
    () => framework.discardOutput(app),
  );
}

function finish(framework: Framework, app: Scope, sessions: readonly LockSession[], result: unknown): void {
  const { isPending = false, failures = [] } = framework.lookupsOf?.(app, result) ?? {};
  // This output has placeholders. The CLI answers the look-ups and runs the app again, which a stop would prevent.
  if (isPending) return;

  // An error in one stack does not keep another from being deployed, so the app is judged even if it has errors.
  const reading = readOutput(app, framework.writtenOutput(app, result), () => framework.earlierOutput?.());
  const verdicts = sessions.map((session) => session.judge(reading));
  const stops = verdicts.flatMap((verdict) => verdict.stops);
  if (stops.length > 0) {
    verdicts.forEach((verdict) => verdict.recordStops());
    const placeholders = failures.map((why) => `A look-up has failed, so this may be about placeholders: ${why}`);
    const findings = stops.flatMap(({ file, edit }) =>
      edit.losses.map(({ id, message }) =>
        worded({
          id,
          severity: 'error',
          fault: message,
          fix: `Undo the edit, or accept it: ${acceptCommand(file, edit)}`,
        }),
      ),
    );
    throw new StoppedSynth(findings[0].id, [...stops.map(describe), ...new Set(placeholders)].join('\n\n'), findings);
  }
  verdicts.forEach((verdict) => verdict.checkFrozen());
  if (framework.isDeployable(app, result)) framework.saveLocks(() => verdicts.flatMap((verdict) => verdict.write()));
}

function describe({ file, edit, frozen }: Stop): string {
  const where = frozen
    ? ' This run does not write the lock, so first synthesize on your machine, and afterwards commit the lock.'
    : '';
  return [
    `${edit.network} has an edit that nobody has accepted, so there is nothing to deploy:`,
    ...edit.losses.map((loss) => `  - ${withId(loss).replaceAll('\n', '\n    ')}`),
    'If this only takes back an edit that was never deployed, restore the lock from version control.',
    `Undo the edit, or accept exactly this.${where}`,
    `  ${acceptCommand(file, edit)}`,
  ].join('\n');
}
