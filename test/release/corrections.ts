// Every way in which today's output differs from the first release's: wrong results that were corrected, and warnings
// about faults that it passed over. The fixtures stay as they were recorded.

/** By program. */
export const ADDED_WARNINGS = {
  'aws-every-tier': ['cluster-range-overlap', 'hidden-range'],
  'aws-utility-beside-looked-up': ['route-may-exist'],
  'gce-defaults': ['kops-deletes-network', 'kops-node-tags'],
  'gce-every-option': ['kops-ipv6', 'kops-node-tags', 'kops-pod-range'],
  'gce-no-firewall': ['kops-deletes-network', 'kops-ipv6'],
  'gce-adopted': ['adoption-changes'],
  'gce-looked-up': ['kops-node-tags'],
};

/** The rule opened every port of a kOps control plane to nodes and pods. */
function narrowRule(rule, [sources, targets] = ['sourceRanges', 'targetTags']) {
  rule.description = 'Pods to nodes';
  rule[sources].shift();
  rule[targets].pop();
}

const CORRECTIONS = {
  'aws-looked-up'({ returned }) {
    // With pod subnets, a node takes whole interfaces there.
    returned.layout.maxNodes = 5;
  },
  'aws-kops'({ returned }) {
    const subnet = returned.kops.subnets.find(({ name }) => name === 'us-east-2a');
    Object.assign(subnet, { type: 'DualStack', ipv6CIDR: '/64#a' });
  },
  'gce-kops'(output) {
    const { returned } = output;
    returned.kops = returned.kops
      .replace('name: us-east4-shop-example-com', 'name: us-east4')
      .replace('networking:\n  gce: {}\n', '');
    narrowRule(returned.firewallRules[0]);
    narrowRule(output[Object.keys(output).find((key) => key.includes('google_compute_firewall'))!], [
      'source_ranges',
      'target_tags',
    ]);
  },
  'gce-kops-with-ids': ({ returned }) => narrowRule(returned.firewallRules[0]),
  command(output) {
    const { json } = output[Object.keys(output).find((line) => line.includes('--nodes 100'))!];
    Object.assign(json, { maxNodes: 90, findings: [{ id: 'capacity-short', severity: 'warning' }] });
    // Every rule now counts what it could not judge. The release counted a subnet with no range only once.
    const ids = ['host-bits', 'range-too-small', 'range-too-large', 'forbidden-range', 'outside-network', 'overlap'];
    const { unchecked } = output[Object.keys(output).find((line) => line.startsWith('check'))!].json;
    unchecked.splice(1, 0, ...ids.map((id) => ({ ...unchecked[0], id })));
  },
};

export function corrected(name, released) {
  const output = structuredClone(released);
  CORRECTIONS[name]?.(output);
  return output;
}

/** Programs do not notice a field that was added. */
export const withoutAddedFields = (value) =>
  JSON.parse(
    JSON.stringify(value, (key, field) => {
      if (field?.severity) return { ...field, path: undefined, fault: undefined, fix: undefined };
      return key === 'instanceType' ? undefined : field;
    }),
  );
