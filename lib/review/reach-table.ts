// What each subnet reaches, in a few words, for the subnets where a deploy changes that.
import { memoized } from '../core/collections';
import type { Judgement } from '../judge';
import { DNS_NAME_OF } from '../reach/aws-endpoints';
import { internetAmong, isEverywhere, samplesOf } from '../reach/destination';
import { PEERED_NETWORK } from '../reach/gce';
import { Ports } from '../reach/ports';
import { ANY_SERVICE, isOpen, type NetworkPath, type SubnetReach } from '../reach/reach';

export const HEADINGS = ['Subnet', 'Public', 'Internet', 'Other networks', 'Endpoints'];

const UNKNOWN = 'unknown';

/** A cell that changes has both values. Those of the subnets that stay come first. */
export function reachRows({ before, after }: Judgement['reach']): string[][] {
  const [old, next] = [before, after].map(({ subnets }) => new Map(subnets.map((each) => [each.key, each])));
  const [oldCells, newCells] = [describer(), describer()];
  const changed = [...next].flatMap(([key, subnet]) => {
    const [from, to] = old.has(key) ? [oldCells(old.get(key)!), newCells(subnet)] : [[], []];
    const cells = to.map((cell, index) => (cell === from[index] ? cell : `${from[index]} → ${cell}`));
    return cells.some((cell, index) => cell !== to[index]) ? [[labelOf(subnet), ...cells]] : [];
  });
  const only = (some: typeof old, others: typeof old, label: string): string[][] =>
    [...some]
      .filter(([key]) => !others.has(key))
      .map(([, each]) => [`${labelOf(each)} (${label})`, ...(some === old ? oldCells : newCells)(each)]);
  return [...changed, ...only(old, next, 'deleted'), ...only(next, old, 'new')];
}

/** A construct's path tells two stages apart, which a logical ID does not. */
function labelOf({ name, subnet }: SubnetReach): string {
  return subnet.at.construct ?? name;
}

function describer(): (subnet: SubnetReach) => string[] {
  const byProfile = memoized<string, { internet: string; networks: string[] }>();
  return ({ profile, isPublic, destinations, services, path }) => {
    const { internet, networks } = byProfile(profile, () => ({
      internet: internetCell(path(internetAmong(destinations))),
      networks: samplesOf(destinations)
        .filter((to) => !isEverywhere(to))
        .map((to) => [to.name, path(to)] as const)
        .filter(([, { end, exit }]) => end === 'unknown' || exit?.kind === 'gateway')
        .flatMap(entryOf)
        .sort(),
    }));
    const named = [...services].filter(([name]) => name !== ANY_SERVICE && !name.startsWith(DNS_NAME_OF));
    const [peers, endpoints] = [true, false].map((wanted) =>
      named
        .filter(([name]) => name.startsWith(PEERED_NETWORK) === wanted)
        .flatMap(entryOf)
        .sort(),
    );
    const lists = [[...networks, ...peers], endpoints].map((entries) => entries.join(', ') || 'none');
    return [isPublic === undefined ? UNKNOWN : isPublic ? 'yes' : 'no', internet, ...lists];
  };
}

function internetCell(path: NetworkPath): string {
  if (path.end === 'unknown') return UNKNOWN;
  if (!isOpen(path)) return 'no';
  const { exit, outbound } = path;
  const how = exit!.kind === 'hosts' ? 'directly' : `${exit!.kind === 'nat' ? 'from' : 'through'} ${exit!.name}`;
  return outbound.size < Ports.ALL.size ? `${how}, on ${outbound}` : how;
}

function entryOf([name, path]: readonly [name: string, path: NetworkPath]): string[] {
  const short = name.replace(PEERED_NETWORK, '').replace(/^the (.*) endpoint$/, '$1');
  return path.end === 'unknown' ? [`${short} (${UNKNOWN})`] : isOpen(path) ? [short] : [];
}
