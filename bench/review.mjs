// What `review` takes for a plan, and for one ten times as large.
import { strictEqual } from 'node:assert';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { alternating, median, node, ratioRow } from './measure.mjs';

const ZONES = 4;
const RESOURCES_IN_A_VPC = 25;

/** Each VPC has a NAT gateway, and loses the default route of one private subnet. */
function planOf(count) {
  const entries = [];
  for (let vpc = 0; vpc < count / RESOURCES_IN_A_VPC; vpc++) {
    const add = (type, name, fields, isDeleted = false) => {
      const values = { id: `${name}-${vpc}`, vpc_id: `vpc-${vpc}`, tags: { Name: name }, ...fields };
      entries.push({ address: `${type}.${name}_${vpc}`, mode: 'managed', type, values, isDeleted });
      return values.id;
    };
    const routedSubnet = (name, index, route_table_id) => {
      const place = { cidr_block: `10.0.${index}.0/24`, availability_zone: `us-east-1${'abcd'[index % ZONES]}` };
      const subnet_id = add('aws_subnet', name, place);
      add('aws_route_table_association', `use_${name}`, { subnet_id, route_table_id });
      return subnet_id;
    };
    const tableTo = (name, target, isDeleted) => {
      const route_table_id = add('aws_route_table', `table_${name}`, {});
      add('aws_route', `route_${name}`, { route_table_id, destination_cidr_block: '0.0.0.0/0', ...target }, isDeleted);
      return route_table_id;
    };
    add('aws_vpc', 'vpc', { vpc_id: undefined, cidr_block: '10.0.0.0/16' });
    const subnet_id = routedSubnet(
      'public',
      ZONES,
      tableTo('public', { gateway_id: add('aws_internet_gateway', 'igw', {}) }),
    );
    const nat_gateway_id = add('aws_nat_gateway', 'nat', { subnet_id, allocation_id: add('aws_eip', 'eip', {}) });
    const subnets = Array.from({ length: ZONES }, (_, zone) =>
      routedSubnet(`private${zone}`, zone, tableTo(`private${zone}`, { nat_gateway_id }, zone === 0)),
    );
    add('aws_lb', 'lb', { internal: true, subnets });
  }
  strictEqual(entries.length, count);
  return {
    format_version: '1.2',
    prior_state: { values: { root_module: { resources: entries } } },
    planned_values: { root_module: { resources: entries.filter(({ isDeleted }) => !isDeleted) } },
    resource_changes: entries.map(({ address, mode, type, values, isDeleted }) => ({
      address,
      mode,
      type,
      change: { actions: [isDeleted ? 'delete' : 'no-op'], before: values, after: isDeleted ? null : values },
    })),
  };
}

/** Runs the command, and prints what it cost once it is loaded. */
const RUN = `const { command } = require('./dist/cli/review.js');
const start = process.cpuUsage();
let text;
command.run([process.argv[1]], { out: (out) => (text = out) });
const { user, system } = process.cpuUsage(start);
console.log(JSON.stringify({ cpu: (user + system) / 1000, memory: process.resourceUsage().maxRSS / 1024, text: text.split('\\n').at(-1) }));`;

export function review() {
  const folder = mkdtempSync(join(tmpdir(), 'bench-'));
  try {
    const runs = [5000, 500].map((count) => {
      const file = join(folder, `${count}.json`);
      writeFileSync(file, JSON.stringify(planOf(count)));
      return () => {
        const result = JSON.parse(node('-e', RUN, file));
        strictEqual(result.text.split('.')[0], `0 errors, ${count / RESOURCES_IN_A_VPC} warnings`);
        return result;
      };
    });
    const [large, small] = alternating(7, ...runs);
    const [cpu, memory] = ['cpu', 'memory'].map((key) => (results) => median(results.map((result) => result[key])));
    return [
      ratioRow('Reviewing a plan of 5,000 resources, beside 500: CPU', cpu(large), cpu(small), 'ms', 12),
      ratioRow('The same: peak memory, beside 1 GB', memory(large), 1024, 'MB', 1),
    ];
  } finally {
    rmSync(folder, { recursive: true });
  }
}
