// CloudFormation's functions that need nothing but their arguments. Each returns undefined if it cannot be worked out.
import { addressesIn, Cidr } from '../../core/cidr';
import { Call, Unknown } from '../../resources/value';
import { letteredZone, nthZone } from '../../resources/zones';

const REGION = new Unknown('Ref "AWS::Region"');
const MOST_ZONES = 8;
const TEXT_LIMIT = 4096;

/** `Fn::GetAZs`, or a parameter that lists zones. Its entries are unknown, but two positions in it are two different zones. */
export class Zones extends Call {
  constructor(public readonly list?: string) {
    super('GetAZs', () => list);
  }
}

/** Text that is joined from references. A list of subnets passes from one stack to another in this form. */
class Joined extends Call {
  constructor(
    public readonly separator: string,
    public readonly parts: readonly unknown[],
  ) {
    super('Join', () => [separator, parts]);
  }
}

export function isText(value: unknown): value is string | number {
  return typeof value === 'string' || typeof value === 'number';
}

export const FUNCTIONS: Readonly<Record<string, (operands: readonly unknown[]) => unknown>> = {
  GetAZs: () => new Zones(),
  Select([index, list]) {
    if (!isText(index) || !/^\d+$/.test(String(index))) return undefined;
    if (list instanceof Zones) return Number(index) < MOST_ZONES ? nthZone(Number(index), list.list) : undefined;
    return Array.isArray(list) ? list[Number(index)] : undefined;
  },
  Split: ([separator, text]) => (isText(separator) ? split(text, String(separator)) : undefined),
  Join([separator, list]) {
    if (!Array.isArray(list) || !isText(separator)) return undefined;
    // `AWS::NoValue` takes its entry out of the list.
    const parts = list.filter((part) => part !== undefined);
    if (separator === '' && parts.length === 2 && parts[0]?.key === REGION.key) return letteredZone(parts[1]);
    if (parts.every(isText)) return joined(parts, String(separator));
    const areIds = separator !== '' && parts.every((part) => part instanceof Unknown && part.target);
    return areIds ? new Joined(String(separator), parts) : undefined;
  },
  Equals: ([a, b]) => ([a, b].every((each) => typeof each !== 'object') ? String(a) === String(b) : undefined),
  Not: ([operand]) => (typeof operand === 'boolean' ? !operand : undefined),
  And: (operands) => combined(operands, false),
  Or: (operands) => combined(operands, true),
  Cidr: ([range, count, hostBits]) => slices(Cidr.tryParse(range), Number(count), 32 - Number(hostBits)),
};

export function split(text: unknown, separator: string): readonly unknown[] | undefined {
  if (text instanceof Joined) return text.separator === separator ? text.parts : undefined;
  // The ID of one resource has no separator in it.
  if (text instanceof Unknown) return text.target && separator === ',' ? [text] : undefined;
  return isText(text) ? String(text).split(separator) : undefined;
}

export function joined(parts: readonly (string | number)[], separator = ''): string | undefined {
  const length = parts.reduce((sum: number, part) => sum + String(part).length + separator.length, 0);
  return length <= TEXT_LIMIT ? parts.join(separator) : undefined;
}

/** One `decisive` operand settles the result: true for `Or`, and false for `And`. */
export function combined(operands: readonly unknown[], decisive: boolean): boolean | undefined {
  if (operands.includes(decisive)) return decisive;
  return operands.every((operand) => operand === !decisive) ? !decisive : undefined;
}

function slices(range: Cidr | undefined, count: number, prefix: number): string[] | undefined {
  const fits =
    range && Number.isInteger(prefix) && prefix <= 32 && count <= 256 && count * addressesIn(prefix) <= range.size;
  if (!fits) return undefined;
  return Array.from({ length: count }, (_, index) =>
    String(new Cidr(range.start + index * addressesIn(prefix), prefix)),
  );
}
