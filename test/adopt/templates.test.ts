import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { App, aws_ec2 as ec2, aws_eks as eks, CfnOutput, cloudformation_include as include, Stack } from 'aws-cdk-lib';
import { parse } from 'yaml';
import { ClusterNetwork } from '../../lib/aws';
import { A, B, C, emitted, newNetwork } from '../support/aws';
import { cli, saved } from '../support/cli';
import { refusal, scratch } from '../support/scratch';
import { accepting, stopOf } from '../support/stops';
import { adopt, diff, lostTags, ONLY_TAGS, synth, withNetwork, withVpc } from './support';

const SMALL = {
  maxAzs: 2,
  subnetConfiguration: [
    { name: 'Public', subnetType: ec2.SubnetType.PUBLIC, cidrMask: 24 },
    { name: 'Private', subnetType: ec2.SubnetType.PRIVATE_WITH_EGRESS, cidrMask: 20 },
  ],
};

describe('an ec2.Vpc', () => {
  test('is printed as code that makes it, with what changes', () => {
    const before = withVpc({
      ...SMALL,
      natGateways: 1,
      flowLogs: { Log: { trafficType: ec2.FlowLogTrafficType.REJECT } },
    });
    const { out } = cli('adopt --cluster-name shop --lock', [scratch('lock.json'), before.directory]);
    expect(out).toMatch(/^\/\/ +subnet private-us-east-2a gets the tag kubernetes.io\/role\/internal-elb/m);
    expect(out).toContain("import { ClusterNetwork } from 'cdk-cluster-network/aws';");
    const make = new Function('ClusterNetwork', 'ec2', `${out.replace(/^import .*/gm, '')}; return network.vpc`);
    const after = synth((scope) => make.call(scope, ClusterNetwork, ec2));
    expect([diff(before.template, after.template), after.warnings]).toEqual([ONLY_TAGS, []]);
  });

  test('is adopted from its template alone', () => {
    const before = withVpc(SMALL);
    const adoption = adopt(join(before.directory, 'Base.template.json'));
    expect(adoption.props).toMatchObject({
      zones: [A, B],
      tiers: [{ name: 'public', mapPublicIpOnLaunch: true }, { name: 'private' }],
    });
    expect(diff(before.template, withNetwork(adoption).template)).toEqual(ONLY_TAGS);
  });

  test('gains a zone in free space, and a zone can be made idle', () => {
    const adoption = adopt(withVpc(SMALL).directory);
    const adopted = withNetwork(adoption);
    const grown = withNetwork(adoption, {}, { zones: [A, B, C] });
    expect(diff(adopted.template, grown.template)).toMatchObject({ lost: [], changed: [] });
    expect(grown.vpc.privateSubnets.map(({ ipv4CidrBlock }) => ipv4CidrBlock)).toEqual([
      '10.0.16.0/20',
      '10.0.32.0/20',
      '10.0.48.0/20',
    ]);
    const groups = Object.values<any>(grown.template.Resources)
      .flatMap(({ Properties }) => Properties?.Tags ?? [])
      .flatMap(({ Key, Value }) => (Key === 'aws-cdk:subnet-name' ? Value : []));
    expect(groups.sort()).toEqual(['Private', 'Private', 'Private', 'Public', 'Public', 'Public']);

    const idle = accepting(() => withNetwork(adoption, {}, { zones: [A, B, C], nodeZones: [A] }));
    expect(idle.vpc.selectSubnets().availabilityZones).toEqual([A]);
    expect(diff(grown.template, idle.template).lost.filter((id) => !/NAT|EIP|Nat|Route/.test(id))).toEqual([]);
  });

  test('cannot give a zone to an EKS cluster, which stays as it is once its subnets are named', () => {
    const withCluster = (selections) => ({
      use(vpc, _, other) {
        const subnetIds = selections.flatMap((selection) => vpc.selectSubnets(selection).subnetIds);
        new eks.CfnCluster(other, 'Eks', {
          roleArn: 'arn:aws:iam::123456789012:role/eks',
          resourcesVpcConfig: { subnetIds },
        });
      },
    });
    const byDefault = withCluster([{ subnetType: ec2.SubnetType.PUBLIC }, {}]);
    const before = withVpc(SMALL, byDefault);
    const adoption = adopt(before.directory);
    withNetwork(adoption, byDefault);
    expect(refusal(() => withNetwork(adoption, byDefault, { zones: [A, B, C] }))).toContain(
      `where it is, name its subnets with subnetGroupName and availabilityZones`,
    );
    const named = ['public', 'private'].map((subnetGroupName) => ({ subnetGroupName, availabilityZones: [A, B] }));
    expect(withNetwork(adoption, withCluster(named), { zones: [A, B, C] }).others).toEqual(before.others);
  });

  test('leaves nothing to miss on network.vpc', () => {
    const use = (vpc, _, other) => {
      const { internetGatewayId, vpcDefaultSecurityGroup, vpcDefaultNetworkAcl, vpcIpv6CidrBlocks } = vpc;
      const value = [
        internetGatewayId,
        vpcDefaultSecurityGroup,
        vpcDefaultNetworkAcl,
        other.toJsonString(vpcIpv6CidrBlocks),
      ].join();
      new CfnOutput(other, 'All', { value });
    };
    const before = withVpc({ ...SMALL, ipProtocol: ec2.IpProtocol.DUAL_STACK }, { use });
    const after = withNetwork(adopt(before.directory), { use });
    expect(Object.keys(before.template.Outputs)).toHaveLength(4);
    expect([after.template.Outputs, after.others]).toEqual([before.template.Outputs, before.others]);
  });

  test('keeps an export that only another app imports', () => {
    const before = withVpc(SMALL, { use: (vpc, stack) => stack.exportValue(vpc.privateSubnets[1].subnetId) });
    expect(withNetwork(adopt(before.directory)).template.Outputs).toEqual(before.template.Outputs);
  });

  test('with a network ACL leaves it to the user, and a synth without it stops', () => {
    const use = (vpc, stack) => {
      const acl = new ec2.NetworkAcl(stack, 'Acl', { vpc, subnetSelection: { subnetGroupName: 'Private' } });
      acl.addEntry('All', { ruleNumber: 1, cidr: ec2.AclCidr.anyIpv4(), traffic: ec2.AclTraffic.allTraffic() });
    };
    const before = withVpc(SMALL, { use });
    const adoption = adopt(before.directory);
    expect(adoption.yours).toContain('AWS::EC2::NetworkAcl Base/Acl/Resource');
    expect(stopOf(() => withNetwork(adoption)).message).toMatch(/AWS::EC2::NetworkAclEntry.*It is yours to make/);
    const after = withNetwork(adoption, { use });
    expect([diff(before.template, after.template), after.warnings]).toEqual([ONLY_TAGS, []]);
  });

  test('with a VPN gateway keeps it through the call that makes one', () => {
    const before = withVpc({ ...SMALL, vpnGateway: true });
    const adoption = adopt(before.directory);
    expect(adoption.yours.join()).toContain('AWS::EC2::VPNGateway ');
    const after = withNetwork(adoption, { use: (vpc) => vpc.enableVpnGateway({ type: 'ipsec.1' }) });
    expect([diff(before.template, after.template), after.warnings]).toEqual([ONLY_TAGS, []]);
  });

  test('with a range from IPAM is adopted, given that range', () => {
    const ipAddresses = ec2.IpAddresses.awsIpamAllocation({ ipv4IpamPoolId: 'ipam-pool-1', ipv4NetmaskLength: 16 });
    const before = withVpc({ ...SMALL, ipAddresses });
    const [flag] = /--deployed \S+/.exec(adopt(before.directory).json.findings[0].message)!;
    const adoption = adopt(before.directory, flag);
    const adopted = withNetwork(adoption);
    expect([adoption.props.cidr, diff(before.template, adopted.template)]).toEqual(['10.0.0.0/16', ONLY_TAGS]);
    // The template does not show the old subnets' ranges, so the lock cannot see that the new ones are clear of them.
    const grown = accepting(() => withNetwork(adoption, {}, { zones: [A, B, C] }));
    expect([grown.stop.losses, diff(adopted.template, grown.template).lost]).toEqual([
      [expect.stringContaining('cannot tell')],
      [],
    ]);
  });

  test('with a NAT instance is refused by name', () => {
    const natGatewayProvider = ec2.NatProvider.instanceV2({ instanceType: new ec2.InstanceType('t3.nano') });
    expect(adopt(withVpc({ ...SMALL, natGatewayProvider }).directory)).toMatchObject({
      status: 1,
      wroteLock: false,
      err: expect.stringContaining('the NAT instance VpcPublicSubnet1NatInstance'),
    });
  });
});

