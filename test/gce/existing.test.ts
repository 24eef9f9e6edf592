import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { ClusterNetwork, InternalLB, UtilitySubnets } from '../../lib/gce';
import { TOKEN, useCompute } from '../support/compute';
import { backends, BASE, emitted, newNetwork, newStack } from '../support/gce';
import { refusal, scratch, withEnv } from '../support/scratch';

const compute = useCompute();
let contextFile;
beforeEach(async () => {
  contextFile = scratch('context.json');
  Object.assign(process.env, compute.env());
  await compute.network('shared');
});

const plan = (props = {}) => newNetwork({ existingNetwork: 'shared', contextFile, ...props });
const synth = (props = {}) => emitted(plan(props).stack);
const lookUp = (props = {}, stack = newStack()) => ({
  stack,
  network: ClusterNetwork.fromLookup(stack, 'network', {
    ...BASE,
    network: 'shared',
    contextFile,
    lockFile: false,
    ...props,
  }),
});

async function apply(out) {
  for (const { name, ip_cidr_range: cidr, description, purpose, role, secondary_ip_range: ranges = [] } of out.all(
    'subnetwork',
  )) {
    const secondaryIpRanges = ranges.map((range) => ({
      rangeName: range.range_name,
      ipCidrRange: range.ip_cidr_range,
    }));
    await compute.subnet('shared', name, cidr, { description, purpose, role, secondaryIpRanges });
  }
}

describe('existingNetwork', () => {
  test('plans around primary and secondary ranges in every region, over several pages', async () => {
    await compute.network('unrelated');
    await compute.subnet('unrelated', 'elsewhere', '10.0.128.0/17');
    await compute.subnet('shared', 'near', '10.0.0.0/18');
    await compute.subnet('shared', 'far', '10.1.0.0/24', {
      region: 'asia-east1',
      secondaryIpRanges: [{ rangeName: 'far', ipCidrRange: '10.0.64.0/18' }],
    });
    const out = synth();
    expect(out.ranges).toMatchObject({ 'pods-test': '10.0.128.0/18', 'private-test': '10.0.200.0/23' });
    expect(out.all('network')).toEqual([]);
    expect(out.all('subnetwork')[0].network).toBe(
      'https://www.googleapis.com/compute/v1/projects/demo-project/global/networks/shared',
    );
  });

  test('knows auto and legacy mode, absent networks and peerings', async () => {
    await compute.network('auto', { autoCreateSubnetworks: true, peerings: [{ name: 'on-premises' }] });
    await compute.network('legacy', { IPv4Range: '10.240.0.0/16' });
    expect(refusal(() => plan({ existingNetwork: 'auto', cidr: '10.150.0.0/16' }))).toContain(
      'lies inside 10.128.0.0/9, which is kept by auto-mode',
    );
    expect(synth({ cidr: '10.150.0.0/16' }).ranges['pods-test']).toBe('10.150.0.0/17');
    expect(synth({ existingNetwork: 'auto' }).warning('peered-network')).toContain('on-premises');
    expect(refusal(() => plan({ existingNetwork: 'legacy' }))).toContain('is a legacy network');
    expect(refusal(() => plan({ existingNetwork: 'nope' }))).toContain('network "nope" is not in project demo-project');
  });

  test('looks in the host project, and only when asked', async () => {
    await compute.network('hosted', {}, 'host-project');
    newNetwork({ hostProject: 'host-project' });
    expect((await compute.log()).filter(({ method }) => method === 'GET')).toEqual([]);
    expect(plan({ hostProject: 'host-project', existingNetwork: 'hosted' }).network.networkName).toBe('hosted');
  });

  test.each([false, true])(
    "our subnets stay put once applied, lock: %s; another cluster's are not ours",
    async (locked) => {
      const props = { lockFile: locked && scratch('lock.json'), cidr: '10.0.0.0/14' };
      const build = () => {
        const { stack, network } = plan({ ...props, lookups: 'refresh' });
        new InternalLB(stack, 'api', { network, kind: 'proxy', ports: [443], backends });
        return emitted(stack);
      };
      const first = build();
      await apply(first);
      expect(build().config.resource).toEqual(first.config.resource);
      const { stack, network } = plan({ cidr: props.cidr, clusterName: 'other', lookups: 'refresh' });
      new InternalLB(stack, 'api', { network, kind: 'proxy', ports: [443], backends });
      const other = emitted(stack);
      await apply(other);
      expect(other.rule('api-clients').source_ranges).toEqual([first.ranges['proxy-test']]);
      expect(build().config.resource).toEqual(first.config.resource);
    },
  );

  test('a live subnet of ours keeps its range, or the synth stops', async () => {
    await apply(synth());
    expect(refusal(() => plan({ cidr: '10.1.0.0/16', lookups: 'refresh' }))).toContain(
      'private-test (10.0.144.0/22): 10.0.144.0/22 is outside 10.1.0.0/16',
    );
  });

  test('secondary ranges that others added to our subnet are kept', async () => {
    const secondaryIpRanges = [{ rangeName: 'gke-extra', ipCidrRange: '10.9.0.0/20' }];
    await compute.subnet('shared', 'private-test', '10.0.144.0/22', {
      description: synth().all('subnetwork')[0].description,
      secondaryIpRanges,
    });
    expect(synth({ lookups: 'refresh' }).ranges['gke-extra']).toBe('10.9.0.0/20');
  });
});

