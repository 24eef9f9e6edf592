// The README's five failures under kOps, each for a new cluster and for one that is running.
import { cli, saved } from '../support/cli';
import { useCompute } from '../support/compute';
import { cloudControllerManager, loadBalancerController } from '../support/controllers';
import { synthIn } from '../support/aws-account';
import { ClusterNetwork } from '../../lib/aws';
import { A, B, C, ZONES } from '../support/aws';
import { group, subnet, yaml } from '../support/kops';
import { awsManifest, awsResources, DASHED, GCE_SUBNET, gceManifest, gceResources, NAME } from '../support/kops-made';
import { balancerSubnets, documentsOf, gceConfAfterBoot, kopsTags } from '../support/kops-validation';
import { withEnv } from '../support/scratch';
import { newCluster, runningCluster } from './support';

const compute = useCompute();
const prefixesOf = ({ subnets }) => subnets.map(({ cidr }) => Number(cidr.split('/')[1])).sort();

describe('tiny subnets', () => {
  const spec = { networkCIDR: '10.0.0.0/24' };

  test('a new cluster is told to delete the lines that kOps wrote, which works', () => {
    const subnets = ZONES.flatMap((zone, index) => [
      subnet('Private', zone, { cidr: `10.0.0.${64 * (index + 1)}/26` }),
      subnet('Utility', zone, { cidr: `10.0.0.${8 * index}/29` }),
    ]);
    const manifest = awsManifest({ subnets, spec, isRunning: false });
    const write = newCluster('aws');
    const lines = [...write(manifest).err.matchAll(/cluster\.yaml:(\d+): .* delete this line/g)].map(([, line]) =>
      Number(line),
    );
    expect(lines).toHaveLength(3);
    const mended = manifest.split('\n').filter((_, index) => !lines.includes(index + 1));
    expect(prefixesOf(write(mended.join('\n')))).toEqual([26, 26, 26, 28, 28, 28]);
  });

  test('a running cluster in one zone of a /24 grows to three', () => {
    const subnets = [subnet('Private', A, { cidr: '10.0.0.64/26' }), subnet('Utility', A, { cidr: '10.0.0.0/28' })];
    const write = runningCluster(awsResources, { subnets, cidr: spec.networkCIDR });
    write(awsManifest({ subnets, spec }));
    const more = [B, C].flatMap((zone) => [subnet('Private', zone), subnet('Utility', zone)]);
    const grown = write(awsManifest({ subnets: [...subnets, ...more], spec }), { zones: ZONES });
    expect(prefixesOf(grown)).toEqual([26, 26, 26, 28, 28, 28]);
    expect(grown.spec.subnets.slice(0, 2)).toMatchObject(subnets);
    expect(grown.spec.subnets.map(({ id }) => id).sort()).toEqual(grown.subnets.map(({ id }) => id).sort());
  });
});

describe('idle zones', () => {
  /** The zones that either controller gives a Service, once kOps has done its tagging. */
  function zonesOfServices({ subnets, filled }) {
    const tagged = subnets.map((each) => ({ ...each, tags: { ...each.tags, ...kopsTags(filled)[each.id] } }));
    const found = [cloudControllerManager, loadBalancerController].flatMap((pick) =>
      ['internal', 'external'].flatMap((scheme) => pick(tagged, NAME, scheme)),
    );
    return [...new Set(found)];
  }

  test('a new cluster with a bastion in every zone has its Services and its API in one', () => {
    const made = newCluster('aws')(awsManifest({ workers: [A], isRunning: false }));
    expect(zonesOfServices(made)).toEqual([A]);
    expect(balancerSubnets(made.filled)).toEqual({
      api: [`utility-${A}`],
      bastion: ZONES.map((zone) => `utility-${zone}`),
    });
    expect(zonesOfServices({ ...made, filled: made.filled.replace('DisableSubnetTags: true', '') })).toEqual(ZONES);
  });

  test("a running cluster goes from three zones to one, and kOps's load balancers lose no subnet", () => {
    const write = runningCluster(awsResources);
    expect(zonesOfServices(write(awsManifest()))).toEqual(ZONES);
    write(awsManifest({ workers: [A] }));
    const idle = write(awsManifest({ workers: [A] }), { nodeZones: [A] });
    expect([zonesOfServices(idle), idle.err]).toEqual([[A], '']);
    expect(idle.subnets.filter(({ tags }) => tags.KubernetesCluster).map(({ zone }) => zone)).toEqual([A, A]);
    expect(balancerSubnets(idle.filled)).toEqual(balancerSubnets(awsManifest()));
  });
});

