import { join } from 'node:path';
import { type Finding, refuse, warning } from '../core/findings';
import { quote } from '../core/input';
import { buildModule, type Module } from '../module';
import { HEADER } from '../module/writer';
import { readText, writeAtomically } from '../synth/files';
import { type Command, count, findingLine, parse, printable, toJson, usageError } from './command';

const help = `Write a Terraform module for a network. It needs no CDK of any kind.

Usage: cluster-network terraform -f FILE --out DIR [OPTIONS]

  -f, --file FILE    A network.yaml or a kOps manifest, or - for standard input. Repeat it for a manifest in several files
  --out DIR          The module's folder. Only DIR/main.tf.json is written
  --lock FILE        The lock file, for a kOps manifest. A network.yaml has lockFile
  --check            Write nothing and look nothing up, and fail if the module or the lock is out of date
  --module NAME      What the root module calls this one, for the blocks that it needs (default: network)
  --moved            Print the moved blocks that carry resources from a cdktf stack into the module
  --json             Print { file, resources, findings }

Examples:
  cluster-network terraform -f network.yaml --out modules/network
  cluster-network terraform -f network.yaml --out modules/network --check
  cluster-network terraform -f cluster.yaml --lock network.lock.json --out modules/network`;

export const command: Command = {
  help,
  run(args, terminal) {
    const { values: flags, positionals } = parse(args, {
      file: { type: 'string', short: 'f', multiple: true },
      out: { type: 'string' },
      lock: { type: 'string' },
      check: { type: 'boolean' },
      module: { type: 'string', default: 'network' },
      moved: { type: 'boolean' },
      json: { type: 'boolean' },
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
    const module = buildModule(flags.file, { lockFile: flags.lock, ...frozen });

    const isCurrent = current?.replaceAll('\r\n', '\n').trim() === module.text.trim();
    if (flags.check && !isCurrent)
      refuse(
        'stale-module',
        `${file} is ${current === undefined ? 'missing' : 'out of date'}; run this without --check, and commit the result`,
      );
    if (!isCurrent) writeAtomically(file, module.text);

    const findings = [...module.warnings, ...importsInRoot(module, flags.module)];
    const resources = module.resources.map(({ address }) => address);
    if (flags.json) terminal.out(toJson({ file, resources, findings }));
    else {
      for (const finding of findings) terminal.err(findingLine(finding, terminal));
      const summary = `${printable(file)} ${isCurrent ? 'is up to date' : 'is written'}, with ${count(resources.length, 'resource')}`;
      terminal.out(flags.moved ? movedInRoot(module, flags.module) : summary);
    }
    return 0;
  },
};

/** Terraform takes `import` blocks only in the root module. */
function importsInRoot({ resources }: Module, name: string): Finding[] {
  const blocks = resources
    .filter(({ block }) => block.importId)
    .map(({ address, block }) => `import {\n  to = module.${name}.${address}\n  id = "${block.importId}"\n}`);
  return blocks.length > 0
    ? [
        warning(
          'import-in-root',
          `some resources exist already, so add this to the root module:\n${blocks.join('\n')}\n`,
        ),
      ]
    : [];
}

function movedInRoot({ resources }: Module, name: string): string {
  return resources
    .filter(({ overrides }) => !overrides.for_each)
    .map(({ address }) => `moved {\n  from = ${address}\n  to   = module.${name}.${address}\n}`)
    .join('\n\n');
}
