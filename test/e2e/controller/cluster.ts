// A Kubernetes control plane with no nodes: etcd, the API server, and the service controller of a cloud provider.
import { type ChildProcess, spawn } from 'node:child_process';
import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { request } from 'node:https';
import { networkInterfaces } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import { scratch } from '../../support/scratch';
import { tool } from '../support/run';

const TOKEN = 'test-token';
const SERVICES = '/api/v1/namespaces/default/services';

/** Polls until `probe` gives a value. `explain` adds to the error if it never does. */
export async function eventually(probe, explain: any = () => '') {
  for (const deadline = Date.now() + 90_000; Date.now() < deadline; await setTimeout(250)) {
    const value = await probe();
    if (value) return value;
  }
  throw new Error(`timed out\n${await explain()}`);
}

/** Runs for the length of a test file. The namespace is private, so any `firstPort` is free that no other file uses. */
export function useCluster(firstPort) {
  const folder = scratch();
  const [etcdPort, peerPort, apiPort] = [0, 1, 2].map((offset) => firstPort + offset);
  const running: ChildProcess[] = [];
  let controller: ChildProcess | undefined;
  let log = '';

  const save = (name, content) => {
    writeFileSync(join(folder, name), content);
    return join(folder, name);
  };
  function start(name, flags, env = {}) {
    const args = Object.entries(flags).map(([flag, value]) => `--${flag}=${value}`);
    const child = spawn(tool('kubernetes/bin', name), args, {
      env: { HOME: folder, ...env },
      stdio: ['ignore', 'ignore', 'pipe'],
    });
    child.stderr.on('data', (chunk) => (log = (log + chunk).slice(-6000)));
    running.push(child);
    return child;
  }
  async function stop(child?: ChildProcess) {
    if (child?.exitCode === null && child.kill('SIGKILL')) await once(child, 'exit');
  }

  /** Undefined if the call fails. The server's certificate is one that it has just made for itself. */
  function call(method, path, body?): Promise<any> {
    const headers = {
      authorization: `Bearer ${TOKEN}`,
      'content-type': `application/${method === 'PATCH' ? 'merge-patch+' : ''}json`,
    };
    return new Promise((done) => {
      request(
        { host: '127.0.0.1', port: apiPort, method, path, headers, rejectUnauthorized: false },
        async (response) => {
          const answer = await text(response);
          done(response.statusCode! < 300 ? JSON.parse(answer) : undefined);
        },
      )
        .on('error', () => done(undefined))
        .end(body && JSON.stringify(body));
    });
  }

  beforeAll(async () => {
    if (Object.keys(networkInterfaces()).some((name) => name !== 'lo'))
      throw new Error('Run this with npm run test:controller, which leaves it only loopback');
    const [client, peer] = [etcdPort, peerPort].map((port) => `http://127.0.0.1:${port}`);
    start('etcd', {
      'data-dir': join(folder, 'etcd'),
      'listen-client-urls': client,
      'advertise-client-urls': client,
      'listen-peer-urls': peer,
    });
    const key = save(
      'key.pem',
      generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ type: 'pkcs1', format: 'pem' }),
    );
    start('kube-apiserver', {
      'etcd-servers': client,
      'cert-dir': folder,
      'bind-address': '127.0.0.1',
      'advertise-address': '127.0.0.1',
      'secure-port': apiPort,
      'endpoint-reconciler-type': 'none',
      'service-cluster-ip-range': '172.20.0.0/24',
      'token-auth-file': save('tokens.csv', `${TOKEN},admin,1,system:masters`),
      'service-account-issuer': 'test',
      'service-account-key-file': key,
      'service-account-signing-key-file': key,
    });
    await eventually(
      () => call('GET', '/api/v1/namespaces/default'),
      () => log,
    );
  });
  afterEach(async () => {
    await stop(controller);
    // With no controller left to clean up after a Service, its finalizer must go by hand.
    for (const { metadata } of (await call('GET', SERVICES)).items.filter(({ spec }) => spec.type === 'LoadBalancer')) {
      await call('PATCH', `${SERVICES}/${metadata.name}`, { metadata: { finalizers: null } });
      await call('DELETE', `${SERVICES}/${metadata.name}`);
    }
  });
  afterAll(() => Promise.all(running.map(stop)));

  const failuresOf = async ({ metadata }) =>
    (await call('GET', '/api/v1/namespaces/default/events')).items
      .filter(
        ({ reason, involvedObject }) => reason === 'SyncLoadBalancerFailed' && involvedObject.uid === metadata.uid,
      )
      .map(({ message }) => message);

  return {
    startController(cloud, config, env) {
      const kubeconfig = {
        clusters: [
          { name: 'test', cluster: { server: `https://127.0.0.1:${apiPort}`, 'insecure-skip-tls-verify': true } },
        ],
        users: [{ name: 'test', user: { token: TOKEN } }],
        contexts: [{ name: 'test', context: { cluster: 'test', user: 'test' } }],
        'current-context': 'test',
      };
      const flags = {
        kubeconfig: save('kubeconfig', JSON.stringify(kubeconfig)),
        'cloud-provider': cloud,
        'cloud-config': save('cloud.conf', config),
        controllers: 'service',
        'leader-elect': false,
        'secure-port': 0,
      };
      controller = start('kube-controller-manager', flags, env);
    },

    async addNode(name, zone) {
      const status = { conditions: [{ type: 'Ready', status: 'True' }] };
      expect(
        await call('POST', '/api/v1/nodes', {
          metadata: { name, labels: { 'topology.kubernetes.io/zone': zone } },
          status,
        }),
      ).toBeDefined();
    },

    /** Creates a Service, and waits for its load balancer, or for the controller's first error. */
    async expose(name, annotations = {}): Promise<{ ingress?: { hostname?: string; ip?: string }; error?: string }> {
      const service = await call('POST', SERVICES, {
        metadata: { name, annotations },
        spec: { type: 'LoadBalancer', ports: [{ port: 443 }] },
      });
      return eventually(
        async () => {
          if (controller!.exitCode !== null) throw new Error(`the controller has stopped\n${log}`);
          const [ingress] = (await call('GET', `${SERVICES}/${name}`)).status.loadBalancer.ingress ?? [];
          // On GCE the controller can race with itself to make this ConfigMap as it starts, and then tries again.
          const [error] = (await failuresOf(service)).filter((text) => !text.includes('"ingress-uid" already exists'));
          return ingress ? { ingress } : error && { error };
        },
        () => log,
      );
    },
  };
}
