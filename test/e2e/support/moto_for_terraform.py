"""Makes moto answer as AWS does where Terraform's provider depends on it, and refuse a deletion that AWS refuses."""
from moto.core.exceptions import RESTError
from moto.core.utils import utcnow
from moto.ec2.exceptions import EC2ClientError
from moto.ec2.models.nat_gateways import NatGateway
from moto.ec2.models.security_groups import SecurityGroupRule
from moto.ec2.models.subnets import Subnet, SubnetBackend
from moto.ec2.models.transit_gateway_attachments import TransitGatewayAttachmentBackend
from moto.ec2.models.vpcs import VPCEndPoint
from moto.ec2.responses import nat_gateways
from moto.ec2.responses.transit_gateway_attachments import TransitGatewayAttachment
from moto.ec2.responses.vpcs import VPCs
from moto.ec2.utils import add_tag_specification, random_nat_gateway_id
from moto.elbv2.models import ELBv2Backend, FakeLoadBalancer, elbv2_backends
from moto.elbv2.responses import ELBV2Response
from moto.rds.models import RDSBackend


def wrap(owner):
    """Replaces the method of the same name. The new one is given the old as its first argument."""

    def install(new):
        old = getattr(owner, new.__name__)
        setattr(owner, new.__name__, lambda *args, **kwargs: new(old, *args, **kwargs))

    return install


@wrap(Subnet)
def get_filter_value(old, subnet, name, *rest):
    """The provider finds a subnet by the ID of its IPv6 range, while it waits for that range."""
    if name == "ipv6-cidr-block-association.association-id":
        return [*subnet.ipv6_cidr_block_associations]
    return old(subnet, name, *rest)


@property
def ipv6_associations(subnet):
    """moto puts the state inside a second state."""
    associations = subnet.ipv6_cidr_block_associations.values()
    return [each for each in associations if each["ipv6CidrBlockState"] == {"State": "associated"}]


Subnet.ipv6_cidr_block_association_set = ipv6_associations


@wrap(SubnetBackend)
def delete_subnet(old, ec2, subnet_id):
    """AWS says DependencyViolation, which the provider retries for 20 minutes. Another code fails at once."""
    balancers = elbv2_backends[ec2.account_id][ec2.region_name].load_balancers.values()
    used = [
        *(subnet.id for balancer in balancers for subnet in balancer.subnets),
        *(gateway.subnet_id for gateway in ec2.nat_gateways.values() if gateway.state != "deleted"),
        *(id for endpoint in ec2.vpc_end_points.values() if endpoint.state != "deleted" for id in endpoint.subnet_ids or []),
    ]
    if subnet_id in used:
        raise EC2ClientError("SubnetInUse", f"{subnet_id} has dependencies and cannot be deleted")
    return old(ec2, subnet_id)


@wrap(TransitGatewayAttachmentBackend)
def delete_transit_gateway_vpc_attachment(old, ec2, transit_gateway_attachment_id):
    """The provider waits until it sees the state "deleted"."""
    attachment = old(ec2, transit_gateway_attachment_id)
    ec2.transit_gateway_attachments[attachment.id] = attachment
    return attachment


@wrap(ELBv2Backend)
def create_load_balancer(old, *args, **kwargs):
    """A load balancer remembers its fixed addresses."""
    balancer = old(*args, **kwargs)
    balancer.addresses = {each["SubnetId"]: each.get("PrivateIPv4Address") for each in kwargs.get("subnet_mappings") or []}
    return balancer


@wrap(ELBv2Backend)
def create_target_group(old, *args, **kwargs):
    """A new target group has AWS's defaults. Without them the provider reads zeros, and writes those back in an update."""
    group = old(*args, **kwargs)
    group.attributes.update(
        {
            "target_group_health.dns_failover.minimum_healthy_targets.count": "1",
            "target_group_health.dns_failover.minimum_healthy_targets.percentage": "off",
            "target_group_health.unhealthy_state_routing.minimum_healthy_targets.count": "1",
            "target_group_health.unhealthy_state_routing.minimum_healthy_targets.percentage": "off",
            "target_health_state.unhealthy.connection_termination.enabled": "true",
            "target_health_state.unhealthy.draining_interval_seconds": "0",
        }
    )
    return group


@property
def zones_with_addresses(balancer):
    addresses = lambda subnet: [{"PrivateIPv4Address": each} for each in [balancer.addresses.get(subnet.id)] if each]
    return [{"ZoneName": each.availability_zone, "SubnetId": each.id, "LoadBalancerAddresses": addresses(each)} for each in balancer.subnets]


FakeLoadBalancer.availability_zones = zones_with_addresses


