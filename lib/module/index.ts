// From a file to the text of a Terraform module. Like a synth, this reads the lock, and reads and writes the look-up cache.
import { dirname } from 'node:path';
import { type Finding, findingsOf, NetworkError, refuseAll, withoutWaived } from '../core/findings';
import { STDIN } from '../synth/files';
import { snakeCase } from '../terraform/framework';
import { withPlace } from './blame';
import { headerFor, originOf } from './header';
import { type Overrides, readInput } from './input';
import { checkLocked, checkSameOrigin, uncheckedChanges } from './ownership';
import { rootBlocks, rootFindings } from './root-blocks';
import { Sections } from './sections';
import { resolve } from './tokens';
import { blocksIn } from './tree';
import { ModuleWriter } from './writer';

export interface Module {
  /** Of main.tf.json. */
  readonly text: string;
  readonly warnings: readonly Finding[];
  /** The address of each, in the module. */
  readonly resources: readonly string[];
  /** What the root module needs in order to hand its resources to this one, as HCL. */
  readonly rootBlocks: string;
  /** Writes the lock, and returns a line for each network that is new in it. */
  saveLock(): string[];
}

export interface Target {
  /** What the root module calls this one. */
  readonly name: string;
  /** The path of its main.tf.json. */
  readonly file: string;
  /** The text that is there now. */
  readonly current?: string;
  /** Whether the root module is to hand it resources that are deployed. */
  readonly takesOver?: boolean;
}

export function buildModule(paths: readonly string[], target: Target, overrides: Overrides): Module {
  try {
    return build(paths, target, overrides);
  } catch (error) {
    if (!(error instanceof NetworkError)) throw error;
    const reword = (message: string): string => withOutputs(target.name, resolve(message));
    return refuseAll(
      reword(error.message),
      findingsOf(error).map((finding) => ({ ...finding, message: reword(finding.message) })),
    );
  }
}

function build(paths: readonly string[], target: Target, overrides: Overrides): Module {
  const { name, current, takesOver } = target;
  const { file, document, stack, variables, warnings } = readInput(paths, overrides);
  const { waivers } = file.props;
  const lockFile = file.props.lockFile || undefined;
  const [folder, input] = [dirname(target.file), paths[0] === STDIN ? undefined : paths[0]];
  checkSameOrigin(target.file, originOf(current ?? '', folder), { lockFile, stack, input });
  if (lockFile && takesOver) checkLocked(lockFile, stack);
  const header = headerFor(lockFile ? { lockFile, stack } : { input }, folder);
  const writer = new ModuleWriter(file.props.cloud, stack, header, (text) =>
    current === undefined ? [] : uncheckedChanges(target.file, current, text),
  );
  for (const [variable, field] of variables)
    writer.addVariable(variable, { type: 'string', description: `The value of ${field}.` });

  const sections = new Sections(writer, document);
  // Most of the command's time goes to loading code, so it loads only one cloud's.
  const { addNetwork } = file.props.cloud === 'aws' ? require('./aws') : require('./gce');
  addNetwork(sections, file);
  const text = writer.app.synth();
  const resources = blocksIn(writer.app).filter(({ block }) => !block.isData);
  const placed = writer.findings.map(({ scope, finding }) => ({
    ...finding,
    message: withOutputs(
      name,
      resolve(document ? withPlace(sections.fieldOf(scope), finding.message) : forManifest(finding.message)),
    ),
  }));
  return {
    text,
    warnings: [...placed, ...withoutWaived([...warnings, ...rootFindings(name, resources, writer.adopted)], waivers)],
    resources: resources.map(({ address }) => address),
    rootBlocks: rootBlocks(name, resources, writer.adopted),
    saveLock: writer.writeLocks,
  };
}

/** What the constructs have as members, a module has as outputs. */
function withOutputs(module: string, message: string): string {
  return message.replace(/\bnetwork\.(\w*[sS]ubnetIds)/g, (_, member) => `module.${module}.${snakeCase(member)}`);
}

/** A manifest has no place for the props that a message may advise. */
function forManifest(message: string): string {
  return /\bset \w+:/.test(message)
    ? `${message}. Props go in a network.yaml that names the manifest in manifestFile`
    : message;
}
