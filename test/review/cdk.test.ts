// Changes to apps that use aws-cdk-lib's own constructs.
import { readFileSync } from 'node:fs';
import { fullDiff, ResourceImpact } from '@aws-cdk/cloudformation-diff';
import {
  App,
  aws_ec2 as ec2,
  aws_eks as eks,
  aws_lambda as lambda,
  aws_rds as rds,
  NestedStack,
  Stack,
  Stage,
  Tags,
} from 'aws-cdk-lib';
import { stringify } from 'yaml';
import { adopt, withNetwork, withVpc } from '../adopt/support';
import { ENV, ZONES } from '../support/aws';
import { scratch } from '../support/scratch';
import { expectSaid, printed, reviewed } from './support';

const { PUBLIC, PRIVATE_WITH_EGRESS: PRIVATE, PRIVATE_ISOLATED: ISOLATED } = ec2.SubnetType;
const tiers = (...types) => types.map((subnetType, index) => ({ name: `T${index}`, subnetType, cidrMask: 24 }));

/** The cdk.out of an app with one `ec2.Vpc`. */
function synth(props = {}, use?, home = (app): Stack => new Stack(app, 'Net', { env: ENV })) {
  const context = {
    [`availability-zones:account=${ENV.account}:region=${ENV.region}`]: ZONES,
    'aws:cdk:enable-path-metadata': true,
    '@aws-cdk/core:defaultCrossStackReferences': 'strong',
  };
  const app = new App({ outdir: scratch(), context, analyticsReporting: false, stackTraces: false });
  const stack = home(app);
  const vpc = new ec2.Vpc(stack, 'Vpc', { maxAzs: 2, ...props });
  use?.(vpc, stack, app);
  return app.synth().directory;
}
const templateIn = (folder, name = 'Net') => JSON.parse(readFileSync(`${folder}/${name}.template.json`, 'utf8'));
const NO_NAT = { natGateways: 0, subnetConfiguration: tiers(PUBLIC, PRIVATE) };
const WITH_NAT = { ...NO_NAT, natGateways: 2 };
const LOSE_INTERNET =
  'warning nat-removed: …NATGateway… is deleted…VpcT1Subnet1Subnet… has no other way out, so all egress to the internet is lost. The same goes for …VpcT1Subnet2Subnet';

