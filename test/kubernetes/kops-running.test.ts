// A running cluster's network is adopted, and its manifest is filled in. test/e2e/kops.e2e.ts applies these steps.
import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parse } from 'yaml';
import { A, B, emitted, newNetwork } from '../support/aws';
import { cli, saved } from '../support/cli';
import { group, subnet, yaml } from '../support/kops';
import {
  awsManifest,
  awsResources,
  DASHED,
  GCE_SUBNET,
  gceManifest,
  gceResources,
  NAME,
  named,
  PRIVATE_TOPOLOGY,
  stateOf,
} from '../support/kops-made';
import { documentsOf } from '../support/kops-validation';
import { scratch } from '../support/scratch';
import { writeModule } from '../support/terraform';
import { newCluster, runningCluster } from './support';

const CLUSTER_TAG = `kubernetes.io/cluster/${NAME}`;
/** The lines that the filled manifest has gained, without their values. It must have lost none. */
function gained(manifest, filled) {
  const lines = manifest.split('\n');
  const added = filled.split('\n').filter((line) => !(line === lines[0] && lines.shift() !== undefined));
  expect(lines).toEqual([]);
  return [
    ...new Set(
      added.flatMap((line) => /^ {2}(\w+):|^ {6}(id|egress|cidr):/.exec(line)?.slice(1).filter(Boolean) ?? []),
    ),
  ];
}

