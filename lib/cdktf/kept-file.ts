// The HCL that `adopt` wrote for the rest of an old module. Terraform reads it from the stack's folder, beside cdk.tf.json.
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { App, TerraformStack } from 'cdktf';
import { type Finding, worded } from '../core/findings';
import { readText, writeAtomically } from '../synth/files';

/** Returns an error if the file is gone. */
export function copyKeptFile(stack: TerraformStack, file: string): Finding[] {
  const text = readText(file);
  if (text === undefined) {
    const fault = `${file} is missing, so Terraform would destroy what the old module made beside the network`;
    const fix = 'restore it. Once your code makes those resources, leave the file empty';
    return [worded({ id: 'unreadable-file', severity: 'error', fault, fix })];
  }
  writeAtomically(join(folderOf(stack), basename(file)), text);
  return [];
}

/** With only those blocks in its folder, Terraform would destroy the network. */
export function removeKeptFiles(stack: TerraformStack): void {
  const folder = folderOf(stack);
  for (const name of existsSync(folder) ? readdirSync(folder) : [])
    if (name.endsWith('-kept.tf')) rmSync(join(folder, name));
}

function folderOf(stack: TerraformStack): string {
  const { outdir, manifest } = stack.node.root as App;
  return join(outdir, manifest.forStack(stack).workingDirectory);
}
