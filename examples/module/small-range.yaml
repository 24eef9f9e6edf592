# yaml-language-server: $schema=../../network.schema.json
# A /24 over three zones: three /26 for nodes and three /28 utility subnets.
cloud: aws
clusterName: small
cidr: 172.31.239.0/24
zones: [eu-central-1a, eu-central-1b, eu-central-1c]
waivers:
  small-load-balancer-subnet: It has no public load balancer
