import { join } from 'node:path';
import { NetworkError, refuse } from '../core/findings';
import { quote } from '../core/input';
import { buildModule } from '../module';
import { HEADER } from '../module/ownership';
import { readText, writeAtomically } from '../synth/files';
import { type Command, count, findingLine, FLAG, LIST, parse, printable, TEXT, toJson, usageError } from './command';

const help = `Write a Terraform module for a network. It needs no CDK of any kind.

Usage: cluster-network terraform -f FILE --out DIR [OPTIONS]

  -f, --file FILE    A network.yaml or a kOps manifest, or - for standard input. Repeat it for a manifest in several files
  --out DIR          The module's folder. Only DIR/main.tf.json is written
  --lock FILE        The lock file, for a kOps manifest. A network.yaml has lockFile
  --check            Write nothing and look nothing up, and fail if the module or the lock is out of date
  --strict           Also fail on a warning, such as a deletion that nobody has accepted
  --module NAME      What the root module calls this one, for the blocks that it needs (default: network)
  --moved            Print the blocks that hand resources to the module: those that are adopted, or a cdktf stack's
  --json             Print { file, resources, findings }

Examples:
  cluster-network terraform -f network.yaml --out modules/network
  cluster-network terraform -f network.yaml --out modules/network --check --strict
  cluster-network terraform -f cluster.yaml --lock network.lock.json --out modules/network`;

const WITHOUT_CHECK = 'run this without --check, and commit the result';

export const command: Command = {
  help,
  run(args, terminal) {
    const { values: flags, positionals } = parse(args, {
      file: { ...LIST, short: 'f' },
      out: TEXT,
      lock: TEXT,
      check: FLAG,
      strict: FLAG,
      module: { ...TEXT, default: 'network' },
      moved: FLAG,
      json: FLAG,
    });
    if (positionals.length > 0) usageError(`${quote(positionals[0])} belongs to no option; give the file with -f`);
    if (!flags.file || !flags.out)
      usageError('give -f FILE and --out DIR, as in -f network.yaml --out modules/network');
    if (!/^[A-Za-z_][\w-]*$/.test(flags.module))
      usageError(`--module ${quote(flags.module)} must be a name, such as network`);

    const file = join(flags.out, 'main.tf.json');
    const current = readText(file);
    if (current !== undefined && !current.includes(HEADER))
      refuse(
        'unwritable-file',
        `${file} was not written by this command, and would be lost; give --out a folder of its own`,
      );
    const frozen = flags.check && ({ frozenLock: true, lookups: 'forbid' } as const);
    const target = { name: flags.module, current, takesOver: flags.moved };
    const module = advisingFor(flags.check, () =>
      buildModule(flags.file!, target, { lockFile: flags.lock, ...frozen }),
    );

    const isCurrent = current?.replaceAll('\r\n', '\n').trim() === module.text.trim();
    if (flags.check && !isCurrent)
      refuse('stale-module', `${file} is ${current === undefined ? 'missing' : 'out of date'}; ${WITHOUT_CHECK}`);
    if (!isCurrent) writeAtomically(file, module.text);

    const { resources } = module;
    const findings = module.warnings.filter(({ id }) => !(flags.moved && id.endsWith('-in-root')));
    if (flags.json) terminal.out(toJson({ file, resources, findings }));
    else {
      for (const finding of findings) terminal.err(findingLine(finding, terminal));
      const summary = `${printable(file)} ${isCurrent ? 'is up to date' : 'is written'}, with ${count(resources.length, 'resource')}`;
      terminal.out(flags.moved ? module.rootBlocks : summary);
    }
    return flags.strict && findings.length > 0 ? 1 : 0;
  },
};

/** A stale lock's own advice is for an app. Under `--check`, the flag is what freezes the lock, and no prop undoes that. */
function advisingFor<T>(check: boolean | undefined, action: () => T): T {
  try {
    return action();
  } catch (error) {
    if (!(error instanceof NetworkError) || error.id !== 'stale-lock') throw error;
    return refuse(
      error.id,
      check
        ? error.message.replace(/, and is not written.*/, `; ${WITHOUT_CHECK}`)
        : error.message.replace('synthesize on', 'run this on'),
    );
  }
}
