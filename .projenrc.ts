import { javascript, JsonFile, typescript } from 'projen';

const project = new typescript.TypeScriptProject({
  name: 'cdk-cluster-network',
  description: 'The network under a Kubernetes cluster, on AWS or GCE, for the AWS CDK, cdktf or plain Terraform',
  keywords: ['cdk', 'cdktf', 'kubernetes', 'vpc', 'subnet', 'cidr', 'aws', 'gce', 'kops', 'eks'],
  license: 'Apache-2.0',
  copyrightOwner: 'The cdk-cluster-network authors',
  copyrightPeriod: '2026',
  defaultReleaseBranch: 'main',
  packageManager: javascript.NodePackageManager.NPM,
  minNodeVersion: '20.0.0',

  projenrcTs: true,
  projenVersion: '0.104.9', // Later versions need Node 22.
  typescriptVersion: '~6.0', // typescript-eslint stops below 6.1.
  srcdir: 'lib',
  libdir: 'dist',
  entrypoint: 'dist/index.js',
  bin: { 'cluster-network': 'dist/cli/main.js' },
  artifactsDirectory: 'artifacts',
  sampleCode: false,
  github: false,
  release: false,
  depsUpgrade: false,
  npmignoreEnabled: false,
  // Both have plain config files: projen's defaults rewrite sources and snapshots during a test run.
  eslint: false,
  jest: false,
  prettier: true,
  prettierOptions: {
    settings: { printWidth: 120, singleQuote: true, trailingComma: javascript.TrailingComma.ALL },
    ignoreFileOptions: { ignorePatterns: ['*.json', '*.md', '*.yaml'] },
  },
  tsconfig: {
    compilerOptions: {
      target: 'ES2022',
      lib: ['es2023'],
      module: 'node16',
      isolatedModules: true,
      skipLibCheck: true,
      inlineSourceMap: false,
      inlineSources: false,
      emitDeclarationOnly: true, // scripts/bundle.mjs writes the JavaScript.
      // The examples import the package by name, as users do, and get the source.
      paths: { 'cdk-cluster-network': ['./lib'], 'cdk-cluster-network/*': ['./lib/*'] },
    },
  },

  deps: [
    'ci-info@^4',
    'fastest-levenshtein@^1',
    'google-auth-library@^10', // Later versions need Node 22.
    'https-proxy-agent@^7',
    'ip-address@^10',
    'jsonc-parser@^3',
    'kleur@^4',
    'proper-lockfile@^4',
    'proxy-from-env@^1',
    'whatwg-encoding@^3', // Its successor, @exodus/bytes, is an ES module, which `require` loads only from Node 20.19.
    'write-file-atomic@^5', // Later versions need Node 20.5.
    'yaml@^2.9',
  ],
  peerDeps: [
    '@aws-sdk/client-ec2@^3.700.0',
    '@aws-sdk/credential-providers@^3.700.0',
    '@cdktf/provider-google@^16.12.1',
    'aws-cdk-lib@^2.182.0', // The first with the Cloud Control look-up.
    'cdktf@^0.21.0',
    'cdktn@>=0.24.0 <1',
    'constructs@^10.4.2',
  ],
  peerDependencyOptions: { pinnedDevDependency: false },
  devDeps: [
    '@aws-sdk/client-ec2@^3',
    '@aws-sdk/credential-providers@^3',
    '@cdktf/provider-google@^16.12.1',
    '@aws-cdk/aws-service-spec@^0.1.239',
    '@aws-cdk/cloudformation-diff@^2',
    'markdown-it@^14',
    '@eslint/js@^9',
    '@microsoft/api-extractor@^7',
    '@types/jest@^30',
    '@types/proper-lockfile@^4',
    '@types/whatwg-encoding@^2',
    '@types/write-file-atomic@^4',
    'aws-cdk@^2.1149.0',
    'aws-cdk-lib@^2.278.0',
    'cdk-nag@^3',
    'cdktf@^0.21.0',
    'constructs@^10.4.2',
    'ajv@^8',
    'esbuild@^0.28',
    'eslint@^9',
    'eslint-plugin-import-x@^4',
    'fast-check@^4',
    'jest@^30',
    'ts-jest@^29',
    'ts-json-schema-generator@~2.4', // Later versions need Node 22.
    'tsx@^4',
    'typedoc@^0.28',
    'typedoc-plugin-missing-exports@^4',
    'typescript-eslint@^8',
  ],
  gitignore: ['/cdk.out/', '/cdktf.out/', '/artifacts/', '/.tools/'],
});

const entryPoint = (folder: string) => ({ types: `./${folder}/index.d.ts`, default: `./${folder}/index.js` });
const peers = project.deps.all.filter((dependency) => dependency.type === 'peer');

project.package.addVersion('0.2.0');
project.package.addField('files', ['dist', 'network.schema.json', 'CHANGELOG.md']);
project.package.addField('exports', {
  '.': entryPoint('dist'),
  './aws': entryPoint('dist/aws'),
  './aws-terraform': entryPoint('dist/aws-terraform'),
  './network.schema.json': './network.schema.json',
  './gce': entryPoint('dist/gce'),
  './package.json': './package.json',
});
project.package.addField('typesVersions', {
  '*': Object.fromEntries(['aws', 'aws-terraform', 'gce'].map((name) => [name, [`dist/${name}/index.d.ts`]])),
});
project.package.addField(
  'peerDependenciesMeta',
  Object.fromEntries(peers.map(({ name }) => [name, { optional: true }])),
);

project.defaultTask?.reset('tsx .projenrc.ts');
project.deps.removeDependency('ts-node');
project.testTask.reset('npm test');

// Plain scripts, not projen tasks: they must start on a fresh clone, before projen is installed.
const install = 'node scripts/install-if-needed.mjs';
project.addScripts({
  // An install from git runs this twice. `npm test` checks the types.
  prepare: 'tsc --noCheck && node scripts/bundle.mjs',
  start: `${install} && tsx examples/synth-all.ts`,
  test: `${install} && prettier --check . && eslint . && tsc && tsx scripts/api --check && jest`,
  'test:fast': `${install} && tsc && jest --config test/fast.config.mjs`,
  api: 'tsc --noCheck && tsx scripts/api',
  bench: `${install} && npm run prepare && node bench/index.mjs`,
  'test:e2e': `${install} && jest --config test/e2e/jest.config.mjs && npm run test:controller`,
  // The controller runs in a network namespace that has only loopback, so nothing that it tries can leave the machine.
  'test:controller': `node test/e2e/support/install.mjs && unshare -rn sh -c 'ip link set lo up && jest --config test/e2e/controller/jest.config.mjs'`,
});

new JsonFile(project, 'cdk.json', {
  marker: false,
  obj: { app: 'npx tsx examples/aws/app.ts', notices: false, versionReporting: false },
});
new JsonFile(project, 'cdktf.json', {
  marker: false,
  obj: {
    language: 'typescript',
    app: 'npx tsx examples/gce/app.ts',
    projectId: 'cdk-cluster-network-examples',
    sendCrashReports: false,
  },
});

project.synth();
