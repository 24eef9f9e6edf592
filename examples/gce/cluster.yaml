apiVersion: kops.k8s.io/v1alpha2
kind: Cluster
metadata:
  name: shop.example.com
spec:
  cloudProvider: gce
  project: demo-project
  networking:
    gce: {}
  subnets:
    - { name: europe-north1, type: Private, region: europe-north1 }
