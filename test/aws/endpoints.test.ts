// Interface endpoints have AWS's names, zones and order, under either engine.
import { App, aws_ec2 as ec2, Stack } from 'aws-cdk-lib';
import { RegionInfo } from 'aws-cdk-lib/region-info';
import { endpointService, REGION } from '../../lib/model/aws/endpoint-services';
import { A, B, emitted, newNetwork, newStack } from '../support/aws';
import { refusal } from '../support/scratch';
import * as terraform from '../support/terraform';

test('every service that aws-cdk-lib lists has its name there, in every region', () => {
  const services = Object.values<any>(ec2.InterfaceVpcEndpointAwsService).filter((each) => each?.shortName);
  const app = new App();
  const wrong = RegionInfo.regions.flatMap(({ name: region }) => {
    const stack = new Stack(app, region, { env: { region } });
    return services
      .map(({ shortName, name }) => [
        endpointService(shortName, region).serviceName.replace(REGION, region),
        stack.resolve(name),
      ])
      .filter(([ours, theirs]) => ours !== theirs);
  });
  expect([services.length > 200, wrong]).toEqual([true, []]);
});

test.each([
  ['us-east-1', 'iam', 'com.amazonaws.iam', undefined],
  ['us-east-2', 'route53', 'com.amazonaws.route53', 'us-east-1'],
  ['cn-north-1', 'ecr.api', 'cn.com.amazonaws.cn-north-1.ecr.api', undefined],
  ['cn-north-1', 'logs', 'com.amazonaws.cn-north-1.logs', undefined],
  ['eusc-de-east-1', 'ecr.dkr', 'eu.amazonaws.eusc-de-east-1.ecr.dkr', undefined],
  ['us-iso-east-1', 'ec2', 'gov.ic.c2s.us-iso-east-1.ec2', undefined],
])('in %s, %s is %s under both engines', (region, service, name, serviceRegion) => {
  const props = { zones: [`${region}a`], interfaceEndpoints: [service], s3Endpoint: false };
  const [template] = emitted(newNetwork(props, newStack({ env: { region } })).stack).all('EC2::VPCEndpoint');
  const [block] = terraform.emitted(terraform.newNetwork(props).stack).all('vpc_endpoint');
  expect([template.ServiceName, template.ServiceRegion, block.service_name, block.service_region]).toEqual([
    name,
    serviceRegion,
    name,
    serviceRegion,
  ]);
});

test("S3's interface endpoint waits for its gateway endpoint, and is refused without one", () => {
  const props = { interfaceEndpoints: ['s3'] };
  const [gateway, endpoint] = emitted(newNetwork(props).stack).all('EC2::VPCEndpoint');
  const blocks = terraform.emitted(terraform.newNetwork(props).stack).all('vpc_endpoint');
  const ofType = (type) => blocks.find(({ vpc_endpoint_type }) => vpc_endpoint_type === type);
  expect([endpoint.dependsOn, ofType('Interface').depends_on]).toEqual([[gateway.id], [ofType('Gateway').address]]);
  expect(refusal(() => newNetwork({ ...props, s3Endpoint: false }))).toContain('needs the gateway endpoint');
});

describe('a service that AWS does not offer in every zone', () => {
  const synth = (props) =>
    emitted(newNetwork({ interfaceEndpoints: ['email-smtp'], s3Endpoint: false, ...props }).stack);
  const subnetsOf = (out) => out.names(out.all('EC2::VPCEndpoint')[0].SubnetIds);

  test('is left out of the zone IDs that lack it', () => {
    const out = synth({ zones: ['use1-az1', 'use1-az2', 'use1-az4'] });
    expect([subnetsOf(out), out.warnings]).toEqual([['private-use1-az1', 'private-use1-az4'], []]);
  });

  test('asks for its zones if they have names, and then takes those', () => {
    expect(synth({ zones: [A, B] }).warning('endpoint-zones')).toContain('endpointZones: { "email-smtp"');
    const out = synth({ zones: [A, B], endpointZones: { 'email-smtp': [B] } });
    expect([subnetsOf(out), out.warnings]).toEqual([[`private-${B}`], []]);
  });
});
