// What kOps does with the network part of a manifest, written from its source and apart from the code under test.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { BlockList } from 'node:net';
import { parseAllDocuments } from 'yaml';
import { scratch } from './scratch';

function contains(outer, inner) {
  const [[start, prefix], [address, innerPrefix]] = [outer.split('/'), inner.split('/')];
  const list = new BlockList();
  list.addSubnet(start, Number(prefix));
  return list.check(address) && Number(innerPrefix) >= Number(prefix);
}

export const documentsOf = (text) =>
  parseAllDocuments(text, { version: '1.1' }).map((document) => {
    if (document.errors.length > 0) throw document.errors[0];
    return document.toJS();
  });

/** What kOps would refuse in a manifest whose network exists. */
export function kopsFaults(text) {
  const documents = documentsOf(text);
  const { spec, apiVersion } = documents.find((document) => document?.kind === 'Cluster');
  const network = apiVersion.endsWith('3') ? spec.networking : spec;
  const onGce = spec.cloudProvider === 'gce' || spec.cloudProvider.gce !== undefined;
  const { subnets, networkCIDR, additionalNetworkCIDRs = [], podCIDR, nonMasqueradeCIDR = '100.64.0.0/10' } = network;
  const names = subnets.map(({ name }) => name);
  const named = [
    ...documents.filter((document) => document?.kind === 'InstanceGroup').flatMap((group) => group.spec.subnets ?? []),
    ...(spec.api?.loadBalancer?.subnets ?? []).map(({ name }) => name),
  ];
  const cnis = ['gce', 'gcp', 'kindnet', 'kubenet', 'cni', 'calico', 'cilium', 'amazonvpc'].filter(
    (key) => spec.networking?.[key],
  );
  const hasAliases = onGce && ['gce', 'gcp', 'kindnet'].includes(cnis[0]);
  const rules = {
    'no networkID': !network.networkID,
    'a subnet has no id': subnets.some(({ id }) => typeof id !== 'string'),
    'a subnet is listed twice': new Set(names).size < names.length,
    'a subnet that is named is not listed': named.some((name) => !names.includes(name)),
    'a subnet with an id has routes': subnets.some(({ id, additionalRoutes }) => id && additionalRoutes),
    'an internal API has no private subnet':
      spec.api?.loadBalancer?.type === 'Internal' && !subnets.some(({ type }) => type === 'Private'),
    'two CNIs': cnis.length > 1,
    'podCIDR is outside nonMasqueradeCIDR': podCIDR && !contains(nonMasqueradeCIDR, podCIDR),
    'a name is too long': onGce && names.some(({ length }) => length > 36),
    'GCE takes a region, and no zone or networkCIDR':
      onGce && (networkCIDR || subnets.some(({ zone, region }) => zone || !region)),
    'alias ranges take one subnet and all three ranges':
      hasAliases && !(subnets.length === 1 && subnets[0].cidr && podCIDR && network.serviceClusterIPRange),
    'a subnet has no zone, or is outside the VPC':
      !onGce &&
      subnets.some(
        ({ zone, cidr }) =>
          !zone || (cidr && ![networkCIDR, ...additionalNetworkCIDRs].some((range) => contains(range, cidr))),
      ),
  };
  return Object.keys(rules).filter((rule) => rules[rule]);
}

const clusterIn = (text) => documentsOf(text).find((document) => document?.kind === 'Cluster');

/** By subnet ID, the tags that `kops update cluster` adds to the subnets of a v1alpha2 manifest on AWS. */
export function kopsTags(text): Record<string, Record<string, string>> {
  const { metadata, spec } = clusterIn(text);
  const tagsOf = (type) => ({
    [`kubernetes.io/cluster/${metadata.name}`]: 'shared',
    [`kubernetes.io/role/${type === 'Private' ? 'internal-elb' : 'elb'}`]: '1',
    SubnetType: type,
  });
  return Object.fromEntries(spec.DisableSubnetTags ? [] : spec.subnets.map(({ id, type }) => [id, tagsOf(type)]));
}

/** The subnets of kOps's public load balancers, by name. kOps refuses an update that takes one away. */
export function balancerSubnets(text) {
  const { spec } = clusterIn(text);
  const open = spec.subnets.filter(({ type }) => type !== 'Private').map(({ name }) => name);
  return { api: spec.api.loadBalancer.subnets?.map(({ name }) => name) ?? open, bastion: open };
}

/** gce.conf on a control-plane machine: as kOps writes it, and then as each command of the hooks leaves it, `boots` times over. */
export function gceConfAfterBoot(text, { boots = 1, more = '' } = {}) {
  const { metadata, spec } = clusterIn(text);
  const file = scratch('cloud.config');
  writeFileSync(
    file,
    `[global]\nnode-tags = ${metadata.name.replaceAll('.', '-')}-k8s-io-role-node\nmultizone = true\n${more}`,
  );
  const commands = (spec.hooks ?? []).flatMap(
    ({ manifest = '' }) => manifest.match(/(?<=^ExecStart=).*cloud\.config.*/gm) ?? [],
  );
  // With no $, % or backslash in it, a shell splits a command into the same words as systemd does.
  expect(commands.join()).not.toMatch(/[$%\\`]/);
  for (const command of Array(boots).fill(commands).flat())
    execFileSync('/bin/sh', ['-c', command.replaceAll('/etc/kubernetes/cloud.config', file)]);
  return readFileSync(file, 'utf8');
}
