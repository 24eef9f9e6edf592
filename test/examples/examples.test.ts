import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { App, Validations } from 'aws-cdk-lib';
import { AwsSolutionsChecks } from 'cdk-nag';
import { App as GceApp } from 'cdktf';
import { Production } from '../../examples/aws/production';
import { addStacks } from '../../examples/aws/stacks';
import { addStacks as addGceStacks } from '../../examples/gce/stacks';
import { HubAndSpokes } from '../../examples/hub/stack';
import { emitted } from '../support/aws';
import { cli } from '../support/cli';
import { cloudControllerManager, loadBalancerController } from '../support/controllers';
import * as gce from '../support/gce';
import { scratch, withEnv } from '../support/scratch';

// Under CI=true the committed lock must be up to date, and is not written.
const frozen = (action) => withEnv({ CI: 'true' }, action);
const awsApp = frozen(() => addStacks(new App({ outdir: scratch(), analyticsReporting: false })));
const gceApp = frozen(() => addGceStacks(new GceApp({ outdir: scratch(), stackTraces: false })));
const byStack = (app, read) =>
  Object.fromEntries(
    app.node.children.filter(({ node }) => node.id !== 'Tree').map((stack) => [stack.node.id, read(stack)]),
  );
const [onAws, onGce] = [byStack(awsApp, emitted), byStack(gceApp, gce.emitted)];

test('172.31.239.0/24 over three zones gives three /26 and three /28', () => {
  expect(onAws.SmallRange.subnets.map(({ cidr }) => cidr.split('/')[1]).sort()).toEqual([
    '26',
    '26',
    '26',
    '28',
    '28',
    '28',
  ]);
});

test('a cluster with subnets in three zones and nodes in one has every load balancer in that one', () => {
  const { subnets, all, names } = onAws.Staging;
  expect(new Set(subnets.map(({ zone }) => zone)).size).toBe(3);
  expect(names(all('ElasticLoadBalancingV2::LoadBalancer')[0].Subnets)).toEqual(['private-us-east-2a']);
  for (const controller of [cloudControllerManager, loadBalancerController]) {
    expect(['internal', 'external'].flatMap((scheme) => controller(subnets, 'staging', scheme))).toEqual([
      'private-us-east-2a',
      'utility-us-east-2a',
    ]);
  }
});

test('on a custom-mode network, the load balancer and gce.conf both name a subnetwork', () => {
  const { all, named, config } = onGce['custom-mode'];
  expect(all('network')).toMatchObject([{ auto_create_subnetworks: false }]);
  expect(all('forwarding_rule')).toMatchObject([
    { region: 'us-east4', subnetwork: gce.linkOf(named('subnetwork', 'utility-staging')) },
  ]);
  expect(config.output['gce-conf'].value).toContain('\nsubnetwork-name = private-staging\n');
});

test('they give no error, and only the warning that one documents', () => {
  const reported = Object.entries<any>({ ...onAws, ...onGce }).flatMap(([stack, { warnings, errors = [] }]) =>
    [...warnings, ...errors].map((text) => `${stack}: ${text}`),
  );
  expect(reported).toEqual([expect.stringMatching(/^SmallRange: .*small-load-balancer-subnet/)]);
  expect(cli('check --strict --json', [awsApp.outdir, gceApp.outdir]).json.findings).toEqual([]);
});

describe("cdk-nag's AwsSolutions pack", () => {
  function violations(edit = (stack) => stack, Example: any = Production) {
    const app = new App({ outdir: scratch() });
    edit(frozen(() => new Example(app, Example.name)));
    const plugin = new AwsSolutionsChecks(app);
    Validations.of(app).addPlugins(plugin);
    return plugin.validateScope(app).violations.map(({ ruleName }) => ruleName);
  }

  test('passes the production example', () => {
    expect(violations()).toEqual([]);
  });

  test('passes the hub and its spokes', () => {
    expect(violations(undefined, HubAndSpokes)).toEqual([]);
  });

  test('fails it without its flow log', () => {
    expect(violations((stack) => stack.node.findChild('Network').vpc.node.tryRemoveChild('FlowLog'))).toEqual([
      'AwsSolutions-VPC7',
    ]);
  });
});

// A line that changes or goes would replace something in a user's network. Never regenerate these files: add to them.
test.each(Object.keys({ ...onAws, ...onGce }))('%s keeps the ranges and the names of its golden file', (stack) => {
  const lines = onAws[stack]
    ? Object.entries<any>(onAws[stack].resources)
        .filter(([id]) => /^(Network|Api|Apps|Dns|Hub.|production|staging)/.test(id))
        .map(([id, { Type, Properties: { CidrBlock = '' } = {} }]) => `${Type} ${id} ${CidrBlock}`.trim())
    : [
        ...Object.entries<any>(onGce[stack].config.resource).flatMap(([type, named]) =>
          Object.entries<any>(named).map(([id, { name }]) => `${type}.${id} ${name}`),
        ),
        ...Object.entries(onGce[stack].ranges).map((range) => range.join(' ')),
      ];
  expect(`${lines.sort().join('\n')}\n`).toBe(readFileSync(join(__dirname, 'golden', `${stack}.txt`), 'utf8'));
});
