// The AWS examples under Terraform, and look-ups, against moto.
import { readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { App } from 'cdktf';
import { addStacks } from '../../examples/aws-terraform/stacks';
import { ClusterNetwork, InternalLB } from '../../lib/aws-terraform';
import { A, B } from '../support/aws';
import { scratch, withEnv } from '../support/scratch';
import { emitted, newNetwork, newStack } from '../support/terraform';
import { awsWorkspace, rootOf } from './support/aws-terraform';
import { ACCOUNT, useMoto } from './support/moto';
import { failure, ok, ROOT } from './support/run';
import { settlesAndDestroys, workspace, writeModuleIn } from './support/terraform';

const moto = useMoto();
const EXAMPLES = join(ROOT, 'examples/module');
const exampleIn = (terraform, name) => writeModuleIn(terraform, join(EXAMPLES, name), [], { CI: 'true' });

describe.each(['terraform', 'tofu'])('%s validates', (engine) => {
  test('the module of every example', async () => {
    const terraform = workspace(engine, moto);
    const names = readdirSync(EXAMPLES).filter((name) => name.endsWith('.yaml'));
    const calls: string[] = [];
    for (const name of names) {
      await exampleIn(terraform, name);
      const id = name.replace('.yaml', '');
      renameSync(join(terraform.cwd, 'network'), join(terraform.cwd, id));
      const { variable = {} } = JSON.parse(readFileSync(join(terraform.cwd, id, 'main.tf.json'), 'utf8'));
      const values = Object.keys(variable).filter((each) => !('default' in variable[each]));
      calls.push(`module "${id}" {\nsource = "./${id}"\n${values.map((each) => `${each} = var.any\n`).join('')}}`);
    }
    terraform.useHcl(['variable "any" {}', ...calls].join('\n'));
    await ok(terraform.exec('get'));
    expect(await ok(terraform.exec('validate'))).not.toMatch(/deprecated/i);
  });

  test('the cdktf example, and fails a block with a wrong argument', async () => {
    const app = withEnv({ CI: 'true' }, () => addStacks(new App({ outdir: scratch() })));
    const { config } = emitted(app.node.children[0]);
    const terraform = workspace(engine, moto);
    terraform.use(config);
    await ok(terraform.exec('validate'));
    terraform.use(JSON.parse(JSON.stringify(config).replace('"map_public_ip_on_launch"', '"map_public_ip"')));
    expect(await failure(terraform.exec('validate'))).toContain('map_public_ip');
  });
});

test('every kind of block is valid in HCL too', async () => {
  const { stack, network } = newNetwork({
    zones: ['use2-az1', 'use2-az2'],
    ipv6: true,
    flowLogs: true,
    interfaceEndpoints: true,
    restrictDefaultSecurityGroup: true,
  });
  const certificates = [1, 2].map((id) => `arn:aws:acm:us-east-2:${ACCOUNT}:certificate/${id}`);
  const api = new InternalLB(stack, 'api', {
    network,
    ports: [443],
    certificates,
    hostedZone: 'Z1',
    addresses: { 'use2-az1': '10.0.0.9' },
  });
  api.addTarget({ autoScalingGroupName: 'nodes', securityGroupIds: ['sg-0a'] });
  new InternalLB(stack, 'web', { network, kind: 'application', ports: [80], targetType: 'ip' }).addTarget(
    '2001:db8::1',
  );
  network.kubernetes.eksctl().addOutput('eksctl');
  const terraform = workspace('terraform', moto);
  terraform.useHcl(stack.toHclTerraform().hcl);
  await ok(terraform.exec('validate'));
});

test.concurrent('staging applies from its HCL root, with a target that is unknown in the plan', async () => {
  const terraform = awsWorkspace('terraform', moto, { rootHasProvider: true });
  const { Images } = await moto.call('us-east-2', 'ec2', 'describe_images');
  terraform.useHcl(readFileSync(join(EXAMPLES, 'main.tf'), 'utf8'));
  writeFileSync(join(terraform.cwd, 'terraform.tfvars'), `image_id = "${Images[0].ImageId}"`);
  await exampleIn(terraform, 'staging.yaml');
  await ok(terraform.apply());

  const elb = (operation, parameters?) => moto.call('us-east-2', 'elbv2', operation, parameters);
  const [{ LoadBalancers }, { TargetGroups }] = [
    await elb('describe_load_balancers'),
    await elb('describe_target_groups'),
  ];
  expect(LoadBalancers).toMatchObject([{ Scheme: 'internal', AvailabilityZones: [{ ZoneName: A }] }]);
  expect(await elb('describe_target_health', { TargetGroupArn: TargetGroups[0].TargetGroupArn })).toMatchObject({
    TargetHealthDescriptions: [{ Target: { Id: expect.stringMatching(/^i-/) } }],
  });
  expect((await terraform.outputs()).kops).toContain(LoadBalancers[0].AvailabilityZones[0].SubnetId);
  await settlesAndDestroys(terraform);
});

test.concurrent('production applies with OpenTofu', async () => {
  const region = 'us-west-2';
  const terraform = awsWorkspace('tofu', moto, { region });
  const { CertificateArn } = await moto.call(region, 'acm', 'request_certificate', { DomainName: 'apps.example.com' });
  const { HostedZone } = await moto.call(region, 'route53', 'create_hosted_zone', {
    Name: 'example.com',
    CallerReference: 'a',
  });
  terraform.useHcl(
    rootOf({
      certificate_arn: CertificateArn,
      hosted_zone_id: HostedZone.Id.split('/').at(-1),
      apps_targets: { a: '100.64.0.9' },
    }),
  );
  await exampleIn(terraform, 'production.yaml');
  await ok(terraform.apply());
  const { network } = await terraform.outputs();
  expect(network).toMatchObject({ apps_dns_name: 'apps.example.com', vpc_ipv6_cidr: expect.stringMatching(/\/56$/) });
  expect(network.eni_configs).toContain(network.subnet_ids.pods['us-west-2c']);
  await settlesAndDestroys(terraform);
});

test.concurrent('a look-up knows a network that we applied, and a second cluster goes in its free space', async () => {
  const region = 'eu-west-1';
  const zones = [A, B].map((zone) => zone.replace('us-east-2', region));
  const tiers = ['private', 'pods', 'utility'].map((type) => ({ name: type, type, prefixLength: 20 }));
  const first = awsWorkspace('terraform', moto, { region });
  const props = { cloud: 'aws', clusterName: 'first', zones, nodeZones: [zones[1]], nat: 'none' };
  writeFileSync(
    join(first.cwd, 'network.yaml'),
    JSON.stringify({ ...props, cidr: '10.0.0.0/16', secondaryCidrs: ['100.64.0.0/16'], tiers }),
  );
  first.useHcl(rootOf());
  await writeModuleIn(first, 'network.yaml');
  await ok(first.apply());
  const { network: made } = await first.outputs();

  const subnetIds = Object.values<any>(made.subnet_ids).flatMap(Object.values<string>);
  const stack = newStack();
  const found = withEnv(moto.env(), () =>
    ClusterNetwork.fromLookup(stack, 'found', {
      clusterName: 'first',
      subnetIds,
      region,
      contextFile: scratch('context.json'),
      lockFile: false,
    }),
  );
  expect(found).toMatchObject({
    vpcId: made.vpc_id,
    vpcCidrs: made.vpc_cidrs,
    internetGatewayId: made.internet_gateway_id,
    subnetIds: made.subnet_ids,
    routeTableIds: made.route_table_ids,
    privateSubnetIds: made.private_subnet_ids,
  });
  expect(emitted(stack).warnings).toEqual([]);

  const second = awsWorkspace('tofu', moto, { region });
  writeFileSync(
    join(second.cwd, 'network.yaml'),
    JSON.stringify({ ...props, clusterName: 'second', vpcId: made.vpc_id }),
  );
  second.useHcl(rootOf());
  await writeModuleIn(second, 'network.yaml', [], moto.env());
  await ok(second.apply());
  await writeModuleIn(second, 'network.yaml', [], { ...moto.env(), CLUSTER_NETWORK_LOOKUPS: 'refresh' });
  await settlesAndDestroys(second);
  await settlesAndDestroys(first);
});
