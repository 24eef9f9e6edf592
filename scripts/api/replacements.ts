// Which properties replace a resource, from AWS's schemas. That package is too large to load at run time.
import { loadAwsServiceSpecSync } from '@aws-cdk/aws-service-spec';
import { KINDS } from '../../lib/judge/kinds';
import { CONSUMER_TYPES } from '../../lib/resources/consumers';

export function replacementTable(): string {
  const database = loadAwsServiceSpecSync();
  const named = [...KINDS.flatMap((kind) => (kind.reads === undefined ? [] : kind.types)), ...CONSUMER_TYPES];
  const rows = [...new Set<string>(named)]
    .filter((type) => type.startsWith('AWS::'))
    .sort()
    .map((type) => {
      const [{ properties }] = database.lookup('resource', 'cloudFormationType', 'equals', type);
      const [yes, maybe] = ['yes', 'maybe'].map((answer) =>
        Object.keys(properties)
          .filter((name) => properties[name].causesReplacement === answer)
          .sort(),
      );
      return `  "${type}": ${JSON.stringify({ yes, maybe: maybe.length > 0 ? maybe : undefined })}`;
    });
  return `{\n${rows.join(',\n')}\n}\n`;
}