describe('the lock', () => {
  test('stops a synth that loses an adopted resource, and undoing it restores the stack', () => {
    const before = withVpc({ ...SMALL, gatewayEndpoints: { S3: { service: ec2.GatewayVpcEndpointAwsService.S3 } } });
    const adoption = adopt(before.directory);
    const { message } = stopOf(() => withNetwork(adoption, {}, { nat: 'single', s3Endpoint: undefined }));
    expect(message).toMatch(new RegExp(`deletes .*the NAT gateway in ${B}`));
    expect(message).toMatch(/deletes the .*s3/i);
    expect(diff(before.template, withNetwork(adoption).template)).toEqual(ONLY_TAGS);
  });

  test('forgets the identity of a resource that is deleted', () => {
    const adoption = adopt(withVpc(SMALL).directory);
    accepting(() => withNetwork(adoption, {}, { nat: 'single' }));
    expect(readFileSync(adoption.lockFile, 'utf8').match(/PublicSubnet\dNATGateway/g)).not.toContain(
      'PublicSubnet2NATGateway',
    );
  });

  test('refuses a network that passes the adopted one over, and the ec2.Vpc that is still there', () => {
    const adoption = adopt(withVpc(SMALL).directory);
    expect(
      refusal(() => withNetwork({ ...adoption, id: 'Other' }, {}, { clusterName: 'other', adopted: undefined })),
    ).toContain('it needs clusterName "shop" in stack "Base"');
    const both = (scope) => [new ec2.Vpc(scope, 'Vpc'), new ClusterNetwork(scope, adoption.id, adoption.props)];
    expect(refusal(() => synth(both))).toContain('remove the ec2.Vpc that is there');
  });

  test('can be adopted into again until a synth has used it', () => {
    const { directory } = withVpc(SMALL);
    const { lockFile } = adopt(directory);
    withNetwork(adopt(directory, '', lockFile));
    const text = readFileSync(lockFile, 'utf8');
    expect(adopt(directory, '', lockFile).err).toContain('has Base/Network already');
    expect(readFileSync(lockFile, 'utf8')).toBe(text);
  });

  test('that is the wrong one is refused', () => {
    const adoption = adopt(withVpc(SMALL).directory);
    expect(refusal(() => withNetwork(adoption, {}, { lockFile: scratch('other.json') }))).toMatch(
      /other.json has no adopted network for Base\/Network/,
    );
  });

  test('needs each stack of one class adopted, and keeps them all', () => {
    const appOf = (vpcIn) => {
      const app = new App({ outdir: scratch(), analyticsReporting: false });
      for (const id of ['Dev', 'Prod']) vpcIn(new Stack(app, id));
      return app.synth();
    };
    const before = appOf((stack) => new ec2.Vpc(stack, 'Vpc', SMALL));
    const { id, props, lockFile } = adopt(before.directory, '--network Prod/Vpc');
    const after = () => appOf((stack) => new ClusterNetwork(stack, id, props));
    expect(refusal(after)).toContain('has no adopted network for Dev/Network');
    adopt(before.directory, '--network Dev/Vpc', lockFile);
    expect(after().stacks.map(({ template }, index) => diff(before.stacks[index].template, template))).toEqual([
      ONLY_TAGS,
      ONLY_TAGS,
    ]);
  });

  test('two stacks that share a logical ID do not have an edit accepted by that ID', () => {
    const appOf = (vpcIn) => {
      const app = new App({ outdir: scratch(), analyticsReporting: false });
      for (const id of ['Dev', 'Prod']) vpcIn(new Stack(app, id));
      return app.synth();
    };
    const { directory } = appOf((stack) => new ec2.Vpc(stack, 'Vpc', SMALL));
    const { id, props, lockFile } = adopt(directory, '--network Prod/Vpc');
    adopt(directory, '--network Dev/Vpc', lockFile);
    const synthWith = (edit) => appOf((stack) => new ClusterNetwork(stack, id, { ...props, ...edit }));
    synthWith({});
    expect(stopOf(() => synthWith({ nat: 'none' })).commands).toHaveLength(2);
    const { status, err } = cli('lock accept', [lockFile], '--network Vpc8378EB38');
    expect(status).toBe(1);
    expect(err).toContain('[ambiguous-lock]');
  });

  test('refuses names for zones that were known by their place', () => {
    const adoption = adopt(withVpc(SMALL, { env: false }).directory);
    const edit = (zones) => refusal(() => withNetwork(adoption, { env: false }, { zones }));
    expect(edit(['zone-1', 'zone-2', C])).toContain('name each by its place, as in zone-2');
    expect(edit([A, B])).toContain('which makes new subnets');
  });

  test('keeps its other networks', () => {
    const lockFile = scratch('lock.json');
    const other = () => emitted(newNetwork({ lockFile }).stack);
    const { resources } = other();
    withNetwork(adopt(withVpc(SMALL).directory, '', lockFile));
    expect(other()).toMatchObject({ resources, warnings: [] });
  });
});

