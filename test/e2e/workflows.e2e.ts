// Runs the commands of the workflows in examples/ci, in clones of a real repository. Only gh, npm ci and the deploy are stubs.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { GIT_ENV, LOCK } from '../support/repository';
import { scratch } from '../support/scratch';
import { CLI, ok, ROOT, run, tool } from './support/run';
import { QUIET } from './support/terraform';

const workflowOf = (name) => parse(readFileSync(join(ROOT, 'examples/ci', `${name}.yml`), 'utf8'));
const TIERS = ['private', 'utility'].map((type) => ({ name: type, type, prefixLength: 22 }));
const WITH_DATA = { tiers: [...TIERS, { name: 'data', type: 'isolated', prefixLength: 22 }] };
const ON_AWS = { clusterName: 'shop', cidr: '10.0.0.0/16', zones: ['us-east-2a', 'us-east-2b'], tiers: TIERS };

/** `synth` is what an author runs. The props are in network.yaml, as JSON. */
const PROJECTS = {
  cdk: {
    props: ON_AWS,
    synth: 'CDK_VALIDATION=false CDK_OUTDIR=cdk.out node app.js',
    files: {
      'cdk.json': '{ "app": "node app.js", "notices": false, "versionReporting": false }',
      'app.js': `const { App, Stack } = require('aws-cdk-lib');
        const { ClusterNetwork } = require('${ROOT}/dist/aws');
        const app = new App();
        new ClusterNetwork(new Stack(app, 'Shop'), 'Network', JSON.parse(require('fs').readFileSync('network.yaml')));
        app.synth();`,
    },
  },
  cdktf: {
    props: { clusterName: 'shop', project: 'demo-project', region: 'us-east4', cidr: '10.0.0.0/16', tiers: TIERS },
    synth: 'CDKTF_OUTDIR=cdktf.out node app.js',
    files: {
      'cdktf.json': '{ "language": "typescript", "app": "node app.js", "projectId": "ci", "sendCrashReports": false }',
      'app.js': `const { App, TerraformStack } = require('cdktf');
        const { GoogleProvider } = require('@cdktf/provider-google/lib/provider');
        const { ClusterNetwork } = require('${ROOT}/dist/gce');
        const app = new App();
        const stack = new TerraformStack(app, 'shop');
        new GoogleProvider(stack, 'google', {});
        new ClusterNetwork(stack, 'network', JSON.parse(require('fs').readFileSync('network.yaml')));
        app.synth();`,
    },
  },
  terraform: {
    props: { cloud: 'aws', ...ON_AWS },
    synth: `node ${CLI} terraform -f network.yaml --out modules/network`,
    files: {},
  },
};

function writeScripts(folder, scripts: Record<string, string>) {
  mkdirSync(folder, { recursive: true });
  for (const [name, text] of Object.entries(scripts))
    writeFileSync(join(folder, name), `#!/bin/sh\n${text}\n`, { mode: 0o755 });
}