describe('an ec2.Vpc', () => {
  test('cannot go from two zones to three, unless it had reserved one', () => {
    const result = reviewed([synth(), synth({ maxAzs: 3 })]);
    expectSaid(
      result,
      'error would-replace: VpcPublicSubnet1Subnet… cannot get the range 10.0.0.0/19, which is still held by the one that it replaces',
      'warning subnet-removed: VpcPublicSubnet1Subnet… (10.0.0.0/18) is replaced for its new CidrBlock. The same goes for VpcPublicSubnet2Subnet…VpcPrivateSubnet1Subnet…VpcPrivateSubnet2Subnet',
    );
    expect(result.status).toBe(1);
    expectSaid(reviewed([synth({ reservedAzs: 1 }), synth({ maxAzs: 3 })]));
  });

  test('leaves from another address when it goes to one NAT gateway', () => {
    const versions = [synth(), synth({ natGateways: 1 })];
    const result = reviewed(versions);
    expectSaid(
      result,
      'warning nat-removed: VpcPublicSubnet2NATGateway… is deleted…VpcPrivateSubnet2Subnet… reaches the internet from another address: VpcPublicSubnet1EIP… in place of VpcPublicSubnet2EIP',
    );
    expect(result.findings[0]).toMatchObject({
      construct: 'Net/Vpc/PublicSubnet2/NATGateway',
      file: `${versions[0]}/Net.template.json`,
    });
    expect([result.status, reviewed(versions, '--strict').status, result.unchecked]).toEqual([0, 1, []]);
  });

  test('loses the internet with no NAT, and nothing by gaining one', () => {
    expectSaid(reviewed([synth(WITH_NAT), synth(NO_NAT)]), LOSE_INTERNET);
    expectSaid(reviewed([synth(NO_NAT), synth(WITH_NAT)]));
  });

  test('has no finding for tags, a further tier or an endpoint', () => {
    const after = synth({ ...WITH_NAT, subnetConfiguration: tiers(PUBLIC, PRIVATE, ISOLATED) }, (vpc, stack) => {
      Tags.of(stack).add('team', 'platform');
      vpc.addGatewayEndpoint('S3', { service: ec2.GatewayVpcEndpointAwsService.S3 });
      vpc.addInterfaceEndpoint('Sts', { service: ec2.InterfaceVpcEndpointAwsService.STS });
    });
    expect(reviewed([synth(WITH_NAT), after])).toMatchObject({ said: [], unchecked: [] });
    expectSaid(
      reviewed([after, synth({ ...WITH_NAT, subnetConfiguration: tiers(PUBLIC, PRIVATE, ISOLATED) })]),
      'warning resource-removed: …the s3 endpoint',
      'warning resource-removed: …the sts endpoint',
    );
  });

  test.each([
    ['a stage', (app) => new Stack(new Stage(app, 'Prod'), 'Net', { env: ENV })],
    ['a nested stack', (app) => new NestedStack(new Stack(app, 'Net', { env: ENV }), 'Inner')],
    ['a stack with no environment', (app) => new Stack(app, 'Net')],
  ])('is followed in %s', (_, home) => {
    const [before, after] = [WITH_NAT, NO_NAT].map((props) => synth(props, undefined, home));
    expectSaid(reviewed([before, after]), LOSE_INTERNET);
    expect(reviewed([before, synth(WITH_NAT, undefined, home)])).toMatchObject({
      changes: [],
      said: [],
      unchecked: [],
    });
  });

  test('stays in the cloud when its stack leaves the app', () => {
    const result = reviewed([synth(), synth({}, undefined, (app) => new Stack(app, 'Renamed', { env: ENV }))]);
    expectSaid(result, 'warning stack-renamed: Vpc8378EB38 stays in the cloud…while the deploy makes another network');
    expect(result.err).toContain('note: Net is no longer in the app');
  });

  const DUAL = { ipProtocol: ec2.IpProtocol.DUAL_STACK };
  test.each([
    [{}, { maxAzs: 3 }],
    [{}, { ipAddresses: ec2.IpAddresses.cidr('10.1.0.0/16') }],
    [{}, { availabilityZones: ZONES.slice(1), maxAzs: undefined }],
    [WITH_NAT, { subnetConfiguration: tiers(PUBLIC, ISOLATED, PRIVATE) }],
    [DUAL, { ...DUAL, natGateways: 1 }],
  ])("has the replacements and deletions that the CDK's own diff finds: %#", (from, to) => {
    const [before, after] = [synth(from), synth(to)];
    const { changes } = fullDiff(templateIn(before), templateIn(after)).resources;
    const theirs = (impact) =>
      Object.keys(changes)
        .filter((id) => changes[id].changeImpact === impact)
        .sort();
    const ours = (wanted) =>
      reviewed([before, after])
        .changes.flatMap(({ action, resource }) => (action === wanted ? resource : []))
        .sort();
    expect([ours('replace'), ours('delete')]).toEqual([
      theirs(ResourceImpact.WILL_REPLACE),
      theirs(ResourceImpact.WILL_DESTROY),
    ]);
    expect([...ours('replace'), ...ours('delete')]).not.toEqual([]);
  });
});

describe('an eks.Cluster', () => {
  const ROOMY = { maxAzs: 3, natGateways: 1, subnetConfiguration: tiers(PUBLIC, PRIVATE, PRIVATE) };
  const cluster = ({ zones = ZONES, tier = 'T1', nodeTier = 'T1', maxSize = 2 }) =>
    synth(ROOMY, (vpc, stack) => {
      new eks.Cluster(stack, 'Eks', {
        vpc,
        vpcSubnets: [{ subnetGroupName: tier, availabilityZones: zones }],
        version: eks.KubernetesVersion.V1_32,
        kubectlLayer: lambda.LayerVersion.fromLayerVersionArn(
          stack,
          'Kubectl',
          'arn:aws:lambda:us-east-2:111111111111:layer:kubectl:1',
        ),
        defaultCapacity: 0,
      }).addNodegroupCapacity('Nodes', { subnets: { subnetGroupName: nodeTier }, maxSize });
    });
  let before;
  beforeAll(() => (before = cluster({})));

  test('has its nodes replaced when their subnets change, and not when their number does', () => {
    expectSaid(
      reviewed([before, cluster({ nodeTier: 'T2' })]),
      'warning consumer-replaced: EksNodegroupNodes… is replaced for its new Subnets, and so is every node in it',
    );
    expect(reviewed([before, cluster({ maxSize: 5 })])).toMatchObject({ said: [], unchecked: [] });
  });

  test('can get other subnets, and not other zones', () => {
    expectSaid(
      reviewed([before, cluster({ zones: ZONES.slice(0, 2) })]),
      'error eks-zones-changed: Eks… would go from us-east-2a, us-east-2b and us-east-2c to us-east-2a and us-east-2b',
    );
    expectSaid(reviewed([before, cluster({ tier: 'T2' })]));
  });
});

