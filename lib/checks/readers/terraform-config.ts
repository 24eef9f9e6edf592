// Terraform configuration in JSON, as in cdk.tf.json.
import { fieldsOf, isRecord } from '../../plan/source';
import { nthZone } from '../zones';
import { OPAQUE, type Resource, UNKNOWN, Unknown, Value } from './resources';

const DEPTH_LIMIT = 64;
const REFERENCE = /^\$\{([\w-]+\.[\w-]+)(?:\[0\])?(?:\.(\w+))?\}$/;
const NTH_ZONE = /^\$\{(?:element\()?data\.aws_availability_zones\.([\w-]+)\.names(?:\[(\d)\]|, ?([01])\))\}$/;
/** The attributes by which one resource names another. */
export const LINK = /^(id|arn|self_link|name)$/;

export function isConfig(document: unknown): document is Record<string, unknown> {
  return ['resource', 'terraform', 'provider', 'module'].some((key) => typeof fieldsOf(document)[key] === 'object');
}

export function readConfig(file: string, config: Record<string, unknown>): Resource[] {
  const bodies = new Map<string, Record<string, unknown>>(
    blocks(config.resource).flatMap(([type, named]) =>
      blocks(named).map(([name, body]) => [`${type}.${name}`, fieldsOf([body].flat()[0])] as const),
    ),
  );
  const locals = new Map(blocks(config.locals));
  const zoneLists = blocks(blocks(config.data).find(([type]) => type === 'aws_availability_zones')?.[1]).length;
  const followed = new Map<string, unknown>();

  const follow = (text: string, depth: number): unknown => {
    const zone = zoneLists === 1 ? NTH_ZONE.exec(text) : null;
    if (zone) return nthZone(Number(zone[2] ?? zone[3]));
    const [, address, attribute] = REFERENCE.exec(text) ?? [];
    const local = address?.startsWith('local.') && !attribute ? locals.get(address.slice('local.'.length)) : undefined;
    if (bodies.has(address) && LINK.test(attribute)) return new Unknown(address, `${file} ${address}`);
    const stated = local ?? bodies.get(address)?.[attribute];
    return stated === undefined ? new Unknown(text) : evaluate(stated, depth + 1);
  };

  const evaluate = (value: unknown, depth = 0): unknown => {
    if (depth > DEPTH_LIMIT) return UNKNOWN;
    if (typeof value === 'string' && /[$%]\{/.test(value)) {
      // Set first, since references can go in circles.
      if (!followed.has(value)) followed.set(value, UNKNOWN).set(value, follow(value, depth));
      return followed.get(value);
    }
    if (Array.isArray(value)) return value.map((entry) => evaluate(entry, depth + 1));
    if (!isRecord(value)) return value;
    const { dynamic, ...fields } = value;
    return Object.fromEntries([
      ...Object.entries(fields).map(([key, field]) => [key, evaluate(field, depth + 1)]),
      ...blocks(dynamic).map(([key]) => [key, UNKNOWN]),
    ]);
  };

  const defaultsOf = providerDefaults(config);
  const resource = (type: string, address: string, body: Record<string, unknown>, props: unknown): Resource => {
    const { path } = fieldsOf(fieldsOf(body['//']).metadata);
    const at = { file, resource: address, ...(typeof path === 'string' && { construct: path }) };
    return { type, at, address: `${file} ${address}`, stack: file, props: new Value(props) };
  };
  return [
    ...[...bodies]
      .filter(([address, { count }]) => /^(aws|google_compute)_/.test(address) && count !== 0)
      .map(([address, body]) => {
        const [type] = address.split('.');
        const single = (body.count ?? 1) === 1 && body.for_each === undefined;
        return resource(
          type,
          address,
          body,
          single ? evaluate({ ...defaultsOf(type, body.provider), ...body }) : UNKNOWN,
        );
      }),
    ...blocks(config.module).map(([name, body]) => resource(OPAQUE, `module.${name}`, fieldsOf(body), UNKNOWN)),
  ];
}

/** The entries of a block, which JSON may write as an object or as a list of them. */
function blocks(value: unknown): [string, unknown][] {
  return [value].flat().flatMap((block) => Object.entries(fieldsOf(block)).filter(([key]) => key !== '//'));
}

/** What a Google resource takes from its provider. */
function providerDefaults(config: Record<string, unknown>): (type: string, provider: unknown) => object {
  const providers = new Map(
    blocks(config.provider).flatMap(([name, bodies]) =>
      [bodies].flat().map((body) => {
        const { alias, project, region } = fieldsOf(body);
        return [alias ? `${name}.${alias}` : name, { project, region }] as const;
      }),
    ),
  );
  const required = new Map(blocks(new Map(blocks(config.terraform)).get('required_providers')));
  const { version } = fieldsOf(required.get('google'));
  return (type, provider) =>
    type.startsWith('google_') ? { ...providers.get(String(provider ?? 'google')), provider_version: version } : {};
}
