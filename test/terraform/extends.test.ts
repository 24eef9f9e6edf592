import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import Ajv from 'ajv';
import { parse } from 'yaml';
import { scratch } from '../support/scratch';
import { writeModule } from '../support/terraform';

const BASE = `cloud: aws
zones: [us-east-2a, us-east-2b]
tags: { team: shop, stage: none }
loadBalancers:
  api: { ports: [443], allowedSources: [10.9.0.0/16] }
`;
const DEV = 'extends: base.yaml\nclusterName: dev\ncidr: 10.0.0.0/16\n';

/** Writes the module of dev.yaml. */
function write(dev, others: Record<string, string | Buffer> = { 'base.yaml': BASE }, folder = scratch()) {
  for (const [name, text] of Object.entries(others)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return { ...writeModule(dev, { file: join(folder, 'dev.yaml') }), folder };
}

test('mappings merge and lists replace, which gives the module of the whole file', () => {
  const merged = write(`${DEV}zones: [us-east-2c]\ntags: { stage: dev }\nloadBalancers: { api: { ports: [80] } }`);
  const whole = write({
    cloud: 'aws',
    clusterName: 'dev',
    cidr: '10.0.0.0/16',
    zones: ['us-east-2c'],
    tags: { team: 'shop', stage: 'dev' },
    loadBalancers: { api: { ports: [80], allowedSources: ['10.9.0.0/16'] } },
  });
  expect([merged.status, merged.text]).toEqual([0, whole.text]);
});

test('null takes a field away, and a blank is refused', () => {
  const { all } = write(`${DEV}tags: { stage: null }\nloadBalancers: { api: ~ }`);
  expect([all('vpc')[0].tags, all('lb')]).toEqual([{ Name: 'dev', team: 'shop' }, []]);
  expect(write(`${DEV}loadBalancers:\n  api:\n    allowedSources:\n`).err).toMatch(
    /dev.yaml:6: loadBalancers.api.allowedSources is blank, and base.yaml:5 gives it a value/,
  );
  expect(write(`${DEV}tags:\n  # stage: dev`).err).toContain('tags is blank');
});

test.each(['flowlogs: null', 'loadBalancers: { apii: null }', 'tags: { owner: Smith, John }'])(
  'the typo %s is refused, as in a whole file',
  (line) => {
    expect(write(DEV + line).err).toMatch(/^error: dev.yaml:4: \S*(flowlogs|apii|John) /);
  },
);

test('each fault names the file and the line that its value came from', () => {
  const { err } = write(`${DEV}loadBalancers:\n  api: { protocol: sctp }`, {
    'base.yaml': 'extends: shared/all.yaml\n\nnat: both',
    'shared/all.yaml': BASE.replace('443', '70000'),
  });
  expect(err.match(/\S+\.yaml:\d+: \S+/g)!.sort()).toEqual([
    'base.yaml:3: nat',
    'dev.yaml:5: loadBalancers.api.protocol',
    'shared/all.yaml:5: loadBalancers.api.ports[0]',
  ]);
});

test('so does a warning, and a fault that only the plan finds', () => {
  expect(write(DEV, { 'base.yaml': BASE.replace('none', '"${local.stage}"').replace(/loadB.*/s, '') }).err).toContain(
    'base.yaml:3: tags.stage',
  );
  expect(write(DEV, { 'base.yaml': `${BASE}nodeZones: [us-east-2c]` }).err).toContain('base.yaml:6: nodeZones[0]');
});

test('a path starts at the file that has it, and environments share that lock under their own names', () => {
  const { folder } = write(DEV.replace('base', 'shared/base'), { 'shared/base.yaml': `${BASE}lockFile: all.json` });
  const { networks } = JSON.parse(readFileSync(join(folder, 'shared/all.json'), 'utf8'));
  expect(networks.map(({ stack }) => stack)).toEqual(['dev']);
});

test('a base that Windows saved gives the same module', () => {
  const saved = Buffer.from(`\uFEFF${BASE.replaceAll('\n', '\r\n')}`, 'utf16le');
  expect(write(DEV, { 'base.yaml': saved }).text).toBe(write(DEV).text);
});

test.each([
  [{ 'other.yaml': BASE }, 'dev.yaml:1: extends is "base.yaml", and base.yaml does not exist'],
  [
    { 'base.yaml': 'extends: dev.yaml' },
    'base.yaml:1: extends closes a circle: dev.yaml extends base.yaml extends dev.yaml',
  ],
  [{ 'base.yaml': 'extends: ./base.yaml' }, 'closes a circle'],
  [{ 'base.yaml': '# Nothing yet.' }, 'base.yaml is empty'],
  [{ 'base.yaml': '- cloud: aws' }, 'base.yaml:1: the document must be a mapping'],
  [
    { 'base.yaml': 'extends: [a.yaml, b.yaml]' },
    "base.yaml:1: extends [ 'a.yaml', 'b.yaml' ] must be the path of one file",
  ],
  [{ 'base.yaml/more.yaml': BASE }, 'dev.yaml:1: extends cannot read base.yaml: EISDIR'],
  [{ 'base.yaml': `${BASE}---\n${BASE}` }, 'base.yaml:7: the document is a second one'],
  [
    { 'base.yaml': `${BASE}stack: shop` },
    'base.yaml:6: stack would give every file that extends this one the same entry',
  ],
])('is refused, with nothing written: %j', (others, message) => {
  const { status, err, text, folder } = write(DEV, others);
  expect([status, err, text, existsSync(join(folder, 'network.lock.json'))]).toEqual([
    1,
    expect.stringContaining(message),
    undefined,
    false,
  ]);
});

test('a circle through a link to a folder is refused too', () => {
  const folder = scratch();
  symlinkSync('.', join(folder, 'here'));
  expect(write(DEV, { 'base.yaml': 'extends: here/base.yaml' }, folder).err).toContain('closes a circle');
});

test("the editor's schema takes a part of a file, and still finds a wrong field", () => {
  const validate = new Ajv().compile(JSON.parse(readFileSync('network.schema.json', 'utf8')));
  const texts = [BASE, DEV, `${DEV}loadBalancers: { api: { targetType: ip } }`, `${DEV}format: xml`];
  expect(texts.map((text) => validate(parse(text)))).toEqual([true, true, true, false]);
});
