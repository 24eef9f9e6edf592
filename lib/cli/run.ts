import { failure, NetworkError, StoppedSynth } from '../core/findings';
import { quote } from '../core/input';
import { type Command, findingLine, printable, type Terminal, toJson, usageError, version } from './command';

const HELP = `Plan, write, check, review and lock the network under a Kubernetes cluster. Only a look-up needs credentials.

Usage: cluster-network COMMAND [OPTIONS]

  plan        Show a subnet layout, from flags or from a kOps manifest
  terraform   Write a Terraform module, from a network.yaml or from a kOps manifest
  adopt       Take over a network that is deployed, with nothing replaced
  check       Find network faults in templates, Terraform, and kOps or eksctl manifests
  review      Say what a Terraform plan, or a change to a template or a CDK app, does to the network
  lock        Show or compare lock files, accept an edit, or release what a lock keeps

  -h, --help      Show this, or after a command, its options
  -v, --version   Show the version

Examples:
  cluster-network plan --cloud aws --cidr 10.0.0.0/16 --zones us-east-2a,us-east-2b
  cluster-network check cdk.out

Exit status: 0 fine or warnings, 1 refused or errors found, 2 wrong usage.`;

/** Each is loaded only when it is run, which keeps `plan` quick to start. */
const COMMANDS: Readonly<Record<string, () => { command: Command }>> = {
  plan: () => require('./plan'),
  terraform: () => require('./terraform'),
  adopt: () => require('./adopt'),
  check: () => require('./check'),
  review: () => require('./review'),
  lock: () => require('./lock'),
};

/** Returns the exit status. */
export function run([name, ...args]: string[], terminal: Terminal): number {
  const known = Object.hasOwn(COMMANDS, name);
  try {
    if (name === undefined) {
      terminal.err(HELP);
      return 2;
    }
    if (['-h', '--help', 'help'].includes(name)) terminal.out(HELP);
    else if (['-v', '--version'].includes(name)) terminal.out(version());
    else if (!known) usageError(`${quote(name)} is not a command; use ${Object.keys(COMMANDS).join(', ')}`);
    else {
      const { command } = COMMANDS[name]();
      if (!args.includes('--help') && !args.includes('-h')) return command.run(args, terminal);
      terminal.out(command.help);
    }
    return 0;
  } catch (error) {
    const { name: kind, message } = error as Error;
    if (kind === 'UsageError') {
      terminal.err(`error: ${printable(message)}`);
      terminal.err(`See cluster-network ${known ? `${name} ` : ''}--help`);
      return 2;
    }
    const findings = error instanceof NetworkError ? error.findings : [failure('internal', message)];
    terminal.err(error instanceof StoppedSynth ? `error: ${printable(message)}` : findings.map(findingLine).join('\n'));
    if (args.includes('--json')) terminal.out(toJson({ findings }));
    return 1;
  }
}
