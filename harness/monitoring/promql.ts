// What a query reads, by Prometheus's own grammar.
import { parser } from '@prometheus-io/lezer-promql';

type SyntaxNode = ReturnType<typeof parser.parse>['topNode'];

export interface Selector {
  /** The name of its series, or a pattern that their names match. */
  name: string | RegExp;
  /** The labels that it matches on, or that the expressions around it group by, join by or copy. */
  labels: string[];
}

export interface Reading {
  selectors: Selector[];
  /** If it is false, the query may read more than the selectors say. */
  isWhole: boolean;
}

const STRING = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|`[^`]*`/;
const VARIABLE = /\$\w+|\$\{[^}]*\}|\[\[[\w:]+\]\]/;
const PLACEHOLDER = '__variable__';

/** Grafana replaces its variables before Prometheus sees a query. Those in strings parse as they are. */
function withoutVariables(promql: string): string {
  const pattern = new RegExp(`(${STRING.source})|(?:${VARIABLE.source})`, 'g');
  return promql
    .replace(pattern, (_, text?: string) => text ?? PLACEHOLDER)
    .replace(new RegExp(`(?<=(?:[[:]|offset)\\s*)${PLACEHOLDER}(?:ms|[smhdwy])?`, 'g'), '1m')
    .replace(new RegExp(`(?<=[{,]\\s*)${PLACEHOLDER}(?=\\s*(?:,[^()]*)?})`, 'g'), 'any=""');
}

export function readQuery(promql: string): Reading {
  const text = withoutVariables(promql);
  const textOf = (node?: SyntaxNode | null): string =>
    node ? text.slice(node.from, node.to).replace(/^["'`]|["'`]$/g, '') : '';
  const reading: Reading = { selectors: [], isWhole: true };

  const nameIn = (selector: SyntaxNode, matchers: SyntaxNode[]): Selector['name'] | undefined => {
    const written =
      selector.getChild('Identifier') ?? matchers.find((it) => it.name === 'QuotedLabelName');
    if (written) return textOf(written);
    const matcher = matchers.find((it) => textOf(it.firstChild) === '__name__');
    const operator = textOf(matcher?.getChild('MatchOp'));
    if (operator === '=') return textOf(matcher?.lastChild);
    return operator === '=~' ? patternOf(textOf(matcher?.lastChild)) : undefined;
  };

  const addSelector = (node: SyntaxNode, needed: string[]): void => {
    if (textOf(node) === PLACEHOLDER && mayBeNumber(node)) return;
    const matchers = childrenOf(node.getChild('LabelMatchers'));
    const name = nameIn(node, matchers);
    const labels = [...needed, ...matchers.map((it) => textOf(it.firstChild))];
    if (name === undefined || hasVariable(String(name))) reading.isWhole = false;
    else reading.selectors.push({ name, labels });
  };

  const visit = (node: SyntaxNode, needed: string[]): void => {
    if (node.type.isError) reading.isWhole = false;
    if (node.name === 'VectorSelector') addSelector(node, needed);
    const own = labelsNeededBy(node).map(textOf);
    for (const child of childrenOf(node)) visit(child, [...needed, ...own]);
  };
  visit(parser.parse(text).topNode, []);
  return reading;
}

function hasVariable(name: string): boolean {
  return name.includes(PLACEHOLDER) || VARIABLE.test(name);
}

/** A variable is taken for a number in `up > $limit` and `topk($n, up)`, and elsewhere for a metric. */
function mayBeNumber({ parent, prevSibling, nextSibling }: SyntaxNode): boolean {
  if (parent?.name === 'BinaryExpr')
    return !nextSibling && !['Or', 'And', 'Unless'].some((it) => parent.getChild(it));
  return parent?.name === 'FunctionCallBody' && Boolean(prevSibling ?? nextSibling);
}

/** A label that a query leaves out, with `without` or `ignoring`, is not missed when it goes. */
function labelsNeededBy(node: SyntaxNode): SyntaxNode[] {
  const called = node.getChild('FunctionIdentifier')?.firstChild?.name;
  // Both functions take the labels that they copy from after their first three arguments.
  if (called === 'LabelReplace' || called === 'LabelJoin')
    return childrenOf(node.getChild('FunctionCallBody')).slice(3);
  return childrenOf(node)
    .filter((it) => it.getChild('By') ?? it.getChild('On'))
    .flatMap((it) => it.getChildren('GroupingLabels').flatMap(childrenOf));
}

function childrenOf(node: SyntaxNode | null): SyntaxNode[] {
  const children = [];
  for (let child = node?.firstChild; child; child = child.nextSibling) children.push(child);
  return children;
}

/** Prometheus anchors its patterns. One that only Go can read gives nothing. */
function patternOf(source: string): RegExp | undefined {
  try {
    return new RegExp(`^(?:${source.replaceAll('\\\\', '\\')})$`);
  } catch {
    return undefined;
  }
}
