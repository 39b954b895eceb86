// Colours scripts in CodeMirror by the grammar that Visual Studio Code uses, and indents them.
import {
  indentService,
  indentUnit,
  StreamLanguage,
  syntaxHighlighting,
} from '@codemirror/language';
import type { Extension } from '@codemirror/state';
import { classHighlighter } from '@lezer/highlight';
import { createOnigScanner, createOnigString, loadWASM } from 'vscode-oniguruma';
import oniguruma from 'vscode-oniguruma/release/onig.wasm';
import { INITIAL, type IRawGrammar, type IToken, Registry } from 'vscode-textmate';
import rules from '../../editors/tks.tmLanguage.json';

const LONGEST_COLOURED_LINE = 500;

/** CodeMirror's style for the start of each scope's name. */
const STYLES = Object.entries({
  comment: 'comment',
  string: 'string',
  constant: 'number',
  'keyword.operator.word': 'keyword',
  'keyword.operator': 'operator',
  'keyword.other.unit': 'number',
  keyword: 'keyword',
  storage: 'keyword',
  support: 'typeName',
  'entity.name.label': 'meta',
  entity: 'variableName.definition',
});

const DIVIDERS = 'else|elseif|case|option';
const OPENERS = 'sub|function|type|enum|do|while|for|select|race|all|cutscene|once|vary|choose';
const CLOSERS = `end|loop|wend|next|${DIVIDERS}`;
const OPENS_BLOCK = new RegExp(
  String.raw`^\s*(?:(?:${OPENERS}|${DIVIDERS})\b|if\b(?!.*\bthen\s+[^\s']))|=\s*race\s*$`,
  'i',
);
const CLOSES_BLOCK = new RegExp(String.raw`^\s*(?:${CLOSERS})\b`, 'i');

const indentation = indentService.of((context, position) => {
  const line = context.lineAt(position, 1);
  for (let end = line.from; end > 0;) {
    const above = context.lineAt(end === context.simulatedBreak ? end : end - 1, -1);
    if (above.text.trim()) {
      const levels = Number(OPENS_BLOCK.test(above.text)) - Number(CLOSES_BLOCK.test(line.text));
      return Math.max(0, context.lineIndent(above.from, -1) + levels * context.unit);
    }
    end = above.from === end ? end - 1 : above.from;
  }
  return 0;
});

export async function loadLanguage(): Promise<Extension> {
  const grammar = await new Registry({
    onigLib: loadWASM(oniguruma.buffer).then(() => ({ createOnigScanner, createOnigString })),
    loadGrammar: async () => rules as unknown as IRawGrammar,
  }).loadGrammar(rules.scopeName);

  // No rule reaches past the end of its line.
  const language = StreamLanguage.define({
    startState: () => ({ tokens: [] as IToken[] }),
    copyState: ({ tokens }) => ({ tokens }),
    token(stream, state) {
      if (stream.sol()) {
        const line = stream.string.slice(0, LONGEST_COLOURED_LINE);
        state.tokens = grammar?.tokenizeLine(line, INITIAL).tokens ?? [];
      }
      const token = state.tokens.find(({ endIndex }) => endIndex > stream.pos);
      stream.pos = Math.min(token?.endIndex ?? Infinity, stream.string.length);
      const scope = token?.scopes.at(-1) ?? '';
      return STYLES.find(([start]) => scope.startsWith(start))?.[1] ?? null;
    },
    languageData: {
      commentTokens: { line: "'" },
      closeBrackets: { brackets: ['(', '['] },
      // One more letter makes it a name, such as `loops`, and the line moves back.
      indentOnInput: new RegExp(String.raw`^\s*(?:${CLOSERS})\w?$`, 'i'),
    },
  });
  return [language, syntaxHighlighting(classHighlighter), indentation, indentUnit.of('    ')];
}
