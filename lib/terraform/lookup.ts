// Look-ups at synth, on either cloud, and the cache that spares later synths from needing credentials.
import { refuse } from '../core/findings';
import { checkChoice } from '../core/input';
import { appState } from '../synth/app-state';
import { exclusively, readText, writeAtomically } from '../synth/files';
import type { Scope } from '../synth/scope';
import { type Cache, formatCache, parseCache } from './cache';

export const DEFAULT_CACHE = 'cluster-network.context.json';

export interface LookupOptions {
  /**
   * `cached` asks the cloud only for what the cache lacks, `refresh` asks again, and `forbid` never asks.
   * The environment variable CLUSTER_NETWORK_LOOKUPS overrides it.
   * @default 'cached'
   */
  readonly lookups?: 'cached' | 'refresh' | 'forbid';
  /**
   * The cache, to be committed.
   * @default 'cluster-network.context.json'
   * @format file-path
   */
  readonly contextFile?: string;
  /**
   * The seconds that a look-up may take, retries included.
   * @default 60
   * @minimum 1 @maximum 3600
   */
  readonly lookupTimeout?: number;
}

export interface Question<Section extends keyof Cache> {
  /** Where the cache has its answers. */
  readonly section: Section;
  /** What is looked for, for a message. */
  readonly subject: string;
  /** The key of the answer, if it is among these. */
  keyIn(answers: Cache[Section]): string | undefined;
  /** Asks the cloud, and returns the key with the answer. */
  ask(seconds: number): readonly [string, Cache[Section][string]];
}

/** The answers that this synth has fetched. Each is fetched once, so that all constructs see the same network. */
const refreshed = appState('refreshed-lookups', () => new Set<string>());

export function lookUp<Section extends keyof Cache>(
  scope: Scope,
  { lookups = 'cached', contextFile: file = DEFAULT_CACHE, lookupTimeout = 60 }: LookupOptions,
  { section, subject, keyIn, ask }: Question<Section>,
): Cache[Section][string] {
  const override = process.env.CLUSTER_NETWORK_LOOKUPS || undefined;
  const mode = override ? checkChoice(['CLUSTER_NETWORK_LOOKUPS'], override, ['cached', 'refresh', 'forbid']) : lookups;
  const readCache = (): Cache => {
    const text = readText(file);
    return text === undefined ? { networks: {}, vpcs: {} } : parseCache(file, text);
  };

  const answers = readCache()[section];
  const found = keyIn(answers);
  if (found && (mode !== 'refresh' || refreshed(scope).has(`${file} ${found}`)))
    return answers[found] as Cache[Section][string];
  if (mode === 'forbid') {
    refuse(
      'lookup-forbidden',
      `look-ups are forbidden, and ${file} has no answer for ${subject}`,
      'synthesize once with credentials and CLUSTER_NETWORK_LOOKUPS=cached, and commit the file',
    );
  }
  const [key, answer] = ask(lookupTimeout);
  exclusively(file, () => {
    const cache = readCache();
    writeAtomically(file, formatCache({ ...cache, [section]: { ...cache[section], [key]: answer } }));
  });
  refreshed(scope).add(`${file} ${key}`);
  return answer;
}
