import { parse, parseAllDocuments } from 'yaml';
import { ClusterNetwork, UtilitySubnets } from '../../lib/aws';
import { A, B, C, emitted, newNetwork } from '../support/aws';
import { deployed, synthIn, VPC } from '../support/aws-account';
import { cli, saved } from '../support/cli';
import * as gce from '../support/gce';
import { cluster, yaml } from '../support/kops';
import { refusal } from '../support/scratch';

const SERVICE = 'service.beta.kubernetes.io/aws-load-balancer';
const TIERS = ['private', 'utility', 'pods', 'isolated'].map((type) => ({ name: type, type }));
const shapeOf = ({ name, tier, type, zone, cidr, parent }: any) => ({ name, tier, type, zone, cidr, parent });

/** The output of a setting, as a deploy would fill it in. A subnet's ID is `subnet-TIER-ZONE`. */
function output(props, settingOf) {
  const { stack, network } = newNetwork(props);
  settingOf(network.kubernetes).addOutput('Setting');
  const out = emitted(stack);
  const fill = (part) => {
    if (typeof part === 'string') return part;
    if (part['Fn::GetAtt']) return `name-of-${out.resources[part['Fn::GetAtt'][0]].Properties.AvailabilityZoneId}`;
    const [name] = out.names([part]);
    return typeof name === 'string' ? `subnet-${name}` : VPC;
  };
  const { Value } = out.outputs.Setting;
  const text = (Value['Fn::Join']?.[1] ?? [Value]).map(fill).join('');
  return { text, network, out, value: parseAllDocuments(text, { version: '1.1' }).map((document) => document.toJS()) };
}

