import { NetworkError, NetworkLayout } from '../../lib';
import { refusal } from '../support/scratch';

const AWS = { cloud: 'aws', cidr: '10.0.0.0/16', zones: ['us-east-1a', 'us-east-1b'] };
const GCE = { cloud: 'gce', cidr: '10.0.0.0/16', region: 'us-east4', zones: undefined };
const tier = (fields) => ({ tiers: [{ name: 'nodes', type: 'private', ...fields }] });
const plan = (props) => NetworkLayout.plan({ ...AWS, ...props });

test.each([
  [{ cidr: '10.0.0.5/16' }, 'cidr 10.0.0.5/16 has host bits set; use 10.0.0.0/16'],
  ...['10.0.0.0', '10.0.0/16', '10.0.0.0/33', '010.0.0.0/16', ' 10.0.0.0/16', '', 'fd00::/56'].map((cidr) => [
    { cidr },
    `cidr "${cidr}" is not an IPv4 range; write an address and a prefix, as in 10.0.0.0/16`,
  ]),
  [{ cidr: 16 }, 'cidr 16 is not an IPv4 range'],
  [{ cidr: undefined }, 'cidr is missing'],
  [{ cidr: '${Token[TOKEN.1]}' }, 'is a token, known only at deploy time'],
  [{ cidr: '10.0.0.0/8' }, 'cidr 10.0.0.0/8 is larger than /16, the largest range that AWS allows; use 10.0.0.0/16'],
  [{ cidr: '10.0.0.0/29' }, 'cidr 10.0.0.0/29 is smaller than /28'],
  [{ cidr: '169.254.0.0/20' }, 'overlaps 169.254.0.0/16, which AWS forbids'],
  [{ ...GCE, cidr: '199.36.0.0/16' }, 'overlaps 199.36.153.4/30, which GCE forbids'],
  [{ ...GCE, cidr: '10.0.0.0/7' }, 'mixes 10.0.0.0/8 with addresses of another class'],
  [{ cloud: 'gcp' }, 'cloud "gcp" is not one of "aws", "gce"'],
  [{ zones: [] }, 'zones is empty'],
  [{ zones: 'us-east-1a' }, 'zones "us-east-1a" must be a list'],
  [{ zones: ['us-east-1a', 'us-east-1a'] }, 'zones[1] "us-east-1a" is there twice; have it once'],
  [{ zones: ['us-east-1a', 'us-west-2a'] }, 'zones[1] "us-west-2a" is not in one region with "us-east-1a"'],
  [{ zones: ['use1-az1', 'us-east-1a'] }, 'use only zone names or only zone IDs'],
  [{ zones: ['us-east-1'] }, '"us-east-1" is a region; name its zones, such as "us-east-1a"'],
  [{ zones: ['#{Token[TOKEN.1]}'] }, 'is a token'],
  [{ zones: ['use1-az1'], region: 'us-west-1' }, '"use1-az1" is not in region us-west-1'],
  [{ zones: Array.from({ length: 33 }, (_, index) => `z${index}`) }, 'zones has 33 entries, and the limit is 32'],
  [{ nodeZones: ['us-east-1c'] }, 'nodeZones[0] "us-east-1c" is not one of "us-east-1a", "us-east-1b"'],
  [{ maxZones: 1 }, 'maxZones 1 must be a whole number from 2 to 32'],
  [{ maxZones: -1.888e289 }, 'is a token'],
  [{ reserved: ['10.0.0.0/8'] }, 'cidr 10.0.0.0/16 lies inside 10.0.0.0/8, which is reserved'],
  [{ reserved: new Array(100_001).fill('10.1.0.0/24') }, 'the limit is 100000'],
  [{ tiers: [] }, 'tiers is empty'],
  [{ tiers: [...tier({}).tiers, ...tier({}).tiers] }, 'tiers[1].name "nodes" is there twice'],
  [{ tiers: [null] }, 'tiers[0] null must be an object'],
  [tier({ type: 'Private' }), 'did you mean "private"?'],
  [tier({ type: 'proxy' }), 'type "proxy" is not one of'],
  [tier({ name: 'My Nodes' }), 'tiers[0].name "My Nodes" must be'],
  [tier({ prefixLenght: 24 }), 'did you mean "prefixLength"?'],
  [tier({ prefixLength: 30 }), 'prefixLength 30 must be a whole number from 16 to 28'],
  [tier({ prefixLength: 24, weight: 1 }), 'states prefixLength 24 and weight 1; keep one'],
  [tier({ weight: 0 }), 'weight 0 must be a number'],
  [tier({ minHosts: 70_000 }), 'minHosts 70000 must be a whole number from 1 to 65531'],
  [tier({ cidrs: { 'us-east-1a': '10.1.0.0/24' } }), 'tiers[0].cidrs.us-east-1a 10.1.0.0/24 is outside 10.0.0.0/16'],
  [tier({ cidrs: { 'us-east-1z': '10.0.0.0/24' } }), 'cidrs.us-east-1z names nothing that is there; use one of'],
  [
    tier({ cidrs: { 'us-east-1a': '10.0.0.0/23', 'us-east-1b': '10.0.1.0/24' } }),
    'which overlaps nodes-us-east-1b (10.0.1.0/24)',
  ],
  [
    { ...tier({ cidrs: { 'us-east-1a': '10.0.0.0/24' } }), reserved: ['10.0.0.0/25'] },
    'overlaps 10.0.0.0/25, reserved',
  ],
  [{ ...tier({ zones: ['us-east-1a'] }), nodeZones: ['us-east-1b'] }, 'where no private or public tier is'],
  [{ secondaryCidrs: ['192.168.0.0/16'] }, 'AWS does not mix 192.168.0.0/16 with a primary range of 10.0.0.0/16'],
  [{ cidr: '100.64.0.0/16', secondaryCidrs: ['10.0.0.0/16'] }, 'AWS does not mix 10.0.0.0/8'],
  [{ secondaryCidrs: ['198.19.0.0/16'] }, 'only as a primary range'],
  [{ cidr: '172.16.0.0/16', secondaryCidrs: ['172.31.0.0/20'] }, 'only as a primary range'],
  [{ cidr: '10.1.0.0/16', secondaryCidrs: ['10.0.0.0/20'] }, 'once the VPC has a range in 10.0.0.0/15'],
  [{ secondaryCidrs: ['10.0.1.0/24'] }, "secondaryCidrs[0] 10.0.1.0/24 overlaps the network's range 10.0.0.0/16"],
  [{ podNetworking: 'alias' }, 'podNetworking "alias" is not one of'],
  [{ capacity: { node: 3 } }, 'did you mean "nodes"?'],
  [{ ipv6: 'yes' }, 'ipv6 "yes" must be true or false'],
  [{ waivers: { 'docker-range': '' } }, 'waivers.docker-range "" must be a reason'],
  [{ ...GCE, region: 'us-east4-a' }, 'region "us-east4-a" is a zone; use "us-east4"'],
  [{ ...GCE, region: undefined }, 'region is missing'],
  [{ ...GCE, tiers: [{ name: 'pods', type: 'pods' }] }, 'is a secondary range of the node subnet, and there is none'],
  [{ ...GCE, ...tier({ type: 'proxy', prefixLength: 27 }) }, 'from 4 to 26'],
] as [object, string][])('%#: refuses with a fix', (props, message) => {
  expect(refusal(() => plan(props))).toContain(message);
  expect(() => plan(props)).toThrow(NetworkError);
});

test.each([
  { zones: ['xx-moonbase-7a', 'xx-moonbase-7b'], region: 'xx-moonbase-7' },
  { zones: ['eusc-de-east-1a'] },
  { zones: ['us-west-2a', 'us-west-2-lax-1a', 'us-west-2-wl1-las-wlz-1'], region: 'us-west-2' },
  { zones: ['apne1-az1', 'apne1-az4'], region: 'ap-northeast-1' },
  { zones: ['usgw1-az1'], region: 'us-gov-west-1' },
  { zones: ['usw2-az1', 'usw2-lax1-az1'], region: 'us-west-2' },
  { ...GCE, region: 'antarctica-south12' },
])('accepts %j', (props) => {
  expect(plan(props).subnets.length).toBeGreaterThan(1);
});
