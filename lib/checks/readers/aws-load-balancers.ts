// Load balancers and what is behind them, from CloudFormation or from Terraform's AWS provider.
import { Cidr } from '../../core/cidr';
import { groupBy, memoized } from '../../core/collections';
import { subnetsOf } from '../../resources/consumers';
import type { Resource } from '../../resources/resource';
import type { Resources } from '../../resources/resources';
import { INSTANCE, LOAD_BALANCER, SCALING_GROUP } from '../../resources/types';
import { Value } from '../../resources/value';
import type { InSubnets, LoadBalancer, PartlyKnown, TargetGroup } from '../inventory';
import type { AwsNetwork } from './aws-network';

const V2 = 'AWS::ElasticLoadBalancingV2';

/** A target, and the target group or classic load balancer that it is in. Either is undefined if it is unknown. */
interface Registration {
  readonly group?: Resource;
  readonly target?: InSubnets;
}

export function readLoadBalancers(resources: Resources, network: AwsNetwork): LoadBalancer[] {
  const registered = groupBy(registrations(resources, network), ({ group }) => group);
  const targetsOf = (group: Resource): PartlyKnown<InSubnets> => [
    ...(registered.get(group) ?? []).map(({ target }) => target),
    ...(registered.has(undefined) ? [undefined] : []),
  ];
  const forwarded = groupBy(forwardings(resources), ({ balancer }) => balancer);

  const balancers = resources.ofType(...LOAD_BALANCER);
  return balancers.map((balancer) => {
    const { props, at, type } = balancer;
    const classic = /Balancing::|aws_elb/.test(type);

    const groups = [...new Set((forwarded.get(balancer) ?? []).map(({ group }) => group))];
    const scheme = props.get('scheme');
    return {
      at,
      kind: classic ? 'classic' : (props.get('type', 'load_balancer_type').text('application') as LoadBalancer['kind']),
      internal: scheme.absent
        ? props.get('internal').flag(false)
        : scheme.unknown
          ? undefined
          : scheme.text() === 'internal',
      subnets: network.subnetsIn(balancer, subnetsOf(balancer)),
      groups: classic
        ? [{ at, targets: targetsOf(balancer) }]
        : [
            ...groups.map((group) => group && describeGroup(group, targetsOf(group))),
            ...(forwarded.has(undefined) ? [undefined] : []),
          ],
    };
  });
}

function describeGroup({ at, props }: Resource, targets: PartlyKnown<InSubnets>): TargetGroup {
  const attributes = props.get('target_group_attributes').list();
  const attribute = attributes.find(
    (each) => (each.get('key').text() ?? 'preserve_client_ip.enabled') === 'preserve_client_ip.enabled',
  );
  const stated = attribute?.get('value') ?? props.get('preserve_client_ip');
  const type = props.get('target_type').text('instance');
  return {
    at,
    targets,
    protocol: props.get('protocol').text(),
    preservesClientIp:
      type === undefined && stated.absent ? undefined : type !== 'alb' && stated.flag(type === 'instance'),
  };
}

/** Which target groups each load balancer sends to. */
function forwardings(resources: Resources): { balancer?: Resource; group?: Resource }[] {
  const listeners = resources.ofType(`${V2}::Listener`, 'aws_lb_listener', 'aws_alb_listener');
  const rules = resources.ofType(`${V2}::ListenerRule`, 'aws_lb_listener_rule', 'aws_alb_listener_rule');
  return [...listeners, ...rules].flatMap((resource) => {
    const { props } = resource;
    const listener = /rule$/i.test(resource.type) ? resources.find(props.get('listener_arn'), resource) : resource;
    const balancer = listener && resources.find(listener.props.get('load_balancer_arn'), listener);
    return props
      .get('default_actions', 'default_action', 'actions', 'action')
      .list()
      .flatMap((action) => [
        action,
        ...action.get('forward_config', 'forward').get('target_groups', 'target_group').list(),
      ])
      .flatMap((each) => each.get('target_group_arn', 'arn').list())
      .map((arn) => ({ balancer, group: resources.find(arn, resource) }));
  });
}

function registrations(resources: Resources, network: AwsNetwork): Registration[] {
  const once = memoized<Resource, InSubnets>();
  const placed = (resource: Resource | undefined): InSubnets | undefined =>
    resource && once(resource, () => ({ at: resource.at, subnets: network.subnetsIn(resource, subnetsOf(resource)) }));
  const register = (from: Resource, groups: readonly Value[], target?: InSubnets): Registration[] =>
    groups.map((group) => ({ group: resources.find(group, from), target }));

  const subnetsByVpc = groupBy([...network.subnets.values()], (subnet) => subnet.network.at);
  const targetOf = (id: Value, from: Resource, group?: Resource): InSubnets | undefined => {
    const host = Cidr.tryParse(`${id.text()}/32`);
    const found = resources.find(id, from);
    if (!host) return found && INSTANCE.includes(found.type) ? placed(found) : undefined;
    const vpc = group && resources.find(group.props.get('vpc_id'), group);
    const subnet = vpc && subnetsByVpc.get(vpc.at)?.find(({ cidr }) => cidr?.contains(host));
    return subnet && { at: { ...from.at, resource: id.text()! }, subnets: [subnet] };
  };

  return [
    ...resources
      .ofType(...SCALING_GROUP)
      .filter(canHaveInstances)
      .flatMap((group) => {
        const lists = [group.props.get('target_group_arns'), group.props.get('load_balancer_names', 'load_balancers')];
        const sources = group.props
          .get('traffic_sources', 'traffic_source')
          .list()
          .map((each) => each.get('identifier'));
        return register(group, [...lists.flatMap((list) => list.list()), ...sources], placed(group));
      }),
    ...resources.ofType('AWS::ECS::Service', 'aws_ecs_service').flatMap((service) => {
      const entries = service.props.get('load_balancers', 'load_balancer').list();
      return register(
        service,
        entries.map((entry) => entry.get('target_group_arn', 'load_balancer_name', 'elb_name')),
        placed(service),
      );
    }),
    ...resources.ofType(`${V2}::TargetGroup`, 'AWS::ElasticLoadBalancing::LoadBalancer', 'aws_elb').flatMap((group) => {
      const ids = [
        ...group.props
          .get('targets')
          .list()
          .map((target) => target.get('id')),
        ...group.props.get('instances').list(),
      ];
      return ids.map((id) => ({ group, target: targetOf(id, group, group) }));
    }),
    ...resources
      .ofType('aws_lb_target_group_attachment', 'aws_alb_target_group_attachment', 'aws_elb_attachment')
      .map((each) => {
        const group = resources.find(each.props.get('target_group_arn', 'elb'), each);
        return { group, target: targetOf(each.props.get('target_id', 'instance'), each, group) };
      }),
    ...resources.ofType('aws_autoscaling_attachment').flatMap((each) => {
      const target = placed(resources.find(each.props.get('autoscaling_group_name'), each));
      return register(each, [each.props.get('lb_target_group_arn', 'elb')], target);
    }),
  ];
}

export function canHaveInstances({ props }: Resource): boolean {
  return props.get('max_size').text() !== '0' && props.get('scaling_config').get('max_size').text() !== '0';
}
