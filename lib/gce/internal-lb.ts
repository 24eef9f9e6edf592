import { ComputeAddress } from '@cdktf/provider-google/lib/compute-address';
import type { ComputeForwardingRule } from '@cdktf/provider-google/lib/compute-forwarding-rule';
import { ComputeRegionHealthCheck } from '@cdktf/provider-google/lib/compute-region-health-check';
import { TerraformStack } from 'cdktf';
import { Construct } from 'constructs';
import { refuse } from '../core/findings';
import { checkPropNames } from '../core/input';
import { Choices } from '../model/choices';
import {
  changedAccess,
  type GceLoadBalancerOptions,
  type LoadBalancerPlan,
  planLoadBalancer,
} from '../model/gce/load-balancer';
import { locate, reporter } from '../synth/framework';
import { CDKTF } from './cdktf';
import type { ClusterNetwork } from './cluster-network';
import { allSubnets, type NetworkState, type Subnetwork } from './network-state';
import { addPassthrough, type FrontendSite } from './passthrough-frontend';
import { existingProxyRange } from './plan-subnets';
import { PROP_NAMES } from './prop-names';
import { addFirewallRules } from './resources';

export interface InternalLBProps extends GceLoadBalancerOptions {
  readonly network: ClusterNetwork;
}

/** An internal load balancer whose address and rules all name their subnetwork. */
export class InternalLB extends Construct {
  /** Reserved, so it outlives a change of ports. */
  public readonly address: string;
  public readonly forwardingRules: ComputeForwardingRule[];

  constructor(scope: Construct, id: string, props: InternalLBProps) {
    super(scope, id);
    const network = props?.network;
    const state =
      network?._state ?? refuse('missing-value', 'network must be a ClusterNetwork from cdk-cluster-network/gce');
    const { settings } = state;
    const report = reporter(CDKTF, this, { ...state.props.waivers, ...props.waivers });
    report(checkPropNames(props, PROP_NAMES.InternalLBProps));
    // A move to another subnet would change the address, so a utility subnet that comes later is only for new ones.
    const choices = state.own?.tenancy.choices ?? new Choices();
    const subnet = choices.pick(
      `subnet of ${this.node.path}`,
      [network._addressSubnet, ...state.subnets.keys()],
      ({ name }) => name,
    )!;
    const ranges = allSubnets(state)
      .filter(({ type }) => type !== 'services' && type !== 'proxy')
      .map(({ cidr }) => cidr!);
    const plan = planLoadBalancer(props, { settings, path: locate(CDKTF, this).path, subnet, ranges });
    this.claimName(state, plan.name);
    const proxy = plan.kind === 'proxy' ? proxySubnet(network) : undefined;
    report([...plan.findings, ...changedAccess(this.node.path, plan, choices)]);

    const place = { project: settings.project, region: settings.region };
    const subnetwork = state.subnets.get(subnet)!.selfLink;
    this.address = new ComputeAddress(this, 'address', {
      ...place,
      name: plan.name,
      addressType: 'INTERNAL',
      // Whatever the ports and kind, since a change of purpose would replace the address.
      purpose: 'SHARED_LOADBALANCER_VIP',
      subnetwork,
      address: plan.address,
      labels: settings.labels,
    }).address;

    const inThisStack = proxy?.resource && TerraformStack.of(proxy.resource) === TerraformStack.of(this);
    const site: FrontendSite = {
      place,
      network: state.networkLink,
      healthCheck: this.addHealthCheck(place, plan).selfLink,
      rule: {
        network: state.networkLink,
        subnetwork,
        ipAddress: this.address,
        allowGlobalAccess: plan.globalAccess || undefined,
        labels: settings.labels,
        // Nothing in a proxy rule refers to the subnet that it needs.
        dependsOn: inThisStack ? [proxy.resource] : undefined,
      },
    };
    // The bindings of a URL map alone take a tenth of a synth to load.
    const add: typeof addPassthrough = proxy ? require('./proxy-frontend').addProxy : addPassthrough;
    this.forwardingRules = plan.frontends.map((frontend) => add(this, plan, frontend, site));
    addFirewallRules(this, state, plan.rules(proxy?.cidr));
  }

  private claimName({ loadBalancers }: NetworkState, name: string): void {
    if (loadBalancers.has(name)) {
      refuse(
        'duplicate',
        `${loadBalancers.get(name)} and ${this.node.path} would both be named "${name}"; give one of them a name`,
      );
    }
    loadBalancers.set(name, this.node.path);
  }

  private addHealthCheck(
    place: FrontendSite['place'],
    { name, healthCheck }: LoadBalancerPlan,
  ): ComputeRegionHealthCheck {
    const { protocol, port, path } = healthCheck;
    const probe = {
      ...(port === undefined ? { portSpecification: 'USE_SERVING_PORT' } : { port }),
      ...(path && { requestPath: path }),
    };
    return new ComputeRegionHealthCheck(this, 'health-check', { ...place, name, [`${protocol}HealthCheck`]: probe });
  }
}

function proxySubnet(network: ClusterNetwork): Pick<Subnetwork, 'cidr' | 'resource'> {
  const ours = network.utilitySubnets?._needProxySubnet();
  return (
    ours ?? {
      cidr:
        existingProxyRange(network._state) ??
        refuse(
          'no-proxy-subnet',
          `kind "proxy" needs a proxy-only subnet, and ${network.node.path} ` +
            'has no room set aside for one; add a tier of type "proxy" or UtilitySubnets with a /26 to spare, or give existingProxyCidr',
        ),
    }
  );
}
