// The props of an internal load balancer on AWS, and the checks that they must pass.
import { refuse } from '../../core/findings';
import { checkChoice, checkFlag, checkKeys, checkSet, checkTextOrToken, quote } from '../../core/input';
import {
  type CheckedHealthCheck,
  checkHealthCheck,
  checkPort,
  checkPorts,
  type LoadBalancerOptions,
} from '../load-balancer';

const LISTENER_LIMIT = 50;

/** Who may reach a load balancer through PrivateLink. */
export interface EndpointServiceOptions {
  /** The ARNs of the accounts, roles or users that may make an endpoint. */
  readonly allowedPrincipals: readonly string[];
  /**
   * Whether each new endpoint waits for you to accept it.
   * @default true
   */
  readonly acceptanceRequired?: boolean;
}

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
   * Listener port → the port on the targets, such as `{ 443: 30443 }`.
   * @default - the same port
   */
  readonly targetPorts?: Readonly<Record<number, number>>;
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
   * Fixed private addresses of a network load balancer, by zone. They cannot be changed later.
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

/** The props once they are checked, with every default filled in. */
export interface LoadBalancerSpec {
  readonly type: NonNullable<AwsLoadBalancerOptions['kind']>;
  readonly protocol: NonNullable<AwsLoadBalancerOptions['protocol']>;
  readonly listeners: readonly { readonly port: number; readonly targetPort: number }[];
  readonly healthCheck: CheckedHealthCheck;
  readonly targetType: 'instance' | 'ip';
  readonly preserveClientIp: boolean;
}

export function checkLoadBalancer(options: AwsLoadBalancerOptions & FrontOptions): LoadBalancerSpec {
  const type = checkChoice('kind', options.kind ?? 'network', ['network', 'application'] as const);
  const protocols = type === 'network' ? (['tcp', 'udp', 'tcp-udp'] as const) : (['http', 'https'] as const);
  const protocol = checkChoice<LoadBalancerSpec['protocol']>(
    `protocol of kind "${type}"`,
    options.protocol ?? protocols[0],
    protocols,
  );
  const ports = checkPorts(options.ports, LISTENER_LIMIT);
  const targetPorts = checkKeys('targetPorts', options.targetPorts ?? {}, ports.map(String));
  const healthCheck = checkHealthCheck(
    { ...(protocol === 'https' && { protocol }), ...options.healthCheck },
    type === 'application',
  );
  if (type === 'application') checkApplication(options, healthCheck);

  const udp = protocol.includes('udp');
  const preserveClientIp = checkFlag('preserveClientIp', options.preserveClientIp, udp);
  if (udp && !preserveClientIp) {
    refuse(
      'invalid-value',
      `preserveClientIp false is not possible with protocol "${protocol}": AWS keeps it on for UDP; remove it`,
    );
  }
  if (udp && options.certificateArns?.length)
    refuse('invalid-value', `certificates are not possible with protocol "${protocol}"; use "tcp", or remove them`);
  if (options.recordName !== undefined && options.hostedZoneId === undefined)
    refuse('missing-value', `recordName "${options.recordName}" has no zone to be in; give hostedZone`);
  return {
    type,
    protocol,
    listeners: ports.map((port) => ({ port, targetPort: checkPort('targetPorts entry', targetPorts[port] ?? port) })),
    healthCheck,
    targetType: checkChoice('targetType', options.targetType ?? 'instance', ['instance', 'ip'] as const),
    preserveClientIp,
  };
}

function checkApplication(options: AwsLoadBalancerOptions, healthCheck: CheckedHealthCheck): void {
  if (healthCheck.protocol === 'tcp') {
    refuse(
      'invalid-value',
      'healthCheck.protocol "tcp" is not possible on an application load balancer; use "http" or "https"',
    );
  }
  for (const key of ['addresses', 'preserveClientIp'] as const) {
    if (options[key] !== undefined) {
      refuse(
        'invalid-value',
        `${key} ${quote(options[key])} is not possible on an application load balancer; use kind: "network"`,
      );
    }
  }
}

export function checkEndpointService(
  options: EndpointServiceOptions,
  { type, protocol }: LoadBalancerSpec,
): Required<EndpointServiceOptions> {
  const { allowedPrincipals, acceptanceRequired } = checkKeys('endpointService', options, [
    'allowedPrincipals',
    'acceptanceRequired',
  ]);
  if (type !== 'network' || protocol !== 'tcp')
    refuse(
      'invalid-value',
      `endpointService needs kind "network" and protocol "tcp", not ${type} and ${protocol}; change those, or remove it`,
    );
  const format = {
    pattern: /^(\*|arn:aws[\w-]*:iam::\d{12}:[\w+=,.@/-]+)$/,
    rule: 'an IAM ARN',
    example: 'arn:aws:iam::111122223333:root',
  };
  return {
    allowedPrincipals: checkSet(
      'endpointService.allowedPrincipals',
      allowedPrincipals,
      1000,
      `["${format.example}"]`,
    ).map((arn) => checkTextOrToken('endpointService.allowedPrincipals entry', arn, format)),
    acceptanceRequired: checkFlag('endpointService.acceptanceRequired', acceptanceRequired, true),
  };
}
