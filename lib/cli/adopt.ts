import { dirname, join } from 'node:path';
import { inspect } from 'node:util';
import { stringify } from 'yaml';
import { adoptFile, adoptLiveVpc, adoptLookup } from '../adopt';
import type { Adoption, AdoptOptions } from '../adopt/adoption';
import { adoptTemplates } from '../adopt/cloudformation';
import { stacksOfAssembly } from '../checks/readers/assembly';
import { refuse } from '../core/findings';
import { checkText } from '../core/formats';
import { quote } from '../core/input';
import { JSON_LIMIT, type Source } from '../core/source';
import { entryName, lockCommand, sameEnvironment, shellWord } from '../lock/entries';
import { entryKey, type LockEntry, engineOf } from '../lock/entry';
import { readSource, readText, writeAtomically } from '../synth/files';
import { readLock, updateLock } from '../synth/lock-file';
import { readWholeVpc } from '../terraform/aws/lookup';
import { ComputeApi } from '../terraform/gce/compute-api';
import { identityOf } from '../terraform/gce/identity';
import { type Command, FLAG, LIST, parsePairs, parse, printable, TEXT, toJson, usageError } from './command';
import { fileOf, isManifest } from './folders';

const help = `Take over a network that is deployed, with nothing replaced. It writes the lock, prints what to paste, and changes nothing in a cloud.
What else an old Terraform module made is written as HCL to NAME-kept.tf, beside the lock.

Usage: cluster-network adopt SOURCE --cluster-name NAME --lock FILE [OPTIONS]

SOURCE is a cdk.out folder, a CloudFormation template, the output of \`terraform show -json\` for a state, - for standard
input, or a network to look up and import: a VPC's ID, or projects/PROJECT/global/networks/NAME.

  --cluster-name NAME     The name of the Kubernetes cluster
  --lock FILE             The lock file to add the network to
  --network NAME          Which network, if the source has several
  --region REGION         The region of a VPC or of a template's stack. On GCE, which region's subnets
  --parameter KEY=VALUE   What a template's parameter is deployed with. Repeat it for more
  --deployed ID.KEY=VALUE What AWS picked for a property that a template leaves out, such as Vpc.CidrBlock=10.0.0.0/16
  --cdk                   A VPC goes into an AWS CDK stack, and not into Terraform. It writes NAME-import.json for cdk import
  --import                The network goes into another Terraform state, so import it and do not move it
  --root                  Our module is to be the root module, as under Terragrunt
  --provider NAME.ALIAS   The aliased provider that the old module is called with, such as aws.east
  --cdktf                 For Terraform, print the construct and not a network.yaml
  --json                  Print { id, props, cloud, engine, adopted, changes, yours, notes }

Examples:
  cluster-network adopt cdk.out --cluster-name shop --lock network.lock.json
  terraform show -json | cluster-network adopt - --cluster-name shop --lock network.lock.json > network.yaml
  cluster-network adopt vpc-0a1b2c3d --region us-east-2 --cluster-name shop --lock network.lock.json
  cluster-network adopt projects/demo-project/global/networks/shop --cluster-name shop --lock network.lock.json`;

const GCE_NETWORK = /^(?:https:\S+\/)?projects\/([a-z0-9.:-]+)\/global\/networks\/([a-z0-9-]+)$/;
const VPC_ID = /^vpc-[0-9a-f]+$/;
const LOOKUP_SECONDS = 60;

