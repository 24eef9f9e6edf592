// A stand-in for the Compute API, run as a process of its own because look-ups block the one that makes them.
// It also answers as the HTTPS proxy and the metadata server, so that no tool looks further than loopback.
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { objection, regionOf, resolve, subnetsOf, uses } from './rules';

const API = 'https://www.googleapis.com/compute/v1/';
const PATH = /^(projects\/[^/]+)\/(global|regions\/[^/]+|zones\/[^/]+)\/(\w+)(?:\/([^/]+)(?:\/(\w+))?)?$/;
/** Small, so that every look-up has to page. */
const PAGE_SIZE = 2;

/** What the metadata server tells a controller that runs on a VM. */
const METADATA = {
  'project/project-id': 'demo-project',
  'instance/zone': 'projects/1/zones/us-east4-a',
  'instance/service-accounts/default/token': { access_token: 'from-metadata', expires_in: 3600, token_type: 'Bearer' },
};

const store = new Map<string, any>();
let canned: any[] = [];
let log: any[] = [];
let serial = 0;

const failure = (status, reason, message) => ({
  status,
  body: { error: { code: status, message, errors: [{ reason, message }] } },
});
const done = (targetLink) => ({
  body: {
    kind: 'compute#operation',
    name: `operation-${++serial}`,
    status: 'DONE',
    targetLink,
    selfLink: targetLink.replace(/\w+\/[^/]+$/, `operations/operation-${serial}`),
  },
});

function aggregated([project, collection]: string[], offset) {
  const all = [...store]
    .filter(([key]) => key.startsWith(`${project}/`) && key.includes(`/${collection}/`))
    .map(([, item]) => item);
  const items = { 'regions/empty-region1': { warning: { code: 'NO_RESULTS_ON_PAGE' } } };
  for (const item of all.slice(offset, offset + PAGE_SIZE)) {
    (items[`regions/${regionOf(item)}`] ??= { [collection]: [] })[collection].push(item);
  }
  return {
    body: { items, nextPageToken: offset + PAGE_SIZE < all.length ? String(offset + PAGE_SIZE) : undefined },
  };
}

/** The fields that Google fills in. */
function complete(collection, resource) {
  if (resource.addressType === 'EXTERNAL') resource.address ??= `203.0.113.${resource.id}`;
  if (collection === 'addresses' && !resource.address) {
    const taken = [...store.values()].map(({ address }) => address);
    const nth = (index) =>
      resolve(store, resource.subnetwork).ipCidrRange.replace(/\d+\/.*/, (last) => parseInt(last) + 2 + index);
    resource.address = Array.from({ length: 12 }, (_, index) => nth(index)).find((address) => !taken.includes(address));
  }
  if (collection === 'networks') resource.routingConfig = { routingMode: 'REGIONAL', ...resource.routingConfig };
  if (collection === 'forwardingRules') resource.networkTier ??= 'PREMIUM';
  if (collection === 'backendServices') resource.timeoutSec ??= 30;
  if (resource.loadBalancingScheme === 'INTERNAL_MANAGED' && collection === 'backendServices')
    resource.portName ??= 'http';
  if (collection === 'subnetworks') resource.purpose ??= 'PRIVATE';
  if (resource.purpose === 'PRIVATE') resource.stackType ??= 'IPV4_ONLY';
  if (resource.stackType === 'IPV4_ONLY')
    Object.assign(resource, { ipv6AccessType: undefined, externalIpv6Prefix: undefined });
  if (resource.stackType === 'IPV4_IPV6') resource.externalIpv6Prefix ??= `2001:db8:${resource.id}::/64`;
  return resource;
}

function save(key, collection, sent, before?) {
  const resource = withoutNulls(sent);
  const message = objection(collection, resource, store, before);
  if (message) return failure(400, 'invalid', message);
  store.set(key, complete(collection, resource));
  return done(resource.selfLink);
}

