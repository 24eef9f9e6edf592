// The comment at the top of a module. It says what the module was written from, so that another input cannot overwrite it.
import { join, relative, sep } from 'node:path';

/** Says that the file may be overwritten. */
export const HEADER =
  'Written by `cluster-network terraform`. Edit its input and run it again, since it overwrites this file.';

/** A module has a lock and a stack in it, or else only its input. */
export interface Origin {
  readonly lockFile?: string;
  readonly stack?: string;
  readonly input?: string;
}

/** Its sentences. Their paths start at `folder`, which is the module's. */
export function headerFor({ lockFile, stack, input }: Origin, folder: string): string[] {
  const pathTo = (file: string): string => relative(folder, file).replaceAll(sep, '/');
  return [
    HEADER,
    input && `Its input is <${pathTo(input)}>.`,
    lockFile && `Its lock is <${pathTo(lockFile)}>.`,
    stack && `The lock knows it as stack ${stack}.`,
  ].flatMap((sentence) => sentence || []);
}

/** A name with a line break in it must not end the comment. */
export function asComment(sentences: readonly string[]): string {
  return sentences.map((sentence) => `# ${JSON.stringify(sentence).slice(1, -1)}`).join('\n');
}

/** It reads only the header, so a module with a merge conflict can still be written again. */
export function originOf(module: string, folder: string): Origin {
  const [lockFile, input] = [/Its lock is <(.*?)>\./, /Its input is <(.*?)>\./].map((form) => form.exec(module)?.[1]);
  return {
    lockFile: lockFile && join(folder, lockFile),
    input: input && join(folder, input),
    stack: /The lock knows it as stack (.*)\.(",)?$/m.exec(module)?.[1],
  };
}

export function withoutHeader(file: string): string {
  return file.replace(/^ *"\/\/": .*\n/m, '').replace(/^(#.*\n)+/, '');
}