@wrap(ELBV2Response)
def set_security_groups(old, response):
    """A load balancer remembers whether its security groups apply to PrivateLink traffic."""
    balancer = response.elbv2_backend.load_balancers[response._get_param("LoadBalancerArn")]
    enforced = response._get_param("EnforceSecurityGroupInboundRulesOnPrivateLinkTraffic")
    if enforced:
        balancer.enforce_security_group_inbound_rules_on_private_link_traffic = enforced
    return old(response)


@wrap(ELBv2Backend)
def modify_listener(old, elb, arn, port=None, protocol=None, ssl_policy=None, *rest, **more):
    """AWS refuses a TLS policy on a listener that has no TLS. moto gives every listener its default policy."""
    if protocol in ("TCP", "HTTP") and ssl_policy and ssl_policy != "ELBSecurityPolicy-2016-08":
        raise RESTError("ValidationError", f"A SSL policy cannot be specified for {protocol} listeners")
    # moto knows only three protocols here, and checks a certificate only for HTTPS.
    listener = old(elb, arn, port, {"TLS": "HTTPS", "UDP": "TCP"}.get(protocol, protocol), ssl_policy, *rest, **more)
    listener.protocol = protocol or listener.protocol
    return listener


@wrap(ELBv2Backend)
def modify_target_group(old, elb, arn, protocol, port, path, interval, timeout, healthy, unhealthy, codes, **more):
    """moto keeps the codes of a health check only if the targets themselves speak HTTP."""
    group = old(elb, arn, protocol, port, path, interval, timeout, healthy, unhealthy, codes, **more)
    if codes:
        group.matcher = {"HttpCode": codes}
    return group


@wrap(VPCs)
def modify_vpc_endpoint(old, response):
    """An endpoint remembers a change of its private DNS."""
    enabled = response._get_param("PrivateDnsEnabled")
    if enabled is not None:
        response.ec2_backend.vpc_end_points[response._get_param("VpcEndpointId")].private_dns_enabled = enabled
    return old(response)


@wrap(TransitGatewayAttachment)
def create_transit_gateway_vpc_attachment(old, response):
    """moto looks for an attachment's tags under the type of a route table."""
    tags = response._parse_tag_specification().get("transit-gateway-attachment", {})
    response._parse_tag_specification = lambda: {"transit-gateway-route-table": tags}
    return old(response)


@wrap(VPCEndPoint)
def modify(old, endpoint, *changes):
    """A gateway endpoint has a route in each of its tables, including those that it gets later."""
    tables = lambda: set(endpoint.route_table_ids or [])
    before = tables()
    old(endpoint, *changes)
    ec2, destination = endpoint.ec2_backend, endpoint.destination_prefix_list_id
    for table in tables() ^ before if destination else []:
        if table in before:
            ec2.delete_route(table, destination)
        else:
            ec2.create_route(table, None, gateway_id=endpoint.id, destination_prefix_list_id=destination)


@wrap(NatGateway)
def __init__(old, gateway, *args, **kwargs):
    """A NAT gateway is public unless its request says otherwise."""
    old(gateway, *args, **kwargs)
    gateway.connectivity_type = gateway.connectivity_type or "public"


@wrap(nat_gateways.NatGateways)
def create_nat_gateway(old, response):
    """A regional NAT gateway has a VPC, and no subnet or address of ours."""
    if response._get_param("AvailabilityMode") != "regional":
        return old(response)
    gateway = NatGateway.__new__(NatGateway)
    gateway.__dict__.update(id=random_nat_gateway_id(), vpc_id=response._get_param("VpcId"), ec2_backend=response.ec2_backend)
    gateway.__dict__.update(subnet_id="", address_set=[], state="available", connectivity_type="public", _created_at=utcnow())
    gateway.add_tags(add_tag_specification(response._get_param("TagSpecifications", [])).get("natgateway", {}))
    response.ec2_backend.nat_gateways[gateway.id] = gateway
    return response.response_template(nat_gateways.CREATE_NAT_GATEWAY).render(nat_gateway=gateway)


@wrap(RDSBackend)
def modify_db_subnet_group(old, rds, name, *rest):
    """moto forgets the group that it has changed."""
    rds.subnet_groups[name] = old(rds, name, *rest)
    return rds.subnet_groups[name]


# moto gives a rule's description only if its peer is a range.
SecurityGroupRule.description = property(lambda rule: (rule.ip_range or rule.source_group).get("Description"))

# The provider reads a NAT gateway's subnet and address only beside these two fields.
MODE = "<availabilityMode>{{ 'zonal' if nat_gateway.subnet_id else 'regional' }}</availabilityMode>"
for before, field in {"<subnetId>": MODE, "<allocationId>": "<isPrimary>true</isPrimary>"}.items():
    nat_gateways.DESCRIBE_NAT_GATEWAYS_RESPONSE = nat_gateways.DESCRIBE_NAT_GATEWAYS_RESPONSE.replace(before, field + before)
