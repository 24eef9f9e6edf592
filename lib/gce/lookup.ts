import type { Construct } from 'constructs';
import { refuse } from '../core/findings';
import { checkChoice, checkInteger, checkText } from '../core/input';
import { formatCache, parseCache } from '../model/gce/cache';
import type { LiveNetwork } from '../model/gce/live';
import { NAME, PROJECT } from '../model/gce/names';
import type { Settings } from '../model/gce/settings';
import { appState } from '../synth/app-state';
import { exclusively, readText, writeAtomically } from '../synth/files';
import { ComputeApi } from './compute-api';
import { identityIn } from './identity';

export interface LookupOptions {
  /**
   * `cached` asks Google only for what the cache lacks, `refresh` asks again, and `forbid` never asks.
   * The environment variable CLUSTER_NETWORK_LOOKUPS overrides it.
   * @default 'cached'
   */
  readonly lookups?: 'cached' | 'refresh' | 'forbid';
  /**
   * The cache, to be committed.
   * @default 'cluster-network.context.json'
   */
  readonly contextFile?: string;
  /**
   * The seconds that a look-up may take, retries included.
   * @default 60
   */
  readonly lookupTimeout?: number;
}

/** The answers that this synth has fetched. Each is fetched once, so that all constructs see the same network. */
const refreshed = appState('refreshed-lookups', () => new Set<string>());

export function lookUpNetwork(
  scope: Construct,
  { hostProject, region }: Settings,
  name: string,
  options: LookupOptions,
): LiveNetwork {
  const { contextFile: file = 'cluster-network.context.json', lookupTimeout = 60 } = options;
  const override = process.env.CLUSTER_NETWORK_LOOKUPS || undefined;
  const mode = checkChoice(override ? 'CLUSTER_NETWORK_LOOKUPS' : 'lookups', override ?? options.lookups ?? 'cached', [
    'cached',
    'refresh',
    'forbid',
  ]);
  const key = `${checkText('the project to look in', hostProject, PROJECT)}/${region}/${checkText('network', name, NAME)}`;
  const readCache = (): Record<string, LiveNetwork> => {
    const text = readText(file);
    return text === undefined ? {} : parseCache(file, text);
  };

  const cached = readCache()[key];
  if (cached && (mode !== 'refresh' || refreshed(scope).has(`${file} ${key}`))) return cached;
  if (mode === 'forbid') {
    refuse(
      'lookup-forbidden',
      `look-ups are forbidden, and ${file} has no answer for ${key}; synthesize once with credentials and ` +
        'CLUSTER_NETWORK_LOOKUPS=cached, and commit the file',
    );
  }
  const seconds = checkInteger('lookupTimeout', lookupTimeout, 1, 3600);
  const live = new ComputeApi(hostProject, seconds, identityIn(scope)).readNetwork(name, region);
  exclusively(file, () => writeAtomically(file, formatCache({ ...readCache(), [key]: live })));
  refreshed(scope).add(`${file} ${key}`);
  return live;
}
