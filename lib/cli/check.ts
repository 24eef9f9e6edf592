import { existsSync } from 'node:fs';
import { check, type CheckFinding, type CheckResult, fileAndLine } from '../checks/check';
import { qualifiedName } from '../checks/inventory';
import { readFiles } from '../checks/readers';
import { stacksOfAssembly } from '../checks/readers/assembly';
import { stacksInput } from '../checks/readers/inputs';
import { checkParameters, readParameters } from '../checks/readers/parameters';
import { RULES } from '../checks/rules';
import { covers, readWaivers, type Waiver } from '../checks/waivers';
import { listOf, quote } from '../core/input';
import { JSON_LIMIT, type Source } from '../core/source';
import { readSource } from '../synth/files';
import {
  type Command,
  count,
  findingLine,
  FLAG,
  LIST,
  parsePairs,
  parse,
  printable,
  type Terminal,
  toJson,
  usageError,
  parseWaivers,
} from './command';
import { fileOf, isManifest } from './folders';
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

const NAMES_SHOWN = 3;
const IDS: string[] = RULES.map(({ id }) => id);

export const command: Command = {
  help,
  run(args, terminal) {
    const { values, positionals } = parse(args, {
      parameter: LIST,
      parameters: LIST,
      strict: FLAG,
      waive: LIST,
      waivers: LIST,
      json: FLAG,
      sarif: FLAG,
    });
    if (positionals.length === 0) usageError('give a file or folder to check, such as cdk.out');
    if (values.json && values.sarif) usageError('give --json or --sarif, not both');
    const sources = new Map<string, Source>();
    const read = (file: string): Source => {
      const source = readSource(file, JSON_LIMIT);
      sources.set(source.file, source);
      return source;
    };

    const waivers = [
      ...Object.keys(parseWaivers(values.waive)).map(waiverOfRule),
      ...(values.waivers ?? []).flatMap((file) => readWaivers(read(file), IDS)),
    ];
    const parameters = new Map([
      ...(values.parameters ?? []).flatMap((file) => [...readParameters(read(file))]),
      ...Object.entries(parsePairs('--parameter', values.parameter)),
    ]);
    const files = [...new Set(positionals.map(fileOf))];
    const assemblies = files.filter(isManifest).map((file) => stacksOfAssembly(file, read));
    const { stacks, inputs, notes } = readFiles(files.filter((file) => !isManifest(file)).map(read), (file) =>
      existsSync(file) ? read(file) : undefined,
    );
    checkParameters(parameters, [...assemblies, ...stacks]);

    const all = check([...assemblies.map(stacksInput), ...inputs], RULES, parameters);
    const findings = all.findings.filter((finding) => !waivers.some((waiver) => covers(waiver, finding)));
    const result = { ...all, findings, waived: all.findings.length - findings.length };
    const unused = waivers
      .filter((waiver) => waiver.field && !all.findings.some((finding) => covers(waiver, finding)))
      .map(({ field, id, resource }) => `${field!.file}:${field!.line}: ${resource} has no finding ${id} to waive`);
    for (const note of [...notes, ...unused]) terminal.err(printable(`note: ${note}`));

    if (values.sarif) terminal.out(toJson(toSarif(findings, sources)));
    else if (values.json) terminal.out(toJson(result));
    else print(result, terminal);
    return findings.some(({ severity }) => severity === 'error' || values.strict) ? 1 : 0;
  },
};

function waiverOfRule(id: string): Waiver {
  return IDS.includes(id) ? { id } : usageError(`--waive ${quote(id)} is not a rule; the rules are ${IDS.join(', ')}`);
}

function print({ findings, unchecked, waived }: CheckResult & { waived: number }, terminal: Terminal): void {
  for (const finding of findings) {
    const within = finding.construct ?? (finding.nestedStack && `nested stack ${finding.nestedStack}`);
    terminal.out(`${printable(fileAndLine(finding) + (within ? ` (${within})` : ''))}\n  ${findingLine(finding)}\n`);
  }
  if (findings.some(restsOnDefault))
    terminal.out('To check the values that you deploy with, give --parameter KEY=VALUE or --parameters FILE.');

  const errors = findings.filter(({ severity }) => severity === 'error').length;
  const totals = [
    count(errors, 'error'),
    count(findings.length - errors, 'warning'),
    ...(waived ? [`${waived} waived`] : []),
  ];
  const names = [...new Map(unchecked.map((at) => [`${at.file} ${qualifiedName(at)}`, qualifiedName(at)])).values()];
  const shown = [
    ...names.slice(0, NAMES_SHOWN),
    ...(names.length > NAMES_SHOWN ? [`${names.length - NAMES_SHOWN} more`] : []),
  ];
  terminal.out(totals.join(', '));
  if (names.length > 0) {
    terminal.out(
      `${count(names.length, 'resource')} could not be checked in full, for values that the files do not have: ` +
        `${printable(listOf(shown))}. --json says by which rules`,
    );
  }
}

function restsOnDefault({ restsOn }: CheckFinding): boolean {
  return restsOn !== undefined && (restsOn.length === 0 || restsOn.some(({ kind }) => kind !== 'list'));
}
