// The props of an internal load balancer on AWS, and the rules that they must meet.
import { refuseAt } from '../../core/findings';
import { checkEach, checkKeys, quote } from '../../core/input';
import type { PropRule } from '../../core/props';
import {
  checkHealthCheck,
  checkPortCount,
  type FullHealthCheck,
  fullHealthCheck,
  type LoadBalancerOptions,
} from '../load-balancer';

const LISTENER_LIMIT = 50;
/** By kind. The default comes first. */
const PROTOCOLS = { network: ['tcp', 'udp', 'tcp-udp'], application: ['http', 'https'] } as const;

/** Who may reach a load balancer through PrivateLink. */
export interface EndpointServiceOptions {
  /** The ARNs of the accounts, roles or users that may make an endpoint. @format iam-principal @deferred @minItems 1 @maxItems 1000 @uniqueItems */
  readonly allowedPrincipals: readonly string[];
  /**
   * Whether each new endpoint waits for you to accept it.
   * @default true
   */
  readonly acceptanceRequired?: boolean;
}

/** The props of a load balancer on AWS, under any engine. */
export interface AwsLoadBalancerOptions extends LoadBalancerOptions {
  /**
   * A network load balancer, or an application load balancer.
   * @default 'network'
   */
  readonly kind?: 'network' | 'application';
  /**
   * `tcp`, `udp` or `tcp-udp` on a network load balancer. On an application load balancer, what the targets speak:
   * `http` or `https`.
   * @default - `tcp`, or `http`
   */
  readonly protocol?: 'tcp' | 'udp' | 'tcp-udp' | 'http' | 'https';
  /**
   * The tier that it goes in.
   * @default - the network's tier for internal load balancers
   */
  readonly tier?: string;
  /**
   * Listener port → the port on the targets, such as `{ 443: 30443 }`.
   * @default - the same port
   * @minimum 1 @maximum 65535
   */
  readonly targetPorts?: { readonly [port: number]: number };
  /**
   * Whether targets are instances and Auto Scaling groups, or IP addresses.
   * @default 'instance'
   */
  readonly targetType?: 'instance' | 'ip';
  /**
   * Lets targets see the client's address. A target that calls its own load balancer then times out.
   * @default false, but AWS forces it on for UDP
   */
  readonly preserveClientIp?: boolean;
  /**
   * Fixed private addresses of a network load balancer, by zone. A zone's address cannot be changed in place.
   * @default - chosen by AWS
   */
  readonly addresses?: Readonly<Record<string, string>>;
  /**
   * Puts a network load balancer behind PrivateLink, for VPCs that are not connected to this one.
   * @default - no endpoint service
   */
  readonly endpointService?: EndpointServiceOptions;
}

/** Where the load balancer ends TLS, and what it is called in DNS. Each emitter has its own props for these. */
export interface FrontOptions {
  readonly certificateArns?: readonly string[];
  readonly hostedZoneId?: string;
  readonly recordName?: string;
}

/** The props, with every default filled in. */
export interface LoadBalancerSpec {
  readonly type: NonNullable<AwsLoadBalancerOptions['kind']>;
  readonly protocol: NonNullable<AwsLoadBalancerOptions['protocol']>;
  readonly listeners: readonly { readonly port: number; readonly targetPort: number }[];
  readonly healthCheck: FullHealthCheck;
  readonly targetType: 'instance' | 'ip';
  readonly preserveClientIp: boolean;
}

export function toLoadBalancerSpec(options: AwsLoadBalancerOptions): LoadBalancerSpec {
  const {
    kind: type = 'network',
    protocol = PROTOCOLS[type][0],
    ports,
    targetPorts = {},
    targetType = 'instance',
  } = options;
  return {
    type,
    protocol,
    listeners: ports.map((port) => ({ port, targetPort: targetPorts[port] ?? port })),
    healthCheck: fullHealthCheck(
      { ...(protocol === 'https' && { protocol }), ...options.healthCheck },
      type === 'application',
    ),
    targetType,
    preserveClientIp: options.preserveClientIp ?? protocol.includes('udp'),
  };
}

/** Each framework has its own type for a certificate and for a zone. */
type Props = AwsLoadBalancerOptions & {
  readonly certificates?: readonly unknown[];
  readonly hostedZone?: unknown;
  readonly recordName?: string;
};

export const LOAD_BALANCER_RULES: PropRule<Props>[] = [
  ({ kind = 'network', protocol }) => {
    const choices: readonly string[] = PROTOCOLS[kind];
    if (!protocol || choices.includes(protocol)) return;
    const fix = `use one of those, or set kind: "${kind === 'network' ? 'application' : 'network'}"`;
    refuseAt(['protocol'], 'invalid-choice', `"${protocol}" is not one of ${choices.map(quote).join(', ')}`, fix);
  },
  (props) => checkPortCount(props, LISTENER_LIMIT),
  ({ targetPorts, ports }) => checkKeys(['targetPorts'], targetPorts, ports.map(String)),
  checkHealthCheck,
  ({ kind, healthCheck }) => {
    if (kind === 'application' && healthCheck?.protocol === 'tcp')
      refuseAt(
        ['healthCheck', 'protocol'],
        'invalid-value',
        '"tcp" is not possible on an application load balancer',
        'use "http" or "https"',
      );
  },
  (props) =>
    checkEach(['addresses', 'preserveClientIp'] as const, (key) => {
      if (props.kind === 'application' && props[key] !== undefined)
        refuseAt(
          [key],
          'invalid-value',
          `${quote(props[key])} is not possible on an application load balancer`,
          'use kind: "network"',
        );
    }),
  ({ protocol, preserveClientIp, certificates }) => {
    if (!protocol?.includes('udp')) return;
    if (preserveClientIp === false)
      refuseAt(
        ['preserveClientIp'],
        'invalid-value',
        `false is not possible with protocol "${protocol}": AWS keeps it on for UDP`,
        'remove it',
      );
    if (certificates?.length)
      refuseAt(
        ['certificates'],
        'invalid-value',
        `are not possible with protocol "${protocol}"`,
        'use "tcp", or remove them',
      );
  },
  ({ recordName, hostedZone }) => {
    if (recordName !== undefined && hostedZone === undefined)
      refuseAt(['recordName'], 'missing-value', `"${recordName}" has no zone to be in`, 'give hostedZone');
  },
  ({ endpointService, kind = 'network', protocol = PROTOCOLS[kind][0] }) => {
    if (endpointService && protocol !== 'tcp')
      refuseAt(
        ['endpointService'],
        'invalid-value',
        `needs kind "network" and protocol "tcp", not ${kind} and ${protocol}`,
        'change those, or remove it',
      );
  },
];
