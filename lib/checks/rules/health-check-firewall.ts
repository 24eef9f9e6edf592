import { Cidr } from '../../core/cidr';
import { listOf } from '../../core/input';
import { PROBE_RANGES } from '../../model/gce/firewall';
import { byPossibleNetwork, type Firewall } from '../inventory';
import { type Rule, unchecked, warn } from '../rule';

/** Only the first probe range is required. Google's documents do not list the second for every kind of load balancer. */
const PROBES = Cidr.parse(PROBE_RANGES[0]);

export const HEALTH_CHECK_FIREWALL: Rule = {
  id: 'health-check-firewall',
  *check({ backendServices, firewalls, opaque }) {
    const rulesOf = byPossibleNetwork(
      firewalls.filter(({ sources }) => sources.some((cidr) => cidr?.contains(PROBES) ?? true)),
    );
    for (const service of backendServices) {
      const { network, probe, scheme } = service;
      if (!probe || (scheme === 'EXTERNAL' && service.passthrough) || service.backends.length === 0) continue;
      const { port } = probe;
      const mayAdmit = ({ ports }: Firewall): boolean =>
        ports.some((span) => !span || port === undefined || (span[0] <= port && port <= span[1]));
      const rules = network ? rulesOf(network).filter(mayAdmit) : [];
      if (rules.some((rule) => rule.network === network && rule.sources.some((cidr) => cidr?.contains(PROBES))))
        continue;
      yield !network?.at || rules.length + opaque.length > 0
        ? unchecked(service)
        : warn(
            service,
            `has a health check, but no firewall rule of ${network.at.resource} here lets the probes in, so every backend ` +
              'is unhealthy',
            `allow TCP${port ? ` port ${port}` : ''} from ${listOf(PROBE_RANGES)}`,
          );
    }
  },
};
