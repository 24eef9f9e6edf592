// From a manifest to a network and back, and a plain network handed to kOps.
import { readFileSync, writeFileSync } from 'node:fs';
import * as aws from '../../lib/aws';
import * as gce from '../../lib/gce';
import { follow } from '../lock/support/programs';
import * as onAws from '../support/aws';
import { deployed, synthIn } from '../support/aws-account';
import { cli, saved } from '../support/cli';
import { useCompute } from '../support/compute';
import * as onGce from '../support/gce';
import { cluster, group, subnet, yaml } from '../support/kops';
import { documentsOf, kopsFaults } from '../support/kops-validation';
import { refusal, scratch, withEnv } from '../support/scratch';

const { A, B } = onAws;
const REGION = { name: 'us-east4', type: 'Private', region: 'us-east4' };
const gceManifest = (spec = {}, name?) =>
  yaml(
    cluster({ cloudProvider: 'gce', project: 'demo-project', subnets: [REGION], ...spec }, name),
    group(['us-east4']),
  );

function fromGce(manifest, props = {}) {
  const stack = onGce.newStack();
  const network = gce.ClusterNetwork.fromKopsManifest(stack, 'network', {
    manifest,
    lockFile: scratch('lock.json'),
    ...props,
  });
  network.kubernetes.kopsManifest().addOutput('manifest');
  return { network, text: network.kubernetes.kopsManifest().text, ...onGce.emitted(stack) };
}

/** The manifest as a deploy would fill it in. */
function filledOnAws(props, more: any = () => {}) {
  const stack = onAws.newStack();
  const network = aws.ClusterNetwork.fromKopsManifest(stack, 'Network', { lockFile: false, ...props });
  more(stack, network);
  network.kubernetes.kopsManifest().addOutput('Manifest');
  const out = onAws.emitted(stack);
  const idOf = (part) => (typeof out.names([part])[0] === 'string' ? `subnet-${out.names([part])}` : 'vpc-0abc');
  return out.outputs.Manifest.Value['Fn::Join'][1]
    .map((part) => (typeof part === 'string' ? part : idOf(part)))
    .join('');
}

