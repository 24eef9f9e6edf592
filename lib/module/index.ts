// From a file to the text of a Terraform module. Like a synth, this reads and writes the lock and the look-up cache.
import { type Finding, NetworkError } from '../core/findings';
import { withPlace } from './blame';
import { type Overrides, readInput } from './input';
import { Sections } from './sections';
import { resolve } from './tokens';
import { type BlockNode, blocksIn } from './tree';
import { ModuleWriter } from './writer';

export interface Module {
  /** Of main.tf.json. */
  readonly text: string;
  readonly warnings: readonly Finding[];
  readonly resources: readonly BlockNode[];
}

export function buildModule(paths: readonly string[], overrides: Overrides): Module {
  try {
    return build(paths, overrides);
  } catch (error) {
    throw error instanceof NetworkError ? new NetworkError(error.id, resolve(error.message)) : error;
  }
}

function build(paths: readonly string[], overrides: Overrides): Module {
  const { file, document, stack, variables } = readInput(paths, overrides);
  const writer = new ModuleWriter(file.props.cloud, stack);
  for (const [name, field] of variables)
    writer.addVariable(name, { type: 'string', description: `The value of ${field}.` });

  const sections = new Sections(writer, document);
  // Most of the command's time goes to loading code, so it loads only one cloud's.
  const { addNetwork } = file.props.cloud === 'aws' ? require('./aws') : require('./gce');
  addNetwork(sections, file);
  return {
    text: writer.app.synth(),
    warnings: writer.findings.map(({ scope, finding }) => ({
      ...finding,
      message: resolve(withPlace(sections.fieldOf(scope), finding.message)),
    })),
    resources: blocksIn(writer.app).filter(({ block }) => !block.isData),
  };
}
