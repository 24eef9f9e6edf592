// What AWS calls the service behind an interface endpoint. test/aws/endpoints.test.ts holds this to aws-cdk-lib's data.

/** Stands for the region in a name, since with zone IDs only the deploy knows it. */
export const REGION = '{region}';

/** The services whose names have another form everywhere. */
const OWN_NAMES: Readonly<Record<string, string>> = {
  ...namedUnder('com.amazonaws', 'iam route53 savingsplans s3-global.accesspoint'),
  ...namedUnder('aws.api.global', 'codecatalyst'),
  ...namedUnder(`aws.api.${REGION}`, 'bcm-data-exports freetier kendra-ranking qbusiness'),
  ...namedUnder(`aws.sagemaker.${REGION}`, 'experiments notebook partner-app studio'),
};

/** By the start of a region's name: the prefix of that partition. */
const PREFIXES: Readonly<Record<string, string>> = {
  'cn-': 'cn.com.amazonaws',
  'eusc-': 'eu.amazonaws',
  'us-iso-': 'gov.ic.c2s',
  'us-isob-': 'gov.sgov.sc2s',
  'us-isof-': 'gov.ic.hci.csp',
  'eu-isoe-': 'uk.adc-e.cloud',
};

const IN_CHINA =
  'application-autoscaling appmesh-envoy-management athena autoscaling awsconnector backup batch cassandra ' +
  'cloudcontrolapi cloudformation codedeploy-commands-secure databrew dms ebs ec2 ecr.api ecr.dkr eks ' +
  'elasticache elasticbeanstalk elasticfilesystem elasticfilesystem-fips emr-containers execute-api fsx ' +
  'imagebuilder iot.data kinesis-streams lambda license-manager monitoring rds redshift redshift-data s3 ' +
  'sagemaker.api sagemaker.featurestore-runtime sagemaker.runtime securityhub servicecatalog sms sqs states sts ' +
  'sync-states synthetics transcribe transcribestreaming transfer xray';

/** By region, the services that have their partition's prefix. The others have the usual one there too. */
const PREFIXED: Readonly<Record<string, string | undefined>> = {
  'cn-north-1': `${IN_CHINA} iotsitewise.api iotsitewise.data`,
  'cn-northwest-1': `${IN_CHINA} account polly workspaces`,
  'eusc-de-east-1': 'ecr.dkr ecr.api execute-api securityhub',
  'us-iso-east-1':
    'application-autoscaling athena autoscaling comprehend diode-messaging diode-messaging-proxy ebs ec2 ecr.api ' +
    'ecr.dkr elasticfilesystem elasticfilesystem-fips execute-api sagemaker.api sagemaker.runtime sns sqs ' +
    'textract textract-fips transcribe workspaces',
  'us-iso-west-1':
    'autoscaling ebs ec2 ecr.api ecr.dkr elasticfilesystem elasticfilesystem-fips execute-api monitoring sns sqs workspaces',
  'us-isob-east-1':
    'application-autoscaling autoscaling diode-messaging diode-messaging-proxy ebs ec2 ecr.api ecr.dkr ' +
    'elasticfilesystem elasticfilesystem-fips execute-api sagemaker.api sagemaker.runtime sns sqs workspaces',
  'us-isob-west-1': 'ecr.api ecr.dkr elasticfilesystem-fips execute-api',
  'us-isof-south-1': 'ebs ecr.api ecr.dkr execute-api',
  'us-isof-east-1': 'ebs ecr.api ecr.dkr execute-api',
  'eu-isoe-west-1': 'ebs ecr.api ecr.dkr execute-api',
};

/** `serviceRegion` is present for a service that AWS offers in one region, and that others reach there. */
export function endpointService(service: string, region = ''): { serviceName: string; serviceRegion?: string } {
  const [, prefix] = Object.entries(PREFIXES).find(([start]) => region.startsWith(start)) ?? [];
  if (Object.hasOwn(OWN_NAMES, service)) {
    const isRemote = ['iam', 'route53'].includes(service) && !prefix && !/^(us-east-1|us-gov-.*|)$/.test(region);
    return { serviceName: OWN_NAMES[service], ...(isRemote && { serviceRegion: 'us-east-1' }) };
  }
  const isPrefixed = PREFIXED[region]?.split(' ').includes(service);
  const suffix = service === 'transcribe' && region.startsWith('cn-') ? '.cn' : '';
  return { serviceName: `${isPrefixed ? prefix : 'com.amazonaws'}.${REGION}.${service}${suffix}` };
}

function namedUnder(prefix: string, services: string): Record<string, string> {
  return Object.fromEntries(services.split(' ').map((service) => [service, `${prefix}.${service}`]));
}
