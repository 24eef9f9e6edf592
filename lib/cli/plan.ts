import { type Finding, placing, refuse } from '../core/findings';
import { quote } from '../core/input';
import { YAML_LIMIT } from '../core/source';
import { checkLayoutProps, NetworkLayout } from '../layout/network-layout';
import { type LayoutData, planLayout } from '../layout/planner';
import { planSmallest } from '../layout/smallest-range';
import { toSpec } from '../layout/spec';
import type { NetworkLayoutProps } from '../layout/types';
import { oneEntry } from '../lock/release';
import { propsOnTopOf, replan } from '../lock/replan';
import { readSource } from '../synth/files';
import type { Planner } from '../synth/manifest-layout';
import { type Command, findingLine, parse, printable, toJson, usageError, parseWaivers } from './command';
import { readLockFile } from './lock-action';
import { asFlag, PLAN_FLAGS, type PlanFlags, parseProps } from './plan-flags';
import { changesText, layoutText } from './plan-text';
import { layoutSvg } from './svg';
import { writeSvg } from './svg-file';

const help = `Show a subnet layout. It reads nothing from a cloud, and never writes a lock.

Usage: cluster-network plan --cloud aws --cidr CIDR --zones A,B,C [OPTIONS]
       cluster-network plan --cloud gce --cidr CIDR --region REGION [OPTIONS]
       cluster-network plan -f MANIFEST [OPTIONS]

  --cloud aws|gce
  --cidr CIDR              The range. With sizes and no --cidr, the smallest that fits
  --secondary-cidr CIDR    A further range, such as 100.64.0.0/16 for pods
  --zones A,B,C            Zone names or IDs, on AWS
  --node-zones A,B         The zones that run nodes (default: all)
  --max-zones N            The zones to leave room for
  --region REGION          Required on GCE
  --tier NAME[:TYPE][:SIZE][@CIDR]
                           One for each tier. SIZE is a prefix (/24), hosts (500) or a weight (2x).
                           @CIDR plans it within that --secondary-cidr.
                           With --lock, new tiers are added to the locked ones. To change or drop a locked tier,
                           list every tier that you keep
  --reserved CIDR,...      Ranges to keep out of
  --nodes N                The nodes to size for
  --pods-per-node N
  --instance-type TYPE     The nodes' EC2 type, such as m5.xlarge, whose interfaces the VPC CNI fills
  --pod-networking KIND    overlay, vpc-cni, vpc-cni-prefix, kubenet or alias
  --ipv6
  -f, --file MANIFEST      A kOps manifest, or - for standard input. Repeat it for more files
  --lock FILE              Plan on top of a lock, and show what would change. It supplies the ranges, zones and tiers
  --network STACK/PATH     Which network, if the lock has several
  --env ACCOUNT/REGION     Which environment, if the network is in several
  --waive ID=REASON        Leave out a warning
  --json                   Print { subnets, held, free, findings, ... }
  --svg FILE               Also draw the address map

Examples:
  cluster-network plan --cloud aws --cidr 172.31.239.0/24 --zones eu-central-1a,eu-central-1b,eu-central-1c
  cluster-network plan --cloud gce --region us-east4 --nodes 500
  cluster-network plan --lock network.lock.json --zones us-east-2a,us-east-2b,us-east-2c
  kops get all -o yaml | cluster-network plan -f - --svg map.svg`;

const NOT_IN_A_LOCK =
  'A lock has no reserved ranges, node zones, sizes or pod networking. Give those of your app as flags, or a synth may differ.';

const STATED_BY_A_MANIFEST = [
  'cloud',
  'secondary-cidr',
  'zones',
  'node-zones',
  'region',
  'tier',
  'pod-networking',
  'ipv6',
] as const;

