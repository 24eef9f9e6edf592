// What each subnet reaches, in a few words, for the subnets where a deploy changes that.
import { distinct } from '../core/collections';
import type { Judgement } from '../judge';
import { INTERNET, isEverywhere, samplesOf } from '../reach/destination';
import { Ports } from '../reach/ports';
import { ANY_SERVICE, isOpen, type Path, type SubnetReach } from '../reach/reach';

export const HEADINGS = ['Subnet', 'Public', 'Internet', 'Other networks', 'Endpoints'];

const UNKNOWN = 'unknown';

/** A cell that changes has both values. Those of the subnets that stay come first. */
export function reachRows({ before, after }: Judgement['reach']): string[][] {
  const [old, next] = [before, after].map(({ subnets }) => new Map(subnets.map((each) => [each.key, each])));
  const changed = [...next].flatMap(([key, subnet]) => {
    const [from, to] = old.has(key) ? [cellsOf(old.get(key)!), cellsOf(subnet)] : [[], []];
    const cells = to.map((cell, index) => (cell === from[index] ? cell : `${from[index]} → ${cell}`));
    return cells.some((cell, index) => cell !== to[index]) ? [[subnet.name, ...cells]] : [];
  });
  const only = (some: typeof old, others: typeof old, label: string): string[][] =>
    [...some].filter(([key]) => !others.has(key)).map(([, each]) => [`${each.name} (${label})`, ...cellsOf(each)]);
  return [...changed, ...only(old, next, 'deleted'), ...only(next, old, 'new')];
}

function cellsOf(subnet: SubnetReach): string[] {
  const { isPublic, destinations, services } = subnet;
  const samples = samplesOf(destinations);
  const internet = subnet.path(samples.find(({ key }) => key === INTERNET.key) ?? INTERNET);
  const networks = samples
    .filter((to) => !isEverywhere(to))
    .map((to) => [to.name, subnet.path(to)] as const)
    .filter(([, { end, exit }]) => end === 'unknown' || exit?.kind === 'gateway');
  const named = [...services].filter(([name]) => name !== ANY_SERVICE && !name.includes(' DNS '));
  const isNetwork = ([name]: readonly [string, Path]): boolean => name.startsWith('the peered');
  return [
    isPublic === undefined ? UNKNOWN : isPublic ? 'yes' : 'no',
    internetCell(internet),
    listCell([...networks, ...named.filter(isNetwork)]),
    listCell(named.filter((each) => !isNetwork(each))),
  ];
}

function internetCell(path: Path): string {
  if (path.end === 'unknown') return UNKNOWN;
  if (!isOpen(path)) return 'no';
  const { exit, outbound } = path;
  const how = exit!.kind === 'hosts' ? 'directly' : `${exit!.kind === 'nat' ? 'from' : 'through'} ${exit!.name}`;
  return outbound.size < Ports.ALL.size ? `${how}, on ${outbound}` : how;
}

function listCell(paths: readonly (readonly [name: string, path: Path])[]): string {
  const names = paths.flatMap(([name, path]) => {
    const short = name.replace(/^the (?:peered network )?| endpoint$/g, '');
    return path.end === 'unknown' ? `${short} (${UNKNOWN})` : isOpen(path) ? short : [];
  });
  return distinct(names).sort().join(', ') || 'none';
}