describe('the whole manifest', () => {
  const WRITTEN = `# Owned by the platform team.
apiVersion: kops.k8s.io/v1alpha2
kind: Cluster
metadata: {name: shop.example.com}
spec:
  cloudProvider: aws   # not gce
  kubernetesVersion: 1.30
  fileAssets:
  - mode: 0755
    content: |
      echo "\${HOME}"
  networkCIDR: 10.0.0.0/16
  networkID:
  networking:
    cilium: {}
  subnets:
  # The nodes.
  - name: ${A}
    type: Private # keep
    zone: ${A}
  - name: ${B}
    type: Private
    zone: ${B}
  - {name: utility-${A}, type: Utility, zone: ${A}, cidr: 10.0.255.0/24}
---
apiVersion: kops.k8s.io/v1alpha2
kind: InstanceGroup
metadata:
  name: nodes # and more
spec:
  subnets: [${A}]
`;

  test('gains the IDs and ranges, loses the idle zone, and keeps every other character', () => {
    const text = filledOnAws({ manifest: WRITTEN });
    const { cidr } = documentsOf(text)[0].spec.subnets[0];
    expect(text).toBe(
      WRITTEN.replace('networkID:', 'networkID: "vpc-0abc"')
        .replace(
          / {2}- name: us-east-2b\n.*\n.*\n/,
          `    cidr: ${cidr}\n    id: subnet-private-${A}\n    egress: External\n`,
        )
        .replace('/24}', `/24, "id": "subnet-utility-${A}", "egress": "External"}\n  DisableSubnetTags: true`),
    );
    expect(kopsFaults(text)).toEqual([]);
    expect(kopsFaults(WRITTEN)).toContain('a subnet has no id');
  });

  test.each([
    ['Windows line ends and a byte order mark', `\uFEFF${WRITTEN.replaceAll('\n', '\r\n')}`],
    ['no last line end', WRITTEN.trimEnd()],
  ])('is the same from a file with %s', (_, manifest) => {
    expect(filledOnAws({ manifest })).toBe(filledOnAws({ manifest: WRITTEN }));
  });

  const subnets = [subnet('Private', A), subnet('Utility', A), subnet('Private', B), subnet('Utility', B)];
  const basic = cluster({ networkCIDR: '10.0.0.0/16', subnets });
  const namesIn = (text) => documentsOf(text)[0].spec.subnets.map(({ name }) => name);

  test('JSON stays JSON, and separate files are joined', () => {
    const text = filledOnAws({ manifestFile: [saved(JSON.stringify(basic, undefined, 2)), saved(yaml(group([A])))] });
    expect(JSON.parse(text.split('---')[0]).spec.subnets.map(({ name }) => name)).toEqual([A, `utility-${A}`]);
    expect(kopsFaults(text)).toEqual([]);
  });

  test('gains utility subnets that were added later', () => {
    const manifest = yaml(
      cluster({ networkCIDR: '10.0.0.0/16', subnets: [subnet('Private', A, { cidr: '10.0.0.0/20' })] }),
    );
    const text = filledOnAws({ manifest }, (stack, network) => new aws.UtilitySubnets(stack, 'Edge', { network }));
    expect(namesIn(text)).toEqual([A, `utility-${A}`]);
    expect(kopsFaults(text)).toEqual([]);
  });

  test('v1alpha3 gets its fields under networking, and keeps DualStack with its /64', () => {
    const dual = subnet('DualStack', A, { ipv6CIDR: '/64#a' });
    const spec = { cloudProvider: { aws: {} }, networking: { cni: {}, subnets: [dual, subnet('Utility', A)] } };
    const text = filledOnAws({ manifest: yaml({ ...cluster(spec), apiVersion: 'kops.k8s.io/v1alpha3' }) });
    expect(documentsOf(text)[0].spec.networking).toMatchObject({ networkID: 'vpc-0abc', cni: {}, subnets: [dual, {}] });
    expect(kopsFaults(text)).toEqual([]);
  });

  test('an entry that merges another gets its own ID, and a list that comes from a merge is written out', () => {
    const head = `${yaml(cluster({ networkCIDR: '10.0.0.0/16' }))}  subnets:\n  - &first\n    name: a\n    type: Public\n    zone: ${A}\n`;
    const text = filledOnAws({ manifest: `${head}  - <<: *first\n    name: b\n    zone: ${B}\n` });
    expect(documentsOf(text)[0].spec.subnets.map(({ id }) => id)).toEqual([`subnet-a-${A}`, `subnet-b-${B}`]);
    const merged = head
      .replace('  subnets:', '  <<:\n   subnets:')
      .replace(/^ {2}(?=- | {2}[tzn](ype|one|ame: a))/gm, '   ');
    expect(documentsOf(filledOnAws({ manifest: merged }))[0].spec.subnets).toMatchObject([{ id: `subnet-a-${A}` }]);
  });

  test('a spec that is an alias is refused, with a fix', () => {
    const subnets = [subnet('Private', A), subnet('Utility', A)];
    const { spec, ...rest } = cluster({ networkCIDR: '10.0.0.0/16', subnets });
    const manifest = `${yaml(rest)}base: &base ${JSON.stringify(spec)}\nspec: *base\n`;
    expect(
      refusal(() =>
        filledOnAws({ manifest: manifest.replace('spec: *base', 'networking: *base\n<<: { spec: *base }') }),
      ),
    ).toContain('write out what they stand for');
    expect(kopsFaults(filledOnAws({ manifest }))).toEqual([]);
  });

  test('fed back in place of its input, it is refused by the lock', () => {
    const lockFile = scratch('lock.json');
    const manifest = yaml(
      cluster({ networkCIDR: '10.0.0.0/16', subnets: [subnet('Private', A), subnet('Utility', A)] }),
    );
    const build = (text) => (stack) =>
      aws.ClusterNetwork.fromKopsManifest(stack, 'Network', { manifest: text, lockFile });
    const made = synthIn([], build(manifest));
    const live = deployed(made).map((each, index) => ({ ...each, id: `subnet-0${index}` }));
    const filled = filledOnAws({ manifest })
      .replace(`subnet-utility-${A}`, 'subnet-00')
      .replace(`subnet-private-${A}`, 'subnet-01');
    expect(refusal(() => synthIn(live, build(filled)))).toMatch(
      /would replace subnets that may be in use.*Undo the edit.*filled in for kOps, give the one that has no IDs/s,
    );
  });

  test.each([{ kindnet: {} }, { gce: {} }, { cilium: {} }])('on GCE keeps its names and the CNI %j', (networking) => {
    const manifest = gceManifest({ networking, nonMasqueradeCIDR: '100.64.0.0/10' }, 'minimal-gce-ilb.example.com');
    const { text, network } = fromGce(manifest);
    expect(documentsOf(text)[0].spec).toMatchObject({ subnets: [{ name: 'us-east4', id: network.nodeSubnet.name }] });
    expect(documentsOf(text)[0].spec.networking).toEqual(networking);
    expect(network.kubernetes.kops().value.networking).toBeUndefined();
    expect(kopsFaults(text)).toEqual([]);
  });

  test('Terraform does not evaluate what is in it', () => {
    const { config, text } = fromGce(`# \${file("x")} %{ if }\n${gceManifest()}`);
    expect(text).toContain('# ${file("x")} %{ if }');
    expect(config.output.manifest.value).toContain('# $${file("x")} %%{ if }');
  });

  test('a network with no manifest is refused', () => {
    expect(refusal(() => onAws.newNetwork().network.kubernetes.kopsManifest())).toContain('or use kubernetes.kops()');
  });
});

