import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs, type ParseArgsConfig } from 'node:util';
import { red, yellow } from 'kleur/colors';
import { type Finding, type Waivers, tagged } from '../core/findings';
import { quote } from '../core/input';

export interface Terminal {
  out(text: string): void;
  err(text: string): void;
}

export interface Command {
  readonly help: string;
  /** Returns the exit status. */
  run(args: string[], terminal: Terminal): number;
}

class UsageError extends Error {
  /** Each command is a bundle with its own copy of this class, so it is known by its name. */
  public override readonly name = 'UsageError';
}

export function usageError(message: string): never {
  throw new UsageError(message);
}

type Options = NonNullable<ParseArgsConfig['options']>;

/** The three kinds of option: with a value, with one each time that it is repeated, and with none. */
export const TEXT = { type: 'string' } as const;
export const LIST = { type: 'string', multiple: true } as const;
export const FLAG = { type: 'boolean' } as const;

export function parse<T extends Options>(
  args: string[],
  options: T,
): ReturnType<typeof parseArgs<{ options: T; allowPositionals: true }>> {
  try {
    return parseArgs({ args, options, allowPositionals: true });
  } catch (error) {
    return usageError((error as Error).message.replace(/\. To specify a positional.*/s, ''));
  }
}

export function parseWaivers(flags: readonly string[] = []): Waivers {
  return Object.fromEntries(
    flags.map(
      (flag) =>
        /^([\w-]+)=(.*\S.*)$/s.exec(flag)?.slice(1) ??
        usageError(`--waive ${quote(flag)} needs an id and a reason, as in --waive "nlb-hairpin=no target calls it"`),
    ),
  );
}

/** The values of a flag that takes KEY=VALUE, by key. */
export function parsePairs(name: string, flags: readonly string[] = []): Record<string, string> {
  return Object.fromEntries(
    flags.map(
      (flag) => /^([^=]+)=(.*)$/s.exec(flag)?.slice(1) ?? usageError(`${name} ${quote(flag)} must be KEY=VALUE`),
    ),
  );
}

/** In colour, if the output is a terminal. */
export function findingLine(finding: Finding): string {
  return plainLine(finding, (finding.severity === 'error' ? red : yellow)(finding.severity));
}

export function plainLine({ id, severity, message }: Finding, label: string = severity): string {
  return `${label}: ${tagged(printable(message), id)}`;
}

/** Replaces control characters, since a message can quote a file, and a file must not control the terminal. */
export function printable(text: string): string {
  return text.replace(/(?!\n)\p{Cc}/gu, '?');
}

export function count(number: number, noun: string): string {
  return `${number} ${noun}${number === 1 ? '' : 's'}`;
}

export function toJson(value: object): string {
  return JSON.stringify(value, undefined, 2);
}

export function version(): string {
  return JSON.parse(readFileSync(join(__dirname, '../../package.json'), 'utf8')).version;
}
