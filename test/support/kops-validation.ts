// The rules by which kOps accepts the network part of a manifest, written apart from the code under test.
import { BlockList } from 'node:net';
import { parseAllDocuments } from 'yaml';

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