export const command: Command = {
  help,
  run(args, terminal) {
    const { values: flags, positionals } = parse(args, PLAN_FLAGS);
    if (positionals.length > 0)
      usageError(`${quote(positionals[0])} belongs to no option; give a manifest with -f, and lists with commas`);
    if (!flags.lock && (flags.network || flags.env)) usageError('--network and --env go with --lock');
    const waivers = parseWaivers(flags.waive);
    const stated = parseProps(flags);

    const entries = flags.lock === undefined ? undefined : readLockFile(flags.lock).entries;
    const entry = entries && oneEntry(flags.lock!, entries, flags);
    const plan: Planner = (given, context) => {
      // The props of a manifest are those of a whole network, and a layout ignores the others.
      const props = checkLayoutProps(given, { warnings: [] });
      if (!entry) return planLayout(toSpec(props, context));
      if (props.cloud !== entry.cloud)
        refuse(
          'other-cloud',
          `the locked network is on ${entry.cloud}, not ${props.cloud}`,
          'choose another with --network',
        );
      return replan(flags.lock!, entries, entry, props);
    };
    const props = entry ? propsOnTopOf(entry, stated) : stated;
    const place = (finding: Finding): Finding => asFlag(finding, props);
    const data = placing(place, () => (flags.file ? fromManifest(flags, stated, plan) : fromFlags(props, plan)));
    const layout = NetworkLayout.of({ ...data, findings: data.findings.map(place) }, waivers);
    const changes = entry && layout.diff(entry);
    if (flags.svg !== undefined) writeSvg(flags.svg, layoutSvg(layout));

    if (flags.json) terminal.out(toJson({ ...layout, changes }));
    else {
      const smallest =
        !flags.file && !props.cidr ? [`/${layout.cidr!.split('/')[1]} is the smallest range that fits.`] : [];
      const parts = [
        ...smallest,
        layoutText(layout),
        ...(changes ? [changesText(changes), ...(flags.file ? [] : [NOT_IN_A_LOCK])] : []),
      ].map(printable);
      terminal.out([...parts, ...layout.findings.map(findingLine)].join('\n\n'));
    }
    return 0;
  },
};

function fromFlags({ cloud, cidr, ...rest }: Partial<NetworkLayoutProps>, plan: Planner): LayoutData {
  if (!cloud) usageError('give --cloud aws or --cloud gce, or a manifest with -f');
  if (cloud === 'aws' && !rest.zones) usageError('give --zones, such as us-east-2a,us-east-2b');
  if (cloud === 'gce' && !rest.region) usageError('give --region, such as us-east4');
  if (cidr !== undefined) return plan({ ...rest, cloud, cidr });
  const sized = rest.capacity?.nodes !== undefined || rest.tiers?.some((tier) => tier.prefixLength ?? tier.minHosts);
  return sized
    ? planSmallest({ ...rest, cloud })
    : usageError('give --cidr, or sizes to find a range for: --nodes, or --tier with a size');
}

function fromManifest(
  flags: PlanFlags,
  { cidr, reserved = [], ...rest }: Partial<NetworkLayoutProps>,
  plan: Planner,
): LayoutData {
  const clash = STATED_BY_A_MANIFEST.find((name) => flags[name] !== undefined);
  if (clash) usageError(`--${clash} cannot go with -f, as the manifest states it`);
  // YAML takes longer to load than a plan takes to make.
  const { readCluster }: typeof import('../kubernetes/kops/manifest') = require('../kubernetes/kops/manifest');
  const { offlineLayout }: typeof import('../synth/manifest-layout') = require('../synth/manifest-layout');
  const cluster = readCluster(flags.file!.map((file) => readSource(file, YAML_LIMIT)));
  if (cidr !== undefined && cluster.cloud === 'aws')
    usageError('--cidr cannot go with a manifest for AWS, which states it as networkCIDR');
  const withFlags: Planner = (props, context) =>
    plan({ ...props, ...rest, reserved: [...(props.reserved ?? []), ...reserved] }, context);
  return offlineLayout(cluster, withFlags, cidr);
}
