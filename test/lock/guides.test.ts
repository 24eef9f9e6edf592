// The steps of docs/moving-zones.md.
import { A, B, C } from '../support/aws';
import { cli } from '../support/cli';
import { scratch } from '../support/scratch';
import { failuresBetween } from './support/deploys';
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

  expect(outputs.slice(1).flatMap((out, index) => failuresBetween(outputs[index], out))).toEqual([]);
  expect(outputs.map(({ stop }) => stop.ids)).toEqual([
    [],
    [],
    ['consumer-replaced', 'nat-removed'],
    ['subnet-removed'],
  ]);
  expect(outputs[2].stop.loss('consumer-replaced')).toContain(`moves its instances out of subnet private-${A}`);
  expect(cli('lock release --retired', [lockFile]).out).toContain(`private-${A} (10.0.0.0/18)`);
});
