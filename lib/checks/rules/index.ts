import type { Rule } from '../rule';
import { AUTO_MODE_NETWORK } from './auto-mode-network';
import { BALANCING_MODE } from './balancing-mode';
import { CLUSTER_RANGE_OVERLAP } from './cluster-range-overlap';
import { FORBIDDEN_RANGE } from './forbidden-range';
import { HEALTH_CHECK_FIREWALL } from './health-check-firewall';
import { HOST_BITS } from './host-bits';
import { IDLE_ZONES_VISIBLE } from './idle-zones-visible';
import { INVALID_CIDR } from './invalid-cidr';
import { LOAD_BALANCER_ZONE_WITHOUT_NODES } from './load-balancer-zone-without-nodes';
import { needsTwoZones } from './needs-two-zones';
import { NLB_HAIRPIN } from './nlb-hairpin';
import { NO_PROXY_SUBNET } from './no-proxy-subnet';
import { NO_SUBNETWORK } from './no-subnetwork';
import { OUTSIDE_NETWORK } from './outside-network';
import { OVERLAP } from './overlap';
import { PROXY_SUBNET_ADDRESS } from './proxy-subnet-address';
import { RANGE_TOO_LARGE } from './range-too-large';
import { RANGE_TOO_SMALL } from './range-too-small';
import { SMALL_LOAD_BALANCER_SUBNET } from './small-load-balancer-subnet';
import { TARGET_OUTSIDE_LOAD_BALANCER } from './target-outside-load-balancer';
import { TWO_SUBNETS_IN_ZONE } from './two-subnets-in-zone';
import { zoneWithoutEks } from './zone-without-eks';

export const RANGE_RULES: readonly Rule[] = [
  INVALID_CIDR,
  HOST_BITS,
  RANGE_TOO_SMALL,
  RANGE_TOO_LARGE,
  FORBIDDEN_RANGE,
  OUTSIDE_NETWORK,
  OVERLAP,
  CLUSTER_RANGE_OVERLAP,
];

export const RULES: readonly Rule[] = [
  ...RANGE_RULES,
  SMALL_LOAD_BALANCER_SUBNET,
  LOAD_BALANCER_ZONE_WITHOUT_NODES,
  TARGET_OUTSIDE_LOAD_BALANCER,
  needsTwoZones(),
  zoneWithoutEks(),
  TWO_SUBNETS_IN_ZONE,
  IDLE_ZONES_VISIBLE,
  NLB_HAIRPIN,
  NO_SUBNETWORK,
  AUTO_MODE_NETWORK,
  BALANCING_MODE,
  HEALTH_CHECK_FIREWALL,
  NO_PROXY_SUBNET,
  PROXY_SUBNET_ADDRESS,
];
