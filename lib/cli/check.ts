import { check, placeOf } from '../checks/check';
import { readFiles } from '../checks/readers';
import { readAssembly } from '../checks/readers/assembly';
import { RULES } from '../checks/rules';
import { groupBy } from '../core/collections';
import { quote } from '../core/input';
import { JSON_LIMIT, type Source } from '../core/source';
import { readSource } from '../synth/files';
import { type Command, count, findingLine, parse, printable, toJson, usageError, waiversOf } from './command';
import { fileOf, isManifest } from './folders';

const help = `Find network faults in stacks that you already have.

Usage: cluster-network check PATH... [OPTIONS]

PATH is a CloudFormation template, a cdk.out or cdktf.out folder, a cdk.tf.json, the output of
\`terraform show -json\`, a kOps manifest, or - for standard input. JSON can be 50 MB, YAML 5 MB.

  --waive ID=REASON   Leave out the findings of one rule. Repeat it for more
  --json              Print { findings, unchecked, waived }

Examples:
  cluster-network check cdk.out
  terraform show -json plan.out | cluster-network check -
  cluster-network check template.yaml --waive "nlb-hairpin=no target calls it"`;

export const command: Command = {
  help,
  run(args, terminal) {
    const { values, positionals } = parse(args, {
      waive: { type: 'string', multiple: true },
      json: { type: 'boolean' },
    });
    if (positionals.length === 0) usageError('give a file or folder to check, such as cdk.out');
    const waivers = waiversOf(values.waive);
    const unknown = Object.keys(waivers).find((id) => !RULES.some((rule) => rule.id === id));
    if (unknown)
      usageError(`--waive ${quote(unknown)} is not a rule; the rules are ${RULES.map(({ id }) => id).join(', ')}`);

    const files = [...new Set(positionals.map(fileOf))];
    const read = (file: string): Source => readSource(file, JSON_LIMIT);
    const inventories = [
      ...files.filter(isManifest).map((file) => readAssembly(file, read)),
      ...readFiles(files.filter((file) => !isManifest(file)).map(read)),
    ];
    const result = check(inventories, RULES, waivers);
    const { findings, unchecked, waived } = result;
    const errors = findings.filter(({ severity }) => severity === 'error').length;

    if (values.json) terminal.out(toJson(result));
    else {
      for (const finding of findings) {
        const place = placeOf(finding) + (finding.construct ? ` (${finding.construct})` : '');
        terminal.out(`${printable(place)}\n  ${findingLine(finding, terminal)}\n`);
      }
      const byRule = [...groupBy(unchecked, ({ id }) => id)].map(([id, some]) => `${id} ${some.length}`);
      const summary = [
        count(errors, 'error'),
        count(findings.length - errors, 'warning'),
        ...(waived ? [`${waived} waived`] : []),
      ];
      terminal.out(
        `${summary.join(', ')}, ${unchecked.length} could not be checked${byRule.length > 0 ? ` (${byRule.join(', ')})` : ''}`,
      );
    }
    return errors > 0 ? 1 : 0;
  },
};
