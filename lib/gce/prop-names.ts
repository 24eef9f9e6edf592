// For callers in plain JavaScript. A test holds these to the API report.
export const PROP_NAMES = {
  ClusterNetworkProps: `
    adoptSubnets capacity cidr clusterName contextFile existingNetwork existingProxyCidr firewall flowLogs
    frozenLock hostProject iapSsh ipv6 labels lockFile lookupTimeout lookups nat networkName nodeTags podNetworking
    preflight project region reserved secondaryCidrs subnetNames tiers waivers`,
  ClusterNetworkLookupProps: `
    capacity clusterName contextFile existingProxyCidr firewall hostProject iapSsh labels lookupTimeout lookups
    network nodeTags podNetworking podsRange project region reserved servicesRange subnets subnetwork waivers`,
  UtilitySubnetsProps: `
    adoptSubnets cidr frozenLock lockFile network prefixLength proxySubnet subnetNames waivers`,
  InternalLBProps: `
    address allowedSources backends globalAccess healthCheck kind name network ports protocol targetPorts targetTags
    waivers`,
};
