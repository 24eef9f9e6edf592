// From a file to the text of a Terraform module. Like a synth, this reads the lock, and reads and writes the look-up cache.
import { join } from 'node:path';
import { type Finding, placing, withoutWaived } from '../core/findings';
import { moduleTerms } from '../model/aws/terms';
import { STDIN } from '../synth/files';
import { readLock } from '../synth/lock-file';
import type { Format } from './file';
import { checkOverwritable, FILE_NAMES, type Files, mainFileOf, staleFiles } from './files';
import { hclSections } from './hcl';
import { asComment, headerFor, originOf } from './header';
import { loadCloud, type Overrides, readInput } from './input';
import { checkHandedOver, checkLocked, checkSameOrigin, refuseLostEntry } from './ownership';
import { importFindings, rootBlocks } from './root-blocks';
import { Sections } from './sections';
import { resolve } from './tokens';
import type { BlockNode } from './tree';
import { type ModuleJson, ModuleWriter } from './writer';

export interface Module {
  /** The main one first. */
  readonly files: Files;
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
  readonly folder: string;
  /** The module that is there now. */
  readonly current: Files;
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
  const { name, folder, current, takesOver, staleLockFix } = target;
  const { form, props, document, stack, variables, warnings } = readInput(paths, overrides);
  const { cloud, format = 'json', waivers } = props;
  const [lockFile, input] = [props.lockFile || undefined, paths[0] === STDIN ? undefined : paths[0]];
  const main = mainFileOf(current) ?? '';
  const earlier = originOf(current[main] ?? '', folder);
  checkOverwritable(folder, format, current);
  checkSameOrigin(join(folder, main), earlier, { lockFile, stack, input });
  if (lockFile && takesOver) checkLocked(lockFile, stack);

  const entries = lockFile ? readLock(lockFile).entries.filter((entry) => entry.stack === stack) : [];
  const traces = { files: current, entries };
  const writer = new ModuleWriter({ cloud, stack, format, traces, staleLockFix, terms: moduleTerms(name) });
  for (const [variable, field] of variables)
    writer.addVariable(variable, { type: 'string', description: `The value of ${field}.` });

  const sections = new Sections(writer, document);
  loadCloud(cloud).addNetwork(sections, form, props as never);
  const header = headerFor(lockFile ? { lockFile, stack } : { input }, folder);
  const files = print(format, header, writer.app.synth(), writer.blocks);
  // An edit is judged against the last module if the lock has lost its entry, but only JSON can be read back.
  if (main === 'main.tf' && earlier.stack && entries.length === 0 && staleFiles(current, files).length > 0)
    refuseLostEntry(join(folder, main), lockFile!, stack);
  if (writer.adopted && !takesOver && !waivers?.['moved-in-root']) checkHandedOver(lockFile!, stack);
  const resources = [...writer.chains.keys()];
  return {
    files,
    warnings: [
      ...sections.findings().map(withExpressions),
      ...withoutWaived([...warnings, ...(writer.adopted ? [] : importFindings(name, resources))], waivers),
    ],
    resources: resources.map(({ address }) => address),
    rootBlocks: rootBlocks(name, writer.chains, writer.adopted),
    saveLock: writer.writeLocks,
  };
}

function print(format: Format, header: readonly string[], module: ModuleJson, blocks: readonly BlockNode[]): Files {
  const texts =
    format === 'json'
      ? [JSON.stringify({ '//': header.join(' '), ...module }, undefined, 2)]
      : hclSections(module, blocks).map((section, index) =>
          [asComment(index === 0 ? header : header.slice(0, 1)), ...section].join('\n\n'),
        );
  return Object.fromEntries(FILE_NAMES[format].map((name, index) => [name, `${texts[index]}\n`]));
}