describe('a subnet with our name', () => {
  test('stops the synth with both ranges and three ways out, each of which works', async () => {
    await compute.subnet('shared', 'private-test', '10.0.32.0/20');
    expect(refusal(plan)).toBe(`subnet "private-test" exists in us-east4, on network "shared" with range 10.0.32.0/20, \
and this network wants that name for 10.0.144.0/22. You can:
  - choose another name: subnetNames: { "private": "another-name" }
  - adopt it into Terraform state at 10.0.32.0/20: adoptSubnets: ["private"]
  - use it as it is: ClusterNetwork.fromLookup with network: "shared", subnetwork: "private-test"
If the subnet is gone, synthesize with CLUSTER_NETWORK_LOOKUPS=refresh.`);

    expect(synth({ subnetNames: { private: 'another-name' } }).ranges['another-name']).toBe('10.0.16.0/22');
    const adopted = synth({ adoptSubnets: ['private'] });
    expect(adopted.ranges['private-test']).toBe('10.0.32.0/20');
    expect(adopted.config.import).toEqual([
      {
        to: adopted.named('subnetwork', 'private-test').id,
        id: 'projects/demo-project/regions/us-east4/subnetworks/private-test',
      },
    ]);
    expect(synth({ adoptSubnets: ['private'], cidr: '10.7.0.0/16' }).ranges['private-test']).toBe('10.0.32.0/20');
    expect(lookUp({ subnetwork: 'private-test' }).network.nodeSubnet.cidr).toBe('10.0.32.0/20');
  });

  test('is adopted as a proxy-only subnet, whatever its tier is called', async () => {
    await compute.subnet('shared', 'envoy-test', '10.0.64.0/24', { purpose: 'REGIONAL_MANAGED_PROXY', role: 'ACTIVE' });
    const tiers = [
      { name: 'private', type: 'private' },
      { name: 'envoy', type: 'proxy' },
    ];
    const adopted = synth({ tiers, adoptSubnets: ['envoy'] });
    expect(adopted.ranges['envoy-test']).toBe('10.0.64.0/24');
    expect(adopted.config.import).toMatchObject([{ to: adopted.named('subnetwork', 'envoy-test').id }]);
  });

  test('on another network can only be avoided, which preflight finds', async () => {
    await compute.subnet('shared', 'private-test', '10.0.32.0/20');
    const message = refusal(() => newNetwork({ preflight: true, contextFile }));
    expect(message).toContain('choose another name');
    expect(message).not.toMatch(/adopt|fromLookup/);
  });

  test('of another cluster is not offered for adoption', async () => {
    await compute.subnet('shared', 'private-test', '10.0.144.0/22', {
      description: 'Managed by cdk-cluster-network for cluster other',
    });
    expect(refusal(plan)).toContain('for cluster other');
    expect(refusal(plan)).not.toContain('adopt');
  });

  test("is someone else's even if it has our range too, until it is adopted", async () => {
    await compute.subnet('shared', 'private-test', '10.0.144.0/22');
    expect(refusal(() => synth())).toContain(
      'adopt it into Terraform state at 10.0.144.0/22: adoptSubnets: ["private"]',
    );
    const out = synth({ adoptSubnets: ['private'] });
    expect(out.ranges['private-test']).toBe('10.0.144.0/22');
    expect(out.config.import).toHaveLength(1);
  });

  test("preflight passes free names and our own network, and stops at someone else's", async () => {
    const preflight = (props = {}) => newNetwork({ preflight: true, lookups: 'refresh', contextFile, ...props });
    await compute.network('test', { description: emitted(preflight().stack).all('network')[0].description });
    expect(emitted(preflight().stack).all('network')).toHaveLength(1);
    expect(refusal(() => preflight({ clusterName: 'shared' }))).toContain(
      'use it with existingNetwork: "shared", or choose another networkName',
    );
  });
});

