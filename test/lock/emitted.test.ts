// The lock judges what a synth emits: past escape hatches, and with the app's own resources in it.
import { readFileSync, writeFileSync } from 'node:fs';
import {
  App,
  Aspects,
  aws_autoscaling as autoscaling,
  aws_ec2 as ec2,
  aws_eks as eks,
  aws_elasticloadbalancingv2 as elb,
  aws_iam as iam,
  aws_lambda as lambda,
  aws_rds as rds,
  aws_s3 as s3,
  CfnCondition,
  CfnParameter,
  CfnResource,
  Fn,
  Stack,
} from 'aws-cdk-lib';
import { TerraformHclModule, TerraformResource } from 'cdktf';
import { InternalLB } from '../../lib/aws';
import { A, B, C, emitted, newNetwork } from '../support/aws';
import { cli } from '../support/cli';
import * as gce from '../support/gce';
import { refusal, scratch, withEnv } from '../support/scratch';
import { accepting, stopOf } from '../support/stops';
import * as terraform from '../support/terraform';
import { synthOnAws } from './support/programs';

const tier = (type, name = type) => ({ name, type, prefixLength: 22 });
const TIERS = [tier('private'), tier('utility'), tier('isolated', 'data')];
const MORE = { tiers: [...TIERS, tier('private', 'more')] };

let lockFile;
beforeEach(() => (lockFile = scratch('lock.json')));
const lockText = () => readFileSync(lockFile, 'utf8');
const inCi = (action) => withEnv({ CI: 'true' }, action);
const synth = (network = {}, use?, balancers?) =>
  synthOnAws({ network: { tiers: TIERS, ...network }, use, balancers }, lockFile);
const stackOf = (network, id = 'Stack') => network.node.root.node.findChild(id);
const first = (network, type) =>
  network.node.root.node.findAll().find((each) => each.cfnResourceType === `AWS::${type}`);
const privateSubnet = (network) => network.vpc.privateSubnets[0].node.defaultChild;

describe('an escape hatch', () => {
  const aspect = (network, visit) => Aspects.of(stackOf(network)).add({ visit });

  test.each([
    [
      'gives a subnet another range',
      (it) => privateSubnet(it).addPropertyOverride('CidrBlock', '10.0.200.0/24'),
      'subnet-removed',
      'is replaced for its new CidrBlock',
    ],
    [
      'moves a subnet to another route table',
      (it) =>
        first(it, 'EC2::SubnetRouteTableAssociation').addPropertyOverride(
          'RouteTableId',
          it.vpc.isolatedSubnets[0].routeTable.routeTableId,
        ),
      'traffic-cut',
      'can no longer reach the internet',
    ],
    [
      'is an aspect that hands out public addresses',
      (it) =>
        aspect(it, (each) => each instanceof ec2.CfnSubnet && each.addPropertyOverride('MapPublicIpOnLaunch', true)),
      'traffic-opened',
      'get a public address',
    ],
    [
      'removes a route',
      (it) => it.vpc.privateSubnets[0].node.tryRemoveChild('DefaultRoute'),
      'traffic-cut',
      'can no longer reach the internet',
    ],
    [
      'adds a network ACL',
      (it) => new ec2.NetworkAcl(stackOf(it), 'Acl', { vpc: it.vpc, subnetSelection: { subnetGroupName: 'private' } }),
      'traffic-cut',
      'can no longer reach',
    ],
    [
      'makes a subnet conditional',
      (it) => {
        const expression = Fn.conditionEquals(new CfnParameter(stackOf(it), 'On').valueAsString, 'yes');
        privateSubnet(it).cfnOptions.condition = new CfnCondition(stackOf(it), 'IsOn', { expression });
      },
      'unchecked-edit',
      'depends on a value at the deploy',
    ],
  ])('that %s stops', (_, use, id, message) => {
    synth();
    expect(stopOf(() => synth({}, use)).loss(id)).toContain(message);
    expect(accepting(() => synth({}, use)).stop.ids).toContain(id);
    expect(inCi(() => synth({}, use)).ids).not.toContain(id);
  });

  test('that gives a subnet another logical ID is refused, since the old one still has the range', () => {
    synth();
    expect(refusal(() => synth({}, (it) => privateSubnet(it).overrideLogicalId('Mine')))).toContain(
      'cannot get the range',
    );
  });

  test('that does no harm passes, in CI too', () => {
    synth();
    const lock = lockText();
    const use = (it) =>
      privateSubnet(it).addPropertyOverride('PrivateDnsNameOptionsOnLaunch', { HostnameType: 'ip-name' });
    inCi(() => synth({}, use));
    synth({ tags: { ref: '@subnet', team: 'a' } }, use);
    expect(lockText()).toBe(lock);
  });

  test("that opens a load balancer's group stops", () => {
    const api = { api: { allowedSources: ['10.9.0.0/24'] } };
    const open = (it) =>
      stackOf(it).node.findChild('api').connections.allowFrom(ec2.Peer.ipv4('10.8.0.0/16'), ec2.Port.tcp(443));
    synth({}, undefined, api);
    expect(stopOf(() => synth({}, open, api)).loss('traffic-opened')).toContain('now admits 10.8.0.0/16');
  });

  test('that makes a load balancer face the internet says so', () => {
    synth({}, undefined, { api: {} });
    const open = (it) =>
      first(it, 'ElasticLoadBalancingV2::LoadBalancer').addPropertyOverride('Scheme', 'internet-facing');
    expect(stopOf(() => synth({}, open, { api: {} })).loss('traffic-opened')).toContain('now faces the internet');
  });

  test.each([
    ['AWS', terraform, 'aws_subnet', 'private', 'cidr_block'],
    ['GCE', gce, 'google_compute_subnetwork', 'utility', 'ip_cidr_range'],
  ])('under cdktf on %s stops', (_, cloud: any, type, name, field) => {
    const build = (range?) => {
      const { stack } = cloud.newNetwork({ lockFile });
      if (range)
        stack.node
          .findAll()
          .find((each) => each.terraformResourceType === type && each.node.path.includes(name))
          .addOverride(field, range);
      return cloud.emitted(stack);
    };
    build();
    expect(stopOf(() => build('10.0.250.0/24')).loss('subnet-removed')).toContain(`is replaced for its new ${field}`);
  });

  test('is only a warning in a unit test, which deploys nothing', () => {
    const build = (outdir, range?) => {
      const { stack, network } = newNetwork({ lockFile }, new Stack(new App({ outdir }), 'Stack'));
      if (range) privateSubnet(network).addPropertyOverride('CidrBlock', range);
      return emitted(stack);
    };
    build(scratch());
    expect(build(undefined, '10.0.250.0/24').warnings).toContainEqual(
      expect.stringContaining('is replaced for its new CidrBlock'),
    );
  });
});

