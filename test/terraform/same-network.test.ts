// The same props give the same network, whichever emitter writes it.
import { aws_route53 as route53 } from 'aws-cdk-lib';
import fc from 'fast-check';
import * as onCdk from '../../lib/aws';
import * as onTerraform from '../../lib/aws-terraform';
import * as onGce from '../../lib/gce';
import { STARTS } from '../lock/support/editable-props';
import { applyEdit, randomEdits } from '../lock/support/random-edits';
import { egressForTerraform, flowLogsForCdk, flowLogsForTerraform } from '../lock/support/user-values';
import * as cdk from '../support/aws';
import * as gce from '../support/gce';
import * as terraform from '../support/terraform';

/** A pool needs a lock. The others are no plain props of a construct, or each emitter takes them in its own form. */
const LEFT_OUT = ['pool', 'peering', 'targets', 'backends', 'hostedZone'];

/** The programs of the lock's tests, with a literal for each token, and everything in one stack. */
function programs(cloud) {
  return fc.tuple(fc.constantFrom(...STARTS[cloud]), randomEdits(cloud, 5, LEFT_OUT)).map(([start, edits]) => {
    const { network, utility, balancers } = JSON.parse(
      JSON.stringify(edits.reduce(applyEdit, start), (key, value) =>
        key === 'apart' || key === 'host' ? undefined : value,
      ),
    );
    if (network.egress) network.egress = egressForTerraform(network.egress);
    if (network.flowLogs) network.flowLogs = flowLogsForTerraform(network.flowLogs);
    const full = Object.entries<any>(balancers).map(([id, props]) => [id, { ports: [443], ...props }]);
    return { network, utility: utility && { prefixLength: 24, ...utility }, balancers: Object.fromEntries(full) };
  });
}

function construct(library, stack, { network: props, utility, balancers }, base, convert) {
  const network = new library.ClusterNetwork(stack, 'network', { lockFile: false, ...base, ...props });
  if (utility) new library.UtilitySubnets(stack, 'utility-subnets', { network, ...utility });
  for (const [id, each] of Object.entries<any>(balancers))
    new library.InternalLB(stack, id, { network, ...convert(each, id) });
  return stack;
}

const withIds = ({ certificates, ...props }) => ({
  ...props,
  certificates: certificates?.map(({ certificateArn }) => certificateArn),
  hostedZone: props.recordName && 'Z1',
});
const inTerraform = (program) =>
  terraform.emitted(construct(onTerraform, terraform.newStack(), program, terraform.BASE, withIds));

/** The command lists faults by line, and an app by prop. */
const refusalOf = (findings) => ({ refused: String(findings.map(({ id }) => id).sort()) });

function outcome(action) {
  try {
    return action();
  } catch (error: any) {
    if (error.name !== 'NetworkError') throw error;
    return refusalOf(error.findings);
  }
}

/** Most programs must be built, or two refusals would always agree. */
function check(cloud, numRuns, ...sides) {
  let built = 0;
  const property = fc.property(programs(cloud), (program) => {
    const outcomes = (each) => sides.map((side) => outcome(() => side(each)));
    let [one, other] = outcomes(program);
    // The command checks all the props before it plans anything, and an app goes construct by construct. So of several
    // faults they may name different ones, and must then agree on the first construct that has one.
    if (one.refused && other.refused && one.refused !== other.refused) {
      const parts = [{}, ...Object.entries(program.balancers).map(([id, props]) => ({ [id]: props }))];
      [one, other] = parts.map((balancers) => outcomes({ ...program, balancers })).find(([{ refused }]) => refused)!;
    }
    expect(other).toEqual(one);
    if (!one.refused) built++;
  });
  fc.assert(property, { seed: Number(process.env.EDIT_SEED ?? 15), numRuns, endOnFailure: true });
  expect(built).toBeGreaterThan(numRuns / 3);
}

const sorted = (items) => items.map((item) => JSON.stringify(item)).sort();
const idsOf = (warnings) => warnings.map((text) => /cdk-cluster-network:([\w-]+)\]/.exec(text)![1]).sort();
/** `Name` is each framework's own, and the marker comes from the stack under one and from the cluster under the other. */
const comparableTags = ({ Name, 'aws-cdk:subnet-name': group, ...tags }: any) =>
  sorted(Object.entries({ ...tags, tier: group.slice(0, -13) }));

