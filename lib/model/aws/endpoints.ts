import { checkFlag, checkSet, checkText } from '../../core/input';

/** What nodes, the image puller, the controllers and pod identity call. Image layers come from S3. */
const FOR_A_CLUSTER = [
  'autoscaling',
  'ec2',
  'ecr.api',
  'ecr.dkr',
  'eks',
  'eks-auth',
  'elasticloadbalancing',
  'logs',
  'sts',
];

export interface Endpoints {
  readonly s3: boolean;
  readonly services: readonly string[];
}

export function planEndpoints(props: {
  s3Endpoint?: boolean;
  interfaceEndpoints?: boolean | readonly string[];
}): Endpoints {
  const { interfaceEndpoints: wanted = false } = props;
  const format = { pattern: /^[a-z0-9][a-z0-9.-]*$/, rule: 'the short name of a service', example: 'ecr.api' };
  const services =
    typeof wanted === 'boolean'
      ? FOR_A_CLUSTER.filter(() => wanted)
      : checkSet('interfaceEndpoints', wanted, 50, '["sts"]').map((service) =>
          checkText('interfaceEndpoints entry', service, format),
        );
  return { s3: checkFlag('s3Endpoint', props.s3Endpoint, services.length > 0), services };
}
