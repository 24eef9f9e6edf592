// What we emit, held to the providers themselves: their schemas, and the oldest versions that a module allows.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { A, B } from '../support/aws';
import { cli } from '../support/cli';
import { useCompute } from '../support/compute';
import { BASE, GROUP } from '../support/gce';
import { writeModule } from '../support/terraform';
import { ok } from './support/run';
import { schemasIn, workspace } from './support/terraform';

const compute = useCompute();
const AWS = {
  cloud: 'aws',
  clusterName: 'test',
  cidr: '10.0.0.0/16',
  zones: [A, B],
  loadBalancers: { api: { ports: [443] } },
};
const GCE = { cloud: 'gce', ...BASE, cidr: '10.0.0.0/16', loadBalancers: { api: { ports: [443] } } };
const withApi = (base, api, more = {}) => ({ ...base, ...more, loadBalancers: { api: { ports: [443], ...api } } });
const AWS_FULL = withApi(
  AWS,
  {
    certificates: ['arn:aws:acm:us-east-2:111111111111:certificate/1'],
    healthCheck: { path: '/readyz' },
    endpointService: { allowedPrincipals: ['*'] },
    targetType: 'ip',
    targets: ['2001:db8::1'],
  },
  {
    ipv6: true,
    flowLogs: true,
    interfaceEndpoints: ['iam', 's3'],
    routes: [{ destination: '172.16.0.0/16', kind: 'transit-gateway', id: 'tgw-1' }],
  },
);
const NAT = { natAddresses: 1, natMaxPortsPerVm: 256, natLogging: 'ALL', flowLogs: true, routingMode: 'GLOBAL' };
const PROXY = withApi(GCE, { kind: 'proxy', backends: [{ instanceGroup: GROUP, portName: 'api' }] }, NAT);

/** Each is optional and computed, and is left out at times all the same. */
const LEFT_OUT = {
  'aws_lb_listener.ssl_policy': 'It has no value for plain TCP, so the listener is replaced',
  'aws_lb_target_group.health_check.matcher': 'It has no value for TCP, so the target group is replaced',
  'aws_lb_target_group.health_check.path': 'It has no value for TCP, so the target group is replaced',
  'aws_subnet.ipv6_cidr_block': 'Turning IPv6 off is refused',
  'google_compute_network.mtu': 'It is written from the first time that a prop states it',
};

test('an argument that a provider would keep is always written, once any props write it', async () => {
  const schemas = await schemasIn(workspace('terraform', compute));
  const keptIn = ({ attributes = {}, block_types: blocks = {} }: any, body, path) =>
    Object.entries<any>(body).flatMap(([name, value]) => {
      if (blocks[name]) return [value].flat().flatMap((each) => keptIn(blocks[name].block, each, `${path}.${name}`));
      return attributes[name]?.optional && attributes[name].computed ? `${path}.${name}` : [];
    });

  const dropped = [
    [AWS_FULL, withApi(AWS, { targetType: 'ip' })],
    [{ ...PROXY, ipv6: true, mtu: 8896 }, withApi(GCE, { kind: 'proxy', protocol: 'http' })],
    [GCE, withApi(GCE, { kind: 'proxy' })],
  ].flatMap((pair) => {
    const [before, after] = pair.map((props) => writeModule(props).resources);
    return Object.keys(before).flatMap((address) => {
      const [type] = address.split('.');
      const [had, has] = [before, after].map((side) =>
        keptIn(schemas[type].block, side[address] ?? before[address], type),
      );
      return had.filter((name) => !has.includes(name));
    });
  });
  expect([...new Set(dropped)].sort()).toEqual(Object.keys(LEFT_OUT));
});

test.each([
  ['>= 6.0', 'google-6.0', PROXY],
  ['>= 6.0', 'google-6.0', withApi(GCE, { allowedSources: ['10.9.0.0/24'] })],
  ['>= 6.28', 'google-6.29', { ...GCE, ipv6: true }],
  ['>= 6.37', 'google-6.37', { ...GCE, mtu: 8896 }],
  ['>= 6.0', 'aws-6.0', AWS_FULL],
  ['>= 6.24', 'aws-6.24', { ...AWS, nat: 'regional' }],
])('a module that asks for %s validates under %s: %#', async (version, provider, props) => {
  const { config, text } = writeModule(props);
  expect(Object.values(config.terraform.required_providers)).toMatchObject([{ version }]);
  const terraform = workspace('terraform', compute, { [provider.split('-')[0]]: provider });
  writeFileSync(join(terraform.cwd, 'main.tf.json'), text!);
  await ok(terraform.exec('validate'));
});

test.each(readdirSync('examples/module').filter((name) => name.endsWith('.yaml')))(
  'the example %s validates under the first provider of version 6',
  async (name) => {
    const terraform = workspace('terraform', compute, { aws: 'aws-6.0', google: 'google-6.0' });
    expect(cli('terraform', ['-f', join('examples/module', name), '--out', terraform.cwd]).status).toBe(0);
    expect(readFileSync(join(terraform.cwd, 'main.tf.json'), 'utf8')).toContain('">= 6.0"');
    await ok(terraform.exec('validate'));
  },
);
