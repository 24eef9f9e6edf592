// Programs for what be1d35e added, and for the defaults that have changed since. Never edit one: its fixture is what that
// release emitted.
import { Stack } from 'aws-cdk-lib';
import * as aws from 'cdk-cluster-network/aws';
import * as terraform from 'cdk-cluster-network/aws-terraform';
import * as gce from 'cdk-cluster-network/gce';
import { A, B, C, ENV } from '../support/aws';
import { VPC } from '../support/aws-account';
import { backends } from '../support/gce';

const lockFile = 'network.lock.json';
const SHOP = { clusterName: 'shop', cidr: '10.0.0.0/16', zones: [A, B], lockFile };
const POOLED = { cidr: undefined, pool: { cidr: '10.0.0.0/8' } };
const PRIVATE = { name: 'private', type: 'private' } as const;
const OFFICES = ['192.168.10.0/24', '192.168.20.0/24', '192.168.30.0/24', '192.168.40.0/24'];

/** Each is a list of steps, as in aws-programs.ts. */
export const CDK_PROGRAMS = {
  'default-group-flag': [
    (stack) => {
      const own = new Stack(stack.node.root, 'Flagged', { env: ENV });
      own.node.setContext('@aws-cdk/aws-ec2:restrictDefaultSecurityGroup', true);
      new aws.ClusterNetwork(own, 'Network', { ...SHOP, zones: [A] });
    },
  ],
  'endpoints-in-existing-vpc': [
    (stack) => {
      const inVpc = { cidr: undefined, vpcId: VPC, tiers: [PRIVATE], nat: 'none' as const };
      new aws.ClusterNetwork(stack, 'Network', { ...SHOP, ...inVpc, interfaceEndpoints: ['sts'] });
    },
  ],
  'unaccepted-edit': [
    [A, B, C],
    [B, C],
  ].map((zones) => (stack) => {
    const network = new aws.ClusterNetwork(stack, 'Network', {
      ...SHOP,
      zones,
      tiers: [{ ...PRIVATE, prefixLength: 20 }],
    });
    new aws.UtilitySubnets(stack, 'Edge', { network, nat: 'single', prefixLength: 24 });
    new aws.InternalLB(stack, 'Api', { network, ports: [443], allowedSources: OFFICES });
  }),
  'removed-network': [['Shop', 'Tools'], ['Shop']].map((ids) => (stack) => {
    for (const id of ids) new aws.ClusterNetwork(stack, id, { ...SHOP, ...POOLED, zones: [A], clusterName: id });
  }),
};

export const CDKTF_PROGRAMS = {
  'aws-peered': [
    (stack) => {
      const [shop, tools] = ['shop', 'tools'].map(
        (id) =>
          new terraform.ClusterNetwork(stack, id, {
            ...SHOP,
            ...POOLED,
            zones: [A],
            clusterName: id,
            s3Endpoint: true,
          }),
      );
      tools.peerWith(shop);
      new terraform.InternalLB(stack, 'api', { network: shop, ports: [443], allowPeers: true });
      return shop.privateSubnetIds;
    },
  ],
  'gce-fleet': [
    (stack) => {
      const common = { project: 'demo-project', ...POOLED, lockFile };
      const east = new gce.ClusterNetwork(stack, 'east', {
        ...common,
        clusterName: 'east',
        region: 'us-east4',
        natAddresses: 1,
      });
      new gce.ClusterNetwork(stack, 'west', { ...common, network: east, clusterName: 'west', region: 'us-west1' });
      new gce.InternalLB(stack, 'admin', { network: east, ports: [443], backends, allowedSources: OFFICES });
    },
  ],
};
