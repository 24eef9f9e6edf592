// From a file to the text of a Terraform module. Like a synth, this reads the lock, and reads and writes the look-up cache.
import { dirname } from 'node:path';
import { type Finding, placing, withoutWaived } from '../core/findings';
import { moduleTerms } from '../model/aws/terms';
import { STDIN } from '../synth/files';
import { headerFor, originOf } from './header';
import { loadCloud, type Overrides, readInput } from './input';
import { checkHandedOver, checkLocked, checkSameOrigin } from './ownership';
import { importFindings, rootBlocks } from './root-blocks';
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
  /** How to bring a frozen lock up to date. */
  readonly staleLockFix: string;
}

export function buildModule(paths: readonly string[], target: Target, overrides: Overrides): Module {
  return placing(withExpressions, () => build(paths, target, overrides));
}

/** A fault may quote a token, which the user knows as `${var.NAME}`. */
function withExpressions({ fault, fix, message, ...finding }: Finding): Finding {
  return { ...finding, fault: resolve(fault), fix: fix && resolve(fix), message: resolve(message) };
}

function build(paths: readonly string[], target: Target, overrides: Overrides): Module {
  const { name, current, takesOver, staleLockFix } = target;
  const { form, props, document, stack, variables, warnings } = readInput(paths, overrides);
  const { cloud, waivers } = props;
  const lockFile = props.lockFile || undefined;
  const [folder, input] = [dirname(target.file), paths[0] === STDIN ? undefined : paths[0]];
  checkSameOrigin(target.file, originOf(current ?? '', folder), { lockFile, stack, input });
  if (lockFile && takesOver) checkLocked(lockFile, stack);
  const header = headerFor(lockFile ? { lockFile, stack } : { input }, folder);
  const writer = new ModuleWriter(cloud, stack, header, current, staleLockFix, moduleTerms(name));
  for (const [variable, field] of variables)
    writer.addVariable(variable, { type: 'string', description: `The value of ${field}.` });

  const sections = new Sections(writer, document);
  loadCloud(cloud).addNetwork(sections, form, props as never);
  const text = writer.app.synth();
  if (writer.adopted && !takesOver && !waivers?.['moved-in-root']) checkHandedOver(lockFile!, stack);
  const resources = blocksIn(writer.app).filter(({ block }) => !block.isData);
  return {
    text,
    warnings: [
      ...sections.findings().map(withExpressions),
      ...withoutWaived([...warnings, ...(writer.adopted ? [] : importFindings(name, resources))], waivers),
    ],
    resources: resources.map(({ address }) => address),
    rootBlocks: rootBlocks(name, resources, writer.adopted),
    saveLock: writer.writeLocks,
  };
}
