// Builds one file for each entry point in dist/. Loading some hundred files would be most of what a run costs.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';

const { dependencies, peerDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));

/** The other packages stay in node_modules, since few runs load them. */
async function bundle(names, packages) {
  const external = Object.keys({ ...dependencies, ...peerDependencies }).filter((name) => !packages.includes(name));
  const entryPoints = names.map((name) => `lib/${name}.ts`);
  await build({
    entryPoints,
    external,
    outbase: 'lib',
    outdir: 'dist',
    bundle: true,
    // Otherwise a class that names itself would be renamed, and stack traces and the CDK show that name.
    keepNames: true,
    platform: 'node',
    target: 'node20',
    logLevel: 'warning',
  });
}

const IN_EVERY_RUN = ['ci-info', 'ip-address'];
const IN_THE_COMMAND = [...IN_EVERY_RUN, 'kleur', 'yaml'];
await bundle(['index', 'aws/index', 'aws-terraform/index', 'gce/index'], IN_EVERY_RUN);
await bundle(['cli/main'], IN_THE_COMMAND);

const licences = IN_THE_COMMAND.map((name) => {
  const file = readdirSync(`node_modules/${name}`).find((each) => /^licen[cs]e/i.test(each));
  return `# ${name}\n\n${readFileSync(`node_modules/${name}/${file}`, 'utf8')}`;
});
writeFileSync('dist/THIRD-PARTY-LICENCES.txt', licences.join('\n'));
