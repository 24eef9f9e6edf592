// The text of cluster-network.context.json. Every later release must read what this one writes.
import { byKey } from '../core/collections';
import { refuse } from '../core/findings';
import { isRecord } from '../core/source';
import { parseStoredFile } from '../core/stored-file';
import { isWholeVpc, type VpcAnswer } from '../model/aws/vpc-answer';
import { isWholeNetwork, type LiveNetwork } from '../model/gce/live';

const CACHE_VERSION = 1;

export interface Cache {
  /** On GCE, by `PROJECT/REGION/NETWORK`. */
  readonly networks: Readonly<Record<string, LiveNetwork>>;
  /** On AWS, by ID. The file leaves it out if there are none. */
  readonly vpcs: Readonly<Record<string, VpcAnswer>>;
}

export function parseCache(file: string, text: string): Cache {
  const advice = 'Restore it from version control, or delete it and synthesize with credentials';
  const { networks, vpcs = {} } = parseStoredFile(`look-up cache ${file}`, text, CACHE_VERSION, advice);
  const corrupt = (why: string): never => refuse('corrupt-file', `look-up cache ${file} is corrupt: ${why}`, advice);
  if (!isRecord(networks) || !isRecord(vpcs)) return corrupt('it has no networks');
  const cache = { networks, vpcs } as Cache;
  const [broken] =
    Object.entries(cache.networks).find(
      ([key, network]) => !key.endsWith(`/${network?.name}`) || !isWholeNetwork(network),
    ) ??
    Object.entries(cache.vpcs).find(([key, vpc]) => key !== vpc?.id || !isWholeVpc(vpc)) ??
    [];
  return broken === undefined ? cache : corrupt(`the answer for ${broken} is not whole`);
}

export function formatCache({ networks, vpcs }: Cache): string {
  const content = {
    version: CACHE_VERSION,
    networks: byKey(networks),
    ...(Object.keys(vpcs).length > 0 && { vpcs: byKey(vpcs) }),
  };
  return `${JSON.stringify(content, undefined, 2)}\n`;
}
