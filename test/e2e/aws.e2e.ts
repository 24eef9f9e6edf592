import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cloudControllerManager, loadBalancerController } from '../support/controllers';
import { scratch } from '../support/scratch';
import { ACCOUNT, cfnLint, useMoto } from './support/moto';
import { CLI, failure, ok, ROOT, run, TSX } from './support/run';

const REGIONS = {
  SmallRange: 'eu-central-1',
  Staging: 'us-east-2',
  OneZoneEks: 'us-east-1',
  Production: 'us-west-2',
  NoNat: 'eu-west-1',
  FromKops: 'eu-north-1',
  OwnEgress: 'eu-west-2',
  HubAndSpokes: 'us-east-2',
};
/** Makes aws-cdk-lib's validator fail a synth, where by default it warns. */
const STRICT = ['--context', '@aws-cdk/core:validateAgainstDefaultRules=true'];
const DEPLOY = ['deploy', '--method=direct', '--require-approval=never'];

const { call, cdk } = useMoto();
const assembly = scratch();
const templateOf = (stack) => join(assembly, `${stack}.template.json`);

beforeAll(async () => {
  await ok(cdk(['synth', '--quiet', '--output', assembly, ...STRICT]));
  await ok(
    cdk(['bootstrap', ...new Set(Object.values(REGIONS).map((region) => `aws://${ACCOUNT}/${region}`))], {
      cwd: scratch(),
    }),
  );
});

/** The subnets and load balancers of a VPC, read through the EC2 and ELB APIs. */
async function readBack(region, cidr) {
  const [{ VpcId }] = (await call(region, 'ec2', 'describe_vpcs', { Filters: [{ Name: 'cidr', Values: [cidr] }] }))
    .Vpcs;
  const Filters = [{ Name: 'vpc-id', Values: [VpcId] }];
  const { Subnets } = await call(region, 'ec2', 'describe_subnets', { Filters });
  const { RouteTables } = await call(region, 'ec2', 'describe_route_tables', { Filters });
  const { NatGateways } = await call(region, 'ec2', 'describe_nat_gateways');
  const { LoadBalancers } = await call(region, 'elbv2', 'describe_load_balancers');
  const cidrOf = (id) => Subnets.find(({ SubnetId }) => SubnetId === id).CidrBlock;

  const subnets = Subnets.map(
    ({ SubnetId: id, CidrBlock: name, AvailabilityZone: zone, AvailabilityZoneId: zoneId, Tags = [] }) => {
      const table = RouteTables.find(({ Associations }) => Associations.some(({ SubnetId }) => SubnetId === id));
      const route = table?.Routes.find(({ DestinationCidrBlock }) => DestinationCidrBlock === '0.0.0.0/0');
      const nat = NatGateways.find(({ NatGatewayId }) => NatGatewayId === route?.NatGatewayId);
      const tags = Object.fromEntries(Tags.map(({ Key, Value }) => [Key, Value]));
      return {
        id,
        name,
        zone,
        zoneId,
        tags,
        isPublic: route?.GatewayId?.startsWith('igw-') ?? false,
        route,
        natIn: nat && cidrOf(nat.SubnetId),
      };
    },
  );
  const loadBalancers = LoadBalancers.filter((balancer) => balancer.VpcId === VpcId).map(
    ({ Type, Scheme, AvailabilityZones }) => ({
      Type,
      Scheme,
      subnets: AvailabilityZones.map(({ SubnetId }) => cidrOf(SubnetId)).sort(),
    }),
  );
  return { VpcId, subnets, loadBalancers };
}

