// `check` on plans that Terraform and OpenTofu write, for configurations as people write them.
import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { useCompute } from '../support/compute';
import { checked } from '../support/templates';
import { awsWorkspace } from './support/aws-terraform';
import { useMoto } from './support/moto';
import { ok } from './support/run';
import { ENGINES, workspace } from './support/terraform';

const moto = useMoto();
const compute = useCompute();

const block = (head, fields) =>
  `${head} {\n${Object.entries(fields)
    .map(([key, value]) => (typeof value === 'object' ? block(key, value) : `${key} = ${value}\n`))
    .join('')}}\n`;
const vpc = (name, fields = {}) =>
  block(`module "${name}"`, {
    source: '"./vpc"',
    cidr: '"10.0.0.0/16"',
    zones: '["us-east-2a", "us-east-2b"]',
    private: '["10.0.0.0/20", "10.0.16.0/20"]',
    public: '{ us-east-2a = "10.0.32.0/24", us-east-2b = "10.0.33.0/24" }',
    ...fields,
  });
const ROLE = '"arn:aws:iam::123456789012:role/eks"';
const CLUSTER_MODULE = [
  'variable "subnet_ids" {}\nvariable "control_plane_subnet_ids" {\ndefault = []\n}\n',
  block('resource "aws_eks_cluster" "this"', {
    name: '"shop"',
    role_arn: ROLE,
    vpc_config: { subnet_ids: 'coalescelist(var.control_plane_subnet_ids, var.subnet_ids)' },
  }),
].join('');
const nodes = (subnet_ids) =>
  block('resource "aws_eks_node_group" "nodes"', {
    cluster_name: '"shop"',
    node_role_arn: ROLE,
    subnet_ids,
    scaling_config: { desired_size: 1, min_size: 1, max_size: 2 },
  });
const balancer = (name, subnets) => block(`resource "aws_lb" "${name}"`, { subnets });
const peering = block('resource "aws_vpc_peering_connection" "ab"', {
  vpc_id: 'module.a.vpc_id',
  peer_vpc_id: 'module.b.vpc_id',
});
const said = ({ findings }) => findings.map(({ severity, id, resource }) => `${severity} ${id} ${resource}`);

