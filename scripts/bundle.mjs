// Builds one file in dist/ for each entry point and each command. Loading some hundred files would be most of what a run costs.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';

const { dependencies, peerDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
const COMMANDS = ['plan', 'terraform', 'adopt', 'check', 'review', 'lock'];
/** These load the rules or the judge, which most synths never run. */
const RULE_RUNNERS = ['synth/faults', 'synth/member-faults', 'synth/placement-findings', 'lock/comparison'];

/** The packages that nearly every run loads. The others stay in node_modules. */
const SMALL_PACKAGES = ['ci-info', 'ip-address', 'kleur'];

function bundle(names, { packages = SMALL_PACKAGES, files = [], ...options }) {
  const others = Object.keys({ ...dependencies, ...peerDependencies }).filter((name) => !packages.includes(name));
  return build({
    entryPoints: names.map((name) => `lib/${name}.ts`),
    external: [...others, ...files],
    outbase: 'lib',
    outdir: 'dist',
    bundle: true,
    platform: 'node',
    target: 'node20',
    logLevel: 'warning',
    ...options,
  });
}

// Without keepNames, a class that names itself would be renamed, and stack traces and the CDK show that name.
await bundle(['index', 'aws/index', 'aws-terraform/index', 'gce/index'], {
  keepNames: true,
  files: RULE_RUNNERS.map((name) => `../${name}`),
});
await bundle(RULE_RUNNERS, {});
await bundle(['cli/main'], { files: COMMANDS.map((name) => `./${name}`) });
for (const name of COMMANDS) {
  const packages = [...SMALL_PACKAGES, ...(name === 'terraform' ? ['yaml'] : [])];
  const files = name === 'terraform' ? ['../lock/comparison'] : [];
  await bundle([`cli/${name}`], { packages, files, minifyWhitespace: true, minifySyntax: true });
}

const licences = [...SMALL_PACKAGES, 'yaml'].map((name) => {
  const file = readdirSync(`node_modules/${name}`).find((each) => /^licen[cs]e/i.test(each));
  return `# ${name}\n\n${readFileSync(`node_modules/${name}/${file}`, 'utf8')}`;
});
writeFileSync('dist/THIRD-PARTY-LICENCES.txt', licences.join('\n'));
