import { listOf } from '../../core/input';
import { hasPrivateDns } from '../../reach/aws-endpoints';
import { findSubnets } from '../../resources/consumers';
import { nameOf, type Resource } from '../../resources/resource';
import { EKS_CLUSTER, ENDPOINT, VPC } from '../../resources/types';
import { error, type Rule, warn } from '../rule';

const FIX = 'set EnableDnsHostnames and EnableDnsSupport (enable_dns_hostnames and enable_dns_support) on the VPC';

export const DNS_HOSTNAMES_OFF: Rule = {
  id: 'dns-hostnames-off',
  *check({ stacks }) {
    for (const { resources } of stacks) {
      const faultOf = (member: Resource | undefined): string | undefined => {
        const vpc = member && resources.find(member.props.get('vpc_id'), member, ...VPC);
        const off = [
          ...(vpc?.props.get('enable_dns_hostnames').flag(false) === false ? ['DNS hostnames'] : []),
          ...(vpc?.props.get('enable_dns_support').flag(true) === false ? ['DNS support'] : []),
        ];
        return off.length > 0 ? `${nameOf(vpc!)}, which has ${listOf(off)} off` : undefined;
      };
      for (const endpoint of resources.ofType(...ENDPOINT).filter(hasPrivateDns)) {
        const fault = faultOf(endpoint);
        if (fault) yield error(endpoint, `has private DNS in ${fault}, and AWS refuses that`, FIX);
      }
      for (const cluster of resources.ofType(...EKS_CLUSTER)) {
        const fault = faultOf(findSubnets(cluster, resources).find(Boolean));
        if (fault) yield warn(cluster, `is in ${fault}, so its nodes cannot register`, FIX);
      }
    }
  },
};
