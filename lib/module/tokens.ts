// A value that is known only at apply passes through the model as a token, as it does under cdktf.
import { randomUUID } from 'node:crypto';

/** Nothing that a user writes can have this, so their text is never taken for a token. */
const MARK = randomUUID();
const TOKEN = new RegExp(`\\$\\{TfToken\\[${MARK}\\.(\\d+)\\]\\}`, 'g');
const expressions: string[] = [];

/** The token for a Terraform expression, which may have other tokens in it. */
export function expression(text: string): string {
  const plain = text.replace(TOKEN, (_, index) => expressions[index]);
  const known = expressions.indexOf(plain);
  return `\${TfToken[${MARK}.${known < 0 ? expressions.push(plain) - 1 : known}]}`;
}

/** The text with each token as Terraform writes its expression. */
export function resolve(text: string): string {
  return text.replace(TOKEN, (_, index) => `\${${expressions[index]}}`).replace(/(?<!\$)\$\{(?=TfToken\[)/g, '$$$${');
}
