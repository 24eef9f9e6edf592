# yaml-language-server: $schema=../../network.schema.json
# A custom-mode network. The root module gives the project, and the load balancer's groups as api_backends.
cloud: gce
clusterName: staging
project: ${var.project}
region: us-east4
cidr: 10.0.0.0/16
loadBalancers:
  api: { ports: [6443], backends: [] }