describe('fromLookup', () => {
  const secondaryIpRanges = [
    { rangeName: 'gke-pods', ipCidrRange: '10.4.0.0/16' },
    { rangeName: 'gke-services', ipCidrRange: '10.5.0.0/20' },
  ];
  beforeEach(() => compute.subnet('shared', 'nodes', '10.9.0.0/24', { secondaryIpRanges }));

  test('uses a subnetwork as it is', () => {
    const { stack, network } = lookUp();
    new InternalLB(stack, 'api', { network, ports: [443], backends });
    const out = emitted(stack);
    expect([network.podsRangeName, network.servicesRangeName, network.layout.maxNodes]).toEqual([
      'gke-pods',
      'gke-services',
      252,
    ]);
    expect(network.cloudProviderConfig).toContain('network-name = shared\nsubnetwork-name = nodes\n');
    expect(out.all('forwarding_rule')[0].subnetwork).toMatch(/demo-project\/regions\/us-east4\/subnetworks\/nodes$/);
    expect([...out.all('subnetwork'), ...out.all('router')]).toEqual([]);
    expect(out.all('firewall')).toHaveLength(2);
  });

  test('refuses to guess between two, or to use one that is not there', async () => {
    await compute.subnet('shared', 'more', '10.8.0.0/24');
    await compute.subnet('shared', 'envoy', '10.7.0.0/23', { purpose: 'REGIONAL_MANAGED_PROXY' });
    expect(refusal(lookUp)).toContain(
      'has 2 subnets in us-east4: "more" (10.8.0.0/24), "nodes" (10.9.0.0/24); name one in subnetwork',
    );
    expect(refusal(() => lookUp({ subnetwork: 'node' }))).toContain(
      'subnetwork "node" of network "shared" in us-east4 is not there',
    );
    expect(refusal(() => lookUp({ subnetwork: 'envoy' }))).toContain('cannot hold nodes');
  });

  test('takes UtilitySubnets in free space, which stay put once applied', async () => {
    const build = () => {
      const { stack, network } = lookUp({ lookups: 'refresh' });
      new UtilitySubnets(stack, 'utility', { network, cidr: '10.9.0.0/22' });
      new InternalLB(stack, 'api', { network, kind: 'proxy', ports: [443], backends });
      return emitted(stack);
    };
    const first = build();
    expect(first.ranges).toEqual({ 'utility-test': '10.9.1.0/24', 'proxy-test': '10.9.2.0/23' });
    await apply(first);
    expect(build().config.resource).toEqual(first.config.resource);
    const { stack, network } = lookUp();
    expect(refusal(() => new UtilitySubnets(stack, 'utility', { network }))).toContain('cidr is missing');
  });
});

