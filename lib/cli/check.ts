import { check, type CheckFinding, fileAndLine } from '../checks/check';
import { readFiles } from '../checks/readers';
import { stacksOfAssembly } from '../checks/readers/assembly';
import { stacksInput } from '../checks/readers/inputs';
import { checkParameters } from '../checks/readers/parameters';
import { RULES } from '../checks/rules';
import { type Command, findingLine, parse, printable, type Terminal, toJson, usageError } from './command';
import { fileOf, isManifest } from './folders';
import {
  applyWaivers,
  exitStatus,
  Files,
  INSPECTION_FLAGS,
  RULE_IDS,
  type Summary,
  totalsOf,
  uncheckedIn,
} from './inspection';
import { toSarif } from './sarif';

const help = `Find network faults in stacks that you already have.

Usage: cluster-network check PATH... [OPTIONS]

PATH is a CloudFormation template, a cdk.out or cdktf.out folder, a cdk.tf.json, the output of
\`terraform show -json\`, a kOps manifest, an eksctl ClusterConfig, or - for standard input.
JSON can be 50 MB, YAML 5 MB.

  --parameter KEY=VALUE   The value of a parameter, in place of its default. Repeat it for more
  --parameters FILE       The same, from the file that you deploy with
  --strict                Fail on warnings too
  --waive ID=REASON       Leave out the findings of one rule. Repeat it for more
  --waivers FILE          Leave out those in a list of { id, resource, reason }
  --json                  Print { findings, unchecked, waived }
  --sarif                 Print SARIF 2.1.0, for code scanning

Examples:
  cluster-network check cdk.out
  terraform show -json plan.out | cluster-network check -
  cluster-network check template.yaml --parameter VpcCidr=10.8.0.0/16 --strict`;

export const command: Command = {
  help,
  run(args, terminal) {
    const { values, positionals } = parse(args, INSPECTION_FLAGS);
    if (positionals.length === 0) usageError('give a file or folder to check, such as cdk.out');
    if (values.json && values.sarif) usageError('give --json or --sarif, not both');

    const files = new Files();
    const waivers = files.waivers(values, RULE_IDS);
    const parameters = files.parameters('--parameter', values.parameter, values.parameters);
    const paths = [...new Set(positionals.map(fileOf))];
    const assemblies = paths.filter(isManifest).map((file) => stacksOfAssembly(file, files.read));
    const others = paths.filter((file) => !isManifest(file)).map(files.read);
    const { stacks, inputs, notes } = readFiles(others, files.readIfThere);
    checkParameters(parameters, [...assemblies, ...stacks]);

    const all = check([...assemblies.map(stacksInput), ...inputs], RULES, parameters);
    const { findings, waived, notes: unused } = applyWaivers(all.findings, waivers, RULE_IDS);
    const result = { ...all, findings, waived };
    for (const note of [...notes, ...unused]) terminal.err(printable(`note: ${note}`));

    if (values.sarif) terminal.out(toJson(toSarif(findings, files.sources, RULE_IDS)));
    else if (values.json) terminal.out(toJson(result));
    else print(result, terminal);
    return exitStatus(findings, values.strict);
  },
};

function print(summary: Summary, terminal: Terminal): void {
  for (const finding of summary.findings) {
    const within = finding.construct ?? (finding.nestedStack && `nested stack ${finding.nestedStack}`);
    terminal.out(`${printable(fileAndLine(finding) + (within ? ` (${within})` : ''))}\n  ${findingLine(finding)}\n`);
  }
  if (summary.findings.some(restsOnDefault))
    terminal.out('To check the values that you deploy with, give --parameter KEY=VALUE or --parameters FILE.');
  terminal.out(totalsOf(summary));
  const unchecked = uncheckedIn(summary);
  if (unchecked) {
    terminal.out(
      `${unchecked.total} could not be checked in full, for values that the files do not have: ` +
        `${printable(unchecked.names)}. --json says by which rules`,
    );
  }
}

function restsOnDefault({ restsOn }: CheckFinding): boolean {
  return restsOn !== undefined && (restsOn.length === 0 || restsOn.some(({ kind }) => kind !== 'list'));
}
