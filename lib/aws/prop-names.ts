// For callers in plain JavaScript. A test holds these to the API report.
export const PROP_NAMES = {
  ClusterNetworkProps: `
    capacity cidr clusterName clusterTag controlPlaneZones egress flowLogs frozenLock interfaceEndpoints
    internetGatewayId ipv6 karpenterDiscovery lockFile maxZones nat nodeZones podNetworking reserved s3Endpoint
    secondaryCidrs subnetNames tags tiers vpcId waivers zones`,
  ClusterNetworkLookupProps: `
    capacity clusterName controlPlaneZones nodeSubnetIds nodeZones podNetworking reserved secondaryCidrs subnetIds
    subnets vpcId waivers`,
  UtilitySubnetsProps: `
    cidr frozenLock internetGatewayId lockFile nat network prefixLength routeSubnetIds waivers zones`,
  InternalLBProps: `
    addresses allowedSources certificates healthCheck hostedZone kind network ports preserveClientIp protocol
    recordName targetPorts targetType waivers`,
};
