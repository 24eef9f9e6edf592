import type { Form } from '../input';

export function awsId(prefix: string): Form {
  return {
    pattern: new RegExp(`^${prefix}-[\\w-]+$`),
    rule: `an ID that starts with "${prefix}-"`,
    example: `${prefix}-0a1b2c3d`,
  };
}