describe('a replacement that no prop shows', () => {
  function withFlowLog(options) {
    const stack = new Stack(new App({ outdir: scratch() }), 'Stack');
    newNetwork({ lockFile, flowLogs: options(stack) }, stack);
    return emitted(stack);
  }
  const role = (stack, id) =>
    new iam.Role(stack, id, { assumedBy: new iam.ServicePrincipal('vpc-flow-logs.amazonaws.com') });

  test.each([
    [
      'a bucket',
      (stack) => ({ destination: ec2.FlowLogDestination.toS3(s3.Bucket.fromBucketName(stack, 'Logs', 'logs')) }),
    ],
    ['another format', () => ({ logFormat: [ec2.LogFormat.SRC_ADDR] })],
    ['another interval', () => ({ maxAggregationInterval: ec2.FlowLogMaxAggregationInterval.ONE_MINUTE })],
    [
      'another role',
      (stack) => ({ destination: ec2.FlowLogDestination.toCloudWatchLogs(undefined, role(stack, 'Mine')) }),
    ],
  ])('of a flow log that gets %s stops', (_, options) => {
    withFlowLog(() => true);
    expect(stopOf(() => withFlowLog(options)).loss('resource-removed')).toMatch(/^the flow log is (replaced|deleted)/);
  });

  test('of a target group whose targets become IPv6 stops', () => {
    const to = (address) => (network) =>
      new InternalLB(stackOf(network), 'Api', { network, ports: [443], targetType: 'ip' }).addTarget(address);
    synth({ ipv6: true }, to('10.0.0.9'));
    expect(stopOf(() => synth({ ipv6: true }, to('2600:1f16::9'))).loss('load-balancer-changed')).toMatch(
      /target group for port 443 .* is replaced for its new IpAddressType/,
    );
  });

  test("of a peering whose peer's owner changes stops", () => {
    const peer = (ownerId) =>
      terraform.writeModule({
        cloud: 'aws',
        stack: 'stack',
        clusterName: 'test',
        cidr: '10.0.0.0/16',
        zones: [A],
        lockFile,
        peers: { other: { vpcId: 'vpc-1', ranges: ['10.1.0.0/16'], ownerId } },
      });
    expect(peer('111111111111').status).toBe(0);
    expect(peer('222222222222').err).toMatch(/the peering with other is replaced for its new peer_owner_id/);
  });

  test("of a peering on GCE whose peer's network changes stops", () => {
    const peer = (name) =>
      terraform.writeModule({
        cloud: 'gce',
        stack: 'stack',
        clusterName: 'test',
        project: 'demo-project',
        region: 'us-east4',
        cidr: '10.0.0.0/16',
        lockFile,
        peers: { other: { network: `projects/other-project/global/networks/${name}`, ranges: ['10.1.0.0/16'] } },
      });
    expect(peer('one').status).toBe(0);
    expect(peer('two').err).toMatch(/is replaced for its new peer_network/);
  });
});