describe('the look-up', () => {
  const error = (code, reason, message = 'No.') => ({
    status: code,
    body: { error: { code, message, errors: [{ reason }] } },
  });
  const gets = async () => (await compute.log()).filter(({ method }) => method === 'GET');

  test('is cached without the token, and then needs no credentials', async () => {
    const first = synth();
    expect((await gets()).map(({ authorization }) => authorization)).toEqual([`Bearer ${TOKEN}`, `Bearer ${TOKEN}`]);
    expect(readFileSync(contextFile, 'utf8')).not.toContain(TOKEN);
    delete process.env.GOOGLE_OAUTH_ACCESS_TOKEN;
    expect(synth({ lookups: 'forbid' }).ranges).toEqual(first.ranges);
    expect(await gets()).toHaveLength(2);
  });

  test('can be forbidden or refreshed from the environment', async () => {
    expect(refusal(() => withEnv({ CLUSTER_NETWORK_LOOKUPS: 'forbid' }, plan))).toContain(
      'has no answer for demo-project/us-east4/shared',
    );
    plan();
    await compute.subnet('shared', 'new', '10.0.0.0/24');
    expect(synth().ranges['pods-test']).toBe('10.0.0.0/17');
    expect(withEnv({ CLUSTER_NETWORK_LOOKUPS: 'refresh' }, synth).ranges['pods-test']).toBe('10.0.128.0/17');
  });

  test('uses Application Default Credentials', async () => {
    delete process.env.GOOGLE_OAUTH_ACCESS_TOKEN;
    const headers = { 'metadata-flavor': 'Google' };
    await compute.can({
      match: '/token',
      headers,
      body: { access_token: 'from-metadata', expires_in: 3600, token_type: 'Bearer' },
    });
    await compute.can({ match: '/computeMetadata/', headers, body: {} });
    withEnv({ HOME: scratch() }, plan);
    expect((await gets()).at(-1).authorization).toBe('Bearer from-metadata');
  });

  test('says how to get credentials', () => {
    delete process.env.GOOGLE_OAUTH_ACCESS_TOKEN;
    expect(refusal(() => withEnv({ GOOGLE_APPLICATION_CREDENTIALS: scratch('none.json') }, plan))).toContain(
      'gcloud auth application-default login',
    );
  });

  test.each(['text', 'path'])('takes GOOGLE_CREDENTIALS as %s', async (form) => {
    delete process.env.GOOGLE_OAUTH_ACCESS_TOKEN;
    const [subject, file] = [scratch('subject'), scratch('key.json')];
    const key = JSON.stringify({
      type: 'external_account',
      audience: 'test',
      subject_token_type: 'urn:ietf:params:oauth:token-type:jwt',
      token_url: `http://${process.env.GCE_METADATA_HOST}/exchange`,
      credential_source: { file: subject },
    });
    writeFileSync(subject, 'subject');
    writeFileSync(file, key);
    await compute.can({
      match: '/exchange',
      body: { access_token: 'from-key', expires_in: 3600, token_type: 'Bearer' },
    });
    withEnv({ GOOGLE_CREDENTIALS: form === 'text' ? key : file }, plan);
    expect((await gets()).at(-1).authorization).toBe('Bearer from-key');
  });

  test('does not quote a key that is mangled', () => {
    delete process.env.GOOGLE_OAUTH_ACCESS_TOKEN;
    const message = refusal(() => withEnv({ GOOGLE_CREDENTIALS: '{ "private_key": "hidden' }, plan));
    expect(message).toContain('is neither JSON nor a path');
    expect(message).not.toContain('hidden');
  });

  test.each(['environment', 'provider'])('impersonates the account that the %s names', async (source) => {
    const account = 'deploy@demo-project.iam.gserviceaccount.com';
    const env = {
      GOOGLE_IAM_CREDENTIALS_CUSTOM_ENDPOINT: `http://${process.env.GCE_METADATA_HOST}/iam/v1/`,
      GOOGLE_IMPERSONATE_SERVICE_ACCOUNT: source === 'environment' ? account : '',
    };
    const lookUp = () => {
      const stack = newStack();
      if (source === 'provider') (stack.node.findChild('google') as any).impersonateServiceAccount = account;
      withEnv(env, () => newNetwork({ existingNetwork: 'shared', contextFile }, stack));
    };
    const match = `/iam/v1/projects/-/serviceAccounts/${account}:generateAccessToken`;
    await compute.can({ match, times: 1, ...error(403, 'forbidden', 'Denied') });
    expect(refusal(lookUp)).toContain(`cannot run as "${account}": 403 Denied`);
    await compute.can({ match, times: 1, ...error(503, 'backendError') });
    await compute.can({ match, body: { accessToken: 'impersonated', expireTime: '2100-01-01T00:00:00Z' } });
    lookUp();
    expect((await gets()).at(-1).authorization).toBe('Bearer impersonated');
  });

  test('waits as long as Retry-After asks', async () => {
    await compute.can({
      match: 'aggregated',
      times: 1,
      ...error(429, 'rateLimitExceeded'),
      headers: { 'retry-after': '2' },
    });
    const start = Date.now();
    plan();
    expect(Date.now() - start).toBeGreaterThan(2000);
  });

  test('repeats a request that hangs', async () => {
    await compute.can({ match: 'aggregated', times: 1, hang: true });
    plan({ lookupTimeout: 8 });
    expect(existsSync(contextFile)).toBe(true);
  });

  test('retries 429, 5xx and a 403 for rate', async () => {
    for (const answer of [
      error(429, 'rateLimitExceeded'),
      error(503, 'backendError'),
      error(403, 'rateLimitExceeded'),
    ]) {
      await compute.can({ match: 'aggregated', times: 1, ...answer });
    }
    plan();
    expect(await gets()).toHaveLength(5);
  });

  test.each([
    [
      { match: 'networks/', ...error(403, 'forbidden', 'Required compute.networks.get') },
      '403 Required compute.networks.get',
    ],
    [{ match: 'aggregated', ...error(401, 'authError', `Bad token ${TOKEN}`) }, '401 Bad token [token]'],
    [{ match: 'aggregated', ...error(404, 'notFound') }, 'the project was not found'],
    [{ match: 'aggregated', body: { unreachables: ['us-west1'] } }, 'could not reach all of us-west1'],
    [
      { match: 'aggregated', body: { items: { 'regions/us-west1': { warning: { code: 'UNREACHABLE' } } } } },
      'is partial',
    ],
    [{ match: 'aggregated', body: { items: {} } }, 'is partial: it lacks'],
    [{ match: 'aggregated', body: {} }, 'is not a list of subnetworks'],
    [{ match: 'networks/', body: {} }, 'is not that network'],
    [
      {
        match: 'aggregated',
        body: {
          items: {
            'regions/us-east4': { subnetworks: [{ name: 'there', network: 'shared', ipCidrRange: '10.0.0/24' }] },
          },
        },
      },
      '"cidr":"10.0.0/24"',
    ],
    [
      { match: 'aggregated', ...error(429, 'rateLimitExceeded'), headers: { 'retry-after': '3600' } },
      'raise lookupTimeout',
    ],
    [{ match: 'aggregated', body: 'Sign in' }, 'did not answer with a JSON object'],
    [{ match: 'aggregated', hang: true }, 'timed out, with a limit of 2 s'],
  ])('%#: a failure or a partial answer stops the synth, and is not cached', async (answer, message) => {
    await compute.subnet('shared', 'there', '10.0.0.0/24');
    await compute.can(answer);
    expect(refusal(() => plan({ lookupTimeout: 'hang' in answer ? 2 : 30 }))).toContain(message);
    expect(existsSync(contextFile)).toBe(false);
  });

  test('a format 1 cache opens', () => {
    writeFileSync(
      contextFile,
      `\uFEFF{ "version": 1, "networks": { "demo-project/us-east4/shared": {\r
      "project": "demo-project", "name": "shared", "mode": "custom", "peerings": [], "subnets": [
        { "name": "old", "region": "us-west1", "network": "shared", "cidr": "10.0.0.0/24", "secondaryRanges": [], "purpose": "PRIVATE" }
      ] } } }`,
    );
    expect(synth({ lookups: 'forbid' }).ranges['pods-test']).toBe('10.0.128.0/17');
  });

  test.each([
    ['{', 'is corrupt'],
    ['{ "version": 2 }', 'upgrade cdk-cluster-network'],
    ['{ "version": 1, "networks": { "a": {} } }', 'is not whole'],
  ])('the cache %s is refused, and left alone', (text, message) => {
    writeFileSync(contextFile, text);
    expect(refusal(() => plan({ lookups: 'refresh' }))).toContain(message);
    expect(readFileSync(contextFile, 'utf8')).toBe(text);
  });
});
