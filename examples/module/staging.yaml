# yaml-language-server: $schema=../../network.schema.json
# Subnets in three zones and nodes in one. main.tf, in this folder, calls its module.
cloud: aws
clusterName: staging
cidr: 10.0.0.0/16
zones: [us-east-2a, us-east-2b, us-east-2c]
nodeZones: [us-east-2a]
loadBalancers:
  api: { ports: [6443] }
kubernetes:
  kops: true
