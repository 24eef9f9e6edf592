// A routed VPC written by hand, with none of this library's constructs.
import { ref, resource, subnet, template } from './templates';

export const VpcId = ref('Vpc');
export const table = () => resource('EC2::RouteTable', { VpcId });
export const uses = (name, tableName) =>
  resource('EC2::SubnetRouteTableAssociation', { SubnetId: ref(name), RouteTableId: ref(tableName) });
export const route = (tableName, destination, target, more = {}) => {
  const key = /^pl-/.test(destination) ? 'PrefixListId' : /:/.test(destination) ? 'Ipv6CidrBlock' : 'CidrBlock';
  return resource('EC2::Route', { RouteTableId: ref(tableName), [`Destination${key}`]: destination, ...target }, more);
};
export const attachment = (subnets, TransitGatewayId = 'tgw-1') =>
  resource('EC2::TransitGatewayAttachment', { VpcId, TransitGatewayId, SubnetIds: subnets.map(ref) });
export const viaTransit = (destination, TransitGatewayId = 'tgw-1') =>
  route('Private', destination, { TransitGatewayId }, { DependsOn: 'Attachment' });
export const gatewayEndpoint = (service, ...tables) =>
  resource('EC2::VPCEndpoint', {
    VpcId,
    ServiceName: { 'Fn::Sub': `com.amazonaws.\${AWS::Region}.${service}` },
    RouteTableIds: tables.map(ref),
  });
export const interfaceEndpoint = (service, more = {}) =>
  resource('EC2::VPCEndpoint', {
    VpcId,
    ServiceName: `com.amazonaws.us-east-2.${service}`,
    VpcEndpointType: 'Interface',
    PrivateDnsEnabled: true,
    SubnetIds: [ref('B')],
    ...more,
  });

/** An ACL on some subnets. Each rule reads like "in 100 allow 0.0.0.0/0 1024-65535", and with no ports is for all traffic. */
export function acl(subnets, ...rules) {
  const entries = rules.map((rule) => {
    const [way, number, RuleAction, CidrBlock, ports] = rule.split(' ');
    const [From, To = From] = ports?.split('-').map(Number) ?? [];
    const traffic = ports ? { Protocol: 6, PortRange: { From, To } } : { Protocol: -1 };
    const props = { NetworkAclId: ref('Acl'), Egress: way === 'out', RuleNumber: +number, RuleAction, CidrBlock };
    return [`Rule${way}${number}`, resource('EC2::NetworkAclEntry', { ...props, ...traffic })];
  });
  const links = subnets.map((name) => [
    `Acl${name}`,
    resource('EC2::SubnetNetworkAclAssociation', { SubnetId: ref(name), NetworkAclId: ref('Acl') }),
  ]);
  return { Acl: resource('EC2::NetworkAcl', { VpcId }), ...Object.fromEntries([...entries, ...links]) };
}

/** A is public and has the NAT gateway. B and C share a private table. D is isolated. An edit of undefined removes one. */
export const routed = (edits = {}, sections = {}) =>
  JSON.parse(
    JSON.stringify(
      template(
        {
          D: subnet('10.0.3.0/24', 'a'),
          Gateway: resource('EC2::InternetGateway', {}),
          Attached: resource('EC2::VPCGatewayAttachment', { VpcId, InternetGatewayId: ref('Gateway') }),
          Address: resource('EC2::EIP', { Domain: 'vpc' }),
          Nat: resource('EC2::NatGateway', {
            SubnetId: ref('A'),
            AllocationId: { 'Fn::GetAtt': 'Address.AllocationId' },
          }),
          Public: table(),
          Private: table(),
          Isolated: table(),
          UseA: uses('A', 'Public'),
          UseB: uses('B', 'Private'),
          UseC: uses('C', 'Private'),
          UseD: uses('D', 'Isolated'),
          Out: route('Public', '0.0.0.0/0', { GatewayId: ref('Gateway') }, { DependsOn: 'Attached' }),
          ViaNat: route('Private', '0.0.0.0/0', { NatGatewayId: ref('Nat') }),
          ...edits,
        },
        sections,
      ),
    ),
  );
