import { Cidr } from '../../core/cidr';
import { distinct, groupBy } from '../../core/collections';
import { listOf } from '../../core/input';
import { isGatewayEndpoint } from '../../reach/aws-endpoints';
import { ipv4Range } from '../../reach/destination';
import { allowedPorts } from '../../reach/filters';
import { firewallsIn } from '../../reach/firewalls';
import { Ports } from '../../reach/ports';
import { ENDPOINT, SECURITY_GROUP, VPC } from '../../resources/types';
import { tagsOf } from '../inventory';
import { type Rule, warn } from '../rule';

/** What AWS advises for pods' own subnets. */
const POD_SPACE = Cidr.parse('100.64.0.0/10');
const HTTPS = Ports.between(443);

export const ENDPOINT_SHUTS_OUT_PODS: Rule = {
  id: 'endpoint-shuts-out-pods',
  *check({ stacks, subnets, nodeGroups }) {
    const withNodes = new Set(nodeGroups.flatMap((group) => (group.runsKubernetes ? group.subnets : [])));
    const podSubnets = groupBy(
      subnets.filter((subnet) => {
        const { cidr, network } = subnet;
        if (!cidr || network.blocks[0]?.contains(cidr) !== false) return false;
        return POD_SPACE.contains(cidr) || withNodes.has(subnet) || tagsOf(subnet, 'kubernetes.io/role/cni').length > 0;
      }),
      ({ network }) => network.at,
    );
    for (const { resources } of podSubnets.size > 0 ? stacks : []) {
      const firewalls = firewallsIn(resources);
      for (const endpoint of resources.ofType(...ENDPOINT).filter((each) => !isGatewayEndpoint(each))) {
        const vpc = resources.find(endpoint.props.get('vpc_id'), endpoint, ...VPC);
        const groups = endpoint.props
          .all('security_group_ids')
          .map((id) => resources.find(id, endpoint, ...SECURITY_GROUP));
        const rules = groups.flatMap((group) => [
          ...firewalls.of(group?.address),
          ...firewalls.perhapsOf(group?.address),
        ]);
        // A rule for another group or for a prefix list may be the one for pods.
        if (!vpc || groups.includes(undefined) || rules.some(({ range }) => range.form === 'list')) continue;
        const admits = (cidr: Cidr | undefined): boolean | undefined => {
          const ports = cidr && allowedPorts(rules, ipv4Range(cidr));
          return ports && ports.and(HTTPS).size > 0;
        };
        const first = vpc.props.get('cidr_block').cidr();
        const shut = (podSubnets.get(vpc.at) ?? []).filter(({ cidr }) => admits(cidr) === false);
        if (shut.length === 0 || !admits(first)) continue;
        const ranges = distinct(
          shut.map(({ cidr, network }) => String(network.blocks.find((block) => block?.contains(cidr!)) ?? cidr)),
        );
        yield warn(
          endpoint,
          `admits the VPC's first range, ${first}, and not the pods in ${listOf(shut.map(({ at }) => at.resource))}`,
          `have its security group allow TCP port 443 from ${listOf(ranges)}`,
        );
      }
    }
  },
};
