// The flags of `plan`, as the planner's props.
import { definedOnly } from '../core/collections';
import { type Finding, worded } from '../core/findings';
import { quote } from '../core/input';
import type { NetworkLayoutProps, Tier } from '../layout/types';
import { FLAG, LIST, type parse, TEXT, usageError } from './command';

export const PLAN_FLAGS = {
  cloud: TEXT,
  cidr: TEXT,
  'secondary-cidr': LIST,
  zones: LIST,
  'node-zones': LIST,
  'max-zones': TEXT,
  region: TEXT,
  tier: LIST,
  reserved: LIST,
  nodes: TEXT,
  'pods-per-node': TEXT,
  'instance-type': TEXT,
  'pod-networking': TEXT,
  ipv6: FLAG,
  file: { ...LIST, short: 'f' },
  lock: TEXT,
  network: TEXT,
  env: TEXT,
  waive: LIST,
  json: FLAG,
  svg: TEXT,
} as const;

export type PlanFlags = ReturnType<typeof parse<typeof PLAN_FLAGS>>['values'];

/** Only what the flags state. The planner checks the values. */
export function parseProps(flags: PlanFlags): Partial<NetworkLayoutProps> {
  const entries = (values?: string[]): string[] | undefined =>
    values
      ?.flatMap((value) => value.split(','))
      .map((entry) => entry.trim())
      .filter(Boolean);
  const number = (name: 'max-zones' | 'nodes' | 'pods-per-node'): number | undefined => {
    const value = flags[name];
    if (value === undefined) return undefined;
    return /^\d+$/.test(value) ? Number(value) : usageError(`--${name} ${quote(value)} must be a whole number`);
  };
  if (flags.cloud !== undefined && flags.cloud !== 'aws' && flags.cloud !== 'gce')
    usageError(`--cloud ${quote(flags.cloud)} must be aws or gce`);
  return definedOnly({
    cloud: flags.cloud,
    cidr: flags.cidr,
    secondaryCidrs: entries(flags['secondary-cidr']),
    zones: entries(flags.zones),
    nodeZones: entries(flags['node-zones']),
    maxZones: number('max-zones'),
    region: flags.region,
    tiers: entries(flags.tier)?.map(parseTier),
    reserved: entries(flags.reserved),
    podNetworking: flags['pod-networking'] as NetworkLayoutProps['podNetworking'],
    capacity: { nodes: number('nodes'), podsPerNode: number('pods-per-node'), instanceType: flags['instance-type'] },
    ipv6: flags.ipv6,
  });
}

/** Names the flag that gave the value at fault. */
export function asFlag(finding: Finding, { tiers }: Partial<NetworkLayoutProps>): Finding {
  if (finding.file || !finding.path) return finding;
  // The fault quotes the value, so its place in a list says nothing more.
  const [prop, ...members] = finding.path.filter((key) => typeof key === 'string' && key !== 'capacity').map(String);
  const name = prop?.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
  const flag = Object.keys(PLAN_FLAGS).find((each) => name === each || name === `${each}s`);
  const tier = prop === 'tiers' && tiers?.[Number(finding.path[1])]?.name;
  return flag ? worded(finding, [`--${flag}`, ...(tier ? [`${tier}:`] : []), ...members].join(' ')) : finding;
}

function parseTier(value: string): Tier {
  const [, name, type = name, prefix, hosts, weight, within] =
    /^([^:@]+)(?::([a-z]+))?(?::(?:\/(\d+)|(\d+)|(\d+(?:\.\d+)?)x))?(?:@(.+))?$/.exec(value) ??
    usageError(
      `--tier ${quote(value)} must be NAME[:TYPE][:SIZE][@CIDR], such as private:/20, data:isolated:500 or web:public:2x`,
    );
  const [prefixLength, minHosts, share] = [prefix, hosts, weight].map((digits) =>
    digits ? Number(digits) : undefined,
  );
  return { name, type: type as Tier['type'], prefixLength, minHosts, weight: share, within };
}
