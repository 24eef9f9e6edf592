// A folder with a manifest, a network.yaml and a lock, as docs/kops.md has them.
import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parse } from 'yaml';
import { cli, saved } from '../support/cli';
import { NAME, stateOf } from '../support/kops-made';
import { documentsOf, kopsFaults } from '../support/kops-validation';
import { scratch } from '../support/scratch';
import { acceptAll, readStop, STOP } from '../support/stops';
import { writeModule } from '../support/terraform';

/** Returns a function that writes the module for a manifest, with some further props. It accepts any stop. */
function project(file, props) {
  return (manifest, edit = {}) => {
    writeFileSync(join(dirname(file), 'cluster.yaml'), manifest);
    const write = () => writeModule({ ...props, format: 'json', ...edit }, { file });
    const first = write();
    const stop = first.err.includes(STOP)
      ? readStop(first.err.replaceAll('network.lock.json', join(dirname(file), 'network.lock.json')))
      : undefined;
    if (stop) acceptAll(stop);
    const module = stop ? write() : first;
    return { ...module, stop, ...(module.status === 0 && filledIn(module)) };
  };
}

function filledIn({ config, all }) {
  const filled = config.output.kops_manifest.value.replace(/\$\{(aws_[\w.-]+)\.id\}/g, '$1');
  expect(kopsFaults(filled)).toEqual([]);
  const subnets = all('subnet').map(({ address, availability_zone: zone, cidr_block: cidr, tags }) => ({
    id: address,
    name: zone,
    zone,
    cidr,
    tags,
    isPublic: tags['aws-cdk:subnet-type'] === 'Public',
  }));
  return { filled, spec: documentsOf(filled)[0].spec, subnets };
}

/** For a new cluster, whose network is made from its manifest. */
export const newCluster = (cloud, props = {}) =>
  project(scratch('network.yaml'), { cloud, manifestFile: 'cluster.yaml', ...props });

/** For a running cluster, whose network is adopted. `report` is what `adopt` says. */
export function runningCluster(resources, options?, flags: string[] = []) {
  const file = scratch('network.yaml');
  const args = [
    saved(stateOf(resources, options), 'state.json'),
    '--lock',
    join(dirname(file), 'network.lock.json'),
    ...flags,
  ];
  const { out: report, status, err } = cli(`adopt --cluster-name ${NAME}`, args);
  expect([status, err]).toEqual([0, '']);
  const props = {
    ...parse(report),
    kubernetes: { kopsManifest: { manifestFile: 'cluster.yaml' } },
    waivers: { 'moved-in-root': 'Nothing is applied here' },
  };
  return Object.assign(project(file, props), { report, props, file });
}
