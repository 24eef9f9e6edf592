import { ipv6Range } from '../../reach/destination';
import { type Rule, unchecked, warn } from '../rule';

const NAT64 = ipv6Range('64:ff9b::/96');

export const DNS64_WITHOUT_NAT64: Rule = {
  id: 'dns64-without-nat64',
  *check({ stacks }) {
    for (const { subnet, path } of stacks.flatMap(({ awsSubnets }) => awsSubnets)) {
      if (!subnet.props.get('enable_dns64').flag(false)) continue;
      const { end, exit, obstacle } = path(NAT64);
      if (end === 'unknown') yield unchecked(subnet);
      else if (!obstacle && (exit?.kind ?? 'hosts') === 'hosts') {
        yield warn(
          subnet,
          `has DNS64, and no route takes ${NAT64.name} to a NAT gateway, so over IPv6 it cannot reach hosts that have only IPv4`,
          'add that route, or turn DNS64 off',
        );
      }
    }
  },
};
