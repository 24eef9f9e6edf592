// A network beside other things: another stack's look-up, peers, adopted subnets and managed groups.
import { ComputeInstanceGroupManager } from '@cdktf/provider-google/lib/compute-instance-group-manager';
import { Backend, ClusterNetwork, InternalLB } from '../../lib/gce';
import { useCompute } from '../support/compute';
import { BASE, emitted, newNetwork, newStack } from '../support/gce';
import { refusal, scratch, withEnv } from '../support/scratch';

const compute = useCompute();
const cache = () => ({ contextFile: scratch('context.json'), lockFile: scratch('lock.json') });
const inShared = (props) =>
  withEnv(compute.env(), () => emitted(newNetwork({ existingNetwork: 'shared', ...cache(), ...props }).stack));

test.each(['alias', 'overlay'])(
  "a look-up finds the nodes' subnet of a network that we made, with %s pods",
  async (podNetworking) => {
    const made = emitted(newNetwork({ podNetworking }).stack);
    await compute.network('test');
    for (const { name, ip_cidr_range, description, secondary_ip_range = [] } of made.all('subnetwork')) {
      const secondaryIpRanges = secondary_ip_range.map((range) => ({
        rangeName: range.range_name,
        ipCidrRange: range.ip_cidr_range,
      }));
      await compute.subnet('test', name, ip_cidr_range, { description, secondaryIpRanges });
    }
    const found = withEnv(compute.env(), () =>
      ClusterNetwork.fromLookup(newStack(), 'found', { ...BASE, ...cache(), clusterName: 'other', network: 'test' }),
    );
    expect([found.nodeSubnet.name, found.layout.podNetworking]).toEqual(['private-test', podNetworking]);
  },
);

test('only a waiver ends the warning about peers', async () => {
  await compute.network('shared', { peerings: [{ name: 'office' }] });
  expect(inShared({ reserved: ['192.168.0.0/24'] }).warning('peered-network')).toContain('and then waive this');
  expect(inShared({ waivers: { 'peered-network': 'They are in reserved' } }).warnings).toEqual([]);
});

test('adopting a subnet says what changes in it, and each can be avoided', async () => {
  await compute.network('shared');
  await compute.subnet('shared', 'private-test', '10.9.0.0/22', {
    secondaryIpRanges: [{ rangeName: 'old-pods', ipCidrRange: '10.8.0.0/17' }],
  });
  const tiers = ['private', 'pods'].map((type) => ({ name: type, type }));
  const adopt = (props) => inShared({ adoptSubnets: ['private'], tiers, ...props });
  expect(adopt({}).warning('adoption-changes')).toMatch(
    /adds the secondary ranges pods-test.*\{ pods: "old-pods" \}.*set nat: "none"/s,
  );
  const kept = adopt({ flowLogs: true, subnetNames: { pods: 'old-pods' }, nat: 'none' });
  expect(kept.warning('adoption-changes')).toBeUndefined();
  // What the look-up cannot see stays as it is, until a prop states it.
  expect([adopt({}), kept].map(({ all }) => all('subnetwork')[0].lifecycle.ignore_changes)).toEqual([
    ['description', 'private_ip_google_access', 'log_config'],
    ['description', 'private_ip_google_access', 'secondary_ip_range'],
  ]);
  expect([kept.ranges, kept.all('router_nat')]).toEqual([
    { 'private-test': '10.9.0.0/22', 'old-pods': '10.8.0.0/17' },
    [],
  ]);
});

describe.each(['its own', 'another'])('a managed group in %s stack', (where) => {
  function build(attribute) {
    const { stack, network } = newNetwork();
    const scope = where === 'another' ? newStack('groups', stack.node.root as any) : stack;
    const manager = new ComputeInstanceGroupManager(scope, 'nodes', {
      name: 'nodes',
      baseInstanceName: 'node',
      version: [{ instanceTemplate: 'node' }],
    });
    new InternalLB(stack, 'api', { network, ports: [443], backends: [Backend.instanceGroup(manager[attribute])] });
    return emitted(stack);
  }

  test.each(['selfLink', 'id'])('is refused by its %s', (attribute) => {
    expect(refusal(() => build(attribute))).toContain("pass the manager's instanceGroup attribute");
  });

  test('is accepted by its group', () => {
    expect(build('instanceGroup').all('region_backend_service')[0].backend[0].group).toMatch(/instance_group\}$/);
  });
});