describe('on AWS', () => {
  test('nothing is owned by the cluster any more, and the manifest gains only what the network needs', () => {
    const write = runningCluster(awsResources);
    const { resources, filled, err } = write(awsManifest());
    const tagged = Object.entries<any>(resources).filter(([, { tags }]) => tags);
    expect(tagged.map(([, { tags }]) => tags[CLUSTER_TAG])).toEqual(Array(19).fill('shared'));
    expect(tagged.map(([address]) => address.split('.')[0])).toContain('aws_vpc_dhcp_options');
    expect([gained(awsManifest(), filled), err]).toEqual([['id', 'egress', 'networkID', 'DisableSubnetTags'], '']);
    expect(write.report).toMatch(/goes from owned to shared[^]*kopsManifest: \{ manifestFile/);
    expect(write(filled).spec.subnets).toHaveLength(6);
  });

  test('what is added later does not get the tag by which kOps deletes', () => {
    const write = runningCluster(awsResources);
    const { all } = write(awsManifest(), { loadBalancers: { api: { ports: [443] } } });
    expect([...all('lb'), ...all('security_group')].map(({ tags }) => Object.keys(tags))).toEqual([['Name'], ['Name']]);
  });

  test("what kOps will no longer write gets blocks of its own in kOps's state, and leaves it for another", () => {
    const kept = readFileSync(join(dirname(runningCluster(awsResources).file), `${NAME}-kept.tf`), 'utf8');
    expect(kept.match(/(?<=^resource ).*"/gm)).toEqual([
      '"aws_vpc_dhcp_options_association" "shop-example-com"',
      '"aws_route" "route-__--0"',
    ]);
    const [, listed] = /terraform state rm (.*)/.exec(runningCluster(awsResources, undefined, ['--import']).report)!;
    expect(listed.split(' ').sort()).toEqual(Object.keys(awsResources(String)).sort());
  });

  test("another cluster name than kOps's is refused", () => {
    const { err } = cli('adopt --cluster-name shop --lock', [scratch('lock.json'), saved(stateOf(awsResources))]);
    expect(err).toContain(`is of the kOps cluster "${NAME}", whose tags go by that name; give --cluster-name ${NAME}`);
  });

  test('a manifest with no ranges is matched by zone and type', () => {
    const subnets = PRIVATE_TOPOLOGY.map(({ cidr, ...rest }: any) => rest);
    expect(runningCluster(awsResources)(awsManifest({ subnets })).spec.subnets).toMatchObject(PRIVATE_TOPOLOGY);
  });

  const withSubnet = (more) => awsManifest({ subnets: [...PRIVATE_TOPOLOGY, more] });
  test.each([
    [
      awsManifest().replace(NAME, 'other.example.com'),
      `is of the cluster "other.example.com", and the network's clusterName is "${NAME}"`,
    ],
    [gceManifest(), 'spec.cloudProvider is gce, and the network is on aws'],
    [
      withSubnet(subnet('Private', 'us-east-2d')),
      `spec.subnets[6] ("us-east-2d") cannot be told among the network's subnets; add its zone`,
    ],
    [
      awsManifest().replace('172.20.0.0/21', '172.20.32.0/21'),
      `cidr is 172.20.32.0/21, but the network's utility-${A} has 172.20.0.0/21`,
    ],
  ])('a manifest of another network is refused: %#', (manifest, message) => {
    const { status, err } = runningCluster(awsResources)(manifest);
    expect([status > 0, err]).toEqual([true, expect.stringContaining(message)]);
  });

  test('so is one that names another VPC', () => {
    const write = runningCluster(awsResources, undefined, ['--import']);
    expect(write(awsManifest({ spec: { networkID: 'vpc-0ther' } })).err).toMatch(
      /spec.networkID is "vpc-0ther", but the network is \S+; give the manifest of this network's cluster/,
    );
  });

  const routedBy = (fields) =>
    awsManifest({ subnets: PRIVATE_TOPOLOGY.with(0, { ...PRIVATE_TOPOLOGY[0], ...fields }) });
  test.each([
    [
      { additionalRoutes: [{ cidr: '10.50.0.0/16', target: 'pcx-1' }] },
      { routes: [{ destination: '10.50.0.0/16', kind: 'peering', id: 'pcx-1' }] },
    ],
    [{ egress: 'tgw-1' }, { egress: [{ kind: 'transit-gateway', id: 'tgw-1', zones: [A] }] }],
    [{ egress: 'eipalloc-1' }, { egress: [{ kind: 'elastic-ip', id: 'eipalloc-1', zones: [A] }] }],
    [{ publicIP: '203.0.113.7' }, { egress: [{ kind: 'elastic-ip', id: 'eipalloc-1', zones: [A] }] }],
  ])('%j is not dropped in silence, and the advice works', (fields, props) => {
    const write = runningCluster(awsResources);
    expect(write(routedBy(fields)).err).toContain(`if it is new, add it to the network's ${Object.keys(props)[0]}.`);
    const { err, spec } = write(routedBy(fields), props);
    expect([err, spec.subnets[0].additionalRoutes]).toEqual([expect.not.stringContaining('contradicted'), undefined]);
  });

  test('a manifest at the top of an adopted network.yaml is told where it goes', () => {
    expect(runningCluster(awsResources)(awsManifest(), { manifestFile: 'cluster.yaml' }).err).toContain(
      'manifestFile would make a new network, and this one is adopted; to fill in the manifest, move this line under kubernetes',
    );
  });

  test('a zone that is made idle under its nodes is warned of', () => {
    const write = runningCluster(awsResources);
    write(awsManifest());
    expect(write(awsManifest({ workers: [A, B] }), { nodeZones: [A] }).err).toContain(
      `("${B}") has an instance group, but ${B} is idle, so no Service reaches those nodes`,
    );
  });

  test('a new Karpenter group is told which tag to add, which works', () => {
    const manifest = `${awsManifest()}---\n${yaml(named('spot', group([A], { manager: 'Karpenter' })))}`;
    const write = runningCluster(awsResources);
    const [, name, key] = /give the tier "(\w+)" the tag (\S+): true/.exec(write(manifest).err)!;
    const tiers = write.props.tiers.map((tier) =>
      tier.name === name ? { ...tier, tags: { ...tier.tags, [key]: 'true' } } : tier,
    );
    expect(write(manifest, { tiers }).err).toBe('');
  });

  test("kubenet must be stated, changes nothing, and gives a new zone the pods' table", () => {
    const subnets = [subnet('Public', A, { cidr: '172.20.32.0/19' }), subnet('Public', B, { cidr: '172.20.64.0/19' })];
    const manifest = (more = [] as any[]) =>
      awsManifest({ subnets: [...subnets, ...more], spec: { networking: { kubenet: {} } } });
    const write = runningCluster(awsResources, { subnets });
    expect(write(manifest()).err).toContain('give the network podNetworking: "kubenet"');
    const stated = write(manifest(), { podNetworking: 'kubenet' });
    expect([stated.stop, stated.err, stated.all('route_table').length]).toEqual([undefined, '', 1]);
    const grown = write(manifest([subnet('Public', 'us-east-2c')]), {
      podNetworking: 'kubenet',
      zones: [A, B, 'us-east-2c'],
    });
    expect([grown.all('route_table').length, grown.all('route_table_association').length]).toEqual([1, 3]);
  });
});

test("a network from props fills in a manifest under the CDK, and must have the manifest's routes", () => {
  const routed = subnet('Private', A, { additionalRoutes: [{ cidr: '10.50.0.0/16', target: 'pcx-1' }] });
  const manifestFile = scratch('cluster.yaml');
  writeFileSync(
    manifestFile,
    awsManifest({ subnets: [routed, subnet('Utility', A)], spec: { networkCIDR: undefined }, isRunning: false }),
  );
  const fill = (props) => {
    const { stack, network } = newNetwork({ clusterName: NAME, zones: [A], ...props });
    const { text } = network.kubernetes.kopsManifest({ manifestFile });
    return { spec: documentsOf(text)[0].spec, ...emitted(stack) };
  };
  expect(() => fill({})).toThrow(
    "additionalRoutes[0] is to 10.50.0.0/16, and kOps does no routing in a subnet of ours; add it to the network's routes",
  );
  const { spec, cidrs } = fill({ routes: [{ destination: '10.50.0.0/16', kind: 'peering', id: 'pcx-1' }] });
  expect(spec).toMatchObject({
    networkCIDR: '10.0.0.0/16',
    subnets: [{ name: A, cidr: cidrs[`private-${A}`] }, { name: `utility-${A}` }],
  });
});

test.each([
  ['aws', awsManifest(), awsManifest({ isRunning: false })],
  ['gce', gceManifest(), gceManifest({}, false)],
])('on %s, the first network from a stored manifest points to adoption', (cloud, stored, fresh) => {
  const write = newCluster(cloud);
  const warns = ({ err }) => err.includes('so its cluster may be running, and this makes a new network');
  expect([write(stored), write(stored), newCluster(cloud)(fresh)].map(warns)).toEqual([true, false, false]);
});

describe('on GCE', () => {
  const settingsOf = ({ props, file }) => {
    const { config, err } = writeModule({ ...props, format: 'json', kubernetes: { kops: true } }, { file });
    return { value: parse(config.output.kops.value), err };
  };

  test("the manifest gains only the network's fields, and keeps its CNI", () => {
    const { filled, err } = runningCluster(gceResources)(gceManifest());
    expect(gained(gceManifest(), filled)).toEqual(['id', 'egress', 'networkID', 'hooks']);
    expect(err.match(/\[[\w-]+\]$/gm)).toEqual(['[kops-deletes-network]']);
  });

  test('one that names another network is refused', () => {
    expect(runningCluster(gceResources)(gceManifest({ networkID: 'other' })).err).toContain(
      `spec.networkID is "other", but the network is ${DASHED}`,
    );
  });

  test('one that leaves the ranges to kOps gets those that kOps chose', () => {
    const unstated = {
      podCIDR: undefined,
      serviceClusterIPRange: undefined,
      nonMasqueradeCIDR: undefined,
      subnets: [{ ...GCE_SUBNET, cidr: undefined }],
    };
    expect(runningCluster(gceResources)(gceManifest(unstated)).spec).toMatchObject(documentsOf(gceManifest())[0].spec);
  });

  test.each([
    [true, 'Private'],
    [false, 'Public'],
  ])(
    'with no manifest, kops() gives the subnet as found, and neither a CNI nor nonMasqueradeCIDR',
    (isPrivate, type) => {
      const { value, err } = settingsOf(runningCluster(gceResources, { isPrivate }));
      expect(value.subnets).toMatchObject([{ ...GCE_SUBNET, type }]);
      expect(Object.keys(value)).toEqual(['networkID', 'subnets', 'hooks', 'podCIDR', 'serviceClusterIPRange']);
      expect(err).not.toContain('kops-node-tags');
    },
  );

  test('is told all that kOps would delete, and a new routerName spares the router', () => {
    const write = runningCluster(gceResources);
    expect(write(gceManifest()).err).toContain(
      `takes network "${DASHED}", subnet "us-east4-${DASHED}" and router "nat-${DASHED}" for its own`,
    );
    const { err, stop } = write(gceManifest(), { routerName: 'egress' });
    expect([stop!.ids, err]).toEqual([['nat-removed'], expect.not.stringContaining('router')]);
  });
});