describe('a range that leaves secondaryCidrs', () => {
  const RANGE = { secondaryCidrs: ['100.64.0.0/16'] };

  test('passes if nothing is in it', () => {
    synth(RANGE);
    expect(accepting(() => synth()).stop.losses).toEqual([]);
  });

  test("is refused while a subnet of the app's is in it", () => {
    const use = (it) =>
      new ec2.CfnSubnet(stackOf(it), 'Mine', { vpcId: it.vpc.vpcId, cidrBlock: '100.64.0.0/24', availabilityZone: A });
    synth(RANGE, use);
    expect(refusal(() => synth({}, use))).toContain('Stack/Mine');
  });
});

test('a network load balancer with an endpoint service that loses a zone stops, and says that AWS may refuse', () => {
  const api = { api: { endpointService: { allowedPrincipals: ['arn:aws:iam::111111111111:root'] } } };
  synth({}, undefined, api);
  expect(stopOf(() => synth({ nodeZones: [A] }, undefined, api)).message).toMatch(
    /AWS refuses that while endpoints .* are connected there/,
  );
});

test('one VPN gateway can take the place of another', () => {
  const via = (id) => ({ routes: [{ destination: '172.16.0.0/16', kind: 'vpn-gateway', id }] });
  synth(via('vgw-1'));
  expect(accepting(() => synth(via('vgw-2'))).stop.message).toContain('vgw-2');
  const underTerraform = (id) =>
    terraform.emitted(terraform.newNetwork({ lockFile: `${lockFile}.2`, ...via(id) }).stack);
  underTerraform('vgw-1');
  expect(accepting(() => underTerraform('vgw-2')).stop.message).toContain('vgw-2');
});