describe('the examples', () => {
  test("are all here, and aws-cdk-lib's validator finds nothing in them", () => {
    const { artifacts } = JSON.parse(readFileSync(join(assembly, 'manifest.json'), 'utf8'));
    expect(Object.keys(artifacts).filter((id) => artifacts[id].type === 'aws:cloudformation:stack')).toEqual(
      Object.keys(REGIONS),
    );
    const { pluginReports } = JSON.parse(readFileSync(join(assembly, 'validation-report.json'), 'utf8'));
    expect(pluginReports.flatMap(({ violations }) => violations)).toEqual([]);
  });

  test.each(Object.entries(REGIONS))('%s passes cfn-lint', async (stack, region) => {
    expect(await cfnLint(templateOf(stack), region)).toMatchObject({ code: 0, output: '' });
  });

  test('SmallRange deploys three /26 behind NAT and three public /28', async () => {
    await ok(cdk([...DEPLOY, '--app', assembly, 'SmallRange']));
    const { subnets } = await readBack('eu-central-1', '172.31.239.0/24');
    expect(
      subnets.map(({ name, zone, isPublic, natIn }) => `${name} ${zone} ${isPublic ? 'public' : natIn}`).sort(),
    ).toEqual([
      '172.31.239.0/26 eu-central-1a 172.31.239.192/28',
      '172.31.239.128/26 eu-central-1c 172.31.239.224/28',
      '172.31.239.192/28 eu-central-1a public',
      '172.31.239.208/28 eu-central-1b public',
      '172.31.239.224/28 eu-central-1c public',
      '172.31.239.64/26 eu-central-1b 172.31.239.208/28',
    ]);
  });

  test('Staging deploys with every load balancer in its one node zone', async () => {
    await ok(cdk([...DEPLOY, '--app', assembly, 'Staging']));
    const { subnets, loadBalancers } = await readBack('us-east-2', '10.0.0.0/16');
    expect(new Set(subnets.map(({ zone }) => zone)).size).toBe(3);
    expect(loadBalancers).toEqual([{ Type: 'network', Scheme: 'internal', subnets: ['10.0.0.0/18'] }]);
    for (const controller of [cloudControllerManager, loadBalancerController]) {
      expect(['internal', 'external'].map((scheme) => controller(subnets, 'staging', scheme))).toEqual([
        ['10.0.0.0/18'],
        ['10.0.192.0/20'],
      ]);
    }
  });

  test('FromKops deploys, and its output reads back as a manifest of the deployed subnets', async () => {
    const outputs = scratch('outputs.json');
    await ok(cdk([...DEPLOY, '--app', assembly, 'FromKops', '--outputs-file', outputs]));
    const input = JSON.parse(readFileSync(outputs, 'utf8')).FromKops.Kops;
    const planned = JSON.parse(await ok(run(process.execPath, [CLI, 'plan', '--json', '-f', '-'], { input })));
    const { subnets } = await readBack('eu-north-1', '10.5.0.0/16');
    expect(planned.subnets.map(({ id, zone, cidr }) => [id, zone, cidr]).sort()).toEqual(
      subnets.map(({ id, zone, name }) => [id, zone, name]).sort(),
    );
  });

  test('OwnEgress deploys one NAT gateway with the given address, and no route for the tier that is managed elsewhere', async () => {
    await ok(cdk([...DEPLOY, '--app', assembly, 'OwnEgress']));
    const { subnets } = await readBack('eu-west-2', '10.6.0.0/20');
    const routesOf = (tier) =>
      subnets
        .filter(({ tags }) => tags['aws-cdk:subnet-name'].startsWith(tier))
        .map(({ route }) => route?.NatGatewayId);
    const { NatGateways } = await call('eu-west-2', 'ec2', 'describe_nat_gateways');
    const { Addresses } = await call('eu-west-2', 'ec2', 'describe_addresses');
    expect(Addresses).toHaveLength(1);
    expect(NatGateways).toMatchObject([{ NatGatewayAddresses: [{ AllocationId: Addresses[0].AllocationId }] }]);
    expect([routesOf('private'), routesOf('inspected')]).toEqual([
      new Array(2).fill(NatGateways[0].NatGatewayId),
      [undefined, undefined],
    ]);
  });

  /** Deploys a stack without the parts that moto cannot model, which rest on cfn-lint. */
  async function deployWithout(stack, unmodelled: string[], ...args) {
    const copy = scratch();
    cpSync(assembly, copy, { recursive: true });
    const text = readFileSync(templateOf(stack), 'utf8');
    const template = JSON.parse(text, (key, value) => {
      if (key === 'SecurityGroupIngress') return value.filter((rule) => !rule.CidrIpv6);
      return unmodelled.includes(key) ? undefined : value;
    });
    const original = JSON.parse(text).Resources;
    const isOnlyIpv6 = ({ Properties = {} as any }) =>
      Properties.AmazonProvidedIpv6CidrBlock || Properties.DestinationIpv6CidrBlock;
    for (const [id, resource] of Object.entries<any>(original)) {
      if (unmodelled.includes(resource.Type) || isOnlyIpv6(resource)) delete template.Resources[id];
    }
    for (const resource of Object.values<any>(template.Resources))
      resource.DependsOn &&= resource.DependsOn.filter((id) => id in template.Resources);
    expect(unmodelled.filter((name) => !text.includes(`"${name}"`))).toEqual([]);
    writeFileSync(join(copy, `${stack}.template.json`), JSON.stringify(template));
    await ok(cdk([...DEPLOY, '--app', copy, stack, ...args]));
  }

  test("OneZoneEks deploys by zone ID, but for EKS itself, and EKS's tags reveal no idle zone", async () => {
    await deployWithout('OneZoneEks', ['AWS::EKS::Cluster', 'AWS::EKS::Nodegroup', 'AWS::SSM::Parameter']);
    const { subnets } = await readBack('us-east-1', '10.1.0.0/16');
    expect(subnets.find(({ name }) => name === '10.1.128.0/18').zoneId).toBe('use1-az4');
    expect(loadBalancerController(subnets, 'dev', 'external')).toEqual(['10.1.192.0/20']);
    expect(cloudControllerManager(subnets, 'dev', 'internal')).toEqual(['10.1.0.0/18']);
  });

  test("NoNat deploys, but for the transit gateway's attachment", async () => {
    await deployWithout('NoNat', ['AWS::EC2::TransitGatewayAttachment']);
    const { VpcId, subnets } = await readBack('eu-west-1', '10.3.0.0/20');
    expect(subnets.map(({ route }) => route.TransitGatewayId)).toEqual([
      expect.stringMatching(/^tgw-/),
      expect.stringMatching(/^tgw-/),
    ]);
    const { VpcEndpoints } = await call('eu-west-1', 'ec2', 'describe_vpc_endpoints');
    expect(VpcEndpoints.filter((endpoint) => endpoint.VpcId === VpcId)).toHaveLength(9);
  });

  test('Production deploys, but for IPv6 and its alias records', async () => {
    const { CertificateArn } = await call('us-west-2', 'acm', 'request_certificate', {
      DomainName: 'apps.production.internal',
    });
    const unmodelled = ['AWS::EC2::EgressOnlyInternetGateway', 'Ipv6CidrBlock', 'AWS::Route53::RecordSet'];
    await deployWithout('Production', unmodelled, '--parameters', `CertificateArn=${CertificateArn}`);
    const { subnets, loadBalancers } = await readBack('us-west-2', '10.2.0.0/16');
    expect(subnets.find(({ name }) => name === '100.64.64.0/18')).toMatchObject({
      natIn: '10.2.7.0/24',
      tags: { team: 'platform' },
    });
    const nodeSubnets = ['10.2.0.0/23', '10.2.2.0/23', '10.2.4.0/23'];
    expect(loadBalancers.map(({ Type, subnets: own }) => [Type, own]).sort()).toEqual([
      ['application', nodeSubnets],
      ['network', nodeSubnets],
    ]);
  });
});

