# yaml-language-server: $schema=../../network.schema.json
# The network of a kOps manifest. The output kops_manifest is the file to give to kOps.
cloud: aws
manifestFile: ../aws/cluster.yaml
