import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';

export const TOKEN = 'stand-in-secret-token';

/** Runs the Compute stand-in for the length of a test file, and empties it before each test. */
export function useCompute() {
  let child;
  let exited;
  let host = '';
  const call = async (method, path, body?): Promise<any> => {
    const response = await fetch(`http://${host}/${path}`, {
      method,
      body: JSON.stringify(body),
      headers: { authorization: 'test' },
    });
    return response.json();
  };

  beforeAll(async () => {
    child = spawn(process.execPath, ['--import', 'tsx', join(__dirname, 'server.ts')], {
      stdio: ['pipe', 'pipe', 'inherit'],
    });
    exited = once(child, 'exit');
    host = `127.0.0.1:${String((await once(child.stdout, 'data'))[0]).trim()}`;
  });
  beforeEach(() => call('POST', 'stand-in/reset'));
  afterAll(async () => {
    child.stdin.end();
    await exited;
  });

  async function create(path, resource, project = 'demo-project') {
    const { error } = await call('POST', `compute/v1/projects/${project}/${path}`, resource);
    if (error) throw new Error(error.message);
  }

  return {
    /** Points the library and the Google provider here, and nowhere else. */
    env: () => ({
      GOOGLE_COMPUTE_CUSTOM_ENDPOINT: `http://${host}/compute/v1/`,
      GOOGLE_SERVICE_NETWORKING_CUSTOM_ENDPOINT: `http://${host}/v1/`,
      GOOGLE_RESOURCE_MANAGER_CUSTOM_ENDPOINT: `http://${host}/v1/`,
      GOOGLE_OAUTH_ACCESS_TOKEN: TOKEN,
      GCE_METADATA_HOST: host,
      HTTPS_PROXY: `http://${host}`,
    }),
    reset: () => call('POST', 'stand-in/reset'),
    network: (name, fields = {}, project?) =>
      create('global/networks', { name, autoCreateSubnetworks: false, ...fields }, project),
    subnet: (network, name, ipCidrRange, { region = 'us-east4', project = 'demo-project', ...fields }: any = {}) =>
      create(
        `regions/${region}/subnetworks`,
        {
          name,
          ipCidrRange,
          network: `https://www.googleapis.com/compute/v1/projects/${project}/global/networks/${network}`,
          ...fields,
        },
        project,
      ),
    patch: (path, fields) => call('PATCH', `compute/v1/projects/demo-project/${path}`, fields),
    instance: (zone, name, items) => create(`zones/${zone}/instances`, { name, tags: { items } }),
    group: (zone, name) => create(`zones/${zone}/instanceGroups`, { name }),
    /** Answers requests whose URL has `match` with `status` and `body`, or not at all if `hang`, `times` times. */
    can: (answer) => call('POST', 'stand-in/can', answer),
    log: async () => (await call('GET', 'stand-in/state')).log,
    resources: async (): Promise<Record<string, any>> => (await call('GET', 'stand-in/state')).resources,
  };
}
