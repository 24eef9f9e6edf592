// The text of cluster-network.context.json. Every later release must read what this one writes.
import { Cidr } from '../../core/cidr';
import { refuse } from '../../core/findings';
import { parseStoredFile } from '../../core/stored-file';
import { type LiveNetwork, type LiveSubnetwork, rangesOf } from './live';

const CACHE_VERSION = 1;

/** By `PROJECT/REGION/NETWORK`. */
export type Cache = Record<string, LiveNetwork>;

export function parseCache(file: string, text: string): Cache {
  const advice = 'Restore it from version control, or delete it and synthesize with credentials';
  const { networks } = parseStoredFile(`look-up cache ${file}`, text, CACHE_VERSION, advice);
  const corrupt = (why: string): never => refuse('corrupt-file', `look-up cache ${file} is corrupt: ${why}. ${advice}`);
  if (typeof networks !== 'object' || networks === null || Array.isArray(networks))
    return corrupt('it has no networks');
  for (const [key, network] of Object.entries(networks as Cache)) {
    const whole =
      key.endsWith(`/${network?.name}`) &&
      ['custom', 'auto', 'legacy', 'absent'].includes(network.mode) &&
      Array.isArray(network.peerings) &&
      Array.isArray(network.subnets) &&
      network.subnets.every(isWhole);
    if (!whole) corrupt(`the answer for ${key} is not whole`);
  }
  return networks as Cache;
}

export function formatCache(cache: Cache): string {
  const networks = Object.fromEntries(Object.entries(cache).sort(([a], [b]) => (a < b ? -1 : 1)));
  return `${JSON.stringify({ version: CACHE_VERSION, networks }, undefined, 2)}\n`;
}

export function isWhole(subnet: LiveSubnetwork): boolean {
  return (
    [subnet?.name, subnet?.region, subnet?.network, subnet?.purpose].every((field) => typeof field === 'string') &&
    Array.isArray(subnet.secondaryRanges) &&
    rangesOf(subnet).every((range) => Cidr.tryParse(range?.cidr))
  );
}