describe("the app's own resources", () => {
  const nodes =
    (selection = {}, more = {}, stack = 'Other') =>
    (network) =>
      new eks.CfnNodegroup(stackOf(network, stack), 'Nodes', {
        clusterName: 'test',
        nodeRole: 'arn:aws:iam::111111111111:role/nodes',
        subnets: network.vpc.selectSubnets(selection).subnetIds,
        ...more,
      });

  test.each(['Stack', 'Other'])('name the node group in %s that a second private tier would replace', (stack) => {
    synth({}, nodes({}, {}, stack));
    const stop = stopOf(() => synth(MORE, nodes({}, {}, stack)));
    expect(stop.losses).toEqual([
      expect.stringMatching(`^${stack}/Nodes is replaced for its new Subnets, and so is every node in it`),
    ]);
    expect(stop.message).toContain('name its subnets with subnetGroupName and availabilityZones');
    const pinned = nodes({ subnetGroupName: 'private', availabilityZones: [A, B] }, {}, stack);
    expect(accepting(() => synth(MORE, pinned)).stop.losses).toEqual([]);
  });

  test('refuse that edit if the node group has a name, which its replacement could not get', () => {
    synth({}, nodes({}, { nodegroupName: 'main' }));
    expect(refusal(() => synth(MORE, nodes({}, { nodegroupName: 'main' })))).toContain('cannot get the name "main"');
  });

  test.each([
    ['a zone', { zones: [A, B, C] }],
    ['an isolated tier', { tiers: [...TIERS, tier('isolated', 'cache')] }],
    ['a private tier', MORE],
  ])('do not stop for %s if the app only reads the default subnets', (_, edit) => {
    const use = ({ vpc }) => [vpc.privateSubnets, vpc.isolatedSubnets, vpc.selectSubnets()];
    synth({}, use);
    expect(accepting(() => synth(edit, use)).stop.losses).toEqual([]);
  });

  test('name the DB subnet group that would lose a subnet, and let it gain one', () => {
    const use = (network) =>
      new rds.SubnetGroup(stackOf(network), 'Data', {
        vpc: network.vpc,
        description: 'data',
        vpcSubnets: { subnetGroupName: 'data' },
      });
    synth({}, use);
    expect(accepting(() => synth({ zones: [A, B, C] }, use)).stop.losses).toEqual([]);
    expect(stopOf(() => synth({ zones: [A, B, C], nodeZones: [B, C] }, use)).message).toMatch(
      /Stack\/Data.* loses subnet data-us-east-2a/,
    );
  });

  test('stop for a type that the judge does not know', () => {
    const use = (network) =>
      new CfnResource(stackOf(network), 'Kafka', {
        type: 'AWS::MSK::Cluster',
        properties: { BrokerNodeGroupInfo: { ClientSubnets: network.vpc.selectSubnets().subnetIds } },
      });
    synth({}, use);
    expect(stopOf(() => synth(MORE, use)).loss('selection-changed')).toMatch(/^Stack\/Kafka gains subnet more-/);
  });

  test('can be edited, renamed and removed with no stop', () => {
    const steps = [
      nodes(),
      nodes({}, { instanceTypes: ['m7g.large'] }),
      nodes({}, { nodegroupName: 'main' }),
      undefined,
    ];
    expect(steps.flatMap((use) => accepting(() => synth({}, use)).stop.losses)).toEqual([]);
  });

  test('make the lock stale when they come, so that CI cannot deploy one that it does not know', () => {
    synth();
    expect(refusal(() => inCi(() => synth({}, nodes())))).toContain('is out of date');
  });

  test('do not make it stale when a database gets a standby', () => {
    const use = (multiAz) => (network) =>
      new rds.DatabaseInstance(stackOf(network), 'Db', {
        vpc: network.vpc,
        engine: rds.DatabaseInstanceEngine.POSTGRES,
        multiAz,
      });
    synth({}, use(false));
    expect(inCi(() => synth({}, use(true))).ids).toEqual([]);
  });

  test('do not make it stale when a function comes or goes, as those of the CDK do with its releases', () => {
    const use = (id) => (network) =>
      new lambda.Function(stackOf(network), id, {
        vpc: network.vpc,
        runtime: lambda.Runtime.NODEJS_22_X,
        handler: 'index.run',
        code: lambda.Code.fromInline('x'),
      });
    synth({}, use('Old'));
    expect(lockText()).toContain('Stack/Old');
    expect(inCi(() => synth({}, use('New'))).ids).toEqual([]);
  });

  test('leave nothing in the lock but their type, their path, their name and their place', () => {
    const use = (network) => {
      const [stack, subnetIds] = [stackOf(network), network.vpc.selectSubnets().subnetIds];
      const token = new CfnParameter(stack, 'Token', { default: 'SECRET-default' }).valueAsString;
      const group = new rds.CfnDBSubnetGroup(stack, 'Group', { dbSubnetGroupDescription: 'SECRET-text', subnetIds });
      new rds.CfnDBInstance(stack, 'Db', {
        dbSubnetGroupName: group.ref,
        masterUsername: 'SECRET-user',
        masterUserPassword: 'SECRET-password',
      });
      new ec2.CfnInstance(stack, 'Host', {
        subnetId: subnetIds[0],
        userData: 'SECRET-script',
        tags: [{ key: 'a', value: 'SECRET-tag' }],
      });
      new autoscaling.CfnAutoScalingGroup(stack, 'Hosts', {
        minSize: '1',
        maxSize: '1',
        vpcZoneIdentifier: subnetIds,
        autoScalingGroupName: token,
      });
      new CfnResource(stack, 'Custom', {
        type: 'Custom::Mine',
        properties: { Text: Fn.join(' ', ['SECRET-key subnet-SECRET', ...subnetIds]) },
      });
      stack.exportValue(Fn.join(' ', ['SECRET-export', subnetIds[0]]), { name: 'Mine' });
      const api = stack.node.findChild('api');
      new elb.CfnListener(api, 'Login', {
        loadBalancerArn: first(network, 'ElasticLoadBalancingV2::LoadBalancer').ref,
        port: 8443,
        defaultActions: [
          {
            type: 'authenticate-oidc',
            authenticateOidcConfig: {
              authorizationEndpoint: 'a',
              clientId: 'b',
              clientSecret: 'SECRET-oidc',
              issuer: 'c',
              tokenEndpoint: 'd',
              userInfoEndpoint: 'e',
            },
          },
        ],
      });
      api.connections.allowFrom(ec2.Peer.ipv4('10.8.0.0/16'), ec2.Port.tcp(443), 'SECRET-comment');
    };
    synth({}, use, { api: {} });
    for (const path of ['Group', 'Db', 'Host', 'Hosts', 'Custom', 'api/Login'])
      expect(lockText()).toContain(`"Stack/${path}"`);
    expect(lockText()).not.toContain('SECRET');
  });

  describe('under cdktf', () => {
    function build(props, use) {
      const { stack, network } = terraform.newNetwork({ lockFile, tiers: TIERS, ...props });
      use(stack, network.privateSubnetIds);
      return terraform.emitted(stack);
    }
    const block = (type, fields) => (stack, subnet_ids) => {
      const resource = new TerraformResource(stack, 'mine', { terraformResourceType: type });
      for (const [name, value] of Object.entries({ subnet_ids, ...fields })) resource.addOverride(name, value);
    };

    test.each([
      [
        'a node group',
        block('aws_eks_node_group', { cluster_name: 'test', labels: { a: 'SECRET' } }),
        'consumer-replaced',
      ],
      ['one with for_each', block('aws_eks_node_group', { for_each: { a: 'SECRET' } }), 'selection-changed'],
      ['a type that the judge does not know', block('aws_mq_broker', { password: 'SECRET' }), 'selection-changed'],
      [
        'a module',
        (stack, subnet_ids) =>
          new TerraformHclModule(stack, 'mine', { source: 'acme/eks/aws', variables: { subnet_ids, token: 'SECRET' } }),
        'selection-changed',
      ],
    ])('name %s', (_, use, id) => {
      build({}, use);
      expect(lockText()).not.toContain('SECRET');
      expect(stopOf(() => build(MORE, use)).loss(id)).toMatch(/^stack\/mine /);
    });
  });
});