test('of several networks, the user chooses', () => {
  const { directory } = synth((scope) => [1, 2].map((maxAzs) => new ec2.Vpc(scope, `Vpc${maxAzs}`, { maxAzs })));
  const { err, wroteLock } = adopt(directory);
  expect([err, wroteLock]).toEqual([
    expect.stringContaining('has 2 networks; choose one:\n  --network Base/Vpc1\n  --network Base/Vpc2'),
    false,
  ]);
  expect(adopt(directory, '--network Base/Vpc2').props.zones).toEqual([A, B]);
  expect(adopt(directory, '--network Vpc3').err).toContain('has no network "Vpc3"');
});

describe('plain CloudFormation', () => {
  const FILE = join(__dirname, 'plain-vpc.yaml');
  const text = readFileSync(FILE, 'utf8');
  const FLAGS = '--parameter VpcCidr=10.20.0.0/16';
  const included = (adoption?) => {
    const stack = new Stack(new App({ outdir: scratch(), analyticsReporting: false }), 'Plain');
    const template = new include.CfnInclude(stack, 'Old', { templateFile: FILE });
    if (adoption) {
      new ClusterNetwork(stack, adoption.id, adoption.props);
      for (const id of adoption.adopted) template.node.tryRemoveChild(id);
    }
    const { resources: Resources, outputs: Outputs, warnings } = emittedOf(stack);
    return { template: { Resources, Outputs }, warnings };
  };
  const emittedOf = (stack) => {
    const { template, messages } = stack.node.root.synth().getStackArtifact(stack.artifactId);
    const warnings = messages
      .map(({ entry }) => String(entry.data))
      .filter((each) => each.includes('cdk-cluster-network:'));
    return { resources: template.Resources, outputs: template.Outputs, warnings };
  };

  test('keeps its IDs, exports and shared route table, beside the rest of the template', () => {
    const adoption = adopt(FILE, FLAGS);
    expect(adoption.props).toMatchObject({ cidr: '10.20.0.0/16', zones: ['zone-1', 'zone-2'], nat: 'single' });
    expect([adoption.yours, adoption.props.routes]).toEqual([
      [],
      [expect.objectContaining({ kind: 'transit-gateway' })],
    ]);
    expect(adoption.notes.join()).toContain('PublicCidrA=10.20.0.0/24');
    expect(adoption.notes.join()).toContain('OfficeGateway=tgw-');

    const [before, after] = [included(), included(adoption)];
    // A deploy compares values, so the parameters that became props are written out on both sides.
    const { Parameters } = parse(text, { logLevel: 'silent' });
    const deployed = JSON.parse(JSON.stringify(before.template), (_, value) =>
      value?.Ref in Parameters && /Cidr|OfficeGateway/.test(value.Ref)
        ? (Parameters[value.Ref].Default ?? '10.20.0.0/16')
        : value,
    );
    const { changed, ...rest } = diff(deployed, after.template);
    expect([rest, after.warnings]).toEqual([{ lost: [], added: [], outputs: [] }, []]);
    expect(changed.filter((name) => !name.endsWith('.Tags'))).toEqual([
      'VPC.EnableDnsHostnames',
      'VPC.EnableDnsSupport',
      'Subnet.MapPublicIpOnLaunch',
    ]);
    // These are CloudFormation's defaults, written out.
    expect(after.template.Resources).toMatchObject({
      Vpc: { DeletionPolicy: 'Retain', Properties: { EnableDnsHostnames: false, EnableDnsSupport: true } },
      PublicA: { Properties: { MapPublicIpOnLaunch: true } },
      PrivateA: { Properties: { MapPublicIpOnLaunch: false } },
    });
    expect(lostTags(deployed, after.template)).toEqual([]);
  });

  test.each([
    ['Windows line ends and a byte order mark', `\uFEFF${text.replaceAll('\n', '\r\n')}`],
    ['UTF-16', Buffer.from(`\uFEFF${text}`, 'utf16le')],
  ])('with %s gives the same props', (_, content) => {
    const { lockFile, props } = adopt(FILE, FLAGS);
    expect({ ...adopt(saved(content), FLAGS).props, lockFile }).toEqual(props);
  });

  test.each([
    [
      text,
      '',
      'Vpc has a CidrBlock with no value, from the parameter VpcCidr; give what is deployed with --parameter VpcCidr=VALUE',
    ],
    [text, '--parameter VpcCird=10.0.0.0/16', '--parameter "VpcCird" is not one of'],
    [text, '--parameter VpcCidr=10.30.0.0/16', '10.20.0.0/24'],
    [text.replaceAll(/ +AvailabilityZone:.*\n/g, ''), FLAGS, 'names no zone'],
    ['name: not a network', '', 'is in no known form'],
    ['', '', 'is in no known form'],
    ['{"Resources": {"Bucket": {"Type": "AWS::S3::Bucket"}}}', '', 'has no VPC'],
    ['{"version": 4, "lineage": "a", "resources": []}', '', 'is a raw state; run: terraform show -json'],
  ])('%#: a refusal leaves the lock untouched', (content, flags, message) => {
    const lockFile = scratch('lock.json');
    emitted(newNetwork({ lockFile }).stack);
    const lock = readFileSync(lockFile, 'utf8');
    expect(adopt(saved(content), flags, lockFile)).toMatchObject({ status: 1, err: expect.stringContaining(message) });
    expect(readFileSync(lockFile, 'utf8')).toBe(lock);
  });

  test('a lock that is damaged is not overwritten', () => {
    const lockFile = scratch('lock.json');
    writeFileSync(lockFile, '<<<<<<< HEAD');
    expect([adopt(FILE, FLAGS, lockFile).status, readFileSync(lockFile, 'utf8')]).toEqual([1, '<<<<<<< HEAD']);
  });
});

