import { byPossibleNetwork } from '../inventory';
import { error, type Rule, unchecked, warn } from '../rule';

export const NO_PROXY_SUBNET: Rule = {
  id: 'no-proxy-subnet',
  *check({ frontends, subnets, opaque }) {
    const candidatesOf = byPossibleNetwork(
      subnets.filter(({ network, proxyOnly }) => network.cloud === 'gce' && proxyOnly !== false),
    );
    for (const frontend of frontends.filter(({ proxied }) => proxied)) {
      const { network, region } = frontend;
      if (network === 'unnamed') {
        yield unchecked(frontend);
        continue;
      }
      const candidates = candidatesOf(network).filter((subnet) => !region || (subnet.region ?? region) === region);
      if (candidates.some((subnet) => subnet.network === network && subnet.proxyOnly)) continue;
      const [place, purpose] =
        region === 'global' ? ['for cross-region use', 'GLOBAL'] : [`in ${region ?? 'its region'}`, 'REGIONAL'];
      const report = network.deployed ? warn : error;
      yield !network.at || candidates.length + opaque.length > 0
        ? unchecked(frontend)
        : report(
            frontend,
            `is a proxy load balancer, and ${network.at.resource} has no proxy-only subnet ${place}`,
            `add a /23 with purpose = "${purpose}_MANAGED_PROXY" and role = "ACTIVE", and make the rule depend on it`,
          );
    }
  },
};