describe('a GCE network from a manifest', () => {
  const compute = useCompute();

  test('has a rule from pods to nodes only in a Shared VPC, where kOps cannot make its own', async () => {
    expect(fromGce(gceManifest({ networking: { gce: {} } })).all('firewall')).toEqual([]);
    await compute.network('shared', {}, 'host');
    const manifest = gceManifest({ networking: { gce: {} }, networkID: 'host/shared' });
    const { rule, ranges } = withEnv(compute.env(), () => fromGce(manifest, { contextFile: scratch('context.json') }));
    expect(rule('internal')).toMatchObject({
      source_ranges: [ranges['pods-shop-example-com']],
      target_tags: ['shop-example-com-k8s-io-role-node'],
    });
  });

  test('is dual-stack for an IPv6 cluster, which stays one', () => {
    const { all, text, warnings } = fromGce(gceManifest({ nonMasqueradeCIDR: '::/0', networking: { gce: {} } }));
    expect(all('subnetwork')).toMatchObject([{ stack_type: 'IPV4_IPV6', ipv6_access_type: 'EXTERNAL' }]);
    expect([documentsOf(text)[0].spec.nonMasqueradeCIDR, warnings]).toEqual(['::/0', []]);
  });

  test("is told if networkID names a network with kOps's name, which kOps deletes too", async () => {
    await compute.network('shop-example-com');
    const manifest = gceManifest({ networkID: 'shop-example-com' });
    const { warning } = withEnv(compute.env(), () => fromGce(manifest, { contextFile: scratch('context.json') }));
    expect(warning('kops-deletes-network')).toMatch(/takes network "shop-example-com" for its own.*instance templates/);
  });

  test.each(['shop', 'shop.example.com'])('of %s has names that kOps would not delete, unless it asks', (name) => {
    const asked = fromGce(gceManifest({}, name), { kopsNames: true });
    expect(asked.warning('kops-deletes-network')).toContain('set kopsNames: false');
    expect(asked.warning('kops-deletes-network')?.includes('router "nat-shop"')).toBe(name === 'shop');
    const { warnings, network, text, all } = fromGce(gceManifest({}, name));
    expect(warnings).toEqual([]);
    for (const made of [network.networkName, network.nodeSubnet.name, all('router')[0].name])
      expect(made).toMatch(/-[0-9a-f]{8}$/);
    expect(kopsFaults(text)).toEqual([]);
  });

  test.each([true, false])('keeps the names that its lock has, after kopsNames: %s', (kopsNames) => {
    const lockFile = scratch('lock.json');
    const before = fromGce(gceManifest(), { lockFile, kopsNames });
    expect(fromGce(gceManifest(), { lockFile }).config.resource).toEqual(before.config.resource);
  });

  test('is counted at a /24 a node, and keeps its ranges', () => {
    const build = (podsPerNode) =>
      fromGce(gceManifest({ networking: { gce: {} } }), { cidr: '10.0.0.0/16', capacity: { nodes: 100, podsPerNode } });
    const short = build(16);
    expect(short.ranges['pods-shop-example-com']).toMatch(/\/20$/);
    expect(short.network.layout.maxNodes).toBe(16);
    expect(short.warning('capacity-short')).toContain('set capacity.podsPerNode: 110');
    expect(build(110).warning('capacity-short')).toBeUndefined();
  });

  describe('whose subnet clashes', () => {
    const [networkID, id, cidr] = ['shop-example-com', 'us-east4-shop-example-com', '10.0.48.0/20'];
    const build = (manifest, props: any = { preflight: true, kopsNames: true }) =>
      withEnv(compute.env(), () => fromGce(manifest, { contextFile: scratch('context.json'), ...props }));
    beforeEach(async () => {
      await compute.network(networkID);
      await compute.subnet(networkID, id, cidr);
    });

    test.each([
      [
        'its filled manifest',
        { networkID, subnets: [{ ...REGION, id, cidr }] },
        `network ${networkID}\n  ${id} (${cidr})\n`,
      ],
      ['its own networkID', { networkID, subnets: [{ ...REGION, cidr }] }, `network ${networkID}\nUndo`],
    ])('because it is given %s is refused, until it is released', (_, spec, lost) => {
      const props = { lockFile: scratch('lock.json') };
      build(gceManifest({ subnets: [{ ...REGION, cidr }] }), { ...props, kopsNames: true });
      const message = refusal(() => build(gceManifest(spec), props));
      expect(message.replace(/\n +/g, '\n  ').replace('\n  Undo', '\nUndo')).toContain(`would delete:\n  ${lost}`);
      follow(message, 'release');
      // A subnet that is in no lock any more is someone else's.
      const adoptSubnets = 'id' in spec.subnets[0] ? undefined : ['private'];
      expect(build(gceManifest(spec), { ...props, adoptSubnets }).all('network')).toEqual([]);
    });

    test('does not clash under our own names', () => {
      const { ranges, config } = build(gceManifest({ networkID }), {});
      expect([ranges, config.import]).toEqual([{ 'shop-example-com-us-east4-a522ddee': '10.0.0.0/20' }, undefined]);
    });

    test("is advised in the manifest's terms", () => {
      expect(
        refusal(() => build(gceManifest()))
          .split('\n')
          .slice(1, 5),
      ).toEqual([
        '  - choose another name: another name than "us-east4" in the manifest, both in its subnets and in its instance groups',
        `  - adopt it into Terraform state at ${cidr}: give "us-east4" cidr: "${cidr}" in the manifest, and set the prop adoptSubnets: ["private"]`,
        `  - use it as it is: give it id: "${id}" and cidr: "${cidr}", set networkID: "${networkID}" in the manifest, and remove the prop preflight`,
        `Network "${networkID}" exists too, so also set networkID: "${networkID}" in the manifest.`,
      ]);
    });

    test('is cured by each fix', () => {
      const renamed = build(gceManifest({ networkID }).replace(/(name:|-) us-east4/g, '$1 nodes'));
      expect(Object.keys(renamed.ranges)).toEqual(['nodes-shop-example-com']);
      const adopted = build(gceManifest({ networkID, subnets: [{ ...REGION, cidr }] }), { adoptSubnets: ['private'] });
      expect([adopted.ranges, adopted.config.import.length]).toEqual([{ [id]: cidr }, 1]);
      expect(adopted.warning('adoption-changes')).toContain('under a new NAT');
      const used = build(gceManifest({ networkID, subnets: [{ ...REGION, id, cidr }] }), {});
      expect([used.ranges, used.network.nodeSubnet.cidr]).toEqual([{}, cidr]);
      expect([renamed, adopted, used].flatMap(({ text }) => kopsFaults(text))).toEqual([]);
    });
  });
});