/** An author's clone and its origin, whose branches `main` and `deployed` have no network yet. */
async function project(name) {
  const { props, synth, files } = PROJECTS[name];
  const [origin, author, tools] = [scratch(), scratch(), scratch()];
  const deploy = 'echo "$*" >> "$RUNNER_TEMP/deployed"; exit "${DEPLOY_STATUS:-0}"';
  const unlessDeploy = (real) => `if [ "$1" = deploy ]; then ${deploy}; fi\nexec ${real} "$@"`;
  writeScripts(join(tools, 'node_modules/.bin'), {
    'cluster-network': `exec node ${CLI} "$@"`,
    cdk: unlessDeploy(join(ROOT, 'node_modules/.bin/cdk')),
    cdktf: unlessDeploy(tool('cdktf/node_modules/.bin/cdktf')),
  });
  writeScripts(join(tools, 'bin'), {
    npm: `[ "$*" = ci ] && ln -s ${tools}/node_modules node_modules`,
    gh: '[ -z "$FORK" ] && cp "$5" "$RUNNER_TEMP/comment-$3.md"',
    terraform: `case "$1" in init | apply) ${deploy};; esac\nexec ${tool('terraform/bin/terraform')} "$@"`,
  });
  symlinkSync(join(tools, 'node_modules'), join(author, 'node_modules'));
  const env = {
    ...GIT_ENV,
    ...QUIET,
    PATH: `${tools}/bin:${process.env.PATH}`,
    HOME: scratch(),
    NODE_PATH: join(ROOT, 'node_modules'),
    npm_config_offline: 'true',
    npm_config_update_notifier: 'false',
    AWS_EC2_METADATA_DISABLED: 'true',
    AWS_ENDPOINT_URL: 'http://127.0.0.1:1',
    AWS_MAX_ATTEMPTS: '1',
    AWS_ACCESS_KEY_ID: 'test',
    AWS_SECRET_ACCESS_KEY: 'test',
    CDK_DISABLE_CLI_TELEMETRY: 'true',
    CDK_DISABLE_VERSION_CHECK: '1',
  };
  const shell = (script, cwd = author) => ok(run('bash', ['-e', '-c', script], { cwd, env: { ...env, CI: '' } }));
  const ignored = 'node_modules\ncdk.out\ncdktf.out\n';
  for (const [file, text] of Object.entries<string>({ ...files, 'package.json': '{}', '.gitignore': ignored }))
    writeFileSync(join(author, file), text);
  await shell(`git init --bare -b main ${origin}; git init -b main; git remote add origin ${origin}
    git add -A; git commit -m Start; git push origin main main:deployed; git checkout -b work`);

  /** Runs the workflow as GitHub does: a pull request is merged into main first, and a step that fails ends the run. */
  async function ci(event, { merge = event !== 'push', jobs = ['check', 'deploy'], at = 'main', ...more }: any = {}) {
    const workflow = workflowOf(name);
    expect(workflow.on).toHaveProperty(event);
    expect(workflow.jobs.deploy).toMatchObject({ if: "github.event_name == 'push'", needs: 'check' });
    const temp = scratch();
    const values = {
      '${{ github.token }}': 'token',
      '${{ github.event.number }}': event === 'pull_request' ? '7' : '',
    };
    const read = (file) => (existsSync(join(temp, file)) ? readFileSync(join(temp, file), 'utf8') : undefined);
    const outcome = (failed?, log = '') => ({ failed, log, comment: read('comment-7.md'), deployed: read('deployed') });
    for (const job of event === 'push' ? jobs : ['check']) {
      const cwd = scratch();
      await shell(`git clone ${origin} .; git checkout --detach ${at}`, cwd);
      if (merge) await shell(`git pull --no-ff --no-rebase --no-edit ${author} work`, cwd);
      for (const step of workflow.jobs[job].steps.filter((each) => each.run)) {
        const own = Object.fromEntries(
          Object.entries<string>(step.env ?? {}).map(([key, text]) => [key, values[text]]),
        );
        const runner = { RUNNER_TEMP: temp, GITHUB_STEP_SUMMARY: join(temp, 'summary.md') };
        const all = { ...env, ...runner, ...workflow.env, ...own, ...more };
        const { code, output } = await run('bash', ['-e', '-c', step.run], { cwd, env: all });
        if (code !== 0) return outcome(step.name ?? step.run, output);
      }
    }
    return outcome();
  }

  const write = (more) => writeFileSync(join(author, 'network.yaml'), JSON.stringify({ ...props, ...more }));
  const commit = () => shell('git add -A; git commit -m Edit');
  return {
    author,
    tools,
    shell,
    ci,
    write,
    commit,
    async edit(more = {}) {
      write(more);
      await shell(synth);
      await commit();
    },
    push: (...branches) => shell(`git push origin ${branches.map((each) => `HEAD:${each}`).join(' ')}`),
    isDeployed: async () => (await shell('git rev-parse deployed', origin)) === (await shell('git rev-parse HEAD')),
    /** Runs the two commands of a comment as one pipe. */
    async follow(comment) {
      const [[accept], [show]] = [/npx cluster-network lock accept .*/, /git show .*/].map((each) =>
        each.exec(comment)!,
      );
      await shell(`git fetch; ${show} | ${accept}`);
      await commit();
    },
  };
}

const PASSED = { failed: undefined, log: '' };
const COMPARE = 'Compare with the lock that is deployed';
const UP_TO_DATE = 'Check that the lock is up to date';

/** A project whose last deploy has added a tier. */
async function withDataDeployed(name) {
  const repo = await project(name);
  await repo.edit();
  await repo.edit(WITH_DATA);
  await repo.push('main', 'deployed');
  return repo;
}

