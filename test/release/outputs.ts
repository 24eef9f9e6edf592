// Runs one step of a program, and returns everything that it emits as named entries.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Tokenization, DefaultTokenResolver, StringConcat } from 'cdktf';
import { ENV, newStack } from '../support/aws';
import { answer } from '../support/aws-account';
import { cli } from '../support/cli';
import * as gce from '../support/gce';
import { ACCOUNT } from './aws-programs';

export const STORED_FILES = ['network.lock.json', 'cluster-network.context.json'];

/** Finding ids are promised. Their wording may improve, and other tests pin it. */
export const withoutMessages = (value) =>
  JSON.parse(JSON.stringify(value ?? null, (key, field) => (key === 'message' ? undefined : field)));

const readJson = (...path) => JSON.parse(readFileSync(join(...path), 'utf8'));

/** One entry for each item of each section: each resource, output and parameter. */
function entriesOf(file, sections) {
  return Object.entries<any>(sections).flatMap(([section, items]) =>
    Object.entries(items).map(([name, item]) => [`${file} ${section} ${name}`, item]),
  );
}

function commonEntries(app, returned) {
  const findings = app.node
    .findAll()
    .flatMap(({ node }) =>
      // The release annotated one warning several times over, word for word. It counts once.
      [...new Map(node.metadata.map((entry) => [entry.data, entry])).values()].flatMap(({ type, data }) => {
        const id = typeof data === 'string' && /cdk-cluster-network:([\w-]+)\]/.exec(data)?.[1];
        return id ? `${node.path} ${type} ${id}` : [];
      }),
    )
    .sort();
  const files = STORED_FILES.filter(existsSync).map((name) => [name, readFileSync(name, 'utf8')]);
  return { findings, returned: withoutMessages(returned), ...Object.fromEntries(files) };
}

/** As the CDK CLI does, it runs the step again until every look-up is answered. */
export function outputOnAws(step, context = {}) {
  const stack = newStack({ env: ENV, context });
  const app: any = stack.node.root;
  const returned = step(stack);
  const { missing = [] } = app.synth().manifest;
  if (missing.length > 0) {
    const answers = missing.map((query) => [query.key, answer(query, ACCOUNT, '10.0.0.0/16')]);
    return outputOnAws(step, { ...context, ...Object.fromEntries(answers) });
  }
  const templates = readdirSync(app.outdir, { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.template.json'))
    .flatMap((file) => {
      const {
        Rules,
        Parameters: { BootstrapVersion, ...Parameters } = {} as any,
        ...rest
      } = readJson(app.outdir, file);
      return entriesOf(file.replace('.template.json', ''), { Parameters, ...rest });
    });
  return {
    ...Object.fromEntries(templates),
    'context keys': Object.keys(context).sort(),
    ...commonEntries(app, stack.resolve(JSON.parse(JSON.stringify(returned ?? null)))),
  };
}

export function outputOnGce(step) {
  const stack = gce.newStack();
  const app: any = stack.node.root;
  const returned = JSON.parse(JSON.stringify(step(stack) ?? null));
  app.synth();
  const configs = readdirSync(join(app.outdir, 'stacks')).flatMap((name) => {
    const { resource, data, output = {}, import: imports = [] } = readJson(app.outdir, 'stacks', name, 'cdk.tf.json');
    // Remote state has the path of this folder.
    const { terraform_remote_state, ...sources } = data ?? {};
    const sections = { ...resource, output, import: imports };
    return [...entriesOf(name, sections), ...entriesOf(`${name} data`, sources)];
  });
  const resolver = new DefaultTokenResolver(new StringConcat());
  return {
    ...Object.fromEntries(configs),
    ...commonEntries(app, Tokenization.resolve(returned, { scope: stack, resolver })),
  };
}

export function outputOfCommand(line) {
  const { status, json } = cli(`${line} --json`);
  return { status, json: withoutMessages(json) };
}
