import { NetworkError } from '../core/findings';
import { JUDGE_IDS } from '../judge/consequence';
import { review } from '../review';
import { STDIN } from '../synth/files';
import { type Command, FLAG, LIST, parse, printable, type Terminal, toJson, usageError } from './command';
import { ALL_IDS, applyWaivers, exitStatus, Files, INSPECTION_FLAGS } from './inspection';
import { readDeploy } from './review-input';
import { refusalMarkdown, reviewMarkdown, reviewText } from './review-output';
import { toSarif } from './sarif';

const help = `Say what a change does to a network: what would fail halfway, what it cuts or opens, and what it replaces.

Usage: cluster-network review PLAN.json [OPTIONS]
       cluster-network review OLD NEW [OPTIONS]

PLAN.json is the output of \`terraform show -json\` for a saved plan. OLD and NEW are two CloudFormation
templates or two cdk.out folders. OLD can also be what \`aws cloudformation get-template\` prints.
One of the files can be - for standard input.

  --parameter KEY=VALUE       The value of a parameter in both versions. Repeat it for more
  --parameters FILE           The same, from the file that you deploy with
  --old-parameter KEY=VALUE   The value that is deployed, if that is another
  --old-parameters FILE       The same, from a file
  --strict                    Fail on warnings too
  --waive ID=REASON           Leave out the findings with one id. Repeat it for more
  --waivers FILE              Leave out those in a list of { id, resource, reason }
  --markdown                  Print a comment for a pull request
  --json                      Print { changes, findings, unchecked, waived }
  --sarif                     Print SARIF 2.1.0, for code scanning

Examples:
  terraform show -json plan.out | cluster-network review -
  cluster-network review main/cdk.out cdk.out --markdown`;

export const command: Command = {
  help,
  run(args, terminal) {
    const flags = { ...INSPECTION_FLAGS, 'old-parameter': LIST, 'old-parameters': LIST, markdown: FLAG };
    const { values, positionals } = parse(args, flags);
    if (positionals.length === 0 || positionals.length > 2)
      usageError('give a Terraform plan as JSON, or the old and the new version of a template or of cdk.out');
    if (positionals.length === 2 && positionals.every((path) => path === STDIN))
      usageError('only one of the two can be standard input');
    if ([values.json, values.sarif, values.markdown].filter(Boolean).length > 1)
      usageError('give only one of --json, --sarif and --markdown');

    const files = new Files();
    const waivers = files.waivers(values, ALL_IDS);
    const parameters = files.parameters('--parameter', values.parameter, values.parameters);
    const oldParameters = files.parameters('--old-parameter', values['old-parameter'], values['old-parameters']);
    const { deploy, notes } = commentingOnRefusal(values.markdown ? terminal : undefined, () =>
      readDeploy(positionals, files, parameters, oldParameters),
    );

    const all = review(deploy);
    const { findings, waived, notes: unused } = applyWaivers(all.findings, waivers, JUDGE_IDS);
    const result = { ...all, findings, waived };
    for (const note of [...notes, ...unused]) terminal.err(printable(`note: ${note}`));

    if (values.sarif) terminal.out(toJson(toSarif(findings, files.sources, ALL_IDS)));
    else if (values.json) terminal.out(toJson({ changes: all.changes, findings, unchecked: all.unchecked, waived }));
    else terminal.out(values.markdown ? reviewMarkdown(result, notes) : reviewText(result));
    return exitStatus(findings, values.strict);
  },
};

/** A workflow posts whatever is printed, and an empty comment would leave the last review standing. */
function commentingOnRefusal<T>(terminal: Terminal | undefined, read: () => T): T {
  try {
    return read();
  } catch (error) {
    if (error instanceof NetworkError) terminal?.out(refusalMarkdown(error.findings));
    throw error;
  }
}
