// Seeded git histories of a CDK app. @aws-cdk/cloudformation-diff says what each deploy creates, replaces and deletes.
import { fullDiff, type ResourceDifference, ResourceImpact } from '@aws-cdk/cloudformation-diff';
import { Address4 } from 'ip-address';
import { underCdk } from '../support/front-ends';
import { expectVariety, newCounts, playHistory, searchOf, type World } from '../support/histories';

const tier = (name, type = name, prefixLength = 22) => ({ name, type, prefixLength });
const TIERS = [tier('private'), tier('utility')];
const [DATA, CACHE, BATCH] = [tier('data', 'isolated'), tier('cache', 'isolated', 23), tier('batch', 'private')];
const [A, B, C] = ['us-east-2a', 'us-east-2b', 'us-east-2c'];
const api = (more = {}) => ({ api: { ports: [443], ...more } });
const office = (id) => [{ destination: '192.168.0.0/16', kind: 'peering', id }];

const CHOICES = {
  zones: [
    [A, B],
    [A, B, C],
    [A, C],
  ],
  tiers: [[], [DATA], [DATA, CACHE], [BATCH], [CACHE, BATCH]].map((more) => [...TIERS, ...more]),
  nat: [undefined, 'single', 'none'],
  s3Endpoint: [undefined, true],
  flowLogs: [undefined, true],
  routes: [undefined, office('pcx-0aaa1111'), office('pcx-0bbb2222')],
  loadBalancers: [undefined, api(), api({ ports: [443, 8443] }), api({ targetType: 'ip' })],
};

const { WILL_CREATE, WILL_DESTROY, WILL_REPLACE, MAY_REPLACE } = ResourceImpact;
/** Each of these goes only with its subnet, its NAT gateway, its load balancer or its flow log. */
const PARTS = /::(RouteTable|SubnetRouteTableAssociation|EIP|SecurityGroup\w*|Role|Policy|LogGroup)$/;

/** The words that a message about the loss of this resource has. For a type that is not listed, no message will do. */
function wordsFor({ Type, Properties: props }, resources): RegExp {
  const place = (id) => resources[id].Properties.Tags.find(({ Key }) => Key === 'Name').Value.match(/us-east-2./)[0];
  const words = {
    Subnet: () =>
      `${props.CidrBlock}|${props.Tags.find(({ Key }) => Key === 'Name')
        .Value.split('/')
        .at(-1)}-${props.AvailabilityZone}`,
    NatGateway: () => `NAT gateway in ${place(props.SubnetId.Ref)}`,
    Route: () => `${place(props.RouteTableId.Ref)}`,
    VPCEndpoint: () => 's3',
    FlowLog: () => 'flow log',
    LoadBalancer: () => 'load balancer a/api',
    TargetGroup: () => `target group for port ${props.Port}`,
    Listener: () => `listener for port ${props.Port}`,
  }[Type.split('::')[2]];
  return words ? new RegExp(words(), 'i') : /(?!)/;
}

function onAws(): World {
  let deployed: any = { Resources: {} };
  let changes: ResourceDifference[] = [];
  const having = (...impacts) => changes.filter(({ changeImpact }) => impacts.includes(changeImpact));
  const subnetsIn = (resources): Address4[] =>
    resources
      .filter(({ Type }) => Type === 'AWS::EC2::Subnet')
      .map(({ Properties }) => new Address4(Properties.CidrBlock));
  const routesIn = (resources): string[] =>
    resources
      .filter(({ Type }) => Type === 'AWS::EC2::Route')
      .map(({ Properties }) => `${Properties.RouteTableId.Ref} ${Properties.DestinationCidrBlock}`);

  return {
    synth: underCdk,
    start: { cidr: '10.0.0.0/16', zones: [A, B], tiers: TIERS, loadBalancers: api() },
    choices: CHOICES,
    plan(template) {
      changes = Object.values(fullDiff(structuredClone(deployed), structuredClone(template)).resources.changes);
      const lost = having(WILL_DESTROY, WILL_REPLACE, MAY_REPLACE).map(({ oldValue }) => oldValue as any);
      const losses = lost
        .filter(({ Type }) => !PARTS.test(Type))
        .map((each) => ({ what: JSON.stringify(each), words: wordsFor(each, deployed.Resources) }));
      const reroutes = changes.some((each) => each.isUpdate && each.resourceType === 'AWS::EC2::Route');
      return { losses, matters: losses.length > 0 || reroutes };
    },
    // CloudFormation creates before it deletes, so a new subnet or route fails if an old one has its range.
    deploy(template) {
      const created = having(WILL_CREATE, WILL_REPLACE).map(({ newValue }) => newValue);
      const old = Object.values(deployed.Resources);
      const isTaken = (range) => subnetsIn(old).some((each) => each.isInSubnet(range) || range.isInSubnet(each));
      expect(subnetsIn(created).filter(isTaken)).toEqual([]);
      expect(routesIn(created).filter((route) => routesIn(old).includes(route))).toEqual([]);
      deployed = template;
    },
  };
}

const { seeds, deploys } = searchOf(4, 10);

test(
  'no deploy of main fails or loses what nobody accepted, and no stop is needless',
  async () => {
    const counts = newCounts();
    for (const seed of seeds)
      expect({ seed, needless: await playHistory(onAws(), seed, deploys, counts) }).toEqual({ seed, needless: [] });
    expectVariety(counts);
  },
  seeds.length * deploys * 10_000,
);
