import { KARPENTER_TAG } from '../../model/aws/tags';
import { type Rule, unchecked, warn } from '../rule';

export const KARPENTER_IN_PUBLIC_SUBNET: Rule = {
  id: 'karpenter-in-public-subnet',
  *check({ subnets }) {
    for (const subnet of subnets.filter(({ tagKeys }) => tagKeys?.includes(KARPENTER_TAG))) {
      const { isPublic, assignsPublicIp } = subnet;
      if (isPublic === false || assignsPublicIp) continue;
      yield isPublic && assignsPublicIp === false
        ? warn(
            subnet,
            `is tagged ${KARPENTER_TAG}, and is a public subnet that gives no public address, so the nodes that Karpenter starts there never join`,
            'tag only private subnets, or set MapPublicIpOnLaunch (map_public_ip_on_launch)',
          )
        : unchecked(subnet);
    }
  },
};