describe('on AWS', () => {
  test('the kOps block has zones and IDs, and no idle zone, pod subnet or isolated one', () => {
    const props = { nodeZones: [A], tiers: TIERS, secondaryCidrs: ['100.100.0.0/16'] };
    const { value, out } = output(props, (settings) => settings.kops());
    const entry = (tier, type) => ({
      name: `${tier}-${A}`,
      type,
      zone: A,
      cidr: out.cidrs[`${tier}-${A}`],
      id: `subnet-${tier}-${A}`,
      egress: 'External',
    });
    expect(value).toEqual([
      {
        networkID: VPC,
        networkCIDR: '10.0.0.0/16',
        additionalNetworkCIDRs: ['100.100.0.0/16'],
        subnets: [entry('private', 'Private'), entry('utility', 'Utility')],
        DisableSubnetTags: true,
      },
    ]);
  });

  test('what is written for kOps reads back to the same layout, in the command and in the construct', () => {
    const tiers = [{ name: 'web', type: 'public' }, ...TIERS.slice(0, 2)];
    const { value, network, out } = output({ tiers }, (settings) => settings.kops());
    const manifest = yaml(cluster(value[0]));
    const expected = network.layout.subnets.map(shapeOf);
    expect(cli('plan --json -f', [saved(manifest)]).json.subnets.map(shapeOf)).toEqual(expected);
    const live = deployed(out).map((subnet, index) => ({ ...subnet, id: `subnet-${out.subnets[index].name}` }));
    const { built } = synthIn(live, (stack) =>
      ClusterNetwork.fromKopsManifest(stack, 'Again', { manifest, lockFile: false }),
    );
    expect(built.layout.subnets.map(shapeOf)).toEqual(expected);
  });

  test('a network in zone IDs gives kOps and the CNI zone names', () => {
    const props = { zones: ['use2-az1'], tiers: TIERS };
    expect(output(props, (settings) => settings.kops()).value[0].subnets[0].zone).toBe('name-of-use2-az1');
    expect(output(props, (settings) => settings.eniConfigs()).value[0].metadata.name).toBe('name-of-use2-az1');
  });

  test('a name that YAML would take for something else stays text', () => {
    const subnetNames = { [`private-${A}`]: 'no', [`utility-${A}`]: '1_0' };
    const { value } = output({ zones: [A], subnetNames }, (settings) => settings.kops());
    expect(value[0].subnets.map(({ name }) => name)).toEqual(['no', '1_0']);
  });

  test('the eksctl block of a one-zone cluster has two zones', () => {
    const [{ vpc }] = output({ nodeZones: [C] }, (settings) => settings.eksctl()).value;
    expect(vpc).toMatchObject({
      id: VPC,
      cidr: '10.0.0.0/16',
      controlPlaneSubnetIDs: [`subnet-private-${A}`, `subnet-private-${C}`],
    });
    expect(vpc.subnets.private[`private-${C}`]).toEqual({ id: `subnet-private-${C}`, az: C, cidr: '10.0.128.0/18' });
    expect(Object.keys(vpc.subnets.public)).toEqual([`utility-${A}`, `utility-${C}`]);
  });

  test('a Service is pinned to the node zones, and an Ingress to a second zone too', () => {
    const annotations = (method, options?) =>
      output({ nodeZones: [B] }, (settings) => settings[method](options)).value[0];
    expect(annotations('serviceAnnotations')).toEqual({
      [`${SERVICE}-subnets`]: `subnet-private-${B}`,
      [`${SERVICE}-scheme`]: 'internal',
      [`${SERVICE}-internal`]: 'true',
    });
    expect(annotations('serviceAnnotations', { scheme: 'internet-facing' })).toEqual({
      [`${SERVICE}-subnets`]: `subnet-utility-${B}`,
      [`${SERVICE}-scheme`]: 'internet-facing',
    });
    expect(annotations('ingressAnnotations', { scheme: 'internet-facing' })).toEqual({
      'alb.ingress.kubernetes.io/subnets': `subnet-utility-${B},subnet-utility-${A}`,
      'alb.ingress.kubernetes.io/scheme': 'internet-facing',
    });
  });

  test('utility subnets that were added later are in the settings', () => {
    const { stack, network } = newNetwork({ zones: [A], tiers: TIERS.slice(0, 1) });
    const [{ subnetId }] = new UtilitySubnets(stack, 'Utility', { network }).subnets;
    expect(network.kubernetes.serviceAnnotations({ scheme: 'internet-facing' }).value[`${SERVICE}-subnets`]).toBe(
      subnetId,
    );
    expect(network.kubernetes.kops().value.subnets[1].id).toBe(subnetId);
  });

  test('each node zone has an ENIConfig', () => {
    const { value } = output({ nodeZones: [A, B], tiers: TIERS }, (settings) =>
      settings.eniConfigs({ securityGroupIds: ['sg-0a'] }),
    );
    expect(value).toEqual(
      [A, B].map((name) => ({
        apiVersion: 'crd.k8s.amazonaws.com/v1alpha1',
        kind: 'ENIConfig',
        metadata: { name },
        spec: { subnet: `subnet-pods-${name}`, securityGroups: ['sg-0a'] },
      })),
    );
  });

  test('no setting throws while a look-up is pending', () => {
    const live = [A, B].flatMap((zone, index) =>
      ['Private', 'Public'].map((kind, other) => ({
        id: `subnet-${kind}${index}`,
        zone,
        kind,
        cidr: `10.0.${2 * index + other}.0/24`,
      })),
    );
    const { built, rounds } = synthIn(live, (stack) => {
      const { kubernetes } = ClusterNetwork.fromLookup(stack, 'Network', {
        lockFile: false,
        clusterName: 'test',
        subnetIds: live.map(({ id }) => id),
      });
      return [kubernetes.kops(), kubernetes.eksctl(), kubernetes.ingressAnnotations({ scheme: 'internet-facing' })];
    });
    expect(rounds).toBe(3);
    expect(built[2].text).toContain('subnets: subnet-Public0,subnet-Public1\n');
  });

  test.each([
    [{ zones: [A] }, (settings) => settings.eksctl(), 'needs two zones'],
    [{ zones: [A] }, (settings) => settings.ingressAnnotations(), 'an application load balancer needs two zones'],
    [
      { cidr: '10.0.0.0/24' },
      (settings) => settings.ingressAnnotations({ scheme: 'internet-facing' }),
      'too small for an application load balancer',
    ],
    [
      { tiers: TIERS.slice(0, 1) },
      (settings) => settings.serviceAnnotations({ scheme: 'internet-facing' }),
      'add a utility tier',
    ],
    [{}, (settings) => settings.serviceAnnotations({ scheme: 'external' }), 'scheme "external" is not one of'],
    [{}, (settings) => settings.eniConfigs(), 'add a tier of type "pods"'],
    [{ tiers: TIERS }, (settings) => settings.eniConfigs({ securityGroupIds: ['a\nb'] }), '"a\\nb" must be an ID'],
  ])('what cannot work is refused: %#', (props, settingOf, message) => {
    expect(refusal(() => output(props, settingOf))).toContain(message);
  });
});

