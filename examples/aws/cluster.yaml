apiVersion: kops.k8s.io/v1alpha2
kind: Cluster
metadata:
  name: shop.example.com
spec:
  cloudProvider: aws
  networkCIDR: 10.5.0.0/16
  networking:
    calico: {}
  subnets:
    - { name: eu-north-1a, type: Private, zone: eu-north-1a, cidr: 10.5.64.0/19 }
    - { name: eu-north-1b, type: Private, zone: eu-north-1b }
    - { name: utility-eu-north-1a, type: Utility, zone: eu-north-1a }
    - { name: utility-eu-north-1b, type: Utility, zone: eu-north-1b }
---
apiVersion: kops.k8s.io/v1alpha2
kind: InstanceGroup
metadata:
  name: control-plane
spec:
  role: Master
  subnets: [eu-north-1a]
---
apiVersion: kops.k8s.io/v1alpha2
kind: InstanceGroup
metadata:
  name: nodes
spec:
  role: Node
  subnets: [eu-north-1a, eu-north-1b]
