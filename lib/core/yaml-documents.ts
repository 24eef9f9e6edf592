// Drives the YAML library's lexer and parser, so that a file past a limit is refused before it has taken any memory.
import { Composer, type CST, type Document, Lexer, type LineCounter, Parser } from 'yaml';
import { refuse } from './findings';
import { DEPTH_LIMIT, tooDeep } from './source';

/** The parser takes most of a kilobyte for each token. A template of the largest size that we read has about 750,000. */
const TOKEN_LIMIT = 1_000_000;

export function documentsOf(file: string, text: string, lineCounter: LineCounter): Document.Parsed[] {
  checkDensity(file, text);
  // The library's check for repeated keys takes quadratic time, so `valueOf` does that one.
  const composer = new Composer({ merge: true, uniqueKeys: false, logLevel: 'silent' });
  const documents = [...composer.compose(tokensOf(file, text, lineCounter))];
  if (documents.some(({ errors }) => errors.some(({ code }) => code === 'RESOURCE_EXHAUSTION'))) tooDeep(file);
  return documents;
}

function* tokensOf(file: string, text: string, lineCounter: LineCounter): Generator<CST.Token> {
  const parser = new Parser(lineCounter.addNewLine);
  lineCounter.addNewLine(0);
  for (const lexeme of lexemesOf(text)) {
    yield* parser.next(lexeme);
    // The stack has the document too, and the scalar that is being read.
    if (parser.stack.length > DEPTH_LIMIT + 2) tooDeep(file);
  }
  yield* parser.end();
}

/**
 * A seam. CloudFormation and kOps read YAML as libyaml does, which ignores indentation between brackets. The library has no
 * option for that, so this sets a private field of its lexer. test/cli/files.test.ts fails if that stops working.
 */
function* lexemesOf(text: string): Generator<string> {
  const lexer = new Lexer();
  const state = lexer as unknown as { flowLevel: number; indentNext: number };
  for (const lexeme of lexer.lex(text)) {
    if (state.flowLevel > 0) state.indentNext = 0;
    yield lexeme;
  }
}

function checkDensity(file: string, text: string): void {
  if (text.length <= TOKEN_LIMIT) return;
  let count = 0;
  for (const token of lexemesOf(text)) {
    // White space, and the lexer's own markers, sort before every visible character.
    if (token >= '!' && ++count > TOKEN_LIMIT)
      refuse(
        'limit',
        `${file} has more than the limit of a million keys, values and punctuation marks`,
        'give only the part that has the network, or give it as JSON',
      );
  }
}
