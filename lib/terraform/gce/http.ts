// HTTP requests that a constructor can wait for.
import { run } from '../child-process';

export type Headers = Readonly<Record<string, string>>;

/** `status` is absent if no answer came, and `body` then says why. */
export interface Response {
  readonly status?: number;
  readonly body: string;
  /** The header `Retry-After`: seconds, or a date. */
  readonly retryAfter?: string | null;
}

const FETCH = `async ({ url, init }) => {
  const response = await fetch(url, { ...init, redirect: 'manual' });
  return { status: response.status, body: await response.text(), retryAfter: response.headers.get('retry-after') };
}`;

/** A GET, or with `json`, a POST. */
export function request(url: string, headers: Headers, timeout: number, json?: object): Response {
  const init = json
    ? { method: 'POST', headers: { ...headers, 'content-type': 'application/json' }, body: JSON.stringify(json) }
    : { headers };
  const { value, error } = run<Response>(FETCH, { url, init }, timeout);
  const response = value ?? { body: error! };
  // Keep the token out of messages: an error quotes a malformed header, and a proxy may echo the request.
  const secret = headers.authorization.replace(/^Bearer /, '');
  return response.status === 200 ? response : { ...response, body: response.body.replaceAll(secret, '[token]') };
}

export function jsonOf<T>({ body }: Response): T | undefined {
  try {
    const value = JSON.parse(body);
    return typeof value === 'object' && value !== null ? value : undefined;
  } catch {
    return undefined;
  }
}

export function describe(response: Response): string {
  const message = jsonOf<{ error?: { message?: string } }>(response)?.error?.message ?? response.body.slice(0, 200);
  return response.status === undefined ? message : `${response.status} ${message}`;
}
