import { spawnSync } from 'node:child_process';

export function median(values) {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
}

/** Runs each of `tasks` in turn, `rounds` times over, so that a slow spell of the machine falls on all alike. */
export function alternating(rounds, ...tasks) {
  const results = tasks.map(() => []);
  for (let round = 0; round < rounds; round++) tasks.forEach((task, index) => results[index].push(task()));
  return results;
}

export function milliseconds(action) {
  const start = process.hrtime.bigint();
  action();
  return Number(process.hrtime.bigint() - start) / 1e6;
}

/** The standard output of a new Node process. */
export function node(...args) {
  // No other variable: NODE_EXTRA_CA_CERTS, for one, slows every start, and would flatter each ratio.
  const env = { CDK_VALIDATION: 'false' };
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { encoding: 'utf8', env });
  if (status !== 0) throw new Error(`node ${args.join(' ')} failed:\n${stderr}`);
  return stdout;
}

export function ratioRow(work, ours, theirs, unit, target) {
  const ratio = ours / theirs;
  const amount = (value) => `${value.toFixed(value < 20 ? 1 : 0)} ${unit}`;
  return {
    work,
    ours: amount(ours),
    beside: amount(theirs),
    result: `${ratio.toFixed(2)}×`,
    target: `${target}×`,
    met: ratio <= target,
  };
}
