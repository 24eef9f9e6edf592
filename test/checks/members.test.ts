// What an app adds to one of our networks is checked with no `NetworkChecks`.
import { aws_ec2 as ec2, aws_eks as eks } from 'aws-cdk-lib';
import { NetworkChecks } from '../../lib/aws';
import { adopt, withNetwork, withVpc } from '../adopt/support';
import { A, emitted, newNetwork } from '../support/aws';
import * as gce from '../support/gce';
import { refusal } from '../support/scratch';
import * as terraform from '../support/terraform';

function onCdk(props, add) {
  const { stack, network } = newNetwork(props);
  add(network.vpc, stack);
  return emitted(stack);
}

describe('under the CDK', () => {
  const route = (destinationCidrBlock) => (vpc) =>
    vpc.privateSubnets[0].addRoute('Own', {
      routerType: ec2.RouterType.TRANSIT_GATEWAY,
      routerId: 'tgw-1',
      destinationCidrBlock,
    });
  const nodes = (vpc, stack) =>
    new eks.CfnNodegroup(stack, 'Nodes', {
      clusterName: 'test',
      nodeRole: 'role',
      subnets: vpc.selectSubnets().subnetIds,
    });

  test('a second default route is refused', () => {
    expect(refusal(() => onCdk({}, route('0.0.0.0/0')))).toMatch(
      /takes the route to 0.0.0.0\/0 in .*\[cdk-cluster-network:conflict\]/,
    );
    expect(onCdk({}, route('192.168.0.0/16')).warnings).toEqual([]);
  });

  test('a second attachment to one transit gateway is refused', () => {
    const routes = [{ destination: '192.168.0.0/16', kind: 'transit-gateway', id: 'tgw-1' }];
    const attach = (transitGatewayId) => (vpc, stack) =>
      new ec2.CfnTransitGatewayAttachment(stack, 'Own', {
        transitGatewayId,
        vpcId: vpc.vpcId,
        subnetIds: vpc.selectSubnets().subnetIds,
      });
    expect(refusal(() => onCdk({ routes }, attach('tgw-1')))).toContain('Stack/Own takes the attachment of');
    expect(onCdk({ routes }, attach('tgw-2')).warnings).toEqual([]);
  });

  test('nodes with no egress are warned of, and the advice works', () => {
    expect(onCdk({ nat: 'none' }, nodes).warning('nodes-without-egress')).toMatch(
      /Stack\/Nodes has nodes in .*interfaceEndpoints: true/,
    );
    expect(onCdk({ nat: 'none', interfaceEndpoints: true }, nodes).warnings).toEqual([]);
    expect(onCdk({}, nodes).warnings).toEqual([]);
  });

  test('a NAT gateway in a private subnet is warned of', () => {
    const nat = (tier) => (vpc, stack) =>
      new ec2.CfnNatGateway(stack, 'Own', { subnetId: vpc[tier][0].subnetId, allocationId: 'eipalloc-1' });
    expect(onCdk({}, nat('privateSubnets')).warning('nat-without-internet')).toContain('Stack/Own is in');
    expect(onCdk({}, nat('publicSubnets')).warnings).toEqual([]);
  });

  test("an endpoint of the app's that shuts pods out is warned of, and ours do not", () => {
    const props = {
      secondaryCidrs: ['100.64.0.0/16'],
      tiers: [
        { name: 'private', type: 'private' },
        { name: 'utility', type: 'utility' },
        { name: 'pods', type: 'pods', within: '100.64.0.0/16' },
      ],
      interfaceEndpoints: ['ecr.api'],
    };
    const endpoint = (vpc) => vpc.addInterfaceEndpoint('Sts', { service: ec2.InterfaceVpcEndpointAwsService.STS });
    expect(onCdk(props, endpoint).warnings).toEqual([
      expect.stringMatching(/Sts\/Resource admits the VPC's first range.*from 100.64.0.0\/16/),
    ]);
    expect(
      onCdk(props, (vpc) => endpoint(vpc).connections.allowDefaultPortFrom(ec2.Peer.ipv4('100.64.0.0/16'))).warnings,
    ).toEqual([]);
  });

  test('an endpoint with private DNS is refused in an adopted VPC that has no DNS hostnames', () => {
    const adoption = adopt(withVpc({ enableDnsHostnames: false }).directory);
    const use = (vpc) => vpc.addInterfaceEndpoint('Sts', { service: ec2.InterfaceVpcEndpointAwsService.STS });
    expect(refusal(() => withNetwork(adoption, { use }))).toContain(
      'which has DNS hostnames off, and AWS refuses that',
    );
  });

  test("NetworkChecks does not repeat a network's own warning, nor bring back one that is waived", () => {
    const checked = (vpc, stack) => NetworkChecks.addTo(stack);
    const cidr = '172.17.0.0/16';
    expect(onCdk({ cidr }, checked).warnings).toEqual([expect.stringContaining(':docker-range]')]);
    expect(onCdk({ cidr, waivers: { 'docker-range': 'No Docker' } }, checked).warnings).toEqual([]);
  });

  test("Karpenter's tag among tags is warned of once, and the advice works", () => {
    const tags = { 'karpenter.sh/discovery': 'test' };
    expect(onCdk({ tags, nodeZones: [A] }, nodes).warnings).toEqual([
      expect.stringMatching(/tags.karpenter.sh\/discovery goes on utility-us-east-2a.*karpenterDiscovery: true/),
    ]);
    expect(onCdk({ karpenterDiscovery: true }, nodes).warnings).toEqual([]);
  });
});

test('under cdktf, a second default route is refused', () => {
  const synth = (destination_cidr_block) => {
    const { stack, network } = terraform.newNetwork();
    const route_table_id = network.routeTableIds.private[A];
    terraform.resource(stack, 'aws_route', { route_table_id, destination_cidr_block, transit_gateway_id: 'tgw-1' });
    return terraform.emitted(stack);
  };
  expect(refusal(() => synth('0.0.0.0/0'))).toContain('[cdk-cluster-network:conflict]');
  expect(synth('192.168.0.0/16').warnings).toEqual([]);
});

describe('on GCE', () => {
  function synth(props, fieldsOf) {
    const { stack, network } = gce.newNetwork(props);
    terraform.resource(stack, 'google_container_cluster', {
      name: 'gke',
      subnetwork: network.nodeSubnet.selfLink,
      ...fieldsOf(network),
    });
    return gce.emitted(stack);
  }

  test('a cluster that names a range which the subnet lacks is refused', () => {
    const naming = (cluster_secondary_range_name) => ({ ip_allocation_policy: { cluster_secondary_range_name } });
    expect(refusal(() => synth({}, () => naming('pods')))).toMatch(
      /names the secondary range "pods".*use one of "pods-test"/,
    );
    expect(synth({}, (network) => naming(network.podsRangeName)).warnings).toEqual([]);
  });

  test("private nodes that reach neither a NAT nor Google's APIs are warned of", () => {
    const isPrivate = () => ({ private_cluster_config: { enable_private_nodes: true } });
    const withoutAccess = (network) => {
      for (const each of network.node
        .findAll()
        .filter((each) => each.terraformResourceType === 'google_compute_subnetwork'))
        each.addOverride('private_ip_google_access', false);
      return isPrivate();
    };
    expect(synth({ nat: 'none' }, withoutAccess).warning('nodes-without-egress')).toContain("nat: 'single'");
    expect(synth({ nat: 'single' }, withoutAccess).warnings).toEqual([]);
    expect(synth({ nat: 'none' }, isPrivate).warnings).toEqual([]);
  });
});
