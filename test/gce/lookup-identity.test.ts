// A look-up runs as the provider would, so that it sees what the apply will.
import { writeFileSync } from 'node:fs';
import os from 'node:os';
import { join } from 'node:path';
import { TerraformVariable } from 'cdktf';
import { TOKEN, useCompute } from '../support/compute';
import { newNetwork, newStack } from '../support/gce';
import { refusal, scratch, withEnv } from '../support/scratch';

const compute = useCompute();
beforeEach(() => compute.network('shared'));
const last = async () => (await compute.log()).at(-1);
const host = () => compute.env().GCE_METADATA_HOST;

function lookUp(settings, env = {}, lookupTimeout = 30) {
  const stack = newStack();
  Object.assign(stack.node.findChild('google'), typeof settings === 'function' ? settings(stack) : settings);
  const props = { existingNetwork: 'shared', contextFile: scratch('context.json'), lookupTimeout };
  withEnv({ ...compute.env(), ...env }, () => newNetwork(props, stack));
}

test("the provider's token wins over the environment's, and can be in a file", async () => {
  const file = scratch('token');
  writeFileSync(file, 'from-file\n');
  for (const [accessToken, used] of [
    ['from-provider', 'from-provider'],
    [file, 'from-file'],
  ]) {
    lookUp({ accessToken });
    expect((await last()).authorization).toBe(`Bearer ${used}`);
  }
});

test("the provider's key, in the home folder, wins over the environment's token", async () => {
  const HOME = scratch();
  const key = {
    type: 'external_account',
    audience: 'test',
    subject_token_type: 'urn:ietf:params:oauth:token-type:jwt',
    token_url: `http://${host()}/exchange`,
    credential_source: { file: join(HOME, 'subject') },
  };
  writeFileSync(join(HOME, 'subject'), 'subject');
  writeFileSync(join(HOME, 'key.json'), JSON.stringify(key));
  await compute.can({ match: '/exchange', body: { access_token: 'from-key', expires_in: 3600, token_type: 'Bearer' } });
  const home = jest.spyOn(os, 'homedir').mockReturnValue(HOME);
  lookUp({ credentials: '~/key.json' });
  home.mockRestore();
  expect((await last()).authorization).toBe('Bearer from-key');
});

test.each([
  [{ billingProject: 'billed' }, undefined],
  [{ billingProject: 'billed', userProjectOverride: true }, 'billed'],
  [{ userProjectOverride: true }, 'demo-project'],
])('with %j, the quota is that of %s', async (settings, project) => {
  lookUp(settings);
  expect(await last()).toMatchObject({ authorization: `Bearer ${TOKEN}` });
  expect((await last()).quotaProject).toBe(project);
});

test("the provider's endpoint wins", async () => {
  lookUp(
    { computeCustomEndpoint: `http://${host()}/compute/v1/` },
    { GOOGLE_COMPUTE_CUSTOM_ENDPOINT: 'http://127.0.0.1:1/' },
  );
  expect((await last()).url).toContain('aggregated/subnetworks');
});

test('another universe is asked at its own host, through the proxy', async () => {
  // The stand-in is the proxy, and refuses to connect.
  const message = refusal(() =>
    lookUp({ universeDomain: 'universe.localhost' }, { GOOGLE_COMPUTE_CUSTOM_ENDPOINT: '' }),
  );
  expect([message, await last()]).toEqual([
    expect.stringContaining('https://compute.universe.localhost/compute/v1/'),
    { method: 'CONNECT', url: 'compute.universe.localhost:443' },
  ]);
});

test('a setting that only Terraform knows is refused, and the environment is not used in its place', async () => {
  const before = await compute.log();
  const settings = (stack) => ({ credentials: new TerraformVariable(stack, 'key', {}).stringValue });
  expect(refusal(() => lookUp(settings))).toContain("the provider's credentials is known only to Terraform");
  expect(await compute.log()).toEqual(before);
});
