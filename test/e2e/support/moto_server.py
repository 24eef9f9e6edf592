"""Serves moto on a free loopback port until standard input closes. Each input line is an API call to make."""
import json
import logging
import sys
import threading

import boto3
from moto.core.common_models import CloudFormationModel
from moto.ec2.models import ec2_backends
from moto.ec2.models.subnets import Subnet, SubnetRouteTableAssociation
from moto.elb.models import ELBBackend
from moto.elbv2.models import FakeLoadBalancer, elbv2_backends
from moto.moto_server.werkzeug_app import DomainDispatcherApplication
from moto.server import ThreadedMotoServer

from moto_for_terraform import wrap  # Importing it applies its mends.


def mend(model):
    """moto's CloudFormation drops properties that its own APIs model. Each mend passes them on."""

    def install(create):
        model.create_from_cloudformation_json = classmethod(
            lambda cls, name, resource, account, region, **_: create(name, resource["Properties"], account, region)
        )

    return install


@mend(FakeLoadBalancer)
def with_type_and_mappings(name, properties, account, region):
    subnets = properties.get("Subnets") or [mapping["SubnetId"] for mapping in properties["SubnetMappings"]]
    return elbv2_backends[account][region].create_load_balancer(
        name, properties.get("SecurityGroups"), subnets, scheme=properties.get("Scheme"), loadbalancer_type=properties.get("Type")
    )


@mend(Subnet)
def with_zone_id(name, properties, account, region):
    subnet = ec2_backends[account][region].create_subnet(
        properties["VpcId"],
        properties["CidrBlock"],
        availability_zone=properties.get("AvailabilityZone"),
        availability_zone_id=properties.get("AvailabilityZoneId"),
    )
    subnet.add_tags({tag["Key"]: tag["Value"] for tag in properties.get("Tags", [])})
    return subnet


@mend(SubnetRouteTableAssociation)
def visible_in_its_table(name, properties, account, region):
    ec2 = ec2_backends[account][region]
    ec2.associate_route_table(properties["RouteTableId"], subnet_id=properties["SubnetId"])
    return ec2.create_subnet_association(properties["RouteTableId"], properties["SubnetId"])


class VpcCidrBlock(CloudFormationModel):
    __module__ = "moto.ec2"  # moto files a model under the service that its module names.
    cloudformation_type = staticmethod(lambda: "AWS::EC2::VPCCidrBlock")
    cloudformation_name_type = staticmethod(lambda: "")


@mend(VpcCidrBlock)
def associated(name, properties, account, region):
    ec2_backends[account][region].associate_vpc_cidr_block(properties["VpcId"], properties["CidrBlock"], False)
    return VpcCidrBlock()


create_classic = ELBBackend.create_load_balancer


def create_classic_with_health_check(backend, *args, **kwargs):
    """AWS gives a new classic load balancer a health check, and Kubernetes' controller crashes on one that has none."""
    balancer = create_classic(backend, *args, **kwargs)
    backend.configure_health_check(balancer.name, "5", "10", "2", "30", "TCP:80")
    return balancer


ELBBackend.create_load_balancer = create_classic_with_health_check

one_at_a_time = threading.Lock()


@wrap(DomainDispatcherApplication)
def __call__(old, *request):
    """
    moto's stores have no locks. If two regions are bootstrapped at once, one can add an IAM role while the other reads
    the roles. That request fails, and the SDK's retry then marks a stack as complete that is only half made.
    """
    with one_at_a_time:
        return old(*request)


logging.getLogger("werkzeug").setLevel(logging.ERROR)

server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
server.start()
port = server.get_host_and_port()[1]
print(port, flush=True)

for line in sys.stdin:
    region, service, operation, parameters = json.loads(line)
    client = boto3.client(service, region_name=region, endpoint_url=f"http://127.0.0.1:{port}")
    try:
        answer = getattr(client, operation)(**parameters)
    except Exception as error:
        answer = {"error": str(error)}
    print(json.dumps(answer, default=str), flush=True)
server.stop()