describe('a plain network that is handed to kOps', () => {
  function handed(cloud, props) {
    const { stack, network } = cloud.newNetwork({ lockFile: scratch('lock.json'), ...props });
    return { value: network.kubernetes.kops().value, ...cloud.emitted(stack) };
  }

  test("on GCE has a short name, and the cloud's name as its ID", () => {
    const { value, ranges } = handed(onGce, { clusterName: 'minimal-gce-ilb.example.com' });
    expect(value.subnets).toMatchObject([
      { name: 'private', id: Object.keys(ranges).find((name) => name.startsWith('private')) },
    ]);
    expect(kopsFaults(yaml(cluster({ cloudProvider: 'gce', ...value })))).toEqual([]);
  });

  test('on GCE is told what kOps would do to it, and each fix works', () => {
    const { warning } = handed(onGce, { ipv6: true, capacity: { podsPerNode: 16 } });
    expect(warning('kops-node-tags')).toContain('set nodeTags: ["test-k8s-io-role-node"]');
    expect(warning('kops-ipv6')).toContain('remove ipv6');
    expect(warning('kops-pod-range')).toContain('capacity.podsPerNode: 110');
    expect(warning('kops-deletes-network')).toContain(
      'a networkName, subnetNames and a routerName that do not end in "test"',
    );
    const mended = {
      nodeTags: ['test-k8s-io-role-node'],
      capacity: { podsPerNode: 110 },
      networkName: 'main',
      subnetNames: { private: 'nodes' },
      routerName: 'router',
    };
    expect(handed(onGce, mended).warnings).toEqual([]);
  });

  test.each([
    [{ cidr: '100.64.0.0/16', podNetworking: 'overlay' }, { cilium: {} }],
    [{ secondaryCidrs: ['100.64.0.0/16'] }, { amazonvpc: {} }],
  ])("on AWS is told of a range that clashes with kOps's own: %j", (props, networking) => {
    const { value, warning } = handed(onAws, props);
    const settingsIn = (text) =>
      Object.fromEntries([...text.matchAll(/(\w+): (\d[\d./]+)/g)].map((match) => match.slice(1)));
    const advised = settingsIn(warning('cluster-range-overlap'));
    const spec = {
      networkCIDR: value.networkCIDR,
      additionalNetworkCIDRs: value.additionalNetworkCIDRs,
      networking,
      subnets: [subnet('Private', A)],
    };
    const found = (more) => cli('check --json', [saved(yaml(cluster({ ...spec, ...more })))]).json.findings;
    expect(
      settingsIn(
        found({})
          .map(({ fix }) => fix)
          .join(),
      ),
    ).toEqual(advised);
    expect([advised.serviceClusterIPRange, found(advised)]).toEqual(['172.16.0.0/16', []]);
    // kOps's Service range does not follow nonMasqueradeCIDR.
    expect(found({ nonMasqueradeCIDR: '172.16.0.0/12' })).toMatchObject([{ id: 'cluster-range-overlap' }]);
  });

  test("on AWS has each subnet's /64, without which kOps gives nodes no IPv6 address", () => {
    const { value } = handed(onAws, { ipv6: true, tiers: [{ name: 'web', type: 'public', ipv6Indexes: { [A]: 26 } }] });
    expect(value.subnets.map(({ ipv6CIDR }) => ipv6CIDR)).toEqual(['/64#1a', '/64#0', '/64#1']);
  });

  test('on AWS is told of the tag by which kOps would delete it', () => {
    const warningWith = (tags) => handed(onAws, { tags }).warning('kops-deletes-network');
    expect([warningWith({ KubernetesCluster: 'test' }), warningWith({})]).toEqual([
      expect.stringContaining('tags.KubernetesCluster is "test"'),
      undefined,
    ]);
  });
});

