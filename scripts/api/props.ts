// The types that a user's values are checked against, by the folder of lib/ that gets their shapes.json.
import type * as aws from '../../lib/aws';
import type * as terraform from '../../lib/aws-terraform';
import type * as gce from '../../lib/gce';
import type { NetworkLayoutProps } from '../../lib/layout/types';
import type { Forms } from '../../lib/module/file';

export interface Shapes {
  layout: { NetworkLayoutProps: NetworkLayoutProps };
  synth: {
    NetworkChecksOptions: aws.NetworkChecksOptions;
    PeeringOptions: aws.PeeringOptions;
    AwsAnnotationOptions: aws.AnnotationOptions;
    EniConfigOptions: aws.EniConfigOptions;
    SubnetSelectorOptions: aws.SubnetSelectorOptions;
    GceAnnotationOptions: gce.AnnotationOptions;
    KopsManifestOptions: aws.KopsManifestOptions;
  };
  aws: {
    new: aws.ClusterNetworkProps;
    lookup: aws.ClusterNetworkLookupProps;
    kops: aws.ClusterNetworkKopsProps;
    utility: aws.UtilitySubnetsProps;
    balancer: aws.InternalLBProps;
  };
  'aws-terraform': {
    new: terraform.ClusterNetworkProps;
    lookup: terraform.ClusterNetworkLookupProps;
    kops: terraform.ClusterNetworkKopsProps;
    utility: terraform.UtilitySubnetsProps;
    balancer: terraform.InternalLBProps;
    target: { target: terraform.InternalLBTarget };
  };
  gce: {
    new: gce.ClusterNetworkProps;
    lookup: gce.ClusterNetworkLookupProps;
    kops: gce.ClusterNetworkKopsProps;
    utility: gce.UtilitySubnetsProps;
    balancer: gce.InternalLBProps;
  };
  module: Forms;
}
