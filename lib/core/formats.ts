// The forms that a text can be required to have. A prop names one in its doc comment, as in `@format ipv4-range`.
import type { FindingId } from './catalogue';
import { Cidr } from './cidr';
import { type Path, refuseAt } from './findings';
import { checkLiteral, quote } from './input';

export interface TextFormat {
  readonly pattern: RegExp;
  /** The pattern in words. It completes the sentence "… must be". */
  readonly rule: string;
  readonly example: string;
  /** The id of a finding about it, if not `invalid-value`. */
  readonly id?: FindingId;
}

const format = (pattern: RegExp, rule: string, example: string, id?: FindingId): TextFormat => ({
  pattern,
  rule,
  example,
  id,
});
const DNS_LABEL = /^[a-z]([a-z0-9-]{0,61}[a-z0-9])?$/;
const DNS_LABEL_RULE = 'up to 63 lower-case letters, digits and hyphens that start with a letter';
const LABEL_RULE = 'up to 63 lower-case letters, digits, hyphens and underscores';
const ID_RULE = 'letters, digits and hyphens, with a letter first';

export function awsId(prefix: string): TextFormat {
  return format(new RegExp(`^${prefix}-[\\w-]+$`), `an ID that starts with "${prefix}-"`, `${prefix}-0a1b2c3d`);
}

// prettier-ignore
export const FORMATS = {
  'cluster-name': format(/^[A-Za-z0-9][\w.-]{0,252}$/, 'up to 253 letters, digits, dots, hyphens and underscores', 'staging.example.com'),
  'tier-name': format(DNS_LABEL, DNS_LABEL_RULE, 'private'),
  'subnet-name': format(/^[A-Za-z0-9][\w.-]{0,127}$/, 'letters, digits, dots and hyphens', 'nodes-a'),
  'file-path': format(/./, 'a path', 'network.lock.json'),
  'url-path': format(/^\/[\w\-./?=&~]{0,1023}$/, 'a URL path', '/readyz'),
  'construct-path': format(/^[A-Za-z][\w.-]*(\/[\w.-]+)*$/, ID_RULE, 'api'),
  'peer-name': format(/^[A-Za-z][\w-]*$/, ID_RULE, 'production'),
  reason: format(/\S/, 'a reason why the finding does not apply', 'No node runs Docker', 'invalid-waiver'),

  'ipv4-address': format(/^((25[0-5]|2[0-4]\d|1?\d?\d)\.){3}(25[0-5]|2[0-4]\d|1?\d?\d)$/, 'an IPv4 address', '203.0.113.7'),

  zone: format(/^[a-z][a-z0-9-]{0,62}$/, 'a zone name or ID', 'us-east-2a'),
  'aws-region': format(/^[a-z]{2,}(-[a-z]+)+-\d+$/, 'an AWS region', 'us-east-2'),
  'aws-account': format(/^\d{12}$/, "an account's 12 digits", '111122223333'),
  'aws-service': format(/^[a-z0-9][a-z0-9.-]*$/, 'the short name of a service', 'ecr.api'),
  'aws-tag': format(/^.{0,256}$/s, 'text of up to 256 characters', 'platform', 'invalid-tag'),
  arn: format(/^arn:[\w+=,.@:/*#-]+$/, 'an ARN', 'arn:aws:acm:us-east-2:111122223333:certificate/0a1b'),
  'key-arn': format(/^arn:aws[\w-]*:kms:[\w-]+:\d{12}:key\/[\w-]+$/, 'the ARN of a KMS key', 'arn:aws:kms:us-east-2:111122223333:key/0a1b'),
  'iam-principal': format(/^(\*|arn:aws[\w-]*:iam::\d{12}:[\w+=,.@/-]+)$/, 'an IAM ARN', 'arn:aws:iam::111122223333:root'),
  'hosted-zone-id': format(/^Z[A-Z0-9]+$/, "a hosted zone's ID", 'Z0A1B2C3D'),
  'dns-name': format(/^[\w.*-]+$/, 'a DNS name', 'api'),
  'auto-scaling-group': format(/^[!-9;-~][ -9;-~]{0,254}$/, "a group's name, and not its ARN", 'nodes'),
  'provider-alias': format(/^(aws\.)?[A-Za-z_][\w-]*$/, "a provider's alias", 'west'),
  'vpc-id': awsId('vpc'),
  'subnet-id': awsId('subnet'),
  'instance-id': awsId('i'),
  'internet-gateway-id': awsId('igw'),
  'ipam-pool-id': awsId('ipam-pool'),
  'peering-id': awsId('pcx'),
  'security-group-id': awsId('sg'),

  'gce-name': format(DNS_LABEL, DNS_LABEL_RULE, 'my-name'),
  'gce-region': format(/^[a-z]+(-[a-z]+)+\d+$/, 'a GCE region', 'us-east4'),
  'gce-project': format(/^([a-z0-9.-]+:)?[a-z0-9][a-z0-9-]*$/, 'a project ID', 'demo-project'),
  'gce-label': format(/^[\p{Ll}\p{Lo}\p{N}_-]{0,63}$/u, LABEL_RULE, 'platform'),
  'gce-label-key': format(/^[\p{Ll}\p{Lo}][\p{Ll}\p{Lo}\p{N}_-]{0,62}$/u, `${LABEL_RULE} that start with a letter`, 'team'),
  'cel-expression': format(/^(?!.*[$%]\{).+$/s, 'a CEL expression with no ${ or %{, which Terraform would evaluate', 'connection.dest_port == 443'),
} as const;

export type FormatName = keyof typeof FORMATS | 'ipv4-range';

export function checkText(path: Path, value: unknown, wanted: FormatName | TextFormat): string {
  if (wanted === 'ipv4-range') return String(Cidr.parse(value, path));
  const { pattern, rule, example, id = 'invalid-value' } = typeof wanted === 'string' ? FORMATS[wanted] : wanted;
  checkLiteral(path, value, `pass a literal such as ${quote(example)}`);
  if (value === undefined) refuseAt(path, 'missing-value', 'is missing', `give one such as ${quote(example)}`);
  if (typeof value === 'string' && pattern.test(value)) return value;
  return refuseAt(path, id, `${quote(value)} must be ${rule}, such as ${quote(example)}`);
}