export const command: Command = {
  help,
  run(args, terminal) {
    const { values: flags, positionals } = parse(args, {
      'cluster-name': TEXT,
      lock: TEXT,
      network: TEXT,
      region: TEXT,
      parameter: LIST,
      deployed: LIST,
      cdk: FLAG,
      import: FLAG,
      root: FLAG,
      provider: TEXT,
      cdktf: FLAG,
      json: FLAG,
    });
    if (positionals.length !== 1) usageError('give one source, such as cdk.out');
    if (!flags['cluster-name'] || !flags.lock)
      usageError('give --cluster-name NAME and --lock FILE, such as network.lock.json');
    const { lock, network, region } = flags;
    const clusterName = checkText(['--cluster-name'], flags['cluster-name'], 'cluster-name');
    const parameters = parsePairs('--parameter', flags.parameter);

    if (flags.provider !== undefined && !/^[a-z]+\.[A-Za-z_][\w-]*$/.test(flags.provider))
      usageError(`--provider ${quote(flags.provider)} must be a provider and its alias, such as aws.east`);
    if (flags.root && flags.cdktf) usageError('--root is for a module, and --cdktf makes none');

    const { entries } = readLock(lock);
    const {
      entry: found,
      keptFile,
      resourceMapping,
      kept: _,
      ...adoption
    } = read(positionals[0], {
      clusterName,
      network,
      region,
      parameters,
      deployed: parsePairs('--deployed', flags.deployed),
      isCdk: flags.cdk,
      locked: entries,
      imports: flags.import,
      isRoot: flags.root,
      isConstruct: flags.cdktf,
      provider: flags.provider,
    });
    const keptName = `${clusterName}-kept.tf`;
    const entry = keptFile && flags.cdktf ? { ...found, adopted: { ...found.adopted!, keptFile: keptName } } : found;
    const { cloud } = entry;
    const engine = engineOf(entry);
    if (engine === 'CloudFormation' && (flags.import || flags.cdktf || flags.root || flags.provider))
      usageError(
        `--import, --root, --provider and --cdktf are for Terraform, and ${quote(positionals[0])} is CloudFormation's`,
      );
    if (engine === 'Terraform' && flags.cdk)
      usageError(`--cdk is for a VPC's ID, and ${quote(positionals[0])} goes into Terraform`);
    const earlier = entries.find((other) => isSame(other, entry));
    const keptPath = join(dirname(lock), keptName);
    if (keptFile && ![undefined, keptFile].includes(readText(keptPath))) {
      // A network that is adopted already gets its own refusal first.
      withEntry(lock, entries, entry);
      refuse('unwritable-file', `${keptPath} has other blocks, which would be lost`, 'move it or delete it');
    }
    updateLock(lock, (stored) => ({ ...stored, entries: withEntry(lock, stored.entries, entry) }));
    if (keptFile) {
      writeAtomically(keptPath, keptFile);
      adoption.notes = [
        `${keptPath} keeps the rest of the old module in the state. ${flags.cdktf ? 'Commit it: each synth copies it into the stack' : 'It belongs in the root module'}.`,
        ...adoption.notes,
      ];
    }
    if (resourceMapping) {
      const file = join(dirname(lock), `${clusterName}-import.json`);
      writeAtomically(file, `${toJson(resourceMapping)}\n`);
      const step = `Put this in a stack that is in ${region}. Before you deploy it, run: npx cdk import STACK --resource-mapping ${shellWord(file)}`;
      adoption.notes = [step, ...adoption.notes];
    }
    if (earlier && earlier.cidr !== entry.cidr)
      terminal.err(
        `warning: this replaces the earlier adoption of ${earlier.cidr} for cluster ${clusterName}. If that is another network, adopt it again under another --cluster-name`,
      );

    const props = { ...adoption.props, adopted: true, lockFile: lock };
    // A root module is likely to have files with the names that HCL needs.
    const format = flags.root ? 'json' : 'hcl';
    if (flags.json) terminal.out(toJson({ ...adoption, props, cloud, engine }));
    else if (engine === 'Terraform' && !flags.cdktf)
      terminal.out(
        `${report(adoption, '#')}\n${stringify({ cloud, format, ...props }, asText, { aliasDuplicateObjects: false }).trimEnd()}`,
      );
    else
      terminal.out(
        `${report(adoption, '//')}\n${code(cloud === 'aws' && engine === 'Terraform' ? 'aws-terraform' : cloud, adoption.id, props)}`,
      );
    return 0;
  },
};