describe.each(ENGINES)('$title', ({ name }) => {
  async function planned(...blocks) {
    const terraform = awsWorkspace(name, moto);
    cpSync(join(__dirname, 'apps/checked-module.tf'), join(terraform.cwd, 'vpc/main.tf'));
    mkdirSync(join(terraform.cwd, 'cluster'));
    writeFileSync(join(terraform.cwd, 'cluster/main.tf'), CLUSTER_MODULE);
    terraform.useHcl(blocks.join(''));
    await ok(terraform.exec('get'));
    return checked(await terraform.plan());
  }

  test('faults are found through locals, splats, for_each, and the inputs and outputs of modules', async () => {
    const result = await planned(
      vpc('a', { private: '["10.0.0.0/20", "10.0.8.0/21", "10.1.0.0/24"]' }),
      vpc('b', { zones: '["us-east-2a"]' }),
      peering,
      block('module "cluster"', { source: '"./cluster"', subnet_ids: 'module.b.private_subnets' }),
      balancer('web', '[module.a.private_subnets[0], module.a.private_subnets[1]]'),
      block('resource "aws_vpc_endpoint" "sts"', {
        vpc_id: 'module.a.vpc_id',
        service_name: '"com.amazonaws.us-east-2.sts"',
        vpc_endpoint_type: '"Interface"',
        subnet_ids: 'module.a.private_subnets',
      }),
      nodes('module.a.public_subnets'),
    );
    expect(said(result)).toEqual([
      'error outside-network module.a.aws_subnet.private[2]',
      'error overlap module.a.aws_subnet.private[1]',
      'error peers-overlap aws_vpc_peering_connection.ab',
      'error needs-two-zones module.cluster.aws_eks_cluster.this',
      'warning public-load-balancer-in-private-subnet aws_lb.web',
      'error nodes-without-public-address aws_eks_node_group.nodes',
      'warning two-subnets-in-zone aws_vpc_endpoint.sts',
    ]);
    expect(result.findings.at(-1).message).toContain(
      'rests on a list having every instance of module.a.aws_subnet.private',
    );
  });

  test('the mended twin has none, and every subnet is judged', async () => {
    const result = await planned(
      vpc('a'),
      vpc('b', { cidr: '"10.1.0.0/16"', private: '["10.1.0.0/20"]', public: '{}' }),
      peering,
      block('module "cluster"', { source: '"./cluster"', subnet_ids: 'module.a.private_subnets' }),
      balancer('web', 'module.a.public_subnets'),
      'variable "internal" {\ndefault = false\n}\n',
      balancer('either', 'var.internal ? module.a.private_subnets : module.a.public_subnets'),
      nodes('module.a.private_subnets'),
    );
    expect(said(result)).toEqual([]);
    expect(result.unchecked.filter(({ resource }) => resource.includes('aws_subnet'))).toEqual([]);
  });

  test("GKE's ranges, peerings and names are judged in a plan", async () => {
    const plan = async ({ services, peer, control, subnetName, most, back }) => {
      const terraform = workspace(name, compute);
      terraform.useHcl(
        [
          block('provider "google"', { project: '"demo-project"', region: '"us-east4"' }),
          block('resource "google_compute_network" "net"', {
            for_each: 'toset(["a", "b"])',
            name: 'each.key',
            auto_create_subnetworks: false,
          }),
          block('resource "google_compute_subnetwork" "nodes"', {
            name: '"nodes"',
            network: 'google_compute_network.net["a"].id',
            ip_cidr_range: '"10.0.0.0/20"',
            private_ip_google_access: true,
            secondary_ip_range: { range_name: '"pods"', ip_cidr_range: '"10.4.0.0/20"' },
          }),
          block('resource "google_compute_subnetwork" "peer"', {
            name: `"${subnetName}"`,
            network: 'google_compute_network.net["b"].id',
            ip_cidr_range: `"${peer}"`,
          }),
          block('resource "google_compute_network_peering" "ab"', {
            name: '"ab"',
            network: 'google_compute_network.net["a"].self_link',
            peer_network: 'google_compute_network.net["b"].self_link',
          }),
          block('resource "google_compute_network_peering" "ba"', {
            count: back,
            name: '"ba"',
            network: 'google_compute_network.net["b"].self_link',
            peer_network: 'google_compute_network.net["a"].self_link',
          }),
          block('resource "google_container_cluster" "gke"', {
            name: '"gke"',
            location: '"us-east4"',
            network: 'google_compute_network.net["a"].id',
            subnetwork: 'google_compute_subnetwork.nodes.id',
            initial_node_count: 1,
            remove_default_node_pool: true,
            ip_allocation_policy: { cluster_secondary_range_name: '"pods"', services_secondary_range_name: services },
            private_cluster_config: { enable_private_nodes: true, master_ipv4_cidr_block: `"${control}"` },
          }),
          block('resource "google_container_node_pool" "pool"', {
            cluster: 'google_container_cluster.gke.id',
            autoscaling: { min_node_count: 1, max_node_count: most },
          }),
        ].join(''),
      );
      return said(checked(await terraform.plan()));
    };
    expect(
      await plan({
        services: '"pods"',
        peer: '10.4.0.0/24',
        control: '10.0.0.0/28',
        subnetName: 'nodes',
        most: 6,
        back: 0,
      }),
    ).toEqual([
      'error overlap google_container_cluster.gke',
      'error peers-overlap google_compute_network_peering.ab',
      'error gke-shared-range google_container_cluster.gke',
      'warning gke-range-size google_container_cluster.gke',
      'error duplicate-name google_compute_subnetwork.peer',
      'warning dead-route google_compute_network_peering.ab',
    ]);
    expect(
      await plan({
        services: 'null',
        peer: '10.8.0.0/24',
        control: '10.9.0.0/28',
        subnetName: 'peer',
        most: 5,
        back: 1,
      }),
    ).toEqual([]);
  });
});
