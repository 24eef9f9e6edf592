# yaml-language-server: $schema=../../network.schema.json
# Sized for 300 nodes, with pods in a range of their own, IPv6, flow logs, and both kinds of load balancer.
cloud: aws
clusterName: production
cidr: 10.2.0.0/16
secondaryCidrs: [100.64.0.0/16]
zones: [us-west-2a, us-west-2b, us-west-2c]
tiers:
  - { name: private, type: private }
  - { name: pods, type: pods }
  - { name: utility, type: utility }
  - { name: data, type: isolated, prefixLength: 24 }
podNetworking: vpc-cni-prefix
capacity: { nodes: 300, podsPerNode: 110 }
ipv6: true
s3Endpoint: true
flowLogs: true
karpenterDiscovery: true
restrictDefaultSecurityGroup: true
tags: { team: platform }
loadBalancers:
  apps:
    kind: application
    ports: [443]
    targetPorts: { 443: 8080 }
    targetType: ip
    certificates: ['${var.certificate_arn}']
    allowedSources: [10.0.0.0/8]
    hostedZone: ${var.hosted_zone_id}
    recordName: apps
  dns:
    ports: [53]
    protocol: tcp-udp
    addresses: { us-west-2a: 10.2.0.53, us-west-2b: 10.2.2.53, us-west-2c: 10.2.4.53 }
kubernetes:
  eniConfigs: true
  eksctl: true