describe('subnets that exist', () => {
  const region = 'us-east-2';
  const ec2 = (operation, parameters?) => call(region, 'ec2', operation, parameters);
  const subnetIds: string[] = [];
  let vpcId;
  let gatewayId;

  beforeAll(async () => {
    vpcId = (await ec2('create_vpc', { CidrBlock: '10.50.0.0/16' })).Vpc.VpcId;
    gatewayId = (await ec2('create_internet_gateway')).InternetGateway.InternetGatewayId;
    await ec2('attach_internet_gateway', { VpcId: vpcId, InternetGatewayId: gatewayId });
    const addSubnet = async (index, AvailabilityZone, target) => {
      const { SubnetId } = (
        await ec2('create_subnet', { VpcId: vpcId, CidrBlock: `10.50.${index}.0/24`, AvailabilityZone })
      ).Subnet;
      const { RouteTableId } = (await ec2('create_route_table', { VpcId: vpcId })).RouteTable;
      await ec2('associate_route_table', { RouteTableId, SubnetId });
      await ec2('create_route', { RouteTableId, DestinationCidrBlock: '0.0.0.0/0', ...target });
      subnetIds.push(SubnetId);
      return SubnetId;
    };
    for (const [index, letter] of [...'abc'].entries()) {
      const SubnetId = await addSubnet(index, region + letter, { GatewayId: gatewayId });
      await addSubnet(10 + index, region + letter, {
        NatGatewayId: (await ec2('create_nat_gateway', { SubnetId })).NatGateway.NatGatewayId,
      });
    }
  });

  const appIn = (cwd, file) => ({
    args: ['--app', `${TSX} ${join(ROOT, file)}`],
    options: { cwd, region, env: { CI: '' } },
  });

  test('six in three zones are given by ID alone, and the load balancer lands in the private ones', async () => {
    const { args, options } = appIn(scratch(), 'examples/aws/app.ts');
    const context = ['--context', `subnetIds=${subnetIds}`];
    await ok(cdk([...DEPLOY, 'Existing', ...args, ...context], options));
    expect((await readBack(region, '10.50.0.0/16')).loadBalancers).toEqual([
      { Type: 'network', Scheme: 'internal', subnets: ['10.50.10.0/24', '10.50.11.0/24', '10.50.12.0/24'] },
    ]);
    await ok(cdk(['synth', 'Existing', '--no-lookups', ...args, ...context], options));
    expect(await failure(cdk(['synth', 'Existing', ...args, '--context', 'subnetIds=subnet-0bad'], options))).toContain(
      'subnet-0bad',
    );
  });

  test('new subnets in their VPC stay put once deployed and looked up again', async () => {
    const { args, options } = appIn(scratch(), 'test/e2e/apps/in-existing-vpc.ts');
    const context = ['--context', `vpcId=${vpcId}`, '--context', `gatewayId=${gatewayId}`];
    const template = () => readFileSync(join(options.cwd, 'cdk.out/InVpc.template.json'), 'utf8');
    await ok(cdk([...DEPLOY, ...args, ...context], options));
    const deployed = template();
    rmSync(join(options.cwd, 'cdk.context.json'));
    await ok(cdk(['synth', ...args, ...context], options));
    expect(readFileSync(join(options.cwd, 'cdk.context.json'), 'utf8')).toContain('10.50.16.0/20');
    expect(template()).toBe(deployed);
  });
});

describe('each gate rejects a faulty stack that was written without this library', () => {
  const app = ['--app', `${TSX} ${join(__dirname, 'apps/faulty.ts')}`];

  test("aws-cdk-lib's validator", async () => {
    expect(await failure(cdk(['synth', ...app, ...STRICT], { cwd: scratch() }))).toMatch(/E3060|overlap/);
  });

  test('cfn-lint, our own check, and the deploy', async () => {
    const faulty = scratch();
    await ok(run(TSX, [join(__dirname, 'apps/faulty.ts')], { env: { CDK_OUTDIR: faulty, CDK_VALIDATION: 'false' } }));
    expect(await failure(cfnLint(join(faulty, 'Faulty.template.json'), 'us-east-2'))).toContain('E3060');
    expect(await failure(run(process.execPath, [CLI, 'check', faulty]))).toContain('[overlap]');
    const deploy = cdk([...DEPLOY, '--app', faulty], { cwd: scratch() });
    expect(await failure(deploy)).toMatch(/conflicts with another subnet|InvalidSubnet.Conflict/);
  });
});