test.each(Object.keys(PROJECTS))(
  '%s: a revert fails, passes once it is accepted, and is then deployed',
  async (name) => {
    const repo = await withDataDeployed(name);
    await repo.shell('git revert --no-edit HEAD');
    const stopped = await repo.ci('pull_request');
    expect(stopped).toMatchObject({ failed: COMPARE, comment: expect.stringContaining('nobody has accepted') });

    await repo.follow(stopped.comment);
    expect(await repo.ci('pull_request')).toEqual({ ...PASSED, comment: expect.stringContaining('**delete**') });
    await repo.push('main');
    expect(await repo.ci('push', { jobs: ['deploy'] })).toEqual({
      ...PASSED,
      deployed: expect.stringMatching(/deploy|apply/),
    });
    expect(await repo.isDeployed()).toBe(true);

    repo.write({ nat: 'none' });
    await repo.commit();
    expect(await repo.ci('pull_request')).toMatchObject({
      failed: UP_TO_DATE,
      log: expect.stringContaining('nat-removed'),
    });
  },
);

test('the workflows have the same git commands, so the tests below hold for all three', () => {
  const [first, ...others] = Object.keys(PROJECTS).map((name) => {
    const { jobs, ...rest } = workflowOf(name);
    const steps = [...jobs.check.steps, ...jobs.deploy.steps];
    return [rest, steps.filter((step) => step.run?.includes('git ') || step.uses?.includes('checkout'))];
  });
  expect(others).toEqual([first, first]);
});

test('the first lock passes and says that it is the first, from a fork too', async () => {
  const repo = await project('terraform');
  await repo.edit();
  expect(await repo.ci('pull_request')).toEqual({
    ...PASSED,
    comment: expect.stringContaining('the old lock is empty'),
  });
  expect(await repo.ci('pull_request', { FORK: 'true' })).toEqual(PASSED);
});

test('a git show that fails, or a missing branch, is not taken for the first lock', async () => {
  const repo = await withDataDeployed('terraform');
  const git = execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim();
  writeScripts(join(repo.tools, 'bin'), { git: `[ "$1" != show ] && exec ${git} "$@"` });
  expect(await repo.ci('pull_request')).toMatchObject({ failed: COMPARE, comment: undefined });
  rmSync(join(repo.tools, 'bin/git'));
  await repo.shell('git push origin :deployed');
  expect(await repo.ci('pull_request')).toMatchObject({
    failed: COMPARE,
    log: expect.stringContaining('no such branch'),
  });
});

test('a deleted lock fails, also if the network no longer asks for one', async () => {
  const repo = await withDataDeployed('terraform');
  await repo.shell(`git rm ${LOCK}; git commit -m Delete`);
  expect((await repo.ci('pull_request')).failed).toBe(UP_TO_DATE);
  await repo.shell('rm -r modules');
  await repo.edit({ ...WITH_DATA, lockFile: false });
  expect(await repo.ci('pull_request')).toMatchObject({
    failed: COMPARE,
    comment: expect.stringContaining('put the old lock back'),
  });
});

test('a branch that is behind main passes as merged, and is told to merge if its run is out of date', async () => {
  const repo = await withDataDeployed('terraform');
  await repo.shell('git reset --hard HEAD~; git commit --allow-empty -m Other');
  expect(await repo.ci('pull_request')).toEqual({ ...PASSED, comment: expect.stringContaining('changes no resource') });
  expect(await repo.ci('pull_request', { at: 'main~' })).toMatchObject({
    failed: COMPARE,
    log: expect.stringContaining('merge main'),
  });
});

test('a revert fails in a merge queue and as a direct push, and the next push does not deploy it either', async () => {
  const repo = await withDataDeployed('terraform');
  const stopped = { failed: COMPARE, log: expect.stringContaining('nobody has accepted') };
  await repo.shell('git revert --no-edit HEAD');
  expect(await repo.ci('merge_group')).toEqual(stopped);
  await repo.shell('git commit --allow-empty -m Other');
  await repo.push('main');
  const pushed = await repo.ci('push');
  expect(pushed).toEqual(stopped);

  await repo.follow(pushed.log);
  await repo.push('main');
  expect(await repo.ci('push')).toEqual({ ...PASSED, deployed: expect.stringContaining('apply') });
});

test('a deploy that fails is not recorded, and an old job that is run again deploys nothing', async () => {
  const repo = await withDataDeployed('terraform');
  await repo.edit({ ...WITH_DATA, s3Endpoint: true });
  await repo.push('main');
  expect((await repo.ci('push', { jobs: ['deploy'], DEPLOY_STATUS: '1' })).failed).toBe('Deploy');
  expect(await repo.isDeployed()).toBe(false);
  expect(await repo.ci('push', { jobs: ['deploy'], at: 'main~2' })).toMatchObject({
    failed: expect.stringContaining('older commit'),
    deployed: undefined,
  });
});