describe('advice to someone who gave a manifest', () => {
  test('on AWS names its fields, and they work', () => {
    const lockFile = scratch('lock.json');
    const zones = [...'abcd'].map((letter) => `us-east-2${letter}`);
    const subnets = zones.slice(0, 3).flatMap((zone) => [subnet('Private', zone), subnet('Utility', zone)]);
    const build = (spec) => {
      const stack = onAws.newStack();
      const manifest = yaml(cluster({ networkCIDR: '10.0.0.0/16', subnets, ...spec }));
      aws.ClusterNetwork.fromKopsManifest(stack, 'Network', { manifest, lockFile });
      return onAws.emitted(stack);
    };
    build({});
    const before = readFileSync(lockFile);
    expect(build({ subnets: [...subnets, subnet('Private', zones[3])] }).warning('smaller-subnet')).toMatch(
      /restore the lock.*In the manifest, secondaryCidrs are additionalNetworkCIDRs; .*its cidr pins/s,
    );
    writeFileSync(lockFile, before);
    const cidr = '10.1.0.0/18';
    const grown = build({
      additionalNetworkCIDRs: ['10.1.0.0/16'],
      subnets: [...subnets, subnet('Private', zones[3], { cidr })],
    });
    expect(grown.cidrs[`private-${zones[3]}`]).toBe(cidr);
  });

  test('on GCE names podCIDR, which makes room', () => {
    const build = (spec) => fromGce(gceManifest({ networking: { gce: {} }, ...spec }), { capacity: { nodes: 2000 } });
    expect(refusal(() => build({}))).toContain(
      'In the manifest, podCIDR and serviceClusterIPRange state the tiers for pods and Services',
    );
    expect(build({ podCIDR: '10.8.0.0/13' }).network.layout.maxNodes).toBe(2048);
  });

  test('says that alias ranges take one subnet', () => {
    const subnets = [REGION, { ...REGION, name: 'extra' }];
    const warningWith = (networking) => fromGce(gceManifest({ networking, subnets })).warning('kops-one-subnet');
    expect([warningWith({ gce: {} }), warningWith({ cilium: {} })]).toEqual([
      expect.stringContaining('"us-east4" and "extra"'),
      undefined,
    ]);
  });
});
