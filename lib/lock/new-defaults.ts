// The defaults that have changed since version 2 was written. No edit causes these differences, so none can be undone, and
// each stop says how to keep what is live.
import { Cidr } from '../core/cidr';
import { type Finding, warning } from '../core/findings';
import { listOf } from '../core/input';
import { EXTERNAL_PROBE_RANGES } from '../model/gce/firewall';
import { isSame, type Outline } from '../model/outline';
import { namesIn } from '../model/resources';
import type { ResourceDiff } from './differences';

interface NewDefault {
  explains(change: ResourceDiff, today: Outline): boolean;
  stops(changes: readonly ResourceDiff[], today: Outline): Finding[];
}

const titlesOf = (changes: readonly ResourceDiff[]): string => listOf(changes.map(({ title }) => title));
const sourcesOf = (key: string, outline: Outline): string[] => (outline[key]?.fields.sourceRanges as string[]) ?? [];
const INTERNAL_RULE = 'firewall-rule/internal';

const NEW_DEFAULTS: readonly NewDefault[] = [
  {
    explains: ({ action, key }) => action === 'delete' && key === 'interface-endpoint/eks',
    stops: () => [
      warning(
        'resource-removed',
        'the next deploy deletes the eks endpoint, so its traffic needs a NAT gateway',
        'To keep it, list it in interfaceEndpoints',
      ),
    ],
  },
  {
    explains: ({ action, key }) => action === 'add' && key === 'default-group-restriction',
    stops: () => [
      warning(
        'traffic-cut',
        "the next deploy takes every rule out of the VPC's default security group, which cuts off whatever uses that group",
        'To leave it as it is, set restrictDefaultSecurityGroup: false',
      ),
    ],
  },
  {
    explains: ({ fields }) => fields.length === 1 && fields[0].name === 'privateDns' && fields[0].to === false,
    stops: (changes) => [
      warning(
        'traffic-cut',
        `the next deploy takes private DNS from ${titlesOf(changes)}, so calls to those services need a NAT gateway`,
        'To keep it, set endpointPrivateDns: true',
      ),
    ],
  },
  {
    explains: ({ action, key }) => action === 'delete' && key === INTERNAL_RULE,
    stops: (changes) => [
      warning(
        'traffic-cut',
        `the next deploy deletes ${titlesOf(changes)}, which admits pods to nodes`,
        'Under kOps, accept this: kOps has the same rule, called pod-cidrs-to-node. If you keep kOps from making its rules, first make that one yourself',
      ),
    ],
  },
  {
    explains: ({ key, fields }) =>
      key === 'firewall-rule/probes' && fields.length === 1 && fields[0].name === 'sourceRanges',
    stops: (changes) => [
      warning(
        'traffic-opened',
        `${titlesOf(changes)} now also admits ${listOf(EXTERNAL_PROBE_RANGES)}, from which Google probes external load balancers`,
        "Accept this, since a Service's external load balancer cannot pass its health checks without it",
      ),
    ],
  },
  {
    explains: narrowsToAddress,
    stops: (changes) => [
      warning(
        'traffic-cut',
        `each of ${titlesOf(changes)} now admits traffic only to the address of its load balancer`,
        "If anything reaches the backends' own addresses through one, first give that a firewall rule of your own",
      ),
    ],
  },
  {
    explains: ({ action, key }) => action === 'add' && /^firewall-rule\/.*\/others$/.test(key),
    stops: (changes, today) => changes.flatMap(({ key }) => denialStop(namesIn({ ref: key })[0], today)),
  },
];

/** The stops for those of `changes` that a new default explains, and the other changes. */
export function explainByDefaults(
  changes: readonly ResourceDiff[],
  today: Outline,
): { stops: Finding[]; others: ResourceDiff[] } {
  return {
    stops: NEW_DEFAULTS.flatMap(({ explains, stops }) => {
      const explained = changes.filter((change) => explains(change, today));
      return explained.length > 0 ? stops(explained, today) : [];
    }),
    others: changes.filter((change) => !NEW_DEFAULTS.some(({ explains }) => explains(change, today))),
  };
}

/** The rule may also gain the ranges of nodes and pods, as `denialStop` advises, since those were admitted anyway. */
function narrowsToAddress({ fields }: ResourceDiff, today: Outline): boolean {
  const admitted = sourcesOf(INTERNAL_RULE, today);
  const isAdvised = ({ name, from, to }: ResourceDiff['fields'][number]): boolean =>
    name === 'sourceRanges' &&
    isSame(
      from,
      (to as string[]).filter((range) => !admitted.includes(range)),
    );
  const others = fields.filter((field) => !isAdvised(field));
  return others.length === 1 && others[0].name === 'destination' && others[0].from === undefined;
}

function denialStop(loadBalancer: string, today: Outline): Finding[] {
  const allowed = sourcesOf(`firewall-rule/${loadBalancer}/clients`, today).flatMap(
    (each) => Cidr.tryParse(each) ?? [],
  );
  const shutOut = sourcesOf(INTERNAL_RULE, today).filter((source) => {
    const range = Cidr.tryParse(source);
    return range && !allowed.some((each) => each.contains(range));
  });
  if (INTERNAL_RULE in today && shutOut.length === 0) return [];
  return [
    warning(
      'traffic-cut',
      `load balancer ${loadBalancer} now admits only its allowedSources, and no longer whatever another rule does, such as nodes and pods`,
      `To keep those, add ${listOf(shutOut) || 'their ranges'} to allowedSources`,
    ),
  ];
}
