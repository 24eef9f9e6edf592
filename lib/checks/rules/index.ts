import type { Rule } from '../rule';
import { ACL_DROPS_REPLIES } from './acl-drops-replies';
import { autoModeInIdleZone } from './auto-mode-in-idle-zone';
import { AUTO_MODE_NETWORK } from './auto-mode-network';
import { BALANCING_MODE } from './balancing-mode';
import { CONFLICT } from './conflict';
import { CONNECTED_OVERLAP } from './connected-overlap';
import { DEAD_ROUTE } from './dead-route';
import { DNS_HOSTNAMES_OFF } from './dns-hostnames-off';
import { DNS64_WITHOUT_NAT64 } from './dns64-without-nat64';
import { DOCKER_RANGE } from './docker-range';
import { DUPLICATE_NAME } from './duplicate-name';
import { EKS_SERVICE_RANGE } from './eks-service-range';
import { ENDPOINT_HIDES_OIDC } from './endpoint-hides-oidc';
import { ENDPOINT_SHUTS_OUT_PODS } from './endpoint-shuts-out-pods';
import { GKE_MISSING_RANGE } from './gke-missing-range';
import { GKE_RANGE_SIZE } from './gke-range-size';
import { GKE_SHARED_RANGE } from './gke-shared-range';
import { HEALTH_CHECK_FIREWALL } from './health-check-firewall';
import { IDLE_ZONES_VISIBLE } from './idle-zones-visible';
import { KARPENTER_IN_PUBLIC_SUBNET } from './karpenter-in-public-subnet';
import { LOAD_BALANCER_WITHOUT_SUBNET } from './load-balancer-without-subnet';
import { LOAD_BALANCER_ZONE_WITHOUT_NODES } from './load-balancer-zone-without-nodes';
import { MISSING_DEPENDENCY } from './missing-dependency';
import { NAT_WITHOUT_INTERNET } from './nat-without-internet';
import { needsTwoZones } from './needs-two-zones';
import { NLB_HAIRPIN } from './nlb-hairpin';
import { NO_PROXY_SUBNET } from './no-proxy-subnet';
import { NO_SUBNETWORK } from './no-subnetwork';
import { nodesWithoutEgress } from './nodes-without-egress';
import { nodesWithoutPublicAddress } from './nodes-without-public-address';
import { PEERS_OVERLAP } from './peers-overlap';
import { PROXY_SUBNET_ADDRESS } from './proxy-subnet-address';
import { publicLoadBalancerInPrivateSubnet } from './public-load-balancer-in-private-subnet';
import { RANGE_RULES } from './ranges';
import { REFUSED_SETTING } from './refused-setting';
import { SMALL_LOAD_BALANCER_SUBNET } from './small-load-balancer-subnet';
import { SMALL_PRIVATE_SERVICES_RANGE } from './small-private-services-range';
import { subnetsOfAnotherCluster } from './subnets-of-another-cluster';
import { TARGET_OUTSIDE_LOAD_BALANCER } from './target-outside-load-balancer';
import { twoSubnetsInZone } from './two-subnets-in-zone';
import { zoneWithoutEks } from './zone-without-eks';

export const RULES: readonly Rule[] = [
  ...RANGE_RULES,
  PEERS_OVERLAP,
  SMALL_LOAD_BALANCER_SUBNET,
  LOAD_BALANCER_WITHOUT_SUBNET,
  LOAD_BALANCER_ZONE_WITHOUT_NODES,
  TARGET_OUTSIDE_LOAD_BALANCER,
  needsTwoZones(),
  zoneWithoutEks(),
  twoSubnetsInZone(),
  IDLE_ZONES_VISIBLE,
  NLB_HAIRPIN,
  publicLoadBalancerInPrivateSubnet(),
  EKS_SERVICE_RANGE,
  autoModeInIdleZone(),
  nodesWithoutPublicAddress(),
  subnetsOfAnotherCluster(),
  NO_SUBNETWORK,
  AUTO_MODE_NETWORK,
  BALANCING_MODE,
  HEALTH_CHECK_FIREWALL,
  NO_PROXY_SUBNET,
  PROXY_SUBNET_ADDRESS,
  GKE_SHARED_RANGE,
  GKE_RANGE_SIZE,
  SMALL_PRIVATE_SERVICES_RANGE,
  DUPLICATE_NAME,
  CONFLICT,
  nodesWithoutEgress(),
  NAT_WITHOUT_INTERNET,
  DEAD_ROUTE,
  ACL_DROPS_REPLIES,
  DNS_HOSTNAMES_OFF,
  ENDPOINT_SHUTS_OUT_PODS,
  ENDPOINT_HIDES_OIDC,
  DNS64_WITHOUT_NAT64,
  KARPENTER_IN_PUBLIC_SUBNET,
  GKE_MISSING_RANGE,
  MISSING_DEPENDENCY,
  CONNECTED_OVERLAP,
  REFUSED_SETTING,
  DOCKER_RANGE,
];