function networkInTemplate({ all, subnets, resources, warnings }) {
  const of = (reference) => resources[reference?.Ref]?.Properties;
  const cidrs = (references) => references.map((each) => of(each).CidrBlock).sort();
  const hop = (route) => {
    const nat = of(route.NatGatewayId);
    if (nat && !nat.SubnetId) return 'regional';
    if (nat) return [of(nat.SubnetId).CidrBlock, typeof nat.AllocationId === 'string' ? nat.AllocationId : 'new'];
    if (route.GatewayId?.Ref) return 'internet';
    return (
      route.TransitGatewayId ??
      route.GatewayId ??
      route.NatGatewayId ??
      route.VpcPeeringConnectionId ??
      (route.InstanceId ? 'instance' : 'egress-only')
    );
  };
  const attribute = (list, name) => list?.find(({ Key }) => Key === name)?.Value;
  const rules = (group, side) =>
    [
      ...(group[`SecurityGroup${side}`] ?? []),
      ...all(`EC2::SecurityGroup${side}`).filter(({ GroupId }) => GroupId['Fn::GetAtt'][0] === group.id),
    ]
      // This is how the CDK writes "no traffic".
      .filter(({ CidrIp }) => CidrIp !== '255.255.255.255/32')
      .map((rule) => [rule.IpProtocol, rule.FromPort, rule.CidrIp ?? 'ipv6']);
  const elb = (type) => all(`ElasticLoadBalancingV2::${type}`);
  return {
    ranges: [...all('EC2::VPC'), ...all('EC2::VPCCidrBlock')].map(({ CidrBlock }) => CidrBlock ?? 'ipv6').sort(),
    subnets: sorted(
      subnets.map((each) => [
        each.cidr,
        each.zone,
        each.MapPublicIpOnLaunch,
        each.Ipv6CidrBlock?.['Fn::Select'][0],
        comparableTags(each.tags),
        sorted(each.routes.map((route) => [route.DestinationCidrBlock ?? route.DestinationIpv6CidrBlock, hop(route)])),
      ]),
    ),
    attachments: sorted(
      all('EC2::TransitGatewayAttachment').map((each) => [each.TransitGatewayId, cidrs(each.SubnetIds)]),
    ),
    endpoints: sorted(
      all('EC2::VPCEndpoint').map((each) => [
        JSON.stringify(each.ServiceName).match(/\.(\w+)"\]/)![1],
        each.RouteTableIds?.length ?? cidrs(each.SubnetIds),
      ]),
    ),
    flowLogs: all('EC2::FlowLog').map(({ TrafficType }) => TrafficType),
    groups: sorted(
      all('EC2::SecurityGroup').map((group) => ['Ingress', 'Egress'].map((side) => sorted(rules(group, side)))),
    ),
    balancers: sorted(
      elb('LoadBalancer').map((each) => [
        each.Type,
        each.Scheme === 'internal',
        each.IpAddressType ?? 'ipv4',
        cidrs(each.Subnets),
        attribute(each.LoadBalancerAttributes, 'load_balancing.cross_zone.enabled') === 'true',
      ]),
    ),
    listeners: sorted(
      elb('Listener').map((each) => {
        const group = of(each.DefaultActions[0].TargetGroupArn);
        const preserves = attribute(group.TargetGroupAttributes, 'preserve_client_ip.enabled');
        return [
          each.Port,
          each.Protocol,
          each.Certificates?.[0].CertificateArn,
          each.SslPolicy,
          group.Port,
          group.Protocol,
          group.TargetType,
          preserves,
          group.HealthCheckProtocol,
          group.HealthCheckPath,
          group.HealthCheckIntervalSeconds,
        ];
      }),
    ),
    records: sorted(all('Route53::RecordSet').map(({ Name, Type }) => [Name.split('.')[0], Type])),
    warnings: idsOf(warnings),
  };
}

function networkInConfig({ all, resources, warnings }) {
  const of = (text) => resources[/^\$\{(.*)\.\w+\}$/.exec(text)?.[1] ?? ''];
  const cidrs = (references) => references.map((each) => of(each).cidr_block).sort();
  const hop = (route) => {
    const nat = of(route.nat_gateway_id);
    if (nat && !nat.subnet_id) return 'regional';
    if (nat) return [of(nat.subnet_id).cidr_block, of(nat.allocation_id) ? 'new' : nat.allocation_id];
    if (of(route.gateway_id)) return 'internet';
    return (
      route.transit_gateway_id ??
      route.gateway_id ??
      route.nat_gateway_id ??
      route.vpc_peering_connection_id ??
      (route.network_interface_id ? 'instance' : 'egress-only')
    );
  };
  const routesOf = ({ address }) => {
    const table = all('route_table_association').find(({ subnet_id }) => subnet_id.includes(address)).route_table_id;
    return all('route').filter(({ route_table_id }) => route_table_id === table);
  };
  const rules = ({ address }, side) =>
    all(`vpc_security_group_${side}_rule`)
      .filter(({ security_group_id }) => security_group_id.includes(address))
      .map((rule) => [rule.ip_protocol, rule.from_port, rule.cidr_ipv4 ?? 'ipv6']);
  const [vpc] = all('vpc');
  return {
    ranges: [
      ...[vpc, ...all('vpc_ipv4_cidr_block_association')].map(({ cidr_block }) => cidr_block),
      ...(vpc.assign_generated_ipv6_cidr_block ? ['ipv6'] : []),
    ].sort(),
    subnets: sorted(
      all('subnet').map((each) => [
        each.cidr_block,
        each.availability_zone,
        each.map_public_ip_on_launch,
        each.ipv6_cidr_block && Number(/, 8, (\d+)\)/.exec(each.ipv6_cidr_block)![1]),
        comparableTags(each.tags),
        sorted(
          routesOf(each).map((route) => [
            route.destination_cidr_block ?? route.destination_ipv6_cidr_block,
            hop(route),
          ]),
        ),
      ]),
    ),
    attachments: sorted(
      all('ec2_transit_gateway_vpc_attachment').map((each) => [each.transit_gateway_id, cidrs(each.subnet_ids)]),
    ),
    endpoints: sorted(
      all('vpc_endpoint').map((each) => [
        each.service_name.split('.').at(-1),
        each.route_table_ids?.length ?? cidrs(each.subnet_ids),
      ]),
    ),
    flowLogs: all('flow_log').map(({ traffic_type }) => traffic_type),
    groups: sorted(
      all('security_group').map((group) => ['ingress', 'egress'].map((side) => sorted(rules(group, side)))),
    ),
    balancers: sorted(
      all('lb').map((each) => [
        each.load_balancer_type,
        each.internal,
        each.ip_address_type,
        cidrs(each.subnets),
        each.enable_cross_zone_load_balancing === true,
      ]),
    ),
    listeners: sorted(
      all('lb_listener').map((each) => {
        const { health_check: check, ...group } = of(each.default_action[0].target_group_arn);
        return [
          each.port,
          each.protocol,
          each.certificate_arn,
          each.ssl_policy,
          group.port,
          group.protocol,
          group.target_type,
          group.preserve_client_ip,
          check.protocol,
          check.path,
          check.interval,
        ];
      }),
    ),
    records: sorted(all('route53_record').map(({ name, type }) => [name, type])),
    warnings: idsOf(warnings),
  };
}

