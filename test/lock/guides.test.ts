// The steps of docs/moving-zones.md, with the oracle as the cloud.
import { A, B, C } from '../support/aws';
import { cli } from '../support/cli';
import { scratch } from '../support/scratch';
import { cloudFormation } from './support/oracle';
import { acceptOnAws } from './support/programs';

test('a cluster moves from zones a and b to b and c, with a load balancer and with nodes in another stack', () => {
  const lockFile = scratch('lock.json');
  const ADDRESSES = { [A]: '10.0.0.8', [B]: '10.0.64.8', [C]: '10.0.128.8' };
  const steps = [
    [
      [A, B],
      [A, B],
    ],
    [
      [A, B, C],
      [A, B, C],
    ],
    [
      [A, B, C],
      [B, C],
    ],
    [
      [B, C],
      [B, C],
    ],
  ];
  const outputs = steps.map(([zones, nodeZones]) => {
    const addresses = Object.fromEntries(nodeZones.map((zone) => [zone, ADDRESSES[zone]]));
    return acceptOnAws({ network: { zones, nodeZones }, balancers: { Api: { addresses } }, nodes: true }, lockFile);
  });

  const verdicts = outputs.slice(1).map((out, index) => cloudFormation(outputs[index].templates, out.templates));
  expect(verdicts.flatMap(({ failures }) => failures)).toEqual([]);
  expect(outputs.map(({ stop }) => stop.ids)).toEqual([
    [],
    ['selection-changed'],
    ['nat-removed', 'selection-changed'],
    ['subnet-removed'],
  ]);
  expect(cli('lock release --retired', [lockFile]).out).toContain(`private-${A} (10.0.0.0/18)`);
});
