// A stand-in for the four EC2 calls of a look-up. It runs in a thread of its own, since a look-up blocks this one.
import { once } from 'node:events';
import { Worker } from 'node:worker_threads';

const SERVER = `
  const { parentPort } = require('node:worker_threads');
  let [lists, canned, log] = [{}, [], []];
  const SETS = { Vpcs: 'vpcSet', Subnets: 'subnetSet', RouteTables: 'routeTableSet', InternetGateways: 'internetGatewaySet' };
  const xml = (value) =>
    Array.isArray(value) ? value.map((item) => '<item>' + xml(item) + '</item>').join('')
    : typeof value === 'object' ? Object.entries(value).map(([name, each]) => each === undefined ? '' : '<' + name + '>' + xml(each) + '</' + name + '>').join('')
    : value;
  const failure = (status, Code, Message) => [status, xml({ Response: { Errors: { Error: { Code, Message } } } })];

  function answer(query) {
    const action = query.get('Action');
    const ready = canned.find((each) => each.action === action && (each.times ??= Infinity) > 0 && each.times--);
    if (ready) return ready.hang ? [] : ready.code ? failure(ready.status, ready.code, ready.code) : [200, xml({ Response: ready.body })];
    if (action === 'AssumeRole') {
      const Credentials = { AccessKeyId: query.get('RoleArn').split('/').at(-1), SecretAccessKey: 'x', SessionToken: 'x', Expiration: '2100-01-01T00:00:00Z' };
      return [200, xml({ AssumeRoleResponse: { AssumeRoleResult: { Credentials } } })];
    }
    const name = action.replace('Describe', '');
    const ids = [...query].filter(([key]) => /^(Subnet|Vpc)Id\\./.test(key)).map(([, id]) => id);
    const idOf = (item) => item.subnetId ?? item.vpcId;
    const absent = ids.find((id) => !lists[name].some((item) => idOf(item) === id));
    if (absent) return failure(400, 'InvalidID.NotFound', "The ID '" + absent + "' does not exist");
    const items = lists[name].filter((item) => (ids.length > 0 ? ids.includes(idOf(item)) : item.vpcId === query.get('Filter.1.Value.1')));
    // One item a page, so that every look-up has to page.
    const page = Number(query.get('NextToken'));
    return [200, xml({ Response: { [SETS[name]]: items.slice(page, page + 1), nextToken: page + 1 < items.length ? page + 1 : undefined } })];
  }

  const server = require('node:http').createServer(async (request, response) => {
    const query = new URLSearchParams(await require('node:stream/consumers').text(request));
    log.push({ action: query.get('Action'), credential: /Credential=([^,]*)/.exec(request.headers.authorization)[1] });
    const [status, body] = answer(query);
    if (status) response.writeHead(status).end(body);
  });
  server.listen(0, '127.0.0.1', () => parentPort.postMessage(server.address().port));
  parentPort.on('message', (next) => {
    parentPort.postMessage(log);
    ({ lists = lists, canned = [], log = [] } = next);
  });`;

export function useEc2() {
  let worker: Worker;
  let port;
  beforeAll(async () => {
    worker = new Worker(SERVER, { eval: true });
    [port] = await once(worker, 'message');
  });
  afterAll(() => worker.terminate());
  const send = async (message) => {
    worker.postMessage(message);
    return (await once(worker, 'message'))[0];
  };
  return {
    /** Points the SDK here, and nowhere else. */
    env: () => ({
      AWS_ENDPOINT_URL: `http://127.0.0.1:${port}`,
      AWS_ACCESS_KEY_ID: 'testing',
      AWS_SECRET_ACCESS_KEY: 'testing',
      AWS_EC2_METADATA_DISABLED: 'true',
      AWS_CONFIG_FILE: '/dev/null',
      AWS_SHARED_CREDENTIALS_FILE: '/dev/null',
      AWS_REGION: 'us-east-2',
    }),
    /** What the account has, as EC2's XML names it. */
    has: (lists) => send({ lists }),
    /** Answers an `action` with a `status` and a `code`, with a `body`, or not at all if `hang`, `times` times. */
    can: (...canned) => send({ canned }),
    /** The requests since the last call of any of these. */
    log: () => send({}),
  };
}

/** One VPC, in which these subnets route through a NAT gateway. */
export function accountOf(subnets, vpcId = 'vpc-0abc') {
  const routeSet = [{ destinationCidrBlock: '0.0.0.0/0', natGatewayId: 'nat-0a' }];
  return {
    Vpcs: [{ vpcId, cidrBlock: '10.0.0.0/16' }],
    Subnets: subnets.map(({ id, zone, cidr }) => ({
      subnetId: id,
      vpcId,
      availabilityZone: zone,
      availabilityZoneId: zone,
      cidrBlock: cidr,
    })),
    RouteTables: [{ routeTableId: 'rtb-0a', vpcId, associationSet: [{ main: true }], routeSet }],
    InternetGateways: [{ internetGatewayId: 'igw-0a', vpcId }],
  };
}
