import { stringify } from 'yaml';

export const cluster = (spec, name = 'shop.example.com') => ({
  apiVersion: 'kops.k8s.io/v1alpha2',
  kind: 'Cluster',
  metadata: { name },
  spec: { cloudProvider: 'aws', ...spec },
});

export const group = (subnets, spec = {}, labels?) => ({
  apiVersion: 'kops.k8s.io/v1alpha2',
  kind: 'InstanceGroup',
  metadata: { name: 'nodes', labels },
  spec: { role: 'Node', subnets, ...spec },
});

/** As `kops create cluster` names them. */
export const subnet = (type, zone, more = {}) => ({
  name: type === 'Utility' ? `utility-${zone}` : zone,
  type,
  zone,
  ...more,
});

export const yaml = (...documents) => documents.map((document) => stringify(document)).join('---\n');
