import { join } from 'node:path';
import { refuse } from '../core/findings';
import { quote } from '../core/input';
import { buildModule } from '../module';
import { readModule, saveModule, staleFiles } from '../module/files';
import { type Command, count, findingLine, FLAG, LIST, parse, printable, TEXT, toJson, usageError } from './command';

const help = `Write a Terraform module for a network. It needs no CDK of any kind.

Usage: cluster-network terraform -f FILE --out DIR [OPTIONS]

  -f, --file FILE    A network.yaml or a kOps manifest, or - for standard input. Repeat it for a manifest in several files
  --out DIR          The module's folder. It gets main.tf, variables.tf and outputs.tf with format: hcl, or else main.tf.json
  --lock FILE        The lock file (default: the file's lockFile, or network.lock.json beside it)
  --check            Write nothing and look nothing up, and fail if the module or the lock is out of date
  --strict           Also fail on a warning, and then write nothing
  --module NAME      What the root module calls this one, for the blocks that it needs (default: network)
  --moved            Print the blocks that hand resources to the module: those that are adopted, or a cdktf stack's
  --json             Print { file, resources, findings }

Examples:
  cluster-network terraform -f network.yaml --out modules/network
  cluster-network terraform -f network.yaml --out modules/network --check
  cluster-network terraform -f cluster.yaml --out modules/network`;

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

    const [folder, current] = [flags.out, readModule(flags.out)];
    const frozen = flags.check && ({ frozenLock: true, lookups: 'forbid' } as const);
    const staleLockFix = flags.check ? WITHOUT_CHECK : 'run this on your machine and commit the file';
    const target = { name: flags.module, folder, current, takesOver: flags.moved, staleLockFix };
    const module = buildModule(flags.file, target, { lockFile: flags.lock, ...frozen });

    const file = join(folder, Object.keys(module.files)[0]);
    const [stale] = staleFiles(current, module.files);
    if (flags.check && stale)
      refuse(
        'stale-module',
        `${join(folder, stale)} is ${stale in current ? 'out of date' : 'missing'}`,
        WITHOUT_CHECK,
      );

    const { resources } = module;
    const findings = module.warnings.filter(({ id }) => !(flags.moved && id.endsWith('-in-root')));
    const fails = flags.strict && findings.length > 0;
    const notes = flags.check || fails ? [] : saveModule(folder, current, module.files, module.saveLock);
    if (flags.json) terminal.out(toJson({ file, resources, findings }));
    else {
      for (const finding of findings) terminal.err(findingLine(finding));
      const summary = `${file} ${stale ? 'is written' : 'is up to date'}, with ${count(resources.length, 'resource')}`;
      if (fails) terminal.err('error: --strict fails on these warnings, so nothing is written');
      else terminal.out(flags.moved ? module.rootBlocks : printable([summary, ...notes].join('\n')));
    }
    return fails ? 1 : 0;
  },
};