describe('on GCE', () => {
  const readBack = (network) => {
    const manifest = yaml(
      cluster({ cloudProvider: 'gce', ...parse(network.kubernetes.kops().text) }, network.clusterName),
    );
    return cli('plan --json -f', [saved(manifest)]).json;
  };

  test('with alias ranges, kOps gets one subnet and all three ranges, and they read back', () => {
    const { network } = gce.newNetwork({ hostProject: 'host' });
    expect(network.kubernetes.kops().value).toEqual({
      networkID: 'host/test',
      subnets: [
        {
          name: 'private-test',
          id: 'private-test',
          type: 'Private',
          region: 'us-east4',
          cidr: '10.0.144.0/22',
          egress: 'External',
        },
      ],
      hooks: [expect.objectContaining({ manifest: expect.stringContaining('network-project-id = host') })],
      networking: { gce: {} },
      podCIDR: '10.0.0.0/17',
      serviceClusterIPRange: '10.0.128.0/20',
      nonMasqueradeCIDR: '10.0.0.0/16',
    });
    expect(readBack(network).subnets.map(shapeOf)).toEqual(
      network.layout.subnets.filter(({ type }) => type !== 'utility').map(shapeOf),
    );
  });

  test('with an overlay, every subnet reads back, under a dotted name too', () => {
    const { network } = gce.newNetwork({ clusterName: 'shop.example.com', podNetworking: 'overlay' });
    expect(readBack(network).subnets.map(shapeOf)).toEqual(network.layout.subnets.map(shapeOf));
  });

  test('a pod range that kOps would not find is refused', () => {
    const { network } = gce.newNetwork({ subnetNames: { pods: 'other' } });
    expect(refusal(() => network.kubernetes.kops())).toContain('kOps needs a secondary range named "pods-test"');
  });

  test('a Service names the utility subnet, and a setting can be an output', () => {
    const { stack, network } = gce.newNetwork();
    network.kubernetes.serviceAnnotations({ globalAccess: true }).addOutput('annotations');
    expect(parse(gce.emitted(stack).config.output.annotations.value)).toEqual({
      'networking.gke.io/load-balancer-type': 'Internal',
      'networking.gke.io/internal-load-balancer-subnet': 'utility-test',
      'networking.gke.io/internal-load-balancer-allow-global-access': 'true',
    });
  });

  describe.each(['a"b', 'a\nb', '${a}'])('the text %j', (text) => {
    test.each([
      { clusterName: text },
      { project: text },
      { networkName: text },
      { nodeTags: [text] },
      { subnetNames: { private: text } },
      { labels: { a: text } },
    ])('is refused in %j', (props) =>
      expect(refusal(() => gce.newNetwork(props))).toContain(`${JSON.stringify(text)} must be`),
    );
  });

  test('a log filter that Terraform would evaluate is refused', () => {
    expect(refusal(() => gce.newNetwork({ flowLogs: { filterExpr: 'a == "${b}"' } }))).toContain(
      'which Terraform would evaluate',
    );
  });
});
