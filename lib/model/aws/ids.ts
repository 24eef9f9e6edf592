import type { TextFormat } from '../../core/input';

export function awsId(prefix: string): TextFormat {
  return {
    pattern: new RegExp(`^${prefix}-[\\w-]+$`),
    rule: `an ID that starts with "${prefix}-"`,
    example: `${prefix}-0a1b2c3d`,
  };
}
