// Each page's commands run, in its order, on the files that it shows.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { App, aws_ec2 as ec2, Stack } from 'aws-cdk-lib';
import { cli } from '../support/cli';
import { useCompute } from '../support/compute';
import { awsManifest, awsResources, stateOf } from '../support/kops-made';
import { scratch, withEnv } from '../support/scratch';
import { blocksOf, PAGES, ROOT, runLine, textOf } from './pages';

const compute = useCompute();
afterEach(() => process.chdir(ROOT));

const inState = (type, name, values) => ({ address: `${type}.${name}`, mode: 'managed', type, name, values });
const STATE = [
  inState('aws_vpc', 'main', { id: 'vpc-1', cidr_block: '10.0.0.0/16' }),
  inState('aws_subnet', 'a', {
    id: 'subnet-1',
    vpc_id: 'vpc-1',
    cidr_block: '10.0.0.0/20',
    availability_zone: 'us-east-2a',
  }),
];
function enter(folder) {
  mkdirSync(folder);
  process.chdir(folder);
}

/** What stands in for the commands of other tools, and for what a page supposes to be there. Each adoption has its own folder. */
const BEFORE = {
  'npx cdk synth'() {
    const app = new App({ outdir: 'cdk.out' });
    new ec2.Vpc(new Stack(app, 'Shop'), 'Vpc');
    app.synth();
  },
  'terraform show -json'() {
    enter('terraform');
    writeFileSync(
      'state.json',
      JSON.stringify({ format_version: '1.0', values: { root_module: { resources: STATE } } }),
    );
  },
  'npx cluster-network lock release --network'() {
    writeFileSync('network.yaml', 'cloud: aws\nclusterName: shop\ncidr: 10.0.0.0/16\nzones: [us-east-2a, us-east-2b]');
    cli('terraform -f network.yaml --out modules/network');
  },
  'kops get all'() {
    enter('running');
    writeFileSync('cluster.yaml', awsManifest());
    writeFileSync('state.json', JSON.stringify(stateOf(awsResources)));
  },
  async 'npx cluster-network adopt projects/'() {
    enter('gce');
    await compute.network('shop');
    await compute.subnet('shop', 'nodes', '10.8.0.0/20');
  },
};
const OTHER_TOOLS = /^(#|$|npm |npx cdk |terraform |aws |kops )/;

const pages = PAGES.filter((page) => blocksOf(page).some(({ text }) => text.includes('npx cluster-network ')));

// These need a history or a plan. They are run by lock-diff.test.ts, accepted.test.ts, review-aws.e2e.ts and docs.e2e.ts.
const RUN_ELSEWHERE = ['docs/comparing-locks.md', 'docs/recovering.md', 'README.md', 'docs/module.md'];

test.each(pages.filter((page) => !RUN_ELSEWHERE.includes(page)))('the commands of %s work', async (page) => {
  process.chdir(scratch());
  for (const { language, title, text } of blocksOf(page)) {
    if (title) {
      mkdirSync(dirname(title), { recursive: true });
      writeFileSync(title, text);
    }
    for (const line of language === 'sh' ? text.split('\n') : []) {
      await Object.entries(BEFORE).find(([start]) => line.startsWith(start))?.[1]();
      if (OTHER_TOOLS.test(line)) continue;
      const { status, err } = withEnv(compute.env(), () => runLine(line));
      expect({ line, status, err: status ? err : '' }).toEqual({ line, status: 0, err: '' });
    }
    for (const step of language === 'console' ? text.split(/^\$ /m).slice(1) : []) {
      const [line, shown] = step.split(/\n(.*)/s);
      const { out, err } = runLine(line);
      expect(`${[err, out].filter(Boolean).join('\n')}\n`).toBe(shown);
    }
  }
});

test.each(PAGES)('each flag that %s names is one that a command has', (page) => {
  const help = ['', 'plan ', 'terraform ', 'adopt ', 'check ', 'review ', 'lock ']
    .map((name) => cli(`${name}--help`).out)
    .join();
  const ours = [
    ...textOf(page).matchAll(/`((?:npx )?cluster-network |--|(?:lock|plan|check|review|adopt) )([^`]*)`/g),
  ].map(([text]) => text);
  const flags = ours.flatMap((text) => text.match(/--[a-z-]+/g) ?? []);
  expect(flags.filter((flag) => !new RegExp(`${flag}\\b`).test(help))).toEqual([]);
});
