// The recorded output of each release. docs/testing.md says how to add to it.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { AWS_PROGRAMS } from './aws-programs';
import { GCE_PROGRAMS } from './gce-programs';
import { outputOnAws, outputOnGce } from './outputs';
import { CDK_PROGRAMS, CDKTF_PROGRAMS } from './second-programs';

const listOf = (prefix, programs, run) =>
  Object.entries<any>(programs).map(([name, steps]) => ({ name: prefix + name, steps, run }));
const FIRST = [...listOf('aws-', AWS_PROGRAMS, outputOnAws), ...listOf('gce-', GCE_PROGRAMS, outputOnGce)];
const SECOND = [...listOf('aws-', CDK_PROGRAMS, outputOnAws), ...listOf('cdktf-', CDKTF_PROGRAMS, outputOnGce)];

export const PROGRAMS = [
  ...FIRST.map((program) => ({ release: 'a1ecaa7', ...program })),
  ...[...FIRST, ...SECOND].map((program) => ({ release: 'be1d35e', ...program })),
];

const fileOf = (release, name) => join(__dirname, 'fixtures', release, `${name}.jsonl`);

/** A line is `[step, entry, value]`. A step lists only what differs from the one before, with no value for what goes. */
export function recordIfAsked(release, name, outputs) {
  if (process.env.RECORD_RELEASE !== release || existsSync(fileOf(release, name))) return;
  const lines = outputs.flatMap((output, step) =>
    Object.keys({ ...outputs[step - 1], ...output })
      .filter((entry) => JSON.stringify(output[entry]) !== JSON.stringify(outputs[step - 1]?.[entry]))
      .map((entry) => JSON.stringify(entry in output ? [step, entry, output[entry]] : [step, entry])),
  );
  writeFileSync(fileOf(release, name), `${lines.join('\n')}\n`);
}

export function recorded(release, name) {
  const outputs: any[] = [];
  for (const line of readFileSync(fileOf(release, name), 'utf8').trim().split('\n')) {
    const [step, entry, ...value] = JSON.parse(line);
    outputs[step] ??= { ...outputs[step - 1] };
    if (value.length > 0) outputs[step][entry] = value[0];
    else delete outputs[step][entry];
  }
  return outputs;
}
