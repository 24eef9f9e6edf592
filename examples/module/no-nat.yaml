# yaml-language-server: $schema=../../network.schema.json
# No public subnet and no NAT. AWS services are reached through endpoints, and the rest through a transit gateway.
cloud: aws
clusterName: private
cidr: 10.3.0.0/20
zones: [euw1-az1, euw1-az2]
tiers: [{ name: private, type: private }]
egress:
  - kind: transit-gateway
    id: ${var.transit_gateway_id}
interfaceEndpoints: true
