import { hasPrivateDns, serviceOf } from '../../reach/aws-endpoints';
import { ENDPOINT } from '../../resources/types';
import { type Rule, warn } from '../rule';

export const ENDPOINT_HIDES_OIDC: Rule = {
  id: 'endpoint-hides-oidc',
  *check({ stacks }) {
    for (const endpoint of stacks.flatMap(({ resources }) => resources.ofType(...ENDPOINT))) {
      if (serviceOf(endpoint) !== 'eks' || !hasPrivateDns(endpoint)) continue;
      yield warn(
        endpoint,
        "has private DNS for EKS, which stops a cluster's OIDC host from resolving in the VPC",
        'turn private DNS off, or remove the endpoint',
      );
    }
  },
};
