import { writeFileSync } from 'node:fs';
import { $ as colours } from 'kleur/colors';
import { run } from '../../lib/cli/run';
import { scratch } from './scratch';

colours.enabled = false;

/** Runs the command in this process. A string is split at spaces. */
export function cli(...words) {
  const [out, err]: string[][] = [[], []];
  const args = words.flatMap((word) => (Array.isArray(word) ? word : word.split(' ')));
  const status = run(args, { out: (text) => out.push(text), err: (text) => err.push(text) });
  return {
    status,
    out: out.join('\n'),
    err: err.join('\n'),
    json: args.includes('--json') && out.length > 0 ? JSON.parse(out[0]) : undefined,
  };
}

export function saved(content, name = 'input.yaml') {
  const file = scratch(name);
  writeFileSync(file, typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content));
  return file;
}
