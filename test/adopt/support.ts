import { existsSync } from 'node:fs';
import { fullDiff, ResourceImpact } from '@aws-cdk/cloudformation-diff';
import { App, aws_ec2 as ec2, Stack, Tags } from 'aws-cdk-lib';
import { Construct } from 'constructs';
import { ClusterNetwork } from '../../lib/aws';
import { ENV, ZONES } from '../support/aws';
import { cli } from '../support/cli';
import { scratch } from '../support/scratch';

/** Runs `cluster-network adopt --json`. `props` has the lock file. */
export function adopt(source, flags = '', lockFile = scratch('network.lock.json')) {
  const result = cli(`adopt --json --cluster-name shop ${flags}`.trim(), [source, '--lock', lockFile]);
  return { ...result, ...result.json, lockFile, wroteLock: existsSync(lockFile) };
}

export interface Setting {
  /** Whether the stacks have an account and a region. Without, the CDK knows zones only by their place. */
  env?: boolean;
  /** Whether the VPC is in a construct of the user's. */
  nested?: boolean;
  /** Whether the stack is tagged. */
  tagged?: boolean;
  /** Whether templates have each resource's path, as under the CLI. */
  paths?: boolean;
  /** What else the app does with the VPC, in its stack and in another. */
  use?: (vpc, stack, other) => void;
}

/** Synthesizes an app of two stacks, around the VPC that `vpcIn` makes. */
export function synth(vpcIn, { env = true, nested, tagged, paths = true, use }: Setting = {}) {
  const context = {
    [`availability-zones:account=${ENV.account}:region=${ENV.region}`]: ZONES,
    'aws:cdk:enable-path-metadata': paths,
  };
  const app = new App({ outdir: scratch(), context, analyticsReporting: false, stackTraces: false });
  const [stack, other] = ['Base', 'Other'].map((id) => new Stack(app, id, { env: env ? ENV : undefined }));
  if (tagged) Tags.of(stack).add('team', 'platform');
  const vpc = vpcIn(nested ? new Construct(stack, 'Platform') : stack);
  use?.(vpc, stack, other);
  const { stacks, directory } = app.synth();
  const [template, others] = [stack, other].map(
    ({ stackName }) => stacks.find((each) => each.stackName === stackName)!.template,
  );
  const warnings = stacks
    .flatMap(({ messages }) => messages.map(({ entry }) => String(entry.data)))
    .filter((text) => text.includes('cdk-cluster-network:'));
  const warning = (id) => warnings.find((text) => text.includes(`:${id}]`));
  return { directory, template, others, warnings, warning, vpc };
}

export const withVpc = (props, setting?) => synth((scope) => new ec2.Vpc(scope, 'Vpc', props), setting);
export const withNetwork = ({ id, props }, setting?, edit = {}) =>
  synth((scope) => new ClusterNetwork(scope, id, { ...props, ...edit }).vpc, setting);

/** What the CDK's own diff finds. `changed` has each type and property once. */
export function diff(before, after) {
  const { resources, outputs } = fullDiff(structuredClone(before), structuredClone(after));
  const all = Object.entries(resources.changes);
  const having = (...impacts) => all.filter(([, { changeImpact }]) => impacts.includes(changeImpact)).map(([id]) => id);
  const changed = all
    .filter(([, { isUpdate }]) => isUpdate)
    .flatMap(([, { resourceType, propertyUpdates, otherChanges }]) =>
      Object.keys({ ...propertyUpdates, ...otherChanges })
        .filter((name) => !['Metadata', 'DependsOn'].includes(name))
        .map((name) => `${resourceType!.split('::')[2]}.${name}`),
    );
  return {
    lost: having(
      ResourceImpact.WILL_REPLACE,
      ResourceImpact.MAY_REPLACE,
      ResourceImpact.WILL_DESTROY,
      ResourceImpact.WILL_ORPHAN,
    ),
    added: having(ResourceImpact.WILL_CREATE),
    changed: [...new Set(changed)],
    outputs: outputs.logicalIds,
  };
}

/** The tags that `before` has and `after` has not, or has with another value. */
export function lostTags(before, after) {
  return Object.entries<any>(before.Resources).flatMap(([id, { Properties }]) =>
    (Properties?.Tags ?? [])
      .filter(
        (tag) => !after.Resources[id].Properties.Tags?.some((other) => JSON.stringify(other) === JSON.stringify(tag)),
      )
      .map(({ Key }) => `${id} ${Key}`),
  );
}

export const ONLY_TAGS = { lost: [], added: [], changed: ['Subnet.Tags'], outputs: [] };
