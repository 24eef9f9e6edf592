import { groupBy } from '../../core/collections';
import { error, type Rule, unchecked } from '../rule';

export const PROXY_SUBNET_ADDRESS: Rule = {
  id: 'proxy-subnet-address',
  *check({ frontends, subnets }) {
    const proxiesOf = groupBy<unknown, (typeof subnets)[number]>(
      subnets.filter(({ proxyOnly }) => proxyOnly),
      ({ network }) => network,
    );
    for (const frontend of frontends.filter(({ internal }) => internal)) {
      const { subnet, network, address } = frontend;
      const named = subnet === 'unnamed' ? undefined : subnet;
      const proxy = named?.proxyOnly
        ? named
        : proxiesOf.get(network)?.find(({ cidr }) => address && cidr?.contains(address));
      if (proxy) {
        yield error(
          frontend,
          `takes its address from the proxy-only subnet ${proxy.at.resource}, which holds only Google's proxies`,
          'take it from an ordinary subnet',
        );
      } else if (subnet !== 'unnamed' && named?.proxyOnly === undefined) yield unchecked(frontend);
    }
  },
};