function compute(method, url, body) {
  const path = url.pathname.replace('/compute/v1/', '');
  if (path.includes('/aggregated/'))
    return aggregated(path.split('/aggregated/'), Number(url.searchParams.get('pageToken')));
  if (path.endsWith('/zones'))
    return { body: { items: [{ name: 'us-east4-a', region: `${API}${path.replace(/zones$/, 'regions/us-east4')}` }] } };
  const [, project, scope, collection, name = body?.name, verb] = PATH.exec(path) ?? [];
  const key = `${project}/${scope}/${collection}/${name}`;
  const before = store.get(key);

  if (collection === 'operations') return { body: { name, status: 'DONE' } };
  if (method === 'GET' && name === undefined)
    return { body: { items: [...store].filter(([each]) => each.startsWith(`${path}/`)).map(([, item]) => item) } };
  if (method === 'POST' && !verb) {
    if (before) return failure(409, 'alreadyExists', `The resource '${key}' already exists`);
    const place = scope === 'global' ? {} : { [scope.split('s/')[0]]: `${API}${project}/${scope}` };
    return save(key, collection, { ...body, ...place, id: String(++serial), selfLink: API + key, fingerprint: 'AAAA' });
  }
  if (!before) return failure(404, 'notFound', `The resource '${path}' was not found`);
  if (method === 'GET') {
    return {
      body:
        collection === 'networks'
          ? { ...before, subnetworks: subnetsOf(store, key).map(({ selfLink }) => selfLink) }
          : before,
    };
  }
  if (method === 'DELETE') {
    const user = [...store.values()].find((other) => uses(other, key, store));
    if (user)
      return failure(
        400,
        'resourceInUseByAnotherResource',
        `The resource '${key}' is being used by '${user.selfLink}'`,
      );
    store.delete(key);
    return done(before.selfLink);
  }
  if (verb === 'addPeering' || verb === 'removePeering') {
    const others = (before.peerings ?? []).filter((each) => each.name !== (body.networkPeering ?? body).name);
    const added = body.networkPeering ? [{ ...body.networkPeering, state: 'ACTIVE' }] : [];
    return save(key, collection, { ...before, peerings: [...others, ...added] }, before);
  }
  if (verb?.startsWith('list')) return { body: { items: [] } };
  // A flag that is false is left out of the request.
  if (verb === 'setPrivateIpGoogleAccess') body.privateIpGoogleAccess ??= false;
  if (verb === 'setLabels') body.labels ??= {};
  const { id, region, selfLink, fingerprint } = before;
  return save(
    key,
    collection,
    { ...(method === 'PUT' ? body : patched(before, body)), id, region, selfLink, fingerprint },
    before,
  );
}

/** Service Networking keeps one connection for a network, and refuses to create it again with other ranges. */
function privateServices(method, url, body) {
  const link = body?.network ?? url.searchParams.get('network');
  const network = store.get(link.replace(/^projects\/\d+/, 'projects/demo-project'));
  const peering = 'servicenetworking-googleapis-com';
  const { reservedPeeringRanges } = network.peerings?.find(({ name }) => name === peering) ?? {};
  if (method === 'GET')
    return { body: { connections: reservedPeeringRanges && [{ network: link, peering, reservedPeeringRanges }] } };
  const error =
    method === 'POST' && reservedPeeringRanges
      ? { code: 9, message: 'Cannot modify allocated ranges in CreateConnection. Please use UpdateConnection.' }
      : undefined;
  if (!error)
    network.peerings = [
      {
        name: peering,
        network: `${API}projects/google/global/networks/services`,
        reservedPeeringRanges: body.reservedPeeringRanges,
      },
    ];
  return { body: { name: `operations/${++serial}`, done: true, error } };
}

/** A JSON merge patch: a null takes a field out, and a list is replaced whole. Labels are set whole too. */
function patched(before, patch) {
  if (typeof patch !== 'object' || patch === null || Array.isArray(patch)) return patch;
  const fields = Object.entries(patch).map(([name, value]) => [
    name,
    name === 'labels' ? value : patched(before?.[name], value),
  ]);
  return { ...before, ...Object.fromEntries(fields) };
}

function withoutNulls(value) {
  return JSON.parse(JSON.stringify(value, (_, field) => field ?? undefined));
}

function answer(request, body): any {
  const url = new URL(request.url, 'http://localhost');
  if (url.pathname === '/stand-in/reset') {
    store.clear();
    [canned, log] = [[], []];
  }
  if (url.pathname === '/stand-in/can') canned.push(body);
  if (url.pathname.startsWith('/stand-in/')) return { body: { log, resources: Object.fromEntries(store) } };

  log.push({
    method: request.method,
    url: request.url,
    authorization: request.headers.authorization,
    quotaProject: request.headers['x-goog-user-project'],
  });
  const ready = canned.find(({ match, times = Infinity }) => request.url.includes(match) && times > 0);
  if (ready) return Object.assign(ready, { times: (ready.times ?? Infinity) - 1 });
  const fact = request.headers['metadata-flavor'] && METADATA[url.pathname.replace('/computeMetadata/v1/', '')];
  if (fact) return { body: fact };
  if (url.pathname.includes('/services/servicenetworking')) return privateServices(request.method, url, body);
  if (/^(\/v1)+\/projects\/[^/]+$/.test(url.pathname)) return { body: { projectNumber: '1' } };
  if (!url.pathname.startsWith('/compute/v1/')) return failure(404, 'notFound', 'Not found');
  return request.headers.authorization
    ? compute(request.method, url, body)
    : failure(401, 'required', 'Login required');
}

const server = createServer(async (request, response) => {
  const sent = await text(request);
  // A token exchange sends a form, which no test reads.
  const isJson = sent && !request.headers['content-type']?.includes('form-urlencoded');
  const { status = 200, headers, body, hang } = answer(request, isJson ? JSON.parse(sent) : undefined);
  if (!hang)
    response
      .writeHead(status, { 'content-type': 'application/json', connection: 'close', ...headers })
      .end(request.url!.startsWith('/computeMetadata/') && typeof body === 'string' ? body : JSON.stringify(body));
});
server.on('connect', ({ method, url }, socket) => {
  log.push({ method, url });
  socket.on('error', () => {}).end('HTTP/1.1 403 Forbidden\r\n\r\n');
});
server.listen(0, '127.0.0.1', () => console.log((server.address() as any).port));
// Standard input closes when the test process ends, however it ends.
process.stdin.on('end', () => process.exit()).resume();
