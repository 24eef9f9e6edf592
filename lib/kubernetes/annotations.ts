// Annotations that put a Service's or an Ingress's load balancer in the right subnets.

export type Annotations = Readonly<Record<string, string>>;

const SERVICE = 'service.beta.kubernetes.io/aws-load-balancer';

/** One line of YAML, for messages. */
export function subnetsAnnotation(subnetIds: readonly string[]): string {
  return `${SERVICE}-subnets: ${subnetIds.join(',')}`;
}
