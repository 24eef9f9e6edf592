// From a file to the text of a Terraform module. Like a synth, this reads and writes the lock and the look-up cache.
import { type Finding, NetworkError, withoutWaived } from '../core/findings';
import { snakeCase } from '../terraform/framework';
import { withPlace } from './blame';
import { type Overrides, readInput } from './input';
import { checkLocked, checkSameStack, headerFor } from './ownership';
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
}

export interface Target {
  /** What the root module calls this one. */
  readonly name: string;
  /** The text of the module that is there now. */
  readonly current?: string;
  /** Whether the root module is to hand it resources that are deployed. */
  readonly takesOver?: boolean;
}

export function buildModule(paths: readonly string[], target: Target, overrides: Overrides): Module {
  try {
    return build(paths, target, overrides);
  } catch (error) {
    throw error instanceof NetworkError ? new NetworkError(error.id, resolve(error.message)) : error;
  }
}

function build(paths: readonly string[], { name, current, takesOver }: Target, overrides: Overrides): Module {
  const { file, document, stack, variables, warnings } = readInput(paths, overrides);
  const { lockFile, waivers } = file.props;
  checkSameStack(lockFile, stack, current);
  if (lockFile && takesOver) checkLocked(lockFile, stack);
  const writer = new ModuleWriter(file.props.cloud, stack, headerFor(lockFile && stack));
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
  };
}

/** What the constructs have as members, a module has as outputs. */
function withOutputs(module: string, message: string): string {
  return message.replace(/\bnetwork\.(\w*[sS]ubnetIds)/g, (_, member) => `module.${module}.${snakeCase(member)}`);
}

/** A manifest has no place for the props that a message may advise. */
function forManifest(message: string): string {
  if (!/\bset \w+:/.test(message)) return message;
  return message.includes('set lockFile:')
    ? message.replace(/set lockFile: "(.*?)"/, 'give --lock $1')
    : `${message}. Props go in a network.yaml that names the manifest in manifestFile`;
}