test('zones from a list parameter are asked for, and then adopted', () => {
  const zone = { 'Fn::Select': [0, { Ref: 'Zones' }] };
  const file = saved({
    Parameters: { Zones: { Type: 'List<AWS::EC2::AvailabilityZone::Name>' } },
    Resources: {
      Vpc: { Type: 'AWS::EC2::VPC', Properties: { CidrBlock: '10.0.0.0/16' } },
      A: {
        Type: 'AWS::EC2::Subnet',
        Properties: { VpcId: { Ref: 'Vpc' }, CidrBlock: '10.0.0.0/20', AvailabilityZone: zone },
      },
    },
  });
  const run = (...flags) => cli('adopt --json --cluster-name shop', [file, '--lock', scratch('lock.json'), ...flags]);
  expect(run().err).toContain('give what is deployed with --parameter Zones=ZONE,ZONE');
  expect(run('--parameter', 'Zones=us-east-2b,us-east-2c').json.props.zones).toEqual(['us-east-2b']);
});

describe('a template that does not show what is deployed', () => {
  const vpc = { Ref: 'Vpc' };
  const templateWith = (subnet, { Resources = {}, ...sections }: any = {}) => ({
    ...sections,
    Resources: {
      Vpc: { Type: 'AWS::EC2::VPC', Properties: { CidrBlock: '10.0.0.0/16' } },
      Nodes: {
        Type: 'AWS::EC2::Subnet',
        Properties: { VpcId: vpc, CidrBlock: '10.0.0.0/20', AvailabilityZone: A, ...subnet },
      },
      ...Resources,
    },
  });
  const refused = (template, flags?) => adopt(saved(template), flags).json.findings[0].message;
  const subnetAfter = (template, flags?, setting?) =>
    withNetwork(adopt(saved(template), flags), setting).template.Resources.Nodes.Properties;

  test('keeps a zone from Fn::GetAZs in a tag as that function', () => {
    const zone = { 'Fn::Select': [0, { 'Fn::GetAZs': '' }] };
    const Tags = [
      { Key: 'Name', Value: { 'Fn::Join': ['-', ['nodes', zone]] } },
      { Key: 'zone', Value: zone },
    ];
    expect(subnetAfter(templateWith({ AvailabilityZone: zone, Tags }), '', { env: false }).Tags).toEqual(
      expect.arrayContaining(Tags),
    );
  });

  test('is asked for the zone that AWS picked, and goes on leaving it out', () => {
    const template = templateWith({ AvailabilityZone: undefined });
    const [flag] = /--deployed \S+/.exec(refused(template))!;
    expect(subnetAfter(template, flag)).not.toHaveProperty('AvailabilityZone');
    expect(refused(template, '--deployed Nodes.CidrBlock=10.0.0.0/24')).toContain('must name a property that');
  });

  test.each([
    ['Fn::Sub', { CidrBlock: { 'Fn::Sub': '10.0.${Third}.0/24' } }, { Type: 'String' }],
    ['a mapping', { CidrBlock: { 'Fn::FindInMap': ['Ranges', { Ref: 'Third' }, 'Nodes'] } }, { Type: 'String' }],
    ['a condition', { CidrBlock: { 'Fn::If': ['IsSeventh', '10.0.7.0/24', '10.0.8.0/24'] } }, { Type: 'String' }],
    [
      'Systems Manager',
      { CidrBlock: { 'Fn::Sub': '10.0.${Third}.0/24' } },
      { Type: 'AWS::SSM::Parameter::Value<String>', Default: '/third' },
    ],
  ])('names the parameter behind %s', (_, subnet, Third) => {
    const template = templateWith(subnet, {
      Parameters: { Third },
      Mappings: { Ranges: { 7: { Nodes: '10.0.7.0/24' } } },
      Conditions: { IsSeventh: { 'Fn::Equals': [{ Ref: 'Third' }, '7'] } },
    });
    expect(refused(template)).toContain('--parameter Third=VALUE');
    expect(subnetAfter(template, '--parameter Third=7').CidrBlock).toBe('10.0.7.0/24');
  });

  test('is refused for a Transform, and for a main table that a custom resource reaches', () => {
    expect(refused(templateWith({}, { Transform: 'AWS::LanguageExtensions' }))).toMatch(
      /Transform "AWS::LanguageExtensions".*--template-stage Processed/,
    );
    const Resources = { MainTable: { Type: 'Custom::MainTable', Properties: { ServiceToken: 'arn', VpcId: vpc } } };
    expect(refused(templateWith({}, { Resources }))).toContain('main table, in which MainTable may put routes');
  });
});
