import { ComputeInstanceGroup } from '@cdktf/provider-google/lib/compute-instance-group';
import { ComputeNetworkEndpointGroup } from '@cdktf/provider-google/lib/compute-network-endpoint-group';
import { GoogleProvider } from '@cdktf/provider-google/lib/provider';
import { Backend, ClusterNetwork, InternalLB } from 'cdk-cluster-network/gce';
import { TerraformStack } from 'cdktf';
import type { Construct } from 'constructs';
import { lockFile } from '../lock';

/** A dual-stack network in a host project, sized for 400 nodes, with TCP and HTTP proxy load balancers and a UDP one. */
export class SharedVpc extends TerraformStack {
  constructor(scope: Construct, id: string) {
    super(scope, id);
    new GoogleProvider(this, 'google', { project: 'service-project' });

    const network = new ClusterNetwork(this, 'network', {
      clusterName: 'production.example.com',
      project: 'service-project',
      hostProject: 'host-project',
      region: 'europe-west4',
      cidr: '10.4.0.0/14',
      capacity: { nodes: 400, podsPerNode: 64 },
      ipv6: true,
      flowLogs: true,
      iapSsh: true,
      labels: { team: 'platform' },
      lockFile,
    });

    const zonal = { zone: 'europe-west4-a', network: network.networkSelfLink };
    const controlPlane = new ComputeInstanceGroup(this, 'control-plane', {
      ...zonal,
      name: 'control-plane',
      namedPort: [{ name: 'api', port: 6443 }],
    });
    const ingress = new ComputeNetworkEndpointGroup(this, 'ingress', {
      ...zonal,
      name: 'ingress',
      subnetwork: network.nodeSubnet.selfLink,
    });

    // A proxy, so that a control-plane node that joins can reach the others through it.
    new InternalLB(this, 'api', {
      network,
      kind: 'proxy',
      ports: [6443],
      backends: [Backend.instanceGroup(controlPlane.selfLink, { portName: 'api' })],
      globalAccess: true,
    });
    new InternalLB(this, 'apps', {
      network,
      kind: 'proxy',
      protocol: 'http',
      ports: [80],
      backends: [Backend.neg(ingress.selfLink)],
    });
    new InternalLB(this, 'dns', {
      network,
      protocol: 'udp',
      ports: [53],
      healthCheck: { port: 8181, path: '/ready' },
      allowedSources: ['10.0.0.0/8'],
      backends: [Backend.instanceGroup(controlPlane.selfLink)],
    });
  }
}