test('CloudFormation and Terraform get the same network from the same props', () => {
  const inCloudFormation = (program) => {
    const stack = cdk.newStack();
    const hostedZone = route53.HostedZone.fromHostedZoneAttributes(stack, 'Zone', {
      hostedZoneId: 'Z1',
      zoneName: 'test.internal',
    });
    const withObjects = (props) => ({ ...props, hostedZone: props.recordName && hostedZone });
    const network = { ...program.network, flowLogs: flowLogsForCdk(program.network.flowLogs, stack) };
    return cdk.emitted(construct(onCdk, stack, { ...program, network }, terraform.BASE, withObjects));
  };
  check(
    'aws',
    150,
    (program) => networkInTemplate(inCloudFormation(program)),
    (program) => networkInConfig(inTerraform(program)),
  );
});

describe('the command writes the blocks that the constructs do, at the same addresses', () => {
  /** Without the blocks that repeat over a variable, which make nothing by default. */
  function inModule(base, { network, utility, balancers }, convert) {
    const loadBalancers = Object.fromEntries(Object.entries(balancers).map(([id, props]) => [id, convert(props)]));
    const { json, resources } = terraform.writeModule(
      { lockFile: false, ...base, ...network, utilitySubnets: utility, loadBalancers },
      { flags: ['--json'] },
    );
    if (!json.file) return refusalOf(json.findings);
    const plain = Object.entries(resources).filter(([, { for_each }]) => !for_each);
    return {
      resources: Object.fromEntries(plain.map(([address, { dynamic, ...fields }]) => [address, fields])),
      warnings: json.findings.map(({ id }) => id).sort(),
    };
  }
  const inStack = ({ config, warnings }) => ({ resources: terraform.resourcesOf(config), warnings: idsOf(warnings) });

  test('on AWS', () => {
    check(
      'aws',
      100,
      (program) => inStack(inTerraform(program)),
      (program) => inModule({ cloud: 'aws', ...terraform.BASE }, program, withIds),
    );
  });

  test('on GCE', () => {
    const base = { ...gce.BASE, cidr: '10.0.0.0/16' };
    const inCdktf = (program) =>
      gce.emitted(construct(onGce, gce.newStack(), program, base, (props) => ({ ...props, backends: gce.backends })));
    const backends = [{ instanceGroup: gce.GROUP, portName: 'api' }];
    check(
      'gce',
      150,
      (program) => inStack(inCdktf(program)),
      (program) => inModule({ cloud: 'gce', ...base }, program, (props) => ({ ...props, backends })),
    );
  });
});
