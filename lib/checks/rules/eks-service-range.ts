import { quote } from '../../core/input';
import { serviceRangeFault } from '../../model/aws/service-range';
import { isComplete, known, networkOf } from '../inventory';
import { error, type Rule, unchecked } from '../rule';

export const EKS_SERVICE_RANGE: Rule = {
  id: 'eks-service-range',
  *check({ multiZoneServices }) {
    for (const cluster of multiZoneServices) {
      if (!cluster.serviceRange) continue;
      const { text, cidr } = cluster.serviceRange;
      const blocks = networkOf(cluster)?.blocks ?? [undefined];
      // A subnet shows a part of a VPC whose ranges are not known.
      const inVpc = known([...blocks, ...cluster.subnets.map((subnet) => subnet?.cidr)]);
      const [fault, fix] = cidr
        ? (serviceRangeFault(cidr, inVpc) ?? [])
        : text
          ? ['is not an IPv4 range', 'write one as in 172.20.0.0/16']
          : [];
      if (fault) yield error(cluster, `has the Service range ${cidr ? text : quote(text)}, which ${fault}`, fix);
      else if (!cidr || !isComplete(blocks)) yield unchecked(cluster);
    }
  },
};