describe('a zone typed twice', () => {
  const live = ZONES.flatMap((zone, index) => [
    { id: `subnet-0${index}`, zone, cidr: `172.20.${index}.0/24`, kind: 'Private' },
    { id: `subnet-1${index}`, zone, cidr: `172.20.1${index}.0/24`, kind: 'Public' },
  ]);
  const subnets = live.map(({ id, zone, kind }) => ({
    ...subnet(kind === 'Public' ? 'Utility' : 'Private', zone),
    id,
    zone: undefined,
  }));
  function filled(isRunning) {
    const [document] = documentsOf(awsManifest({ subnets, isRunning }));
    const manifest = yaml(document, group([A]));
    const build = (stack) =>
      ClusterNetwork.fromKopsManifest(stack, 'Network', { manifest, lockFile: false }).kubernetes.kopsManifest();
    return synthIn(live, build, { cidr: '172.20.0.0/16' }).built.value;
  }

  test('a new cluster gives only IDs, and gets the zone that it has nodes in', () => {
    expect(filled(false).subnets).toMatchObject(live.slice(0, 2).map(({ id, zone }) => ({ id, zone })));
    expect(filled(false).DisableSubnetTags).toBeUndefined();
  });

  test('a running cluster gives only IDs, and keeps every subnet', () => {
    expect(
      filled(true)
        .subnets.map(({ id, zone }) => `${id} ${zone}`)
        .sort(),
    ).toEqual(live.map(({ id, zone }) => `${id} ${zone}`).sort());
    expect(filled(true).DisableSubnetTags).toBe(true);
  });
});

describe('no subnetwork', () => {
  const checked = (manifest) => cli('check --json', [saved(manifest)]).json.findings.map(({ id }) => id);

  test.each([
    ['new', () => newCluster('gce'), gceManifest({}, false)],
    ['running', () => runningCluster(gceResources), gceManifest()],
  ])('a %s cluster gives its cloud controller the subnet', (_, start, manifest) => {
    const { filled, config } = start()(manifest);
    const [{ name }] = Object.values<any>(config.resource.google_compute_subnetwork);
    expect(gceConfAfterBoot(filled)).toBe(`${gceConfAfterBoot(manifest)}subnetwork-name = ${name}\n`);
    expect([checked(manifest), checked(filled)]).toEqual([['no-subnetwork'], []]);
  });
});

describe('a clashing subnet', () => {
  const withRange = (cidr, isRunning) => gceManifest({ subnets: [{ ...GCE_SUBNET, cidr }] }, isRunning);

  test('a new cluster is stopped by a leftover subnet, with both ranges', async () => {
    await compute.network(DASHED);
    await compute.subnet(DASHED, `us-east4-${DASHED}`, '10.0.16.0/20');
    const write = newCluster('gce', { preflight: true, kopsNames: true });
    const { status, err } = withEnv(compute.env(), () => write(withRange('10.0.32.0/19', false)));
    expect([status > 0, err]).toEqual([true, expect.stringMatching(/10\.0\.16\.0\/20.*10\.0\.32\.0\/19/)]);
  });

  test("a running cluster keeps its subnet's range, and is stopped if its manifest has another", () => {
    const write = runningCluster(gceResources);
    expect(write(withRange('10.0.64.0/19', true)).err).toContain(
      `spec.subnets[0].cidr is 10.0.64.0/19, but the network's us-east4-${DASHED} has 10.0.32.0/19; correct it, or delete this line`,
    );
    expect(write(withRange(undefined, true)).spec.subnets).toMatchObject([GCE_SUBNET]);
  });
});