test('the undo of an edit that was never deployed says how to restore the lock', () => {
  synth();
  synth(MORE);
  expect(stopOf(() => synth()).message).toContain('never deployed, restore the lock from version control');
});

test('lock release --all says what the next deploy may do', () => {
  synth();
  expect(cli('lock release --all', [lockFile]).out).toContain('the next deploy may replace or delete all of it');
});

test("another version of Google's provider leaves the lock as it is", () => {
  const locks = ['6.50.0', '7.33.0'].map((version) => {
    const { stack } = gce.newNetwork({ lockFile });
    stack.addOverride('terraform.required_providers.google.version', version);
    expect(gce.emitted(stack).config.terraform.required_providers.google.version).toBe(version);
    return lockText();
  });
  expect(locks[1]).toBe(locks[0]);
});

test("a new tier on the range of the app's own subnet is refused, and the advice works", () => {
  const use = (it) =>
    new ec2.CfnSubnet(stackOf(it), 'Mine', { vpcId: it.vpc.vpcId, cidrBlock: taken, availabilityZone: A });
  synth();
  const lock = lockText();
  const { cidr: taken } = synth(MORE).network.layout.subnets.find(({ tier }) => tier === 'more');
  writeFileSync(lockFile, lock);
  synth({}, use);
  expect(refusal(() => synth(MORE, use))).toContain('list it in reserved');
  expect(accepting(() => synth({ ...MORE, reserved: [taken] }, use)).stop.losses).toEqual([]);
});

describe('on GCE', () => {
  function build(type, fields, edit: any = () => {}) {
    const { stack, network } = gce.newNetwork({ lockFile });
    const mine = new TerraformResource(stack, 'mine', { terraformResourceType: type });
    for (const [name, value] of Object.entries(fields(network))) mine.addOverride(name, value);
    edit(stack);
    return gce.emitted(stack);
  }
  const ours = (stack, type) => stack.node.findAll().find((each) => each.terraformResourceType === type);

  test("no secret and no description of the app's own parts reaches the lock, nor a block that it adds to ours", () => {
    const router = (key) => (network) => ({
      name: 'mine',
      network: network.networkSelfLink,
      description: 'SECRET-text',
      unheard_of: key,
      md5_authentication_keys: { name: 'k', key },
    });
    const onOurs = (stack) => ours(stack, 'google_compute_router').addOverride('unheard_of', { key: 'SECRET-block' });
    build('google_compute_router', router('SECRET-one'), onOurs);
    expect(lockText()).toContain('"stack/mine"');
    expect(lockText()).not.toContain('SECRET');
    expect(inCi(() => build('google_compute_router', router('SECRET-two'), onOurs)).warnings).toEqual([]);
  });

  test('a GKE cluster that gets another range for its pods stops', () => {
    const cluster = (range) => (network) => ({
      name: 'mine',
      subnetwork: network.nodeSubnet.selfLink,
      ip_allocation_policy: { cluster_secondary_range_name: range },
    });
    build('google_container_cluster', cluster('pods-test'));
    expect(
      stopOf(() => build('google_container_cluster', cluster('services-test'))).loss('consumer-replaced'),
    ).toContain('stack/mine is replaced');
  });
});