/** A value from the cloud must not become a variable of the module. */
function asText(_: unknown, value: unknown): unknown {
  return typeof value === 'string' ? value.replaceAll('${', () => '$${') : value;
}

function read(source: string, options: AdoptOptions): Adoption {
  const [, project, name] = GCE_NETWORK.exec(source) ?? [];
  if (name) return adoptLookup(new ComputeApi(project, LOOKUP_SECONDS, identityOf()).readWhole(name), options);
  if (VPC_ID.test(source)) {
    if (!options.region) usageError(`give the --region that ${source} is in, such as us-east-2`);
    const region = checkText(['--region'], options.region, 'aws-region');
    return adoptLiveVpc(readWholeVpc(source, LOOKUP_SECONDS, region), { ...options, region });
  }
  const file = fileOf(source);
  const readFile = (each: string): Source => readSource(each, JSON_LIMIT);
  return isManifest(file)
    ? adoptTemplates(source, stacksOfAssembly(file, readFile, true).templates, options)
    : adoptFile(readFile(file), options);
}

function isSame(other: LockEntry, entry: LockEntry): boolean {
  return (
    entryKey(other) === entryKey(entry) ||
    (sameEnvironment(other, entry) &&
      other.clusterName === entry.clusterName &&
      other.construct === entry.construct &&
      // Each stack of an app can have a network for a cluster of that name.
      (other.stack === entry.stack || [other, entry].some(({ adopted }) => adopted?.unclaimed === 'in any stack')))
  );
}

/** An adoption that no synth has used yet can be made again. Any other entry in its place guards a live network. */
function withEntry(file: string, entries: readonly LockEntry[], entry: LockEntry): LockEntry[] {
  const used = entries.find((other) => isSame(other, entry) && !other.adopted?.unclaimed);
  if (used) {
    refuse(
      'duplicate',
      `lock file ${file} has ${entryName(used)} already, for cluster ${used.clusterName}${entry.adopted!.unclaimed === 'in any stack' ? '. If this is another network, give it another --cluster-name' : ''}`,
      `To adopt it again before it is deployed, forget that entry first: ${lockCommand('release', file, used, entries, '--all')}`,
    );
  }
  return [...entries.filter((other) => !isSame(other, entry)), entry];
}

/** As comments, so that the whole output can be pasted. */
function report({ adopted, changes, yours, notes }: Omit<Adoption, 'entry'>, comment: string): string {
  const section = (title: string, lines: readonly string[]): string[] =>
    lines.length > 0 ? [title, ...lines.map((line) => `  ${line}`), ''] : [];
  const lines = [
    ...section(`Adopted, with nothing replaced:`, adopted),
    ...section('The next deploy changes:', changes.length > 0 ? changes : ['nothing']),
    ...section('Stays yours:', yours),
    ...notes,
  ];
  // A name from the source must not be able to end its comment.
  return lines.map((line) => `${comment} ${printable(line).replace(/[\n\u2028\u2029]/g, '?')}`.trimEnd()).join('\n');
}

function code(entryPoint: string, id: string, props: object): string {
  // Another cluster's network is a construct of the user's.
  const shown = 'network' in props ? { ...props, network: { [inspect.custom]: () => 'hostNetwork' } } : props;
  const literal = inspect(shown, { depth: null, maxArrayLength: null, maxStringLength: null, breakLength: 110 });
  const needsEc2 = entryPoint === 'aws' && /trafficType: '/.test(literal);
  return [
    ...(needsEc2 ? ["import { aws_ec2 as ec2 } from 'aws-cdk-lib';"] : []),
    `import { ClusterNetwork } from 'cdk-cluster-network/${entryPoint}';`,
    '',
    `const network = new ClusterNetwork(this, '${id}', ${needsEc2 ? literal.replace(/(?<=flowLogs: \{ trafficType: )'(\w+)'/, 'ec2.FlowLogTrafficType.$1') : literal});`,
  ].join('\n');
}
