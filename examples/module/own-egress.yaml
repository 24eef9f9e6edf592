# yaml-language-server: $schema=../../network.schema.json
# One NAT gateway, with an address that outlives it. The routes of the `inspected` tier are made elsewhere.
cloud: aws
clusterName: partner
cidr: 10.6.0.0/20
zones: [eu-west-2a, eu-west-2b]
tiers:
  - { name: private, type: private }
  - { name: inspected, type: private, prefixLength: 24 }
  - { name: utility, type: utility }
nat: single
egress:
  - kind: elastic-ip
    id: ${var.allocation_id}
  - { kind: external, tiers: [inspected] }