describe('an export that another stack imports', () => {
  const THREE = { subnetConfiguration: tiers(PUBLIC, PRIVATE, ISOLATED) };
  const database = (subnetGroupName, keep?) => (vpc, stack, app) => {
    new rds.SubnetGroup(new Stack(app, 'Data', { env: ENV }), 'Group', {
      vpc,
      description: 'Data',
      vpcSubnets: { subnetGroupName },
    });
    for (const subnet of keep ? vpc.isolatedSubnets : []) stack.exportValue(subnet.subnetId);
  };
  const errorsOf = (versions) => ({ said: reviewed(versions).said.filter((line) => line.startsWith('error')) });

  test('cannot go, until that stack has been deployed without it', () => {
    const [before, between, after] = [
      synth(THREE, database('T2')),
      synth(THREE, database('T1', true)),
      synth(THREE, database('T1')),
    ];
    expectSaid(
      errorsOf([before, after]),
      'error export-removed: ExportsOutputRefVpcT2Subnet1… is an export of Net that goes, which CloudFormation refuses while it is imported by Data. The same goes for ExportsOutputRefVpcT2Subnet2…First deploy Data alone, as cdk deploy --exclusively does…Then deploy Net',
    );
    expect(errorsOf([before, after]).said[0]).toContain('as stack.exportValue does');
    expectSaid(errorsOf([before, between]));
    expectSaid(reviewed([between, after]));
  });

  test('cannot change', () => {
    const moved = {
      subnetConfiguration: [
        ...tiers(PUBLIC, PRIVATE),
        { name: 'Gap', subnetType: ISOLATED, cidrMask: 20, reserved: true },
        THREE.subnetConfiguration[2],
      ],
    };
    expectSaid(
      errorsOf([synth(THREE, database('T2')), synth(moved, database('T2'))]),
      'error export-removed: …that changes…First stop importing it',
    );
  });
});

describe('what get-template prints', () => {
  test.each([
    ['as JSON', (TemplateBody) => ({ TemplateBody, StagesAvailable: ['Original', 'Processed'] })],
    ['as YAML in a text', (body) => ({ TemplateBody: stringify(body) })],
    ['with --query TemplateBody', (body) => body],
  ])('%s is compared with a template, or with its stack in cdk.out', (_, wrap) => {
    const deployed = wrap(templateIn(synth(WITH_NAT)));
    const after = synth(
      NO_NAT,
      (vpc, stack, app) => new ec2.SecurityGroup(new Stack(app, 'Other', { env: ENV }), 'Group', { vpc }),
    );
    expectSaid(reviewed([deployed, after]), LOSE_INTERNET);
    expectSaid(reviewed([deployed, `${after}/Net.template.json`]), LOSE_INTERNET);
    expect(reviewed([deployed, synth(WITH_NAT)])).toMatchObject({ changes: [], said: [], unchecked: [] });
  });

  test('of a stack that the app does not have is refused', () => {
    const { status, err } = printed([{ TemplateBody: { Resources: { Queue: { Type: 'AWS::SQS::Queue' } } } }, synth()]);
    expect([status, err]).toEqual([
      1,
      expect.stringMatching(/has no logical ID in common with a stack of .*give that stack's own template/),
    ]);
  });
});

test.each([
  [{}, {}],
  [{ natGateways: 1, maxAzs: 2, subnetConfiguration: tiers(PUBLIC, PRIVATE, ISOLATED) }, { env: false }],
  [
    {
      ipProtocol: ec2.IpProtocol.DUAL_STACK,
      gatewayEndpoints: { S3: { service: ec2.GatewayVpcEndpointAwsService.S3 } },
    },
    {},
  ],
])('our own adoption has no finding: %#', (props, setting) => {
  const before = withVpc(props, setting).directory;
  expectSaid(reviewed([before, withNetwork(adopt(before), setting).directory]));
});
