// An edit that is made in the same synth that upgrades a lock of version 2, which a release wrote.
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse, stringify } from 'yaml';
import { cli } from '../support/cli';
import { scratch, withEnv } from '../support/scratch';
import { acceptAll, readStop } from '../support/stops';

const KEPT = {
  aws: {
    restrictDefaultSecurityGroup: false,
    s3Endpoint: true,
    interfaceEndpoints: 'autoscaling ec2 ecr.api ecr.dkr eks eks-auth elasticloadbalancing logs sts'.split(' '),
  },
  gce: {},
};

function released(name, edit) {
  const folder = scratch();
  cpSync(join(__dirname, 'fixtures/be1d35e/modules', name), folder, { recursive: true });
  const file = join(folder, 'network.yaml');
  const props = { ...parse(readFileSync(file, 'utf8')), ...KEPT[name] };
  edit(props);
  writeFileSync(file, stringify(props));
  return {
    run: () => cli('terraform', ['-f', file, '--out', join(folder, 'network')]),
    lock: () => JSON.parse(readFileSync(join(folder, 'network.lock.json'), 'utf8')),
  };
}

test('with no edit, it passes in CI as it is, and says what it could not check', () => {
  const { run, lock } = released('aws', () => {});
  expect(withEnv({ CI: 'true' }, run)).toMatchObject({
    status: 0,
    out: expect.stringContaining('is from an older release'),
  });
  expect(lock().version).toBe(2);
  expect([run().status, lock().version]).toEqual([0, 3]);
  expect(run().out).not.toContain('older release');
});

test.each([
  ['aws', (props) => (props.nat = 'none'), 'the NAT gateway in us-east-2a'],
  ['aws', (props) => props.zones.pop(), 'subnet private-us-east-2b (10.0.64.0/18)'],
  ['aws', (props) => (props.s3Endpoint = false), 'deletes the s3 gateway endpoint'],
  ['aws', (props) => (props.flowLogs = true), 'adds the flow log'],
  ['aws', (props) => (props.loadBalancers.api.allowedSources = ['10.0.0.0/8']), 'the ingress of the security group'],
  ['aws', (props) => (props.loadBalancers.api.targetType = 'ip'), 'the targetType of the target group'],
  ['aws', (props) => delete props.loadBalancers, 'load balancer api'],
  ['gce', (props) => (props.nodeTags = ['other']), 'the targetTags of firewall rule internal-shop'],
  ['gce', (props) => (props.mtu = 1500), 'the mtu of network shop'],
  ['gce', (props) => (props.routingMode = 'GLOBAL'), 'the routingMode of network shop'],
  ['gce', (props) => (props.natMinPortsPerVm = 32), 'the minPortsPerVm of Cloud NAT'],
  ['gce', (props) => (props.ipv6 = true), 'the stackType of subnet'],
  ['gce', (props) => props.loadBalancers.admin.allowedSources.push('10.8.0.0/16'), 'sourceRanges'],
])('on %s, %s stops and is named', (name, edit, named) => {
  const { run, lock } = released(name, edit);
  const stop = readStop(run().err);
  expect(stop.loss('lock-upgraded')).toContain(named);
  acceptAll(stop);
  expect([run().status, lock().version]).toEqual([0, 3]);
});
