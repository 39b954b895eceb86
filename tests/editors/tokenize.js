// @ts-check
// Checks the grammar with the tokenizer of Visual Studio Code.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const oniguruma = require('vscode-oniguruma');
const textmate = require('vscode-textmate');

/** Each line is written with its colours: <the start of a scope:text>. Names have none. */
const LINES = [
  '<storage:SUB> <storage:WAIT> <entity:HoldGate> ( gatebox <keyword:as> <support:long> )',
  '<storage:function> <entity:waiter>() <keyword:as> <support:actor>',
  '<storage:END> <storage:SUB>',
  '  <keyword:wait> <keyword:abort> guard.WalkTo gatebox <comment:\' to the "gate">',
  '  <keyword:print> <string:"it\'s ><constant:""><string:x"> <keyword:&> n',
  '  s <keyword:=> <string:"never closed>',
  '<comment:  REM if then>',
  '  remainder <keyword:=> <constant:0xFF> <keyword:mod> x2 <keyword:+> <constant:.5>',
  '  <keyword:delay> <constant:500> <keyword:ms>',
  '  <keyword:delay> <constant:2><keyword:sec>',
  '  <keyword:delay> (n <keyword:*> <constant:2>) <keyword:jiffies>',
  '  <storage:dim> frames <keyword:as> <support:long>',
  '  start <keyword:=> all <keyword:+> step',
  '  t <keyword:=> <keyword:start> Patrol(<constant:1>) <keyword:in> enemies',
  '  n <keyword:=> <keyword:race>',
  '  <keyword:end> <keyword:race>',
  '  <keyword:if> door.Next <keyword:then> <keyword:kill> t',
  '  <keyword:for> <keyword:each> größe <keyword:in> sizes',
  '  <keyword:for> i <keyword:=> <constant:9> <keyword:to> last <keyword:step> <keyword:-><constant:1>',
  '  <keyword:loop> <keyword:until> done <keyword:or> <constant:true>',
  '<storage:type> <entity:Room>',
  '<storage:SUB> <entity:Bargain> <keyword:was> Haggle',
  '<storage:dim> was <keyword:as> <support:long> <keyword:was> coins',
  '  n <keyword:=> <keyword:race> <entity:#1st>',
  '<storage:declare> <storage:sub> <storage:wait> <entity:door.Open>()',
  '  cook<keyword::><string: It\'s "hot" ><keyword:{>n<keyword:|><string:pie><keyword:|><string:pies><keyword:}><string: ><entity:#pie>',
  '  <keyword:option once> <keyword:if> n<keyword::><string: We are #1>',
  '  <keyword:print> <string:$"><keyword:{>x<constant::2><keyword:}><constant:{{><string:">',
  '  <keyword:vary cycle>',
  '  <keyword:end> <keyword:once>',
  '  <keyword:if> once <keyword:then> <keyword:jump> Hall',
  '  jump <keyword:+=> choose',
  '<storage:enum> <entity:Mood>',
];

/** @param {textmate.IGrammar} grammar @param {string} line @returns {string} */
function colour(grammar, line) {
  const { tokens, ruleStack } = grammar.tokenizeLine(line, textmate.INITIAL);
  assert.equal(ruleStack.depth, 1, `the colour runs on past: ${line}`);
  let marked = '';
  let last = '';
  for (const { startIndex, endIndex, scopes } of tokens) {
    const text = line.slice(startIndex, endIndex);
    const scope = scopes[scopes.length - 1].split('.')[0];
    if (scope === 'source' || scope === 'variable') {
      marked += text;
    } else if (scope === 'string' && last === scope) {
      marked = `${marked.slice(0, -1)}${text}>`;
    } else {
      marked += `<${scope}:${text}>`;
    }
    last = scope;
  }
  return marked;
}

async function main() {
  await oniguruma.loadWASM(fs.readFileSync(require.resolve('vscode-oniguruma/release/onig.wasm')));
  const path = 'editors/tks.tmLanguage.json';
  const grammar = await new textmate.Registry({
    onigLib: Promise.resolve(oniguruma),
    loadGrammar: async () => textmate.parseRawGrammar(fs.readFileSync(path, 'utf8'), path),
  }).loadGrammar('source.tks');
  assert(grammar);
  const found = LINES.map((line) => colour(grammar, line.replace(/<[a-z]+:(.*?)>/g, '$1')));
  assert.deepEqual(found, LINES);
  console.log(`${LINES.length} lines have the right colours`);
}

main();
