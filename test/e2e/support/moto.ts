import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { json } from 'node:stream/consumers';
import { scratch } from '../../support/scratch';
import { ROOT, run, tool } from './run';

export const ACCOUNT = '123456789012';
export const OFFLINE = {
  AWS_ACCESS_KEY_ID: 'testing',
  AWS_SECRET_ACCESS_KEY: 'testing',
  AWS_EC2_METADATA_DISABLED: 'true',
  CDK_DISABLE_CLI_TELEMETRY: 'true',
  CDK_DISABLE_VERSION_CHECK: '1',
  CDK_S3_FORCE_PATH_STYLE: 'true',
};

/** Runs moto for the length of a test file, with a Cloud Control endpoint for subnets, which it lacks. */
export function useMoto() {
  const home = scratch();
  let moto;
  let exited;
  let lines;
  let port;
  let queue: Promise<any> = Promise.resolve();

  function call(region, service, operation, parameters = {}) {
    const answer = queue.then(async () => {
      moto.stdin.write(`${JSON.stringify([region, service, operation, parameters])}\n`);
      return JSON.parse((await lines.next()).value);
    });
    queue = answer;
    return answer.then((result) => (result.error ? Promise.reject(new Error(result.error)) : result));
  }

  const cloudControl = createServer(async (request, response) => {
    const { Identifier, TypeName } = (await json(request)) as any;
    const region = request.headers.authorization!.split('/')[2];
    const found = await call(region, 'ec2', 'describe_subnets', { SubnetIds: [Identifier] }).catch(() => undefined);
    const body = found
      ? { TypeName, ResourceDescription: { Identifier, Properties: JSON.stringify(found.Subnets[0]) } }
      : { __type: 'ResourceNotFoundException', Message: `${Identifier} was not found` };
    response.writeHead(found ? 200 : 400, { 'content-type': 'application/x-amz-json-1.0' }).end(JSON.stringify(body));
  });

  beforeAll(async () => {
    const env = {
      ...OFFLINE,
      HOME: home,
      MOTO_IAM_LOAD_MANAGED_POLICIES: 'true',
      PYTHONWARNINGS: 'ignore',
      PYTHONDONTWRITEBYTECODE: '1',
    };
    moto = spawn(tool('aws/bin/python'), [join(__dirname, 'moto_server.py')], {
      env,
      stdio: ['pipe', 'pipe', process.env.MOTO_LOG ? 'inherit' : 'ignore'],
    });
    exited = once(moto, 'exit');
    lines = createInterface(moto.stdout)[Symbol.asyncIterator]();
    port = (await lines.next()).value;
    if (!port) throw new Error('moto did not start; set MOTO_LOG=1 to see why');
    await once(cloudControl.listen(0, '127.0.0.1'), 'listening');
  });
  afterAll(async () => {
    cloudControl.close();
    moto.stdin.end();
    await exited;
  });

  return {
    call,
    /** Points the AWS SDK and Terraform's provider here, and nowhere else. */
    env: () => ({ ...OFFLINE, HOME: home, AWS_ENDPOINT_URL: `http://127.0.0.1:${port}` }),
    url: () => `http://127.0.0.1:${port}`,
    cdk: (args, { cwd = ROOT, region = 'us-east-2', env = {} } = {}) =>
      run(join(ROOT, 'node_modules/.bin/cdk'), [...args, '--no-notices'], {
        cwd,
        env: {
          ...OFFLINE,
          HOME: home,
          AWS_REGION: region,
          // The CLI needs the word localhost.
          AWS_ENDPOINT_URL: `http://localhost:${port}`,
          AWS_ENDPOINT_URL_CLOUDCONTROL: `http://localhost:${(cloudControl.address() as any).port}`,
          TSX_TSCONFIG_PATH: join(ROOT, 'tsconfig.json'),
          ...env,
        },
      }),
  };
}

/** W3010 is for literal zone names, which are the point. The packaged launcher is broken, so this calls its function. */
export function cfnLint(template, region) {
  const main = 'import sys; from cfnlint.runner import main; sys.exit(main())';
  return run(tool('aws/bin/python'), [
    '-c',
    main,
    '--ignore-checks',
    'W3010',
    '--region',
    region,
    '--template',
    template,
  ]);
}
